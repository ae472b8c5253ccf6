//! Level data as a table.

use super::collect::{Collector, Origin, Record};
use super::fields::{FieldNames, PerField};
use crate::diagnostic::{Diagnostic, quoted};
use crate::file::Notation;
use crate::table::{Cell, Header, Line, MAX_TITLES, Row, Table, bad_input, filled_cells, span_of};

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
            (Ok(Line::Title(_)), _) if table.titles().len() >= MAX_TITLES => break,
            (Ok(Line::Title(_)), _) => {}
            (Ok(Line::Header), _) => columns = table.header().map_or(columns, |header| find_columns(header, fields)),
            (Ok(Line::Row(row)), Ok(columns)) => {
                if let (Some(header), None, None) = (table.header(), columns.expect, &fields.expect) {
                    check_labelled(header, &row)?;
                }
                let cells = columns.map(|&column| row.cell(column).cloned());
                let name = cells.name.as_ref().map(Cell::unguarded);
                let cells = PerField { start: Some(row.start), name, ..cells };
                collector.add(Record { span: span_of(&row.cells), cells, origin: Origin::Table })?;
            }
            (Err(fault), _) if table.header().is_some() => collector.refuse(fault),
            (Err(fault), _) => return Err(fault),
        }
        offset += line.len();
    }
    table.finish()?;
    let Some(header) = table.header() else { return no_header(&table, fields) };
    for (title, offset) in table.titles() {
        let span = *offset..offset + title.len();
        if span.start < span_of(&header.labels).start {
            let message = format!("skipped {} as a title", quoted(title.trim()));
            collector.findings.push(Diagnostic::note("skipped-line", message).at(span));
        } else {
            collector.refuse(bad_input("this row holds no state").at(span));
        }
    }
    columns.map(drop)
}

fn find_columns(header: &Header, fields: &FieldNames) -> Result<PerField<Option<usize>>, Diagnostic> {
    let at_header = |fault: Diagnostic| fault.at(span_of(&header.labels));
    let columns = PerField { start: "", ..fields.wanted() }.try_map(|field| header.column(field))?;
    let found = PerField { start: true, ..columns.map(Option::is_some) };
    let others = header.other_labels();
    let has_unread = others.len() > columns.each().into_iter().flatten().count();
    fields.check_found(found, has_unread, &texts(&header.labels)).map_err(at_header)?;
    fields.check_near_misses(found, &others).map_err(at_header)?;
    Ok(columns)
}

/// In a table without costs, a column with no label may well hold them.
fn check_labelled(header: &Header, row: &Row) -> Result<(), Diagnostic> {
    let mut cells = header.labels.iter().zip(&row.cells);
    let Some((_, cell)) = cells.find(|(label, cell)| label.text.is_empty() && !cell.text.is_empty()) else {
        return Ok(());
    };
    let fault = Diagnostic::error("missing-field", "there is no field `expect`, and this column has no label");
    Err(fault.advise("label it, or give --expect-field '' if levels need only be solvable").at(cell.span.clone()))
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
