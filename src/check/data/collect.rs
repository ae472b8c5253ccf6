//! Makes cases of the records of level data, and sorts them by their puzzles.

use std::collections::BTreeMap;
use std::ops::Range;

use super::expect::{cost, expectation, is_yes};
use super::export;
use super::fields::PerField;
use crate::diagnostic::{Diagnostic, MAX_FAULTS, Severity, counted, quoted};
use crate::file::{Case, MAX_POSITIONS, Notation, PuzzleFile};
use crate::model::name_fault;
use crate::sort;
use crate::table::{Cell, bad_input, files_called, is_misspelt, parse_target};

/// One level as written.
pub(super) struct Record {
    pub span: Range<usize>,
    /// `None` where it has no such field, or nothing in it.
    pub cells: PerField<Option<Cell>>,
    pub origin: Origin,
}

pub(super) enum Origin {
    /// It may have been through a spreadsheet.
    Table,
    Json,
    /// Its start is a list of positions rather than of faces.
    Export {
        /// The index of its puzzle.
        puzzle: usize,
        /// Its target in the JSON of `export`, which then stands for the cell of the target.
        target: Option<Cell>,
    },
}

/// One puzzle's levels.
#[derive(Debug)]
pub(in crate::check) struct Levels<'a> {
    pub file: &'a PuzzleFile,
    pub cases: Vec<Case>,
    /// Whether the first is the file's own `start` in an export, which a case may repeat.
    pub begins_with_start: bool,
}

pub(super) struct Collector<'a, 'n> {
    pub files: &'a [PuzzleFile],
    pub notations: &'n [Notation<'n>],
    /// What fails or deserves a note, in data that is otherwise valid.
    pub findings: Vec<Diagnostic>,
    puzzles: Vec<Levels<'a>>,
    faults: Vec<Diagnostic>,
    /// For each other puzzle that is named: its number of levels, and where the first names it.
    skipped: BTreeMap<String, (usize, Range<usize>)>,
    /// The first level that names no puzzle.
    unnamed: Option<Range<usize>>,
    records: usize,
    positions: usize,
}

impl<'a, 'n> Collector<'a, 'n> {
    pub fn new(files: &'a [PuzzleFile], notations: &'n [Notation<'n>]) -> Self {
        let no_levels = |file| Levels { file, cases: Vec::new(), begins_with_start: false };
        Collector {
            files,
            notations,
            findings: Vec::new(),
            puzzles: files.iter().map(no_levels).collect(),
            faults: Vec::new(),
            skipped: BTreeMap::new(),
            unnamed: None,
            records: 0,
            positions: 0,
        }
    }

    pub fn refuse(&mut self, fault: Diagnostic) {
        if self.faults.len() < MAX_FAULTS {
            self.faults.push(fault);
        }
    }

    pub fn has_levels_of(&self, puzzle: usize) -> bool {
        !self.puzzles[puzzle].cases.is_empty()
    }

    /// Fails only if there are too many levels. Other faults are kept for the end.
    pub fn add(&mut self, record: Record) -> Result<(), Diagnostic> {
        self.records += 1;
        if self.faults.len() < MAX_FAULTS
            && let Err(fault) = self.add_case(record)
        {
            self.refuse(fault);
        }
        if self.positions > MAX_POSITIONS {
            return Err(Diagnostic::error("limit", "levels can have at most 100 million positions in all"));
        }
        Ok(())
    }

    fn add_case(&mut self, record: Record) -> Result<(), Diagnostic> {
        let index = match (&record.cells.puzzle, &record.origin) {
            (_, Origin::Export { puzzle, .. }) => Some(*puzzle),
            (Some(name), _) => self.find_puzzle(name, 1)?,
            (None, _) if self.files.len() == 1 => {
                self.unnamed.get_or_insert(record.span.clone());
                Some(0)
            }
            (None, _) => return Err(names_no_puzzle(record.span)),
        };
        let Some(index) = index else { return Ok(()) };
        let levels = &mut self.puzzles[index];
        let is_exported = matches!(record.origin, Origin::Export { .. });
        let case = record.into_case(levels.file, &self.notations[index], self.records)?;
        levels.begins_with_start |=
            is_exported && levels.cases.is_empty() && case.name == "start" && levels.file.start().is_some();
        self.positions += case.start.positions().len();
        levels.cases.push(case);
        Ok(())
    }

    /// The index of the file that `name` names. Where one puzzle is checked, another name is no fault,
    /// and its `levels` are counted as skipped.
    pub fn find_puzzle(&mut self, name: &Cell, levels: usize) -> Result<Option<usize>, Diagnostic> {
        let Cell { text, span } = name;
        let fault = match files_called(self.files, text)[..] {
            [index] => return Ok(Some(index)),
            // A name that lost a letter to another encoding might be the very puzzle's.
            [] if self.files.len() == 1 && !text.contains(char::REPLACEMENT_CHARACTER) => {
                self.skipped.entry(text.clone()).or_insert((0, span.clone())).0 += levels;
                return Ok(None);
            }
            [] => {
                let stems: Vec<&str> = self.files.iter().map(PuzzleFile::stem).collect();
                bad_input(format!("no puzzle is called {}", quoted(text))).suggest(text, &stems)
            }
            _ => bad_input(format!("several puzzles are called {}", quoted(text))),
        };
        Err(fault.at(span.clone()))
    }

    /// Each puzzle's levels, the findings, and the number of levels that were skipped; or else the faults.
    pub fn finish(mut self) -> Result<(Vec<Levels<'a>>, Vec<Diagnostic>, usize), Vec<Diagnostic>> {
        // Beside rows of other puzzles, an empty cell might mean "as above".
        if let Some(span) = self.unnamed.take().filter(|_| !self.skipped.is_empty()) {
            self.refuse(names_no_puzzle(span));
        }
        if !self.faults.is_empty() {
            sort::by_key(&mut self.faults, |fault| fault.span().map(|span| span.start));
            return Err(self.faults);
        }
        let is_stale = self.findings.iter().any(|finding| finding.severity() == Severity::Error);
        if !is_stale && self.puzzles.iter().all(|levels| levels.cases.is_empty()) {
            let fault = match self.skipped.first_key_value() {
                Some((name, (_, span))) => {
                    let (stem, name) = (quoted(self.files[0].stem()), quoted(name));
                    bad_input(format!("no level is for the puzzle {stem}; this one is for {name}"))
                        .advise("if this field doesn't name puzzles, give --puzzle-field ''")
                        .at(span.clone())
                }
                None => bad_input("there is no level in this file"),
            };
            return Err(vec![fault]);
        }
        for (name, (count, span)) in self.skipped.iter().take(MAX_FAULTS) {
            let message = format!("skipped {} of the puzzle {}", counted(count, "level"), quoted(name));
            let file = &self.files[0];
            // Names that differ in a digit are numbered, not misspelt.
            let is_slip =
                |own: &&str| is_misspelt(name, own) && name.matches(char::is_numeric).eq(own.matches(char::is_numeric));
            let finding = match [file.stem(), &file.title()].into_iter().find(is_slip) {
                Some(own) => {
                    Diagnostic::warning("other-puzzle", message).advise(format!("did you mean {}?", quoted(own)))
                }
                None => Diagnostic::note("other-puzzle", message),
            };
            self.findings.push(finding.at(span.clone()));
        }
        Ok((self.puzzles, self.findings, self.skipped.values().map(|(count, _)| count).sum()))
    }
}

fn names_no_puzzle(span: Range<usize>) -> Diagnostic {
    bad_input("this level names no puzzle").at(span)
}

impl Record {
    fn into_case(self, file: &PuzzleFile, notation: &Notation, number: usize) -> Result<Case, Diagnostic> {
        let PerField { start, expect, name, target, unique, solution, needs_every_switch, .. } = self.cells;
        let is_exported = matches!(self.origin, Origin::Export { .. });
        let mut start = start.ok_or_else(|| bad_input("this level has no start").at(self.span))?;
        if is_exported {
            start.text = export::start_as_faces(notation.clocks, &start.text);
        }
        let name = match name {
            Some(Cell { text, span }) => {
                // A spreadsheet's cell may have line breaks.
                let text = text.replace("\r\n", " ").replace(['\r', '\n', '\t'], " ");
                name_fault(&text, "level", false).map_or(Ok(text), |fault| Err(fault.at(span)))?
            }
            None => format!("level {number}"),
        };
        let target = match (self.origin, target) {
            (Origin::Export { target: Some(Cell { text, span }), .. }, _) => {
                export::target(file.puzzle(), &text).map_err(|fault| fault.at(span))?
            }
            (Origin::Json, Some(Cell { text, span })) if notation.is_face(&text) => {
                parse_target(file.puzzle(), &text).map_err(|fault| fault.at(span))?
            }
            (_, Some(cell)) => cell.target(file.puzzle(), notation)?,
            (_, None) => file.target().clone(),
        };
        let mut case = Case::new(name, start.state(notation)?, target, start.span);
        if let Some(Cell { text, span }) = expect {
            case.expect = expectation(&text).map_err(|fault| fault.at(span.clone()))?;
            // In an export, a corrected cost would stand beside the old solution.
            case.is_cost_written = cost(&text).is_some() && !is_exported;
            case.span = span;
        }
        if let Some(Cell { text, span }) = unique {
            case.unique = is_yes(&text, "--unique-field").map_err(|fault| fault.at(span.clone()))?.then_some(span);
        }
        if let Some(Cell { text, span }) = needs_every_switch {
            let is_needed = is_yes(&text, "--needs-every-switch-field").map_err(|fault| fault.at(span.clone()))?;
            case.needs_every_switch = is_needed.then_some(span);
        }
        case.solution = solution.map(|Cell { text, span }| (text.into(), span));
        Ok(case)
    }
}
