//! A whole pack of levels, handed out as they are made.

use std::ops::{ControlFlow, RangeInclusive};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::filter::{Filter, RuledOut};
use super::generator::{Generator, Quota};
use super::{ramp, unsolvable};
use crate::budget::{Budget, Limits, Stop};
use crate::diagnostic::Error;
use crate::model::{Puzzle, State, Target};

/// A ramp can fall short at millions of costs.
const MOST_SHORTFALLS: usize = 10;

/// Every option of `generate`.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// How many solvable levels to make.
    pub solvable: usize,
    /// How many unsolvable levels to mix in.
    pub unsolvable: usize,
    /// The least costs that a solvable level may have.
    pub costs: Option<RangeInclusive<u64>>,
    /// Costs rise evenly through `costs`.
    pub ramp: bool,
    /// Each solvable level has one cheapest solution.
    pub unique: bool,
    /// No level is a rotation or mirror image of another.
    pub no_mirrors: bool,
    /// A greedy player solves no level.
    pub not_greedy: bool,
    /// The levels that the pack already has, which the new ones must differ from.
    pub existing: Vec<State>,
    /// The same seed gives the same levels.
    pub seed: u64,
}

/// What is proved of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solvability {
    /// With its least cost, if making the level took finding that.
    Solvable(Option<u64>),
    /// It has no solution.
    Unsolvable,
}

impl Solvability {
    /// The least cost, if it is known.
    pub fn cost(self) -> Option<u64> {
        match self {
            Solvability::Solvable(cost) => cost,
            Solvability::Unsolvable => None,
        }
    }
}

/// How a plan ended.
#[derive(Debug, Default)]
pub struct Summary {
    /// The number of levels handed out.
    pub made: usize,
    /// What made the search give up on some levels, which may or may not exist.
    pub stop: Option<Stop>,
    /// The first few kinds of level of which too few exist.
    pub shortfalls: Vec<Shortfall>,
}

/// Proof that fewer levels of one kind exist than were wanted.
#[derive(Debug)]
pub struct Shortfall {
    /// The kind.
    pub sought: Sought,
    /// How many there are.
    pub found: usize,
    /// How many were asked for.
    pub wanted: usize,
    /// The other starts of that kind, by the option that excluded them.
    pub ruled_out: RuledOut,
}

/// A kind of level.
#[derive(Clone, Copy, Debug)]
pub enum Sought {
    /// Solvable, at any of the plan's costs.
    Solvable,
    /// Solvable, at this cost of a ramp.
    Rung(u64),
    /// Unsolvable.
    Unsolvable,
}

type Sink<'s> = dyn FnMut(&State, Solvability) -> Result<(), Error> + 's;

impl Plan {
    /// Hands each level to `sink` as soon as it is made.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the target doesn't fit the puzzle, [`Error::Bug`], or what `sink` returns.
    pub fn stream(&self, puzzle: &Puzzle, target: &Target, limits: &Limits, sink: &mut Sink) -> Result<Summary, Error> {
        puzzle.check_target(target)?;
        let mut summary = Summary::default();
        let mut interleaver = Interleaver {
            sink,
            unsolvable: Vec::new(),
            solvable_left: self.solvable,
            random: Pcg64::seed_from_u64(!self.seed),
            made: 0,
        };
        match self.make(puzzle, target, limits, &mut interleaver, &mut summary) {
            Err(Error::Stopped(stop)) => summary.stop = Some(stop),
            ended => ended?,
        }
        while interleaver.emit_unsolvable()? {}
        summary.made = interleaver.made;
        Ok(summary)
    }

    fn make(
        &self,
        puzzle: &Puzzle,
        target: &Target,
        limits: &Limits,
        interleaver: &mut Interleaver,
        summary: &mut Summary,
    ) -> Result<(), Error> {
        let budget = Budget::new(limits);
        let mut filter = Filter::new(self, puzzle, target, &budget)?;
        if self.unsolvable > 0 {
            let ended = unsolvable::find(self, puzzle, target, limits, &mut filter, &mut interleaver.unsolvable);
            summary.record(ended, Sought::Unsolvable, interleaver.unsolvable.len(), self.unsolvable)?;
        }
        let mut generator = Generator::new(self, puzzle, target, limits, filter)?;
        let mut fill = |sought: Sought, quota: Quota| {
            let solvable_left = interleaver.solvable_left;
            let wanted = quota.missing;
            let mut sink = |start: &State, cost| interleaver.emit_solvable(start, cost).map(ControlFlow::Continue);
            let ended = generator.fill(quota, &mut sink);
            summary.record(ended, sought, solvable_left - interleaver.solvable_left, wanted)
        };
        if self.ramp {
            for (cost, count) in ramp::rungs(puzzle, self.cost_range(), self.solvable) {
                fill(Sought::Rung(cost), Quota { costs: cost..=cost, missing: count })?;
            }
            Ok(())
        } else {
            fill(Sought::Solvable, Quota { costs: self.cost_range(), missing: self.solvable })
        }
    }

    pub(super) fn cost_range(&self) -> RangeInclusive<u64> {
        self.costs.clone().unwrap_or(0..=u64::MAX)
    }
}

impl Summary {
    /// Giving up on one kind of level is no reason to give up on the next, but any other stop is.
    fn record(
        &mut self,
        ended: Result<RuledOut, Error>,
        sought: Sought,
        found: usize,
        wanted: usize,
    ) -> Result<(), Error> {
        match ended {
            Ok(ruled_out) if found < wanted && self.shortfalls.len() < MOST_SHORTFALLS => {
                self.shortfalls.push(Shortfall { sought, found, wanted, ruled_out });
            }
            Ok(_) => {}
            Err(Error::Stopped(Stop::Work)) => self.stop = Some(Stop::Work),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// Puts the unsolvable levels at random places among the solvable ones.
struct Interleaver<'a, 's> {
    sink: &'a mut Sink<'s>,
    unsolvable: Vec<State>,
    solvable_left: usize,
    random: Pcg64,
    made: usize,
}

impl Interleaver<'_, '_> {
    fn emit_solvable(&mut self, start: &State, cost: Option<u64>) -> Result<(), Error> {
        // Each level that is still to come is equally likely to be the next.
        while self.random.random_range(0..(self.unsolvable.len() + self.solvable_left) as u64)
            < self.unsolvable.len() as u64
        {
            self.emit_unsolvable()?;
        }
        (self.sink)(start, Solvability::Solvable(cost))?;
        self.solvable_left -= 1;
        self.made += 1;
        Ok(())
    }

    /// Returns whether there was one left.
    fn emit_unsolvable(&mut self) -> Result<bool, Error> {
        let Some(start) = self.unsolvable.pop() else { return Ok(false) };
        (self.sink)(&start, Solvability::Unsolvable)?;
        self.made += 1;
        Ok(true)
    }
}
