//! The edges of the state graph, which is never built: each is an addition on a packed node.

use super::shape::Shape;
use crate::budget::{Budget, Reservation, Stop};
use crate::engine::bfs::packing::Adder;
use crate::engine::bfs::words::Words;
use crate::model::{Move, Rule, Turn};
use crate::problem::{Aim, Commuting};

pub(super) struct Edge<W> {
    /// The move as a player makes it, also on an edge that runs backwards.
    pub played: Move,
    pub cost: u64,
    /// No shortest path takes it more often than this.
    pub max_repeats: u64,
    delta: W,
    undo: W,
}

pub(super) struct Space<W> {
    pub shape: Shape,
    pub forwards: Vec<Edge<W>>,
    /// The same edges from head to tail. Counters still count up.
    pub backwards: Vec<Edge<W>>,
    /// Whether every edge is known to have an opposite among the edges.
    pub is_symmetric: bool,
    adder: Adder<W>,
    _memory: Reservation,
}

/// The amounts that one move can be: from 1 up to the first, and from −1 down to minus the second.
fn amounts(rule: &Rule) -> (i64, i64) {
    let period = rule.period as i64;
    let (ahead, back) = (period / 2, (period - 1) / 2);
    match rule.turn {
        _ if rule.cap == 0 => (0, 0),
        Turn::Forward => (ahead.min(1), 0),
        Turn::Both => (ahead.min(1), back.min(1)),
        Turn::Any => (ahead, back),
    }
}

impl<W: Words> Space<W> {
    pub fn new(problem: &Commuting, shape: Shape, budget: &Budget) -> Result<Self, Stop> {
        let ranges = problem.rules().iter().map(amounts);
        let edge_count: usize = ranges.clone().map(|(ahead, back)| (ahead + back) as usize).sum();
        let memory = budget.reserve(edge_count.saturating_mul(200 + 6 * W::bytes(shape.packing.words)))?;
        let adder = shape.packing.adder(shape.clocks.len());
        let goes_both_ways = |rule: &Rule| rule.period <= 2 || rule.turn != Turn::Forward;
        let is_symmetric = !shape.has_counters() && problem.rules().iter().all(goes_both_ways);
        let mut space =
            Space { shape, forwards: Vec::new(), backwards: Vec::new(), is_symmetric, adder, _memory: memory };
        let mut meter = budget.meter();
        for (switch, (ahead, back)) in ranges.enumerate() {
            for times in (1..=ahead).chain((-back..0).rev()) {
                meter.tick(space.shape.clocks.len())?;
                space.forwards.push(space.edge(problem, Move::new(switch, times), 1));
                space.backwards.push(space.edge(problem, Move::new(switch, times), -1));
            }
        }
        Ok(space)
    }

    fn edge(&self, problem: &Commuting, played: Move, direction: i64) -> Edge<W> {
        let Shape { packing, clocks, counters, .. } = &self.shape;
        let mut steps = vec![0_i64; problem.clock_count()];
        for wire in problem.wires(played.switch) {
            let modulus = i64::from(problem.moduli()[wire.clock as usize]);
            steps[wire.clock as usize] = direction * (played.times % modulus) * i64::from(wire.step) % modulus;
        }
        let reference = match problem.aim() {
            Aim::Same => steps[0],
            Aim::Positions(_) => 0,
        };
        let turned = clocks.iter().map(|&clock| steps[clock] - reference).enumerate();
        let changes = turned.chain(counters[played.switch].map(|field| (field, 1)));
        let scaled = |sign: i64| {
            let residue = move |(field, step): (usize, i64)| {
                (field, (sign * step).rem_euclid(packing.sizes[field].into()) as u32)
            };
            packing.pack(changes.clone().map(residue))
        };
        let rule = &problem.rules()[played.switch];
        let max_repeats = if rule.turn == Turn::Any { 1 } else { rule.most_presses() };
        Edge { played, cost: rule.cost, max_repeats, delta: scaled(1), undo: scaled(-1) }
    }

    /// The cost of every move, if they are all the same.
    pub fn uniform_cost(&self) -> Option<u64> {
        let cost = self.forwards.first().map_or(1, |edge| edge.cost);
        self.forwards.iter().all(|edge| edge.cost == cost).then_some(cost)
    }

    /// Where `edge` leads from `node`, if it is allowed there.
    #[inline(always)]
    pub fn follow(&self, node: &W, edge: &Edge<W>) -> Option<W> {
        let (next, is_allowed) = self.adder.add(node, &edge.delta);
        is_allowed.then_some(next)
    }

    /// Where `edge` came from.
    pub fn retrace(&self, node: &W, edge: &Edge<W>) -> W {
        self.adder.add(node, &edge.undo).0
    }

    pub fn node_bytes(&self) -> usize {
        W::bytes(self.shape.packing.words)
    }
}
