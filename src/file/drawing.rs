//! Reads the drawings of `shape`, `stencil` and `layout`.

use std::ops::Range;

use super::field::Field;
use super::reader::Reader;
use super::shape;
use crate::diagnostic::{Diagnostic, quoted, span_in};

/// Finds the place in the file of a slice of a row.
type Locator<'a> = &'a dyn Fn(&str) -> Range<usize>;

/// Visits each row that is not blank. Rows are separated by lines or `/`, or are the strings of a list.
pub(super) fn each_row(
    reader: &Reader,
    drawing: Field<shape::Drawing>,
    mut visit: impl FnMut(&str, Locator) -> Option<()>,
) -> Option<()> {
    for string in drawing.each(reader) {
        let locate = reader.document.locator(string.spot);
        let text = &reader.read(string)?;
        for row in text.split(['\n', '/']).filter(|row| !row.trim().is_empty()) {
            visit(row, &|part| locate(span_in(text, part)))?;
        }
    }
    Some(())
}

pub(super) fn bad_drawing(message: impl Into<String>, help: &str, span: Range<usize>) -> Diagnostic {
    Diagnostic::error("bad-drawing", message).advise(help).at(span)
}

/// A rectangle of marks, row by row.
pub(super) struct Drawing<T> {
    pub rows: usize,
    pub columns: usize,
    pub marks: Vec<T>,
}

impl<T> Drawing<T> {
    /// `legend` explains the characters that have a `meaning`.
    pub fn read(
        reader: &Reader,
        field: Field<shape::Drawing>,
        meaning: impl Fn(char) -> Option<T>,
        legend: &str,
    ) -> Option<Self> {
        let (mut rows, mut columns, mut marks) = (0, 0, Vec::new());
        each_row(reader, field, |row, locate| {
            rows += 1;
            let mut width = 0;
            for (at, character) in row.char_indices().filter(|(_, character)| !character.is_whitespace()) {
                width += 1;
                let Some(mark) = meaning(character) else {
                    let shown = quoted(&character.to_string());
                    let message = format!("unexpected {shown} in row {rows}, column {width} of the drawing");
                    return reader.refuse(bad_drawing(message, legend, locate(&row[at..at + character.len_utf8()])));
                };
                marks.push(mark);
            }
            if rows > 1 && width != columns {
                let message = format!("row {rows} of the drawing is {width} wide, but the first is {columns}");
                let help = "spaces don't count: fill the gaps with `.`";
                return reader.refuse(bad_drawing(message, help, locate(row.trim())));
            }
            columns = width;
            Some(())
        })?;
        if rows == 0 {
            return reader.refuse(bad_drawing("the drawing is empty", legend, field.span()));
        }
        Some(Drawing { rows, columns, marks })
    }
}
