//! Puzzle files and written states, turned into the model.
//!
//! A text becomes a `document`, a tree of values with their places. `shape` declares the keys of a file and
//! what each accepts, and a `reader` reads values as those types and gathers their errors. `lower` makes
//! the model of them, with one module for each kind of key.

mod bindings;
mod case;
mod challenge;
mod clocks;
mod declare;
mod decode;
mod document;
mod drawing;
mod field;
mod formulas;
mod graph;
mod grid;
mod keys;
mod layout;
mod lets;
mod lines;
mod lower;
mod made_names;
mod memory;
mod moves;
mod names;
mod notation;
mod options;
mod pattern;
mod press;
mod puzzle_file;
mod reader;
#[cfg(test)]
mod schema;
mod scope;
mod seen;
mod settle;
mod shape;
mod stamp;
mod state;
mod stencil;
mod wiring;
mod written;

use crate::diagnostic::{Diagnostic, Error};
pub use case::Case;
pub(crate) use case::{MAX_POSITIONS, Requirements};
pub use challenge::Challenge;
use document::Document;
pub(crate) use lines::Lines;
use memory::Allowance;
pub(crate) use names::matching;
pub(crate) use notation::{Notation, Word, Written, whole_number};
pub use options::ReadOptions;
pub use puzzle_file::PuzzleFile;
use reader::Reader;

/// The JSON Schema of puzzle files, for editors.
pub fn schema() -> String {
    let schema: serde_json::Value = include_str!("schema.json").parse().expect("a test makes it");
    format!("{schema:#}\n")
}

impl PuzzleFile {
    /// The size of the largest file that is read.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Reads the text of a puzzle file.
    ///
    /// # Errors
    /// [`Error::Invalid`], with each independent fault and its place in `text`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        PuzzleFile::parse_with(text, &ReadOptions::default())
    }

    /// The same, with changes for one run.
    ///
    /// # Errors
    /// [`Error::Invalid`] too if `options` don't fit the file.
    pub fn parse_with(text: &str, options: &ReadOptions) -> Result<Self, Error> {
        read(text, options, false, |memory| Document::from_toml(text, memory))
    }

    /// The same for a file that may have no switches, and cases without a start.
    pub(crate) fn parse_brief(text: &str, options: &ReadOptions) -> Result<Self, Error> {
        read(text, options, true, |memory| Document::from_toml(text, memory))
    }

    /// Reads one JSON object with the keys of a puzzle file.
    ///
    /// # Errors
    /// As [`PuzzleFile::parse_with`].
    pub fn from_json(value: &serde_json::value::RawValue, options: &ReadOptions) -> Result<Self, Error> {
        PuzzleFile::from_checked_json(value.get(), options)
    }

    /// The same for text whose syntax serde_json has checked.
    pub(crate) fn from_checked_json(text: &str, options: &ReadOptions) -> Result<Self, Error> {
        read(text, options, false, |_| Document::from_json(text).map_err(|fault| vec![fault]))
    }
}

fn read<'s>(
    text: &'s str,
    options: &ReadOptions,
    is_brief: bool,
    document: impl FnOnce(&Allowance) -> Result<Document<'s>, Vec<Diagnostic>>,
) -> Result<PuzzleFile, Error> {
    if text.len() > PuzzleFile::MAX_BYTES {
        return Err(Diagnostic::error("limit", "a puzzle file can have at most 64 MiB").into());
    }
    let memory = Allowance::new(options.memory);
    let file = document(&memory).and_then(|document| {
        let reader = Reader::new(&document, memory, is_brief);
        let file = lower::puzzle_file(&reader, options);
        reader.finish(file)
    });
    file.map_err(|faults| Error::Invalid(Lines::new(text).locate_all(faults)))
}
