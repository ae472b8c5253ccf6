//! What one start makes of the groups.

use super::list::List;
use super::partition::Partition;
use crate::engine::linear::methods::walsh::{Column, Coset};

/// The groups, as priced for one start.
pub(super) struct Priced<'a> {
    pub coset: Coset<'a>,
    pub partition: &'a Partition,
    pub columns: Vec<Column>,
    pub unit: u64,
    /// One for each group, from the first step on.
    pub lists: Vec<List>,
    /// The sum of the groups' least costs.
    pub least_cost: u64,
}

impl Priced<'_> {
    /// How many more levels than `spent` a solution below `ceiling` can be on, if it can be on those.
    #[inline]
    pub fn slack(&self, ceiling: u64, spent: usize) -> Option<usize> {
        let excess = ceiling.checked_sub(self.least_cost + 1)?;
        usize::try_from(excess / self.unit).unwrap_or(usize::MAX).checked_sub(spent)
    }
}
