//! Search over sequences where moves only carry tiles about. It keeps no table of states, so all memory
//! can go to the heuristic, which grows with the work done and stays for later starts.
//!
//! On its own it may never end: an unsolvable start has ever longer sequences.

mod automaton;
mod bits;
mod board;
mod costs;
mod goal;
mod heuristic;
mod passes;
mod search;
mod sliding;
mod symmetry;
mod task;
mod turning;

use std::sync::Arc;

use crate::budget::Budget;
use crate::model::{Move, Outcome, Solution};
use crate::problem::tiles::Tiles;
use crate::tuning::IDA_NARROW_DEPTH;
use board::Board;
use goal::Goal;
use passes::Passes;
use search::Knowledge;
use sliding::Sliding;

/// Each choice of the target is a root of every pass.
const MAX_TARGETS: usize = 256;

pub(super) struct TileSearch {
    tiles: Arc<Tiles>,
    board: Board,
    switch_count: usize,
}

/// The tables that one start leaves for the next.
#[derive(Default)]
pub(super) struct Tables(Option<Knowledge>);

/// The search from one start.
pub(super) struct Attempt {
    goal: Option<Goal>,
    passes: Passes,
    /// At least as many as the start can reach.
    pub state_count: f64,
}

impl TileSearch {
    /// `None` if the puzzle is too large for it, or has a gap whose moves are more than swaps.
    pub fn new(tiles: &Arc<Tiles>, switch_count: usize) -> Option<Self> {
        let board = Board::new(tiles, tiles.targets.as_ref().filter(|targets| targets.len() <= MAX_TARGETS)?)?;
        (tiles.gap.is_none() || Sliding::suits(&board)).then(|| TileSearch {
            tiles: Arc::clone(tiles),
            board,
            switch_count,
        })
    }

    /// `None` if the start has not exactly one gap where there is to be one, or if the target's choices
    /// differ in more than which tile goes where.
    pub fn begin(&self, start: &[u32]) -> Option<Attempt> {
        let start = self.tiles.arrangement(start)?;
        if self.tiles.gap.is_some() {
            self.tiles.only_gap(&start)?;
        }
        let (mut shared, mut roots) = (None, Vec::new());
        for target in self.tiles.targets.iter().flatten() {
            let Some((goal, root)) = Goal::new(&self.tiles, &self.board, &start, target) else { continue };
            if shared.as_ref().is_some_and(|shared| *shared != goal) {
                return None;
            }
            shared = Some(goal);
            roots.push(root);
        }
        Some(Attempt {
            goal: shared,
            passes: Passes::new(roots),
            state_count: self.tiles.ways(&self.tiles.stock(&start)),
        })
    }

    /// After [`Stop::Work`](crate::budget::Stop::Work) the attempt can go on.
    pub fn resume(&self, attempt: &mut Attempt, Tables(tables): &mut Tables, budget: &Budget) -> Outcome {
        let Attempt { goal: Some(goal), passes, .. } = attempt else { return Outcome::exhausted(None) };
        // A start with other faces has other homes.
        tables.take_if(|knowledge| knowledge.goal != *goal);
        let knowledge = tables.get_or_insert_with(|| Knowledge::new(&self.board, goal.clone(), budget));
        let searched = knowledge.search(&self.board, passes, budget);
        let best = passes.best.as_ref().map(|(path, price)| {
            let moves: Vec<Move> = path.iter().map(|edge| self.board.steps[usize::from(edge.step)].presses).collect();
            Solution::from_sequence(price * self.board.scale, self.switch_count, &moves)
        });
        match searched {
            Ok(()) => Outcome::exhausted(best),
            Err(stop) => Outcome::stopped(stop, best, passes.lower_bound.saturating_mul(self.board.scale)),
        }
    }

    /// Whether the passes have got so deep that the graph must be narrow, and so have few states.
    pub fn is_deep(&self, attempt: &Attempt) -> bool {
        attempt.passes.lower_bound / self.board.max_price >= IDA_NARROW_DEPTH
    }
}
