//! Decides whether a start of the right cost may join the pack.

use rustc_hash::FxHashMap;

use super::levels::RuledOut;
use super::request::LevelRequest;
use crate::analysis::{Mirrors, Symmetry, greedy_win, symmetries};
use crate::budget::{Budget, Reservation, Stop};
use crate::diagnostic::Error;
use crate::model::{Puzzle, State, Target};
use crate::tuning::{GREED_WORK_PER_START, MAX_UNDECIDED_IN_A_ROW};

/// Why a start is no level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rejection {
    /// This run has made it already.
    Taken,
    /// The pack had it before this run.
    Existing,
    Mirror,
    Greedy,
    /// It has too many ties to tell whether it falls to greed.
    Undecided,
    NotUnique,
}

impl RuledOut {
    pub(super) fn add(&mut self, rejection: Rejection, starts: u64) {
        let count = match rejection {
            Rejection::Taken | Rejection::Undecided => return,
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
    /// Whether a start was [`Rejection::Undecided`], so that more levels may exist than were found.
    pub has_doubts: bool,
    /// How many were since the last level.
    undecided: usize,
    symmetries: Vec<Symmetry>,
    /// The earlier cases with other targets, if there are any and their images are ruled out.
    other_levels: Option<Mirrors<'a, ()>>,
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
        let mut other_levels = None;
        for (start, own) in request.earlier.iter().filter(|(_, own)| request.rejects_mirrors() && own != target) {
            other_levels.get_or_insert_with(|| Mirrors::new(puzzle, budget)).insert(start, own, ())?;
        }
        Ok(Filter {
            puzzle,
            target,
            budget,
            rejects_greedy: request.rejects_greedy(),
            has_doubts: false,
            undecided: 0,
            symmetries: if request.rejects_mirrors() { symmetries(puzzle, target, budget)? } else { Vec::new() },
            other_levels,
            pack: request.existing.iter().map(|start| (start.clone(), Rejection::Existing)).collect(),
            memory: budget.empty_reservation(),
        })
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// Adds a solvable start to the pack, or else says why not. It costs at least `lower_bound`.
    pub fn admit_solvable(&mut self, start: &State, lower_bound: u64) -> Result<Option<Rejection>, Error> {
        if self.rejects_greedy {
            match greedy_win(self.puzzle, start, self.target, lower_bound, &self.budget.allowing(GREED_WORK_PER_START))
            {
                Ok(None) => self.undecided = 0,
                Ok(Some(_)) => return Ok(Some(Rejection::Greedy)),
                Err(Error::Stopped(Stop::Work)) if self.undecided < MAX_UNDECIDED_IN_A_ROW => {
                    self.undecided += 1;
                    self.has_doubts = true;
                    return Ok(Some(Rejection::Undecided));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(self.admit(start)?)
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
        if let Some(others) = &mut self.other_levels
            && others.find(start, self.target)?.is_some()
        {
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
