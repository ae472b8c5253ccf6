//! A stream of whole puzzles, each a JSON object.

use std::borrow::Cow;
use std::io::{Read, Write};

use super::buffer::LineBuffer;
use super::cost_lines::COST_LINES;
use super::objects::{Object, Objects};
use super::output::Output;
use crate::budget::{Budget, Limits};
use crate::diagnostic::{Diagnostic, Error};
use crate::file::{PuzzleFile, ReadOptions};
use crate::model::Puzzle;
use crate::platform::threads;
use crate::solve::{Answer, Collected, Renderer, Solver, Strategy};
use crate::text::as_utf8;
use crate::tuning::CROSS_CHECK_WORK_PER_PUZZLE;

/// One slip in the program that wrote the puzzles would be reported on each of them.
const MAX_WARNINGS: usize = 5;

type Render<'a> = &'a (dyn Fn(&Puzzle, &Answer, &mut Vec<u8>) + Sync);

/// Solves a stream of whole puzzles, each a JSON object with the keys of a file and a `start`.
#[must_use]
pub struct PuzzleBatch<'a> {
    strategy: Strategy,
    limits: &'a Limits,
    render: Option<Render<'a>>,
}

impl<'a> PuzzleBatch<'a> {
    /// A batch that writes costs, as [`Batch::write_costs`](crate::Batch::write_costs) does. `limits` are for
    /// the whole stream.
    pub fn new(strategy: Strategy, limits: &'a Limits) -> Self {
        PuzzleBatch { strategy, limits, render: None }
    }

    /// Writes what `render` appends for each answer instead. It runs on any thread.
    pub fn render(self, render: &'a (dyn Fn(&Puzzle, &Answer, &mut Vec<u8>) + Sync)) -> Self {
        PuzzleBatch { render: Some(render), ..self }
    }

    /// Reads `input` to its end. `on_warning` receives the first few lints.
    ///
    /// # Errors
    /// As for [`Batch::run`](crate::Batch::run).
    pub fn run(
        &self,
        input: impl Read,
        output: impl Write,
        mut on_warning: impl FnMut(Diagnostic),
    ) -> Result<(), Error> {
        let budget = Budget::new(self.limits);
        let mut buffer = LineBuffer::new(as_utf8(input)).cutting_after(b'}');
        let mut output = Output::new(output, &budget);
        let mut objects = Objects::default();
        let mut warnings_left = MAX_WARNINGS;
        while let Some(lines) = buffer.next_lines(objects.lines_read())? {
            let mut found = Vec::new();
            // The strict check is many times faster.
            let text = str::from_utf8(lines).map_or_else(|_| String::from_utf8_lossy(lines), Cow::from);
            let ended = objects.read(&text, &mut found);
            output.write_in_blocks(&found, 1, |block| {
                let solve = |object: &Object| self.solve(object, warnings_left > 0);
                let solve_all = |task_count| threads::map(task_count > 1, block.iter(), solve);
                let solved = budget.sharing_memory(threads::count(), solve_all);
                let mut whole = Collected::default();
                for (collected, warnings) in solved {
                    for warning in warnings.into_iter().take(warnings_left) {
                        on_warning(warning);
                        warnings_left -= 1;
                    }
                    if whole.append(collected).is_break() {
                        break;
                    }
                }
                whole
            })?;
            ended?;
        }
        objects.finish()?;
        output.finish()
    }

    /// A puzzle's answer, and its warnings if it `is_linted`.
    fn solve(&self, object: &Object, is_linted: bool) -> (Collected, Vec<Diagnostic>) {
        let mut collected = Collected::default();
        let mut warnings = Vec::new();
        let ended = PuzzleFile::from_checked_json(&object.text, &ReadOptions::default()).and_then(|file| {
            if is_linted {
                warnings.extend(file.warnings().into_iter().map(|warning| object.locate(warning)));
            }
            let answer = self.answer(&file)?;
            match self.render {
                Some(render) => {
                    let render = |answer: &Answer, text: &mut Vec<u8>| render(file.puzzle(), answer, text);
                    collected.add(&answer, Renderer::new(&render));
                }
                None => collected.add(&answer, COST_LINES),
            }
            Ok(())
        });
        collected.error = ended.err().map(|error| match error {
            Error::Invalid(faults) => Error::Invalid(faults.into_iter().map(|fault| object.locate(fault)).collect()),
            Error::Bug(details) => Error::Bug(format!("line {}: {details}", object.line)),
            other @ (Error::Stopped(_) | Error::Io(_)) => other,
        });
        (collected, warnings)
    }

    fn answer(&self, file: &PuzzleFile) -> Result<Answer, Error> {
        let Some(start) = file.start() else {
            let fault = Diagnostic::error("missing-key", "this puzzle has no `start`");
            return Err(fault.advise("add the state that it begins in").into());
        };
        let mut solver = Solver::new(file.puzzle()).strategy(self.strategy).limits(self.limits);
        if self.render.is_none() {
            solver = solver.fewest_runs(false);
        }
        solver.set_cross_check_work(CROSS_CHECK_WORK_PER_PUZZLE);
        solver.solve(start, file.target())
    }
}
