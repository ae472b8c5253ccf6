//! The least cost of every state, from one search backwards from the goals.
//!
//! The search begins with no presses left, so a node's counters say how many its way to a goal
//! needs. Nodes that differ only in their counters are one start, and the first is the cheapest.

use std::iter::once;
use std::sync::Arc;

use petgraph::algo::dijkstra;
use rustc_hash::FxHashSet;

use super::backwards::Backwards;
use super::cases;
use super::explicit::ReversedGraph;
use super::forwards::Forwards;
use super::goals::{self, Lister};
use super::layout::{Node, with_node};
use super::stock::{Orbits, Stock};
use super::sweep::Sweep;
use crate::budget::{Budget, Reservation, Stop};
use crate::engine::bfs::listing::{Extent, Listing};
use crate::engine::bfs::packing::Packing;
use crate::model::Pattern;
use crate::problem::Ordered;

pub(crate) fn list(problem: &Arc<Ordered>, extent: Extent, budget: &Budget) -> Result<Listing, Stop> {
    let forwards = Forwards::new(problem, budget)?;
    with_node!(forwards.game.layout.words, Packed => Taker::<Packed>::new(&forwards, extent, budget).take())
}

struct Taker<'a, N> {
    forwards: &'a Forwards,
    extent: Extent,
    budget: &'a Budget,
    listing: Listing,
    starts_seen: FxHashSet<N>,
    memory: Reservation,
}

impl<'a, N: Node> Taker<'a, N> {
    fn new(forwards: &'a Forwards, extent: Extent, budget: &'a Budget) -> Self {
        let listing = Listing::new(Packing::new(forwards.game.layout.sizes.clone(), false), budget);
        Taker {
            forwards,
            extent,
            budget,
            listing,
            starts_seen: FxHashSet::default(),
            memory: budget.empty_reservation(),
        }
    }

    fn take(mut self) -> Result<Listing, Stop> {
        let game = &self.forwards.game;
        let goals = self.nodes(goals::patterns(self.forwards), game.clock_count())?;
        let stock = match &goals[..] {
            [goal] => Orbits::new(game).stock(&game.layout.unpack(goal).collect::<Vec<u32>>()),
            _ => Stock::default(),
        };
        let backwards = match cases::split(game, &stock, &mut self.budget.meter())? {
            Some(cases) => Backwards::new(self.forwards, &cases, self.budget)?,
            None => None,
        };
        match backwards {
            Some(backwards) => self.sweep(&backwards, goals)?,
            None => self.search_whole_graph()?,
        }
        Ok(self.listing)
    }

    fn nodes(&self, patterns: impl Iterator<Item = Pattern>, field_count: usize) -> Result<Vec<N>, Stop> {
        // Each pattern takes a try of its own.
        let most_tries = self.extent.most_nodes.saturating_mul(2);
        let lister = Lister::new(self.forwards, field_count, most_tries, self.budget);
        let nodes = lister.list(patterns, &Stock::default())?;
        nodes.filter(|nodes| nodes.len() <= self.extent.most_nodes).ok_or(Stop::Work)
    }

    fn sweep(&mut self, backwards: &Backwards, goals: Vec<N>) -> Result<(), Stop> {
        let game = &self.forwards.game;
        let mut sweep = Sweep::new(backwards, goals, self.budget)?;
        let mut meter = self.budget.meter();
        while let Some(cost) = sweep.cost() {
            meter.tick(sweep.frontier().len() * game.layout.sizes.len().div_ceil(4) + game.presses.len())?;
            self.enter_layer(sweep.frontier().iter(), cost)?;
            if (cost + 1).saturating_mul(game.unit) > self.extent.most_cost {
                break;
            } else if sweep.settled().len() > self.extent.most_nodes {
                return Err(Stop::Work);
            }
            sweep.advance_in_order(backwards, self.budget)?;
        }
        Ok(())
    }

    /// For rules whose predecessors can't be listed.
    fn search_whole_graph(&mut self) -> Result<(), Stop> {
        let game = &self.forwards.game;
        if game.layout.node_count() > self.extent.most_nodes as f64 {
            return Err(Stop::Work);
        }
        let nodes = self.nodes(once(Pattern::default()), game.layout.sizes.len())?;
        let is_goal = |node: &N| self.forwards.is_goal(node) && game.without_counters(node) == *node;
        let reversed = ReversedGraph::new(self.forwards, &nodes, is_goal, self.budget)?;
        let _memory = self.budget.reserve(nodes.len().saturating_mul(160))?;
        let price = |press: u32| game.presses.get(press as usize).map_or(0, |press| u128::from(press.cost));
        let costs = dijkstra(&reversed.graph, reversed.finish, None, |edge| price(*edge.weight()));
        let solvable = costs.into_iter().filter(|&(index, _)| index != reversed.finish);
        let mut solvable: Vec<(u128, usize)> = solvable.map(|(index, cost)| (cost, index.index())).collect();
        solvable.sort_unstable();
        for layer in solvable.chunk_by(|a, b| a.0 == b.0) {
            let cost = u64::try_from(layer[0].0).unwrap_or(u64::MAX);
            self.enter_layer(layer.iter().map(|&(_, index)| &nodes[index]), cost)?;
        }
        Ok(())
    }

    /// With equal prices the nodes keep their order. Otherwise they go by their words in the listing.
    fn enter_layer<'n>(&mut self, nodes: impl Iterator<Item = &'n N>, cost: u64) -> Result<(), Stop> {
        let game = &self.forwards.game;
        if game.dearest() == 1 {
            return nodes.into_iter().try_for_each(|node| self.enter(node, cost));
        }
        let mut nodes: Vec<&N> = nodes.collect();
        let _memory = self.budget.reserve(nodes.len() * (64 + 4 * self.listing.packing.words))?;
        nodes.sort_by_cached_key(|node| self.repacked(node));
        nodes.into_iter().try_for_each(|node| self.enter(node, cost))
    }

    fn repacked(&self, node: &N) -> Box<[u32]> {
        self.listing.packing.pack(self.forwards.game.layout.unpack(node).enumerate())
    }

    fn enter(&mut self, node: &N, cost: u64) -> Result<(), Stop> {
        let game = &self.forwards.game;
        if game.has_counters() {
            self.memory.cover(self.starts_seen.len().next_multiple_of(64) * 3 * game.node_bytes::<N>())?;
            if !self.starts_seen.insert(game.without_counters(node)) {
                return Ok(());
            }
        }
        self.listing.enter(&self.repacked(node), cost.saturating_mul(game.unit))
    }
}
