//! Branch and bound: best bound first, with a dive now and then to find points early.
//!
//! Land and Doig, "An Automatic Method of Solving Discrete Programming Problems", Econometrica 28(3),
//! 1960.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::bound::Bound;
use super::branching::{Branching, Split};
use super::costs::PossibleCosts;
use super::cutting::Cutting;
use super::model::{Estimate, Interval, Point, Program};
use super::propagate::Columns;
use super::relaxation::{Objective, Relaxation, foreseen_work};
use crate::budget::{Budget, Reservation, Stop};
use crate::tuning::NODES_PER_DIVE;

/// Waiting nodes keep their relaxations, for a warm start, until those take so much memory.
const MAX_WARM_BYTES: usize = 32 << 20;
/// How many variables without a history are tried out at one node (strong branching).
const MAX_TRIALS: usize = 4;
/// In a program larger than this, trials take longer than they save.
const LARGE: usize = 1500;

pub(super) struct Tree {
    program: Program,
    columns: Columns,
    branching: Branching,
    possible_costs: PossibleCosts,
    /// `None` once the root is split.
    cutting: Option<Cutting>,
    /// Only points that cost less are wanted.
    pub ceiling: i128,
    /// The best point, until somebody takes it.
    pub found: Option<Point>,
    /// By their bounds, and the newest first.
    waiting: BTreeMap<(i128, Reverse<u64>), Node>,
    /// The next node of a dive, and how many more may follow it.
    diving: Option<(Node, usize)>,
    node_count: u64,
    dived_count: u64,
    warm_bytes: usize,
    memory: Reservation,
    pub spent: u64,
}

/// Part of the program's points.
struct Node {
    bounds: Vec<Interval>,
    /// None of them costs less.
    least_cost: i128,
    relaxed: Relaxed,
}

/// What is at hand of a node's relaxation.
enum Relaxed {
    /// It has not been solved, or was dropped to save memory.
    Unknown,
    /// Floating point gave nothing of use.
    Failed,
    Solved(Box<Relaxation>, Vec<f64>),
}

impl Node {
    fn warm_bytes(&self) -> usize {
        match &self.relaxed {
            Relaxed::Solved(relaxation, _) => relaxation.bytes(),
            Relaxed::Unknown | Relaxed::Failed => 0,
        }
    }
}

impl Tree {
    pub fn new(program: Program, budget: &Budget) -> Self {
        let least_cost = program.cost_of(&program.cheapest_corner(&program.bounds));
        let root = Node { bounds: program.bounds.clone(), least_cost, relaxed: Relaxed::Unknown };
        let columns = Columns::new(&program);
        Tree {
            cutting: Some(Cutting::new(&program, &columns)),
            columns,
            branching: Branching::new(&program),
            possible_costs: PossibleCosts::ALL,
            ceiling: program.cost_limit(),
            found: None,
            waiting: BTreeMap::new(),
            diving: Some((root, 2 * program.costs.len())),
            node_count: 0,
            dived_count: 0,
            warm_bytes: 0,
            memory: budget.empty_reservation(),
            spent: 0,
            program,
        }
    }

    /// No point that has not been found costs less. The search is over when it meets the ceiling.
    pub fn lower_bound(&self) -> i128 {
        let open = self.waiting.values().next().into_iter().chain(self.diving.as_ref().map(|(node, _)| node));
        open.map(|node| node.least_cost).fold(self.ceiling, i128::min)
    }

    /// What the relaxation of the next node suggests, if it is at hand.
    pub fn estimates(&self) -> Option<Vec<Estimate>> {
        let node = self.diving.as_ref().map(|(node, _)| node).or(self.waiting.values().next())?;
        let Relaxed::Solved(relaxation, values) = &node.relaxed else { return None };
        let bound = Bound::new(&self.program, &node.bounds, &relaxation.multipliers())?;
        Some(values.iter().zip(bound.penalties()).map(|(&value, penalty)| Estimate { value, penalty }).collect())
    }

    /// About the work of the next step, if it is the first. Later ones start warm, and take less.
    pub fn first_work(&self) -> u64 {
        if self.spent == 0 { foreseen_work(&self.program) } else { 0 }
    }

    /// Solves or splits one node.
    pub fn step(&mut self, budget: &Budget) -> Result<(), Stop> {
        let node_bytes = 128 + 24 * self.program.costs.len();
        self.memory.cover(self.warm_bytes + (self.waiting.len() + 2) * node_bytes + 512 * self.program.size())?;
        let Some((node, dive_left)) = self.next_node() else { return Ok(()) };
        let Some(node) = self.cut(node, dive_left, budget) else { return Ok(()) };
        let children = match node.relaxed {
            _ if node.least_cost >= self.ceiling => Vec::new(),
            Relaxed::Unknown => {
                let solved = self.evaluate(node.bounds, node.least_cost, None, budget);
                self.diving = solved.map(|node| (node, dive_left));
                return Ok(());
            }
            Relaxed::Failed | Relaxed::Solved(..) => self.branch(&node, budget),
        };
        for (rank, child) in children.into_iter().enumerate() {
            if rank == 0 && dive_left > 0 {
                self.dived_count += 1;
                self.diving = Some((child, dive_left - 1));
            } else {
                self.postpone(child);
            }
        }
        Ok(())
    }

    /// Adds a round of cuts to the root, or else hands the node back.
    fn cut(&mut self, mut node: Node, dive_left: usize, budget: &Budget) -> Option<Node> {
        let Relaxed::Solved(relaxation, values) = &node.relaxed else { return Some(node) };
        let Some(mut cutting) = self.cutting.take() else { return Some(node) };
        if !cutting.has_begun() {
            self.possible_costs = PossibleCosts::new(&self.program, cutting.moduli.first().copied(), &mut self.spent);
        }
        // The ceiling may have come down since the node was solved.
        self.tighten(&mut node.bounds, &mut node.least_cost, &relaxation.multipliers())?;
        let cuts = cutting.next_cuts(&self.program, &node.bounds, values, &mut self.spent, budget);
        if cuts.is_empty() {
            return Some(node);
        }
        let solved = (Relaxation::clone(relaxation), &values[..]);
        let warm = cutting.add(cuts, &mut self.program, &node.bounds, solved, &mut self.spent, budget);
        self.cutting = Some(cutting);
        self.columns = Columns::new(&self.program);
        self.diving = self.evaluate(node.bounds, node.least_cost, warm, budget).map(|node| (node, dive_left));
        None
    }

    fn next_node(&mut self) -> Option<(Node, usize)> {
        if let Some(diving) = self.diving.take() {
            return Some(diving);
        }
        let (_, node) = self.waiting.pop_first()?;
        self.warm_bytes -= node.warm_bytes();
        let may_dive = NODES_PER_DIVE * self.dived_count <= self.node_count;
        Some((node, if may_dive { 2 * self.program.costs.len() } else { 0 }))
    }

    fn postpone(&mut self, mut node: Node) {
        if node.warm_bytes() > 0 && self.warm_bytes > MAX_WARM_BYTES {
            node.relaxed = Relaxed::Unknown;
        }
        self.warm_bytes += node.warm_bytes();
        self.node_count += 1;
        self.waiting.insert((node.least_cost, Reverse(self.node_count)), node);
    }

    /// The children of the best split that are still open, the more promising first.
    fn branch(&mut self, node: &Node, budget: &Budget) -> Vec<Node> {
        // Cuts derived within a child's bounds would not hold for the other.
        self.cutting = None;
        let values = match &node.relaxed {
            Relaxed::Solved(_, values) => &values[..],
            Relaxed::Unknown | Relaxed::Failed => &[],
        };
        // Narrowing may have left a single point, and nothing to split.
        if node.bounds.iter().all(|interval| interval.is_fixed()) {
            self.offer(self.program.cheapest_corner(&node.bounds));
        }
        let mut best_score = 0.0;
        let mut best_children = Vec::new();
        let max_trials = if self.program.size() > LARGE { 1 } else { MAX_TRIALS };
        for split in self.branching.candidates(&node.bounds, values, max_trials) {
            let (gains, children) = self.try_split(node, &split, budget);
            self.branching.record(&split, gains);
            // The two children cover the node, so where one is closed the other replaces it.
            if children.len() < 2 {
                return children;
            }
            let score = self.branching.score(&split, gains);
            if best_children.is_empty() || score > best_score {
                best_score = score;
                best_children = children;
            }
        }
        best_children
    }

    fn try_split(&mut self, node: &Node, split: &Split, budget: &Budget) -> ([f64; 2], Vec<Node>) {
        let mut children = split.children(&node.bounds).map(|bounds| {
            let warm = match &node.relaxed {
                Relaxed::Solved(relaxation, _) => Some(Relaxation::clone(relaxation)),
                Relaxed::Unknown | Relaxed::Failed => None,
            };
            self.evaluate(bounds, node.least_cost, warm, budget)
        });
        // A child that is closed gained the whole gap, but that may be huge before there is a point.
        let before = self.relaxed_cost(node);
        let open_gains = children.each_ref().map(|child| Some((self.relaxed_cost(child.as_ref()?) - before).max(0.0)));
        let closed_gain = 2.0 * open_gains.into_iter().flatten().fold(0.5, f64::max);
        let gains = open_gains.map(|gain| gain.unwrap_or(closed_gain));
        if (gains[1], split.distances[1]) < (gains[0], split.distances[0]) {
            children.reverse();
        }
        (gains, children.into_iter().flatten().collect())
    }

    fn relaxed_cost(&self, node: &Node) -> f64 {
        match &node.relaxed {
            Relaxed::Solved(_, values) => self.program.relaxed_cost(values),
            Relaxed::Unknown | Relaxed::Failed => node.least_cost as f64,
        }
    }

    /// The node with these bounds, unless it is proved to hold no further point below the ceiling.
    fn evaluate(
        &mut self,
        mut bounds: Vec<Interval>,
        mut least_cost: i128,
        warm: Option<Relaxation>,
        budget: &Budget,
    ) -> Option<Node> {
        self.spent += 50 + 2 * self.program.size() as u64;
        self.tighten(&mut bounds, &mut least_cost, &[])?;
        if !self.columns.propagate(&self.program, &mut bounds) {
            return None;
        }
        // If the cheapest corner is a point, none here is cheaper. If it is all there is, none is left.
        if self.offer(self.program.cheapest_corner(&bounds)) || bounds.iter().all(|interval| interval.is_fixed()) {
            return None;
        }

        let mut relaxation =
            warm.and_then(|warm| warm.follow(&bounds, &self.branching.weights, &mut self.spent, budget));
        if let Some(strained) = relaxation.take_if(|relaxation| relaxation.is_strained()) {
            let multipliers = strained.multipliers();
            self.tighten(&mut bounds, &mut least_cost, &multipliers)?;
            if Bound::refutes(&self.program, &bounds, &multipliers) {
                return None;
            }
        }
        let mut solve = |objective| Relaxation::new(&self.program, &bounds, objective, &mut self.spent, budget);
        let Some(relaxation) = relaxation.or_else(|| solve(Objective::Cost)) else {
            let multipliers = solve(Objective::Violation).map_or(Vec::new(), |violation| violation.multipliers());
            let is_refuted = Bound::refutes(&self.program, &bounds, &multipliers);
            return (!is_refuted).then_some(Node { bounds, least_cost, relaxed: Relaxed::Failed });
        };
        let values = relaxation.values(&bounds);
        self.offer(values.iter().map(|value| value.round() as i64).collect());
        self.tighten(&mut bounds, &mut least_cost, &relaxation.multipliers())?;
        Some(Node { bounds, least_cost, relaxed: Relaxed::Solved(Box::new(relaxation), values) })
    }

    /// Applies the bound that the multipliers give. `None` if it reaches the ceiling.
    fn tighten(&self, bounds: &mut [Interval], least_cost: &mut i128, multipliers: &[f64]) -> Option<()> {
        if let Some(bound) = Bound::new(&self.program, bounds, multipliers) {
            *least_cost = self.possible_costs.at_least(bound.least_cost().max(*least_cost));
            bound.narrow(bounds, self.possible_costs.lowered(self.ceiling));
        }
        (*least_cost < self.ceiling).then_some(())
    }

    /// Keeps the point if it is the best so far. Returns whether the values are a point at all.
    fn offer(&mut self, values: Vec<i64>) -> bool {
        let Some(point) = self.program.point(values) else { return false };
        if point.cost < self.ceiling {
            self.ceiling = point.cost;
            self.found = Some(point);
        }
        true
    }
}
