//! Solves a block of starts on all threads, with the same answers as one by one.

use super::collected::{Collected, Renderer};
use super::findings::Question;
use super::groups::GroupSolver;
use super::race::Standing;
use super::route::Route;
use super::{Answer, Engine, Solver};
use crate::budget::Stop;
use crate::diagnostic::Error;
use crate::engine::linear::LinearSystem;
use crate::model::Target;
use crate::platform::threads;
use crate::tuning::MIN_STARTS_FOR_LOOKUP;
use crate::verify::Checker;

/// The route for starts whose answers don't depend on one another, for any thread to use.
pub(crate) struct Independent<'a> {
    route: Route<'a>,
    target: &'a Target,
    groups: Option<GroupSolver<'a>>,
}

impl Independent<'_> {
    /// Whether no start needs a search, which takes time and memory that can't be foreseen.
    pub fn is_direct(&self) -> bool {
        self.groups.is_some()
    }

    pub fn solve(&self, starts: &[u32], renderer: Renderer) -> Collected {
        let Some(groups) = self.groups.as_ref().filter(|_| self.route.budget.check().is_ok()) else {
            return answer_each(self.route, starts, self.target, renderer);
        };
        let mut collected = Collected::default();
        collected.error = groups.solve(starts, renderer, &mut collected).err();
        collected
    }
}

fn answer_each(route: Route, starts: &[u32], target: &Target, renderer: Renderer) -> Collected {
    let puzzle = &route.engines.puzzle;
    let mut checker = Checker::new(puzzle, target);
    let starts = starts.chunks_exact(puzzle.clocks.count());
    render_each(starts.map(|start| route.answer(Question { start, target }, &mut checker)), renderer)
}

/// Up to the first error.
fn render_each(answers: impl Iterator<Item = Result<Answer, Error>>, renderer: Renderer) -> Collected {
    let mut collected = Collected::default();
    for answer in answers {
        match answer {
            Ok(answer) => collected.add(&answer, renderer),
            Err(error) => return Collected { error: Some(error), ..collected },
        }
    }
    collected
}

impl Solver {
    /// Factors the wiring, if that is needed, before any parallel loop begins.
    fn leading_system(&self) -> Option<&LinearSystem> {
        let route = self.route();
        if route.leader() == Engine::Linear {
            route.engines.linear(route.budget).ok().flatten()?.system()
        } else {
            None
        }
    }

    /// For about `count` starts and the target last prepared; unless they must come in order,
    /// because they share BFS's table or the allowances for cross-checks.
    pub(crate) fn independent<'a>(&'a self, target: &'a Target, count: usize) -> Option<Independent<'a>> {
        let route = self.route();
        let statuses = route.skipped_followers()?;
        let suits_groups =
            count >= MIN_STARTS_FOR_LOOKUP && self.request.listed.is_none() && *target == route.engines.target;
        let lookup = self.leading_system().filter(|_| suits_groups).and_then(LinearSystem::lookup);
        Some(Independent { route, target, groups: lookup.and_then(|lookup| GroupSolver::new(route, lookup, statuses)) })
    }

    /// The answers in order, for the target last prepared. `starts` are valid states, one after another.
    pub(crate) fn solve_many(&mut self, starts: &[u32], target: &Target, renderer: Renderer) -> Collected {
        let clock_count = self.puzzle.clocks.count();
        let puzzle = self.puzzle.clone();
        let mut checker = Checker::new(&puzzle, target);
        let mut opened = Vec::new();
        if !self.route().opens_in_order() {
            self.has_history = true;
            // Called for its effect: the factoring must not begin inside a parallel loop.
            self.leading_system();
            let count = starts.len() / clock_count;
            let task_count = if threads::count() == 1 { 1 } else { count.min(8 * threads::count()) };
            let tasks = |task_count| starts.chunks(count.div_ceil(task_count) * clock_count);
            if let Some(independent) = self.independent(target, count) {
                let solve_all =
                    |task_count| threads::map(true, tasks(task_count), |starts| independent.solve(starts, renderer));
                let collected = Collected::join(self.budget.sharing_memory(task_count, solve_all));
                if collected.stop != Some(Stop::Memory) {
                    return collected;
                }
            } else {
                let open_all =
                    |task_count| threads::map(true, tasks(task_count), |starts| self.open_each(starts, target));
                opened.extend(self.budget.sharing_memory(task_count, open_all).into_iter().flatten());
            }
        }

        // The other engines draw on allowances and tables, so they take the starts in order.
        let mut opened = opened.into_iter();
        let answer = |start| {
            let question = Question { start, target };
            if let Some(standing) = opened.next() {
                let route = self.route();
                let findings = route.conclude(&route.terms(question), standing?, &mut checker)?;
                if !findings.lacks_memory() {
                    self.has_history = true;
                    return findings.into_answer(question, Vec::new());
                }
            }
            self.answer(question, &mut checker)
        };
        render_each(starts.chunks_exact(clock_count).map(answer), renderer)
    }

    fn open_each(&self, starts: &[u32], target: &Target) -> Vec<Result<Standing, Error>> {
        let mut checker = Checker::new(&self.puzzle, target);
        let open = |start| self.route().terms(Question { start, target }).open(&mut checker);
        starts.chunks_exact(self.puzzle.clocks.count()).map(open).collect()
    }
}
