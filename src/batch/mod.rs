//! Streams states or whole puzzles from text through a solver, in flat memory and in order.

mod assembler;
mod buffer;
mod columns;
mod cost_lines;
mod heading;
mod objects;
mod output;
mod puzzles;
mod quick;
mod reader;
mod states;
mod tokens;

use std::io::{Read, Write};

use crate::diagnostic::{Diagnostic, Error};
use crate::file::{Notation, PuzzleFile};
use crate::model::{Puzzle, Target};
use crate::solve::{Answer, Collected, Renderer, Solver};
use crate::text::as_utf8;
use assembler::Assembler;
use buffer::LineBuffer;
use columns::Columns;
use cost_lines::COST_LINES;
use output::Output;
pub use puzzles::PuzzleBatch;
use reader::StateReader;

/// So little input is not worth sharing out for reading.
const FEW_BYTES: usize = 1 << 13;

/// Solves a stream of written states, such as a judge's input.
///
/// A state is one line or, for a board, one line per row. Blank lines, a title, a header that names
/// the clocks and the judge's count line are understood. Each answer is written as soon as its input has arrived.
#[must_use]
pub struct Batch<'a> {
    target: &'a Target,
    file: Option<&'a PuzzleFile>,
    has_count_line: bool,
    overrides_targets: bool,
    on_note: Box<dyn FnMut(Diagnostic) + 'a>,
}

impl std::fmt::Debug for Batch<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Batch").field("has_count_line", &self.has_count_line).finish_non_exhaustive()
    }
}

impl<'a> Batch<'a> {
    /// A batch in which every state is to reach `target`, unless its row in a table has a `target` of its own.
    pub fn new(target: &'a Target) -> Self {
        Batch { target, file: None, has_count_line: false, overrides_targets: false, on_note: Box::new(drop) }
    }

    /// Says that the states are preceded by their number, even if that looks like a state or a row.
    pub fn count_line(mut self, has_count_line: bool) -> Self {
        self.has_count_line = has_count_line;
        self
    }

    /// Says that the batch's target holds even for rows that have their own.
    pub fn override_targets(mut self, overrides_targets: bool) -> Self {
        self.overrides_targets = overrides_targets;
        self
    }

    /// Gives the puzzle's file, whose stem or name a table's `puzzle` column must hold. Without it, the
    /// rows need only agree.
    pub fn puzzle_file(mut self, file: &'a PuzzleFile) -> Self {
        self.file = Some(file);
        self
    }

    /// Receives warnings, such as for a leading line that is skipped as a title.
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
        self,
        solver: &mut Solver,
        input: impl Read,
        output: impl Write,
        render: impl Fn(&Answer, &mut Vec<u8>) + Sync,
    ) -> Result<(), Error> {
        self.stream(solver, input, output, Renderer::new(&render))
    }

    /// The same, with a line for each answer: its cost, `-1` if it is unsolvable, or `?` if it was stopped.
    ///
    /// # Errors
    /// As for [`Batch::run`].
    pub fn write_costs(self, solver: Solver, input: impl Read, output: impl Write) -> Result<(), Error> {
        self.stream(&mut solver.fewest_runs(false), input, output, COST_LINES)
    }

    /// Whether this count of states would be taken for a state or a row, unless [`Batch::count_line`] is set.
    pub fn is_ambiguous_count(puzzle: &Puzzle, count: usize) -> bool {
        let notation = Notation::new(&puzzle.clocks);
        Assembler::new(&notation).check_line(&notation.spell_out(notation.separate(&count.to_string()))).is_ok()
    }

    fn stream(
        mut self,
        solver: &mut Solver,
        input: impl Read,
        output: impl Write,
        renderer: Renderer,
    ) -> Result<(), Error> {
        solver.prepare(self.target)?;
        let puzzle = &solver.puzzle().clone();
        let notation = Notation::new(&puzzle.clocks);
        let clock_count = notation.clocks.count();
        let columns = Columns::new(puzzle, self.file, self.overrides_targets);
        let mut reader = StateReader::new(&notation, columns, self.has_count_line);
        let mut buffer = LineBuffer::new(as_utf8(input));
        let mut output = Output::new(output, solver.budget());
        while let Some(mut lines) = buffer.next_lines(reader.lines_read())? {
            // Answers that take no search are quick, so they can be read and solved in one go.
            if lines.len() > FEW_BYTES
                && let Some(independent) = solver.independent(self.target, lines.len() / clock_count)
                && independent.is_direct()
            {
                let parts = reader.read_on_all_threads(&mut lines, |starts| independent.solve(starts, renderer));
                output.write(Collected::join(parts))?;
            }
            let ended = reader.read(lines, &mut self.on_note);
            let (starts, targets) = reader.take_states();
            let mut rest = &starts[..];
            for same in targets.chunk_by(PartialEq::eq) {
                let target = same[0].as_ref().unwrap_or(self.target);
                let (starts, later) = rest.split_at(same.len() * clock_count);
                solver.prepare(target)?;
                output.write_in_blocks(starts, clock_count, |starts| solver.solve_many(starts, target, renderer))?;
                rest = later;
            }
            solver.prepare(self.target)?;
            output.write_in_blocks(rest, clock_count, |starts| solver.solve_many(starts, self.target, renderer))?;
            ended?;
        }
        reader.finish()?;
        output.finish()
    }
}
