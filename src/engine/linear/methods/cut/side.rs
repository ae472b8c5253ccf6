//! One side's table of least costs over the cut, as it grows for one start.

use rustc_hash::FxHashMap;

use super::lanes::{LANES, Vector, is_zero_from};
use super::tree::{Node, Tree};
use crate::budget::{Budget, Reservation, Stop};

/// A way to set the side's private clocks right.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// What it leaves undone on the cut.
    pub cut: Vector,
    pub cost: u64,
    pub switches: u64,
}

pub(super) struct Side<'a> {
    pub tree: &'a Tree,
    /// Every level above this one is done.
    pub depth: usize,
    /// The level that was opened last, and what is still needed after each of its nodes.
    nodes: &'a [Node],
    needed: Vec<Vector>,
    /// Those of its nodes that set the private clocks right and are still to be joined, last first.
    pending: Vec<usize>,
    /// The cost of the cheapest such node on any level.
    least_found: u64,
    /// The index of the cheapest entry for each value of the cut.
    table: FxHashMap<u128, usize>,
    entries: Vec<Entry>,
    /// The entries of the finished levels, by rising cost.
    by_cost: Vec<(u64, usize)>,
    memory: Reservation,
}

impl<'a> Side<'a> {
    pub fn new(tree: &'a Tree, offset: &[u64], budget: &Budget) -> Self {
        let mut needed = [0; LANES];
        for (column, effect) in &tree.switches {
            let count = offset[*column] % u64::from(tree.modulus.value);
            needed = tree.modulus.add_multiple(&needed, count as u8, effect);
        }
        Side {
            tree,
            depth: 0,
            nodes: &[],
            needed: vec![needed],
            pending: Vec::new(),
            least_found: u64::MAX,
            table: FxHashMap::default(),
            entries: Vec::new(),
            by_cost: Vec::new(),
            memory: budget.empty_reservation(),
        }
    }

    /// No node that is still to be joined costs less.
    pub fn least_to_come(&self) -> u64 {
        self.tree.least_cost(self.depth)
    }

    /// No way to set the private clocks right costs less.
    pub fn least(&self) -> u64 {
        self.least_found.min(self.least_to_come())
    }

    /// About how many nodes the next level has.
    pub fn next_size(&self) -> f64 {
        let switches_left = (self.tree.switches.len() + 1).saturating_sub(self.depth);
        (self.needed.len() * switches_left) as f64 / self.depth.max(1) as f64
    }

    pub fn open_level(&mut self, budget: &Budget) -> Result<(), Stop> {
        let tree = self.tree;
        self.nodes = &tree.level(self.depth, budget)?.nodes;
        budget.spend(self.nodes.len() as u64 / 4)?;
        self.reserve(self.nodes.len(), 0)?;
        self.needed =
            self.nodes.iter().map(|node| node.reduce(&self.needed[node.parent as usize], &tree.modulus)).collect();
        let is_right = |&index: &usize| is_zero_from(&self.needed[index], tree.cut_lanes);
        self.pending = (0..self.nodes.len()).rev().filter(is_right).collect();
        self.least_found = self.pending.iter().map(|&index| self.nodes[index].cost).fold(self.least_found, u64::min);
        self.close_if_done();
        Ok(())
    }

    /// The next node to be joined, and what it leaves undone on the cut.
    pub fn next_pending(&self) -> Option<(&'a Node, Vector)> {
        self.pending.last().map(|&index| (&self.nodes[index], self.needed[index]))
    }

    pub fn drop_pending(&mut self) {
        self.pending.pop();
        self.close_if_done();
    }

    fn close_if_done(&mut self) {
        if self.pending.is_empty() {
            self.depth += 1;
            let new = self.entries.iter().enumerate().skip(self.by_cost.len());
            self.by_cost.extend(new.map(|(index, entry)| (entry.cost, index)));
            self.by_cost.sort();
        }
    }

    /// Claims memory for a level of so many nodes, and for so many more entries.
    pub fn reserve(&mut self, nodes: usize, entries: usize) -> Result<(), Stop> {
        // Vectors and the hash table may each be half empty.
        const BYTES_PER_ENTRY: usize = 2 * (size_of::<Entry>() + 48);
        let of_nodes = (self.needed.len() + nodes) * (size_of::<Vector>() + size_of::<usize>());
        let of_entries = self.entries.len().saturating_add(entries).saturating_mul(BYTES_PER_ENTRY);
        self.memory.cover(of_nodes.saturating_add(of_entries))
    }

    pub fn insert(&mut self, entry: Entry) {
        let fresh = self.entries.len();
        let index = self.table.entry(u128::from_le_bytes(entry.cut)).or_insert(fresh);
        if *index == fresh || entry.cost < self.entries[*index].cost {
            *index = fresh;
            self.entries.push(entry);
        }
    }

    pub fn get(&self, cut: &Vector) -> Option<&Entry> {
        self.table.get(&u128::from_le_bytes(*cut)).map(|&index| &self.entries[index])
    }

    pub fn entries_below(&self, cost: u64) -> impl ExactSizeIterator<Item = &Entry> {
        let count = self.by_cost.partition_point(|listed| listed.0 < cost);
        self.by_cost[..count].iter().map(|listed| &self.entries[listed.1])
    }
}
