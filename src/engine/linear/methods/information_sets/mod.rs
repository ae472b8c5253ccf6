//! For many spare switches, at any modulus: enumeration by rising cost over disjoint information
//! sets.
//!
//! Why the bound is right: an information set is a set of switches whose counts can be chosen at
//! will, and then fix the others (up to a few free patterns, which are all tried). Level `w` of a
//! set is all solutions that cost `w` on it. A solution that none of the finished levels held
//! costs more than the last finished level on every set. The sets are disjoint, so those amounts
//! add up. Each step does whichever level is smallest, until the sum meets the best cost.
//!
//! This is the Brouwer–Zimmermann algorithm, on a coset: M. Grassl, "Searching for linear codes with large
//! minimum distance", in Discovering Mathematics with Magma, Springer, 2006.

mod lanes;
mod level;
mod nibbles;
mod partition;
mod set;

use std::sync::{Arc, Mutex, PoisonError};

use num_integer::Integer;

use crate::budget::Stop;
use crate::engine::linear::portfolio::{Account, Incumbent, Method};
use crate::engine::linear::system::Block;
use lanes::{Bits, Lanes, Residues};
use nibbles::Nibbles;
use partition::{Basis, Partition};
use set::{Set, Sizes};

/// Costs are counted in levels, and tables grow with their number.
const MAX_LEVELS: usize = 1 << 12;

/// The sets of one block, each made when a search first has use for it.
pub(super) struct InformationSets(Box<dyn AnyLanes>);

trait AnyLanes: Send + Sync {
    fn method<'a>(&'a self, block: &'a Block, offset: &'a [u64]) -> Box<dyn Method + 'a>;
}

struct Sets<L: Lanes> {
    /// The cost of one level. Prices are rounded down to it, which keeps every bound a lower one.
    unit: u64,
    made: Mutex<Made<L>>,
}

struct Made<L: Lanes> {
    partition: Partition,
    /// The basis of the next set, which waits here if a limit stops its packing.
    unpacked: Option<Basis>,
    sets: Vec<Arc<Set<L>>>,
}

impl InformationSets {
    pub fn new(block: &Block) -> Option<Self> {
        let mut costs: Vec<u64> = block.rules.iter().map(|rule| rule.cost).collect();
        costs.sort_unstable();
        let common = costs.iter().fold(0, |common, cost| cost.gcd(&common));
        let unit = common.max(costs[0].min(costs[costs.len() / 2] / 8));
        let longest = block.rules.iter().map(|rule| rule.period).max()?;
        let max_cost: u64 = block.rules.iter().map(|rule| rule.max_cost() / unit).sum();
        // Sums saturate. With caps, a saturated sum has to mean that one is broken.
        let has_caps = block.rules.iter().any(|rule| rule.is_capped());
        let fits_a_byte = if has_caps { max_cost < 255 } else { max_cost / 3 < 255 };
        let is_plain_binary = block.rules.iter().all(|rule| rule.period == 2 && rule.cost == unit && !rule.is_capped());
        fn boxed<L: Lanes>(unit: u64) -> Option<InformationSets> {
            Some(InformationSets(Box::new(Sets::<L>::new(unit))))
        }
        match longest {
            _ if is_plain_binary => boxed::<Bits>(unit),
            _ if fits_a_byte && longest <= nibbles::VALUES as u64 => boxed::<Nibbles>(unit),
            ..=128 if fits_a_byte => boxed::<Residues<u8>>(unit),
            ..=32_768 => boxed::<Residues<u16>>(unit),
            _ => None,
        }
    }

    pub fn method<'a>(&'a self, block: &'a Block, offset: &'a [u64]) -> Box<dyn Method + 'a> {
        self.0.method(block, offset)
    }
}

impl<L: Lanes> Sets<L> {
    fn new(unit: u64) -> Self {
        Sets { unit, made: Mutex::new(Made { partition: Partition::default(), unpacked: None, sets: Vec::new() }) }
    }

    fn get(&self, index: usize, block: &Block, incumbent: &Incumbent) -> Result<Option<Arc<Set<L>>>, Stop> {
        let Made { partition, unpacked, sets } = &mut *self.made.lock().unwrap_or_else(PoisonError::into_inner);
        if index == sets.len() {
            if unpacked.is_none() {
                *unpacked = partition.next(block, incumbent.budget)?;
            }
            if let Some(basis) = unpacked {
                sets.push(Arc::new(Set::new(block, basis, self.unit, incumbent.budget)?));
                *unpacked = None;
            }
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
        // A level has a table for each lower cost. At a large modulus that outweighs its few solutions.
        let fixed = 66.0 + self.set.lanes.bytes() as f64 / 0.75 + 16.0 * level as f64;
        if level >= MAX_LEVELS {
            f64::INFINITY
        } else {
            fixed + self.sizes.of(&self.set, level) * self.set.lanes.bytes() as f64 / 600.0
        }
    }
}

impl<L: Lanes> AnyLanes for Sets<L> {
    fn method<'a>(&'a self, block: &'a Block, offset: &'a [u64]) -> Box<dyn Method + 'a> {
        let next_set_work = Partition::work_of_first(block);
        Box::new(SetSearch { sets: self, block, offset, progress: Vec::new(), next_set_work })
    }
}

/// Each step makes a set, or does one level of a set.
struct SetSearch<'a, L: Lanes> {
    sets: &'a Sets<L>,
    block: &'a Block,
    offset: &'a [u64],
    progress: Vec<Progress<L>>,
    /// Infinite once there are no more sets. It is charged even where an earlier start made the set,
    /// or the answer to a start would depend on the ones before it.
    next_set_work: f64,
}

impl<L: Lanes> SetSearch<'_, L> {
    fn add_set(&mut self, incumbent: &Incumbent) -> Result<(), Stop> {
        match self.sets.get(self.progress.len(), self.block, incumbent)? {
            Some(set) => {
                self.progress.push(Progress { set, sizes: Sizes::default(), level: 0 });
                self.next_set_work = Partition::work(self.block);
            }
            None => self.next_set_work = f64::INFINITY,
        }
        Ok(())
    }

    fn do_level(&mut self, index: usize, incumbent: &Incumbent) -> Result<(), Stop> {
        let Progress { set, sizes, level } = &mut self.progress[index];
        level::search(set, sizes, *level, self.sets.unit, self.offset, incumbent)?;
        *level += 1;
        if *level as u64 > set.last_level {
            incumbent.raise(u64::MAX);
        }
        let levels: u64 = self.progress.iter().map(|each| each.level as u64).sum();
        incumbent.raise(levels.saturating_mul(self.sets.unit));
        Ok(())
    }
}

impl<L: Lanes> Method for SetSearch<'_, L> {
    fn name(&self) -> &'static str {
        "information-sets"
    }

    /// Takes every set that the switches have room for to be like the first.
    fn work_left(&mut self, incumbent: &Incumbent) -> f64 {
        let Some(first) = self.progress.first_mut() else { return self.next_set_work };
        let sets = (self.block.rules.len() / self.block.group.generators.len()).max(1) as u64;
        let levels = (incumbent.ceiling(usize::MAX) / self.sets.unit).div_ceil(sets).min(first.set.last_level + 1);
        // Sizing a level is work too, so those far ahead are taken to be like the last one sized.
        let horizon = levels.min(4 * first.level as u64 + 32) as usize;
        let mut one_set: f64 = (0..horizon).map(|level| first.work_of(level)).sum();
        if levels > horizon as u64 {
            one_set += (levels - horizon as u64) as f64 * first.work_of(horizon);
        }
        sets as f64 * (Partition::work(self.block) + one_set)
    }

    fn take_turn(&mut self, account: &mut Account, incumbent: &Incumbent) -> Result<(), Stop> {
        while !incumbent.is_settled() {
            let next_levels = self.progress.iter_mut().map(|each| each.work_of(each.level)).enumerate();
            let (index, level_work) = next_levels.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f64::INFINITY));
            if !account.try_charge(level_work.min(self.next_set_work) as u64) {
                break;
            }
            if self.next_set_work < level_work {
                self.add_set(incumbent)?;
            } else {
                self.do_level(index, incumbent)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::{Budget, Limits};
    use crate::engine::linear::system::{Equations, Quiet};
    use crate::file::PuzzleFile;
    use crate::problem::Problem;

    #[test]
    fn a_stop_loses_no_set() {
        let file = PuzzleFile::parse("modulus = 2\n[grid]\nrows = 19\ncolumns = 19").unwrap();
        let Problem::Commuting(problem) = Problem::new(file.puzzle(), file.target()) else { panic!("order matters") };
        let budget = Budget::new(&Limits::default());
        let quiet = Quiet::new(&Equations::new(&problem, &budget).unwrap(), &budget).unwrap();
        let block = &quiet.blocks[0];
        let first_set = |sets: &Sets<Bits>, budget: &Budget| {
            let set = sets.get(0, block, &Incumbent::new(&block.rules, None, (None, 0), budget))?;
            Ok::<_, Stop>(set.map(|set| set.others.clone()))
        };
        let counted = budget.allowing(1 << 40);
        let expected = first_set(&Sets::new(1), &counted);
        let mut stops_in_packing = 0;
        for work in (0..20).map(|power| 1 << power).chain([counted.spent() - 1]) {
            let sets = Sets::new(1);
            let was_stopped = first_set(&sets, &budget.allowing(work)).is_err();
            stops_in_packing += usize::from(was_stopped && sets.made.lock().unwrap().unpacked.is_some());
            assert_eq!(first_set(&sets, &budget), expected, "after {work}");
        }
        assert!(stops_in_packing > 0);
    }
}
