//! The engines' turns on one start, until one of them has the answer.

use std::sync::atomic::Ordering::Relaxed;

use super::answer::Engine;
use super::contenders::Contender;
use super::engines::Engines;
use super::findings::{Findings, Question};
use crate::budget::{Budget, Limit, UNLIMITED};
use crate::diagnostic::Error;
use crate::engine::Report;
use crate::model::Outcome;
use crate::schedule::{self, Contest};
use crate::tuning::{BRIEF_WORK, ENGINE_FIRST_ROUND, ENGINE_GROWTH};
use crate::verify::Checker;

/// The terms of a race. They are fixed before its first turn, so nothing that a turn changes can upset it.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub engines: &'a Engines,
    pub budget: &'a Budget,
    pub question: Question<'a>,
    pub contenders: &'static [Contender],
    /// The engine that lists cheapest solutions, and how many.
    pub listing: Option<(Engine, usize)>,
    /// Tells whether an unproved outcome will do, once [`BRIEF_WORK`] is spent. Without it none does.
    pub is_enough: Option<&'a dyn Fn(&Outcome) -> bool>,
}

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
    pub fn run(&self, engine: Engine, work: u64) -> Result<(Report, u64), Error> {
        let listed = self.listing.filter(|&(lister, _)| lister == engine).map(|(_, most)| most);
        if work == UNLIMITED {
            return Ok((self.engines.run(engine, self.question, listed, self.budget)?, 0));
        }
        let turn = self.budget.allowing(work);
        Ok((self.engines.run(engine, self.question, listed, &turn)?, turn.spent()))
    }

    fn take_turn(&self, engine: Engine, work: u64) -> Result<(Report, u64), Error> {
        let (report, spent) = self.run(engine, work)?;
        if engine == Engine::Linear && spent > 0 {
            self.engines.linear_work.fetch_add(spent, Relaxed);
        }
        Ok((report, spent))
    }

    /// The work of one of the `contenders` that are left, after `granted` work in earlier turns.
    fn grant(&self, contenders: &[Contender], index: usize, round: u64, granted: u64) -> u64 {
        let work = if contenders.len() == 1 { UNLIMITED } else { round.saturating_mul(contenders[index].1) };
        if self.is_enough.is_some() && granted < BRIEF_WORK { work.min(BRIEF_WORK - granted) } else { work }
    }

    /// The first turn of the first contender.
    pub fn open(&self, checker: &mut Checker) -> Result<Standing, Error> {
        let began_in_time = self.budget.check().is_ok();
        let (leader, _) = self.contenders[0];
        let granted = self.grant(self.contenders, 0, ENGINE_FIRST_ROUND, 0);
        let (report, spent) = self.take_turn(leader, granted)?;
        let findings = Findings::new(self.question, checker, leader, report)?;
        Ok(Standing { contenders: self.contenders, findings, granted, spent, began_in_time })
    }

    /// All turns after the first.
    pub fn finish(&self, standing: &mut Standing, checker: &mut Checker) -> Result<(), Error> {
        if !standing.findings.is_proved() {
            let contenders = standing.contenders.to_vec();
            let limit =
                schedule::take_turns(&mut Race { terms: self, standing, checker, is_opening: true }, contenders)?;
            standing.findings.limit = limit;
        }
        Ok(())
    }
}

struct Race<'a, 'c> {
    terms: &'a Terms<'a>,
    standing: &'a mut Standing,
    checker: &'a mut Checker<'c>,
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

    fn grant(&self, contenders: &[Contender], index: usize, round: u64) -> u64 {
        let granted = self.standing.granted;
        if self.is_opening { granted } else { self.terms.grant(contenders, index, round, granted) }
    }

    fn take_turn(&mut self, &mut (engine, _): &mut Contender, work: u64) -> Result<Option<Limit>, Error> {
        let standing = &mut *self.standing;
        if !std::mem::take(&mut self.is_opening) {
            let (report, spent) = self.terms.take_turn(engine, work)?;
            standing.findings.add(self.terms.question, self.checker, engine, report)?;
            standing.granted = standing.granted.saturating_add(work);
            standing.spent = standing.spent.saturating_add(spent);
        }
        Ok(standing.findings.limit_of(engine))
    }
}
