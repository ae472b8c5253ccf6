//! What both kinds of search offer.

use crate::budget::Budget;
use crate::model::Outcome;

/// A search without its type of node.
pub(super) trait Solve: Send + Sync {
    fn solve(&mut self, start: &[u32], budget: &Budget) -> Outcome;
}
