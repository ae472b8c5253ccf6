//! Search over sequences of moves, under any rule.
//!
//! The future of a sequence depends only on the clocks and on the presses used of each capped
//! switch. So a sequence is dropped when a table shows a way to the same state that is no dearer.
//! There are finitely many states, so the search ends, and can prove a start unsolvable.

mod filter;
mod listing;
mod places;
mod rules;
mod states;
mod tree;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::budget::{Budget, Stop};
use crate::engine::Report;
use crate::model::Outcome;
use crate::problem::Ordered;
pub(super) use listing::NetCounts;
use rules::Rules;
use tree::Tree;

pub(super) struct SequenceSearch {
    rules: Rules,
    net_counts: NetCounts,
    /// The search that an allowance cut short. It is taken out while it runs, so no call waits for
    /// another.
    paused: Mutex<Option<Tree>>,
}

impl SequenceSearch {
    pub fn new(problem: &Arc<Ordered>, net_counts: NetCounts, budget: &Budget) -> Result<Self, Stop> {
        Ok(SequenceSearch { rules: Rules::new(problem, budget)?, net_counts, paused: Mutex::new(None) })
    }

    fn paused(&self) -> MutexGuard<'_, Option<Tree>> {
        self.paused.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn solve(&self, start: &[u32], listed: Option<usize>, budget: &Budget) -> Report {
        let root = self.rules.places.pack(start);
        if self.rules.is_avoided(&root) {
            return (Outcome::exhausted(None), Vec::new());
        }
        let resumed = self.paused().take().filter(|tree| tree.states.get(0) == root);
        let mut tree = match resumed.map_or_else(|| Tree::new(&self.rules, &root, budget), Ok) {
            Ok(tree) => tree,
            Err(stop) => return (Outcome::stopped(stop, None, 0), Vec::new()),
        };
        let mut best = None;
        let searched = tree.grow(&self.rules, false, budget).and_then(|()| {
            best = tree.solution(&self.rules, budget)?;
            let Some(most) = listed.filter(|_| best.is_some()) else { return Ok(Vec::new()) };
            tree.grow(&self.rules, true, budget)?;
            listing::all_cheapest(&self.rules, &tree, self.net_counts, most, budget)
        });
        match searched {
            Ok(all) => (Outcome::exhausted(best), all),
            Err(stop) => {
                let outcome = Outcome::stopped(stop, best, tree.lower_bound());
                if stop == Stop::Work {
                    *self.paused() = Some(tree);
                }
                (outcome, Vec::new())
            }
        }
    }
}
