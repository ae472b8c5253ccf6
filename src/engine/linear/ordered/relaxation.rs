//! The cheapest net counts from a state, by whichever method suits the part.

use std::sync::OnceLock;

use super::forced::ForcedCounts;
use super::integer;
use super::settling::Settling;
use super::targets::Targets;
use crate::budget::Budget;
use crate::game::Game;
use crate::model::{Outcome, Solution};
use crate::tuning::{MAX_SEPARATE_TARGETS, MAX_SWITCHES_WITHOUT_EQUATIONS};

pub(super) enum Relaxation {
    /// Every clock wraps, so the methods for commuting presses apply.
    Modular(Targets),
    /// The same, with a target that is a test.
    Settling(Settling),
    /// An integer program, unless the counts turn out to be forced.
    Integer(OnceLock<Option<Box<ForcedCounts>>>),
}

impl Relaxation {
    pub fn new(game: &Game) -> Self {
        if let Some(settling) = Settling::new(&game.problem) {
            return Relaxation::Settling(settling);
        }
        Targets::new(&game.problem)
            .filter(|targets| targets.count() <= MAX_SEPARATE_TARGETS)
            .map_or(Relaxation::Integer(OnceLock::new()), Relaxation::Modular)
    }

    /// No sequence from `row` costs less than the counts in this outcome, or exists if it has none.
    pub fn cheapest(&self, game: &Game, row: &[u32], budget: &Budget) -> Outcome {
        if game.is_solved(row) {
            return Outcome::Solved(Solution::from_counts(0, vec![0; game.problem.switches.len()]));
        }
        match self {
            Relaxation::Modular(targets) => targets.solve(&row[..game.problem.moduli.len()], None, budget).0,
            Relaxation::Settling(settling) => settling.solve(&row[..game.problem.moduli.len()], None, budget).0,
            Relaxation::Integer(_) => {
                // A program settles a few switches sooner than equations are set up. Those repay it only
                // where a search for a legal order asks again and again.
                let switch_count = game.problem.switches.len();
                let is_quick =
                    switch_count == 1 || (switch_count <= MAX_SWITCHES_WITHOUT_EQUATIONS && game.never_blocks);
                let forced = if is_quick { None } else { self.forced(game, budget) };
                let outcome = forced.and_then(|forced| forced.solve(game, row, budget));
                outcome.unwrap_or_else(|| budget.measure("integer-program", || integer::cheapest(game, row, budget)))
            }
        }
    }

    pub fn forced(&self, game: &Game, budget: &Budget) -> Option<&ForcedCounts> {
        let Relaxation::Integer(forced) = self else { return None };
        // Elimination uses threads, so no other task may be made to wait for it.
        if forced.get().is_none() {
            let _ = forced.set(ForcedCounts::new(&game.problem, budget).map(Box::new));
        }
        forced.get()?.as_deref()
    }
}
