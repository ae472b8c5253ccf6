//! The least costs of a whole wiring, put together from those of its blocks.
//!
//! No quiet pattern joins two blocks, and a switch that is in no block has the same count in every
//! solution of a start. So costs add up, and numbers of starts multiply.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::count::product;
use super::start::start_solved_by;
use super::survey::{Costs, Survey, goal_count};
use crate::budget::{Budget, Stop};
use crate::engine::linear::Block;
use crate::model::Rule;

/// Each least cost that occurs, rising, with its number of starts.
pub(super) type StartsByCost = Vec<(u64, BigUint)>;

/// The least costs over one block. Witnesses are residues of its switches.
pub(super) struct BlockCosts {
    pub solvable: BigUint,
    pub worst: u64,
    pub hardest: Vec<u64>,
    /// Presses that no solution within the caps can stand in for.
    pub unsolvable: Option<Vec<u64>>,
    /// `None` from a method that doesn't count.
    pub starts_by_cost: Option<StartsByCost>,
}

impl Survey<'_> {
    /// `blocks` must be all that the survey's quiet patterns have.
    pub(super) fn combine_blocks(&self, blocks: &[(&Block, BlockCosts)], longest: u64) -> Result<Costs, Stop> {
        let goals = goal_count(&self.equations.as_ref().ok_or(Stop::Work)?.problem);
        let rules = self.puzzle.rules();
        let mut hardest: Vec<u64> = rules.iter().map(|rule| rule.choice(rule.choice_count() - 1)).collect();
        let mut is_alone: Vec<bool> = rules.iter().map(|rule| rule.period > 1).collect();
        let mut worst = 0;
        let mut solvable = goals.clone();
        for (block, costs) in blocks {
            for (&switch, &residue) in block.switches.iter().zip(&costs.hardest) {
                hardest[switch as usize] = residue;
                is_alone[switch as usize] = false;
            }
            worst += costs.worst;
            solvable *= &costs.solvable;
        }
        let alone: Vec<usize> = (0..rules.len()).filter(|&switch| is_alone[switch]).collect();
        worst += alone.iter().map(|&switch| rules[switch].max_cost()).sum::<u64>();
        solvable *= product(alone.iter().map(|&switch| rules[switch].choice_count()));

        let histogram = self.reserve_histogram(worst, longest, &solvable).and_then(|_memory| {
            let mut histogram = vec![goals];
            for (_, costs) in blocks {
                histogram = convolve(&histogram, costs.starts_by_cost.as_ref().ok_or(Stop::Work)?, self.budget)?;
            }
            for &switch in &alone {
                histogram = convolve(&histogram, &counts_by_cost(&rules[switch]), self.budget)?;
            }
            Ok(histogram)
        });
        let start = |residues: Vec<u64>| start_solved_by(self.puzzle, self.target, &residues, |_| 0);
        let unsolvable = beyond_caps(rules, blocks, &alone).map(start);
        Ok(Costs { solvable, worst, hardest: start(hardest), unsolvable, histogram })
    }
}

/// Residues of all switches whose effect no presses within the caps have, if there are any.
fn beyond_caps(rules: &[Rule], blocks: &[(&Block, BlockCosts)], alone: &[usize]) -> Option<Vec<u64>> {
    let mut residues = vec![0; rules.len()];
    for (block, costs) in blocks {
        if let Some(unsolvable) = &costs.unsolvable {
            for (&switch, &residue) in block.switches.iter().zip(unsolvable) {
                residues[switch as usize] = residue;
            }
            return Some(residues);
        }
    }
    let &capped = alone.iter().find(|&&switch| rules[switch].is_capped())?;
    residues[capped] = rules[capped].most_presses() + 1;
    Some(residues)
}

/// The counts that a switch allows, by what they cost.
fn counts_by_cost(rule: &Rule) -> StartsByCost {
    // A switch that turns by any amount may have billions of counts, all at one price.
    if rule.max_cost() == rule.cost {
        return vec![(0, BigUint::one()), (rule.cost, (rule.choice_count() - 1).into())];
    }
    let prices = (0..rule.choice_count()).filter_map(|choice| rule.price(rule.choice(choice)));
    prices.map(|price| (price, BigUint::one())).collect()
}

/// The histogram of a sum of two independent costs.
fn convolve(dense: &[BigUint], sparse: &StartsByCost, budget: &Budget) -> Result<Vec<BigUint>, Stop> {
    let max_cost = sparse.last().map_or(0, |&(cost, _)| cost as usize);
    let mut sums = vec![BigUint::zero(); dense.len() + max_cost];
    let mut meter = budget.meter();
    for (cost, count) in sparse {
        meter.tick(8 * dense.len())?;
        for (sum, other) in sums[*cost as usize..].iter_mut().zip(dense) {
            *sum += other * count;
        }
    }
    Ok(sums)
}
