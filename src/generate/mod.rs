//! Makes levels: distinct starts of a wanted cost.
//!
//! A small state graph is listed whole and drawn from. Otherwise starts are made from random
//! presses, and the graph is the last resort when that stops finding new ones.
//!
//! A seed keeps its levels from release to release. So no change here may alter which random
//! numbers an existing request draws, or what it makes of them.

mod climb;
mod draw;
mod filter;
mod generator;
mod greedy;
mod levels;
mod mirrors;
mod plan;
mod ramp;
mod unsolvable;
mod walk;

use std::ops::RangeInclusive;

use crate::budget::{Budget, Limits};
use crate::diagnostic::Error;
use crate::model::{Puzzle, State, Target};
pub use filter::RuledOut;
pub use levels::{Level, Levels};
pub use plan::{Plan, Shortfall, Solvability, Sought, Summary};

/// What levels to make. The same request gives the same levels on every platform.
#[derive(Clone, Debug)]
#[must_use]
pub struct LevelRequest {
    plan: Plan,
}

impl LevelRequest {
    /// `count` levels, uniformly from all solvable starts, with seed 0.
    pub fn new(count: usize) -> Self {
        LevelRequest { plan: Plan { solvable: count, ..Plan::default() } }
    }

    /// Only starts whose least cost is in this range.
    pub fn cost(mut self, cost: RangeInclusive<u64>) -> Self {
        self.plan.costs = Some(cost);
        self
    }

    /// Only starts with exactly one cheapest solution.
    pub fn unique(mut self, unique: bool) -> Self {
        self.plan.unique = unique;
        self
    }

    /// Sets the seed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.plan.seed = seed;
        self
    }

    /// Makes the levels.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the target doesn't fit the puzzle, or [`Error::Bug`].
    pub fn generate(&self, puzzle: &Puzzle, target: &Target, limits: &Limits) -> Result<Levels, Error> {
        let mut found = Vec::new();
        let mut memory = Budget::new(limits).empty_reservation();
        let summary = self.plan.stream(puzzle, target, limits, &mut |start, solvability| {
            memory.grow(bytes_to_keep(start))?;
            found.push(Level { start: start.clone(), cost: solvability.cost() });
            Ok(())
        })?;
        Ok(Levels { found, stopped: summary.stop })
    }
}

/// About the memory that a state takes in a list or a hash table.
fn bytes_to_keep(state: &State) -> usize {
    96 + size_of_val(state.positions())
}
