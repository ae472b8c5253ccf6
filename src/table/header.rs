//! A table's header, which says in which columns the state is.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::cell::{Cell, bad_input, span_of};
use super::split::NO_DELIMITER;
use crate::diagnostic::{Diagnostic, quoted};
use crate::file::{Notation, matching};
use crate::model::Clocks;
use crate::sort;

pub(crate) struct Header {
    pub labels: Vec<Cell>,
    place: Place,
}

/// Where in a row the state is.
enum Place {
    /// For each clock, its column.
    PerClock(Vec<usize>),
    Whole(usize),
}

impl Header {
    /// `None` unless `labels` name a column of states, or a column for each clock of `notation`.
    pub(super) fn new(
        labels: Vec<Cell>,
        delimiter: char,
        start_field: Option<&str>,
        notation: Option<&Notation>,
    ) -> Result<Option<Self>, Diagnostic> {
        // A title may well have the word "start" in it, or the names of some clocks.
        let may_be_prose = delimiter == ' ';
        let whole = |field| if may_be_prose { Ok(None) } else { column_called(&labels, field) };
        if let Some(field) = start_field {
            return Ok(whole(field)?.map(|column| Header { labels, place: Place::Whole(column) }));
        }
        // A line of numbers is a state gone wrong, even if clocks go by number.
        if labels.iter().all(|label| label.text.is_empty() || label.text.parse::<f64>().is_ok()) {
            return Ok(None);
        }
        let start = whole("start")?;
        let per_clock = match notation {
            Some(notation) => clock_columns(notation, &labels, start, may_be_prose || delimiter == NO_DELIMITER)?,
            None => None,
        };
        let place = match (per_clock, start) {
            (Some(columns), _) => Some(Place::PerClock(columns)),
            (None, Some(column)) => Some(Place::Whole(column)),
            (None, None) => whole("state")?.map(Place::Whole),
        };
        Ok(place.map(|place| Header { labels, place }))
    }

    fn state_columns(&self) -> &[usize] {
        match &self.place {
            Place::PerClock(columns) => columns,
            Place::Whole(column) => std::slice::from_ref(column),
        }
    }

    /// Whether a row holds just the faces, as a state is written anyway.
    pub fn is_plain(&self) -> bool {
        self.state_columns().len() == self.labels.len() && self.keeps_order()
    }

    /// Whether the faces of a row stand in the clocks' own order.
    pub(super) fn keeps_order(&self) -> bool {
        self.state_columns().is_sorted()
    }

    /// Whether the first column holds whole states.
    pub fn begins_with_state(&self) -> bool {
        matches!(self.place, Place::Whole(0))
    }

    /// The column called `field`, unless that holds a part of the state.
    pub fn column(&self, field: &str) -> Result<Option<usize>, Diagnostic> {
        Ok(column_called(&self.labels, field)?.filter(|column| !self.state_columns().contains(column)))
    }

    /// The labels of the columns beside the state.
    pub fn other_labels(&self) -> Vec<&str> {
        let mut labels: Vec<&str> = self.labels.iter().map(|label| &*label.text).collect();
        self.state_columns().iter().for_each(|&column| labels[column] = "");
        labels.retain(|label| !label.is_empty());
        labels
    }

    /// The state of a row, as one cell.
    pub(super) fn start(&self, row: &[Cell]) -> Result<Cell, Diagnostic> {
        let filled = |&column: &usize| {
            row.get(column).filter(|cell| !cell.text.is_empty()).ok_or_else(|| {
                let label = self.labels.get(column).map_or("no label".into(), |label| quoted(&label.text));
                bad_input(format!("this row has no start: it has nothing under {label}")).at(span_of(row))
            })
        };
        match &self.place {
            Place::Whole(column) => filled(column).cloned(),
            Place::PerClock(columns) => {
                // Under just the clocks' names, a state may be written as anywhere else, if no cell is left empty.
                let written: Vec<usize> = (0..filled_width(row)).collect();
                let columns = if self.is_plain() { &written } else { columns };
                // In brackets, so that one face can't stand for all.
                let mut text = String::from("[");
                for column in columns {
                    text += &filled(column)?.text;
                    text.push(' ');
                }
                Ok(Cell { text: text + "]", span: span_of(row) })
            }
        }
    }
}

/// The number of cells up to the last that is filled.
pub(super) fn filled_width(row: &[Cell]) -> usize {
    row.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1)
}

fn column_called(labels: &[Cell], field: &str) -> Result<Option<usize>, Diagnostic> {
    match matching(labels.iter().map(|label| &*label.text), field)[..] {
        [] => Ok(None),
        [column] => Ok(Some(column)),
        [_, again, ..] => Err(repeated(&labels[again])),
    }
}

fn repeated(label: &Cell) -> Diagnostic {
    bad_input(format!("two columns are called {}", quoted(&label.text))).at(label.span.clone())
}

/// The column of each clock. `start` is the column of that name, which comes first unless it is a clock's.
fn clock_columns(
    notation: &Notation,
    labels: &[Cell],
    start: Option<usize>,
    may_be_prose: bool,
) -> Result<Option<Vec<usize>>, Diagnostic> {
    let clocks = notation.clocks;
    let is_clock = |column: usize| clocks.names.iter().any(|name| name.eq_ignore_ascii_case(&labels[column].text));
    if labels.len() < clocks.count() || start.is_some_and(|column| !is_clock(column)) {
        return Ok(None);
    }
    let named = by_name(clocks, labels);
    if let Some(missing) = named.iter().position(Vec::is_empty) {
        let has_names = !clocks.names.is_empty() || clocks.cell_name(0).is_some();
        let has_half = 2 * named.iter().filter(|columns| !columns.is_empty()).count() >= clocks.count();
        if has_names && has_half && !may_be_prose && start.is_none() {
            let fault = bad_input(format!("this header has no column for clock {}", clocks.name(missing)));
            return Err(fault.advise("name a column after each clock").at(span_of(labels)));
        }
        return Ok(by_number(clocks, labels).filter(|_| start.is_none()));
    }
    if let Some(&again) = named.iter().find_map(|columns| columns.get(1)) {
        return Err(repeated(&labels[again]));
    }
    let columns = named.concat();
    if columns.iter().all(|&column| notation.is_face(&labels[column].text)) {
        let fault = bad_input("this line may be a header or a state: the clocks' names in it are faces too");
        return Err(fault.advise("give the table a header that calls them c1, c2 and so on").at(span_of(labels)));
    }
    Ok(Some(columns))
}

/// For each clock, the columns that have its name: exactly, or else in any letter case and with any of `_`, `-`
/// and a space between its words.
fn by_name(clocks: &Clocks, labels: &[Cell]) -> Vec<Vec<usize>> {
    let fold = |name: &str| name.to_lowercase().replace(['_', '-'], " ");
    let mut columns_called: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (column, label) in labels.iter().enumerate() {
        columns_called.entry(fold(&label.text)).or_default().push(column);
    }
    let columns_of = |clock| {
        let name = clocks.name(clock);
        let mut columns = columns_called.get(&fold(&name)).cloned().unwrap_or_default();
        if columns.iter().any(|&column| labels[column].text == name) {
            columns.retain(|&column| labels[column].text == name);
        }
        columns
    };
    (0..clocks.count()).map(columns_of).collect()
}

/// Labels such as `c1`, `c2` and so on, if just one such series has a column for each clock.
fn by_number(clocks: &Clocks, labels: &[Cell]) -> Option<Vec<usize>> {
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
    sort::by(&mut numbered, Ord::cmp);
    let are_distinct = numbered.windows(2).all(|pair| pair[0].0 < pair[1].0);
    let columns = numbered.into_iter().map(|(_, column)| column).collect();
    (are_distinct && complete.next().is_none()).then_some(columns)
}
