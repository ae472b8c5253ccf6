//! Solves a block of starts on all threads, with the same answers as one by one.

use rayon::prelude::*;

use super::cross_check::{NOT_CHOSEN, Question};
use super::groups::Groups;
use super::{Answer, Engine, EngineStatus, Role, Solver};
use crate::budget::Stop;
use crate::diagnostic::Error;
use crate::engine::linear::LinearSystem;
use crate::model::{Outcome, Target};
use crate::verify::Checker;

/// With this many starts, tables that speed up each one repay their making.
const MANY: usize = 64;

/// Some answers as text.
#[derive(Default)]
pub(crate) struct Rendered {
    pub text: Vec<u8>,
    /// What stopped the first answer that was stopped.
    pub stop: Option<Stop>,
    /// The error that cut the answers short.
    pub error: Option<Error>,
}

impl Rendered {
    fn add(&mut self, answer: &Answer, render: &impl Fn(&Answer, &mut Vec<u8>)) {
        if let Outcome::Stopped(unproved) = answer.outcome() {
            self.stop.get_or_insert(unproved.reason());
        }
        render(answer, &mut self.text);
    }

    pub fn join(parts: Vec<Rendered>) -> Self {
        let mut whole = Rendered::default();
        whole.text.reserve(parts.iter().map(|part| part.text.len()).sum());
        for Rendered { text, stop, error } in parts {
            if whole.error.is_none() {
                whole.text.extend_from_slice(&text);
                (whole.stop, whole.error) = (whole.stop.or(stop), error);
            }
        }
        whole
    }
}

/// A solver's way with starts whose answers don't depend on one another, for any thread to use.
pub(crate) struct Apart<'a, 'p> {
    solver: &'a Solver<'p>,
    target: &'a Target,
    /// Those of the engines that are skipped.
    statuses: [EngineStatus; 3],
    groups: Option<Groups<'a>>,
}

impl Apart<'_, '_> {
    /// Whether no start needs a search, which takes time and memory that can't be foreseen.
    pub fn is_direct(&self) -> bool {
        self.groups.as_ref().is_some_and(|groups| groups.linear.has_no_quiet_pattern(groups.budget))
    }

    pub fn solve(&self, starts: &[u32], render: &impl Fn(&Answer, &mut Vec<u8>)) -> Rendered {
        let &Apart { solver, target, statuses, .. } = self;
        let (mut checker, mut rendered) = (Checker::new(solver.puzzle, target), Rendered::default());
        let ended = match self.groups.as_ref().filter(|_| solver.budget.check().is_ok()) {
            Some(groups) => groups.solve(starts, statuses, |answer| rendered.add(answer, render)),
            None => starts.chunks_exact(solver.puzzle.clocks.count()).try_for_each(|start| {
                rendered.add(&solver.lead(Question { start, target }, &mut checker, statuses)?.answer, render);
                Ok(())
            }),
        };
        Rendered { error: ended.err(), ..rendered }
    }
}

impl<'p> Solver<'p> {
    /// Factors the wiring, if that is needed, before any parallel loop begins.
    fn leading_linear(&self) -> Option<&LinearSystem> {
        (self.leader() == Engine::Linear).then(|| self.prepared[0].linear(&self.budget).ok())?
    }

    /// Whether BFS may answer. Its starts share a table that grows as they come, so order matters.
    fn shares_bfs(&self) -> bool {
        self.leader() == Engine::Bfs || self.has_fallback()
    }

    /// For about `count` starts and the target last prepared; unless they must come in order,
    /// because they share BFS's table or the allowances for cross-checks.
    pub(crate) fn apart<'a>(&'a self, target: &'a Target, count: usize) -> Option<Apart<'a, 'p>> {
        if self.shares_bfs() {
            return None;
        }
        let mut statuses = NOT_CHOSEN;
        for engine in self.followers() {
            let Role::Skipped(reason) = self.role(engine) else { return None };
            statuses[engine as usize] = EngineStatus::Skipped(reason);
        }
        let groups = self.leading_linear().filter(|_| count >= MANY && self.listed.is_none()).and_then(|linear| {
            let crate::problem::Problem::Commuting(problem) = &self.prepared[0].problem else { return None };
            Some(Groups {
                puzzle: self.puzzle,
                target,
                problem,
                linear,
                lookup: linear.lookup()?,
                budget: &self.budget,
            })
        });
        Some(Apart { solver: self, target, statuses, groups })
    }

    /// The text that `render` makes of each answer, in order, for the target last prepared. `starts`
    /// are valid states, one after another.
    pub(crate) fn solve_many(
        &mut self,
        starts: &[u32],
        target: &Target,
        render: &(impl Fn(&Answer, &mut Vec<u8>) + Sync),
    ) -> Rendered {
        self.leading_linear();
        let (puzzle, clock_count) = (self.puzzle, self.puzzle.clocks.count());
        let count = starts.len() / clock_count;
        let is_serial = self.shares_bfs() || rayon::current_num_threads() == 1;
        let task_count = if is_serial { 1 } else { count.min(8 * rayon::current_num_threads()) };
        let tasks = |task_count| starts.par_chunks(count.div_ceil(task_count) * clock_count);
        if let Some(apart) = self.apart(target, count) {
            let solve_all = |task_count| tasks(task_count).map(|starts| apart.solve(starts, render)).collect();
            return Rendered::join(self.budget.sharing_memory(task_count, solve_all));
        }

        // The other engines draw on allowances and tables, so they take the starts in order.
        let question = |start| Question { start, target };
        let lead_task = |starts| {
            let mut checker = Checker::new(puzzle, target);
            <[u32]>::chunks_exact(starts, clock_count)
                .map(|start| self.lead(question(start), &mut checker, NOT_CHOSEN))
                .collect::<Vec<_>>()
        };
        let checks: Vec<_> =
            self.budget.sharing_memory(task_count, |count| tasks(count).flat_map_iter(lead_task).collect());
        let (mut checker, mut rendered) = (Checker::new(puzzle, target), Rendered::default());
        let ended = checks.into_iter().zip(starts.chunks_exact(clock_count)).try_for_each(|(check, start)| {
            rendered.add(&self.follow(check?, question(start), &mut checker)?, render);
            Ok(())
        });
        Rendered { error: ended.err(), ..rendered }
    }
}
