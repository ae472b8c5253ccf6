//! Solves a block of starts on all threads, with the same answers as one by one.

use rayon::prelude::*;

use super::cross_check::{NOT_CHOSEN, Question};
use super::groups::Groups;
use super::{Answer, Engine, EngineStatus, Role, Solver};
use crate::diagnostic::Error;
use crate::engine::linear::Linear;
use crate::model::Target;
use crate::verify::Checker;

/// With this many starts, tables that speed up each one repay their making.
const MANY: usize = 64;

/// The answers to some starts as text, and the error that cut them short, if any did.
type Rendered = (Vec<u8>, Result<(), Error>);

/// A solver's way with starts whose answers don't depend on one another, for any thread to use.
pub(crate) struct Apart<'a, 'p> {
    solver: &'a Solver<'p>,
    target: &'a Target,
    /// Those of the engines that are skipped.
    statuses: [EngineStatus; 3],
    groups: Option<Groups<'a>>,
}

impl Apart<'_, '_> {
    pub fn solve(&self, starts: &[u32], render: &impl Fn(&Answer, &mut Vec<u8>)) -> Rendered {
        let &Apart { solver, target, statuses, .. } = self;
        let (mut checker, mut text) = (Checker::new(solver.puzzle, target), Vec::new());
        let ended = match self.groups.as_ref().filter(|_| solver.budget.check().is_ok()) {
            Some(groups) => groups.solve(starts, statuses, |answer| render(answer, &mut text)),
            None => starts.chunks_exact(solver.puzzle.clocks.count()).try_for_each(|start| {
                render(&solver.lead(Question { start, target }, &mut checker, statuses)?.answer, &mut text);
                Ok(())
            }),
        };
        (text, ended)
    }
}

impl<'p> Solver<'p> {
    /// Factors the wiring, if that is needed, before any parallel loop begins.
    fn leading_linear(&self) -> Option<&Linear<'p>> {
        (self.leader() == Engine::Linear).then(|| self.prepared[0].linear(&self.budget).ok())?
    }

    /// For about `count` starts and the target last prepared; unless they must come in order,
    /// because they share BFS's table or the allowances for cross-checks.
    pub(crate) fn apart<'a>(&'a self, target: &'a Target, count: usize) -> Option<Apart<'a, 'p>> {
        let mut statuses = NOT_CHOSEN;
        for engine in self.followers() {
            let Role::Skipped(reason) = self.role(engine) else { return None };
            statuses[engine as usize] = EngineStatus::Skipped(reason);
        }
        let groups = self.leading_linear().filter(|_| count >= MANY && self.listed.is_none()).and_then(|linear| {
            Some(Groups { puzzle: self.puzzle, target, linear, lookup: linear.lookup()?, budget: &self.budget })
        });
        (self.leader() != Engine::Bfs).then_some(Apart { solver: self, target, statuses, groups })
    }

    /// Appends the text that `render` makes of each answer to `out`, in order. `starts` are valid
    /// states, one after another. After an error, `out` has the answers before it.
    pub(crate) fn solve_many(
        &mut self,
        starts: &[u32],
        target: &Target,
        render: &(impl Fn(&Answer, &mut Vec<u8>) + Sync),
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        self.prepare(target)?;
        self.leading_linear();
        let (puzzle, clock_count) = (self.puzzle, self.puzzle.clocks.count());
        let count = starts.len() / clock_count;
        // BFS's starts share a table that grows as they come, so their order matters.
        let task_count = if self.leader() == Engine::Bfs { 1 } else { 8 * rayon::current_num_threads() };
        let tasks = starts.par_chunks(count.div_ceil(task_count).max(1) * clock_count);
        let question = |start| Question { start, target };
        if let Some(apart) = self.apart(target, count) {
            let all: Vec<Rendered> = tasks.map(|starts| apart.solve(starts, render)).collect();
            return all.into_iter().try_for_each(|(text, ended)| {
                out.extend_from_slice(&text);
                ended
            });
        }

        // The other engines draw on allowances and tables, so they take the starts in order.
        let lead_task = |starts| {
            let mut checker = Checker::new(puzzle, target);
            <[u32]>::chunks_exact(starts, clock_count)
                .map(|start| self.lead(question(start), &mut checker, NOT_CHOSEN))
                .collect::<Vec<_>>()
        };
        let checks: Vec<_> = tasks.flat_map_iter(lead_task).collect();
        let mut checker = Checker::new(puzzle, target);
        for (check, start) in checks.into_iter().zip(starts.chunks_exact(clock_count)) {
            render(&self.follow(check?, question(start), &mut checker)?, out);
        }
        Ok(())
    }
}
