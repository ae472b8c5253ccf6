//! Methods that work on the wiring itself, and need no quiet patterns.
//!
//! They suit what people make, where the methods over quiet patterns suit what is drawn at random:
//! wirings that are narrow or sparse, with many spare switches, large moduli, prices or caps.

mod branch_and_bound;
mod congruences;
mod lister;
mod model;
mod open_clocks;
mod rounding;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use super::portfolio::Method;
use crate::problem::Commuting;
use branch_and_bound::BranchAndBound;
use congruences::Congruences;
use open_clocks::{OpenClocks, Plan};

/// What the methods keep from one start to the next, for one set of switches.
#[derive(Default)]
pub(super) struct Direct {
    congruences: OnceLock<Box<Congruences>>,
    plan: OnceLock<Option<Box<Plan>>>,
}

/// One start's question: the cheapest residues of some switches that do what `offset` does.
#[derive(Clone, Copy)]
struct Task<'a> {
    problem: &'a Commuting,
    switches: &'a [u32],
    offset: &'a [u64],
    wire_count: usize,
    kept: &'a Direct,
}

impl Direct {
    /// The methods, ready for their first turns. `offset` is any solution, as residues of `switches`.
    pub fn methods<'a>(
        &'a self,
        problem: &'a Commuting,
        switches: &'a [u32],
        offset: &'a [u64],
    ) -> Vec<Box<dyn Method + 'a>> {
        let task = Task { problem, switches, offset, wire_count: wire_count(problem, switches), kept: self };
        vec![Box::new(OpenClocks::new(task)), Box::new(BranchAndBound::new(task))]
    }
}

impl<'a> Task<'a> {
    fn congruences(&self) -> &'a Congruences {
        self.kept.congruences.get_or_init(|| Box::new(Congruences::new(self.problem, self.switches)))
    }
}

pub(super) fn wire_count(problem: &Commuting, switches: &[u32]) -> usize {
    switches.iter().map(|&switch| problem.wires(switch as usize).len()).sum()
}
