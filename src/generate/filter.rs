//! Decides whether a start of the right cost may join the pack.

use rustc_hash::FxHashMap;

use super::greedy;
use super::levels::RuledOut;
use super::mirrors::{Symmetry, symmetries};
use super::request::LevelRequest;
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
    pub fn new(
        request: &LevelRequest,
        puzzle: &'a Puzzle,
        target: &'a Target,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        Ok(Filter {
            puzzle,
            target,
            budget,
            rejects_greedy: request.not_greedy,
            symmetries: if request.no_mirrors { symmetries(puzzle, target, budget)? } else { Vec::new() },
            pack: request.existing.iter().map(|start| (start.clone(), Rejection::Existing)).collect(),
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

/// About the memory that a state takes in a list or a hash table.
pub(super) fn bytes_to_keep(state: &State) -> usize {
    96 + size_of_val(state.positions())
}
