//! How large the state graph of a wiring is, and how fast it grows. Estimates only decide which
//! engine gets how much time, never what the answer is.

use crate::engine::bfs::{self, Bfs};
use crate::model::{Puzzle, Turn};
use crate::problem::Problem;
use crate::tuning::{MAX_POSITIONS_IN_MOVES, MAX_WIRES_TO_SEARCH};

#[derive(Clone, Copy)]
pub(crate) struct Size {
    /// The most moves that one state allows.
    pub moves: f64,
    pub has_equal_costs: bool,
    pub cheapest: u64,
}

impl Size {
    pub fn of(puzzle: &Puzzle) -> Self {
        let rules = puzzle.rules();
        let moves = rules.iter().map(|rule| match rule.turn {
            Turn::Forward => 1.0,
            Turn::Both => 2.0,
            Turn::Any => (rule.period - 1).max(1) as f64,
        });
        let cheapest = rules.iter().map(|rule| rule.cost).min().unwrap_or(1);
        Size { moves: moves.sum(), has_equal_costs: rules.iter().all(|rule| rule.cost == cheapest), cheapest }
    }

    /// An upper bound on the states within `cost` of one, where presses only add steps: a state is
    /// then fixed by how often each move was made.
    pub fn nodes_within(&self, cost: u64) -> f64 {
        let depth = (cost / self.cheapest) as f64;
        let (few, many) = (depth.min(self.moves), depth.max(self.moves));
        (1..=few.min(1024.0) as u32).map(|taken| (many + f64::from(taken)) / f64::from(taken)).product()
    }
}

/// The state graph, as a job for a search.
#[derive(Clone, Copy)]
pub(super) struct Graph {
    pub size: Size,
    /// An upper bound on the nodes that one start can reach.
    pub nodes: f64,
    /// BFS's work on one edge.
    pub edge_work: f64,
    /// The same for the whole graph.
    pub work: f64,
}

impl Graph {
    /// `None` where the wiring is too large for a search to be worth setting up.
    pub fn of(puzzle: &Puzzle, problem: &Problem) -> Option<Self> {
        let clock_count = puzzle.clocks.count();
        if puzzle.switches.wire_count() + clock_count > MAX_WIRES_TO_SEARCH {
            return None;
        }
        let size = Size::of(puzzle);
        let (nodes, words) = Bfs::size(problem);
        let slowdown = if size.has_equal_costs { 1 } else { bfs::SLOWDOWN };
        let is_quick_to_set_up = size.moves * clock_count as f64 <= MAX_POSITIONS_IN_MOVES;
        let edge_work = if is_quick_to_set_up { (words * slowdown) as f64 } else { f64::INFINITY };
        Some(Graph { size, nodes, edge_work, work: nodes * size.moves.max(1.0) * edge_work })
    }
}
