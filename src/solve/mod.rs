//! Picks the engines, cross-checks them, and replays every answer.

mod answer;
mod collected;
mod contenders;
mod counting;
mod engines;
mod estimate;
mod findings;
mod groups;
mod lookout;
mod many;
mod race;
mod route;
mod runs;
mod shares;
mod terms;
mod theory;

use std::sync::atomic::AtomicU64;

use crate::budget::{Budget, Limits};
use crate::diagnostic::{Diagnostic, Error};
use crate::model::{Outcome, Puzzle, State, Target};
use crate::tuning::{CROSS_CHECK_WORK, OPTIONAL_METHODS};
use crate::verify::Checker;
pub use answer::{Answer, Engine, EngineStatus, Skip, Strategy};
pub(crate) use collected::{Collected, Renderer};
use engines::Engines;
pub(crate) use estimate::Size;
use findings::{Findings, Question};
use route::{Request, Route};
use terms::Terms;

/// How many shapes of target stay prepared.
const SHAPES_KEPT: usize = 4;

/// Finds cheapest solutions for one puzzle.
///
/// Reuse it for many starts: it factors the wiring once, and its searches share their tables.
pub struct Solver {
    puzzle: Puzzle,
    request: Request,
    budget: Budget,
    /// The latest first.
    prepared: Vec<Engines>,
    /// Whether the engines may hold anything from earlier starts.
    has_history: bool,
    /// The [`Findings::work`] of all starts that were solved one at a time.
    work: u64,
    /// What is left for cross-checks, by engine.
    allowances: [AtomicU64; 3],
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Solver").field("strategy", &self.request.strategy).finish_non_exhaustive()
    }
}

impl Solver {
    /// A solver with [`Strategy::Auto`] and the default [`Limits`].
    pub fn new(puzzle: &Puzzle) -> Self {
        Solver {
            puzzle: puzzle.clone(),
            request: Request { strategy: Strategy::Auto, listed: None, wants_fewest_runs: true },
            budget: Budget::new(&Limits::default()),
            prepared: Vec::new(),
            has_history: false,
            work: 0,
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
        self.budget.set_limits(limits);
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

    /// Sets whether a sequence is put into its fewest runs, as by default. That is wasted where only costs are read.
    #[must_use]
    pub fn fewest_runs(mut self, wants_fewest_runs: bool) -> Self {
        self.request.wants_fewest_runs = wants_fewest_runs;
        self
    }

    /// Sets whether each answer tells what the engines and their methods did, in [`Answer::stats`].
    #[must_use]
    pub fn keep_stats(mut self, keeps_stats: bool) -> Self {
        self.budget.set_keeps_stats(keeps_stats);
        self
    }

    /// Switches off the method that [`Stats::name`](crate::Stats::name) calls so, to see what it is worth.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is no such method, or its engine can't do without it.
    pub fn without_method(mut self, name: &str) -> Result<Self, Error> {
        if self.budget.switch_off(name) {
            return Ok(self);
        }
        let fault = Diagnostic::error("usage", format!("{name:?} is no method that can be switched off"));
        Err(fault.advise(format!("choose from {}", OPTIONAL_METHODS.join(", "))).into())
    }

    /// Replaces what each engine has left for cross-checks.
    pub(crate) fn set_cross_check_work(&mut self, work: u64) {
        self.allowances = [work; 3].map(AtomicU64::new);
    }

    pub(crate) fn set_listed(&mut self, most: usize) {
        self.request.listed = (most > 0).then_some(most);
    }

    /// The puzzle that it solves.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Finds the cheapest way from `start` to `target`. Only the [`Limits`] can leave that unproved.
    ///
    /// # Errors
    /// [`Error::Invalid`] if either doesn't fit the puzzle, or the chosen engine doesn't apply.
    /// [`Error::Bug`] if engines disagree or an answer fails its replay.
    pub fn solve(&mut self, start: &State, target: &Target) -> Result<Answer, Error> {
        self.puzzle.check_state(start)?;
        self.prepare(target)?;
        let question = Question { start: start.positions(), target };
        self.answer(question, &mut Checker::new(&self.puzzle.clone(), target))
    }

    /// As [`Solver::solve`], where the least cost is not worth a long wait. After a small, fixed amount
    /// of work it returns the first unproved outcome that `is_enough`, stopped by
    /// [`Stop::Work`](crate::Stop::Work).
    ///
    /// # Errors
    /// As [`Solver::solve`].
    pub fn solve_briefly(
        &mut self,
        start: &State,
        target: &Target,
        is_enough: &dyn Fn(&Outcome) -> bool,
    ) -> Result<Outcome, Error> {
        self.puzzle.check_state(start)?;
        self.prepare(target)?;
        let question = Question { start: start.positions(), target };
        let findings = self.find(question, Some(is_enough), &mut Checker::new(&self.puzzle.clone(), target))?;
        let stats = self.budget.take_stats();
        match findings.limit {
            Some(_) => Ok(findings.into_answer(question, stats)?.outcome),
            None => Ok(findings.outcome),
        }
    }

    /// For the target last prepared.
    fn answer(&mut self, question: Question, checker: &mut Checker) -> Result<Answer, Error> {
        self.find(question, None, checker)?.into_answer(question, self.budget.take_stats())
    }

    /// Earlier starts leave tables, which take memory, and a record of work, which picks the engines. So
    /// a lack of memory only counts where there were none, and a start that can be solved alone is solved.
    fn find(
        &mut self,
        question: Question,
        is_enough: Option<&dyn Fn(&Outcome) -> bool>,
        checker: &mut Checker,
    ) -> Result<Findings, Error> {
        loop {
            let had_history = std::mem::replace(&mut self.has_history, true);
            let route = self.route();
            let terms = Terms { is_enough, ..route.terms(question) };
            let findings = route.conclude(&terms, terms.open(checker)?, checker)?;
            self.work = self.work.saturating_add(findings.work);
            if !findings.lacks_memory() {
                return Ok(findings);
            }
            self.prepared.clear();
            self.has_history = false;
            self.prepare(question.target)?;
            if !had_history {
                return Ok(findings);
            }
        }
    }

    /// Validates the request, and puts the engines for `target` first.
    pub(crate) fn prepare(&mut self, target: &Target) -> Result<(), Error> {
        self.puzzle.check_target(target)?;
        let engines = match self.prepared.iter().position(|engines| engines.serve(target)) {
            Some(index) => self.prepared.remove(index),
            None => Engines::new(&self.puzzle, target)?,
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
