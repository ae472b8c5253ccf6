//! Takes each line of a batch to whatever can read it.

use super::assembler::Assembler;
use super::buffer::split_line;
use super::columns::Columns;
use super::heading::{self, Heading};
use super::quick::{Progress, QuickReader};
use crate::diagnostic::{Diagnostic, quoted};
use crate::file::Notation;
use crate::model::{State, Target};
use crate::platform::threads;
use crate::table::{Header, Line, Table, bad_input, without_booleans};

/// The bytes that one thread reads at a time.
const PIECE: usize = 1 << 16;
/// After the quick reader has stopped, so many lines are read before it is tried again.
const SLOW_LINES: usize = 32;

/// A warning, if a line that was read gives cause for one.
type Warned = Result<Option<Diagnostic>, Diagnostic>;

pub(super) struct StateReader<'a> {
    notation: &'a Notation<'a>,
    quick: Option<QuickReader>,
    assembler: Assembler<'a>,
    expects_count: bool,
    /// `None` once the first state or the count has been read.
    heading: Option<Heading<'a>>,
    /// `None` once the states have turned out to be plain lines.
    table: Option<Table<'a>>,
    columns: Columns<'a>,
    /// The targets of the table's rows that have not been taken.
    targets: Vec<Option<Target>>,
    /// The warnings about titles, until they are passed on.
    skipped: Vec<Diagnostic>,
    /// Where the latest row of the table begins.
    row_line: usize,
    /// Whether the latest states each took one line, so that the input can be cut at any line.
    has_state_per_line: bool,
    lines_read: usize,
}

impl<'a> StateReader<'a> {
    pub fn new(notation: &'a Notation<'a>, columns: Columns<'a>, expects_count: bool) -> Self {
        StateReader {
            notation,
            quick: QuickReader::new(notation),
            assembler: Assembler::new(notation),
            expects_count,
            heading: Some(Heading::new(notation)),
            table: Some(Table::new(std::slice::from_ref(notation), None)),
            columns,
            targets: Vec::new(),
            skipped: Vec::new(),
            row_line: 0,
            has_state_per_line: false,
            lines_read: 0,
        }
    }

    pub fn lines_read(&self) -> usize {
        self.lines_read
    }

    /// The states that have been read since the last call, one after another. Rows of a table come
    /// with their own targets.
    pub fn take_states(&mut self) -> (Vec<u32>, Vec<Option<Target>>) {
        (self.assembler.take_states(), std::mem::take(&mut self.targets))
    }

    /// Reads whole lines, up to the first bad one.
    pub fn read(&mut self, mut lines: &[u8], on_note: &mut dyn FnMut(Diagnostic)) -> Result<(), Diagnostic> {
        let mut positions = Vec::new();
        let mut next_try = 0;
        loop {
            if let Some(quick) = self.quick_reader().filter(|_| self.lines_read >= next_try) {
                let progress = quick.read(lines, &mut positions);
                // Beyond the count, only reading line by line finds the first line too many.
                if self.assembler.add_states(&positions).is_ok() {
                    self.advance(&mut lines, &progress);
                    next_try = self.lines_read + SLOW_LINES;
                } else {
                    next_try = usize::MAX;
                }
            }
            let Some((line, rest)) = split_line(lines) else { return Ok(()) };
            lines = rest;
            self.lines_read += 1;
            let text = String::from_utf8_lossy(line);
            let is_in_quotes = self.table.as_ref().is_some_and(Table::is_open);
            if !is_in_quotes {
                self.row_line = self.lines_read;
            }
            let (notation, line_number) = (self.notation, self.row_line);
            let locate = |fault: Diagnostic| {
                if fault.line().is_some() {
                    return fault;
                }
                let span = fault.span().filter(|_| !is_in_quotes);
                let before = span.and_then(|span| text.get(..span.start)).unwrap_or_default();
                heading::advise(notation, &text, fault).on_line(line_number, before.chars().count() + 1)
            };
            let warned = self.read_line(&text, locate);
            self.skipped.drain(..).for_each(&mut *on_note);
            if let Some(note) = warned.map_err(locate)? {
                on_note(locate(note));
            }
        }
    }

    fn quick_reader(&self) -> Option<&QuickReader> {
        let is_plain = self.heading.is_none()
            && self.table.as_ref().is_none_or(Table::expects_plain_row)
            && self.assembler.is_between_states();
        self.quick.as_ref().filter(|_| is_plain)
    }

    fn advance(&mut self, lines: &mut &[u8], progress: &Progress) {
        *lines = &lines[progress.bytes..];
        self.lines_read += progress.lines;
        if progress.bytes > 0 {
            self.has_state_per_line = !progress.has_rows;
        }
    }

    /// Reads for as long as the lines are of the usual kind, and moves `lines` past those. Each
    /// thread hands its states to `work` while they are still in its cache.
    pub fn read_on_all_threads<T: Send>(&mut self, lines: &mut &[u8], work: impl Fn(&[u32]) -> T + Sync) -> Vec<T> {
        let Some(quick) = self.quick_reader().filter(|_| self.has_state_per_line) else { return Vec::new() };
        let mut texts = Vec::new();
        let mut rest = *lines;
        while !rest.is_empty() {
            let beyond = rest.get(PIECE..).and_then(split_line).map_or(0, |(_, beyond)| beyond.len());
            texts.push(&rest[..rest.len() - beyond]);
            rest = &rest[rest.len() - beyond..];
        }
        let read_and_work = |positions: &mut Vec<u32>, text: &&[u8]| {
            let progress = quick.read(text, positions);
            (work(positions), positions.len(), progress)
        };
        let pieces = threads::map_with_scratch(true, texts.iter(), read_and_work);

        let mut results = Vec::new();
        for (text, (result, faces, progress)) in texts.iter().zip(pieces) {
            if self.assembler.check_room(faces).is_err() {
                break;
            }
            self.assembler.skip_states(faces / self.notation.clocks.count());
            self.advance(lines, &progress);
            results.push(result);
            if progress.bytes < text.len() {
                self.has_state_per_line = false;
                break;
            }
        }
        results
    }

    fn read_line(&mut self, text: &str, locate: impl Fn(Diagnostic) -> Diagnostic) -> Warned {
        let Some(table) = &mut self.table else {
            let text = without_booleans(self.notation, text);
            let written = self.notation.spell_out(self.notation.separate(&text));
            return if written.words.is_empty() { Ok(None) } else { self.assembler.add_line(&written, locate) };
        };
        if self.heading.is_some() {
            let is_blank = !table.is_open() && self.notation.separate(text).words.is_empty();
            return if is_blank { Ok(None) } else { self.read_leading_line(text, locate) };
        }
        match table.read_line(&format!("{text}\n"), 0)? {
            Line::Nothing => Ok(None),
            Line::Title(_) | Line::Header => Err(bad_input("this row holds no state")),
            Line::Row(row) => {
                let level = self.columns.read(self.notation, &row)?;
                self.add_level(level)
            }
        }
    }

    fn add_level(&mut self, (start, target): (State, Option<Target>)) -> Warned {
        self.assembler.add_states(start.positions())?;
        self.targets.push(target);
        Ok(None)
    }

    /// A line up to the first state, which settles whether the input is a table or plain lines.
    fn read_leading_line(&mut self, text: &str, locate: impl Fn(Diagnostic) -> Diagnostic) -> Warned {
        let (Some(heading), Some(table)) = (&mut self.heading, &mut self.table) else { return Ok(None) };
        let notation = self.notation;
        let faces = without_booleans(notation, text);
        let written = notation.spell_out(notation.separate(&faces));
        let is_whole_line = !table.is_open();
        let has_header = table.header().is_some();
        let as_plain = self.assembler.check_line(&written);
        if as_plain.is_ok() && is_whole_line && table.may_have_no_header() && !self.expects_count {
            heading.drop_header();
            self.skipped = heading.end(text)?;
            (self.heading, self.table) = (None, None);
            return self.assembler.add_line(&written, locate);
        }

        // Under a header, or where the line is a faulty header, what it gives as a row.
        let mut as_row = None;
        let mut whole_text = text.to_owned();
        match table.read_line(&format!("{text}\n"), 0) {
            Ok(Line::Nothing) => return Ok(None),
            Ok(Line::Header) => {
                heading.add_header(text, self.row_line);
                if let Some(quick) = self.quick.as_mut().filter(|_| table.header().is_some_and(Header::is_plain)) {
                    quick.enter_table(table.delimiter());
                }
                return self.columns.find(table);
            }
            Ok(Line::Title(title)) => whole_text = title,
            Ok(Line::Row(row)) => as_row = Some(self.columns.read(notation, &row)),
            Err(fault) => as_row = Some(Err(fault)),
        }
        let is_row = matches!(as_row, Some(Ok(_)));

        if let Some((count, faces)) = heading::count(notation, text, self.expects_count).filter(|_| is_whole_line) {
            let is_alone = faces.words.is_empty();
            // In a column of states, digits may be what a spreadsheet has left of one.
            let may_be_cut = table.header().is_some_and(Header::begins_with_state)
                && notation.runs_together
                && written.words.iter().all(|word| notation.holds_faces(word.text));
            let may_be_row = may_be_cut || (is_row && (as_plain.is_ok() || count == 0));
            if !has_header || (is_alone && (self.expects_count || !may_be_row)) {
                self.skipped = heading.end(text)?;
                self.heading = None;
                self.table.take_if(|_| !has_header);
                self.assembler.announce(count, self.lines_read);
                return if is_alone { Ok(None) } else { self.assembler.add_line(&faces, locate) };
            }
        }
        let fault = match as_row {
            None if !has_header && heading::is_title(notation, &whole_text) => {
                heading.add_title(&whole_text, self.row_line);
                return Ok(None);
            }
            _ if self.expects_count => {
                bad_input(format!("expected the number of states, found {}", quoted(text.trim())))
            }
            Some(Ok(level)) => {
                self.skipped = heading.end(text)?;
                self.heading = None;
                return self.add_level(level);
            }
            Some(Err(fault)) => fault,
            None => as_plain.err().unwrap_or_else(|| bad_input("the quote in this line joins it to the next")),
        };
        // A header that wasn't understood explains a bad line below it.
        let fault = heading.doubtful_title(text).unwrap_or_else(|| locate(fault));
        heading.hold(&whole_text, self.row_line, fault).map(|()| None)
    }

    /// Checks that the input didn't end too soon.
    pub fn finish(&self) -> Result<(), Diagnostic> {
        if let Some(table) = &self.table {
            table.finish().map_err(|fault| fault.on_line(self.row_line, 1))?;
        }
        self.heading.as_ref().map_or(Ok(()), Heading::finish)?;
        self.assembler.finish(self.lines_read)
    }
}
