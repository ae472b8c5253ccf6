//! Level data as a table, whose header may stand below a title.

use super::{FieldNames, PerField, Record, Sink, bad_data};
use crate::diagnostic::{Diagnostic, counted, quoted};
use crate::file::matching;
use crate::spreadsheet::{Cell, DELIMITERS, Splitter};

/// How far down the header may stand.
const MOST_LEADING_ROWS: usize = 100;
/// For a table of one column, whose states may hold any of the others: ASCII's unit separator.
const NO_DELIMITER: u8 = 0x1f;

struct Header {
    delimiter: u8,
    labels: Vec<Cell>,
    /// Where the rows below it begin.
    end: usize,
}

pub(super) fn read(text: &str, fields: &FieldNames, sink: &mut Sink) -> Result<(), Diagnostic> {
    let wanted = fields.wanted();
    let Some(Header { delimiter, labels, end }) = find_header(text, &wanted) else { return Ok(()) };
    for field in wanted.each() {
        if let [_, again, ..] = columns_called(&labels, field)[..] {
            return Err(bad_data(format!("two columns are called {}", quoted(field))).at(labels[again].span.clone()));
        }
    }
    let column_called = |field: &str| columns_called(&labels, field).first().copied();
    let names: Vec<&str> = labels.iter().map(|label| &*label.text).filter(|name| !name.is_empty()).collect();
    fields.check_found(|field| column_called(field).is_some(), &names).map_err(|fault| fault.at(span_of(&labels)))?;
    let columns = wanted.map(|field| column_called(field));

    let mut splitter = Splitter::new(delimiter);
    let mut at = end;
    loop {
        let row = splitter.row(text, &mut at)?;
        if row.is_empty() {
            return Ok(());
        }
        let Some(last_filled) = row.iter().rposition(|cell| !cell.text.is_empty()) else { continue };
        let span = span_of(&row);
        if last_filled < labels.len() {
            let cells = columns.map(|column| row.get((*column)?).cloned());
            sink(Ok(Record { span, cells, is_exported: false, exported_target: None }))?;
        } else {
            let cells = counted(last_filled + 1, "cell");
            let fault = bad_data(format!("this row has {cells}, but the header has {}", labels.len())).at(span);
            sink(Err(fault.advise(format!("put quotes around a cell that holds `{}`", char::from(delimiter)))))?;
        }
    }
}

fn columns_called(labels: &[Cell], field: &str) -> Vec<usize> {
    matching(labels.iter().map(|label| &*label.text), field)
}

/// `row` is not empty.
fn span_of(row: &[Cell]) -> std::ops::Range<usize> {
    row[0].span.start..row[row.len() - 1].span.end
}

/// The first row that names the most of the wanted fields, under whichever delimiter. Failing that,
/// the one with the most labels, so that an error can list them.
fn find_header(text: &str, wanted: &PerField<&str>) -> Option<Header> {
    let mut best = None;
    let mut best_score = (0, 0);
    for delimiter in std::iter::once(NO_DELIMITER).chain(DELIMITERS) {
        let mut splitter = Splitter::new(delimiter);
        let mut end = 0;
        for _ in 0..MOST_LEADING_ROWS {
            let Ok(labels) = splitter.row(text, &mut end) else { break };
            let named = wanted.each().into_iter().filter(|field| !columns_called(&labels, field).is_empty()).count();
            let words = labels.iter().filter(|label| label.text.starts_with(char::is_alphabetic)).count();
            let is_filled = labels.iter().any(|label| !label.text.is_empty());
            if is_filled && (best.is_none() || (named, words) > best_score) {
                best = Some(Header { delimiter, labels, end });
                best_score = (named, words);
            }
        }
    }
    best
}
