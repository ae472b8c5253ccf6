//! Nodes by rising cost, as a census keeps them.
//!
//! Levels are drawn from a census by index, so the order of nodes of equal cost decides which levels
//! a seed gives. It must not depend on the platform or on threads.

use super::packing::Packing;
use super::words::Words;
use crate::budget::{Budget, Reservation, Stop};

/// How far a census goes.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    /// Costlier nodes may be left out.
    pub max_cost: u64,
    /// It gives up past this many, or past fewer where they are wide.
    pub max_nodes: usize,
}

pub(crate) struct Listing {
    /// Each cost that occurs, with its number of nodes.
    pub levels: Vec<(u64, usize)>,
    pub packing: Packing,
    words: Vec<u32>,
    memory: Reservation,
}

impl Listing {
    pub fn new(packing: Packing, budget: &Budget) -> Self {
        Listing { levels: Vec::new(), packing, words: Vec::new(), memory: budget.empty_reservation() }
    }

    /// Adds a node that is no cheaper than the last.
    pub fn enter(&mut self, node: &[u32], cost: u64) -> Result<(), Stop> {
        let width = self.packing.words;
        if self.words.len() + width > self.words.capacity() {
            let more = (self.words.len() / 4).max(width << 6);
            self.memory.cover(4 * (self.words.len() + more) + size_of_val(&self.levels[..]))?;
            self.words.reserve_exact(more);
        }
        self.words.extend_from_slice(&node[..width]);
        match self.levels.last_mut() {
            Some(level) if level.0 == cost => level.1 += 1,
            _ => self.levels.push((cost, 1)),
        }
        Ok(())
    }

    /// Adds nodes with their costs, by rising cost and then by their words.
    pub fn enter_sorted<W: Words>(&mut self, mut nodes: Vec<(W, u64)>) -> Result<(), Stop> {
        nodes.sort_unstable_by(|a, b| (a.1, a.0.as_ref()).cmp(&(b.1, b.0.as_ref())));
        nodes.iter().try_for_each(|(node, cost)| self.enter(node.as_ref(), *cost))
    }

    pub fn node_count(&self) -> usize {
        self.words.len() / self.packing.words
    }

    pub fn field(&self, node: usize, field: usize) -> u32 {
        self.packing.get(&self.words[node * self.packing.words..], field)
    }
}
