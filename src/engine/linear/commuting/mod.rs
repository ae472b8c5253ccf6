//! Where clocks wrap, presses commute, so the solutions are those of a linear
//! system: any one of them plus any quiet pattern. Elimination finds one, or proves that there is
//! none; the minimisers then look for the cheapest.

mod equations;
mod lookup;
mod minimise;
mod piece;
mod portfolio;
mod quiet;

use std::sync::OnceLock;

use crate::budget::{Budget, Reservation, Stop};
use crate::model::{Outcome, Solution};
use crate::problem::Commuting;
pub(crate) use equations::Equations;
pub(crate) use lookup::{Lookup, Particular};
use minimise::{Found, Minimiser};
pub(crate) use quiet::{Block, Quiet};

/// A wiring factored once, for every start and every target of one shape.
pub(crate) struct LinearSystem {
    problem: Commuting,
    equations: Equations,
    /// Worked out when first needed: an unsolvable start has no use for it.
    minimisers: OnceLock<Result<(Vec<Minimiser>, Reservation), Stop>>,
    lookup: OnceLock<Option<Lookup>>,
}

/// Presses that solve a start, if no cap is broken, and what is known about cheaper ones.
#[derive(Default)]
struct Total {
    cost: u64,
    broken_caps: usize,
    lower_bound: u64,
}

impl Total {
    fn best(&self) -> Option<u64> {
        (self.broken_caps == 0).then_some(self.cost)
    }

    fn count_in(&mut self, price: Option<u64>) {
        self.cost += price.unwrap_or(0);
        self.broken_caps += usize::from(price.is_none());
    }

    fn count_out(&mut self, price: Option<u64>) {
        self.cost -= price.unwrap_or(0);
        self.broken_caps -= usize::from(price.is_none());
    }
}

impl LinearSystem {
    pub fn new(problem: &Commuting, budget: &Budget) -> Result<Self, Stop> {
        let equations = Equations::new(problem, budget)?;
        Ok(LinearSystem { problem: problem.clone(), equations, minimisers: OnceLock::new(), lookup: OnceLock::new() })
    }

    /// A quicker way to the same particular solutions, which only many starts repay.
    pub fn lookup(&self) -> Option<&Lookup> {
        self.lookup.get_or_init(|| Lookup::new(&self.problem, &self.equations)).as_ref()
    }

    /// Whether it is known that no start has two solutions.
    pub fn has_no_quiet_pattern(&self, budget: &Budget) -> bool {
        self.minimisers(budget).is_ok_and(<[_]>::is_empty)
    }

    /// About the most nanoseconds that minimising can take.
    pub fn most_work(&self, budget: &Budget) -> Result<f64, Stop> {
        Ok(self.minimisers(budget)?.iter().map(Minimiser::most_work).sum())
    }

    fn minimisers(&self, budget: &Budget) -> Result<&[Minimiser], Stop> {
        let prepare = || {
            let Quiet { blocks, memory } = Quiet::new(&self.problem, &self.equations, budget)?;
            Ok((blocks.into_iter().map(Minimiser::new).collect(), memory))
        };
        // One start's allowance running out is no reason to give up on the next.
        let prepared = if budget.has_allowance() && self.minimisers.get().is_none() {
            let made = prepare()?;
            self.minimisers.get_or_init(|| Ok(made))
        } else {
            self.minimisers.get_or_init(prepare)
        };
        prepared.as_ref().map(|(minimisers, _)| &minimisers[..]).map_err(|&stop| stop)
    }

    /// The cheapest solution. With `listed`, also the first so many of all the cheapest.
    pub fn solve(&self, start: &[u32], listed: Option<usize>, budget: &Budget) -> (Outcome, Vec<Solution>) {
        match self.equations.solve(start) {
            Ok(residues) => self.cheapest(residues, listed, budget),
            Err(certificate) => (Outcome::Unsolvable(Some(certificate)), Vec::new()),
        }
    }

    /// The same, given any solution of the equations.
    pub fn cheapest(&self, mut residues: Vec<u64>, listed: Option<usize>, budget: &Budget) -> (Outcome, Vec<Solution>) {
        let rules = self.problem.rules();
        let mut total = Total::default();
        rules.iter().zip(&residues).for_each(|(rule, &residue)| total.count_in(rule.price(residue)));
        let mut lists = Vec::new();
        let searched = if total.best() == Some(0) {
            Ok(true)
        } else {
            self.minimise(&mut residues, &mut total, listed, &mut lists, budget)
        };
        let counts = residues.into_iter().zip(rules).map(|(residue, rule)| rule.count(residue));
        let best = total.best().map(|cost| Solution::from_counts(cost, counts.collect()));
        let all = searched.and_then(|is_solvable| match (&best, listed) {
            (Some(best), Some(most)) if is_solvable => combine(best, &lists, most, budget).map(Some),
            _ => Ok(is_solvable.then(Vec::new)),
        });
        match all {
            Ok(Some(all)) => (Outcome::exhausted(best), all),
            Ok(None) => (Outcome::Unsolvable(None), Vec::new()),
            Err(stop) => (Outcome::stopped(stop, best, total.lower_bound), Vec::new()),
        }
    }

    /// Improves `residues` block by block. Returns whether the caps allow any solution.
    fn minimise<'s>(
        &'s self,
        residues: &mut [u64],
        total: &mut Total,
        listed: Option<usize>,
        lists: &mut Vec<(&'s Block, Found)>,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let (minimisers, rules) = (self.minimisers(budget)?, self.problem.rules());
        let prices = |residues: &[u64], switch: u32| rules[switch as usize].price(residues[switch as usize]);
        // A switch that no quiet pattern presses has the same count in every solution.
        let mut settled = Total { ..*total };
        for &switch in minimisers.iter().flat_map(|minimiser| &minimiser.block.switches) {
            settled.count_out(prices(residues, switch));
        }
        let Some(settled_cost) = settled.best() else { return Ok(false) };
        total.lower_bound = settled_cost;
        for minimiser in minimisers {
            let switches = &minimiser.block.switches;
            switches.iter().for_each(|&switch| total.count_out(prices(residues, switch)));
            let offset: Vec<u64> = switches.iter().map(|&switch| residues[switch as usize]).collect();
            let (found, ended) = minimiser.run(&offset, listed, (total.best(), total.lower_bound), budget);
            for (&switch, &residue) in switches.iter().zip(found.best.iter().flatten()) {
                residues[switch as usize] = residue;
            }
            switches.iter().for_each(|&switch| total.count_in(prices(residues, switch)));
            total.lower_bound += found.lower_bound;
            ended?;
            if found.best.is_none() {
                return Ok(false);
            }
            if listed.is_some() {
                lists.push((&minimiser.block, found));
            }
        }
        Ok(true)
    }
}

/// The first `most` ways to take one cheapest choice from each block, in lexicographic order.
fn combine(any: &Solution, lists: &[(&Block, Found)], most: usize, budget: &Budget) -> Result<Vec<Solution>, Stop> {
    let mut all = vec![any.presses().to_vec()];
    let (mut memory, mut meter) = (budget.empty_reservation(), budget.meter());
    for (block, found) in lists {
        let mut next = Vec::new();
        for (rank, counts) in all.iter().enumerate() {
            // The order respects each side's own, so (rank + 1) × (index + 1) pairs come no later.
            for choice in found.cheapest.iter().take(most / (rank + 1)) {
                memory.cover((all.len() + next.len() + 1) * (96 + size_of_val(&counts[..])))?;
                meter.tick(counts.len())?;
                let mut counts = counts.clone();
                block.switches.iter().zip(choice).for_each(|(&switch, &count)| counts[switch as usize] = count);
                next.push(counts);
            }
        }
        next.sort_unstable();
        next.truncate(most);
        all = next;
    }
    Ok(all.into_iter().map(|counts| Solution::from_counts(any.cost(), counts)).collect())
}
