//! Puzzle files and written states, turned into the model.
//!
//! A text becomes a `document`. serde reads that into the `shape` that is declared for a file, by
//! way of `decode`. `lower` then makes the model of it, with one module for each kind of key.

mod case;
mod clocks;
mod decode;
mod document;
mod drawing;
mod grid;
mod keys;
mod layout;
mod lines;
mod lower;
mod memory;
mod moves;
mod names;
mod notation;
mod options;
mod pattern;
mod press;
mod reader;
#[cfg(feature = "render")]
mod schema;
mod scope;
mod seen;
mod shape;
mod state;
mod stencil;
mod wiring;
mod written;

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Error, quoted};
use crate::model::{Puzzle, State, Target};
pub use case::Case;
pub(crate) use case::MOST_POSITIONS;
use case::Requirements;
use document::Document;
pub(crate) use lines::Lines;
use memory::Allowance;
pub(crate) use names::matching;
pub(crate) use notation::{Notation, Word, Written, whole_number};
pub use options::Options;
use reader::Reader;
#[cfg(feature = "render")]
pub use schema::schema;
use wiring::SwitchSpans;

/// The newest format that this version reads.
const FORMAT: i64 = 1;

/// A puzzle file: the puzzle, with its target, levels and requirements.
#[derive(Clone, Debug)]
pub struct PuzzleFile {
    name: Option<String>,
    description: Option<String>,
    puzzle: Puzzle,
    target: Target,
    /// Where `target` or `targets` stands.
    pub(crate) target_span: Option<Range<usize>>,
    pub(crate) start: Option<(State, Range<usize>)>,
    pub(crate) cases: Vec<Case>,
    pub(crate) requirements: Requirements,
    pub(crate) switch_spans: SwitchSpans,
    /// Where the clocks are declared.
    pub(crate) clocks_span: Range<usize>,
    pub(crate) lines: Lines,
}

impl PuzzleFile {
    /// The size of the largest file that is read.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Reads the text of a puzzle file.
    ///
    /// # Errors
    /// [`Error::Invalid`], with each independent fault and its place in `text`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        parse(text, &Options::default())
    }

    /// Reads one JSON object with the keys of a puzzle file.
    pub(crate) fn parse_json(text: &str) -> Result<Self, Error> {
        read(text, &Options::default(), |_| Document::from_json(text).map_err(|fault| vec![fault]))
    }

    /// The `name` key.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The `description` key.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// The clocks and switches.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The top-level `start`.
    pub fn start(&self) -> Option<&State> {
        self.start.as_ref().map(|(start, _)| start)
    }

    /// The top-level `target`, or else all clocks at position 0.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// The `[[case]]` tables, in order.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The case with this name, in any letter case where that is unambiguous.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is none, with the nearest name.
    pub fn case(&self, name: &str) -> Result<&Case, Error> {
        let known: Vec<&str> = self.cases.iter().map(Case::name).collect();
        let Some(index) = names::find(name, &known) else {
            let fault = Diagnostic::error("unknown-case", format!("no case is called {}", quoted(name)));
            return Err(fault.suggest(name, &known).into());
        };
        Ok(&self.cases[index])
    }
}

/// As [`PuzzleFile::parse`], with changes for one run.
pub fn parse(text: &str, options: &Options) -> Result<PuzzleFile, Error> {
    read(text, options, |memory| Document::from_toml(text, memory))
}

fn read<'s>(
    text: &'s str,
    options: &Options,
    document: impl FnOnce(&Allowance) -> Result<Document<'s>, Vec<Diagnostic>>,
) -> Result<PuzzleFile, Error> {
    if text.len() > PuzzleFile::MAX_BYTES {
        return Err(Diagnostic::error("limit", "a puzzle file can have at most 64 MiB").into());
    }
    let memory = Allowance::new(options.memory);
    let file = document(&memory).and_then(|document| {
        let reader = Reader::new(&document, memory);
        let file = lower::puzzle_file(&reader, options);
        reader.finish(file)
    });
    file.map_err(|faults| Error::Invalid(Lines::new(text).locate_all(faults)))
}
