//! Picks the engines, cross-checks them, and replays every answer.

mod answer;
mod cross_check;
mod engines;
mod estimate;
mod groups;
mod many;

use crate::budget::{Budget, Limits, Stop};
use crate::diagnostic::{Diagnostic, Error};
use crate::model::{Outcome, Puzzle, State, Target};
use crate::verify::Checker;
pub use answer::{Answer, Engine, EngineStatus, Skip, Strategy};
use cross_check::{CrossCheck, NOT_CHOSEN, Question};
use engines::Engines;
pub(crate) use estimate::Size;
pub(crate) use many::Rendered;

/// The work that each search may spend on cross-checks in a solver's life.
const CROSS_CHECK_WORK: u64 = 1 << 24;
/// Charged for every start, checked or not, so that a long batch is soon free to use all threads.
const FEE_PER_START: u64 = 1 << 10;
/// The work that minimising may take in haste, or before BFS takes over.
const HASTY_WORK: u64 = 1 << 23;
/// How many shapes of target stay prepared.
const SHAPES_KEPT: usize = 4;

/// Finds cheapest solutions for one puzzle.
///
/// Reuse it for many starts: it factors the wiring once, and its searches share their tables.
pub struct Solver<'a> {
    puzzle: &'a Puzzle,
    strategy: Strategy,
    listed: Option<usize>,
    is_hasty: bool,
    budget: Budget,
    /// The latest first.
    prepared: Vec<Engines<'a>>,
    /// What is left for cross-checks, by engine.
    allowances: [u64; 2],
}

impl std::fmt::Debug for Solver<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Solver").field("strategy", &self.strategy).finish_non_exhaustive()
    }
}

/// What is to become of an engine after the first.
enum Role {
    Full,
    CrossCheck,
    Skipped(Skip),
}

impl<'a> Solver<'a> {
    /// A solver with [`Strategy::Auto`] and the default [`Limits`].
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let budget = Budget::new(&Limits::default());
        Solver {
            puzzle,
            strategy: Strategy::Auto,
            listed: None,
            is_hasty: false,
            budget,
            prepared: Vec::new(),
            allowances: [CROSS_CHECK_WORK; 2],
        }
    }

    /// Sets which engines run.
    #[must_use]
    pub fn strategy(mut self, strategy: Strategy) -> Self {
        self.strategy = strategy;
        self
    }

    /// Sets the limits for all that this solver does from now on.
    #[must_use]
    pub fn limits(mut self, limits: &Limits) -> Self {
        self.budget = Budget::new(limits);
        // What an earlier limit cut short deserves another try.
        self.prepared.clear();
        self
    }

    /// Also lists the first `most` cheapest solutions of each start; 0 turns that off.
    ///
    /// The linear engine makes the list, or the exhaustive one where clocks block, whatever the
    /// strategy. An answer whose list a limit cuts short counts as stopped.
    #[must_use]
    pub fn list_solutions(mut self, most: usize) -> Self {
        self.set_listed(most);
        self
    }

    /// While hasty, the linear engine gives up on a minimum that takes more than a moment to prove.
    pub(crate) fn set_hasty(&mut self, is_hasty: bool) {
        self.is_hasty = is_hasty;
    }

    pub(crate) fn set_listed(&mut self, most: usize) {
        self.listed = (most > 0).then_some(most);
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
        let (question, mut checker) =
            (Question { start: start.positions(), target }, Checker::new(self.puzzle, target));
        let check = self.lead(question, &mut checker, NOT_CHOSEN)?;
        self.follow(check, question, &mut checker)
    }

    /// Validates the request, and puts the engines for `target` first.
    pub(crate) fn prepare(&mut self, target: &Target) -> Result<(), Error> {
        self.puzzle.check_target(target)?;
        if self.strategy == Strategy::Only(Engine::Linear) && !self.puzzle.wraps() {
            let message =
                "the linear engine doesn't apply to `overflow = \"block\"`, where the order of presses matters";
            return Err(Diagnostic::error("usage", message).advise("choose auto, bfs or exhaustive").into());
        }
        let engines = match self.prepared.iter().position(|engines| engines.serves(target)) {
            Some(index) => self.prepared.remove(index),
            None => Engines::new(self.puzzle, target),
        };
        self.prepared.insert(0, engines);
        self.prepared.truncate(SHAPES_KEPT);
        Ok(())
    }

    fn leader(&self) -> Engine {
        match self.strategy {
            Strategy::Only(engine) => engine,
            _ if self.puzzle.wraps() => Engine::Linear,
            _ => Engine::Bfs,
        }
    }

    fn lister(&self) -> Option<Engine> {
        self.listed.map(|_| if self.puzzle.wraps() { Engine::Linear } else { Engine::Exhaustive })
    }

    fn followers(&self) -> impl Iterator<Item = Engine> + use<> {
        let leader = self.leader();
        [Engine::Linear, Engine::Bfs, Engine::Exhaustive].into_iter().filter(move |&engine| engine != leader)
    }

    fn has_fallback(&self) -> bool {
        let applies = self.strategy == Strategy::Auto && self.puzzle.wraps() && self.listed.is_none();
        applies && self.prepared[0].has_fallback(&self.budget)
    }

    fn role(&self, engine: Engine) -> Role {
        match self.strategy {
            _ if engine == Engine::Linear && !self.puzzle.wraps() => Role::Skipped(Skip::NotApplicable),
            _ if self.lister() == Some(engine) => Role::Full,
            Strategy::All => Role::Full,
            Strategy::Only(_) => Role::Skipped(Skip::NotChosen),
            Strategy::Auto if self.allowances[engine as usize] == 0 => Role::Skipped(Skip::BudgetSpent),
            Strategy::Auto => Role::CrossCheck,
        }
    }

    #[inline]
    fn lead(
        &self,
        question: Question,
        checker: &mut Checker,
        statuses: [EngineStatus; 3],
    ) -> Result<CrossCheck, Error> {
        let leader = self.leader();
        let engines = &self.prepared[0];
        // Factoring serves every start, so it comes first, outside the allowance.
        let is_hasty =
            leader == Engine::Linear && (self.is_hasty || self.has_fallback()) && engines.linear(&self.budget).is_ok();
        let hasty = is_hasty.then(|| self.budget.allowing(HASTY_WORK));
        let report = engines.run(leader, question, self.listed, hasty.as_ref().unwrap_or(&self.budget));
        CrossCheck::new(question, checker, leader, report, statuses)
    }

    fn follow(&mut self, mut check: CrossCheck, question: Question, checker: &mut Checker) -> Result<Answer, Error> {
        let engines = &self.prepared[0];
        for engine in self.followers() {
            let gave_up = check.answer.statuses[Engine::Linear as usize] == EngineStatus::Stopped(Stop::Work);
            let takes_over = engine == Engine::Bfs && gave_up && self.has_fallback();
            match (if takes_over { Role::Full } else { self.role(engine) }, &check.answer.outcome) {
                (Role::Skipped(reason), _) => check.skip(engine, reason),
                (Role::Full, _) => {
                    check.add(question, checker, engine, engines.run(engine, question, self.listed, &self.budget))?
                }
                (Role::CrossCheck, Outcome::Stopped(_)) => check.skip(engine, Skip::NothingToCheck),
                (Role::CrossCheck, outcome) => {
                    let allowance = &mut self.allowances[engine as usize];
                    let budget = self.budget.allowing(*allowance);
                    if engines.can_check(engine, outcome.cost(), &self.budget) {
                        check.add(question, checker, engine, engines.run(engine, question, None, &budget))?;
                    } else {
                        check.skip(engine, Skip::TooMuchWork);
                    }
                    *allowance = allowance.saturating_sub(budget.spent() + FEE_PER_START);
                }
            }
        }
        let mut answer = check.answer;
        if let (Some(lister), Outcome::Solved(solution)) = (self.lister(), &answer.outcome)
            && let EngineStatus::Stopped(stop) = answer.statuses[lister as usize]
        {
            answer.outcome = Outcome::stopped(stop, Some(solution.clone()), solution.cost());
        }
        Ok(answer)
    }
}
