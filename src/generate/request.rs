//! What levels to make.

use std::ops::RangeInclusive;

use crate::diagnostic::Diagnostic;
use crate::file::PuzzleFile;
use crate::model::{State, Target};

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
    /// The keys of a file's `[require]` that the levels must meet, beside the options.
    pub(crate) required: Required,
    /// The solvable cases that the levels will follow, each with its target.
    pub(crate) earlier: Vec<(State, Target)>,
    pub(crate) seed: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Required {
    pub no_mirrors: bool,
    pub not_greedy: bool,
    pub rising: bool,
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
            required: Required::default(),
            earlier: Vec::new(),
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

    /// Only levels that meet the `no_mirrors`, `not_greedy` and `rising` of the file's `[require]`.
    pub fn meeting(mut self, file: &PuzzleFile) -> Self {
        let required = &file.requirements;
        self.required = Required {
            no_mirrors: required.no_mirrors.is_some(),
            not_greedy: required.not_greedy.is_some(),
            rising: required.rising.is_some(),
        };
        self
    }

    /// The same for levels with this `target` that will follow the file's own cases, and repeat none of them.
    pub fn following(mut self, file: &PuzzleFile, target: &Target) -> Self {
        let cases = file.cases().iter();
        let solvable = cases.clone().filter(|case| case.expect.is_some());
        self.earlier = solvable.map(|case| (case.start.clone(), case.target.clone())).collect();
        self.meeting(file).existing(cases.filter(|case| case.target == *target).map(|case| case.start.clone()))
    }

    /// Sets the seed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    pub(super) fn cost_range(&self) -> RangeInclusive<u64> {
        self.costs.clone().unwrap_or(0..=u64::MAX)
    }

    pub(super) fn rejects_mirrors(&self) -> bool {
        self.no_mirrors || self.required.no_mirrors
    }

    pub(super) fn rejects_greedy(&self) -> bool {
        self.not_greedy || self.required.not_greedy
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
