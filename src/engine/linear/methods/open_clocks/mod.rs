//! For narrow wirings and trees: dynamic programming over the clocks that are still open, also
//! known as variable elimination. It handles every rule.
//!
//! Why it is right: nothing is pruned. A table covers some of the switches, and holds their least
//! cost for every way to turn its open clocks. A clock is open while a switch outside the table
//! turns it too. Once there is none, only the entries where that clock is right matter, so it
//! closes and the table shrinks. Tables grow by one switch at a time, or merge with one another.
//!
//! This is bucket elimination: R. Dechter, "Bucket elimination: a unifying framework for reasoning",
//! Artificial Intelligence 113, 41–85, 1999.

mod cheapest;
mod cost;
pub(super) mod order;
mod plan;
mod step;
mod tables;

use std::sync::OnceLock;

use crate::budget::Stop;
use crate::engine::linear::portfolio::{Account, Incumbent, Method};
use crate::engine::linear::system::Task;
use cheapest::Cheapest;
use cost::Cost;
use plan::Plan;
use tables::Tables;

/// `None` if every order of closing the clocks is hopeless.
pub(super) type KeptPlan = OnceLock<Option<Box<Plan>>>;

pub(super) struct OpenClocks<'a> {
    task: Task<'a>,
    kept: &'a KeptPlan,
    /// `None` until a turn has had room for planning, even if an earlier start left a plan.
    plan: Option<&'a Plan>,
}

impl<'a> OpenClocks<'a> {
    pub fn new(task: Task<'a>, kept: &'a KeptPlan) -> Self {
        OpenClocks { task, kept, plan: None }
    }

    fn solve<C: Cost>(&self, plan: &Plan, ceiling: u64, incumbent: &Incumbent) -> Result<(), Stop> {
        let wanted = plan.congruences.effect(self.task.offset);
        let mut meter = incumbent.budget.meter();
        let tables = Tables::<C>::fill(plan, &wanted, incumbent.budget, &mut meter)?;
        if tables.least_cost() < ceiling {
            let mut cheapest = Cheapest::new(plan, &tables, incumbent.listed.is_some(), incumbent.budget, &mut meter)?;
            for _ in 0..incumbent.listed.unwrap_or(1).max(1) {
                let Some(residues) = cheapest.next(&mut meter)? else { break };
                incumbent.offer(&residues, 1)?;
            }
        }
        incumbent.raise(u64::MAX);
        Ok(())
    }
}

impl Method for OpenClocks<'_> {
    fn name(&self) -> &'static str {
        "open-clocks"
    }

    fn work_left(&mut self, _: &Incumbent) -> f64 {
        self.plan.map_or(f64::INFINITY, |plan| plan.work)
    }

    fn has_exact_estimate(&self) -> bool {
        true
    }

    fn take_turn(&mut self, account: &mut Account, incumbent: &Incumbent) -> Result<(), Stop> {
        let work = account.granted as f64;
        let planning = 330.0 + 33.0 * self.task.wire_count as f64 + 100.0 * self.task.switches.len() as f64;
        if self.plan.is_none() && planning <= work {
            incumbent.budget.spend(self.task.wire_count as u64)?;
            let _memory = incumbent.budget.reserve(256 * self.task.wire_count)?;
            let kept = self.kept;
            if kept.get().is_none() {
                let plan = order::best_plan(self.task.congruences(), planning, incumbent.budget)?;
                kept.get_or_init(|| plan.map(Box::new));
            }
            // Without a plan, every order that was tried needs more memory than any machine has.
            self.plan = Some(kept.get().and_then(Option::as_deref).ok_or(Stop::Memory)?);
        }
        let Some(plan) = self.plan.filter(|plan| plan.work <= work) else { return Ok(()) };
        // Costs saturate, which loses nothing from the ceiling up. So the narrowest type will do.
        let max_cost = incumbent.rules.iter().fold(1, |sum: u64, rule| sum.saturating_add(rule.max_cost()));
        match incumbent.ceiling(1).min(max_cost) {
            ceiling @ ..=0xff => self.solve::<u8>(plan, ceiling, incumbent),
            ceiling @ ..=0xffff => self.solve::<u16>(plan, ceiling, incumbent),
            ceiling @ ..=0xffff_ffff => self.solve::<u32>(plan, ceiling, incumbent),
            ceiling => self.solve::<u64>(plan, ceiling, incumbent),
        }
    }
}
