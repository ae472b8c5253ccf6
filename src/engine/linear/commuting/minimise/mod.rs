//! Methods that find the cheapest of one solution plus any quiet pattern of a block.
//!
//! They differ in what they are fast at, so they take turns in the portfolio. Each counts its own
//! work, in rough nanoseconds, in a way that depends neither on threads nor on earlier starts.

mod account;
mod class_bound;
mod cut;
mod enumerate;
mod incumbent;
mod information_sets;
mod supports;
#[cfg(test)]
mod tests;
mod trellis;
mod walsh;

use std::sync::OnceLock;

use super::portfolio::Method;
use super::quiet::Block;
use crate::budget::Stop;
use account::Account;
use class_bound::ClassBound;
use cut::Cut;
use enumerate::{Enumeration, FinalColumns};
pub(super) use incumbent::{Found, Incumbent};
use information_sets::InformationSets;
use supports::Supports;
use trellis::Trellis;
use walsh::{Groups, LocalSearch, Walsh};

/// Below this work, setting up a cleverer method takes longer than trying every pattern.
const TRIVIAL: f64 = 2e4;

/// A block, and what its methods keep from one start to the next.
pub(super) struct Minimiser {
    pub block: Block,
    final_columns: FinalColumns,
    kept: OnceLock<Box<Kept>>,
}

/// Trivial blocks, of which there may be a million, have no use for this.
struct Kept {
    information_sets: Option<InformationSets>,
    checks: supports::KeptChecks,
    partition: walsh::KeptPartition,
    split: cut::KeptSplit,
}

fn boxed<'a>(method: impl Method + 'a) -> Box<dyn Method + 'a> {
    Box::new(method)
}

/// What `cell` holds, made now if need be. One start's being stopped is not held against the next.
fn keep<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, Stop>) -> Result<&T, Stop> {
    match cell.get() {
        Some(kept) => Ok(kept),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

impl Minimiser {
    pub fn new(block: Block) -> Self {
        Minimiser { final_columns: FinalColumns::new(&block.group), block, kept: OnceLock::new() }
    }

    /// Whether [`Minimiser::enumerate`] is quicker than any portfolio.
    pub fn is_trivial(&self) -> bool {
        enumerate::work(&self.block) <= TRIVIAL
    }

    /// Settles `incumbent` by enumeration alone. `offset` is any solution, as residues.
    pub fn enumerate(&self, offset: &[u64], incumbent: &Incumbent) -> Result<(), Stop> {
        incumbent.begin_round();
        self.enumeration(offset).take_turn(f64::INFINITY, incumbent)
    }

    /// The methods that apply, ready for their first turns. `offset` is any solution, as residues.
    pub fn methods<'a>(&'a self, offset: &'a [u64]) -> Vec<Box<dyn Method + 'a>> {
        self.named_methods(offset).into_iter().filter_map(|(_, method)| method).collect()
    }

    /// The names let tests force one method.
    fn named_methods<'a>(&'a self, offset: &'a [u64]) -> Vec<(&'static str, Option<Box<dyn Method + 'a>>)> {
        let block = &self.block;
        let kept = self.kept.get_or_init(|| {
            Box::new(Kept {
                information_sets: InformationSets::new(block),
                checks: OnceLock::new(),
                partition: OnceLock::new(),
                split: OnceLock::new(),
            })
        });
        vec![
            ("information sets", kept.information_sets.as_ref().map(|sets| sets.method(block, offset))),
            ("Walsh", Walsh::new(block, offset).map(boxed)),
            ("groups", Groups::new(block, &kept.partition, offset).map(boxed)),
            ("cut", Cut::new(block, &kept.split, offset).map(boxed)),
            ("supports", Supports::new(block, &kept.checks, offset).map(boxed)),
            ("trellis", Trellis::new(block, offset).map(boxed)),
            ("enumeration", Some(boxed(self.enumeration(offset)))),
            ("local search", LocalSearch::new(block).map(boxed)),
            ("class bound", ClassBound::new(block, offset).map(boxed)),
        ]
    }

    fn enumeration(&self, offset: &[u64]) -> Enumeration<'_> {
        Enumeration::new(&self.block.group, &self.final_columns, offset)
    }
}
