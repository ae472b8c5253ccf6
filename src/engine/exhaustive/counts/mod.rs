//! Depth-first search over press counts.
//!
//! With wrapping, order doesn't matter and a count beyond the period only adds cost, so it is
//! enough to try each switch's written counts. A branch ends when a clock that no undecided switch
//! turns is wrong, or when its cost reaches the ceiling: the best cost so far, or the bound of the
//! pass. Costs only grow along a branch, so neither cut loses a cheaper solution.
//!
//! The passes are iterative deepening: Korf, "Depth-First Iterative-Deepening: An Optimal Admissible
//! Tree Search", Artificial Intelligence 27(1), 1985.

mod fields;
mod plan;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::budget::{Budget, Reservation, Stop};
use crate::model::{Outcome, Solution};
use crate::platform::threads;
use crate::problem::{Aim, Commuting};
use crate::tuning::SINGLE_PASS_TREE;
use plan::Plan;

/// A pass that follows one of this many nodes is worth sharing between threads.
const LONG_PASS: u64 = 50_000;

pub(crate) struct CountSearch {
    problem: Commuting,
    plan: Plan,
    _memory: Reservation,
}

/// A place in the tree: the counts of the first few levels, and what they lead to.
#[derive(Clone)]
struct Node {
    /// Each clock's position less its target's.
    words: Vec<u64>,
    counts: Vec<i64>,
    cost: u64,
}

/// What a walk saw.
#[derive(Clone, Copy)]
struct Tally {
    nodes: u64,
    /// The least cost that the ceiling refused.
    cheapest_cut: u64,
}

impl Tally {
    const NOTHING: Tally = Tally { nodes: 0, cheapest_cut: u64::MAX };

    fn join(&mut self, other: Tally) {
        *self = Tally { nodes: self.nodes + other.nodes, cheapest_cut: self.cheapest_cut.min(other.cheapest_cut) };
    }
}

impl CountSearch {
    pub fn new(problem: &Commuting, budget: &Budget) -> Result<Self, Stop> {
        let memory = budget.reserve(64 * problem.wire_count() + 160 * problem.rules().len())?;
        Ok(CountSearch { problem: problem.clone(), plan: Plan::new(problem, &mut budget.meter())?, _memory: memory })
    }

    /// An upper bound on the work for one start.
    pub fn max_work(&self) -> f64 {
        self.plan.tree_size() * f64::from(self.face_count())
    }

    /// `"same"` is searched as one target per face.
    fn face_count(&self) -> u32 {
        match self.problem.aim() {
            Aim::Same => self.problem.moduli()[0],
            Aim::Positions(_) => 1,
        }
    }

    fn root(&self, start: &[u32], face: u32) -> Option<Node> {
        let offsets = start.iter().zip(self.problem.moduli()).enumerate().map(|(clock, (&position, &modulus))| {
            u64::from((position + modulus - self.problem.position_or_zero(clock) - face) % modulus)
        });
        let words = self.plan.fields.pack(offsets);
        let is_right = |&clock: &usize| self.plan.fields.get(&words, clock) == 0;
        self.plan.unturned.iter().all(is_right).then_some(Node { words, counts: Vec::new(), cost: 0 })
    }

    /// Raises the bound pass by pass, so that a cheap solution is found without first wading
    /// through expensive ones.
    pub fn solve(&self, start: &[u32], budget: &Budget) -> Outcome {
        let mut ceiling = if self.max_work() <= SINGLE_PASS_TREE { u64::MAX } else { 1 };
        let (mut lower_bound, mut stride, mut last_nodes) = (0, 0_u64, 0);
        let mut best: Option<Node> = None;
        loop {
            let mut tally = Tally::NOTHING;
            let in_parallel = last_nodes > LONG_PASS && budget.may_use_threads();
            for face in 0..self.face_count() {
                let pass = budget.spend(start.len() as u64).and_then(|()| match self.root(start, face) {
                    Some(root) => self.pass(root, ceiling, in_parallel, &mut best, budget),
                    None => Ok(Tally::NOTHING),
                });
                match pass {
                    Ok(seen) => tally.join(seen),
                    Err(stop) => return Outcome::stopped(stop, self.solution(best), lower_bound),
                }
            }
            if best.is_some() || tally.cheapest_cut == u64::MAX {
                return Outcome::exhausted(self.solution(best));
            }
            lower_bound = tally.cheapest_cut;
            budget.report(None, lower_bound);
            // Passes should at least double in size, or repeating them would be most of the work.
            stride = if tally.nodes < 2 * last_nodes { stride.saturating_mul(2).max(1) } else { stride / 2 };
            ceiling = lower_bound.saturating_add(stride).saturating_add(1);
            last_nodes = tally.nodes;
        }
    }

    /// Leaves in `best` the first cheapest solution in the tree's order, however many threads run.
    fn pass(
        &self,
        root: Node,
        ceiling: u64,
        in_parallel: bool,
        best: &mut Option<Node>,
        budget: &Budget,
    ) -> Result<Tally, Stop> {
        let ceiling = best.as_ref().map_or(ceiling, |best| best.cost);
        let (tasks, mut tally) =
            if in_parallel { self.split(root, ceiling, budget)? } else { (vec![root], Tally::NOTHING) };
        // Other tasks' solutions leave ties open, so that the first task to have one always finds it.
        let shared_ceiling = AtomicU64::new(ceiling);
        let run = |task: Node| {
            let mut found: Option<Node> = None;
            let walked = self.walk(task, self.plan.levels.len(), &shared_ceiling, budget, |leaf| {
                shared_ceiling.fetch_min(leaf.cost + 1, Relaxed);
                found = Some(leaf.clone());
                leaf.cost
            });
            (found, walked)
        };
        let results = threads::map(in_parallel, tasks.into_iter(), run);
        let (found, walks): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        *best = best.take().into_iter().chain(found.into_iter().flatten()).min_by_key(|node| node.cost);
        for walked in walks {
            tally.join(walked?);
        }
        Ok(tally)
    }

    /// Goes down until there are enough subtrees to keep all threads busy.
    fn split(&self, root: Node, ceiling: u64, budget: &Budget) -> Result<(Vec<Node>, Tally), Stop> {
        let max_tasks = (1 << 22) / (root.words.len() + self.plan.levels.len()).max(64);
        let (mut tasks, mut tally) = (vec![root], Tally::NOTHING);
        for (depth, level) in self.plan.levels.iter().enumerate() {
            if tasks.len() >= 1024 || level.rule.choice_count() > (max_tasks / tasks.len().max(1)) as u64 {
                break;
            }
            for task in std::mem::take(&mut tasks) {
                tally.join(self.walk(task, depth + 1, &AtomicU64::new(ceiling), budget, |child| {
                    tasks.push(child.clone());
                    ceiling
                })?);
            }
        }
        Ok((tasks, tally))
    }

    /// Visits the nodes at depth `end` below `node`. `visit` returns a ceiling for this walk.
    fn walk(
        &self,
        mut node: Node,
        end: usize,
        shared_ceiling: &AtomicU64,
        budget: &Budget,
        mut visit: impl FnMut(&Node) -> u64,
    ) -> Result<Tally, Stop> {
        let Plan { fields, levels, .. } = &self.plan;
        let (top, mut tally, mut meter) = (node.counts.len(), Tally::NOTHING, budget.meter());
        let mut own_ceiling = u64::MAX;
        // The words that each open level has changed, as they were.
        let mut saved: Vec<u64> = Vec::new();
        budget.check()?;
        let mut is_alive = node.cost < shared_ceiling.load(Relaxed);
        loop {
            let depth = node.counts.len();
            if is_alive && depth < end {
                saved.extend(levels[depth].deltas.iter().map(|delta| node.words[delta.word]));
                node.counts.push(0);
            } else {
                if is_alive {
                    own_ceiling = visit(&node);
                }
                if depth == top {
                    return Ok(tally);
                }
                let (level, count) = (&levels[depth - 1], node.counts[depth - 1]);
                let before = node.cost - level.price(count);
                let ceiling = own_ceiling.min(shared_ceiling.load(Relaxed));
                let mut affords = |count: i64| {
                    let cost = before + level.price(count);
                    tally.cheapest_cut = tally.cheapest_cut.min(if cost < ceiling { u64::MAX } else { cost });
                    cost < ceiling
                };
                // Counts run 0, 1, 2, … and then −1, −2, ….
                let backwards = count.min(0) - 1;
                let next = if (0..level.max_forwards).contains(&count) && affords(count + 1) {
                    count + 1
                } else if -backwards <= level.max_backwards && affords(backwards) {
                    backwards
                } else {
                    0
                };
                let originals = saved.len() - level.deltas.len();
                if matches!(next, -1 | 0) {
                    level
                        .deltas
                        .iter()
                        .zip(&saved[originals..])
                        .for_each(|(delta, &word)| node.words[delta.word] = word);
                }
                node.cost = before + level.price(next);
                if next == 0 {
                    saved.truncate(originals);
                    node.counts.pop();
                    is_alive = false;
                    continue;
                }
                node.counts[depth - 1] = next;
                for delta in &level.deltas {
                    fields.add(&mut node.words, delta.word, if next > 0 { delta.forwards } else { delta.backwards });
                }
            }
            meter.visit(1);
            tally.nodes += 1;
            let level = &levels[node.counts.len() - 1];
            meter.tick(1 + level.deltas.len() / 4)?;
            is_alive = level.closed.iter().all(|&(word, mask)| node.words[word] & mask == 0);
        }
    }

    fn solution(&self, leaf: Option<Node>) -> Option<Solution> {
        let leaf = leaf?;
        let mut presses = vec![0; self.problem.rules().len()];
        self.plan.levels.iter().zip(leaf.counts).for_each(|(level, count)| presses[level.switch] = count);
        Some(Solution::from_counts(leaf.cost, presses))
    }
}
