//! States in a table whose header says which column is which clock.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::bad_input;
use crate::diagnostic::{Diagnostic, counted, quoted};
use crate::file::{Notation, Word};
use crate::model::Clocks;
use crate::spreadsheet::{Cell, DELIMITERS, Splitter};

/// The labels of a column that holds whole states.
const STATE_LABELS: [&str; 2] = ["start", "state"];

pub(super) struct Columns {
    /// `None` where white space parts the columns.
    splitter: Option<Splitter>,
    /// The header's number of cells.
    width: usize,
    place: Place,
}

/// Where in a row the state is.
enum Place {
    /// For each clock, its column.
    PerClock(Vec<usize>),
    Whole(usize),
}

impl Columns {
    /// `None` if the line is no header.
    pub fn of_header(clocks: &Clocks, line: &str) -> Result<Option<Self>, Diagnostic> {
        let splitters = DELIMITERS.into_iter().filter(|delimiter| line.as_bytes().contains(delimiter));
        for mut splitter in splitters.map(|delimiter| Some(Splitter::new(delimiter))).chain([None]) {
            let Ok(labels) = cells(&mut splitter, line) else { continue };
            // A line of numbers is a state gone wrong, even if clocks go by number.
            if labels.iter().all(|label| label.text.is_empty() || label.text.parse::<f64>().is_ok()) {
                continue;
            }
            let place = match (by_name(clocks, &labels)?, &splitter) {
                (Named::All(columns), _) => Some(Place::PerClock(columns)),
                (Named::AllBut(clock), Some(_)) => {
                    let fault = bad_input(format!("this header has no column for clock {}", clocks.name(clock)));
                    return Err(fault.advise("name a column after each clock"));
                }
                (Named::Few, Some(_)) => by_number(clocks, &labels).or_else(|| whole_state(&labels)),
                (Named::AllBut(_) | Named::Few, None) => by_number(clocks, &labels),
            };
            if let Some(place) = place {
                return Ok(Some(Columns { splitter, width: labels.len(), place }));
            }
        }
        Ok(None)
    }

    /// Whether a row holds just the faces, as a state is written anyway.
    pub fn is_plain(&self) -> bool {
        matches!(&self.place, Place::PerClock(columns) if columns.len() == self.width && columns.is_sorted())
    }

    /// Whether no harm is done if the header turns out to be a title, above states written as usual.
    pub fn may_be_title(&self) -> bool {
        match &self.place {
            Place::PerClock(columns) => columns.is_sorted(),
            Place::Whole(_) => true,
        }
    }

    /// Whether a row goes on in the next line, since a cell in quotes is still open.
    pub fn is_unfinished(&mut self, row: &str) -> bool {
        row.contains('"') && cells(&mut self.splitter, row).is_err()
    }

    pub fn read(&mut self, notation: &Notation, row: &str) -> Result<Vec<u32>, Diagnostic> {
        let mut cells = cells(&mut self.splitter, row)?;
        while cells.last().is_some_and(|cell| cell.text.is_empty()) {
            cells.pop();
        }
        // Only delimiters keep the columns in their places when a cell is empty.
        if cells.len() > self.width || (self.splitter.is_none() && cells.len() < self.width) {
            let found = counted(cells.len(), "column");
            return Err(bad_input(format!("this row has {found}, but the header has {}", self.width)));
        }
        let cell = |column: usize| {
            let filled = cells.get(column).filter(|cell| !cell.text.is_empty());
            filled.ok_or_else(|| bad_input(format!("column {} of this row is empty", column + 1)))
        };
        match &self.place {
            Place::PerClock(columns) => {
                let face = |(clock, &column): (usize, &usize)| {
                    let Cell { text, span } = cell(column)?;
                    notation.read_face(clock, &Word { text, span: span.clone() })
                };
                columns.iter().enumerate().map(face).collect()
            }
            Place::Whole(column) => Ok(cell(*column)?.state(notation)?.positions().to_vec()),
        }
    }
}

fn cells(splitter: &mut Option<Splitter>, line: &str) -> Result<Vec<Cell>, Diagnostic> {
    if let Some(splitter) = splitter {
        return splitter.row(line, &mut 0);
    }
    let mut cells = Vec::new();
    let mut at = 0;
    for piece in line.split_inclusive(char::is_whitespace) {
        let word = piece.trim_end();
        if !word.is_empty() {
            cells.push(Cell { text: word.trim_matches('"').into(), span: at..at + word.len() });
        }
        at += piece.len();
    }
    Ok(cells)
}

/// Which clocks a line has the names of.
enum Named {
    /// With the column of each.
    All(Vec<usize>),
    /// Too many for a title, and not just in their usual places.
    AllBut(usize),
    Few,
}

/// Names match exactly, or else in any letter case.
fn by_name(clocks: &Clocks, labels: &[Cell]) -> Result<Named, Diagnostic> {
    if labels.len() < clocks.count() {
        return Ok(Named::Few);
    }
    let mut columns_called: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (column, label) in labels.iter().enumerate() {
        columns_called.entry(label.text.to_lowercase()).or_default().push(column);
    }
    let mut columns = Vec::new();
    let mut repeated = None;
    for clock in 0..clocks.count() {
        let name = clocks.name(clock);
        let mut candidates = columns_called.get(&name.to_lowercase()).cloned().unwrap_or_default();
        if candidates.iter().any(|&column| labels[column].text == name) {
            candidates.retain(|&column| labels[column].text == name);
        }
        repeated = repeated.or(candidates.get(1).map(|&column| &labels[column]));
        columns.push(candidates.first().copied());
    }
    let Some(missing) = columns.iter().position(Option::is_none) else {
        return match repeated {
            Some(label) => {
                Err(bad_input(format!("two columns are called {}", quoted(&label.text))).at(label.span.clone()))
            }
            None => Ok(Named::All(columns.into_iter().flatten().collect())),
        };
    };
    let has_names = !clocks.names.is_empty() || clocks.cell_name(0).is_some();
    let has_half = 2 * columns.iter().flatten().count() >= clocks.count();
    let are_in_place = labels.len() == clocks.count()
        && columns.iter().enumerate().all(|(clock, column)| column.is_none_or(|column| column == clock));
    Ok(if has_names && has_half && !are_in_place { Named::AllBut(missing) } else { Named::Few })
}

/// Labels such as `c1`, `c2` and so on, if just one such series has a column for each clock.
fn by_number(clocks: &Clocks, labels: &[Cell]) -> Option<Place> {
    let mut series: BTreeMap<String, Vec<(u64, usize)>> = BTreeMap::new();
    for (column, Cell { text, .. }) in labels.iter().enumerate() {
        let stem = text.trim_end_matches(|last: char| last.is_ascii_digit());
        if let Ok(number) = text[stem.len()..].parse() {
            series.entry(stem.to_lowercase()).or_default().push((number, column));
        }
    }
    let mut complete =
        series.into_iter().filter(|(stem, numbered)| !stem.is_empty() && numbered.len() == clocks.count());
    let (_, mut numbered) = complete.next()?;
    numbered.sort_unstable();
    let are_distinct = numbered.windows(2).all(|pair| pair[0].0 < pair[1].0);
    let columns = numbered.into_iter().map(|(_, column)| column).collect();
    (are_distinct && complete.next().is_none()).then_some(Place::PerClock(columns))
}

fn whole_state(labels: &[Cell]) -> Option<Place> {
    let column_called = |wanted: &str| labels.iter().position(|label| label.text.eq_ignore_ascii_case(wanted));
    STATE_LABELS.into_iter().find_map(column_called).map(Place::Whole)
}
