//! Streams states from text through a solver, in flat memory and in order.

mod buffer;
mod quick;
mod reader;

use std::io::{Read, Write};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::budget::Stop;
use crate::diagnostic::{Diagnostic, Error};
use crate::model::{Outcome, Target};
use crate::solve::{Answer, Solver};
use buffer::LineBuffer;
use reader::StateReader;

/// Starts are solved in blocks, which grow while they take less than this. So slow answers come out
/// as they are found, and quick ones share the cost of waking threads.
const QUICK_BLOCK: Duration = Duration::from_millis(50);
const LARGEST_BLOCK: usize = 1 << 15;
/// So little input is not worth sharing out for reading.
const FEW_BYTES: usize = 1 << 13;

/// Solves a stream of written states, such as a judge's input.
///
/// A state is one line or, for a board, one line per row. Blank lines, a title and the judge's
/// count line are understood. Each answer is written as soon as its input has arrived.
#[must_use]
pub struct Batch<'a> {
    target: &'a Target,
    has_count_line: bool,
    on_note: Box<dyn FnMut(Diagnostic) + 'a>,
}

impl std::fmt::Debug for Batch<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Batch").field("has_count_line", &self.has_count_line).finish_non_exhaustive()
    }
}

impl<'a> Batch<'a> {
    /// A batch in which every state is to reach `target`.
    pub fn new(target: &'a Target) -> Self {
        Batch { target, has_count_line: false, on_note: Box::new(drop) }
    }

    /// Says that the states are preceded by their number, even if that looks like a state or a row.
    pub fn count_line(mut self, has_count_line: bool) -> Self {
        self.has_count_line = has_count_line;
        self
    }

    /// Receives a warning for each leading line that is skipped as a title.
    pub fn on_note(mut self, on_note: impl FnMut(Diagnostic) + 'a) -> Self {
        self.on_note = Box::new(on_note);
        self
    }

    /// Reads `input` to its end, and writes to `output` the bytes that `render` appends for each
    /// answer. `input` is UTF-8, or UTF-16 with a byte order mark. `render` runs on any thread, in
    /// any order, and may see an answer twice.
    ///
    /// # Errors
    /// [`Error::Invalid`] at the first bad line, after the answers before it have been written.
    /// [`Error::Stopped`] at the end if any answer was stopped, and at once on an interrupt.
    /// [`Error::Io`] and [`Error::Bug`].
    pub fn run(
        mut self,
        solver: &mut Solver,
        input: impl Read,
        mut output: impl Write,
        render: impl Fn(&Answer, &mut Vec<u8>) + Sync,
    ) -> Result<(), Error> {
        solver.prepare(self.target)?;
        let clocks = &solver.puzzle().clocks;
        let mut reader = StateReader::new(clocks, self.has_count_line);
        let mut buffer = LineBuffer::new(
            encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input),
        );
        let first_stop = OnceLock::new();
        let render = |answer: &Answer, text: &mut Vec<u8>| {
            if let Outcome::Stopped(unproved) = answer.outcome() {
                first_stop.get_or_init(|| unproved.reason());
            }
            render(answer, text);
        };
        let mut write = |text: &mut Vec<u8>, solver: &Solver| {
            output.write_all(text).and_then(|()| output.flush())?;
            text.clear();
            solver
                .budget()
                .check()
                .or_else(|stop| if stop == Stop::Interrupted { Err(Error::from(stop)) } else { Ok(()) })
        };
        let (mut text, mut block, mut quick_bytes) = (Vec::new(), rayon::current_num_threads(), 0);
        while let Some(mut lines) = buffer.next_lines().map_err(|error| reader.on_next_line(error))? {
            let (length, arrived) = (lines.len(), Instant::now());
            // When the last lines were quick, these can be read and solved in one go.
            if (FEW_BYTES..quick_bytes).contains(&length)
                && let Some(apart) = solver.apart(self.target, length / (2 * clocks.count()))
            {
                let all = reader.read_on_all_threads(&mut lines, |starts| apart.solve(starts, &render));
                let solved = all.into_iter().try_for_each(|(part, ended)| {
                    text.extend_from_slice(&part);
                    ended
                });
                solved.and(write(&mut text, solver))?;
            }
            let read = reader.read(lines, &mut self.on_note);
            let mut starts = reader.states();
            while !starts.is_empty() {
                let (now, later) = starts.split_at(starts.len().min(block * clocks.count()));
                let began = Instant::now();
                solver.solve_many(now, self.target, &render, &mut text).and(write(&mut text, solver))?;
                let next_block = if began.elapsed() < QUICK_BLOCK { 4 * now.len() / clocks.count() } else { block / 2 };
                block = next_block.clamp(rayon::current_num_threads().min(LARGEST_BLOCK), LARGEST_BLOCK);
                starts = later;
            }
            read?;
            quick_bytes = if arrived.elapsed() < QUICK_BLOCK { 4 * length } else { 0 };
        }
        reader.finish()?;
        first_stop.get().map_or(Ok(()), |&stop| Err(stop.into()))
    }
}
