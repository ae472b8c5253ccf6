//! One start's solution on its way to the cheapest, as one set of switches after another is minimised.

use super::listing::{Choices, combine};
use crate::budget::{Budget, Stop};
use crate::engine::linear::portfolio::{Found, Incumbent};
use crate::model::{Rule, Solution};

/// Why a descent ends early.
pub(super) enum Halt {
    /// The caps allow no solution.
    Unsolvable,
    Stopped(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Halt::Stopped(stop)
    }
}

pub(super) struct Descent<'a> {
    rules: &'a [Rule],
    /// They solve the start, if no cap is broken.
    residues: Vec<u64>,
    total: Total,
    /// The least cost of the switches that are settled.
    settled_cost: u64,
    lower_bound: u64,
    pub listed: Option<usize>,
    lists: Vec<(&'a [u32], Found)>,
    pub budget: &'a Budget,
}

/// What some switches' residues cost.
#[derive(Default)]
struct Total {
    cost: u64,
    broken_caps: usize,
}

impl Total {
    fn of(prices: impl Iterator<Item = Option<u64>>) -> Self {
        let mut total = Total::default();
        for price in prices {
            total.cost += price.unwrap_or(0);
            total.broken_caps += usize::from(price.is_none());
        }
        total
    }

    fn allowed_cost(&self) -> Option<u64> {
        (self.broken_caps == 0).then_some(self.cost)
    }

    fn plus(&self, other: &Total) -> Total {
        Total { cost: self.cost + other.cost, broken_caps: self.broken_caps + other.broken_caps }
    }

    fn minus(&self, other: &Total) -> Total {
        Total { cost: self.cost - other.cost, broken_caps: self.broken_caps - other.broken_caps }
    }
}

impl<'a> Descent<'a> {
    pub fn new(rules: &'a [Rule], residues: Vec<u64>, listed: Option<usize>, budget: &'a Budget) -> Self {
        let total = Total::of(rules.iter().zip(&residues).map(|(rule, &residue)| rule.price(residue)));
        Descent { rules, residues, total, settled_cost: 0, lower_bound: 0, listed, lists: Vec::new(), budget }
    }

    pub fn is_free_of_cost(&self) -> bool {
        self.total.allowed_cost() == Some(0)
    }

    pub fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    fn total_of(&self, switches: &[u32]) -> Total {
        Total::of(switches.iter().map(|&switch| self.rules[switch as usize].price(self.residues[switch as usize])))
    }

    /// Settles every switch outside these disjoint sets: no quiet pattern presses it, or it has been minimised.
    pub fn settle_all_but<'s>(&mut self, open: impl Iterator<Item = &'s [u32]>) -> Result<(), Halt> {
        let open = open.fold(Total::default(), |total, switches| total.plus(&self.total_of(switches)));
        self.settled_cost = self.total.minus(&open).allowed_cost().ok_or(Halt::Unsolvable)?;
        self.lower_bound = self.lower_bound.max(self.settled_cost);
        Ok(())
    }

    /// Lets `search` minimise some open switches that no quiet pattern joins to others. It is given
    /// their residues so far. If it stops, its best and its bound are kept, and the switches stay open.
    pub fn minimise(
        &mut self,
        switches: &'a [u32],
        rules: &[Rule],
        search: impl FnOnce(&[u64], &Incumbent) -> Result<(), Stop>,
    ) -> Result<(), Halt> {
        let offset: Vec<u64> = switches.iter().map(|&switch| self.residues[switch as usize]).collect();
        let others = self.total.minus(&self.total_of(switches));
        let incumbent = Incumbent::new(rules, self.listed, (others.allowed_cost(), self.settled_cost), self.budget);
        let ended = incumbent.offer(&offset, 0).and_then(|()| search(&offset, &incumbent));
        let (found, ended) = incumbent.finish(ended);
        for (&switch, &residue) in switches.iter().zip(found.best.iter().flatten()) {
            self.residues[switch as usize] = residue;
        }
        self.total = others.plus(&self.total_of(switches));
        self.lower_bound = self.lower_bound.max(self.settled_cost.saturating_add(found.lower_bound));
        ended?;
        if found.best.is_none() {
            return Err(Halt::Unsolvable);
        }
        self.settled_cost += found.lower_bound;
        if self.listed.is_some() {
            self.lists.push((switches, found));
        }
        Ok(())
    }

    /// The best solution so far. Its counts take over the residues' memory, so nothing more can be minimised.
    pub fn take_best(&mut self) -> Option<Solution> {
        let residues = std::mem::take(&mut self.residues);
        let counts = residues.into_iter().zip(self.rules).map(|(residue, rule)| rule.count(residue));
        self.total.allowed_cost().map(|cost| Solution::from_counts(cost, counts.collect()))
    }

    /// The first few of the cheapest solutions, if they were asked for, once all switches are settled.
    pub fn list(&self, best: &Solution) -> Result<Vec<Solution>, Stop> {
        let Some(most) = self.listed else { return Ok(Vec::new()) };
        let sets: Vec<_> =
            self.lists.iter().map(|(switches, found)| Choices { switches, cheapest: &found.cheapest }).collect();
        let all = combine(best.presses(), &sets, most, self.budget)?;
        Ok(all.into_iter().map(|counts| Solution::from_counts(best.cost(), counts)).collect())
    }
}
