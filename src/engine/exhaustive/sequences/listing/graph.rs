//! The states and moves that lie on cheapest sequences. Every move costs something, so the graph has
//! no circles, and its paths from the root to a goal are just the cheapest sequences.

use std::cmp::Reverse;
use std::ops::Range;

use crate::budget::{Budget, Reservation, Stop};
use crate::engine::exhaustive::sequences::rules::Rules;
use crate::engine::exhaustive::sequences::tree::Tree;
use crate::model::Move;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub played: Move,
    pub to: usize,
}

/// A node's number is higher than those of the nodes after it, so the root comes last.
pub(super) struct Graph {
    /// By node, and then by switch and amount. A goal has none.
    pub edges: Vec<Edge>,
    /// Where each node's edges begin, and where the last node's end.
    offsets: Vec<usize>,
    memory: Reservation,
}

impl Graph {
    /// `tree` must have followed its ties. A cheapest sequence reaches every state on its way at that
    /// state's least cost, so the nodes are found from the most expensive down.
    pub fn new(rules: &Rules, tree: &Tree, least: u64, budget: &Budget) -> Result<Self, Stop> {
        let cost = |state: u32| tree.entries[state as usize].cost;
        let _scratch = budget.reserve(16 * tree.entries.len())?;
        let mut states: Vec<u32> = (0..tree.states.count()).filter(|&state| cost(state) <= least).collect();
        states.sort_by_key(|&state| Reverse(cost(state)));

        let mut graph = Graph { edges: Vec::new(), offsets: vec![0], memory: budget.empty_reservation() };
        let mut nodes: Vec<Option<u32>> = vec![None; tree.entries.len()];
        let (mut walk, mut meter) = (rules.walk(), budget.meter());
        for state in states {
            meter.tick(rules.state_work)?;
            let first = graph.edges.len();
            if !rules.is_goal(tree.states.get(state)) {
                if !tree.entries[state as usize].is_expanded {
                    continue;
                }
                for (played, next) in tree.tight_moves(rules, state, &mut walk, budget)? {
                    graph.edges.extend(nodes[next as usize].map(|to| Edge { played, to: to as usize }));
                }
                if graph.edges.len() == first {
                    continue;
                }
            }
            graph.edges[first..].sort_unstable_by_key(|edge| (edge.played.switch, edge.played.times));
            nodes[state as usize] = Some(graph.node_count() as u32);
            graph.offsets.push(graph.edges.len());
            graph.memory.cover(2 * (size_of_val(&graph.edges[..]) + size_of_val(&graph.offsets[..])))?;
        }
        Ok(graph)
    }

    pub fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn root(&self) -> usize {
        self.node_count() - 1
    }

    /// The numbers of the edges that leave a node.
    pub fn edges_from(&self, node: usize) -> Range<usize> {
        self.offsets[node]..self.offsets[node + 1]
    }

    /// Given two edges in a row from `node`, those that play the same moves the other way round, if
    /// they end on the same node.
    pub fn swapped(&self, node: usize, first: usize, second: usize) -> Option<(usize, usize)> {
        let early = self.find(node, self.edges[second].played)?;
        let late = self.find(self.edges[early].to, self.edges[first].played)?;
        (self.edges[late].to == self.edges[second].to).then_some((early, late))
    }

    fn find(&self, node: usize, wanted: Move) -> Option<usize> {
        let range = self.edges_from(node);
        let key = |edge: &Edge| (edge.played.switch, edge.played.times);
        let index = self.edges[range.clone()].binary_search_by_key(&(wanted.switch, wanted.times), key).ok()?;
        Some(range.start + index)
    }
}
