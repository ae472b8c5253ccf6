//! Breadth-first search, one depth at a time.
//!
//! Moves commute, so only paths whose edges come in rising order need be followed.
//! A depth is expanded edge by edge, which labels each new node with the least last edge of any
//! shortest path to it. Taking that edge off leaves a path to a node whose label is no larger. So
//! edge `k` need only be tried on nodes labelled up to `k`: a prefix of the frontier. Those labelled
//! `k` come by rising repeats of that edge, so the ones that have used it up can be left out too.
//!
//! The table keeps that label, to retrace paths. Where every edge has an opposite, a neighbour's
//! depth differs by one at most, so the depth modulo 3 does as well, in two bits.

use super::space::{Edge, Space};
use super::table::LabelTable;
use crate::budget::{Budget, Meter, Reservation, Stop};
use crate::engine::bfs::words::Words;
use crate::model::Move;

/// The work of a depth apart from its nodes, which is nearly all of it where the graph is deep and narrow.
pub(crate) const LAYER_WORK: usize = 40;

const ROOT: u32 = 1;
const FIRST_EDGE: u32 = 2;
/// Where an edge can be repeated more often, too few nodes have used it up to be worth finding.
const FEW_REPEATS: u64 = 8;

pub(super) struct Sweep<W> {
    /// The nodes at `depth`.
    pub frontier: Vec<W>,
    pub depth: u64,
    pub seen: usize,
    is_backwards: bool,
    /// Whether the table holds `ROOT` plus the depth modulo 3, instead of the edge.
    keeps_depths: bool,
    table: LabelTable,
    /// The last frontier's memory, for the next.
    spare: Vec<W>,
    /// For each edge, where in the frontier the nodes end that have taken it once, twice and so on.
    ends: Vec<Vec<usize>>,
    memory: Reservation,
}

impl<W: Words> Sweep<W> {
    pub fn new(space: &Space<W>, root: W, is_backwards: bool, budget: &Budget) -> Result<Self, Stop> {
        let keeps_depths = space.is_symmetric && space.shape.packing.words == 1;
        let highest_label = if keeps_depths { ROOT + 2 } else { FIRST_EDGE + space.forwards.len() as u32 };
        let mut table = LabelTable::new(space, highest_label, budget);
        let mut frontier = vec![root];
        table.keep_new(&mut frontier, ROOT)?;
        let memory = budget.empty_reservation();
        let ends = vec![Vec::new(); space.forwards.len()];
        Ok(Sweep { frontier, depth: 0, seen: 1, is_backwards, keeps_depths, table, spare: Vec::new(), ends, memory })
    }

    fn edges<'s>(&self, space: &'s Space<W>) -> &'s [Edge<W>] {
        if self.is_backwards { &space.backwards } else { &space.forwards }
    }

    /// Goes one deeper. After an error the sweep is of no further use.
    pub fn advance(&mut self, space: &Space<W>, meter: &mut Meter) -> Result<(), Stop> {
        let (mut next, mut reached) = (std::mem::take(&mut self.spare), Vec::new());
        next.clear();
        meter.tick(LAYER_WORK + self.ends.len())?;
        // The root has no last edge, so it comes before the nodes of any edge.
        let mut earlier = if self.depth == 0 { self.frontier.len() } else { 0 };
        for (index, edge) in self.edges(space).iter().enumerate() {
            let ends = &mut self.ends[index];
            ends.insert(0, earlier);
            earlier = ends[ends.len() - 1];
            if edge.max_repeats <= FEW_REPEATS {
                ends.truncate(edge.max_repeats as usize);
            } else {
                ends.clear();
                ends.push(earlier);
            }
            let label = if self.keeps_depths { ROOT + (self.depth as u32 + 1) % 3 } else { FIRST_EDGE + index as u32 };
            let (mut from, has_seen_all) = (0, (self.seen + next.len()) as f64 >= space.shape.max_nodes);
            for end in ends {
                for nodes in self.frontier[from..*end].chunks(256).take_while(|_| !has_seen_all) {
                    meter.tick(nodes.len() * space.shape.packing.words)?;
                    let room = self.frontier.capacity() + next.capacity().max(2 * (next.len() + nodes.len()));
                    self.memory.cover(room * space.node_bytes())?;
                    reached.extend(nodes.iter().filter_map(|node| space.follow(node, edge)));
                    self.table.keep_new(&mut reached, label)?;
                    next.append(&mut reached);
                }
                from = std::mem::replace(end, next.len());
            }
        }
        meter.visit(next.len());
        self.seen += next.len();
        self.spare = std::mem::replace(&mut self.frontier, next);
        self.depth += 1;
        Ok(())
    }

    /// The first node of another sweep's frontier that this one has seen.
    pub fn meets<'s>(&self, other: &'s Sweep<W>) -> Option<&'s W> {
        self.table.first_known(&other.frontier)
    }

    /// The end of a shortest path to a node that was seen, unless it is the root.
    fn last_edge<'s>(&self, space: &'s Space<W>, node: &W) -> Option<&'s Edge<W>> {
        let (label, edges) = (self.table.get(node)?, self.edges(space));
        if self.keeps_depths {
            let earlier = Some(ROOT + (label - ROOT + 2) % 3);
            edges.iter().find(|edge| self.table.get(&space.retrace(node, edge)) == earlier)
        } else {
            edges.get(label.checked_sub(FIRST_EDGE)? as usize)
        }
    }

    /// The moves between the root and a node that was seen, in the order of play.
    pub fn path(&self, space: &Space<W>, node: &W) -> Vec<Move> {
        let (mut node, mut moves) = (node.clone(), Vec::new());
        while let Some(edge) = self.last_edge(space, &node) {
            moves.push(edge.played);
            node = space.retrace(&node, edge);
        }
        if !self.is_backwards {
            moves.reverse();
        }
        moves
    }
}
