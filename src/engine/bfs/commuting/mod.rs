//! Search where presses commute: breadth-first where all moves cost the same, and petgraph's
//! searches where they don't.

mod census;
mod graph;
mod hashed;
mod search;
mod shape;
mod space;
mod sweep;
mod table;

use super::solve::Solve;
use super::words::with_words;
use crate::budget::{Budget, Stop};
use crate::problem::Commuting;
pub(super) use census::list;
pub(crate) use graph::SLOWDOWN;
use search::CommutingSearch;
pub(super) use shape::Shape;
pub(crate) use sweep::LAYER_WORK;

pub(super) fn search(problem: &Commuting, budget: &Budget) -> Result<Box<dyn Solve>, Stop> {
    let shape = Shape::new(problem, true);
    with_words!(u32, shape.packing.words, Node => Ok(Box::new(CommutingSearch::<Node>::new(problem, shape, budget)?)))
}
