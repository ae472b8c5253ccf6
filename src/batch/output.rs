//! Writes answers as they are found.

use std::io::Write;
use std::time::Duration;

use crate::budget::{Budget, Stop};
use crate::diagnostic::Error;
use crate::platform::{Instant, threads};
use crate::solve::Collected;

/// Questions are solved in blocks, which grow while they take less than this. So slow answers come
/// out as they are found, and quick ones share the cost of waking threads.
const QUICK_BLOCK: Duration = Duration::from_millis(50);
const LARGEST_BLOCK: usize = 1 << 15;

pub(super) struct Output<W> {
    writer: W,
    budget: Budget,
    /// The number of questions in the next block.
    block: usize,
    first_stop: Option<Stop>,
}

impl<W: Write> Output<W> {
    pub fn new(writer: W, budget: &Budget) -> Self {
        Output { writer, budget: budget.without_allowance(), block: threads::count(), first_stop: None }
    }

    /// Fails with whatever ends the run: the answers' own error, the writer's, or an interrupt.
    pub fn write(&mut self, collected: Collected) -> Result<(), Error> {
        let written = self.writer.write_all(&collected.text).and_then(|()| self.writer.flush());
        self.first_stop = self.first_stop.or(collected.stop);
        if let Some(error) = collected.error {
            return Err(error);
        }
        written?;
        match self.budget.check() {
            Err(Stop::Interrupted) => Err(Stop::Interrupted.into()),
            _ => Ok(()),
        }
    }

    /// Writes what `solve` makes of `questions`, each of which is `length` items long.
    pub fn write_in_blocks<T>(
        &mut self,
        mut questions: &[T],
        length: usize,
        mut solve: impl FnMut(&[T]) -> Collected,
    ) -> Result<(), Error> {
        while !questions.is_empty() {
            let count = self.block.min(questions.len() / length);
            let (now, later) = questions.split_at(count * length);
            let began = Instant::now();
            self.write(solve(now))?;
            let next_block = if began.elapsed() < QUICK_BLOCK { 4 * count } else { self.block / 2 };
            self.block = next_block.max(threads::count()).min(LARGEST_BLOCK);
            questions = later;
        }
        Ok(())
    }

    /// Fails if any answer was stopped.
    pub fn finish(self) -> Result<(), Error> {
        match self.first_stop {
            Some(stop) => Err(stop.into()),
            None => Ok(()),
        }
    }
}
