//! A good solution for a search that a limit may cut short: the best one so far is improved within
//! one window of generators after another, while that helps. It proves nothing.
//!
//! This is very large-scale neighbourhood search: R. K. Ahuja, Ö. Ergun, J. B. Orlin and A. P. Punnen, "A
//! survey of very large-scale neighborhood search techniques", Discrete Applied Mathematics 123, 75–102,
//! 2002.

use crate::budget::Stop;
use crate::engine::linear::methods::walsh::{Coset, Transform, is_binary};
use crate::engine::linear::portfolio::{Account, Incumbent, Method};
use crate::engine::linear::system::Block;
use crate::tuning::{LOCAL_SEARCH_GENERATORS, LOCAL_SEARCH_WINDOW};

pub(super) struct LocalSearch<'a> {
    block: &'a Block,
    next_window: usize,
    /// How many windows have failed to improve on `cost`.
    failures: usize,
    cost: u64,
}

impl<'a> LocalSearch<'a> {
    pub fn new(block: &'a Block) -> Option<Self> {
        let applies = block.group.generators.len() > LOCAL_SEARCH_GENERATORS && is_binary(block);
        applies.then_some(LocalSearch { block, next_window: 0, failures: 0, cost: u64::MAX })
    }
}

impl Method for LocalSearch<'_> {
    fn name(&self) -> &'static str {
        "local-search"
    }

    fn take_turn(&mut self, account: &mut Account, incumbent: &Incumbent) -> Result<(), Stop> {
        let block = self.block;
        // Windows overlap by half.
        let window_count = block.group.generators.len().div_ceil(LOCAL_SEARCH_WINDOW / 2);
        while let Some(best) = incumbent.best() {
            if incumbent.ceiling(usize::MAX) < self.cost {
                self.cost = incumbent.ceiling(usize::MAX);
                self.failures = 0;
            }
            if self.failures == window_count
                || !account.try_charge(Transform::work(best.len(), LOCAL_SEARCH_WINDOW) as u64)
            {
                break;
            }
            let rest = &block.group.generators[self.next_window * (LOCAL_SEARCH_WINDOW / 2)..];
            let coset = Coset { block, generators: &rest[..rest.len().min(LOCAL_SEARCH_WINDOW)], offset: &best };
            coset.search(&coset.transform(), 0..Transform::table_count(coset.generators.len()), incumbent)?;
            self.next_window = (self.next_window + 1) % window_count;
            self.failures += 1;
        }
        Ok(())
    }
}
