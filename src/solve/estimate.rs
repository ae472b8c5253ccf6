//! How fast the state graph of a wiring grows.

use crate::model::{Puzzle, Turn};

#[derive(Clone, Copy)]
pub(crate) struct Size {
    /// The most moves that one state allows.
    pub moves: f64,
    pub has_equal_costs: bool,
    cheapest: u64,
}

impl Size {
    pub fn of(puzzle: &Puzzle) -> Self {
        let rules = puzzle.rules();
        let moves = rules.iter().map(|rule| match rule.turn {
            Turn::Forward => 1.0,
            Turn::Both => 2.0,
            Turn::Any => (rule.period - 1) as f64,
        });
        let cheapest = rules.iter().map(|rule| rule.cost).min().unwrap_or(1);
        Size { moves: moves.sum(), has_equal_costs: rules.iter().all(|rule| rule.cost == cheapest), cheapest }
    }

    /// An upper bound on the states within `cost` of one: a state is fixed by how often each move
    /// was made.
    pub fn nodes_within(&self, cost: u64) -> f64 {
        let depth = (cost / self.cheapest) as f64;
        let (few, many) = (depth.min(self.moves), depth.max(self.moves));
        (1..=few.min(1024.0) as u32).map(|taken| (many + f64::from(taken)) / f64::from(taken)).product()
    }
}
