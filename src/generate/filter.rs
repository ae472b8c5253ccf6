//! Decides whether a start of the right cost may join the pack.

use rustc_hash::FxHashMap;

use super::mirrors::{Symmetry, symmetries};
use super::plan::Plan;
use super::{bytes_to_keep, greedy};
use crate::budget::{Budget, Reservation, Stop};
use crate::model::{Puzzle, State, Target};

/// Why a start is no level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rejection {
    /// This run has made it already.
    Taken,
    /// The pack had it before this run.
    Existing,
    Mirror,
    Greedy,
    NotUnique,
}

/// How many starts each option of a [`Plan`] excluded. The counts saturate.
#[derive(Clone, Copy, Debug, Default)]
pub struct RuledOut {
    /// By [`Plan::existing`].
    pub existing: u64,
    /// By [`Plan::no_mirrors`].
    pub mirrors: u64,
    /// By [`Plan::not_greedy`].
    pub greedy: u64,
    /// By [`Plan::unique`].
    pub not_unique: u64,
}

impl RuledOut {
    pub(super) fn add(&mut self, rejection: Rejection, starts: u64) {
        let count = match rejection {
            Rejection::Taken => return,
            Rejection::Existing => &mut self.existing,
            Rejection::Mirror => &mut self.mirrors,
            Rejection::Greedy => &mut self.greedy,
            Rejection::NotUnique => &mut self.not_unique,
        };
        *count = count.saturating_add(starts);
    }
}

pub(super) struct Filter<'a> {
    puzzle: &'a Puzzle,
    target: &'a Target,
    budget: &'a Budget,
    rejects_greedy: bool,
    symmetries: Vec<Symmetry>,
    /// The levels of the pack, each with the answer to its coming up again.
    pack: FxHashMap<State, Rejection>,
    memory: Reservation,
}

impl<'a> Filter<'a> {
    pub fn new(plan: &Plan, puzzle: &'a Puzzle, target: &'a Target, budget: &'a Budget) -> Result<Self, Stop> {
        Ok(Filter {
            puzzle,
            target,
            budget,
            rejects_greedy: plan.not_greedy,
            symmetries: if plan.no_mirrors { symmetries(puzzle, target, budget)? } else { Vec::new() },
            pack: plan.existing.iter().map(|start| (start.clone(), Rejection::Existing)).collect(),
            memory: budget.empty_reservation(),
        })
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// Adds a solvable start to the pack, or else says why not.
    pub fn admit_solvable(&mut self, start: &State) -> Result<Option<Rejection>, Stop> {
        if self.rejects_greedy && greedy::solves(self.puzzle, start, self.target, self.budget)? {
            return Ok(Some(Rejection::Greedy));
        }
        self.admit(start)
    }

    /// The same for any start, whatever a greedy player makes of it.
    pub fn admit(&mut self, start: &State) -> Result<Option<Rejection>, Stop> {
        self.budget.check()?;
        if let Some(&rejection) = self.pack.get(start) {
            return Ok(Some(rejection));
        }
        if self.symmetries.iter().any(|symmetry| self.pack.contains_key(&symmetry.image(start))) {
            return Ok(Some(Rejection::Mirror));
        }
        self.memory.grow(bytes_to_keep(start))?;
        self.pack.insert(start.clone(), Rejection::Taken);
        Ok(None)
    }
}
