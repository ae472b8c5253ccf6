//! A batch of states that are already in memory.

use super::output::Output;
use crate::diagnostic::Error;
use crate::model::{State, Target};
use crate::solve::{Answer, Renderer, Solver};

impl Solver {
    /// The answers that [`Solver::solve`] gives one by one, found on all threads as in a [`Batch`](crate::Batch).
    ///
    /// # Errors
    /// As [`Solver::solve`], and [`Error::Stopped`] on an interrupt. Other limits only stop single answers.
    pub fn solve_all(&mut self, starts: &[State], target: &Target) -> Result<Vec<Answer>, Error> {
        starts.iter().try_for_each(|start| self.puzzle().check_state(start))?;
        self.prepare(target)?;
        let renderer = Renderer { keeps_answers: true, ..Renderer::new(&|_, _| {}) };
        let mut answers = Vec::with_capacity(starts.len());
        Output::new(std::io::sink(), self.budget()).write_in_blocks(starts, 1, |block| {
            let positions: Vec<u32> = block.iter().flat_map(State::positions).copied().collect();
            let mut collected = self.solve_many(&positions, target, renderer);
            answers.append(&mut collected.answers);
            collected
        })?;
        Ok(answers)
    }
}
