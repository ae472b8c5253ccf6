//! The one way from a start to its answer, whichever command asks.
//!
//! Engines race until one has the answer. Then the others cross-check it, and a sequence is put into
//! its fewest runs. Whatever any of them says is replayed.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::answer::{Answer, Engine, EngineStatus, Skip, Strategy};
use super::contenders::{Contender, alone};
use super::counting::counting_bound;
use super::engines::Engines;
use super::findings::{Findings, NOT_CHOSEN, Question};
use super::race::Standing;
use super::terms::Terms;
use crate::budget::{Budget, Limit, UNLIMITED};
use crate::diagnostic::Error;
use crate::engine::exhaustive::Exhaustive;
use crate::model::Outcome;
use crate::problem::Problem;
use crate::tuning::{CROSS_CHECK_FEE, CROSS_CHECK_PROBE, CROSS_CHECK_WORK_PER_START};
use crate::verify::Checker;

/// What is asked for each start.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub strategy: Strategy,
    /// How many of the cheapest solutions to list.
    pub listed: Option<usize>,
    pub wants_fewest_runs: bool,
}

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

impl<'a> Route<'a> {
    pub fn terms(&self, question: Question<'a>) -> Terms<'a> {
        let Route { engines, budget, .. } = *self;
        let listing = self.lister().zip(self.request.listed);
        let contenders = self.contenders();
        // The linear engine looks for an order of presses itself, and BFS is alone by choice only on a small graph.
        let ordered = match (&engines.problem, contenders) {
            (Problem::Commuting(_) | Problem::Choice(_), _) | (_, [(Engine::Linear, _)]) => None,
            (Problem::Additive(_), [_]) if self.request.strategy == Strategy::Auto => None,
            (Problem::Additive(problem) | Problem::Stateful(problem), _) => Some(&**problem),
        };
        let scouted = ordered.filter(|problem| problem.quotas.is_empty());
        Terms { engines, budget, question, contenders, listing, scouted, is_enough: None }
    }

    pub fn answer(&self, question: Question<'a>, checker: &mut Checker) -> Result<Answer, Error> {
        let terms = self.terms(question);
        self.conclude(&terms, terms.open(checker)?, checker)?.into_answer(question, self.budget.take_stats())
    }

    /// All that follows the first turn. Unless [`Route::opens_in_order`], that doesn't depend on
    /// earlier starts, so a batch may take it for many at once.
    pub fn conclude(&self, terms: &Terms, mut standing: Standing, checker: &mut Checker) -> Result<Findings, Error> {
        terms.finish(&mut standing, checker)?;
        let Standing { mut findings, spent, began_in_time, .. } = standing;
        findings.work = spent;
        let mut work_left = CROSS_CHECK_WORK_PER_START.max(spent);
        if findings.is_proved() || findings.limit.is_some() {
            for engine in [Engine::Linear, Engine::Exhaustive, Engine::Bfs] {
                self.follow(engine, terms, &mut findings, &mut work_left, checker)?;
            }
        }
        let question = terms.question;
        if let Some((stop, cleared)) = self.engines.look_for_failure(question, findings.lower_bound(), self.budget)? {
            // A press whose formula fails might have been meant to lead anywhere.
            findings.outcome = Outcome::stopped(stop, findings.outcome.best().cloned(), cleared);
            findings.limit = stop.limit().or(findings.limit).or(Some(Limit::Memory));
        }
        self.minimise_runs(&mut findings, question, checker)?;
        // Any number of starts may come after the deadline, so they get no work at all.
        if began_in_time && !findings.is_proved() {
            findings.raise_bound(question, counting_bound(&self.engines.puzzle, question.start, question.target))?;
        }
        // An answer whose list was cut short is not the whole answer.
        if let Some(EngineStatus::Stopped(stop)) = self.lister().map(|lister| findings.statuses[lister as usize])
            && let Some(cost) = findings.outcome.cost()
        {
            findings.outcome = Outcome::stopped(stop, findings.outcome.best().cloned(), cost);
            findings.limit = stop.limit().or(findings.limit);
        }
        Ok(findings)
    }

    fn contenders(&self) -> &'static [Contender] {
        let favourite = self.engines.favourite();
        match self.request.strategy {
            // The lister runs to its end in any case, so the favourite needs no rival if it is the lister.
            Strategy::Auto if self.lister() != Some(favourite) => self.engines.contenders(self.budget),
            Strategy::Auto | Strategy::All => alone(favourite),
            Strategy::Only(engine) => alone(engine),
        }
    }

    pub fn leader(&self) -> Engine {
        self.contenders()[0].0
    }

    fn lister(&self) -> Option<Engine> {
        self.request.listed.map(|_| self.engines.lister())
    }

    /// Whether the first turn on a start must wait for those before it. The searches' tables grow as they
    /// come, and statistics are kept for one start at a time.
    pub fn opens_in_order(&self) -> bool {
        let may_change = self.request.strategy == Strategy::Auto && self.engines.may_change_contenders();
        let shares_tables = match self.leader() {
            Engine::Bfs => true,
            Engine::Exhaustive => self.engines.exhaustive(self.budget).is_ok_and(Exhaustive::takes_starts_in_order),
            Engine::Linear => false,
        };
        // A start that group theory refutes is cross-checked whatever the strategy, which draws on the allowances.
        may_change || shares_tables || self.engines.group().is_some() || self.budget.keeps_stats()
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

    /// Lets an engine solve the start from scratch, unless it has had its say. A cross-check draws on
    /// `work_left`, which is for this start, and on the engine's allowance, which is for all starts.
    fn follow(
        &self,
        engine: Engine,
        terms: &Terms,
        findings: &mut Findings,
        work_left: &mut u64,
        checker: &mut Checker,
    ) -> Result<(), Error> {
        let may_run = match findings.statuses[engine as usize] {
            EngineStatus::Skipped(_) => true,
            EngineStatus::Stopped(stop) => stop.limit().is_none() && findings.is_proved(),
            EngineStatus::Agreed => false,
        };
        let is_solvable = findings.outcome.best().is_some();
        let role = match (self.role(engine), self.request.strategy) {
            (Role::Full, Strategy::Auto | Strategy::Only(_)) if findings.is_refuted => Role::CrossCheck,
            (Role::Skipped(Skip::NotChosen), Strategy::Only(chosen)) if findings.is_refuted && chosen == engine => {
                Role::CrossCheck
            }
            (role, _) => role,
        };
        match role {
            _ if !may_run => {}
            Role::Skipped(reason) => findings.skip(engine, reason),
            Role::Full => {
                let (report, _) = terms.run(engine, UNLIMITED, is_solvable)?;
                // As in a race, an engine that gives up with work to spare has a table that is full.
                let limit = report.0.stop().map(|stop| stop.limit().unwrap_or(Limit::Memory));
                findings.limit = limit.or(findings.limit);
                findings.add(terms.question, checker, engine, report)?;
            }
            Role::CrossCheck if !findings.is_proved() => findings.skip(engine, Skip::NothingToCheck),
            Role::CrossCheck => {
                let allowance = &self.allowances[engine as usize];
                let mut left = allowance.load(Relaxed);
                match self.engines.cross_check_work(engine, findings.outcome.cost(), left, self.budget) {
                    Some(work) => {
                        // A reason that has been checked needs no long search to confirm it.
                        let has_reason = findings.is_refuted && findings.outcome != Outcome::Unsolvable(None);
                        let work = if has_reason { work.min(CROSS_CHECK_PROBE) } else { work };
                        let (report, spent) = terms.run(engine, work.min(left).min(*work_left), is_solvable)?;
                        findings.add(terms.question, checker, engine, report)?;
                        left = left.saturating_sub(spent);
                        *work_left = work_left.saturating_sub(spent);
                    }
                    None => findings.skip(engine, Skip::TooMuchWork),
                }
                allowance.store(left.saturating_sub(CROSS_CHECK_FEE), Relaxed);
                // From here on starts are solved side by side, and nothing else could free its table.
                if left <= CROSS_CHECK_FEE && self.skipped_followers().is_some() {
                    self.engines.drop_bfs();
                }
            }
        }
        Ok(())
    }

    fn minimise_runs(&self, findings: &mut Findings, question: Question, checker: &mut Checker) -> Result<(), Error> {
        let minimiser = if self.request.wants_fewest_runs { self.engines.run_minimiser() } else { None };
        let (Some(minimiser), Outcome::Solved(solution)) = (minimiser, &mut findings.outcome) else { return Ok(()) };
        let minimise =
            || self.budget.measure("fewest-runs", || minimiser.fewest_runs(question.start, solution, self.budget));
        *solution = self.budget.measure(findings.leader.name(), minimise);
        question.replay(checker, findings.leader, &findings.outcome, &findings.solutions)
    }
}
