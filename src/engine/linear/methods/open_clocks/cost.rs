//! The type of a table's entries.

use bytemuck::Pod;
use num_traits::{Bounded, SaturatingAdd};

/// An entry. Its largest value stands for that or more, and for what is impossible.
pub(super) trait Cost: Pod + Ord + Bounded + SaturatingAdd + Into<u64> + TryFrom<u64> {
    fn saturating(cost: u64) -> Self {
        cost.try_into().unwrap_or(Self::max_value())
    }
}

impl<C: Pod + Ord + Bounded + SaturatingAdd + Into<u64> + TryFrom<u64>> Cost for C {}
