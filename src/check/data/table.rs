//! Level data as a table.

use super::collect::{Collector, Record};
use super::fields::{FieldNames, PerField};
use crate::diagnostic::Diagnostic;
use crate::file::Notation;
use crate::table::{Cell, Header, Line, MAX_TITLES, Table, check_spelling, filled_cells, span_of};

pub(super) fn read(
    text: &str,
    fields: &FieldNames,
    notations: &[Notation],
    collector: &mut Collector,
) -> Result<(), Diagnostic> {
    let mut table = Table::new(notations, fields.start.as_deref());
    let mut columns = Ok(PerField::default());
    let mut offset = 0;
    for line in text.split_inclusive(['\r', '\n']) {
        match (table.read_line(line, offset), &columns) {
            (Ok(Line::Nothing), _) | (Ok(Line::Row(_)), Err(_)) => {}
            (Ok(Line::Title(_)), _) if table.titles().len() == MAX_TITLES => break,
            (Ok(Line::Title(_)), _) => {}
            (Ok(Line::Header), _) => {
                // What was taken for a header and its rows were titles.
                collector.forget_faults();
                columns = table.header().map_or(columns, |header| find_columns(header, fields));
            }
            (Ok(Line::Row(row)), Ok(columns)) => {
                let cells = columns.map(|&column| row.cell(column).cloned());
                let cells = PerField { start: Some(row.start), ..cells };
                collector.add(Record { span: span_of(&row.cells), cells, exported: None })?;
            }
            (Err(fault), _) if table.header().is_some() => collector.refuse(fault),
            (Err(fault), _) => return Err(fault),
        }
        offset += line.len();
    }
    table.finish()?;
    if table.header().is_none() {
        return no_header(&table, fields);
    }
    columns.map(drop)
}

fn find_columns(header: &Header, fields: &FieldNames) -> Result<PerField<Option<usize>>, Diagnostic> {
    let wanted = fields.wanted();
    let at_header = |fault: Diagnostic| fault.at(span_of(&header.labels));
    let columns = PerField {
        start: None,
        expect: header.column(wanted.expect)?,
        name: header.column(wanted.name)?,
        target: header.column(wanted.target)?,
        puzzle: header.column(wanted.puzzle)?,
    };
    let found = PerField { start: true, ..columns.map(Option::is_some) };
    let others = header.other_labels();
    let has_unread = others.len() > columns.each().into_iter().flatten().count();
    fields.check_found(found, has_unread, &texts(&header.labels)).map_err(at_header)?;
    for field in fields.optional(found) {
        check_spelling(field, &others).map_err(at_header)?;
    }
    Ok(columns)
}

/// Lists the fields of the row that looks most like a header. Without any row, there is nothing to add.
fn no_header(table: &Table, fields: &FieldNames) -> Result<(), Diagnostic> {
    let rows = table.titles().iter().map(|(title, offset)| filled_cells(title, *offset));
    let words = |row: &Vec<Cell>| row.iter().filter(|label| label.text.starts_with(char::is_alphabetic)).count();
    let Some(labels) = rows.rev().max_by_key(words) else { return Ok(()) };
    fields.check_found(PerField::default(), true, &texts(&labels)).map_err(|fault| fault.at(span_of(&labels)))
}

fn texts(labels: &[Cell]) -> Vec<&str> {
    labels.iter().map(|label| &*label.text).filter(|text| !text.is_empty()).collect()
}
