//! What a node of the state graph records.
//!
//! A node holds how far each clock is from its target, so there is just one goal, zero. Free clocks
//! are left out, and for `"same"` each clock is measured against the first. After the clocks comes a
//! counter for each capped switch.

use crate::engine::bfs::packing::Packing;
use crate::engine::bfs::words::Words;
use crate::problem::{Aim, Commuting};

#[derive(Clone)]
pub(crate) struct Shape {
    pub packing: Packing,
    aim: Aim,
    /// The clock behind each of the first fields.
    pub clocks: Vec<usize>,
    /// The field of each switch's counter.
    pub counters: Vec<Option<usize>>,
    /// Whether the search must keep to some cap.
    pub heeds_caps: bool,
    /// An upper bound on the nodes that one node can reach.
    pub max_nodes: f64,
}

impl Shape {
    pub fn new(problem: &Commuting, counts_presses: bool) -> Self {
        let is_recorded = |&clock: &usize| match problem.aim() {
            Aim::Positions(positions) => positions[clock].is_some(),
            Aim::Same => clock > 0,
        };
        let clocks: Vec<usize> = (0..problem.clock_count()).filter(is_recorded).collect();
        let mut sizes: Vec<u32> = clocks.iter().map(|&clock| problem.moduli()[clock]).collect();
        let counters = problem.rules().iter().map(|rule| {
            // A table never holds 2^31 nodes, so no path is long enough to meet a cap that high.
            let cap = rule.max_presses().filter(|&cap| (1..i32::MAX as u64).contains(&cap))?;
            (counts_presses && rule.is_capped()).then(|| {
                sizes.push(cap as u32 + 1);
                sizes.len() - 1
            })
        });
        let counters = counters.collect();
        let mut max_nodes = sizes.iter().map(|&size| f64::from(size)).product::<f64>();
        let all_wrap = sizes.len() == clocks.len();
        if all_wrap {
            max_nodes = max_nodes.min(problem.rules().iter().map(|rule| rule.period as f64).product());
        }
        Shape {
            packing: Packing::new(sizes, all_wrap),
            aim: problem.aim().clone(),
            clocks,
            counters,
            heeds_caps: counts_presses && problem.has_caps(),
            max_nodes,
        }
    }

    pub fn has_counters(&self) -> bool {
        self.packing.sizes.len() > self.clocks.len()
    }

    /// The position that a clock's field is measured from, given that of the first clock.
    pub fn origin(&self, clock: usize, first: u32) -> u32 {
        match &self.aim {
            Aim::Positions(positions) => positions[clock].unwrap_or(0),
            Aim::Same => first,
        }
    }

    pub fn node<W: Words>(&self, start: &[u32]) -> W {
        let fields = self.clocks.iter().zip(&self.packing.sizes);
        let offsets = fields.map(|(&clock, size)| (start[clock] + size - self.origin(clock, start[0])) % size);
        self.packing.pack(offsets.enumerate())
    }

    pub fn is_goal<W: Words>(&self, node: &W) -> bool {
        (0..self.clocks.len()).all(|field| self.packing.get(node.as_ref(), field) == 0)
    }

    /// The goal whose counters are zero.
    pub fn goal<W: Words>(&self) -> W {
        W::zeros(self.packing.words)
    }
}
