//! Reads the drawings of `shape` and `stencil`.

use super::node::Node;
use crate::diagnostic::{Diagnostic, quoted};

/// A rectangle of ASCII marks, row by row.
pub(super) struct Drawing {
    pub rows: usize,
    pub columns: usize,
    pub marks: Vec<u8>,
}

impl Drawing {
    /// Rows are parted by lines or `/`, or are the strings of a list. `legend` explains `allowed`.
    pub fn read(node: Node, allowed: &str, legend: &str) -> Result<Self, Diagnostic> {
        let mut drawing = Drawing { rows: 0, columns: 0, marks: Vec::new() };
        for string in node.as_list().map_or(vec![node], Iterator::collect) {
            let text = string.as_text().ok_or_else(|| string.expected("a drawing in quotes"))?;
            let mut start = 0;
            for line in text.split(['\n', '/']) {
                let placed = |(fault, part): Fault| fault.at(string.locator()(start + part.start..start + part.end));
                drawing.add_row(line, allowed, legend).map_err(placed)?;
                start += line.len() + 1;
            }
        }
        if drawing.rows == 0 {
            return Err(Diagnostic::error("bad-drawing", "the drawing is empty").advise(legend).at(node.span()));
        }
        Ok(drawing)
    }

    fn add_row(&mut self, line: &str, allowed: &str, legend: &str) -> Result<(), Fault> {
        let (before, row) = (self.marks.len(), self.rows + 1);
        for (at, mark) in line.char_indices().filter(|(_, mark)| !mark.is_whitespace()) {
            if !allowed.contains(mark.to_ascii_lowercase()) {
                let (shown, column) = (quoted(&mark.to_string()), self.marks.len() - before + 1);
                let message = format!("unexpected {shown} in row {row}, column {column} of the drawing");
                return Err((Diagnostic::error("bad-drawing", message).advise(legend), at..at + mark.len_utf8()));
            }
            self.marks.push(mark.to_ascii_lowercase() as u8);
        }
        match self.marks.len() - before {
            0 => {}
            width if self.rows == 0 || width == self.columns => (self.rows, self.columns) = (row, width),
            width => {
                let message = format!("row {row} of the drawing is {width} wide, but the first is {}", self.columns);
                let fault =
                    Diagnostic::error("bad-drawing", message).advise("spaces don't count: fill the gaps with `.`");
                return Err((fault, line.len() - line.trim_start().len()..line.trim_end().len()));
            }
        }
        Ok(())
    }
}

/// An error, and its place in a line.
type Fault = (Diagnostic, std::ops::Range<usize>);
