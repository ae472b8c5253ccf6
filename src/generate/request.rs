//! What levels to make.

use std::ops::RangeInclusive;

use crate::diagnostic::Diagnostic;
use crate::model::State;

/// What levels to make. Within one release, the same request gives the same levels on every platform.
#[derive(Clone, Debug)]
#[must_use]
pub struct LevelRequest {
    pub(crate) count: usize,
    pub(crate) unsolvable: usize,
    pub(crate) costs: Option<RangeInclusive<u64>>,
    pub(crate) ramp: bool,
    pub(crate) unique: bool,
    pub(super) no_mirrors: bool,
    pub(super) not_greedy: bool,
    pub(super) existing: Vec<State>,
    pub(crate) seed: u64,
}

impl LevelRequest {
    /// `count` levels, uniformly from all solvable starts, with seed 0.
    pub fn new(count: usize) -> Self {
        LevelRequest {
            count,
            unsolvable: 0,
            costs: None,
            ramp: false,
            unique: false,
            no_mirrors: false,
            not_greedy: false,
            existing: Vec::new(),
            seed: 0,
        }
    }

    /// Only starts whose least cost is in this range.
    pub fn cost(mut self, cost: RangeInclusive<u64>) -> Self {
        self.costs = Some(cost);
        self
    }

    /// Lets the costs rise evenly through the range of [`cost`](Self::cost), which must end below `u64::MAX`.
    pub fn ramp(mut self, ramp: bool) -> Self {
        self.ramp = ramp;
        self
    }

    /// Only starts with exactly one cheapest solution.
    pub fn unique(mut self, unique: bool) -> Self {
        self.unique = unique;
        self
    }

    /// No level is a rotation or mirror image of another.
    pub fn no_mirrors(mut self, no_mirrors: bool) -> Self {
        self.no_mirrors = no_mirrors;
        self
    }

    /// Only starts that a greedy player fails to solve.
    pub fn not_greedy(mut self, not_greedy: bool) -> Self {
        self.not_greedy = not_greedy;
        self
    }

    /// Makes `count` of the levels unsolvable, at random places among the others. Where possible each is one
    /// clock away from a solvable start.
    pub fn unsolvable(mut self, count: usize) -> Self {
        self.unsolvable = count;
        self
    }

    /// The levels that the pack already has, which the new ones must differ from.
    pub fn existing(mut self, starts: impl IntoIterator<Item = State>) -> Self {
        self.existing = starts.into_iter().collect();
        self
    }

    /// Sets the seed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    pub(super) fn cost_range(&self) -> RangeInclusive<u64> {
        self.costs.clone().unwrap_or(0..=u64::MAX)
    }

    /// Fails if the options contradict one another.
    pub(super) fn check(&self) -> Result<(), Diagnostic> {
        let LevelRequest { count, unsolvable, .. } = *self;
        if unsolvable > count {
            let message = format!("{unsolvable} unsolvable is more than the count of {count}, which includes them");
            return Err(Diagnostic::error("usage", message));
        }
        if self.ramp && *self.cost_range().end() == u64::MAX {
            return Err(Diagnostic::error("usage", "a ramp needs a cost to end at, as in 3..12"));
        }
        Ok(())
    }
}
