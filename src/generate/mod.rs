//! Makes levels: distinct solvable starts of a wanted cost.
//!
//! A small state graph is listed whole and drawn from. Otherwise starts are made from random
//! presses, and the graph is the last resort when that stops finding new ones.

mod climb;
mod draw;
mod levels;

use std::ops::RangeInclusive;

use num_traits::ToPrimitive;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rustc_hash::FxHashSet;

use crate::analysis::{Effort, Survey, product, start_solved_by};
use crate::budget::{Budget, Limits, Reservation, Stop};
use crate::diagnostic::Error;
use crate::model::{Outcome, Puzzle, Solution, State, Target};
use crate::solve::{Engine, Size, Solver, Strategy};
pub use levels::{Level, Levels};

/// A graph of at most this many nodes is listed at once.
const SMALL_GRAPH: f64 = (1 << 16) as f64;
/// A graph of more is never listed.
const LARGE_GRAPH: f64 = (1 << 27) as f64;

/// What levels to make. The same request gives the same levels on every platform.
#[derive(Clone, Debug)]
#[must_use]
pub struct LevelRequest {
    count: usize,
    cost: Option<RangeInclusive<u64>>,
    unique: bool,
    seed: u64,
}

impl LevelRequest {
    /// `count` levels, uniformly from all solvable starts, with seed 0.
    pub fn new(count: usize) -> Self {
        LevelRequest { count, cost: None, unique: false, seed: 0 }
    }

    /// Only starts whose least cost is in this range.
    pub fn cost(mut self, cost: RangeInclusive<u64>) -> Self {
        self.cost = Some(cost);
        self
    }

    /// Only starts with exactly one cheapest solution.
    pub fn unique(mut self, unique: bool) -> Self {
        self.unique = unique;
        self
    }

    /// Sets the seed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Makes the levels.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the target doesn't fit the puzzle, or [`Error::Bug`].
    pub fn generate(&self, puzzle: &Puzzle, target: &Target, limits: &Limits) -> Result<Levels, Error> {
        puzzle.check_target(target)?;
        let budget = Budget::new(limits);
        let engine = if puzzle.wraps() { Engine::Linear } else { Engine::Bfs };
        // The first solution in order is the same whichever method finds it, so a climb that builds
        // on it is too.
        let listed = if self.unique { 2 } else { usize::from(puzzle.wraps()) };
        let mut maker = Maker {
            puzzle,
            target,
            costs: self.cost.clone().unwrap_or(0..=u64::MAX),
            unique: self.unique,
            wanted: self.count,
            solver: Solver::new(puzzle).strategy(Strategy::Only(engine)).limits(limits).list_solutions(listed),
            random: Pcg64::seed_from_u64(self.seed),
            seen: FxHashSet::default(),
            found: Vec::new(),
            memory: budget.empty_reservation(),
            budget: &budget,
        };
        match maker.run(self.cost.is_some()) {
            Ok(()) => Ok(Levels { found: maker.found, stopped: None }),
            Err(Error::Stopped(stop)) => Ok(Levels { found: maker.found, stopped: Some(stop) }),
            Err(error) => Err(error),
        }
    }
}

struct Maker<'a> {
    puzzle: &'a Puzzle,
    target: &'a Target,
    costs: RangeInclusive<u64>,
    unique: bool,
    /// Lowered once it is known that fewer exist.
    wanted: usize,
    solver: Solver<'a>,
    random: Pcg64,
    /// The starts taken so far.
    seen: FxHashSet<State>,
    found: Vec<Level>,
    budget: &'a Budget,
    memory: Reservation,
}

/// What solving a candidate showed.
struct Trial {
    cheapest: Option<Solution>,
    /// Whether it is a level as requested, new or not.
    fits: bool,
}

impl Maker<'_> {
    fn is_done(&self) -> bool {
        self.found.len() >= self.wanted
    }

    fn run(&mut self, has_cost: bool) -> Result<(), Error> {
        let (puzzle, size) = (self.puzzle, Size::of(self.puzzle));
        let survey = Survey::new(puzzle, self.target, Effort::Quick, self.budget)?;
        let nodes = survey
            .effects()
            .unwrap_or_else(|| product(puzzle.moduli().iter().copied()))
            .to_f64()
            .unwrap_or(f64::INFINITY);
        // Near the target even a vast graph is small, and only a list shows when it has no more.
        let positions_near = size.nodes_within(*self.costs.end()) * puzzle.clocks.count() as f64;
        if nodes <= SMALL_GRAPH || (puzzle.wraps() && positions_near <= 16.0 * SMALL_GRAPH) {
            return self.draw_from_census();
        }
        if has_cost && puzzle.wraps() {
            self.narrow_to_what_exists(&survey);
            drop(survey);
            self.climb()?;
        } else if !has_cost {
            self.sample_uniformly()?;
        }
        if self.is_done() {
            Ok(())
        } else if puzzle.wraps() && !puzzle.has_caps() && nodes.min(size.nodes_within(*self.costs.end())) > LARGE_GRAPH
        {
            Err(Stop::Work.into())
        } else {
            self.draw_from_census()
        }
    }

    /// Where the histogram is quick to get, it tells how many levels there are at all.
    fn narrow_to_what_exists(&mut self, survey: &Survey) {
        let dearest = self.puzzle.rules().iter().map(|rule| rule.dearest()).sum();
        let known = survey.costs_by_classes(1 << 11, 0.0).ok();
        let worst = known.as_ref().map_or(dearest, |known| known.worst);
        self.costs = *self.costs.start()..=worst.min(*self.costs.end());
        if self.costs.is_empty() {
            self.wanted = 0;
        } else if let Some(Ok(histogram)) = known.map(|known| known.histogram) {
            let existing: num_bigint::BigUint =
                histogram[*self.costs.start() as usize..=*self.costs.end() as usize].iter().sum();
            self.wanted = self.wanted.min(existing.to_usize().unwrap_or(usize::MAX));
        }
    }

    /// How many candidates in a row may fail before a method is given up.
    fn patience(&self) -> usize {
        ((1 << 24) / (self.puzzle.switches.wire_count() + 64)).max(200)
    }

    /// With wrapping, every start that is solvable without caps comes from equally many lists of
    /// counts. Rejecting some starts leaves the rest equally likely.
    fn sample_uniformly(&mut self) -> Result<(), Error> {
        let puzzle = self.puzzle;
        let patience = if puzzle.wraps() { self.patience() } else { 200 };
        let (is_sure, mut failures) = (puzzle.wraps() && !puzzle.has_caps() && !self.unique, 0);
        while !self.is_done() && failures < patience {
            let start = if puzzle.wraps() {
                let residues: Vec<u64> =
                    puzzle.rules().iter().map(|rule| self.random.random_range(0..rule.period)).collect();
                self.start_solved_by(&residues)
            } else {
                State::new(puzzle.moduli().iter().map(|&modulus| self.random.random_range(0..modulus)))
            };
            let is_new = if is_sure {
                self.take(start, None)?
            } else {
                let trial = self.solve(&start)?;
                trial.fits && self.take(start, trial.cheapest.map(|solution| solution.cost()))?
            };
            failures = if is_new { 0 } else { failures + 1 };
        }
        Ok(())
    }

    fn start_solved_by(&mut self, residues: &[u64]) -> State {
        start_solved_by(self.puzzle, self.target, residues, |modulus| self.random.random_range(0..modulus))
    }

    fn solve(&mut self, start: &State) -> Result<Trial, Error> {
        let answer = self.solver.solve(start, self.target)?;
        if let Outcome::Stopped(unproved) = answer.outcome() {
            return Err(unproved.reason().into());
        }
        let cheapest = answer.solutions().first().or(answer.outcome().best()).cloned();
        let is_in_range = cheapest.as_ref().is_some_and(|solution| self.costs.contains(&solution.cost()));
        Ok(Trial { cheapest, fits: is_in_range && (!self.unique || answer.solutions().len() == 1) })
    }

    /// Adds a level, and returns whether it is new.
    fn take(&mut self, start: State, cost: Option<u64>) -> Result<bool, Stop> {
        self.budget.check()?;
        if self.seen.contains(&start) {
            return Ok(false);
        }
        self.memory.grow(192 + 2 * size_of_val(start.positions()))?;
        self.seen.insert(start.clone());
        self.found.push(Level { start, cost });
        Ok(true)
    }
}

/// For the project's own front ends.
pub mod unstable {}
