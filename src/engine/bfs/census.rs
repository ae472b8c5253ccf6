//! Every solvable start, by least cost, from one search backwards from the target.

use rustc_hash::FxHashSet;

use super::graph::{Costs, StateGraph};
use super::packing::{Words, with_words};
use super::shape::Shape;
use super::space::Space;
use super::sweep::Sweep;
use crate::budget::{Budget, Reservation, Stop};
use crate::model::{Puzzle, State, Turn};
use crate::problem::Problem;

/// The nodes that reach the target, by rising cost. A node stands for one start for each way to set
/// the [`Census::hidden_clocks`].
pub(crate) struct Census {
    /// Each least cost that occurs, with its number of nodes.
    pub levels: Vec<(u64, usize)>,
    shape: Shape,
    moduli: Vec<u32>,
    words: Vec<u32>,
    memory: Reservation,
}

impl Census {
    /// It may leave out starts dearer than `most_cost`, and gives up past `most_nodes`.
    pub fn take(problem: &Problem, most_cost: u64, most_nodes: usize, budget: &Budget) -> Result<Self, Stop> {
        let (puzzle, target) = &super::written(problem);
        let shape = Shape::new(puzzle, target, !puzzle.wraps());
        let (moduli, memory) = (puzzle.moduli().to_vec(), budget.empty_reservation());
        let mut census = Census { levels: Vec::new(), shape: shape.clone(), moduli, words: Vec::new(), memory };
        with_words!(shape.packing.words, Node => {
            census.fill(puzzle, &Space::<Node>::new(puzzle, shape, budget)?, most_cost, most_nodes, budget)?;
        });
        Ok(census)
    }

    fn fill<W: Words>(
        &mut self,
        puzzle: &Puzzle,
        space: &Space<W>,
        most_cost: u64,
        most_nodes: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if space.shape.goal_count() > most_nodes {
            return Err(Stop::Work);
        }
        let _goals = budget.reserve(space.shape.goal_count().saturating_mul(space.node_bytes()))?;
        let mut starts_seen = FxHashSet::default();
        let has_caps = puzzle.wraps() && puzzle.has_caps();
        if let (Some(cost), false) = (space.uniform_cost(), has_caps) {
            let mut sweep = Sweep::new(space, space.shape.goals(budget)?, true, budget)?;
            while !sweep.frontier.is_empty() {
                for node in &sweep.frontier {
                    self.enter(node, cost.saturating_mul(sweep.depth), &mut starts_seen)?;
                }
                if cost.saturating_mul(sweep.depth + 1) > most_cost {
                    break;
                } else if sweep.seen > most_nodes {
                    return Err(Stop::Work);
                }
                sweep.advance(space, &mut budget.meter())?;
                budget.check()?;
            }
            return Ok(());
        }
        let (costs, _memory) = if puzzle.wraps() {
            switch_by_switch(puzzle, space, most_cost, most_nodes, budget)?
        } else {
            StateGraph::new(space, &space.backwards, space.shape.goals(budget)?, most_nodes, budget).all_costs()?
        };
        let mut nodes: Vec<(W, u64)> = costs.into_iter().collect();
        nodes.sort_unstable_by(|a, b| (a.1, a.0.as_ref()).cmp(&(b.1, b.0.as_ref())));
        nodes.iter().try_for_each(|(node, cost)| self.enter(node, *cost, &mut starts_seen))
    }

    /// Nodes that differ only in their counters are one start, and the first is the cheapest.
    fn enter<W: Words>(&mut self, node: &W, cost: u64, starts_seen: &mut FxHashSet<W>) -> Result<(), Stop> {
        let packing = &self.shape.packing;
        if self.shape.has_counters() {
            let clocks = (0..self.shape.clocks.len()).map(|field| (field, packing.get(node.as_ref(), field)));
            if !starts_seen.insert(packing.pack(clocks)) {
                return Ok(());
            }
        }
        if self.words.len() + packing.words > self.words.capacity() {
            let more = (self.words.len() / 4).max(packing.words << 6);
            self.memory.cover(4 * (self.words.len() + more) + 3 * starts_seen.len() * W::bytes(packing.words))?;
            self.words.reserve_exact(more);
        }
        self.words.extend_from_slice(&node.as_ref()[..packing.words]);
        match self.levels.last_mut() {
            Some(level) if level.0 == cost => level.1 += 1,
            _ => self.levels.push((cost, 1)),
        }
        Ok(())
    }

    pub fn node_count(&self) -> usize {
        self.words.len() / self.shape.packing.words
    }

    /// The clocks whose positions a node doesn't record.
    pub fn hidden_clocks(&self) -> Vec<usize> {
        (0..self.moduli.len()).filter(|clock| self.shape.clocks.binary_search(clock).is_err()).collect()
    }

    /// The start behind a node, with each hidden clock at `position(its modulus)`.
    pub fn start(&self, node: usize, position: impl FnMut(u32) -> u32) -> State {
        self.start_from(|field| self.field(node, field), position)
    }

    fn field(&self, node: usize, field: usize) -> u32 {
        self.shape.packing.get(&self.words[node * self.shape.packing.words..], field)
    }

    fn start_from(&self, mut field: impl FnMut(usize) -> u32, mut position: impl FnMut(u32) -> u32) -> State {
        let mut positions = vec![0; self.moduli.len()];
        self.hidden_clocks().into_iter().for_each(|clock| positions[clock] = position(self.moduli[clock]));
        for (index, &clock) in self.shape.clocks.iter().enumerate() {
            let origin = self.shape.origin(&self.shape.target, clock, positions[0]);
            positions[clock] = (field(index) + origin) % self.moduli[clock];
        }
        State::new(positions)
    }

    /// A start that is not in the census. Of the first `n + 1` nodes in counting order, a census of
    /// `n` must lack one.
    pub fn missing_start(&self) -> Option<State> {
        let sizes = &self.shape.packing.sizes[..self.shape.clocks.len()];
        let possible = sizes.iter().fold(1, |count: usize, &size| count.saturating_mul(size as usize));
        let mut is_present = vec![false; possible.min(self.node_count() + 1)];
        for node in 0..self.node_count() {
            let rank = (0..sizes.len()).rev().fold(0, |rank: usize, field| {
                rank.saturating_mul(sizes[field] as usize).saturating_add(self.field(node, field) as usize)
            });
            if let Some(slot) = is_present.get_mut(rank) {
                *slot = true;
            }
        }
        let mut rank = is_present.iter().position(|&is_present| !is_present)?;
        let next_digit = |field: usize| {
            let digit = rank % sizes[field] as usize;
            rank /= sizes[field] as usize;
            digit as u32
        };
        Some(self.start_from(next_digit, |_| 0))
    }
}

/// With wrapping, all presses of a switch can come together. Taking one switch at a time honours
/// caps and costs without the counters that would multiply the nodes.
fn switch_by_switch<W: Words>(
    puzzle: &Puzzle,
    space: &Space<W>,
    most_cost: u64,
    most_nodes: usize,
    budget: &Budget,
) -> Result<(Costs<W>, Reservation), Stop> {
    let mut costs: Costs<W> = space.shape.goals(budget)?.into_iter().map(|goal| (goal, 0)).collect();
    let (mut meter, mut memory) = (budget.meter(), budget.empty_reservation());
    for edges in space.backwards.chunk_by(|a, b| a.played.switch == b.played.switch) {
        let rule = puzzle.rules()[edges[0].played.switch];
        let before = costs.clone();
        for ((from, &paid), edge) in before.iter().flat_map(|entry| edges.iter().map(move |edge| (entry, edge))) {
            let (mut node, mut cost) = (from.clone(), paid);
            for _ in 0..edge.most_repeats {
                cost += edge.cost;
                meter.tick(space.shape.packing.words)?;
                let Some(next) = space.follow(&node, edge).filter(|_| cost <= most_cost) else { break };
                // A node that was no dearer before this switch makes its own, cheaper run from here.
                if before.get(&next).is_some_and(|&earlier| earlier <= cost) && rule.turn != Turn::Any {
                    break;
                }
                costs.entry(next.clone()).and_modify(|least| *least = cost.min(*least)).or_insert(cost);
                if costs.len() > most_nodes {
                    return Err(Stop::Work);
                }
                memory.cover(costs.len().next_multiple_of(64) * 5 * (space.node_bytes() + 12))?;
                node = next;
            }
        }
    }
    Ok((costs, memory))
}
