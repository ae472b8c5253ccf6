//! Decides what each line of a batch is: a title, the count, a state or a row of one.

use crate::platform::threads::prelude::*;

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

/// How much was read of some lines that hold whole states.
struct Piece {
    states: u64,
    lines: usize,
    bytes: usize,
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
        let mut may_be_plain = true;
        while let Some((line, rest)) = split_line(lines) {
            if may_be_plain && self.is_between_states() {
                let (positions, piece) = self.read_piece(lines);
                if self.accept(&piece) {
                    self.positions.extend(positions);
                    lines = &lines[piece.bytes..];
                }
                may_be_plain = false;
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

    fn is_between_states(&self) -> bool {
        self.leading.is_none() && self.rows_read == 0
    }

    /// Reads for as long as each line is blank or a whole state, and moves `lines` past those. Each
    /// thread hands its states to `work` while they are still in its cache.
    pub fn read_on_all_threads<T: Send>(&mut self, lines: &mut &[u8], work: impl Fn(&[u32]) -> T + Sync) -> Vec<T> {
        let mut rest = if self.is_between_states() { *lines } else { &[] };
        let texts = std::iter::from_fn(|| {
            let beyond = rest.get(PIECE..).and_then(split_line).map_or(0, |(_, beyond)| beyond.len());
            rest.split_off(..rest.len() - beyond).filter(|text| !text.is_empty())
        });
        let read_and_work = |text: &[u8]| {
            let (positions, piece) = self.read_piece(text);
            (work(&positions), piece.bytes == text.len(), piece)
        };
        let pieces: Vec<_> = texts.collect::<Vec<_>>().into_par_iter().with_max_len(1).map(read_and_work).collect();
        let mut results = Vec::new();
        for (result, is_whole, piece) in pieces {
            if !self.accept(&piece) {
                break;
            }
            results.push(result);
            *lines = &lines[piece.bytes..];
            if !is_whole {
                break;
            }
        }
        results
    }

    /// Counts a piece as read, unless it has more states than were announced.
    fn accept(&mut self, piece: &Piece) -> bool {
        let fits = self.count.is_none_or(|(count, _)| self.states_read + piece.states <= count);
        if fits {
            (self.states_read, self.lines_read) = (self.states_read + piece.states, self.lines_read + piece.lines);
        }
        fits
    }

    /// The states on the first lines of `text`, up to one that is neither blank nor a whole state.
    fn read_piece(&self, text: &[u8]) -> (Vec<u32>, Piece) {
        let quick = self.quick.as_ref().filter(|_| memchr::memchr(0, text).is_none());
        let (clock_count, mut lines, mut line_count) = (self.notation.clocks.count(), text, 0);
        // A state takes a byte or more per clock, and usually two.
        let (mut positions, mut filled) = (vec![0; text.len() / 2], 0);
        while let Some((line, rest)) = split_line(lines) {
            if positions.len() < filled + clock_count {
                positions.resize(2 * filled + clock_count, 0);
            }
            let state = &mut positions[filled..filled + clock_count];
            if quick.is_some_and(|quick| quick.read(lines, line.len(), state)) {
                filled += clock_count;
            } else {
                let text = String::from_utf8_lossy(line);
                let written = self.notation.spell_out(self.notation.separate(&text));
                if !written.words.is_empty() {
                    let Ok(read) = self.whole_state(&written, text.len()) else { break };
                    state.copy_from_slice(&read);
                    filled += clock_count;
                }
            }
            (lines, line_count) = (rest, line_count + 1);
        }
        positions.truncate(filled);
        (positions, Piece { states: (filled / clock_count) as u64, lines: line_count, bytes: text.len() - lines.len() })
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
            if self.is_shuffled_header(&separated) {
                let fault = bad_input("this header lists the clocks in another order than the puzzle does".into());
                return Err(fault.advise("columns are read in the puzzle's order: rearrange them"));
            }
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

    /// Whether a title has the clocks' names, or one label with their numbers, but out of order.
    fn is_shuffled_header(&self, title: &Written) -> bool {
        let clocks = self.notation.clocks;
        if title.words.len() != clocks.count() {
            return false;
        }
        let mut labels: Vec<String> = title.words.iter().map(|word| word.text.to_lowercase()).collect();
        let mut names: Vec<String> = (0..clocks.count()).map(|clock| clocks.name(clock).to_lowercase()).collect();
        if labels == names {
            return false;
        }
        let stem = labels[0].trim_end_matches(|last: char| last.is_ascii_digit());
        let numbers: Option<Vec<u32>> = labels.iter().map(|label| label.strip_prefix(stem)?.parse().ok()).collect();
        labels.sort_unstable();
        names.sort_unstable();
        labels == names || numbers.is_some_and(|numbers| !numbers.is_sorted())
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
            (_, Some((count, line))) if count != self.states_read => (
                format!(
                    "this line announces {}, but the input has {}",
                    counted(count as usize, "state"),
                    self.states_read
                ),
                line,
            ),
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
