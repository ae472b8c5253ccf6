//! What a node of the state graph records.
//!
//! Where clocks block, a node holds their positions. Where they wrap, it holds how far each is from
//! its target, and there is just one goal, zero: free clocks are left out, and for `"same"` each
//! clock is measured against the first. After the clocks comes a counter for each capped switch.

use super::packing::{Packing, Words};
use crate::budget::{Budget, Stop};
use crate::model::{Goal, Puzzle, Target};

#[derive(Clone)]
pub(super) struct Shape {
    pub packing: Packing,
    pub target: Target,
    pub wraps: bool,
    /// The clock behind each of the first fields.
    pub clocks: Vec<usize>,
    /// The field of each switch's counter.
    pub counters: Vec<Option<usize>>,
    /// An upper bound on the nodes that one node can reach.
    pub most_nodes: f64,
}

impl Shape {
    pub fn new(puzzle: &Puzzle, target: &Target, counts_presses: bool) -> Self {
        let wraps = puzzle.wraps();
        let is_hidden = |clock| wraps && (target.leaves_free(clock) || (clock == 0 && *target.goal() == Goal::Same));
        let clocks: Vec<usize> = (0..puzzle.clocks.count()).filter(|&clock| !is_hidden(clock)).collect();
        let mut sizes: Vec<u32> = clocks.iter().map(|&clock| puzzle.moduli()[clock]).collect();
        let counters = puzzle.rules().iter().map(|rule| {
            // A table never holds 2^31 nodes, so no path is long enough to meet a cap that high.
            let cap = rule.max_presses.filter(|&cap| (1..i32::MAX as u64).contains(&cap))?;
            (counts_presses && (!wraps || rule.is_capped())).then(|| {
                sizes.push(cap as u32 + 1);
                sizes.len() - 1
            })
        });
        let counters = counters.collect();
        let mut most_nodes = sizes.iter().map(|&size| f64::from(size)).product::<f64>();
        if wraps && sizes.len() == clocks.len() {
            most_nodes = most_nodes.min(puzzle.rules().iter().map(|rule| rule.period as f64).product());
        }
        let all_wrap = wraps && sizes.len() == clocks.len();
        Shape { packing: Packing::new(sizes, all_wrap), target: target.clone(), wraps, clocks, counters, most_nodes }
    }

    pub fn has_counters(&self) -> bool {
        self.packing.sizes.len() > self.clocks.len()
    }

    pub fn is_relative(&self) -> bool {
        self.wraps && *self.target.goal() == Goal::Same
    }

    /// The position that a clock's field is measured from, given that of the first clock.
    pub fn origin(&self, target: &Target, clock: usize, first: u32) -> u32 {
        match (self.wraps, self.is_relative()) {
            (false, _) => 0,
            (true, false) => target.position_or_zero(clock),
            (true, true) => first,
        }
    }

    pub fn node<W: Words>(&self, start: &[u32], target: &Target) -> W {
        let fields = self.clocks.iter().zip(&self.packing.sizes);
        let offsets = fields.map(|(&clock, size)| (start[clock] + size - self.origin(target, clock, start[0])) % size);
        self.packing.pack(offsets.enumerate())
    }

    pub fn is_goal(&self, node: &[u32]) -> bool {
        (0..self.clocks.len()).all(|field| {
            let wanted = match self.target.goal() {
                _ if self.wraps => Some(0),
                Goal::Same | Goal::Patterns(_) => Some(self.packing.get(node, 0)),
                Goal::Positions(positions) => positions[field],
            };
            wanted.is_none_or(|wanted| self.packing.get(node, field) == wanted)
        })
    }

    /// The number of goals whose counters are zero, saturating.
    pub fn goal_count(&self) -> usize {
        let free = self.clocks.iter().filter(|&&clock| self.target.leaves_free(clock));
        match self.target.goal() {
            _ if self.wraps => 1,
            Goal::Same | Goal::Patterns(_) => self.packing.sizes[0] as usize,
            Goal::Positions(_) => {
                free.fold(1, |count: usize, &clock| count.saturating_mul(self.packing.sizes[clock] as usize))
            }
        }
    }

    /// Those goals.
    pub fn goals<W: Words>(&self, budget: &Budget) -> Result<Vec<W>, Stop> {
        let mut meter = budget.meter();
        let goal = |mut index: usize| {
            self.packing.pack((0..self.clocks.len()).map(|field| {
                let size = self.packing.sizes[field] as usize;
                let position = match self.target.goal() {
                    _ if self.wraps => 0,
                    Goal::Same | Goal::Patterns(_) => index as u32,
                    Goal::Positions(positions) => positions[field].unwrap_or_else(|| {
                        let digit = index % size;
                        index /= size;
                        digit as u32
                    }),
                };
                (field, position)
            }))
        };
        (0..self.goal_count()).map(|index| meter.tick(self.clocks.len()).map(|()| goal(index))).collect()
    }
}
