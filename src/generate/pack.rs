//! Carries out a request: a whole pack of levels, handed out as they are made.

use std::ops::ControlFlow;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::filter::{Filter, bytes_to_keep};
use super::generator::{Generator, Quota};
use super::levels::{Level, LevelKind, LevelSummary, Levels, RuledOut, Shortfall};
use super::request::LevelRequest;
use super::{ramp, rising, unsolvable};
use crate::analysis::check_states_quickly;
use crate::budget::{Budget, Limits, Stop};
use crate::diagnostic::Error;
use crate::model::{Puzzle, State, Target};

/// A ramp can fall short at millions of costs.
const MAX_SHORTFALLS: usize = 10;

impl LevelRequest {
    /// Makes the levels.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the options contradict one another or the target doesn't fit the puzzle, or
    /// [`Error::Bug`].
    pub fn generate(&self, puzzle: &Puzzle, target: &Target, limits: &Limits) -> Result<Levels, Error> {
        let mut found = Vec::new();
        let mut memory = Budget::new(limits).empty_reservation();
        let summary = self.stream(puzzle, target, limits, |level| {
            memory.grow(bytes_to_keep(&level.start))?;
            found.push(level);
            Ok(())
        })?;
        Ok(Levels { found, summary })
    }

    /// Hands each level to `sink` as soon as it is made or, if they must be sorted for `rising`, at the end.
    ///
    /// # Errors
    /// Those of [`generate`](Self::generate), or what `sink` returns.
    pub fn stream(
        &self,
        puzzle: &Puzzle,
        target: &Target,
        limits: &Limits,
        mut sink: impl FnMut(Level) -> Result<(), Error>,
    ) -> Result<LevelSummary, Error> {
        self.check()?;
        puzzle.check_target(target)?;
        check_states_quickly(puzzle, target, &Budget::new(limits))?;
        let mut pack = Pack {
            sink: &mut sink,
            unsolvable: Vec::new(),
            unsorted: (self.required.rising && !self.ramp).then(Vec::new),
            solvable_left: self.count - self.unsolvable,
            random: Pcg64::seed_from_u64(self.seed),
            summary: LevelSummary::default(),
        };
        let made = pack.make(self, puzzle, target, limits);
        pack.note_stop(made)?;
        let emitted = pack.emit_unsolvable(pack.unsolvable.len());
        pack.note_stop(emitted)?;
        let emitted = pack.emit_sorted();
        pack.note_stop(emitted)?;
        Ok(pack.summary)
    }
}

struct Pack<'s> {
    sink: &'s mut dyn FnMut(Level) -> Result<(), Error>,
    /// These are found first, and wait for their random places among the solvable ones.
    unsolvable: Vec<State>,
    /// All levels so far, if they wait to be sorted.
    unsorted: Option<Vec<Level>>,
    solvable_left: usize,
    random: Pcg64,
    summary: LevelSummary,
}

impl Pack<'_> {
    fn make(&mut self, request: &LevelRequest, puzzle: &Puzzle, target: &Target, limits: &Limits) -> Result<(), Error> {
        let request = &*rising::narrowed(request, puzzle, limits)?;
        let budget = Budget::new(limits);
        let mut filter = Filter::new(request, puzzle, target, &budget)?;
        if request.unsolvable > 0 {
            let found = &mut self.unsolvable;
            let ended = unsolvable::find(request, puzzle, target, limits, &mut filter, &mut self.random, found);
            self.record(ended, LevelKind::Unsolvable, self.unsolvable.len(), request.unsolvable)?;
        }
        let mut generator = Generator::new(request, puzzle, target, limits, filter, &mut self.random)?;
        if !request.ramp {
            let quota = Quota { costs: request.cost_range(), missing: self.solvable_left };
            return self.fill(&mut generator, LevelKind::Solvable, quota);
        }
        for (cost, count) in ramp::rungs(puzzle, request.cost_range(), self.solvable_left) {
            self.fill(&mut generator, LevelKind::OfCost(cost), Quota { costs: cost..=cost, missing: count })?;
        }
        Ok(())
    }

    fn fill(&mut self, generator: &mut Generator, kind: LevelKind, quota: Quota) -> Result<(), Error> {
        let left_before = self.solvable_left;
        let wanted = quota.missing;
        let ended =
            generator.fill(quota, &mut |start, cost| self.emit_solvable(start, cost).map(ControlFlow::Continue));
        self.record(ended, kind, left_before - self.solvable_left, wanted)
    }

    /// Giving up on one kind of level is no reason to give up on the next, but any other stop is.
    fn record(
        &mut self,
        ended: Result<RuledOut, Error>,
        kind: LevelKind,
        found: usize,
        wanted: usize,
    ) -> Result<(), Error> {
        match ended {
            Ok(ruled_out) if found < wanted && self.summary.shortfalls.len() < MAX_SHORTFALLS => {
                self.summary.shortfalls.push(Shortfall { kind, found, wanted, ruled_out });
            }
            Ok(_) => {}
            Err(Error::Stopped(Stop::Work)) => {
                self.summary.stopped = Some(Stop::Work);
                if self.summary.abandoned.len() < MAX_SHORTFALLS {
                    self.summary.abandoned.push(kind);
                }
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// A stop is no error: the levels before it stand.
    fn note_stop(&mut self, ended: Result<(), Error>) -> Result<(), Error> {
        match ended {
            Err(Error::Stopped(stop)) => self.summary.stopped = Some(stop),
            ended => ended?,
        }
        Ok(())
    }

    fn emit_solvable(&mut self, start: &State, cost: Option<u64>) -> Result<(), Error> {
        // Each level that is still to come is equally likely to be the next.
        while self.random.random_range(0..self.unsolvable.len() + self.solvable_left) < self.unsolvable.len() {
            self.emit_unsolvable(1)?;
        }
        self.emit(Level { start: start.clone(), is_solvable: true, cost })?;
        self.solvable_left -= 1;
        Ok(())
    }

    fn emit_unsolvable(&mut self, count: usize) -> Result<(), Error> {
        for start in self.unsolvable.split_off(self.unsolvable.len() - count) {
            self.emit(Level { start, is_solvable: false, cost: None })?;
        }
        Ok(())
    }

    fn emit_sorted(&mut self) -> Result<(), Error> {
        let mut levels = self.unsorted.take().unwrap_or_default();
        rising::sort(&mut levels);
        levels.into_iter().try_for_each(|level| self.emit(level))
    }

    fn emit(&mut self, level: Level) -> Result<(), Error> {
        if let Some(unsorted) = &mut self.unsorted {
            unsorted.push(level);
            return Ok(());
        }
        (self.sink)(level)?;
        self.summary.made += 1;
        Ok(())
    }
}
