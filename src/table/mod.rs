//! Tables of states, as `batch` and `check --levels` both read them: line by line, with any titles
//! above the header.

mod cell;
mod header;
mod names;
mod split;

use crate::diagnostic::{Diagnostic, counted};
use crate::file::Notation;
#[cfg(feature = "render")]
pub(crate) use cell::guarded;
pub(crate) use cell::{Cell, bad_input, parse_target, span_of, without_booleans};
pub(crate) use header::Header;
use header::filled_width;
pub(crate) use names::{check_no_target, check_spelling, files_called, is_misspelt};
pub(crate) use split::filled_cells;
use split::{DELIMITERS, NO_DELIMITER, Splitter};

/// How far down the header may stand.
pub(crate) const MAX_TITLES: usize = 100;
/// A quote that stays open for longer is never going to be closed.
const MAX_ROW_BYTES: usize = 16 << 20;

pub(crate) struct Table<'a> {
    /// Those of the puzzles whose states it may hold.
    notations: &'a [Notation<'a>],
    /// The column of the states, if the user has named it.
    start_field: Option<&'a str>,
    /// The first few titles, each with its offset.
    titles: Vec<(String, usize)>,
    header: Option<(Header, Splitter)>,
    /// The header's text and offset, until a row stands below it. So long, it may be a title above the real one.
    tentative: Option<(String, usize)>,
    /// The lines so far of a row that has a line break inside quotes.
    open_row: String,
    /// Where the latest row begins.
    offset: usize,
}

/// What a line turns out to be.
pub(crate) enum Line {
    /// A blank row, the header again, or a part of a row that goes on.
    Nothing,
    /// A row that comes before any header, or mere words before the first row. Those are a fault unless a header follows.
    Title(String),
    Header,
    Row(Row),
}

pub(crate) struct Row {
    pub start: Cell,
    pub cells: Vec<Cell>,
}

impl Row {
    /// `None` if there is no such column, or nothing in it.
    pub fn cell(&self, column: Option<usize>) -> Option<&Cell> {
        self.cells.get(column?).filter(|cell| !cell.text.is_empty())
    }
}

impl<'a> Table<'a> {
    pub fn new(notations: &'a [Notation<'a>], start_field: Option<&'a str>) -> Self {
        Table {
            notations,
            start_field,
            titles: Vec::new(),
            header: None,
            tentative: None,
            open_row: String::new(),
            offset: 0,
        }
    }

    pub fn header(&self) -> Option<&Header> {
        self.header.as_ref().map(|(header, _)| header)
    }

    /// Whether the next row, if it is a state with no empty cell in it, can mean nothing else.
    pub fn expects_plain_row(&self) -> bool {
        self.header().is_some_and(Header::is_plain) && self.tentative.is_none() && !self.is_open()
    }

    /// Whether the header may be a sentence that names the clocks in their order, among other words.
    pub fn may_have_no_header(&self) -> bool {
        let is_prose = |(header, splitter): &(Header, Splitter)| {
            splitter.delimiter == ' ' && header.keeps_order() && !header.is_plain()
        };
        self.header.as_ref().is_none_or(is_prose)
    }

    /// The delimiter, if it is one that can mark an empty cell.
    pub fn delimiter(&self) -> Option<char> {
        self.header.as_ref().map(|(_, splitter)| splitter.delimiter).filter(|delimiter| DELIMITERS.contains(delimiter))
    }

    pub fn titles(&self) -> &[(String, usize)] {
        &self.titles
    }

    /// Whether the last line ended inside quotes.
    pub fn is_open(&self) -> bool {
        !self.open_row.is_empty()
    }

    /// Fails if the text can't end here.
    pub fn finish(&self) -> Result<(), Diagnostic> {
        if self.is_open() { Err(self.unclosed()) } else { Ok(()) }
    }

    fn unclosed(&self) -> Diagnostic {
        bad_input("a quote in this row is never closed").at(self.offset..self.offset + 1)
    }

    /// Takes the next line, with its line break. Spans count from `offset`, or from that of the
    /// first line of a row that has several.
    pub fn read_line(&mut self, line: &str, offset: usize) -> Result<Line, Diagnostic> {
        let mut text = std::mem::take(&mut self.open_row);
        let goes_on = !text.is_empty();
        if goes_on {
            text += line;
        } else {
            // Joined files have a byte order mark on any line.
            text += line.trim_start_matches('\u{feff}');
            self.offset = offset + line.len() - text.len();
        }
        let may_end = match &mut self.header {
            Some((_, splitter)) if goes_on => splitter.is_ended_by(line.trim_end_matches(['\r', '\n'])),
            _ => !goes_on || line.contains('"'),
        };
        if may_end && let Some(line) = self.read_row(text.trim_end_matches(['\r', '\n']))? {
            return Ok(line);
        }
        if text.len() > MAX_ROW_BYTES || (self.header.is_none() && text.lines().nth(MAX_TITLES).is_some()) {
            return Err(self.unclosed());
        }
        self.open_row = text;
        Ok(Line::Nothing)
    }

    /// `None` if `text` ends inside quotes.
    fn read_row(&mut self, text: &str) -> Result<Option<Line>, Diagnostic> {
        if text.chars().all(|character| character.is_whitespace() || DELIMITERS.contains(&character)) {
            return Ok(Some(Line::Nothing));
        }
        let Some((header, splitter)) = &mut self.header else { return self.read_title(text) };
        let Some(cells) = splitter.cells(text, self.offset) else { return Ok(None) };
        let is_header_again = cells.iter().map(|cell| &cell.text).eq(header.labels.iter().map(|label| &label.text));
        if is_header_again || cells.iter().all(|cell| cell.text.is_empty()) {
            return Ok(Some(Line::Nothing));
        }
        let start = check_width(header, &cells, splitter.delimiter).and_then(|()| header.start(&cells));
        if self.tentative.is_some() && self.titles.len() < MAX_TITLES {
            let is_state = |start: &Cell| self.notations.iter().any(|notation| start.state(notation).is_ok());
            if !header.start(&cells).is_ok_and(|start| is_state(&start)) {
                if self.adopt_header(text)? {
                    return Ok(Some(Line::Header));
                }
                if filled_width(&cells) == 1 && self.is_mere_words(text) {
                    self.titles.push((text.into(), self.offset));
                    return Ok(Some(Line::Title(text.into())));
                }
            }
        }
        self.tentative = None;
        self.check_quotes(text, &cells)?;
        Ok(Some(Line::Row(Row { start: start?, cells })))
    }

    fn is_mere_words(&self, text: &str) -> bool {
        let has_faces =
            |notation: &Notation| notation.separate(text).words.iter().any(|word| notation.holds_faces(word.text));
        text.contains(char::is_alphabetic) && !self.notations.iter().any(has_faces)
    }

    fn read_title(&mut self, text: &str) -> Result<Option<Line>, Diagnostic> {
        if self.adopt_header(text)? {
            return Ok(Some(Line::Header));
        }
        let is_open = |delimiter| Splitter::new(delimiter).cells(text, 0).is_none();
        if text.contains('"') && DELIMITERS.into_iter().any(is_open) {
            return Ok(None);
        }
        if self.titles.len() < MAX_TITLES {
            self.titles.push((text.into(), self.offset));
        }
        Ok(Some(Line::Title(text.into())))
    }

    /// Makes `text` the header, if it is one under some delimiter.
    fn adopt_header(&mut self, text: &str) -> Result<bool, Diagnostic> {
        let only_notation = self.notations.first().filter(|_| self.notations.len() == 1);
        let delimiters = DELIMITERS.into_iter().chain([' ']).filter(|&delimiter| text.contains(delimiter));
        for delimiter in delimiters.chain([NO_DELIMITER]) {
            let mut splitter = Splitter::new(delimiter);
            let Some(labels) = splitter.cells(text, self.offset) else { continue };
            let Some(header) = Header::new(labels, delimiter, self.start_field, only_notation)? else { continue };
            let labels = header.labels.clone();
            self.header = Some((header, splitter));
            self.titles.extend(self.tentative.replace((text.into(), self.offset)));
            for (title, offset) in self.titles.clone() {
                if self.holds_state(&title, Cell::resembles_state) {
                    let fault = bad_input("this row holds a state, but stands above the header");
                    return Err(fault.advise("move the header to the top").at(offset..offset + title.len()));
                }
            }
            self.check_quotes(text, &labels)?;
            return Ok(true);
        }
        Ok(false)
    }

    /// Whether `line` would be a row with a state, under the header.
    fn holds_state(&mut self, line: &str, is_state: fn(&Cell, &Notation) -> bool) -> bool {
        let Some((header, splitter)) = &mut self.header else { return false };
        let start = splitter.cells(line, 0).and_then(|cells| header.start(&cells).ok());
        start.is_some_and(|start| self.notations.iter().any(|notation| is_state(&start, notation)))
    }

    /// Two stray quotes make one cell of all that lies between them, and rows would go unread.
    fn check_quotes(&mut self, text: &str, cells: &[Cell]) -> Result<(), Diagnostic> {
        if !text.contains(['\r', '\n']) {
            return Ok(());
        }
        for cell in cells {
            // With the white space around it, since a lone quote may be a ditto mark.
            let before = text[..cell.span.start - self.offset].trim_end();
            let after = text[cell.span.end - self.offset..].trim_start();
            let lines: Vec<&str> = text[before.len()..text.len() - after.len()].split(['\r', '\n']).collect();
            let [first, middle @ .., last] = &lines[..] else { continue };
            let is_closed_early = !after.starts_with('"');
            // A board may be drawn in its cell. Else, the end of one row and the start of another make a row too.
            let is_board = self.notations.iter().any(|notation| cell.is_whole_state(notation));
            let mut rows = middle.iter().map(|&line| line.to_owned()).chain([format!("{last}{first}")]);
            if is_closed_early || (!is_board && rows.any(|row| self.holds_state(&row, Cell::is_whole_state))) {
                let fault = bad_input("the quote that begins this cell takes in the rows below it");
                let help = "remove the quote, or put the whole cell in quotes and double those inside it";
                return Err(fault.advise(help).at(cell.span.clone()));
            }
        }
        Ok(())
    }
}

fn check_width(header: &Header, cells: &[Cell], delimiter: char) -> Result<(), Diagnostic> {
    let found = filled_width(cells);
    let width = header.labels.len();
    // Only delimiters keep the columns in their places when a cell is empty.
    if found == width || (found < width && delimiter != ' ') || (header.is_plain() && delimiter == ' ') {
        return Ok(());
    }
    let fault = bad_input(format!("this row has {}, but the header has {width}", counted(found, "cell")));
    let fault = fault.at(span_of(cells));
    Err(if found > width { fault.advise(format!("put quotes around a cell that holds `{delimiter}`")) } else { fault })
}
