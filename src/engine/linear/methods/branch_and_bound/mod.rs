//! For large moduli, prices, caps and wide sparse wirings: branch and bound on the linear relaxation.
//!
//! This is LP-based branch and bound, with cuts: A. H. Land and A. G. Doig, "An automatic method of solving
//! discrete programming problems", Econometrica 28(3), 497–520, 1960.

pub(super) mod lister;
pub(super) mod model;
mod rounding;

use crate::algebra::program::ProgramSearch;
use crate::budget::Stop;
use crate::engine::linear::portfolio::{Account, Incumbent, Method};
use crate::engine::linear::system::Task;
use lister::Lister;
use model::{Model, best_cost, offer};
use rounding::round;

pub(super) struct BranchAndBound<'a> {
    task: Task<'a>,
    begun: Option<Begun>,
}

struct Begun {
    /// How far each clock has to be turned.
    wanted: Vec<u32>,
    model: Model,
    search: ProgramSearch,
    /// The work that the search has been granted.
    granted: u64,
}

impl<'a> BranchAndBound<'a> {
    pub fn new(task: Task<'a>) -> Self {
        BranchAndBound { task, begun: None }
    }
}

impl Method for BranchAndBound<'_> {
    fn name(&self) -> &'static str {
        "branch-and-bound"
    }

    /// Where the relaxation says little, as on random wirings and full boards, branching is hopeless.
    /// A bound near the best cost shows that it says much. But the best may be poor, so where most
    /// switches are spare it is enough to hold the bound.
    fn is_promising(&self, incumbent: &Incumbent) -> bool {
        let Some(Begun { search, wanted, .. }) = &self.begun else { return false };
        let is_near = 4 * search.lower_bound() >= 3 * i128::from(incumbent.ceiling(0));
        is_near || self.task.switches.len() > 2 * wanted.len()
    }

    fn take_turn(&mut self, account: &mut Account, incumbent: &Incumbent) -> Result<(), Stop> {
        let work = account.granted;
        if work < 3300 + 20 * self.task.wire_count as u64 {
            return Ok(());
        }
        let task = self.task;
        let begun = self.begun.get_or_insert_with(|| Begun::new(task));
        if !begun.search(task, work, incumbent)? {
            return Ok(());
        }
        if let (Some(most), Some(best)) = (incumbent.listed, incumbent.best()) {
            let best = incumbent.rules.iter().zip(best).map(|(rule, residue)| rule.count(residue)).collect();
            // Listing starts afresh in each turn, which at most doubles its work.
            let mut lister = Lister { model: &begun.model, incumbent, work_left: work };
            match lister.list(best, most) {
                Err(Stop::Work) if lister.work_left == 0 => return Ok(()),
                listed => listed?,
            }
        }
        incumbent.raise(u64::MAX);
        Ok(())
    }
}

impl Begun {
    fn new(task: Task) -> Self {
        let wanted = task.congruences().effect(task.offset);
        let model = Model::new(task.congruences(), &wanted);
        Begun { search: ProgramSearch::new(model.program.clone()), wanted, model, granted: 0 }
    }

    /// Searches until `work` is spent, with a pause for rounding whenever its work has grown by a
    /// quarter. Returns whether the incumbent's cost is proved the least.
    fn search(&mut self, task: Task, work: u64, incumbent: &Incumbent) -> Result<bool, Stop> {
        loop {
            let before = self.search.spent();
            let pause = self.granted.max(before).saturating_add(self.granted / 4 + 1000);
            self.granted = pause.min(work);
            self.search.lower_ceiling(best_cost(incumbent).map_or(i128::MAX, i128::from));
            let ended = self.search.run_until(self.granted, incumbent.budget);
            if let Some(best) = self.search.best() {
                offer(&self.model.counts(&best.values), incumbent)?;
            }
            incumbent.raise(self.search.lower_bound().clamp(0, u64::MAX.into()) as u64);
            if ended? {
                return Ok(true);
            }
            let step = self.search.spent() - before;
            if step > 0
                && let Some(estimates) = self.search.estimates()
                && let Some(residues) = round(task.congruences(), &self.wanted, &self.model.estimates(&estimates), step)
            {
                incumbent.offer(&residues, 1)?;
            }
            if self.granted == work {
                return Ok(false);
            }
        }
    }
}
