//! Search over the state graph: breadth-first where all moves cost the same, and petgraph's
//! searches where they don't.

mod census;
mod graph;
mod hashed;
mod packing;
mod pages;
mod search;
mod shape;
mod space;
mod sweep;
mod table;

use crate::budget::{Budget, Stop};
use crate::model::{Outcome, Puzzle, Target};
pub(crate) use census::Census;
pub(crate) use graph::SLOWDOWN;
use packing::with_words;
use search::{Search, Solve};
use shape::Shape;

/// Keeps what it has explored around the target from one start to the next.
pub(crate) struct Bfs<'a>(Box<dyn Solve + 'a>);

impl<'a> Bfs<'a> {
    /// With wrapping it serves every target with the shape of `target`; else that target alone.
    pub fn new(puzzle: &'a Puzzle, target: &Target, budget: &Budget) -> Result<Self, Stop> {
        let shape = Shape::new(puzzle, target, true);
        with_words!(shape.packing.words, Node => Ok(Bfs(Box::new(Search::<Node>::new(puzzle, shape, budget)?))))
    }

    pub fn solve(&mut self, start: &[u32], target: &Target, budget: &Budget) -> Outcome {
        self.0.solve(start, target, budget)
    }

    /// An upper bound on the nodes that any one node can reach, and the words in a node.
    pub fn size(puzzle: &Puzzle, target: &Target) -> (f64, usize) {
        let shape = Shape::new(puzzle, target, true);
        (shape.most_nodes, shape.packing.words)
    }
}
