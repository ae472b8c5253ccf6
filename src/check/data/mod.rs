//! Cases from a game's own level data.

mod csv;
mod export;
mod fields;
mod json;

use std::ops::{Range, RangeInclusive};

use crate::diagnostic::{Diagnostic, Error, MOST_FAULTS, quoted};
use crate::file::{Case, Lines, MOST_POSITIONS, Notation, PuzzleFile, matching, whole_number};
use crate::model::name_fault;
use crate::spreadsheet::Cell;
pub use fields::FieldNames;
use fields::PerField;

/// How level data is written.
#[derive(Clone, Copy, Debug)]
pub enum DataFormat {
    /// A table with a header.
    Csv,
    /// An array of objects, or one object after another.
    Json,
}

/// The cases of a file of level data.
#[derive(Debug)]
pub struct LevelData<'a> {
    /// Each puzzle, with its levels.
    pub(super) puzzles: Vec<(&'a PuzzleFile, Vec<Case>)>,
    pub(super) lines: Lines,
}

/// One level as written.
struct Record {
    span: Range<usize>,
    /// `None` where it has no such field.
    cells: PerField<Option<Cell>>,
    /// Whether `export` wrote it, so that its start is a list of positions rather than of faces.
    is_exported: bool,
    /// Its target in the JSON of `export`, which then stands for the cell of the target.
    exported_target: Option<Cell>,
}

/// Takes each record, or the reason why a row is none. It fails if there are too many.
type Sink<'s> = dyn FnMut(Result<Record, Diagnostic>) -> Result<(), Diagnostic> + 's;

fn bad_data(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("bad-input", message)
}

impl<'a> LevelData<'a> {
    /// Reads `text` as levels of some puzzles, each given with its file's stem.
    ///
    /// # Errors
    /// [`Error::Invalid`], with the first few faults and their places in `text`.
    pub fn parse(
        files: &'a [(String, PuzzleFile)],
        text: &str,
        format: DataFormat,
        mut fields: FieldNames,
    ) -> Result<Self, Error> {
        if files.len() > 1 {
            fields.puzzle.get_or_insert_with(|| "puzzle".into());
        }
        let notations: Vec<_> = files.iter().map(|(_, file)| Notation::new(&file.puzzle().clocks)).collect();
        let mut puzzles: Vec<_> = files.iter().map(|(_, file)| (file, Vec::new())).collect();
        let mut faults = Vec::new();
        let mut count = 0;
        let mut positions = 0;
        let mut add = |record: Result<Record, Diagnostic>| {
            if faults.len() == MOST_FAULTS {
                return Ok(());
            }
            count += 1;
            let read = record.and_then(|record| {
                let index = if fields.puzzle.is_some() { record.puzzle(files)? } else { 0 };
                Ok((index, record.into_case(&files[index].1, &notations[index], count)?))
            });
            match read {
                Ok((index, case)) => {
                    positions += case.start.positions().len();
                    puzzles[index].1.push(case);
                }
                Err(fault) => faults.push(fault),
            }
            if positions > MOST_POSITIONS {
                return Err(Diagnostic::error("limit", "levels can have at most 100 million positions in all"));
            }
            Ok(())
        };
        let ended = match format {
            DataFormat::Csv => csv::read(text, &fields, &mut add),
            DataFormat::Json => json::read(text, &fields, &mut add),
        };
        // A missing field says more than what each level then lacks.
        if let Err(fault) = ended {
            faults = vec![fault];
        } else if count == 0 {
            faults.push(bad_data("there is no level in this file"));
        }
        let lines = Lines::new(text);
        if faults.is_empty() { Ok(LevelData { puzzles, lines }) } else { Err(Error::Invalid(lines.locate_all(faults))) }
    }
}

impl Record {
    /// The index of the file that it names: by its stem, or else by its `name`.
    fn puzzle(&self, files: &[(String, PuzzleFile)]) -> Result<usize, Diagnostic> {
        let cell = self.cells.puzzle.as_ref().filter(|cell| !cell.text.is_empty());
        let Cell { text, span } = cell.ok_or_else(|| bad_data("this level names no puzzle").at(self.span.clone()))?;
        let stems = files.iter().map(|(stem, _)| &**stem);
        let mut found = matching(stems.clone(), text.strip_suffix(".toml").unwrap_or(text));
        if found.is_empty() {
            found = matching(files.iter().map(|(_, file)| file.name().unwrap_or_default()), text);
        }
        let fault = match found[..] {
            [index] => return Ok(index),
            [] => bad_data(format!("no puzzle is called {}", quoted(text))).suggest(text, &stems.collect::<Vec<_>>()),
            _ => bad_data(format!("several puzzles are called {}", quoted(text))),
        };
        Err(fault.at(span.clone()))
    }

    fn into_case(self, file: &PuzzleFile, notation: &Notation, number: usize) -> Result<Case, Diagnostic> {
        let filled = |cell: Option<Cell>| cell.filter(|cell| !cell.text.is_empty());
        let PerField { start, expect, name, target, .. } = self.cells;
        let mut start = filled(start).ok_or_else(|| bad_data("this level has no start").at(self.span))?;
        if self.is_exported {
            start.text = export::start_as_faces(notation.clocks, &start.text);
        }
        let name = match filled(name) {
            Some(Cell { text, span }) => match name_fault(&text, "level", false) {
                Some(fault) => return Err(fault.at(span)),
                None => text,
            },
            None => format!("level {number}"),
        };
        let target = match (self.exported_target, filled(target)) {
            (Some(Cell { text, span }), _) => export::target(file.puzzle(), &text).map_err(|fault| fault.at(span))?,
            (None, Some(cell)) => {
                notation.parse_target(cell.faces(notation)?).map_err(|fault| fault.at(cell.span.clone()))?
            }
            (None, None) => file.target().clone(),
        };
        let mut case = Case::new(name, start.state(notation)?, target, start.span);
        if let Some(Cell { text, span }) = filled(expect) {
            case.expect = expectation(&text).map_err(|fault| fault.at(span.clone()))?;
            // In an export, a corrected cost would stand beside the old solution.
            case.is_cost_written = cost(&text).is_some() && !self.is_exported;
            case.span = span;
        }
        Ok(case)
    }
}

fn cost(text: &str) -> Option<u64> {
    // Where cells are parted by semicolons, a decimal has a comma.
    let whole = text.strip_suffix(",0").or(text.strip_suffix(",00")).unwrap_or(text);
    // `1.000` is a thousand in some places.
    if whole.ends_with(".000") { None } else { u64::try_from(whole_number(whole)?).ok() }
}

/// The least costs that pass; `None` if the level should be unsolvable.
fn expectation(text: &str) -> Result<Option<RangeInclusive<u64>>, Diagnostic> {
    let bound = |text: &str, open: u64| if text.trim().is_empty() { Some(open) } else { cost(text.trim()) };
    let bounds = match text.split_once("..") {
        Some((least, most)) => bound(least, 0).zip(bound(most, u64::MAX)),
        None if whole_number(text) == Some(-1) || text.eq_ignore_ascii_case("unsolvable") => return Ok(None),
        None if text.eq_ignore_ascii_case("solvable") => Some((0, u64::MAX)),
        None => cost(text).map(|cost| (cost, cost)),
    };
    match bounds {
        Some((least, most)) if least <= most => Ok(Some(least..=most)),
        _ => Err(Diagnostic::error("bad-value", format!("{} is no cost", quoted(text)))
            .advise("expected a whole number, a range such as 4..9, `solvable`, or `unsolvable` or -1")),
    }
}
