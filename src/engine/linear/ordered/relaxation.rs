//! The cheapest net counts from a state, by whichever method suits the part.

use super::integer;
use super::targets::Targets;
use crate::budget::Budget;
use crate::game::Game;
use crate::model::{Outcome, Solution};

/// With more targets than this, one integer program over ranges beats a system for each.
const MOST_TARGETS: u64 = 1 << 12;

pub(super) enum Relaxation {
    /// Every clock wraps, so the methods for commuting presses apply.
    Modular(Targets),
    Integer,
}

impl Relaxation {
    pub fn new(game: &Game) -> Self {
        Targets::new(&game.problem)
            .filter(|targets| targets.count() <= MOST_TARGETS)
            .map_or(Relaxation::Integer, Relaxation::Modular)
    }

    /// No sequence from `row` costs less than the counts in this outcome, or exists if it has none.
    pub fn cheapest(&self, game: &Game, row: &[u32], budget: &Budget) -> Outcome {
        if game.is_solved(row) {
            return Outcome::Solved(Solution::from_counts(0, vec![0; game.problem.switches.len()]));
        }
        match self {
            Relaxation::Modular(targets) => targets.solve(&row[..game.problem.moduli.len()], None, budget).0,
            Relaxation::Integer => integer::cheapest(game, row, budget),
        }
    }
}
