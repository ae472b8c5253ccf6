//! Search over the state graph: breadth-first where all moves cost the same, and petgraph's
//! searches where they don't.

mod census;
mod graph;
mod hashed;
mod packing;
mod search;
mod shape;
mod space;
mod sweep;
mod table;

use crate::budget::{Budget, Stop};
use crate::model::{Outcome, Puzzle, Target};
use crate::problem::Problem;
pub(crate) use census::Census;
pub(crate) use graph::SLOWDOWN;
use packing::with_words;
use search::{Search, Solve};
use shape::Shape;

fn written(problem: &Problem) -> (Puzzle, Target) {
    match problem {
        Problem::Commuting(commuting) => (commuting.written().0.clone(), commuting.written().1),
        Problem::Choice(ordered) | Problem::Additive(ordered) | Problem::Stateful(ordered) => ordered.written.clone(),
    }
}

/// Keeps what it has explored around the target from one start to the next.
pub(crate) struct Bfs(Box<dyn Solve>, Target);

impl Bfs {
    /// It takes every kind of problem.
    pub fn new(problem: &Problem, budget: &Budget) -> Result<Self, Stop> {
        let (puzzle, target) = written(problem);
        let shape = Shape::new(&puzzle, &target, true);
        with_words!(shape.packing.words, Node => Ok(Bfs(Box::new(Search::<Node>::new(&puzzle, shape, budget)?), target)))
    }

    pub fn solve(&mut self, start: &[u32], budget: &Budget) -> Outcome {
        self.0.solve(start, &self.1, budget)
    }

    /// An upper bound on the nodes that any one node can reach, and the words in a node.
    pub fn size(problem: &Problem) -> (f64, usize) {
        let (puzzle, target) = written(problem);
        let shape = Shape::new(&puzzle, &target, true);
        (shape.most_nodes, shape.packing.words)
    }
}
