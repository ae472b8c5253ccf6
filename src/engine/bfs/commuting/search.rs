//! The shortest path from one start after another, by bidirectional search.
//!
//! Pohl, "Bi-directional Search", Machine Intelligence 6, 1971.

use super::graph::{Costs, StateGraph};
use super::shape::Shape;
use super::space::Space;
use super::sweep::Sweep;
use crate::budget::{Budget, Reservation, Stop};
use crate::engine::bfs::solve::Solve;
use crate::engine::bfs::words::Words;
use crate::model::{Move, Outcome, Solution};
use crate::problem::Commuting;

pub(super) struct CommutingSearch<W> {
    problem: Commuting,
    space: Space<W>,
    /// Grown from the goal and shared by all starts.
    around_goal: Option<Sweep<W>>,
    /// The same for unequal costs, once it is worth having whole.
    costs_to_goal: Option<(Costs<W>, Reservation)>,
    /// Nodes visited from starts so far. No later start gains from them.
    spent_forwards: usize,
    lower_bound: u64,
}

type Path = Result<Option<Vec<Move>>, Stop>;

impl<W: Words> Solve for CommutingSearch<W> {
    fn solve(&mut self, start: &[u32], budget: &Budget) -> Outcome {
        let from = self.space.shape.node(start);
        self.lower_bound = 0;
        let path = budget.spend(start.len() as u64).and_then(|()| match self.space.uniform_cost() {
            Some(cost) => self.breadth_first(from, cost, budget),
            None => self.cheapest_first(from, budget),
        });
        match path {
            Ok(moves) => Outcome::exhausted(moves.map(|moves| self.solution(&moves))),
            Err(stop) => {
                self.around_goal = None;
                Outcome::stopped(stop, None, self.lower_bound)
            }
        }
    }
}

impl<W: Words> CommutingSearch<W> {
    pub fn new(problem: &Commuting, shape: Shape, budget: &Budget) -> Result<Self, Stop> {
        let space = Space::new(problem, shape, budget)?;
        Ok(CommutingSearch {
            problem: problem.clone(),
            space,
            around_goal: None,
            costs_to_goal: None,
            spent_forwards: 0,
            lower_bound: 0,
        })
    }

    /// Counters make the two directions disagree about what a node is.
    fn can_run_backwards(&self) -> bool {
        !self.space.shape.has_counters()
    }

    /// While the two sweeps share no node, every path is longer than their depths together. So the
    /// first node that one adds and the other has seen lies on a shortest path, and in both
    /// frontiers.
    fn breadth_first(&mut self, from: W, cost: u64, budget: &Budget) -> Path {
        if self.around_goal.is_none() && self.can_run_backwards() {
            self.around_goal = Some(Sweep::new(&self.space, self.space.shape.goal(), true, budget)?);
        }
        let (space, mut meter) = (&self.space, budget.meter());
        let mut ahead = Sweep::new(space, from, false, budget)?;
        let mut behind_moved = false;
        loop {
            let behind = self.around_goal.as_ref();
            let meeting = match behind {
                Some(behind) if behind_moved && behind.frontier.len() < ahead.frontier.len() => ahead.meets(behind),
                Some(behind) => behind.meets(&ahead),
                None => ahead.frontier.iter().find(|node| space.shape.is_goal(*node)),
            };
            if let Some(node) = meeting {
                let rest = behind.map(|behind| behind.path(space, node)).unwrap_or_default();
                return Ok(Some([ahead.path(space, node), rest].concat()));
            }
            if ahead.frontier.is_empty() || behind.is_some_and(|behind| behind.frontier.is_empty()) {
                return Ok(None);
            }
            self.lower_bound = cost.saturating_mul(ahead.depth + behind.map_or(0, |behind| behind.depth) + 1);
            budget.report(None, self.lower_bound);
            // Work behind serves every later start, so it may match all that was spent ahead. Past
            // a fair share of the graph, finishing it beats exploring it twice.
            let spent = self.spent_forwards + ahead.frontier.len();
            let is_due = |behind: &&mut Sweep<W>| behind.seen <= spent || 64.0 * spent as f64 > space.shape.max_nodes;
            let behind = self.around_goal.as_mut().filter(is_due);
            behind_moved = behind.is_some();
            if let Some(behind) = behind {
                behind.advance(space, &mut meter)?;
            } else {
                self.spent_forwards = spent;
                ahead.advance(space, &mut meter)?;
            }
        }
    }

    fn cheapest_first(&mut self, mut node: W, budget: &Budget) -> Path {
        let space = &self.space;
        if self.costs_to_goal.is_none()
            && self.can_run_backwards()
            && self.spent_forwards as f64 >= space.shape.max_nodes
        {
            let graph = StateGraph::new(space, &space.backwards, space.shape.goal(), budget);
            self.costs_to_goal = Some(graph.all_costs()?);
        }
        let Some((costs, _)) = &self.costs_to_goal else {
            let graph = StateGraph::new(space, &space.forwards, node, budget);
            let path = graph.cheapest_path();
            self.spent_forwards += graph.nodes_met();
            return path;
        };
        let Some(mut left) = costs.get(&node).copied() else { return Ok(None) };
        let mut moves = Vec::new();
        while let Some((next, edge)) = space.forwards.iter().find_map(|edge| {
            let next = space.follow(&node, edge)?;
            (*costs.get(&next)? == left.checked_sub(edge.cost)?).then_some((next, edge))
        }) {
            (node, left) = (next, left - edge.cost);
            moves.push(edge.played);
        }
        Ok(Some(moves))
    }

    fn solution(&self, moves: &[Move]) -> Solution {
        let rules = self.problem.rules();
        let cost = moves.iter().map(|step| rules[step.switch].cost).fold(0, u64::saturating_add);
        let mut nets = vec![0; rules.len()];
        for step in moves {
            nets[step.switch] += step.times;
        }
        let counts = nets.into_iter().zip(rules).map(|(net, rule)| rule.count(rule.residue(net)));
        Solution::from_counts(cost, counts.collect())
    }
}
