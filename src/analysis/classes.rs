//! The least costs of all starts, without visiting them, for one block of few quiet patterns.
//!
//! Switches that every quiet pattern presses alike form a class. What a list of counts costs, and
//! what it costs with any quiet pattern added, depends only on how many switches of each class
//! have each count. So it is enough to go through those combinations, each weighted by the number
//! of lists that it stands for. Every start is met once for each quiet pattern.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::blocks::{BlockCosts, StartsByCost};
use crate::algebra::add_mod;
use crate::budget::{Budget, Meter, Reservation, Stop};
use crate::engine::linear::Block;
use crate::model::Rule;

const FORBIDDEN: u64 = u64::MAX;
const MAX_PATTERNS: f64 = 4096.0;

/// One way to share out counts within a class.
struct Mix {
    /// Each residue that occurs, and how many switches have it.
    runs: Vec<(u64, usize)>,
    lists: BigUint,
    /// With each quiet pattern added.
    costs: Vec<u64>,
}

/// About the work of [`costs`]. Infinite if there are too many quiet patterns to list.
pub(super) fn work(block: &Block) -> f64 {
    if block.group.size() > MAX_PATTERNS {
        return f64::INFINITY;
    }
    // A mix is a multiset of residues, so their number is a binomial coefficient.
    let mix_count = |class: &Vec<usize>| {
        let period = block.rules[class[0]].period as f64;
        (1..=class.len()).map(|taken| (period - 1.0 + taken as f64) / taken as f64).product::<f64>()
    };
    let combinations: f64 = block.classes().iter().map(mix_count).product();
    combinations * (block.group.size() + 16.0 + block.rules.len() as f64 / 32.0)
}

pub(super) fn costs(block: &Block, budget: &Budget) -> Result<BlockCosts, Stop> {
    let mut memory = budget.reserve(8 * block.rules.len() * block.group.size() as usize)?;
    let mut meter = budget.meter();
    let patterns = block.group.elements();
    let classes = block.classes();
    let mut mixes = Vec::new();
    for class in &classes {
        let shifts = patterns.iter().map(|pattern| pattern[class[0]]).collect();
        let mut mixer =
            Mixer { rule: block.rules[class[0]], shifts, runs: Vec::new(), mixes: Vec::new(), memory: &mut memory };
        mixer.share(0, class.len(), BigUint::from(1_u32), &mut meter)?;
        mixes.push(mixer.mixes);
    }
    let mut combiner = Combiner { mixes: &mixes, chosen: Vec::new(), totals: BTreeMap::new(), memory, meter };
    combiner.combine(&vec![0; patterns.len()], &BigUint::from(1_u32))?;

    let residues = |chosen: &[usize]| {
        let mut residues = vec![0; block.rules.len()];
        for ((class, mixes), &choice) in classes.iter().zip(&mixes).zip(chosen) {
            let shared = mixes[choice].runs.iter().flat_map(|&(residue, times)| std::iter::repeat_n(residue, times));
            for (&column, residue) in class.iter().zip(shared) {
                residues[column] = residue;
            }
        }
        residues
    };
    let unsolvable = combiner.totals.remove(&FORBIDDEN).map(|(_, chosen)| residues(&chosen));
    let costliest = combiner.totals.last_key_value().map(|(&cost, (_, chosen))| (cost, residues(chosen)));
    let (worst, hardest) = costliest.unwrap_or_default();
    let starts_by_cost: StartsByCost =
        combiner.totals.into_iter().map(|(cost, (lists, _))| (cost, lists / patterns.len())).collect();
    let solvable = starts_by_cost.iter().map(|(_, starts)| starts).sum();
    Ok(BlockCosts { solvable, worst, hardest, unsolvable, starts_by_cost: Some(starts_by_cost) })
}

/// Lists the mixes of one class.
struct Mixer<'a> {
    rule: Rule,
    /// What each quiet pattern adds to the class.
    shifts: Vec<u64>,
    runs: Vec<(u64, usize)>,
    mixes: Vec<Mix>,
    memory: &'a mut Reservation,
}

impl Mixer<'_> {
    /// Gives the `left` switches residues from `first` up, in every way.
    fn share(&mut self, first: u64, left: usize, lists: BigUint, meter: &mut Meter) -> Result<(), Stop> {
        if left == 0 {
            let cost = |&shift: &u64| {
                let price = |&(residue, times): &(u64, usize)| {
                    Some(self.rule.price(add_mod(residue, shift, self.rule.period))? * times as u64)
                };
                self.runs.iter().map(price).sum::<Option<u64>>().unwrap_or(FORBIDDEN)
            };
            meter.tick(self.shifts.len())?;
            self.memory.grow(192 + 8 * self.shifts.len() + 16 * self.runs.len() + lists.bits() as usize / 8)?;
            self.mixes.push(Mix { costs: self.shifts.iter().map(cost).collect(), runs: self.runs.clone(), lists });
            return Ok(());
        }
        for residue in first..self.rule.period {
            // The last residue has to take all that are left.
            let least = if residue + 1 == self.rule.period { left } else { 1 };
            let mut lists = lists.clone();
            for times in least..=left {
                if least == 1 {
                    lists = lists * (left + 1 - times) / times;
                }
                self.runs.push((residue, times));
                self.share(residue + 1, left - times, lists.clone(), meter)?;
                self.runs.pop();
            }
        }
        Ok(())
    }
}

/// Goes through every combination of one mix from each class.
struct Combiner<'a> {
    mixes: &'a [Vec<Mix>],
    chosen: Vec<usize>,
    /// For each least cost, the number of lists and the first combination.
    totals: BTreeMap<u64, (BigUint, Vec<usize>)>,
    memory: Reservation,
    meter: Meter<'a>,
}

impl Combiner<'_> {
    /// `costs` are those of the mixes chosen so far with each quiet pattern added, which stand for so
    /// many `lists` of counts.
    fn combine(&mut self, costs: &[u64], lists: &BigUint) -> Result<(), Stop> {
        let Some(mixes) = self.mixes.get(self.chosen.len()) else {
            let least = costs.iter().copied().fold(FORBIDDEN, u64::min);
            match self.totals.get_mut(&least) {
                Some(total) => total.0 += lists,
                None => {
                    self.memory.grow(128 + 8 * self.chosen.len() + lists.bits() as usize / 4)?;
                    self.totals.insert(least, (lists.clone(), self.chosen.clone()));
                }
            }
            return self.meter.tick(costs.len() + 16);
        };
        let mut sums = costs.to_vec();
        for (index, mix) in mixes.iter().enumerate() {
            for ((sum, cost), &added) in sums.iter_mut().zip(costs).zip(&mix.costs) {
                *sum = cost.saturating_add(added);
            }
            self.chosen.push(index);
            self.combine(&sums, &(lists * &mix.lists))?;
            self.chosen.pop();
        }
        Ok(())
    }
}
