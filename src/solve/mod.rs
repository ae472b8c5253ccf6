//! Picks the engines, cross-checks them, and replays every answer.

mod answer;
mod counting;
mod cross_check;
mod engines;
mod estimate;
mod groups;
mod many;
mod rendered;
mod route;
mod runs;
mod schedule;

use std::sync::atomic::AtomicU64;

use crate::budget::{Budget, Limits};
use crate::diagnostic::Error;
use crate::model::{Puzzle, State, Target};
use crate::verify::Checker;
pub use answer::{Answer, Engine, EngineStatus, Skip, Strategy};
pub use counting::counting_bound;
use cross_check::Question;
use engines::Engines;
pub(crate) use estimate::Size;
pub(crate) use rendered::{Form, Rendered};
use route::{CROSS_CHECK_WORK, Route};

/// How many shapes of target stay prepared.
const SHAPES_KEPT: usize = 4;

/// Finds cheapest solutions for one puzzle.
///
/// Reuse it for many starts: it factors the wiring once, and its searches share their tables.
pub struct Solver<'a> {
    puzzle: &'a Puzzle,
    request: Request,
    limits: Limits,
    budget: Budget,
    /// The latest first.
    prepared: Vec<Engines>,
    /// What is left for cross-checks, by engine.
    allowances: [AtomicU64; 3],
}

/// What is asked for each start.
#[derive(Clone, Copy)]
struct Request {
    strategy: Strategy,
    /// How many of the cheapest solutions to list.
    listed: Option<usize>,
    patience: Patience,
    wants_fewest_runs: bool,
}

/// How long to wait for the proof that a solution in hand is cheapest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Patience {
    /// A moment. After that the answer is stopped, with [`Stop::Work`](crate::Stop::Work).
    Brief,
    Unlimited,
}

impl std::fmt::Debug for Solver<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Solver").field("strategy", &self.request.strategy).finish_non_exhaustive()
    }
}

/// Spares `solver` the search for the fewest runs, where nobody will read its sequences.
pub fn costs_only(mut solver: Solver) -> Solver {
    solver.request.wants_fewest_runs = false;
    solver
}

impl<'a> Solver<'a> {
    /// A solver with [`Strategy::Auto`] and the default [`Limits`].
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let limits = Limits::default();
        let request =
            Request { strategy: Strategy::Auto, listed: None, patience: Patience::Unlimited, wants_fewest_runs: true };
        Solver {
            puzzle,
            request,
            budget: Budget::new(&limits),
            limits,
            prepared: Vec::new(),
            allowances: [CROSS_CHECK_WORK; 3].map(AtomicU64::new),
        }
    }

    /// Sets which engines run.
    #[must_use]
    pub fn strategy(mut self, strategy: Strategy) -> Self {
        self.request.strategy = strategy;
        self
    }

    /// Sets the limits for all that this solver does from now on.
    #[must_use]
    pub fn limits(mut self, limits: &Limits) -> Self {
        self.limits = limits.clone();
        self.budget = Budget::new(limits);
        // What an earlier limit cut short deserves another try.
        self.prepared.clear();
        self
    }

    /// Also lists the first `most` cheapest solutions of each start; 0 turns that off.
    ///
    /// The linear engine makes the list, or the exhaustive one where order matters, whatever the
    /// strategy. An answer whose list a limit cuts short counts as stopped.
    #[must_use]
    pub fn list_solutions(mut self, most: usize) -> Self {
        self.set_listed(most);
        self
    }

    pub(crate) fn set_patience(&mut self, patience: Patience) {
        self.request.patience = patience;
    }

    /// Replaces what each engine has left for cross-checks.
    pub(crate) fn set_cross_check_work(&mut self, work: u64) {
        self.allowances = [work; 3].map(AtomicU64::new);
    }

    pub(crate) fn set_listed(&mut self, most: usize) {
        self.request.listed = (most > 0).then_some(most);
    }

    pub(crate) fn puzzle(&self) -> &'a Puzzle {
        self.puzzle
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Finds the cheapest way from `start` to `target`.
    ///
    /// # Errors
    /// [`Error::Invalid`] if either doesn't fit the puzzle, or the chosen engine doesn't apply.
    /// [`Error::Bug`] if engines disagree or an answer fails its replay.
    pub fn solve(&mut self, start: &State, target: &Target) -> Result<Answer, Error> {
        self.puzzle.check_state(start)?;
        self.prepare(target)?;
        let question = Question { start: start.positions(), target };
        self.route().answer(question, &mut Checker::new(self.puzzle, target))
    }

    /// Validates the request, and puts the engines for `target` first.
    pub(crate) fn prepare(&mut self, target: &Target) -> Result<(), Error> {
        self.puzzle.check_target(target)?;
        let engines = match self.prepared.iter().position(|engines| engines.serve(target)) {
            Some(index) => self.prepared.remove(index),
            None => Engines::new(self.puzzle, target, &self.limits)?,
        };
        self.prepared.insert(0, engines);
        self.prepared.truncate(SHAPES_KEPT);
        match self.request.strategy {
            Strategy::Only(engine) => Ok(self.prepared[0].check_applies(engine)?),
            Strategy::Auto | Strategy::All => Ok(()),
        }
    }

    /// For the target last prepared.
    fn route(&self) -> Route<'_> {
        Route { engines: &self.prepared[0], request: self.request, budget: &self.budget, allowances: &self.allowances }
    }
}
