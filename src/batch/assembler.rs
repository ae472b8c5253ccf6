//! Puts states together from the faces on their lines.
//!
//! A line is a whole state or the next row of one. After a count, faces may also be spread over
//! lines in any other way, since a judge's `scanf` reads them so. But that is also what a line with
//! a face missing looks like. So such states are held back until one ends where a line does, and if
//! none ever does, the error is that of the first odd line.

use crate::diagnostic::{Diagnostic, counted};
use crate::file::{Notation, Written};
use crate::table::bad_input;

pub(super) const SIZE_LINES: &str = "if this is a board's size, remove such lines and give it once with --size; \
    for boards of several sizes, use --puzzles";
/// Beyond this many positions, states are no longer held back, so that memory stays flat.
const MAX_HELD: usize = 1 << 22;

pub(super) struct Assembler<'a> {
    notation: &'a Notation<'a>,
    /// States, and then the faces so far of one more.
    positions: Vec<u32>,
    /// How many of those positions may be solved.
    ready: usize,
    /// The states before those in `positions`.
    states_taken: u64,
    rows_read: usize,
    /// The first odd line since a state last ended where a line does.
    odd_line: Option<OddLine>,
    /// The judge's count, and its line.
    count: Option<(u64, usize)>,
}

struct OddLine {
    fault: Diagnostic,
    /// Whether it has one face more or fewer than a state.
    is_near_miss: bool,
}

impl<'a> Assembler<'a> {
    pub fn new(notation: &'a Notation<'a>) -> Self {
        Assembler {
            notation,
            positions: Vec::new(),
            ready: 0,
            states_taken: 0,
            rows_read: 0,
            odd_line: None,
            count: None,
        }
    }

    fn clock_count(&self) -> usize {
        self.notation.clocks.count()
    }

    pub fn announce(&mut self, count: u64, line: usize) {
        self.count = Some((count, line));
    }

    pub fn is_between_states(&self) -> bool {
        self.ready == self.positions.len()
    }

    /// The states that are ready to be solved, one after another.
    pub fn take_states(&mut self) -> Vec<u32> {
        let rest = self.positions.split_off(self.ready);
        self.states_taken += (self.ready / self.clock_count()) as u64;
        self.ready = 0;
        std::mem::replace(&mut self.positions, rest)
    }

    /// Fails if so many more faces are more than the count announces.
    pub fn check_room(&self, faces: usize) -> Result<(), Diagnostic> {
        let states = self.states_taken + (self.positions.len() + faces).div_ceil(self.clock_count()) as u64;
        match (self.count, &self.odd_line) {
            (Some((count, _)), Some(odd_line)) if states > count => Err(odd_line.fault.clone()),
            (Some((count, line)), None) if states > count => {
                Err(bad_input(format!("there are more states than the {count} that line {line} announces")))
            }
            _ => Ok(()),
        }
    }

    /// Counts states that were read and solved elsewhere.
    pub fn skip_states(&mut self, states: usize) {
        self.states_taken += states as u64;
    }

    /// Adds whole states.
    pub fn add_states(&mut self, positions: &[u32]) -> Result<(), Diagnostic> {
        self.check_room(positions.len())?;
        self.positions.extend_from_slice(positions);
        self.ready = self.positions.len();
        Ok(())
    }

    /// Adds the faces of one line, and returns a warning if there is cause. `locate` gives a fault
    /// its line and column.
    pub fn add_line(
        &mut self,
        written: &Written,
        locate: impl Fn(Diagnostic) -> Diagnostic,
    ) -> Result<Option<Diagnostic>, Diagnostic> {
        let faces = written.words.len();
        let is_new_state = self.is_between_states();
        let shape = if self.odd_line.is_none() { self.check_shape(written) } else { Ok(()) };
        // With the right number of faces, a line isn't spread out but plainly wrong.
        if self.count.is_none() || (is_new_state && faces == self.clock_count()) {
            shape.clone()?;
        }
        let positions = self.faces(written)?;
        self.check_room(faces)?;
        self.positions.extend(positions);
        if let Err(fault) = shape {
            let is_near_miss = is_new_state && self.clock_count() > 2 && faces.abs_diff(self.clock_count()) == 1;
            self.odd_line = Some(OddLine { fault: locate(fault), is_near_miss });
        }

        let unfinished = self.positions.len() % self.clock_count();
        self.rows_read = if unfinished == 0 { 0 } else { self.rows_read + 1 };
        if unfinished == 0 || self.positions.len() - self.ready > MAX_HELD {
            self.ready = self.positions.len() - unfinished;
        }
        let settled = self.odd_line.take_if(|_| unfinished == 0);
        Ok(settled.filter(|odd_line| odd_line.is_near_miss).map(|odd_line| spread_out(&odd_line.fault)))
    }

    /// Fails unless a line is a whole state or the next row of one.
    pub fn check_line(&self, written: &Written) -> Result<(), Diagnostic> {
        self.check_shape(written)?;
        self.faces(written).map(drop)
    }

    fn check_shape(&self, written: &Written) -> Result<(), Diagnostic> {
        let widths = self.notation.clocks.board.as_ref().map_or(&[][..], |board| &board.row_widths);
        let found = written.words.len();
        let is_one_row = written.row_ends.len() == 1;
        if is_one_row && widths.get(self.rows_read) == Some(&found) {
            return Ok(());
        }
        if self.rows_read > 0 {
            self.notation.check_words(written, false)?;
            let expected = counted(widths[self.rows_read], "face");
            let row = self.rows_read + 1;
            return Err(bad_input(format!("expected row {row} of a state, with {expected}, found {found}")));
        }
        self.notation.check_shape(written, false, 0..0).map_err(|fault| match widths {
            _ if fault.help().is_some() || !is_one_row => fault,
            [first, _, ..] => fault.advise(format!("a line holds a whole state, or one row of it: {first} at first")),
            _ if self.count.is_none() => fault.advise("a line holds a whole state, unless a count comes first"),
            _ => fault,
        })
    }

    fn faces(&self, written: &Written) -> Result<Vec<u32>, Diagnostic> {
        let clocks = (self.positions.len()..).map(|index| index % self.clock_count());
        clocks.zip(&written.words).map(|(clock, word)| self.notation.read_face(clock, word)).collect()
    }

    /// Checks that the input, whose last line this is, didn't end too soon.
    pub fn finish(&self, last_line: usize) -> Result<(), Diagnostic> {
        if let Some(odd_line) = &self.odd_line {
            return Err(odd_line.fault.clone());
        }
        if self.rows_read > 0 {
            let rows = counted(self.rows_read, "row");
            let fault = bad_input(format!("the input ends after {rows} of a state")).on_line(last_line, 1);
            let may_have_had_count = self.count.is_none() && self.notation.runs_together;
            let help = "if the first line is a count, say so with --count-line";
            return Err(if may_have_had_count { fault.advise(help) } else { fault });
        }
        match self.count {
            Some((count, line)) if count != self.states_taken => {
                let announced = counted(count, "state");
                let message = format!("this line announces {announced}, but the input has {}", self.states_taken);
                let fault = bad_input(message).on_line(line, 1);
                let rows = self.notation.clocks.board.as_ref().map(|board| board.row_widths.len() as u64);
                Err(if rows == Some(count) { fault.advise(SIZE_LINES) } else { fault })
            }
            _ => Ok(()),
        }
    }
}

fn spread_out(fault: &Diagnostic) -> Diagnostic {
    let warning = Diagnostic::warning("uneven-line", fault.message());
    warning.advise("faces were read on across the end of this line").on_line(fault.line().unwrap_or(1), 1)
}
