//! Solves a block of starts on all threads, with the same answers as one by one.

use super::cross_check::Question;
use super::groups::Groups;
use super::route::Route;
use super::{Answer, Engine, EngineStatus, Solver};
use crate::budget::Stop;
use crate::diagnostic::Error;
use crate::engine::linear::LinearSystem;
use crate::model::Target;
use crate::platform::threads::{self, prelude::*};
use crate::problem::Problem;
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
        self.stop = self.stop.or(answer.outcome().stop());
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

/// The route for starts whose answers don't depend on one another, for any thread to use.
pub(crate) struct Independent<'a> {
    route: Route<'a>,
    target: &'a Target,
    /// Those of the engines that are skipped.
    statuses: [EngineStatus; 3],
    groups: Option<Groups<'a>>,
}

impl Independent<'_> {
    /// Whether no start needs a search, which takes time and memory that can't be foreseen.
    pub fn is_direct(&self) -> bool {
        self.groups.as_ref().is_some_and(|groups| groups.linear.has_no_quiet_pattern(groups.budget))
    }

    pub fn solve(&self, starts: &[u32], render: &impl Fn(&Answer, &mut Vec<u8>)) -> Rendered {
        let mut rendered = Rendered::default();
        let ended = match self.groups.as_ref().filter(|_| self.route.budget.check().is_ok()) {
            Some(groups) => groups.solve(starts, self.statuses, |answer| rendered.add(answer, render)),
            None => answer_each(self.route, starts, self.target, |answer| rendered.add(answer, render)),
        };
        Rendered { error: ended.err(), ..rendered }
    }
}

fn answer_each(route: Route, starts: &[u32], target: &Target, mut emit: impl FnMut(&Answer)) -> Result<(), Error> {
    let puzzle = &route.engines.puzzle;
    let mut checker = Checker::new(puzzle, target);
    for start in starts.chunks_exact(puzzle.clocks.count()) {
        emit(&route.answer(Question { start, target }, &mut checker)?);
    }
    Ok(())
}

impl Solver<'_> {
    /// Factors the wiring, if that is needed, before any parallel loop begins.
    fn leading_system(&self) -> Option<&LinearSystem> {
        let route = self.route();
        if route.leader() == Engine::Linear { route.engines.linear().ok()?.system() } else { None }
    }

    /// For about `count` starts and the target last prepared; unless they must come in order,
    /// because they share BFS's table or the allowances for cross-checks.
    pub(crate) fn apart<'a>(&'a self, target: &'a Target, count: usize) -> Option<Independent<'a>> {
        let route = self.route();
        let statuses = route.skipped_followers()?;
        let suits_groups = count >= MANY && self.request.listed.is_none() && *target == route.engines.target;
        let groups = match (&route.engines.problem, self.leading_system()) {
            (Problem::Commuting(problem), Some(linear)) if suits_groups => linear.lookup().map(|lookup| Groups {
                puzzle: self.puzzle,
                target,
                problem,
                linear,
                lookup,
                budget: &self.budget,
            }),
            (Problem::Commuting(_) | Problem::Choice(_) | Problem::Additive(_) | Problem::Stateful(_), _) => None,
        };
        Some(Independent { route, target, statuses, groups })
    }

    /// The text that `render` makes of each answer, in order, for the target last prepared. `starts`
    /// are valid states, one after another.
    pub(crate) fn solve_many(
        &mut self,
        starts: &[u32],
        target: &Target,
        render: &(impl Fn(&Answer, &mut Vec<u8>) + Sync),
    ) -> Rendered {
        let route = self.route();
        let mut rendered = Rendered::default();
        if route.opens_in_order() {
            let ended = answer_each(route, starts, target, |answer| rendered.add(answer, render));
            return Rendered { error: ended.err(), ..rendered };
        }

        self.leading_system();
        let clock_count = self.puzzle.clocks.count();
        let count = starts.len() / clock_count;
        let task_count = if threads::count() == 1 { 1 } else { count.min(8 * threads::count()) };
        let tasks = |task_count| starts.par_chunks(count.div_ceil(task_count) * clock_count);
        if let Some(independent) = self.apart(target, count) {
            let solve_all = |task_count| tasks(task_count).map(|starts| independent.solve(starts, render)).collect();
            return Rendered::join(self.budget.sharing_memory(task_count, solve_all));
        }

        // The other engines draw on allowances and tables, so they take the starts in order.
        let open_each = |starts: &[u32]| {
            let mut checker = Checker::new(self.puzzle, target);
            let open = |start| route.open(Question { start, target }, &mut checker);
            starts.chunks_exact(clock_count).map(open).collect::<Vec<_>>()
        };
        let opened: Vec<_> =
            self.budget.sharing_memory(task_count, |task_count| tasks(task_count).flat_map_iter(open_each).collect());
        let mut checker = Checker::new(self.puzzle, target);
        for (check, start) in opened.into_iter().zip(starts.chunks_exact(clock_count)) {
            match check.and_then(|check| route.conclude(check, Question { start, target }, &mut checker)) {
                Ok(answer) => rendered.add(&answer, render),
                Err(error) => return Rendered { error: Some(error), ..rendered },
            }
        }
        rendered
    }
}
