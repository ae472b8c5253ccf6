//! Streams states from text through a solver, in flat memory and in order.

mod buffer;
mod quick;
mod reader;

use std::io::{Read, Write};
use std::time::Duration;

use crate::budget::Stop;
use crate::diagnostic::{Diagnostic, Error};
use crate::model::Target;
use crate::platform::{Instant, threads};
use crate::solve::{Answer, Rendered, Solver};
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
    /// answer. `input` is UTF-8, or UTF-16 with a byte order mark. `render` should do nothing but
    /// append: it runs on any thread, and not all of its work is kept.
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
        let mut first_stop = None;
        let mut write = |Rendered { text, stop, error }, solver: &Solver| {
            let written = output.write_all(&text).and_then(|()| output.flush());
            first_stop = first_stop.or(stop);
            let interrupt = solver.budget().check().err().filter(|&stop| stop == Stop::Interrupted);
            error.or(written.err().map(Error::from)).or(interrupt.map(Error::from)).map_or(Ok(()), Err)
        };
        let mut block = threads::count();
        while let Some(mut lines) = buffer.next_lines().map_err(|error| reader.on_next_line(error))? {
            // Answers that take no search are quick, so they can be read and solved in one go.
            if lines.len() > FEW_BYTES
                && let Some(apart) =
                    solver.apart(self.target, lines.len() / clocks.count()).filter(|apart| apart.is_direct())
            {
                let parts = reader.read_on_all_threads(&mut lines, |starts| apart.solve(starts, &render));
                write(Rendered::join(parts), solver)?;
            }
            let read = reader.read(lines, &mut self.on_note);
            let mut starts = reader.states();
            while !starts.is_empty() {
                let (now, later) = starts.split_at(starts.len().min(block * clocks.count()));
                let began = Instant::now();
                write(solver.solve_many(now, self.target, &render), solver)?;
                let next_block = if began.elapsed() < QUICK_BLOCK { 4 * now.len() / clocks.count() } else { block / 2 };
                block = next_block.clamp(threads::count().min(LARGEST_BLOCK), LARGEST_BLOCK);
                starts = later;
            }
            read?;
        }
        reader.finish()?;
        first_stop.map_or(Ok(()), |stop| Err(stop.into()))
    }
}

/// For the project's own front ends.
pub mod unstable {}
