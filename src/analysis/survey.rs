//! One wiring and one target under one budget: what the questions about them have in common.

use std::cell::{Cell, OnceCell};

use num_bigint::BigUint;

use super::count::product;
use crate::budget::{Budget, Reservation, Stop};
use crate::engine::linear::{Equations, Quiet};
use crate::model::{Puzzle, State, Target};
use crate::problem::{Aim, Commuting, Problem};
use crate::tuning::QUICK_BASIS_WORK;

/// How hard to try.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// Leave out what doesn't fit a fixed budget of work. It covers at least 2^20 solvable states
    /// of up to 128 bits, and fewer in proportion where they are wider.
    #[default]
    Quick,
    /// Go on until everything is known or a limit is reached.
    Full,
}

impl Effort {
    /// Runs `step` with an allowance of `work`, unless the effort is full.
    pub(super) fn within<T>(self, work: u64, budget: &Budget, step: impl FnOnce(&Budget) -> T) -> T {
        match self {
            Effort::Quick => step(&budget.allowing(work)),
            Effort::Full => step(budget),
        }
    }
}

/// The least costs of all starts.
pub(crate) struct Costs {
    /// If it is zero, as when `avoid` forbids the target, `worst` is 0 and `hardest` any state.
    pub solvable: BigUint,
    pub worst: u64,
    pub hardest: State,
    /// A start that caps or the rules make unsolvable, or any other that came to light.
    pub unsolvable: Option<State>,
    /// `Stop::Work` if it is longer than was asked for.
    pub histogram: Result<Vec<BigUint>, Stop>,
}

pub(crate) struct Survey<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) target: &'a Target,
    pub(super) effort: Effort,
    pub(super) budget: &'a Budget,
    pub problem: Problem,
    /// Only a [`Problem::Commuting`] has them.
    pub equations: Option<Equations>,
    quiet: OnceCell<Result<Quiet, Stop>>,
    /// The starts that reach a choice of targets, ignoring caps, once algebra has counted them.
    pub(super) starts_of_choice: Cell<Option<f64>>,
    /// How many more bytes the steps that ran out of memory would have done with, where that is known.
    pub(super) shortfall: Cell<Option<f64>>,
}

impl<'a> Survey<'a> {
    pub fn new(puzzle: &'a Puzzle, target: &'a Target, effort: Effort, budget: &'a Budget) -> Result<Self, Stop> {
        Survey::of(puzzle, target, Problem::new(puzzle, target), effort, budget)
    }

    /// For a puzzle that has been lowered already.
    pub(super) fn of(
        puzzle: &'a Puzzle,
        target: &'a Target,
        problem: Problem,
        effort: Effort,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let equations = match &problem {
            Problem::Commuting(commuting) => Some(Equations::new(commuting, budget)?),
            Problem::Choice(_) | Problem::Additive(_) | Problem::Stateful(_) => None,
        };
        Ok(Survey {
            puzzle,
            target,
            effort,
            budget,
            problem,
            equations,
            quiet: OnceCell::new(),
            starts_of_choice: Cell::new(None),
            shortfall: Cell::new(None),
        })
    }

    /// Runs a step that takes at most about `bytes`, and notes that if memory runs out.
    pub(super) fn needing<T>(&self, bytes: f64, step: impl FnOnce() -> Result<T, Stop>) -> Result<T, Stop> {
        let missing = bytes - self.budget.memory_left() as f64;
        let result = step();
        if result.as_ref().err() == Some(&Stop::Memory) && missing > 0.0 {
            self.shortfall.set(Some(self.shortfall.get().map_or(missing, |earlier| earlier.max(missing))));
        }
        result
    }

    /// Claims the memory for a histogram of `total` starts, unless it is too long to be wanted.
    pub(super) fn reserve_histogram(&self, worst: u64, longest: u64, total: &BigUint) -> Result<Reservation, Stop> {
        if worst >= longest {
            return Err(Stop::Work);
        }
        let bytes = (worst + 1) as f64 * (256 + total.bits()) as f64;
        self.needing(bytes, || self.budget.reserve(bytes as usize))
    }

    /// The quiet patterns, if there are equations.
    pub fn quiet(&self) -> Option<Result<&Quiet, Stop>> {
        let equations = self.equations.as_ref()?;
        let find = |budget: &Budget| Quiet::new(equations, budget);
        let quiet = self.quiet.get_or_init(|| self.effort.within(QUICK_BASIS_WORK, self.budget, find));
        Some(quiet.as_ref().map_err(|&stop| stop))
    }

    /// The number of different effects that presses can have on what the target cares about, caps
    /// aside, if there are equations.
    pub fn effects(&self) -> Option<BigUint> {
        self.equations.as_ref().map(effect_count)
    }
}

pub(super) fn effect_count(equations: &Equations) -> BigUint {
    let image = product(equations.image_orders());
    match equations.problem.aim() {
        Aim::Positions(_) => image,
        // The equations count the common face among the effects.
        Aim::Same => image / equations.problem.moduli()[0],
    }
}

/// The number of states that meet the target.
pub(super) fn goal_count(problem: &Commuting) -> BigUint {
    match problem.aim() {
        Aim::Positions(wanted) => {
            let free = wanted.iter().zip(problem.moduli()).filter(|(wanted, _)| wanted.is_none());
            product(free.map(|(_, &modulus)| modulus))
        }
        Aim::Same => problem.moduli()[0].into(),
    }
}
