//! The cells of one row, as the `csv` crate reads them, each with its place.

use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, ReaderBuilder, StringRecord, Terminator};

use super::cell::Cell;

/// What spreadsheets put between cells, the most usual first.
pub(super) const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
/// For a table of one column, whose states may hold any of the others: ASCII's unit separator.
pub(super) const NO_DELIMITER: char = '\x1f';

pub(super) struct Splitter {
    pub delimiter: char,
    /// It is given one row at a time, so that a stream's rows are answered as they arrive.
    reader: Reader<Cursor<Vec<u8>>>,
    record: StringRecord,
}

impl Splitter {
    pub fn new(delimiter: char) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter as u8).terminator(Terminator::Any(b'\n'));
        Splitter { delimiter, reader: builder.from_reader(Cursor::default()), record: StringRecord::new() }
    }

    /// Reads the record that `parts` make up, and returns whether its quotes are all closed.
    fn read(&mut self, parts: &[&str]) -> bool {
        let input = self.reader.get_mut().get_mut();
        input.clear();
        parts.iter().for_each(|part| input.extend_from_slice(part.as_bytes()));
        input.push(b'\n');
        let breaks = memchr::memchr_iter(b'\n', input).count();
        let rewound = self.reader.seek_raw(SeekFrom::Start(0), Position::new());
        let is_read = rewound.and_then(|()| self.reader.read_record(&mut self.record)).is_ok();
        // An open quote takes in even the last line break.
        is_read && self.record.as_slice().matches('\n').count() < breaks
    }

    /// Whether a row that is inside quotes before `line` ends with it.
    pub fn is_ended_by(&mut self, line: &str) -> bool {
        line.contains('"') && self.read(&["\"", line])
    }

    /// `row` has no final line break, and begins at `offset`. `None` if it ends inside quotes.
    pub fn cells(&mut self, row: &str, offset: usize) -> Option<Vec<Cell>> {
        let mut cells = Vec::new();
        let mut at = 0;
        'rest: loop {
            let is_closed = self.read(&[&row[at..]]);
            for field in &self.record {
                // The cell as it is written holds as many delimiters as its text does.
                let rest = &row[at.min(row.len())..];
                let end = rest.match_indices(self.delimiter).nth(field.matches(self.delimiter).count());
                let written = &rest[..end.map_or(rest.len(), |(end, _)| end)];
                // People type a space after a comma. To `csv`, a quote after that is just a character.
                let indent = written.len() - written.trim_start_matches(' ').len();
                if indent > 0 && written[indent..].starts_with('"') {
                    at += indent;
                    continue 'rest;
                }
                let inner = written.trim_start_matches(is_padding);
                let start = offset + at + written.len() - inner.len();
                let span = start..start + inner.trim_end_matches(is_padding).len();
                cells.push(Cell { text: field.trim().into(), span });
                at += written.len() + 1;
            }
            // Spaces line columns up, so they can't mark an empty cell.
            cells.retain(|cell| self.delimiter != ' ' || !cell.text.is_empty());
            return is_closed.then_some(cells);
        }
    }
}

fn is_padding(character: char) -> bool {
    character.is_whitespace() || character == '"'
}

/// The filled cells of a line whose delimiter isn't known, under the one that gives the most.
pub(crate) fn filled_cells(line: &str, offset: usize) -> Vec<Cell> {
    let split = |delimiter| {
        let mut cells = Splitter::new(delimiter).cells(line, offset).unwrap_or_default();
        cells.retain(|cell| !cell.text.is_empty());
        cells
    };
    let delimiters = DELIMITERS.into_iter().filter(|&delimiter| line.contains(delimiter));
    std::iter::once(NO_DELIMITER).chain(delimiters).map(split).max_by_key(Vec::len).unwrap_or_default()
}
