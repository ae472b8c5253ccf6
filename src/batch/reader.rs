//! Takes each line of a batch to whatever can read it.

use super::assembler::Assembler;
use super::bad_input;
use super::buffer::{LONGEST_LINE, split_line};
use super::columns::Columns;
use super::heading::{self, Heading};
use super::quick::{Progress, QuickReader};
use crate::diagnostic::{Diagnostic, quoted};
use crate::file::{Notation, Written};
use crate::platform::threads::prelude::*;

/// The bytes that one thread reads at a time.
const PIECE: usize = 1 << 16;
/// After the quick reader has stopped, so many lines are read before it is tried again.
const SLOW_LINES: usize = 32;

pub(super) struct StateReader<'a> {
    notation: &'a Notation<'a>,
    quick: Option<QuickReader>,
    assembler: Assembler<'a>,
    expects_count: bool,
    /// Whether the first state or the count has been read.
    has_begun: bool,
    /// The last line that was skipped as a title.
    title_line: Option<usize>,
    columns: Option<Box<Columns>>,
    /// The lines so far of a row that has a line break inside a cell.
    open_row: String,
    /// Whether the latest states each took one line, so that the input can be cut at any line.
    has_state_per_line: bool,
    lines_read: usize,
}

impl<'a> StateReader<'a> {
    pub fn new(notation: &'a Notation<'a>, expects_count: bool) -> Self {
        StateReader {
            notation,
            quick: QuickReader::new(notation),
            assembler: Assembler::new(notation),
            expects_count,
            has_begun: false,
            title_line: None,
            columns: None,
            open_row: String::new(),
            has_state_per_line: false,
            lines_read: 0,
        }
    }

    pub fn lines_read(&self) -> usize {
        self.lines_read
    }

    /// The states that have been read since the last call, one after another.
    pub fn take_states(&mut self) -> Vec<u32> {
        self.assembler.take_states()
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
            let line_number = self.lines_read;
            let locate = |fault: Diagnostic| {
                let before = fault.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
                if fault.line().is_some() { fault } else { fault.on_line(line_number, before.chars().count() + 1) }
            };
            if let Some(note) = self.read_line(&text, locate).map_err(locate)? {
                on_note(locate(note));
            }
        }
    }

    fn quick_reader(&self) -> Option<&QuickReader> {
        let is_plain = self.has_begun && self.columns.is_none() && self.assembler.is_between_states();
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
        let pieces: Vec<_> = texts.par_iter().map_init(Vec::new, read_and_work).collect();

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

    /// Returns a warning if there is cause.
    fn read_line(
        &mut self,
        text: &str,
        locate: impl Fn(Diagnostic) -> Diagnostic,
    ) -> Result<Option<Diagnostic>, Diagnostic> {
        let separated = self.notation.separate(text);
        if separated.words.is_empty() && self.open_row.is_empty() {
            return Ok(None);
        }
        if !self.has_begun && (self.expects_count || !self.begins_states(text)) {
            match heading::classify(self.notation, text, self.expects_count)? {
                Some(Heading::Title) => {
                    self.title_line = Some(self.lines_read);
                    let message = format!("skipped {}, which holds no face", quoted(text.trim()));
                    return Ok(Some(Diagnostic::warning("skipped-line", message)));
                }
                Some(Heading::Header(columns)) => {
                    self.title_line = Some(self.lines_read);
                    self.columns = Some(columns).filter(|columns| !columns.is_plain());
                    // Where clocks go by number, a state with a remark beside it can look like this.
                    let faces = separated.words.iter().filter(|word| self.notation.is_face(word.text)).count();
                    let doubt =
                        Diagnostic::warning("skipped-line", format!("took {} for a header", quoted(text.trim())));
                    return Ok((faces >= self.notation.clocks.count()).then_some(doubt));
                }
                Some(Heading::Count(count)) if self.may_be_count(&separated) => {
                    self.has_begun = true;
                    self.assembler.announce(count, self.lines_read);
                    let faces = heading::after_first_word(self.notation, &separated);
                    return if faces.words.is_empty() { Ok(None) } else { self.assembler.add_line(&faces, locate) };
                }
                Some(Heading::Count(_)) | None if self.expects_count => {
                    return Err(bad_input(format!("expected the number of states, found {}", quoted(text.trim()))));
                }
                Some(Heading::Count(_)) | None => {}
            }
        }
        self.has_begun = true;
        let Some(columns) = &mut self.columns else {
            return self.assembler.add_line(&self.notation.spell_out(separated), locate);
        };
        self.open_row += text;
        if self.open_row.len() <= LONGEST_LINE && columns.is_unfinished(&self.open_row) {
            self.open_row.push('\n');
            return Ok(None);
        }
        let state = columns.read(self.notation, &std::mem::take(&mut self.open_row))?;
        self.assembler.add_states(&state).map(|()| None)
    }

    /// Under a header, a number with faces after it is a row gone wrong. Only whole states, under
    /// what may be a title, can be read without the columns.
    fn may_be_count(&self, separated: &Written) -> bool {
        let Some(columns) = &self.columns else { return true };
        let faces = heading::after_first_word(self.notation, separated).words.len();
        faces == 0 || (columns.may_be_title() && faces.is_multiple_of(self.notation.clocks.count()))
    }

    /// Whether a line is the first state or its first row. That also settles whether the header
    /// above it was one.
    fn begins_states(&mut self, text: &str) -> bool {
        if let Some(columns) = &mut self.columns
            && (columns.is_unfinished(text) || columns.read(self.notation, text).is_ok())
        {
            return true;
        }
        let is_plain = self.assembler.is_state_or_row(&self.notation.spell_out(self.notation.separate(text)));
        self.columns.take_if(|columns| is_plain && columns.may_be_title());
        is_plain
    }

    /// Checks that the input didn't end too soon.
    pub fn finish(&self) -> Result<(), Diagnostic> {
        if let Some(line) = self.title_line.filter(|_| !self.has_begun) {
            return Err(bad_input("no line holds a state of this puzzle".into()).on_line(line, 1));
        }
        if !self.open_row.is_empty() {
            let line = self.lines_read + 1 - self.open_row.matches('\n').count();
            return Err(bad_input("a quote in this row is never closed".into()).on_line(line, 1));
        }
        self.assembler.finish(self.lines_read)
    }
}
