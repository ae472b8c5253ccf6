//! The one way from a start to its answer, whichever command asks.
//!
//! Engines take turns on growing budgets of work until one has the answer. Then the others
//! cross-check it, and a sequence is put into its fewest runs. Whatever any of them says is replayed.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::answer::{Answer, Engine, EngineStatus, Skip, Strategy};
use super::counting::counting_bound;
use super::cross_check::{CrossCheck, NOT_CHOSEN, Question};
use super::engines::Engines;
use super::schedule::Contender;
use super::{Patience, Request};
use crate::budget::{Budget, Stop};
use crate::diagnostic::Error;
use crate::engine::Report;
use crate::model::Outcome;
use crate::problem::Problem;
use crate::verify::Checker;

/// The work that each engine may spend on cross-checks in a solver's life.
pub(super) const CROSS_CHECK_WORK: u64 = 1 << 24;
/// Charged for every start, checked or not, so that a long batch is soon free to use all threads.
const FEE_PER_START: u64 = 1 << 10;
/// One share of the first round of turns.
const FIRST_TURN: u64 = 1 << 19;
/// Each round is so many times as long as the last, so an engine that begins afresh in each wastes
/// a third at most.
const GROWTH: u64 = 4;
/// The work that [`Patience::Brief`] allows.
const BRIEF_WORK: u64 = 1 << 23;
/// How many listed solutions have their runs joined.
const MOST_LISTED_TO_JOIN: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Route<'a> {
    pub engines: &'a Engines,
    pub request: Request,
    pub budget: &'a Budget,
    /// What is left for cross-checks, by engine.
    pub allowances: &'a [AtomicU64; 3],
}

/// What is to become of an engine that didn't give the answer.
enum Role {
    Full,
    CrossCheck,
    Skipped(Skip),
}

impl Route<'_> {
    pub fn answer(&self, question: Question, checker: &mut Checker) -> Result<Answer, Error> {
        let check = self.open(question, checker)?;
        self.conclude(check, question, checker)
    }

    /// The first turn of the first engine. Unless [`Route::opens_in_order`], it doesn't depend on
    /// earlier starts, so a batch may take it for many at once.
    pub fn open(&self, question: Question, checker: &mut Checker) -> Result<CrossCheck, Error> {
        let leader = self.leader();
        let began_in_time = self.budget.check().is_ok();
        let is_brief = match self.engines.problem {
            Problem::Commuting(_) => self.request.patience == Patience::Brief && leader == Engine::Linear,
            Problem::Choice(_) | Problem::Additive(_) | Problem::Stateful(_) => false,
        };
        let report = match self.contenders() {
            [(_, share), _, ..] => self.take_turn(leader, question, share * FIRST_TURN)?,
            _ if is_brief => self.take_turn(leader, question, BRIEF_WORK)?,
            _ => self.run(leader, question, self.budget)?,
        };
        CrossCheck::new(question, checker, leader, report, began_in_time)
    }

    /// All that follows [`Route::open`].
    pub fn conclude(&self, mut check: CrossCheck, question: Question, checker: &mut Checker) -> Result<Answer, Error> {
        self.compete(&mut check, question, checker)?;
        for engine in [Engine::Linear, Engine::Bfs, Engine::Exhaustive] {
            self.follow(engine, &mut check, question, checker)?;
        }
        self.minimise_runs(&mut check, question, checker)?;
        // Any number of starts may come after the deadline, so they get no work at all.
        if check.began_in_time && check.answer.outcome.stop().is_some() {
            check.raise_bound(question, counting_bound(&self.engines.puzzle, question.start, question.target))?;
        }
        let mut answer = check.answer;
        // An answer whose list was cut short is not the whole answer.
        if let Some(EngineStatus::Stopped(stop)) = self.lister().map(|lister| answer.statuses[lister as usize])
            && let Some(cost) = answer.outcome.cost()
        {
            answer.outcome = Outcome::stopped(stop, answer.outcome.best().cloned(), cost);
        }
        Ok(answer)
    }

    /// Empty unless the strategy leaves the choice open.
    fn contenders(&self) -> &'static [Contender] {
        match self.request.strategy {
            // The lister runs to its end in any case, so the favourite needs no rival if it is the lister.
            Strategy::Auto if self.lister() == Some(self.engines.favourite()) => &[],
            Strategy::Auto => self.engines.contenders(),
            Strategy::All | Strategy::Only(_) => &[],
        }
    }

    pub fn leader(&self) -> Engine {
        match (self.request.strategy, self.contenders()) {
            (Strategy::Only(engine), _) | (Strategy::Auto | Strategy::All, &[(engine, _), ..]) => engine,
            (Strategy::Auto | Strategy::All, []) => self.engines.favourite(),
        }
    }

    fn lister(&self) -> Option<Engine> {
        self.request.listed.map(|_| self.engines.lister())
    }

    /// Whether the first turn on a start depends on those before it. BFS's table grows as they come.
    pub fn opens_in_order(&self) -> bool {
        let may_change = self.request.strategy == Strategy::Auto && self.engines.may_change_contenders();
        may_change || self.leader() == Engine::Bfs
    }

    /// The statuses of the other engines, if none of them will run on any later start.
    pub fn skipped_followers(&self) -> Option<[EngineStatus; 3]> {
        if self.opens_in_order() || self.contenders().len() > 1 {
            return None;
        }
        let mut statuses = NOT_CHOSEN;
        for engine in [Engine::Exhaustive, Engine::Bfs, Engine::Linear] {
            match self.role(engine) {
                _ if engine == self.leader() => {}
                Role::Skipped(reason) => statuses[engine as usize] = EngineStatus::Skipped(reason),
                Role::Full | Role::CrossCheck => return None,
            }
        }
        Some(statuses)
    }

    fn run(&self, engine: Engine, question: Question, budget: &Budget) -> Result<Report, Error> {
        let listed = self.request.listed.filter(|_| self.lister() == Some(engine));
        self.engines.run(engine, question, listed, budget)
    }

    fn take_turn(&self, engine: Engine, question: Question, work: u64) -> Result<Report, Error> {
        let turn = self.budget.allowing(work);
        let report = self.run(engine, question, &turn)?;
        if engine == Engine::Linear {
            self.engines.linear_work.fetch_add(turn.spent(), Relaxed);
        }
        Ok(report)
    }

    /// Gives the contenders ever longer turns, until one has the answer or a limit stops them all.
    /// One that runs out of memory leaves the field to the others.
    fn compete(&self, check: &mut CrossCheck, question: Question, checker: &mut Checker) -> Result<(), Error> {
        let contenders = self.contenders();
        if contenders.len() < 2 {
            return Ok(());
        }
        let mut work = FIRST_TURN;
        let mut waiting = &contenders[1..];
        loop {
            for &(engine, share) in waiting {
                if !matches!(check.answer.outcome.stop(), Some(Stop::Work | Stop::Memory)) {
                    return Ok(());
                }
                if !check.may_go_on(engine) {
                    continue;
                }
                let has_rival = contenders.iter().any(|&(other, _)| other != engine && check.may_go_on(other));
                let report = if has_rival {
                    self.take_turn(engine, question, work.saturating_mul(share))?
                } else {
                    self.run(engine, question, self.budget)?
                };
                check.add(question, checker, engine, report)?;
                if !has_rival {
                    return Ok(());
                }
            }
            let is_out_of_patience =
                self.request.patience == Patience::Brief && work >= BRIEF_WORK && check.answer.outcome.best().is_some();
            if is_out_of_patience || !contenders.iter().any(|&(engine, _)| check.may_go_on(engine)) {
                return Ok(());
            }
            work = work.saturating_mul(GROWTH);
            waiting = contenders;
        }
    }

    fn role(&self, engine: Engine) -> Role {
        if self.engines.obstacle(engine).is_some() {
            return Role::Skipped(Skip::NotApplicable);
        }
        if self.lister() == Some(engine) {
            return Role::Full;
        }
        match self.request.strategy {
            Strategy::All => Role::Full,
            Strategy::Only(_) => Role::Skipped(Skip::NotChosen),
            Strategy::Auto if self.allowances[engine as usize].load(Relaxed) == 0 => Role::Skipped(Skip::BudgetSpent),
            Strategy::Auto => Role::CrossCheck,
        }
    }

    /// Lets an engine solve the start from scratch, unless it has had its say.
    fn follow(
        &self,
        engine: Engine,
        check: &mut CrossCheck,
        question: Question,
        checker: &mut Checker,
    ) -> Result<(), Error> {
        let is_proved = check.answer.outcome.stop().is_none();
        let has_run = !matches!(check.answer.statuses[engine as usize], EngineStatus::Skipped(_));
        if !check.may_go_on(engine) || (has_run && !is_proved) {
            return Ok(());
        }
        match self.role(engine) {
            Role::Skipped(reason) => check.skip(engine, reason),
            Role::Full => check.add(question, checker, engine, self.run(engine, question, self.budget)?)?,
            Role::CrossCheck if !is_proved => check.skip(engine, Skip::NothingToCheck),
            Role::CrossCheck => {
                let allowance = &self.allowances[engine as usize];
                let left = allowance.load(Relaxed);
                let mut spent = FEE_PER_START;
                match self.engines.cross_check_work(engine, check.answer.outcome.cost()) {
                    Some(work) => {
                        let budget = self.budget.allowing(work.min(left));
                        check.add(question, checker, engine, self.run(engine, question, &budget)?)?;
                        spent += budget.spent();
                    }
                    None => check.skip(engine, Skip::TooMuchWork),
                }
                allowance.store(left.saturating_sub(spent), Relaxed);
            }
        }
        Ok(())
    }

    fn minimise_runs(&self, check: &mut CrossCheck, question: Question, checker: &mut Checker) -> Result<(), Error> {
        let minimiser = if self.request.wants_fewest_runs { self.engines.run_minimiser() } else { None };
        let Some(minimiser) = minimiser else { return Ok(()) };
        let Answer { outcome, solutions, .. } = &mut check.answer;
        match outcome {
            Outcome::Solved(solution) => *solution = minimiser.fewest_runs(question.start, solution, self.budget),
            Outcome::Unsolvable(_) | Outcome::Stopped(_) => return Ok(()),
        }
        // Each of these stands for its net counts, so it may only be reordered.
        for solution in solutions.iter_mut().take(MOST_LISTED_TO_JOIN) {
            *solution = minimiser.reordered(question.start, solution, self.budget);
        }
        question.replay(checker, check.leader, &check.answer.outcome, &check.answer.solutions)
    }
}
