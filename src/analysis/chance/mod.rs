//! The chance that a player who presses at random reaches the target.

mod chain;
mod sample;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::survey::{Effort, Survey};
use crate::budget::{Budget, Limits, Stop};
use crate::diagnostic::{Diagnostic, Error};
use crate::model::{Goal, Puzzle, State, Target};
use crate::solve::{Size, Solver};
use crate::tuning::{FULL_SAMPLE_FACTOR, QUICK_CHAIN_NODES, QUICK_CHAIN_WORK, SAMPLE_PRESSES};
use crate::verify::Player;

/// The chance that some legal presses, drawn evenly, reach the target at some time.
///
/// A press is one switch in one direction, by one step even with `turn = "any"`. A player with no legal press has failed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chance {
    /// From 0 to 1.
    pub chance: f64,
    /// 0 if it is exact but for rounding. Else it comes from a sample with a fixed seed, and is off by at most this
    /// much with 99% confidence.
    pub margin: f64,
}

impl Chance {
    /// The most presses that can be asked about.
    pub const MAX_PRESSES: u64 = 1_000_000_000;

    /// For each of `starts` with its target, the chance in so many `presses`, or the limit that left it open.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a start or a target doesn't fit the puzzle, a formula fails in play, or the presses are
    /// too many. [`Error::Bug`] if engines disagree.
    pub fn of_random_play(
        puzzle: &Puzzle,
        starts: &[(&State, &Target)],
        presses: u64,
        effort: Effort,
        limits: &Limits,
    ) -> Result<Vec<Result<Chance, Stop>>, Error> {
        if presses > Chance::MAX_PRESSES {
            return Err(Diagnostic::error("limit", "random play can have at most 1,000,000,000 presses").into());
        }
        // The starts of one target share most of the situations that they reach.
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut group_of: FxHashMap<&Goal, usize> = FxHashMap::default();
        for (index, &(start, target)) in starts.iter().enumerate() {
            puzzle.check_state(start)?;
            puzzle.check_target(target)?;
            let group = *group_of.entry(target.goal()).or_insert(groups.len());
            groups.resize(groups.len().max(group + 1), Vec::new());
            groups[group].push(index);
        }
        let game = RandomPlay { puzzle, presses, effort, limits, budget: Budget::new(limits) };
        let mut chances = vec![Err(Stop::Work); starts.len()];
        for group in groups {
            let own: Vec<&State> = group.iter().map(|&index| starts[index].0).collect();
            for (&index, found) in group.iter().zip(game.chances(&own, starts[group[0]].1)?) {
                chances[index] = found;
            }
        }
        Ok(chances)
    }

    fn exactly(chance: f64) -> Self {
        Chance { chance, margin: 0.0 }
    }
}

struct RandomPlay<'a> {
    puzzle: &'a Puzzle,
    presses: u64,
    effort: Effort,
    limits: &'a Limits,
    budget: Budget,
}

impl RandomPlay<'_> {
    fn chances(&self, starts: &[&State], target: &Target) -> Result<Vec<Result<Chance, Stop>>, Error> {
        match self.exact(starts, target) {
            Ok(chances) => return Ok(chances.into_iter().map(Chance::exactly).map(Ok).collect()),
            Err(Error::Stopped(Stop::Work | Stop::Memory)) => {}
            Err(Error::Stopped(stop)) => return Ok(vec![Err(stop); starts.len()]),
            Err(error) => return Err(error),
        }
        let mut solver = Solver::new(self.puzzle).limits(self.limits).fewest_runs(false);
        // A move takes at least one press.
        let highest_cost = self.puzzle.rules().iter().map(|rule| rule.cost).max().unwrap_or(1);
        let mut bounds = Vec::new();
        for start in starts {
            bounds.push(solver.solve_briefly(start, target, &|_| true)?.lower_bound());
        }
        let one = |(start, &bound): (&&State, &u64)| match self.estimate(start, target, bound, highest_cost) {
            Err(Error::Stopped(stop)) => Ok(Err(stop)),
            found => found.map(Ok),
        };
        // In order, so that the same failure is reported on any number of threads.
        starts.par_iter().zip(&bounds).map(one).collect::<Vec<_>>().into_iter().collect()
    }

    fn exact(&self, starts: &[&State], target: &Target) -> Result<Vec<f64>, Error> {
        let player = Player::new(self.puzzle, target);
        let max_nodes = match self.effort {
            Effort::Quick => QUICK_CHAIN_NODES,
            Effort::Full => {
                let bytes = chain::bytes_per_node(&player, starts[0]) as u64;
                (self.budget.memory_left() / bytes).min(u32::MAX.into()) as usize
            }
        };
        // Where algebra shows that there are too many, they are not begun in vain.
        let effects = Survey::new(self.puzzle, target, self.effort, &self.budget)?.effects();
        let size = Size { cheapest: 1, ..Size::of(self.puzzle) };
        let is_free = self.puzzle.rules().iter().all(|rule| !rule.has_cap);
        if is_free && effects > Some(max_nodes.into()) && size.nodes_within(self.presses) > 64.0 * max_nodes as f64 {
            return Err(Stop::Work.into());
        }
        let work = |budget: &Budget| chain::chances(player, starts, self.presses, max_nodes, budget);
        self.effort.within(QUICK_CHAIN_WORK, &self.budget, work)
    }

    /// No solution costs less than `lower_bound`, which is `u64::MAX` if there is none.
    fn estimate(&self, start: &State, target: &Target, lower_bound: u64, highest_cost: u64) -> Result<Chance, Error> {
        let player = Player::new(self.puzzle, target);
        if lower_bound == u64::MAX || lower_bound.div_ceil(highest_cost) > self.presses {
            return Ok(Chance::exactly(0.0));
        }
        if player.has_won(&player.begin(start.positions()))? {
            return Ok(Chance::exactly(1.0));
        }
        let all_presses = match self.effort {
            Effort::Quick => SAMPLE_PRESSES,
            Effort::Full => SAMPLE_PRESSES * FULL_SAMPLE_FACTOR,
        };
        sample::chance(player, start, self.presses, all_presses, &self.budget)
    }
}
