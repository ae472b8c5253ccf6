//! Decides what each line of a batch is: a title, the count, a state or a row of one.

use rayon::prelude::*;

use super::buffer::split_line;
use super::quick::QuickReader;
use crate::diagnostic::{Diagnostic, Error, counted, quoted};
use crate::file::{Notation, Written, whole_number};
use crate::model::Clocks;

/// The bytes that one thread reads at a time.
const PIECE: usize = 1 << 15;

pub(super) struct StateReader<'a> {
    notation: Notation<'a>,
    quick: Option<QuickReader<'a>>,
    has_count_line: bool,
    /// Whole states, and then the rows so far of one more.
    positions: Vec<u32>,
    rows_read: usize,
    lines_read: usize,
    states_read: u64,
    /// Until the first state or the count: the last line that was skipped as a title, or else 0.
    leading: Option<usize>,
    /// The judge's count, and its line.
    count: Option<(u64, usize)>,
}

fn bad_input(message: String) -> Diagnostic {
    Diagnostic::error("bad-input", message)
}

impl<'a> StateReader<'a> {
    pub fn new(clocks: &'a Clocks, has_count_line: bool) -> Self {
        let notation = Notation::new(clocks);
        StateReader {
            quick: QuickReader::new(&notation),
            notation,
            has_count_line,
            positions: Vec::new(),
            rows_read: 0,
            lines_read: 0,
            states_read: 0,
            leading: Some(0),
            count: None,
        }
    }

    /// The states that the last call of [`StateReader::read`] completed.
    pub fn states(&self) -> &[u32] {
        &self.positions[..self.positions.len() - self.positions.len() % self.notation.clocks.count()]
    }

    /// Reads whole lines, up to the first bad one.
    pub fn read(&mut self, mut lines: &[u8], on_note: &mut dyn FnMut(Diagnostic)) -> Result<(), Diagnostic> {
        self.positions.drain(..self.states().len());
        let mut may_share = lines.len() > PIECE / 4 && memchr::memchr(0, lines).is_none();
        while let Some((line, rest)) = split_line(lines) {
            if may_share && self.leading.is_none() && self.rows_read == 0 {
                (lines, may_share) = (self.read_on_all_threads(lines), false);
                continue;
            }
            self.lines_read += 1;
            let (text, before) = (String::from_utf8_lossy(line), self.positions.len());
            if let Err(fault) = self.read_line(&text, on_note) {
                self.positions.truncate(before);
                let column = fault.span().map_or(0, |span| text[..span.start].chars().count());
                return Err(fault.on_line(self.lines_read, column + 1));
            }
            lines = rest;
        }
        Ok(())
    }

    /// Reads for as long as each line is blank or a whole state, and returns the other lines.
    fn read_on_all_threads<'l>(&mut self, lines: &'l [u8]) -> &'l [u8] {
        let mut rest = lines;
        let pieces = std::iter::from_fn(|| {
            let beyond = rest.get(PIECE..).and_then(split_line).map_or(0, |(_, beyond)| beyond.len());
            rest.split_off(..rest.len() - beyond).filter(|piece| !piece.is_empty())
        });
        // Each piece gets room for a state per line. A state takes a byte or more per clock.
        let clock_count = self.notation.clocks.count();
        let line_end = if memchr::memchr(b'\n', lines).is_some() { b'\n' } else { b'\r' };
        let room = |piece| memchr::memchr_iter(line_end, piece).count().min(<[u8]>::len(piece) / clock_count);
        let pieces: Vec<(&[u8], usize)> = pieces.map(|piece| (piece, room(piece) * clock_count)).collect();
        let mut positions = std::mem::take(&mut self.positions);
        let (mut filled, mut room_start) = (positions.len(), positions.len());
        positions.resize(filled + pieces.iter().map(|piece| piece.1).sum::<usize>(), 0);
        let mut rooms = &mut positions[filled..];
        let tasks: Vec<_> = pieces.iter().map(|&(piece, room)| (piece, rooms.split_off_mut(..room))).collect();
        let results: Vec<_> =
            tasks.into_par_iter().map(|(piece, room)| self.read_piece(piece, room.unwrap_or_default())).collect();

        let mut done = 0;
        for ((piece, room), (states, line_count, unread)) in pieces.into_iter().zip(results) {
            if self.count.is_some_and(|(count, _)| self.states_read + states as u64 > count) {
                break;
            }
            if filled < room_start {
                positions.copy_within(room_start..room_start + states * clock_count, filled);
            }
            (filled, room_start, done) =
                (filled + states * clock_count, room_start + room, done + piece.len() - unread);
            self.states_read += states as u64;
            self.lines_read += line_count;
            if unread > 0 {
                break;
            }
        }
        positions.truncate(filled);
        self.positions = positions;
        &lines[done..]
    }

    /// Returns the numbers of states and of lines that were read, and of bytes that were not.
    fn read_piece(&self, mut lines: &[u8], room: &mut [u32]) -> (usize, usize, usize) {
        let (clock_count, mut states, mut line_count) = (self.notation.clocks.count(), 0, 0);
        while let Some((line, rest)) = split_line(lines) {
            let mut state = room.get_mut(states * clock_count..(states + 1) * clock_count);
            if self
                .quick
                .as_ref()
                .zip(state.as_mut())
                .is_some_and(|(quick, state)| quick.read(lines, line.len(), state))
            {
                states += 1;
            } else {
                let text = String::from_utf8_lossy(line);
                let written = self.notation.spell_out(self.notation.separate(&text));
                if !written.words.is_empty() {
                    let (Ok(positions), Some(state)) = (self.whole_state(&written, text.len()), state) else { break };
                    state.copy_from_slice(&positions);
                    states += 1;
                }
            }
            (lines, line_count) = (rest, line_count + 1);
        }
        (states, line_count, lines.len())
    }

    fn whole_state(&self, written: &Written, length: usize) -> Result<Vec<u32>, Diagnostic> {
        self.notation.check_shape(written, false, 0..length)?;
        self.faces(0, written)
    }

    fn faces(&self, first_clock: usize, written: &Written) -> Result<Vec<u32>, Diagnostic> {
        (first_clock..).zip(&written.words).map(|(clock, word)| self.notation.read_face(clock, word)).collect()
    }

    /// The positions on a line, and whether they complete a state.
    fn state_or_row(&self, written: &Written, length: usize) -> Result<(Vec<u32>, bool), Diagnostic> {
        let clocks = self.notation.clocks;
        let widths = clocks.board.as_ref().map_or(&[][..], |board| &board.row_widths);
        let found = written.words.len();
        if widths.get(self.rows_read) == Some(&found) && written.row_ends.len() == 1 {
            return Ok((
                self.faces(self.positions.len() % clocks.count(), written)?,
                self.rows_read + 1 == widths.len(),
            ));
        }
        if self.rows_read > 0 {
            self.notation.check_words(written, false)?;
            let (row, width) = (self.rows_read + 1, widths[self.rows_read]);
            return Err(bad_input(format!(
                "expected row {row} of a state, with {}, found {found}",
                counted(width, "face")
            )));
        }
        let with_rows = |fault: Diagnostic| match widths {
            [first, _, ..] if fault.help().is_none() && written.row_ends.len() == 1 => {
                fault.advise(format!("a line holds a whole state, or one row of it: {first} at first"))
            }
            _ => fault,
        };
        Ok((self.whole_state(written, length).map_err(with_rows)?, true))
    }

    fn read_line(&mut self, text: &str, on_note: &mut dyn FnMut(Diagnostic)) -> Result<(), Diagnostic> {
        let separated = self.notation.separate(text);
        if separated.words.is_empty() {
            return Ok(());
        }
        if self.leading.is_some() && self.is_title(&separated) {
            let note =
                Diagnostic::warning("skipped-line", format!("skipped {}, which holds no face", quoted(text.trim())));
            on_note(note.on_line(self.lines_read, 1));
            self.leading = Some(self.lines_read);
            return Ok(());
        }
        let number = if let [word] = &separated.words[..] { self.as_count(word.text) } else { None };
        let read = self.state_or_row(&self.notation.spell_out(separated), text.len());
        if self.leading.take().is_some() && (self.has_count_line || (read.is_err() && number.is_some())) {
            let count = number
                .ok_or_else(|| bad_input(format!("expected the number of states, found {}", quoted(text.trim()))))?;
            self.count = Some((count, self.lines_read));
            return Ok(());
        }
        let (positions, is_complete) = read?;
        if let Some((count, line)) = self.count.filter(|&(count, _)| self.states_read == count) {
            return Err(bad_input(format!("there are more states than the {count} that line {line} announces")));
        }
        self.positions.extend(positions);
        self.rows_read = if is_complete { 0 } else { self.rows_read + 1 };
        self.states_read += u64::from(is_complete);
        Ok(())
    }

    /// Where faces run together, `0110` is a row with a face missing, not a count.
    fn as_count(&self, word: &str) -> Option<u64> {
        let is_run = self.notation.runs_together && word.len() > 2 && word.starts_with('0');
        u64::try_from(whole_number(word)?).ok().filter(|_| self.has_count_line || !is_run)
    }

    fn is_title(&self, separated: &Written) -> bool {
        let mut words = separated.words.iter().map(|word| word.text);
        !words.clone().any(|word| self.notation.holds_faces(word))
            && !words.all(|word| {
                word.parse::<f64>().is_ok_and(f64::is_finite) || word.bytes().all(|byte| byte.is_ascii_digit())
            })
    }

    /// Places an error that came up while the next line was being fetched.
    pub fn on_next_line(&self, error: Error) -> Error {
        match error {
            Error::Invalid(faults) => {
                Error::Invalid(faults.into_iter().map(|fault| fault.on_line(self.lines_read + 1, 1)).collect())
            }
            other => other,
        }
    }

    /// Checks that the input didn't end too soon.
    pub fn finish(&self) -> Result<(), Diagnostic> {
        let (message, line) = match (self.leading, self.count) {
            (Some(title @ 1..), _) => ("no line holds a state of this puzzle".into(), title),
            _ if self.rows_read > 0 => {
                (format!("the input ends after {} of a state", counted(self.rows_read, "row")), self.lines_read)
            }
            (_, Some((count, line))) if count != self.states_read => {
                (format!("this line announces {count} states, but the input has {}", self.states_read), line)
            }
            _ => return Ok(()),
        };
        let fault = bad_input(message).on_line(line, 1);
        let may_have_had_count = self.rows_read > 0 && self.count.is_none() && self.notation.runs_together;
        Err(if may_have_had_count {
            fault.advise("if the first line is a count, say so with --count-line")
        } else {
            fault
        })
    }
}
