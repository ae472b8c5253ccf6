//! The cheapest of one solution plus any quiet pattern of a block.
//!
//! Every method here is exact. They differ in what they are fast at, and are chosen by estimates
//! of their work, in rough nanoseconds.

mod enumerate;
mod incumbent;
mod information_sets;
mod supports;
#[cfg(test)]
mod tests;
mod trellis;
mod walsh;

use std::sync::OnceLock;

use super::quiet::Block;
use crate::algebra::add_mod;
use crate::budget::{Budget, Stop};
pub(super) use incumbent::Found;
use incumbent::Incumbent;
use information_sets::InformationSets;

/// Below this, setting up a cleverer method takes longer than trying every pattern.
const TRIVIAL: f64 = 2e4;
/// Above this, a limit may well cut the search short, so a good solution and bound come first.
const LONG: f64 = 1e10;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    Enumerate,
    Walsh,
    Supports,
    Trellis,
}

pub(super) struct Minimiser {
    pub block: Block,
    closing: enumerate::Closing,
    information_sets: OnceLock<Option<InformationSets>>,
}

impl Minimiser {
    pub fn new(block: Block) -> Self {
        Minimiser { closing: enumerate::Closing::new(&block.group), block, information_sets: OnceLock::new() }
    }

    /// About the most work that any start can take.
    pub fn most_work(&self) -> f64 {
        [walsh::work(&self.block), trellis::work(&self.block)]
            .into_iter()
            .flatten()
            .fold(enumerate::work(&self.block), f64::min)
    }

    /// `elsewhere` is the best cost and the lower bound outside this block, for progress reports.
    pub fn run(
        &self,
        offset: &[u64],
        listed: Option<usize>,
        elsewhere: (Option<u64>, u64),
        budget: &Budget,
    ) -> (Found, Result<(), Stop>) {
        let incumbent = Incumbent::new(&self.block, listed, elsewhere, budget);
        let ended = incumbent.offer(offset, 0).and_then(|()| self.search(offset, &incumbent));
        incumbent.finish(ended)
    }

    fn search(&self, offset: &[u64], incumbent: &Incumbent) -> Result<(), Stop> {
        let block = &self.block;
        if enumerate::work(block) > TRIVIAL {
            let rival = self.best_method(incumbent).1;
            if rival > LONG {
                self.bound_by_classes(offset, incumbent);
                walsh::polish(block, incumbent)?;
            }
            // The work of information sets depends on the start: a cheap solution is found and
            // proved early however hard the wiring. So they go first, and give way if they must.
            if let Some(sets) = self.information_sets.get_or_init(|| InformationSets::new(block)) {
                match sets.search(block, offset, incumbent, rival) {
                    Err(Stop::Memory) if rival <= LONG => {}
                    ended => ended?,
                }
            }
        }
        if incumbent.is_settled() {
            return Ok(());
        }
        self.search_by(self.best_method(incumbent).0, offset, incumbent)
    }

    fn search_by(&self, method: Method, offset: &[u64], incumbent: &Incumbent) -> Result<(), Stop> {
        incumbent.begin_round();
        match method {
            Method::Enumerate => enumerate::search(&self.block.group, &self.closing, offset, incumbent, 1),
            Method::Walsh => walsh::search(&self.block, &self.block.group.generators, offset, incumbent),
            Method::Trellis => trellis::search(&self.block, offset, incumbent),
            Method::Supports => supports::search(&self.block, offset, incumbent),
        }
    }

    fn best_method(&self, incumbent: &Incumbent) -> (Method, f64) {
        let mut best = (Method::Enumerate, enumerate::work(&self.block));
        if best.1 > TRIVIAL {
            let rivals = [
                (Method::Walsh, walsh::work(&self.block)),
                (Method::Supports, supports::work(&self.block, incumbent)),
                (Method::Trellis, trellis::work(&self.block)),
            ];
            for (method, work) in rivals {
                best = work.filter(|&work| work <= best.1).map_or(best, |work| (method, work));
            }
        }
        best
    }

    /// A quiet pattern shifts all switches of a class alike, so each class costs at least what its
    /// best shift costs.
    fn bound_by_classes(&self, offset: &[u64], incumbent: &Incumbent) {
        let least = |class: &Vec<usize>| {
            let rule = self.block.rules[class[0]];
            let shifted = |shift| {
                class.iter().map(|&column| rule.price(add_mod(offset[column], shift, rule.period))).sum::<Option<u64>>()
            };
            (rule.period <= 64).then(|| (0..rule.period).filter_map(shifted).min())?
        };
        incumbent.raise(self.block.classes().iter().filter_map(least).sum());
    }
}
