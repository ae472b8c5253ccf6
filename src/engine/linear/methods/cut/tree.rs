//! The elimination of every set of one side's switches, which is the same for all starts.
//!
//! Vectors have a lane for each clock of the cut, and then one for each of the side's private
//! clocks. A node adds one switch to its parent's set, and holds what is new about that switch: its
//! effect, reduced by the nodes above. So one vector operation takes what a start still needs from a
//! parent to a child. A switch that adds nothing new gets no node, since no cheapest solution has it.

use std::sync::OnceLock;

use super::lanes::{LANES, Modulus, Vector, is_zero_from};
use crate::budget::{Budget, Reservation, Stop};
use crate::engine::linear::portfolio::keep;
use crate::engine::linear::system::Block;

pub(super) struct Tree {
    pub modulus: Modulus,
    pub cut_lanes: usize,
    pub lanes: usize,
    /// Each switch's column in the block, and its effect.
    pub switches: Vec<(usize, Vector)>,
    /// By column of the block.
    costs: Vec<u64>,
    /// For each number of switches, the least that so many cost.
    least_costs: Vec<u64>,
    /// By number of switches. Each is built when a start first needs it.
    levels: Vec<OnceLock<Level>>,
}

pub(super) struct Level {
    /// Siblings stand together, in the order of their switches.
    pub nodes: Vec<Node>,
    memory: Reservation,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    effect: Vector,
    /// The lane in which `effect` is 1, and which its count is chosen to clear. An effect with no
    /// unit to pivot on has instead a node for each of its multiples.
    pivot: Option<u8>,
    /// How many of the nodes down to this one change nothing but the cut, by any multiple.
    pub freedom: u8,
    pub parent: u32,
    /// A bit for each column of the block.
    pub switches: u64,
    pub cost: u64,
}

impl Node {
    const ROOT: Node = Node { effect: [0; LANES], pivot: None, freedom: 0, parent: 0, switches: 0, cost: 0 };

    /// What is left of `needed` after this node's presses.
    #[inline(always)]
    pub fn reduce(&self, needed: &Vector, modulus: &Modulus) -> Vector {
        let count = self.pivot.map_or(1, |lane| needed[usize::from(lane) % LANES]);
        modulus.subtract_multiple(needed, count, &self.effect)
    }

    pub fn effect(&self) -> &Vector {
        &self.effect
    }
}

impl Tree {
    pub fn new(
        modulus: Modulus,
        cut_lanes: usize,
        lanes: usize,
        switches: Vec<(usize, Vector)>,
        block: &Block,
    ) -> Self {
        let costs: Vec<u64> = block.rules.iter().map(|rule| rule.cost).collect();
        let mut own_costs: Vec<u64> = switches.iter().map(|&(column, _)| costs[column]).collect();
        own_costs.sort_unstable();
        let least_costs = (0..=switches.len()).map(|count| own_costs[..count].iter().sum()).collect();
        let levels = (0..=switches.len()).map(|_| OnceLock::new()).collect();
        Tree { modulus, cut_lanes, lanes, switches, costs, least_costs, levels }
    }

    /// No node at `depth` or below costs less.
    pub fn least_cost(&self, depth: usize) -> u64 {
        self.least_costs.get(depth).copied().unwrap_or(u64::MAX)
    }

    pub fn level(&self, depth: usize, budget: &Budget) -> Result<&Level, Stop> {
        keep(&self.levels[depth], || self.build(depth, budget))
    }

    fn build(&self, depth: usize, budget: &Budget) -> Result<Level, Stop> {
        let mut level = Level { nodes: Vec::new(), memory: budget.empty_reservation() };
        match depth {
            0 => level.nodes.push(Node::ROOT),
            1 => {
                for &(column, effect) in &self.switches {
                    self.add_children(&mut level.nodes, 0, &Node::ROOT, column, effect);
                }
            }
            _ => self.extend(&self.level(depth - 1, budget)?.nodes, &mut level, budget)?,
        }
        Ok(level)
    }

    /// A parent's later siblings hold their switches' effects, reduced by all but the parent itself.
    fn extend(&self, parents: &[Node], level: &mut Level, budget: &Budget) -> Result<(), Stop> {
        let mut meter = budget.meter();
        for (index, parent) in parents.iter().enumerate() {
            let index_in_level = u32::try_from(index).map_err(|_| Stop::Memory)?;
            let mut previous = parent.switches;
            for sibling in parents[index + 1..].iter().take_while(|sibling| sibling.parent == parent.parent) {
                // Of the multiples of one effect, the first stands for all.
                if std::mem::replace(&mut previous, sibling.switches) == sibling.switches {
                    continue;
                }
                let column = (sibling.switches & !parent.switches).trailing_zeros() as usize;
                let effect = match parent.pivot {
                    Some(_) => parent.reduce(&sibling.effect, &self.modulus),
                    None => sibling.effect,
                };
                self.add_children(&mut level.nodes, index_in_level, parent, column, effect);
                meter.tick(1)?;
            }
            level.memory.cover(level.nodes.capacity() * size_of::<Node>())?;
        }
        Ok(())
    }

    fn add_children(&self, nodes: &mut Vec<Node>, parent_index: u32, parent: &Node, column: usize, effect: Vector) {
        let modulus = &self.modulus;
        let mut child = Node {
            effect,
            pivot: None,
            freedom: parent.freedom,
            parent: parent_index,
            switches: parent.switches | 1 << column,
            cost: parent.cost + self.costs[column],
        };
        let changes_only_cut = is_zero_from(&effect, self.cut_lanes);
        let mut lanes = if changes_only_cut { 0..self.cut_lanes } else { self.cut_lanes..self.lanes };
        if let Some((lane, inverse)) = lanes.find_map(|lane| Some((lane, modulus.inverse(effect[lane])?))) {
            child.effect = modulus.add_multiple(&[0; LANES], inverse, &effect);
            child.pivot = Some(lane as u8);
            child.freedom += u8::from(changes_only_cut);
            nodes.push(child);
            return;
        }
        while !is_zero_from(&child.effect, 0) {
            nodes.push(child);
            child.effect = modulus.add_multiple(&child.effect, 1, &effect);
        }
    }

    /// Fills `free` with the nodes that count towards the freedom of `node`, from the root down.
    pub fn free_nodes<'a>(&'a self, mut node: &'a Node, free: &mut Vec<&'a Node>) {
        free.clear();
        let depth = node.switches.count_ones() as usize;
        for above in self.levels[..depth].iter().rev().filter_map(OnceLock::get) {
            if node.freedom == 0 {
                break;
            }
            let parent = &above.nodes[node.parent as usize];
            if parent.freedom < node.freedom {
                free.push(node);
            }
            node = parent;
        }
        free.reverse();
    }
}
