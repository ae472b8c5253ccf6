//! The distinct cheapest solutions, in lexicographic order of their net counts.
//!
//! Two cheapest sequences are one solution if swaps of neighbouring moves join them, where each swap
//! keeps the sequence cheapest and leaves the state after the pair as it was. So a solution is one
//! of the [`classes`] of paths through the [`graph`] of cheapest sequences.
//!
//! Swaps keep net counts, and adding counts keeps their order. So each node has its first counts to
//! a goal, and a best-first search with that exact heuristic meets the solutions in order. It makes
//! only the classes that begin a solution which it lists.

mod classes;
mod graph;

use std::collections::BTreeMap;

use super::rules::Rules;
use super::tree::Tree;
use crate::budget::{Budget, Reservation, Stop};
use crate::model::{Move, Solution};
use classes::{Classes, ROOT};
use graph::{Edge, Graph};

/// How a solution's counts are written.
#[derive(Clone, Copy)]
pub(crate) enum Counting {
    AsPressed,
    /// Modulo each switch's period, as where presses commute.
    Reduced,
}

impl Counting {
    /// Whether a count stands for itself. The only cheapest count with a twin is half a period, which
    /// is written forwards.
    fn is_written(self, rules: &Rules, switch: usize, count: i64) -> bool {
        match self {
            Counting::AsPressed => true,
            Counting::Reduced => count >= 0 || !rules.switches[switch].comes_full_circle(2 * count),
        }
    }
}

/// For each node, the lexicographically first net counts of a path from it to a goal.
struct FirstCounts {
    switch_count: usize,
    counts: Vec<i64>,
    _memory: Reservation,
}

impl FirstCounts {
    fn new(graph: &Graph, switch_count: usize, budget: &Budget) -> Result<Self, Stop> {
        let length = graph.node_count().saturating_mul(switch_count);
        let _memory = budget.reserve(length.saturating_mul(size_of::<i64>()))?;
        let mut first = FirstCounts { switch_count, counts: Vec::with_capacity(length), _memory };
        let mut meter = budget.meter();
        for node in 0..graph.node_count() {
            let edges = &graph.edges[graph.edges_from(node)];
            meter.tick((1 + edges.len()) * (1 + switch_count / 8))?;
            let best = edges.iter().min_by(|&&a, &&b| first.through(a).cmp(first.through(b)));
            let counts = best.map_or(vec![0; switch_count], |&edge| first.through(edge).collect());
            first.counts.extend(counts);
        }
        Ok(first)
    }

    fn of(&self, node: usize) -> &[i64] {
        &self.counts[node * self.switch_count..][..self.switch_count]
    }

    /// The first counts of a path that begins with this edge.
    fn through(&self, Edge { played, to }: Edge) -> impl Iterator<Item = i64> {
        let counts = self.of(to).iter().enumerate();
        counts.map(move |(switch, count)| if switch == played.switch { count + played.times } else { *count })
    }
}

/// A sequence with the fewest runs for each of the first `most` solutions. `tree` must have followed
/// its ties.
pub(super) fn all_cheapest(
    rules: &Rules,
    tree: &Tree,
    counting: Counting,
    most: usize,
    budget: &Budget,
) -> Result<Vec<Solution>, Stop> {
    let Some(least) = tree.best_cost() else { return Ok(Vec::new()) };
    let switch_count = rules.switches.len();
    let graph = Graph::new(rules, tree, least, budget)?;
    let first = FirstCounts::new(&graph, switch_count, budget)?;
    let mut classes = Classes::new(&graph, budget)?;
    let (mut meter, mut memory) = (budget.meter(), budget.empty_reservation());

    let mut solutions = Vec::new();
    let mut is_visited = Vec::new();
    // Classes to go on from, each with an edge, under the first counts of a solution that begins so.
    let mut waiting: BTreeMap<Vec<i64>, Vec<(usize, usize)>> = BTreeMap::new();
    // The same for the counts that are being listed.
    let (mut counts, mut stack) = (first.of(graph.root()).to_vec(), Vec::new());
    let mut class = ROOT;
    loop {
        let node = classes.node(class);
        if graph.edges_from(node).is_empty() {
            let moves = classes.path(class);
            meter.tick(moves.len() + switch_count)?;
            memory.grow(128 + size_of_val(&counts[..]) + moves.len() * size_of::<Move>())?;
            solutions.push(Solution::from_sequence(least, switch_count, &moves));
            if solutions.len() >= most {
                return Ok(solutions);
            }
        }
        let so_far = |switch: usize| counts[switch] - first.of(node)[switch];
        for number in graph.edges_from(node).rev() {
            let edge = graph.edges[number];
            meter.tick(4 + switch_count / 8)?;
            if !counting.is_written(rules, edge.played.switch, so_far(edge.played.switch) + edge.played.times) {
                continue;
            }
            if first.through(edge).eq(first.of(node).iter().copied()) {
                stack.push((class, number));
                continue;
            }
            let later = first.through(edge).enumerate().map(|(switch, rest)| so_far(switch) + rest).collect();
            let steps = waiting.entry(later).or_default();
            memory.grow(if steps.is_empty() { 160 + size_of_val(&counts[..]) } else { 32 })?;
            steps.push((class, number));
        }
        class = loop {
            let Some((from, edge)) = stack.pop() else {
                let Some(next) = waiting.pop_first() else { return Ok(solutions) };
                (counts, stack) = next;
                continue;
            };
            let class = classes.extend(from, edge)?;
            is_visited.resize(classes.count(), false);
            if !std::mem::replace(&mut is_visited[class], true) {
                break class;
            }
        };
    }
}
