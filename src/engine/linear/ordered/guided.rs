//! A* over the states, with the cheapest net counts as its admissible heuristic.
//!
//! A node carries its counts. A move that they call for leaves the rest as the counts of the next
//! node, at no work. Those moves are tried first, one at a time and depth first, so where the bound
//! is tight hardly anything else is visited. Only then come the other moves, whose nodes get counts
//! of their own when their turn comes.
//!
//! No node's bound is set below its parent's. That is sound, since every solution through the node
//! is one through the parent.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::forced;
use super::relaxation::Relaxation;
use crate::budget::{Budget, Meter, Stop};
use crate::game::{Game, RowTable, path_to};
use crate::model::{Move, Outcome, Solution, Turn};

struct Node {
    paid: u64,
    came_from: Option<(usize, Move)>,
    /// The cheapest net counts from here, once they are known.
    counts: Vec<i64>,
}

/// What is next to be done at a node. Among equal bounds, the earlier kind goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    /// Make the next move that its counts call for.
    Follow,
    /// Work its counts out.
    Estimate,
    /// Make every move.
    Branch,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    bound: u64,
    task: Task,
    paid: Reverse<u64>,
    node: usize,
    /// For [`Task::Follow`].
    next_switch: usize,
}

pub(super) struct GuidedSearch<'a> {
    game: &'a Game,
    relaxation: &'a Relaxation,
    budget: &'a Budget,
    meter: Meter<'a>,
    /// If so, a node's counts are always its parent's less the move.
    has_forced_counts: bool,
    rows: RowTable,
    nodes: Vec<Node>,
    open: BinaryHeap<Reverse<Entry>>,
    pub lower_bound: u64,
}

impl<'a> GuidedSearch<'a> {
    pub fn new(game: &'a Game, relaxation: &'a Relaxation, budget: &'a Budget) -> Self {
        let bytes_per_node = size_of::<Node>() + 2 * size_of::<Entry>() + 8 * game.problem.switches.len();
        GuidedSearch {
            game,
            relaxation,
            budget,
            meter: budget.meter(),
            has_forced_counts: relaxation.forced(game, budget).is_some(),
            rows: RowTable::new(game.width(), bytes_per_node, budget),
            nodes: Vec::new(),
            open: BinaryHeap::new(),
            lower_bound: 0,
        }
    }

    /// The cheapest sequence from `row`, whose cheapest net counts are `counts`.
    pub fn run(&mut self, row: &[u32], counts: &Solution) -> Result<Option<Vec<Move>>, Stop> {
        self.enter(row, Node { paid: 0, came_from: None, counts: counts.presses().to_vec() }, counts.cost())?;
        while let Some(Reverse(entry)) = self.open.pop() {
            // A cheaper way to this node has been found since.
            if entry.paid.0 != self.nodes[entry.node].paid {
                continue;
            }
            if entry.bound > self.lower_bound {
                self.lower_bound = entry.bound;
                self.budget.report(None, entry.bound);
            }
            let row = self.rows.row(entry.node).to_vec();
            if self.game.is_solved(&row) {
                return Ok(Some(path_to(entry.node, |node| self.nodes[node].came_from)));
            }
            self.meter.visit(1);
            self.meter.tick(32 + row.len())?;
            match entry.task {
                Task::Follow => self.follow(entry, row)?,
                Task::Estimate => self.estimate(entry, &row)?,
                Task::Branch => self.branch(entry, &row)?,
            }
        }
        Ok(None)
    }

    /// Notes a way to `row`, unless one that is no costlier is known.
    fn enter(&mut self, row: &[u32], node: Node, bound: u64) -> Result<(), Stop> {
        self.meter.tick(16 + row.len() + node.counts.len())?;
        let task = if node.counts.is_empty() { Task::Estimate } else { Task::Follow };
        let paid = node.paid;
        let (number, is_new) = self.rows.insert(row)?;
        if is_new {
            self.nodes.push(node);
        } else if paid < self.nodes[number].paid {
            self.nodes[number] = node;
        } else {
            return Ok(());
        }
        let entry = Entry { bound: bound.max(paid), task, paid: Reverse(paid), node: number, next_switch: 0 };
        self.open.push(Reverse(entry));
        Ok(())
    }

    /// The node after a move, with its parent's counts less that move.
    fn child(&self, parent: usize, step: Move) -> Node {
        let mut counts = self.nodes[parent].counts.clone();
        counts[step.switch] -= step.times;
        Node { counts, ..self.child_without_counts(parent, step) }
    }

    fn child_without_counts(&self, parent: usize, step: Move) -> Node {
        let paid = self.nodes[parent].paid.saturating_add(self.game.price(step));
        Node { paid, came_from: Some((parent, step)), counts: Vec::new() }
    }

    fn follow(&mut self, entry: Entry, row: Vec<u32>) -> Result<(), Stop> {
        for switch in entry.next_switch..self.game.problem.switches.len() {
            let count = self.nodes[entry.node].counts[switch];
            if count == 0 {
                continue;
            }
            let is_one_move = self.game.problem.switches[switch].turn == Turn::Any;
            let step = Move::new(switch, if is_one_move { count } else { count.signum() });
            let mut next = row.clone();
            if self.game.advance(&mut next, step, &mut self.meter)? == step.times {
                self.open.push(Reverse(Entry { next_switch: switch + 1, ..entry }));
                return self.enter(&next, self.child(entry.node, step), entry.bound);
            }
        }
        self.open.push(Reverse(Entry { task: Task::Branch, ..entry }));
        Ok(())
    }

    fn estimate(&mut self, entry: Entry, row: &[u32]) -> Result<(), Stop> {
        match self.relaxation.cheapest(self.game, row, self.budget) {
            Outcome::Solved(counts) => {
                let bound = entry.bound.max(entry.paid.0.saturating_add(counts.cost()));
                self.nodes[entry.node].counts = counts.presses;
                self.open.push(Reverse(Entry { bound, task: Task::Follow, ..entry }));
                Ok(())
            }
            Outcome::Unsolvable(_) => Ok(()),
            Outcome::Stopped(unproved) => Err(unproved.reason()),
        }
    }

    fn branch(&mut self, entry: Entry, row: &[u32]) -> Result<(), Stop> {
        let game = self.game;
        let mut scratch = Vec::new();
        for (switch, action) in game.problem.switches.iter().enumerate() {
            game.for_each_run(row, switch, &mut scratch, |step, next| {
                if self.has_forced_counts {
                    let child = self.child(entry.node, step);
                    match forced::price(game, next, &child.counts) {
                        Some(rest) => {
                            let bound = entry.bound.max(child.paid.saturating_add(rest));
                            self.enter(next, child, bound)?;
                        }
                        None => self.meter.tick(child.counts.len())?,
                    }
                } else {
                    self.enter(next, self.child_without_counts(entry.node, step), entry.bound)?;
                }
                Ok(action.turn == Turn::Any)
            })?;
        }
        Ok(())
    }
}
