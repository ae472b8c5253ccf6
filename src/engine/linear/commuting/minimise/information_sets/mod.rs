//! For many spare switches, at any modulus: enumeration by rising cost over disjoint information
//! sets, after Brouwer and Zimmermann.
//!
//! Why the bound is right: an information set is a set of switches whose counts can be chosen at
//! will, and then fix the others (up to a few free patterns, which are all tried). Level `w` of a
//! set is all solutions that cost `w` on it. A solution that none of the finished levels held
//! costs more than the last finished level on every set. The sets are disjoint, so those amounts
//! add up. Each step does whichever level is smallest, until the sum meets the best cost.

mod lanes;
mod level;
mod partition;
mod set;

use std::sync::{Arc, Mutex, PoisonError};

use num_integer::Integer;

use super::super::quiet::Block;
use super::incumbent::Incumbent;
use crate::budget::Stop;
use lanes::{Bits, Lanes, Residues};
use partition::Partition;
use set::{Set, Sizes};

/// Costs are counted in levels, and tables grow with their number.
const MOST_LEVELS: usize = 1 << 12;

/// The sets of one block, each made when a search first has use for it.
pub(super) struct InformationSets(Box<dyn AnyLanes>);

trait AnyLanes: Send + Sync {
    fn search(&self, block: &Block, offset: &[u64], incumbent: &Incumbent, rival: f64) -> Result<(), Stop>;
}

struct Sets<L: Lanes> {
    /// The cost of one level. Prices are rounded down to it, which keeps every bound a lower one.
    unit: u64,
    made: Mutex<(Partition, Vec<Arc<Set<L>>>)>,
}

impl InformationSets {
    pub fn new(block: &Block) -> Option<Self> {
        let mut costs: Vec<u64> = block.rules.iter().map(|rule| rule.cost).collect();
        costs.sort_unstable();
        let common = costs.iter().fold(0, |common, cost| cost.gcd(&common));
        let unit = common.max(costs[0].min(costs[costs.len() / 2] / 8));
        let longest = block.rules.iter().map(|rule| rule.period).max()?;
        let typical_cost = block.rules.iter().map(|rule| rule.dearest() / unit).sum::<u64>() / 3;
        let is_plain_binary = block.rules.iter().all(|rule| rule.period == 2 && rule.cost == unit && !rule.is_capped());
        fn boxed<L: Lanes>(unit: u64) -> Option<InformationSets> {
            Some(InformationSets(Box::new(Sets::<L> { unit, made: Mutex::default() })))
        }
        match longest {
            _ if is_plain_binary => boxed::<Bits>(unit),
            ..=128 if typical_cost < 255 => boxed::<Residues<u8>>(unit),
            ..=32_768 => boxed::<Residues<u16>>(unit),
            _ => None,
        }
    }

    /// Runs until the incumbent is settled, or until a rival method with that much work is the
    /// better bet.
    pub fn search(&self, block: &Block, offset: &[u64], incumbent: &Incumbent, rival: f64) -> Result<(), Stop> {
        self.0.search(block, offset, incumbent, rival)
    }
}

impl<L: Lanes> Sets<L> {
    fn get(&self, index: usize, block: &Block, incumbent: &Incumbent) -> Result<Option<Arc<Set<L>>>, Stop> {
        let (partition, sets) = &mut *self.made.lock().unwrap_or_else(PoisonError::into_inner);
        if index == sets.len()
            && let Some(basis) = partition.next(block, incumbent.budget)?
        {
            sets.push(Arc::new(Set::new(block, &basis, self.unit, incumbent.budget)?));
        }
        Ok(sets.get(index).cloned())
    }
}

/// How far one search has got with one set.
struct Progress<L: Lanes> {
    set: Arc<Set<L>>,
    sizes: Sizes,
    /// Every level below this one is done.
    level: usize,
}

impl<L: Lanes> Progress<L> {
    fn work_of(&mut self, level: usize) -> f64 {
        let fixed = 1e3 + 20.0 * self.set.lanes.bytes() as f64;
        if level >= MOST_LEVELS {
            f64::INFINITY
        } else {
            fixed + self.sizes.of(&self.set, level) * self.set.lanes.bytes() as f64 / 40.0
        }
    }
}

impl<L: Lanes> AnyLanes for Sets<L> {
    fn search(&self, block: &Block, offset: &[u64], incumbent: &Incumbent, rival: f64) -> Result<(), Stop> {
        // Making a set counts as work even where an earlier start made it, or the answer to a start
        // would depend on the ones before it.
        let making = Partition::work(block);
        let mut progress: Vec<Progress<L>> = Vec::new();
        let (mut spent, mut may_be_more) = (0.0, true);
        while !incumbent.is_settled() {
            let next_levels = progress.iter_mut().map(|each| each.work_of(each.level)).enumerate();
            let (index, work) = next_levels.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f64::INFINITY));
            let makes_set = may_be_more && making < work;
            spent += if makes_set { making } else { work };
            let has_had_its_chance = spent > rival / 16.0 && self.work_left(block, &mut progress, incumbent) > rival;
            if has_had_its_chance || spent >= 2.0 * rival {
                break;
            }
            if makes_set {
                let set = self.get(progress.len(), block, incumbent)?;
                may_be_more = set.is_some();
                progress.extend(set.map(|set| Progress { set, sizes: Sizes::default(), level: 0 }));
                continue;
            }
            let Progress { set, sizes, level } = &mut progress[index];
            level::search(set, sizes, *level, self.unit, offset, incumbent)?;
            *level += 1;
            let has_seen_all = *level as u64 > set.last_level;
            let levels: u64 = progress.iter().map(|each| each.level as u64).sum();
            incumbent.raise(if has_seen_all { u64::MAX } else { levels.saturating_mul(self.unit) });
        }
        Ok(())
    }
}

impl<L: Lanes> Sets<L> {
    /// An estimate that takes every set that the switches have room for to be like the first.
    fn work_left(&self, block: &Block, progress: &mut [Progress<L>], incumbent: &Incumbent) -> f64 {
        let Some(first) = progress.first_mut() else { return f64::INFINITY };
        let sets = (block.rules.len() / block.group.generators.len()).max(1) as u64;
        let levels = (incumbent.ceiling(usize::MAX) / self.unit).div_ceil(sets).min(first.set.last_level + 1);
        let one_set: f64 = (0..levels.min(MOST_LEVELS as u64 + 1)).map(|level| first.work_of(level as usize)).sum();
        sets as f64 * (Partition::work(block) + one_set)
    }
}
