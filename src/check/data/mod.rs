//! Cases from a game's own level data.

mod csv;
mod json;

use std::ops::{Range, RangeInclusive};

use crate::diagnostic::{Diagnostic, Error, quoted};
use crate::file::{Case, Lines, Notation, PuzzleFile, whole_number};
use crate::model::name_fault;
use crate::spreadsheet::Cell;

const MOST_FAULTS: usize = 50;
/// As for the cases of a puzzle file: one face can stand for millions of clocks.
const MOST_POSITIONS: usize = 100_000_000;

/// How level data is written.
#[derive(Clone, Copy, Debug)]
pub enum DataFormat {
    /// A table with a header.
    Csv,
    /// An array of objects, or one object after another.
    Json,
}

/// The names of the fields that hold each part of a level. `None` is the usual name.
#[derive(Clone, Debug, Default)]
pub struct FieldNames {
    /// Usually `start`.
    pub start: Option<String>,
    /// Usually `expect`. Empty if levels need only be solvable.
    pub expect: Option<String>,
    /// Usually `name`, which may be missing.
    pub name: Option<String>,
    /// It has no usual name: levels then have the puzzle's target.
    pub target: Option<String>,
}

/// The cases of a file of level data.
#[derive(Debug)]
pub struct LevelData {
    pub(super) cases: Vec<Case>,
    pub(super) lines: Lines,
}

/// One thing for each part of a level.
#[derive(Default)]
struct Parts<T> {
    start: T,
    expect: T,
    name: T,
    target: T,
}

/// One level as written. A part is `None` if it has no such field.
struct Record {
    span: Range<usize>,
    cells: Parts<Option<Cell>>,
}

impl<T> Parts<T> {
    fn try_map<U>(&self, mut map: impl FnMut(&T) -> Result<U, Diagnostic>) -> Result<Parts<U>, Diagnostic> {
        Ok(Parts {
            start: map(&self.start)?,
            expect: map(&self.expect)?,
            name: map(&self.name)?,
            target: map(&self.target)?,
        })
    }
}

impl FieldNames {
    /// Empty for a part that isn't looked for.
    fn wanted(&self) -> Parts<&str> {
        Parts {
            start: self.start.as_deref().unwrap_or("start"),
            expect: self.expect.as_deref().unwrap_or("expect"),
            name: self.name.as_deref().unwrap_or("name"),
            target: self.target.as_deref().unwrap_or(""),
        }
    }

    /// Fails unless the data, whose `fields` these are, has all that is needed.
    fn check_found(&self, is_found: &Parts<bool>, fields: &[String]) -> Result<(), Diagnostic> {
        let wanted = self.wanted();
        // Another field may well hold the costs, which must not go unchecked without a word.
        let is_used = [is_found.start, is_found.name, is_found.target];
        let has_other_fields = fields.len() > is_used.into_iter().filter(|&is_used| is_used).count();
        let needs_expect = self.expect.as_ref().map_or(has_other_fields, |field| !field.is_empty());
        let (field, advice) = if !is_found.start {
            (wanted.start, "--start-field")
        } else if !is_found.expect && needs_expect {
            (wanted.expect, "--expect-field, or give it '' if levels need only be solvable")
        } else if !is_found.name && self.name.as_ref().is_some_and(|field| !field.is_empty()) {
            (wanted.name, "--name-field")
        } else if !is_found.target && !wanted.target.is_empty() {
            (wanted.target, "--target-field")
        } else {
            return Ok(());
        };
        let listed: Vec<String> = fields.iter().take(MOST_FAULTS).map(|field| quoted(field)).collect();
        let message = format!("there is no field {}; the fields are {}", quoted(field), listed.join(", "));
        Err(Diagnostic::error("missing-field", message).advise(format!("name the right one with {advice}")))
    }
}

/// The indices of the names that are `wanted`: exactly, or else in any letter case.
fn matching<'n>(names: impl Iterator<Item = &'n str> + Clone, wanted: &str) -> Vec<usize> {
    let wanted = wanted.trim();
    let indices = |is_match: &dyn Fn(&str) -> bool| -> Vec<usize> {
        names
            .clone()
            .enumerate()
            .filter(|(_, name)| !name.is_empty() && is_match(name))
            .map(|(index, _)| index)
            .collect()
    };
    let exact = indices(&|name| name == wanted);
    if exact.is_empty() { indices(&|name| name.to_lowercase() == wanted.to_lowercase()) } else { exact }
}

fn bad_data(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("bad-input", message)
}

impl LevelData {
    /// Reads `text` as levels of the puzzle in `file`.
    ///
    /// # Errors
    /// [`Error::Invalid`], with the first few faults and their places in `text`.
    pub fn parse(file: &PuzzleFile, text: &str, format: DataFormat, fields: &FieldNames) -> Result<Self, Error> {
        let lines = Lines::new(text);
        let notation = Notation::new(&file.puzzle().clocks);
        let mut cases = Vec::new();
        let mut faults = Vec::new();
        let mut add = |record: Result<Record, Diagnostic>| {
            if faults.len() == MOST_FAULTS {
                return Ok(());
            }
            if (cases.len() + 1).saturating_mul(notation.clocks.count()) > MOST_POSITIONS {
                return Err(Diagnostic::error("limit", "levels can have at most 100 million positions in all"));
            }
            match record.and_then(|record| record.into_case(file, &notation, cases.len() + faults.len() + 1)) {
                Ok(case) => cases.push(case),
                Err(fault) => faults.push(fault),
            }
            Ok(())
        };
        let ended = match format {
            DataFormat::Csv => csv::read(text, fields, &mut add),
            DataFormat::Json => json::read(text, fields, &file.puzzle().clocks, &mut add),
        };
        // A missing field says more than what each level then lacks.
        if let Err(fault) = ended {
            faults = vec![fault];
        } else if cases.is_empty() && faults.is_empty() {
            faults.push(bad_data("there is no level in this file"));
        }
        if faults.is_empty() {
            Ok(LevelData { cases, lines })
        } else {
            Err(Error::Invalid(faults.into_iter().map(|fault| lines.locate(fault)).collect()))
        }
    }
}

/// Takes each record, or the reason why a row is none. It fails if there are too many.
type Sink<'s> = dyn FnMut(Result<Record, Diagnostic>) -> Result<(), Diagnostic> + 's;

impl Record {
    fn into_case(self, file: &PuzzleFile, notation: &Notation, number: usize) -> Result<Case, Diagnostic> {
        let filled = |cell: Option<Cell>| cell.filter(|cell| !cell.text.is_empty());
        let Parts { start, expect, name, target } = self.cells;
        let start = filled(start).ok_or_else(|| bad_data("this level has no start").at(self.span))?;
        let name = match filled(name) {
            Some(Cell { text, span }) => {
                name_fault(&text, "level", false).map_or(Ok(text), |fault| Err(fault.at(span)))?
            }
            None => format!("level {number}"),
        };
        let target = match filled(target) {
            Some(cell) => notation.parse_target(cell.faces(notation)?).map_err(|fault| fault.at(cell.span.clone()))?,
            None => file.target().clone(),
        };
        let mut case = Case::new(name, start.state(notation)?, target, Some(0..=u64::MAX), start.span);
        if let Some(Cell { text, span }) = filled(expect) {
            case.expect = expectation(&text).map_err(|fault| fault.at(span.clone()))?;
            case.is_cost_written = cost(&text).is_some();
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
