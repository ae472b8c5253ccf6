//! The rows of a CSV file with the place of each cell, and states as spreadsheets leave them.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::diagnostic::{Diagnostic, quoted};
use crate::file::Notation;
use crate::model::State;

/// What spreadsheets put between cells, the most usual first.
pub(crate) const DELIMITERS: [u8; 4] = *b",;\t|";

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    /// Without its quotes, and the white space around it.
    pub text: String,
    /// Where that stands.
    pub span: Range<usize>,
}

impl Cell {
    pub fn state(&self, notation: &Notation) -> Result<State, Diagnostic> {
        notation.parse_state(self.faces(notation)?).map_err(|fault| fault.at(self.span.clone()))
    }

    /// The text of a state or a target, unless a spreadsheet has damaged it.
    pub fn faces(&self, notation: &Notation) -> Result<&str, Diagnostic> {
        // `="0110"` is how a spreadsheet is told to keep the zeros.
        let text = self.text.strip_prefix("=\"").unwrap_or(&self.text);
        Ok(as_number(notation, text).map_err(|fault| fault.at(self.span.clone()))?.unwrap_or(text))
    }
}

/// The digits of a state that has been through being a number, if that left it whole.
fn as_number<'t>(notation: &Notation, text: &'t str) -> Result<Option<&'t str>, Diagnostic> {
    let clock_count = notation.clocks.count();
    if !notation.runs_together || clock_count == 1 || !text.starts_with(|first: char| first.is_ascii_digit()) {
        return Ok(None);
    }
    let digits = text.strip_suffix(".0").unwrap_or(text);
    let is_whole = digits.bytes().all(|digit| digit.is_ascii_digit());
    // Even `1` might be what is left of `0001`, so here it can't stand for every clock.
    let damage = if is_whole && digits.len() < clock_count && digits != "0" && notation.is_face("0") {
        format!(
            "has {} of {clock_count} digits: a spreadsheet may have cut it to a number and dropped its leading zeros",
            digits.len()
        )
    } else if text.contains("E+") || text.contains("e+") {
        "is no state: a spreadsheet has cut it to a number".into()
    } else {
        return Ok(is_whole.then_some(digits));
    };
    let fault = Diagnostic::error("bad-state", format!("{} {damage}", quoted(text)));
    Err(fault.advise("format the column as text and enter the state again, or put spaces between its faces"))
}

pub(crate) struct Splitter {
    reader: Reader,
    unquoted: Vec<u8>,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        Splitter { reader: ReaderBuilder::new().delimiter(delimiter).build(), unquoted: Vec::new() }
    }

    /// The cells of the next row of `text` from `at` on, which moves past it. Empty lines are no
    /// rows, so there are no cells just at the end.
    ///
    /// # Errors
    /// If the text ends inside quotes.
    pub fn row(&mut self, text: &str, at: &mut usize) -> Result<Vec<Cell>, Diagnostic> {
        // Joined files have a byte order mark on any line. The reader would drop it too, and take
        // one that ends the text for the end of its input.
        let rest = text[*at..].trim_start_matches(['\r', '\n', '\u{feff}']);
        *at = text.len() - rest.len();
        if rest.is_empty() {
            return Ok(Vec::new());
        }
        self.reader.reset();
        // No cell is longer than the text.
        self.unquoted.resize(self.unquoted.len().max(text.len() + 2), 0);
        let mut cells = Vec::new();
        loop {
            let start = *at;
            let (mut result, mut length) = (ReadFieldResult::InputEmpty, 0);
            if start < text.len() {
                let taken;
                (result, taken, length) = self.reader.read_field(&text.as_bytes()[start..], &mut self.unquoted);
                *at += taken;
            }
            let end = if result == ReadFieldResult::InputEmpty {
                // The last line may lack its line break.
                (result, _, _) = self.reader.read_field(b"\n", &mut self.unquoted[length..]);
                *at
            } else {
                *at - 1
            };
            let span = inner_span(text, start..end);
            let ReadFieldResult::Field { record_end } = result else {
                let quote = span.start.saturating_sub(1)..span.start;
                return Err(Diagnostic::error("bad-input", "this quote is never closed").at(quote));
            };
            cells.push(Cell { text: String::from_utf8_lossy(&self.unquoted[..length]).trim().into(), span });
            if record_end {
                return Ok(cells);
            }
        }
    }
}

fn inner_span(text: &str, span: Range<usize>) -> Range<usize> {
    let is_padding = |character: char| character.is_whitespace() || character == '"';
    let rest = text[span.clone()].trim_start_matches(is_padding);
    let start = span.end - rest.len();
    start..start + rest.trim_end_matches(is_padding).len()
}
