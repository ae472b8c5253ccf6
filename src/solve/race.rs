//! The engines' turns on one start, until one of them has the answer.

use std::sync::atomic::Ordering::Relaxed;

use super::answer::Engine;
use super::contenders::Contender;
use super::findings::Findings;
use super::lookout::Lookout;
use super::terms::Terms;
use super::theory::Decision;
use crate::budget::{Limit, UNLIMITED};
use crate::diagnostic::Error;
use crate::engine::Report;
use crate::model::Outcome;
use crate::problem::Problem;
use crate::schedule::{self, Contest};
use crate::scout::FIRST_SOLUTION;
use crate::tuning::{BRIEF_WORK, ENGINE_FIRST_ROUND, ENGINE_GROWTH, ENGINE_ROUND_DIVISOR};
use crate::verify::Checker;

/// A race after its first turn.
pub(super) struct Standing {
    contenders: &'static [Contender],
    pub findings: Findings,
    /// What the turns were granted.
    granted: u64,
    /// What they used. An unlimited turn runs on all threads, where counts aren't repeatable, and is left out.
    pub spent: u64,
    /// Whether the start was begun before the deadline, and before any interrupt.
    pub began_in_time: bool,
}

impl Terms<'_> {
    /// Returns the work that it took too, unless that was [`UNLIMITED`].
    pub fn run(&self, engine: Engine, work: u64, is_solvable: bool) -> Result<(Report, u64), Error> {
        let listed = self.listing.filter(|&(lister, _)| lister == engine).map(|(_, most)| most);
        if work == UNLIMITED {
            return Ok((self.engines.run(engine, self.question, listed, is_solvable, self.budget)?, 0));
        }
        let turn = self.budget.allowing(work);
        Ok((self.engines.run(engine, self.question, listed, is_solvable, &turn)?, turn.spent()))
    }

    fn take_turn(&self, engine: Engine, work: u64, is_solvable: bool) -> Result<(Report, u64), Error> {
        let (report, spent) = self.run(engine, work, is_solvable)?;
        match engine {
            Engine::Linear if spent > 0 => _ = self.engines.linear_work.fetch_add(spent, Relaxed),
            Engine::Bfs => _ = self.engines.bfs_work.fetch_add(spent, Relaxed),
            Engine::Linear | Engine::Exhaustive => {}
        }
        Ok((report, spent))
    }

    /// The work of one of the `contenders` that are left, after `granted` work in earlier turns.
    fn grant(&self, contenders: &[Contender], index: usize, round: u64, granted: u64) -> u64 {
        let shares: u64 = contenders.iter().map(|&(_, share)| share).sum::<u64>().max(1);
        let round = match self.engines.problem {
            // Both searches go on where they left off, so short rounds waste nothing.
            Problem::Stateful(_) => {
                round.min(granted / (ENGINE_ROUND_DIVISOR * shares)).max(ENGINE_FIRST_ROUND / shares)
            }
            Problem::Commuting(_) | Problem::Choice(_) | Problem::Additive(_) => round,
        };
        // An engine that gives up with work to spare is only found out by a turn with no end.
        let is_endless = (contenders.len() == 1 && self.scouted.is_none()) || granted > UNLIMITED / 2;
        let work = if is_endless { UNLIMITED } else { round.saturating_mul(contenders[index].1) };
        if self.is_enough.is_some() && granted < BRIEF_WORK { work.min(BRIEF_WORK - granted) } else { work }
    }

    /// The first turn of the first contender.
    pub fn open(&self, checker: &mut Checker) -> Result<Standing, Error> {
        let began_in_time = self.budget.check().is_ok();
        let (leader, _) = self.contenders[0];
        if began_in_time && let Some(outcome) = self.refute_quickly(checker)? {
            let findings = Findings::refuted(leader, outcome);
            return Ok(Standing { contenders: self.contenders, findings, granted: 0, spent: 0, began_in_time });
        }
        let granted = self.grant(self.contenders, 0, ENGINE_FIRST_ROUND, 0);
        let (report, spent) = self.take_turn(leader, granted, false)?;
        let findings = Findings::new(self.question, checker, leader, report)?;
        Ok(Standing { contenders: self.contenders, findings, granted, spent, began_in_time })
    }

    /// All turns after the first.
    pub fn finish(&self, standing: &mut Standing, checker: &mut Checker) -> Result<(), Error> {
        let needs_reason = !standing.findings.is_refuted && standing.findings.outcome == Outcome::Unsolvable(None);
        let mut is_solvable = false;
        if standing.began_in_time && (needs_reason || !standing.findings.is_proved()) {
            match self.decide(checker)? {
                Decision::Refuted(outcome) => standing.findings.refute(self.question, outcome)?,
                Decision::Solvable => is_solvable = true,
                Decision::Open => {}
            }
        }
        if standing.findings.is_proved() {
            return Ok(());
        }
        let scouted = self.scouted.filter(|_| standing.began_in_time && self.budget.allows(FIRST_SOLUTION));
        let lookout = scouted.map(|problem| {
            // An outcome that is good enough comes before any limit, so it has to be repeatable.
            let may_sprint = self.is_enough.is_none();
            Lookout::new(self.engines, problem, self.question.start, may_sprint, self.budget)
        });
        let contenders = standing.contenders.to_vec();
        let mut bounds = [0; 3];
        bounds[standing.findings.leader as usize] = standing.findings.lower_bound();
        let mut race = Race { terms: self, standing, checker, lookout, is_solvable, bounds, is_opening: true };
        let limit = schedule::take_turns(&mut race, contenders)?;
        let Race { standing: Standing { findings, spent, .. }, checker, lookout, .. } = race;
        findings.limit = limit;
        let Some(mut lookout) = lookout else { return Ok(()) };
        if limit == Some(Limit::Memory) {
            self.engines.drop_bfs();
            // No more than the engines had, or each start of a batch under a small limit would take seconds.
            lookout.sprint(*spent / 2, findings.lower_bound());
        }
        if lookout.best_cost().is_some_and(|cost| cost < findings.lower_bound()) {
            let problem = format!("there is a solution that costs less: {:?}", lookout.solution());
            return Err(self.question.bug(&problem, &[(findings.leader, &findings.outcome)]));
        }
        lookout.solution().map_or(Ok(()), |solution| findings.offer(self.question, checker, solution))
    }
}

struct Race<'a, 'c> {
    terms: &'a Terms<'a>,
    standing: &'a mut Standing,
    checker: &'a mut Checker<'c>,
    lookout: Option<Lookout<'a>>,
    /// Whether group theory has shown that there is a solution.
    is_solvable: bool,
    /// By engine, the lower bound that it has reached.
    bounds: [u64; 3],
    /// The first turn has been taken already, and only has to be reported.
    is_opening: bool,
}

impl Contest for Race<'_, '_> {
    type Entrant = Contender;
    type Error = Error;

    const FIRST_ROUND: u64 = ENGINE_FIRST_ROUND;
    const GROWTH: u64 = ENGINE_GROWTH;

    fn is_settled(&self) -> bool {
        let Standing { findings, granted, .. } = &*self.standing;
        let is_brief_over =
            *granted >= BRIEF_WORK && findings.outcome.stop().is_some_and(|stop| stop.limit().is_none());
        findings.is_proved() || (is_brief_over && self.terms.is_enough.is_some_and(|test| test(&findings.outcome)))
    }

    fn begin_round(&mut self, contenders: &mut [Contender], _: u64) -> Result<(), Error> {
        let Terms { engines, budget, .. } = self.terms;
        match (&engines.problem, contenders) {
            (Problem::Stateful(_), [(_, share)]) => *share = 1,
            (Problem::Stateful(_), contenders) if !self.is_opening => {
                for (engine, share) in contenders {
                    *share = engines.share(*engine, self.bounds, self.is_solvable, budget);
                }
            }
            (Problem::Commuting(_) | Problem::Choice(_) | Problem::Additive(_) | Problem::Stateful(_), _) => {}
        }
        Ok(())
    }

    fn grant(&self, contenders: &[Contender], index: usize, round: u64) -> u64 {
        let granted = self.standing.granted;
        if self.is_opening { granted } else { self.terms.grant(contenders, index, round, granted) }
    }

    fn take_turn(&mut self, &mut (engine, _): &mut Contender, work: u64) -> Result<Option<Limit>, Error> {
        let standing = &mut *self.standing;
        let spent_before = if self.is_opening { 0 } else { standing.spent };
        if !std::mem::take(&mut self.is_opening) && work > 0 {
            let (report, spent) = self.terms.take_turn(engine, work, self.is_solvable)?;
            if let Outcome::Stopped(unproved) = &report.0 {
                self.bounds[engine as usize] = unproved.lower_bound();
            }
            standing.findings.add(self.terms.question, self.checker, engine, report)?;
            standing.granted = standing.granted.saturating_add(work);
            standing.spent = standing.spent.saturating_add(spent);
        }
        if let Some(lookout) = self.lookout.as_mut().filter(|_| !standing.findings.is_proved()) {
            lookout.after_turn(standing.spent - spent_before, standing.findings.lower_bound());
            if let Some(solution) = self.terms.is_enough.and_then(|_| lookout.solution()) {
                standing.findings.offer(self.terms.question, self.checker, solution)?;
            }
        }
        Ok(standing.findings.limit_of(engine))
    }
}
