//! Cases from a game's own level data.

mod collect;
mod expect;
mod export;
mod fields;
mod find;
mod json;
mod object;
mod stale;
mod table;

use crate::diagnostic::{Diagnostic, Error};
use crate::file::{Lines, Notation, PuzzleFile};
use crate::table::bad_input;
use crate::text::advise_encoding;
use collect::Collector;
pub(super) use collect::Levels;
pub use fields::FieldNames;

/// How level data is written.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum DataFormat {
    /// A table with a header.
    Csv,
    /// Objects: in arrays, one after another, or inside other objects.
    Json,
}

/// The cases of a file of level data.
#[derive(Debug)]
pub struct LevelData<'a> {
    pub(super) puzzles: Vec<Levels<'a>>,
    /// How an export differs from its puzzles, and which levels were skipped.
    pub(super) findings: Vec<Diagnostic>,
    pub(super) skipped: usize,
    pub(super) lines: Lines,
}

impl<'a> LevelData<'a> {
    /// Reads `text` as levels of some puzzles, which it names by their
    /// [stems](crate::ReadOptions::stem) or names. If `text` is an export,
    /// it is compared with the JSON that `export` gives for each puzzle now: pass `render::page::rules`.
    ///
    /// # Errors
    /// [`Error::Invalid`], with the first few faults and their places in `text`.
    pub fn parse(
        files: &'a [PuzzleFile],
        text: &str,
        format: DataFormat,
        mut fields: FieldNames,
        export: &dyn Fn(&PuzzleFile) -> Vec<u8>,
    ) -> Result<Self, Error> {
        if files.len() > 1 && fields.puzzle.get_or_insert_with(|| "puzzle".into()).is_empty() {
            let fault = bad_input("--puzzle-field '' can't be used with several puzzles");
            return Err(fault
                .advise("name the field that says which puzzle a level is of, or check one puzzle")
                .into());
        }
        let notations: Vec<_> = files.iter().map(|file| Notation::new(&file.puzzle().clocks)).collect();
        let mut collector = Collector::new(files, &notations);
        let ended = match format {
            DataFormat::Csv => table::read(text, &fields, &notations, &mut collector),
            DataFormat::Json => json::read(text, fields, export, &mut collector),
        };
        // Excel for the Mac ends lines in CR alone.
        let lines = if text.contains('\n') { Lines::new(text) } else { Lines::new(&text.replace('\r', "\n")) };
        // A missing field says more than what each level then lacks.
        match ended.map_err(|fault| vec![fault]).and_then(|()| collector.finish()) {
            Ok((puzzles, findings, skipped)) => {
                Ok(LevelData { puzzles, findings: lines.locate_all(findings), skipped, lines })
            }
            Err(faults) => Err(Error::Invalid(lines.locate_all(faults.into_iter().map(advise_encoding)))),
        }
    }
}
