//! The state graph written out for petgraph, edge by edge and reversed. It answers questions about
//! predecessors under any rule, at a price in memory.

use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::forwards::Forwards;
use super::layout::Node;
use super::way::{TaskMeter, Way};
use crate::budget::{Budget, Reservation, Stop};

/// An edge of petgraph's, with room for its list to grow.
const EDGE_BYTES: usize = 32;

/// Node `i` stands for the `i`-th of some nodes. An edge leads from where a move ends to where it
/// begins, and carries the index of its press.
pub(super) struct ReversedGraph {
    pub graph: DiGraph<(), u32>,
    /// One more node, with an edge to every goal. Those edges carry no press.
    pub finish: NodeIndex,
    _memory: Reservation,
}

impl ReversedGraph {
    /// No move may lead out of `nodes`.
    pub fn new<N: Node>(
        forwards: &Forwards,
        nodes: &[N],
        is_goal: impl Fn(&N) -> bool,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let node_bytes = forwards.game.node_bytes::<N>();
        let mut memory = budget.reserve(nodes.len().saturating_mul(3 * node_bytes + 64))?;
        let mut graph = DiGraph::with_capacity(nodes.len() + 1, 0);
        let indices: FxHashMap<N, NodeIndex> = nodes.iter().map(|node| (node.clone(), graph.add_node(()))).collect();
        let finish = graph.add_node(());
        let mut meter = budget.meter();
        let (mut reached, mut edges) = (Vec::new(), Vec::new());
        for (index, node) in nodes.iter().enumerate() {
            let mut task_meter = TaskMeter::new(node_bytes, budget);
            for press in 0..forwards.game.presses.len() {
                forwards.follow(
                    press,
                    std::slice::from_ref(node),
                    &|next| next == node,
                    &mut reached,
                    &mut task_meter,
                )?;
                edges.extend(reached.drain(..).map(|next| (indices[&next], press as u32)));
            }
            edges.extend(is_goal(node).then_some((finish, u32::MAX)));
            meter.tick(task_meter.work() as usize + 4 * edges.len())?;
            memory.grow(EDGE_BYTES * edges.len())?;
            for (end, press) in edges.drain(..) {
                graph.try_add_edge(end, NodeIndex::new(index), press).or(Err(Stop::Memory))?;
            }
        }
        Ok(ReversedGraph { graph, finish, _memory: memory })
    }
}
