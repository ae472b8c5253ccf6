//! The state graph as petgraph sees it, for moves of unequal cost.
//!
//! petgraph wants `Copy` node ids and takes no budget. So nodes are numbered as they are met, and
//! once a limit is reached the graph has no more edges, which ends any search.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use petgraph::algo::{astar, dijkstra};
use petgraph::visit::{Data, EdgeRef, GraphBase, GraphRef, IntoEdgeReferences, IntoEdges, IntoNeighbors, Visitable};
use rustc_hash::FxHashMap;

use super::space::{Edge, Space};
use crate::budget::{Budget, Reservation, Stop};
use crate::engine::bfs::words::Words;
use crate::model::Move;

/// The id of the node that a search begins at.
const ROOT: u32 = 0;

/// How much more work an edge is here than in a breadth-first sweep.
pub(crate) const SLOWDOWN: usize = 8;

/// The least cost of each node.
pub(super) type Costs<W> = FxHashMap<W, u64>;

pub(super) struct StateGraph<'a, W> {
    space: &'a Space<W>,
    edges: &'a [Edge<W>],
    budget: &'a Budget,
    met: RefCell<Met<W>>,
    stop: Cell<Option<Stop>>,
}

struct Met<W> {
    nodes: Vec<W>,
    ids: FxHashMap<W, u32>,
    memory: Reservation,
}

/// A sum of costs that saturates instead of overflowing.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) struct Cost(u64);

impl std::ops::Add for Cost {
    type Output = Cost;

    fn add(self, other: Cost) -> Cost {
        Cost(self.0.saturating_add(other.0))
    }
}

impl<'a, W: Words> StateGraph<'a, W> {
    pub fn new(space: &'a Space<W>, edges: &'a [Edge<W>], root: W, budget: &'a Budget) -> Self {
        let ids = FxHashMap::from_iter([(root.clone(), ROOT)]);
        let met = Met { nodes: vec![root], ids, memory: budget.empty_reservation() };
        StateGraph { space, edges, budget, met: RefCell::new(met), stop: Cell::new(None) }
    }

    pub fn nodes_met(&self) -> usize {
        self.met.borrow().nodes.len()
    }

    /// The cheapest path from the root to the goal.
    pub fn cheapest_path(&self) -> Result<Option<Vec<Move>>, Stop> {
        let ends =
            |id: u32| self.stop.get().is_some() || self.space.shape.is_goal(&self.met.borrow().nodes[id as usize]);
        let found = astar(self, ROOT, ends, |link| link.cost, |_| Cost(0));
        self.check_stop()?;
        let nodes = &self.met.borrow().nodes;
        let cheapest_move = |pair: &[u32]| {
            let joins = |edge: &&Edge<W>| {
                self.space.follow(&nodes[pair[0] as usize], edge).as_ref() == Some(&nodes[pair[1] as usize])
            };
            self.edges.iter().filter(joins).min_by_key(|edge| edge.cost).map(|edge| edge.played)
        };
        Ok(found.map(|(_, path)| path.windows(2).filter_map(cheapest_move).collect()))
    }

    /// The cost from the root to every node that it reaches, and the memory claimed for it.
    pub fn all_costs(self) -> Result<(Costs<W>, Reservation), Stop> {
        let costs = dijkstra(&self, ROOT, None, |link| link.cost);
        self.check_stop()?;
        let Met { ids, memory, .. } = self.met.into_inner();
        Ok((ids.into_iter().map(|(node, id)| (node, costs[&id].0)).collect(), memory))
    }

    /// Fails once a limit has been reached.
    fn check_stop(&self) -> Result<(), Stop> {
        self.stop.get().map_or(Ok(()), Err)
    }

    fn links(&self, from: u32) -> Result<Vec<Link>, Stop> {
        self.check_stop()?;
        self.budget.visit(1);
        self.budget.spend((SLOWDOWN * self.edges.len() * self.space.shape.packing.words) as u64)?;
        let Met { nodes, ids, memory } = &mut *self.met.borrow_mut();
        let follow = |edge: &Edge<W>| Some((self.space.follow(&nodes[from as usize], edge)?, edge.cost));
        let reached: Vec<(W, u64)> = self.edges.iter().filter_map(follow).collect();
        if nodes.len() > i32::MAX as usize {
            return Err(Stop::Work);
        }
        // petgraph's own tables take most of this.
        memory.cover((nodes.len() + reached.len()) * (200 + 5 * self.space.node_bytes()))?;
        let links = reached.into_iter().map(|(node, cost)| {
            let to = *ids.entry(node).or_insert_with_key(|node| {
                nodes.push(node.clone());
                nodes.len() as u32 - 1
            });
            Link { from, to, cost: Cost(cost) }
        });
        Ok(links.collect())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    from: u32,
    to: u32,
    cost: Cost,
}

impl EdgeRef for Link {
    type NodeId = u32;
    type EdgeId = (u32, u32);
    type Weight = Cost;

    fn source(&self) -> u32 {
        self.from
    }

    fn target(&self) -> u32 {
        self.to
    }

    fn weight(&self) -> &Cost {
        &self.cost
    }

    fn id(&self) -> (u32, u32) {
        (self.from, self.to)
    }
}

impl<W> GraphBase for StateGraph<'_, W> {
    type NodeId = u32;
    type EdgeId = (u32, u32);
}

impl<W> Data for StateGraph<'_, W> {
    type NodeWeight = W;
    type EdgeWeight = Cost;
}

impl<W> Visitable for StateGraph<'_, W> {
    type Map = HashSet<u32>;

    fn visit_map(&self) -> HashSet<u32> {
        HashSet::new()
    }

    fn reset_map(&self, map: &mut HashSet<u32>) {
        map.clear();
    }
}

impl<W: Words> IntoEdges for &StateGraph<'_, W> {
    type Edges = std::vec::IntoIter<Link>;

    fn edges(self, from: u32) -> Self::Edges {
        self.links(from).inspect_err(|&stop| self.stop.set(Some(stop))).unwrap_or_default().into_iter()
    }
}

impl<W: Words> IntoNeighbors for &StateGraph<'_, W> {
    type Neighbors = std::iter::Map<std::vec::IntoIter<Link>, fn(Link) -> u32>;

    fn neighbors(self, from: u32) -> Self::Neighbors {
        self.edges(from).map(|link| link.to)
    }
}

impl<W: Words> IntoEdgeReferences for &StateGraph<'_, W>
where
    Self: GraphRef<NodeId = u32, EdgeId = (u32, u32)>,
{
    type EdgeRef = Link;
    type EdgeReferences = std::vec::IntoIter<Link>;

    /// The edges out of the nodes met so far.
    fn edge_references(self) -> Self::EdgeReferences {
        let ids = 0..self.nodes_met() as u32;
        ids.flat_map(|id| self.edges(id)).collect::<Vec<_>>().into_iter()
    }
}
