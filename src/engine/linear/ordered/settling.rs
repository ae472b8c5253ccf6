//! Where every clock wraps: the cheapest counts that lead to a target which is a test.
//!
//! Switches are decided in the order of their first clocks, so the clocks settle in the order in which
//! a diagram reads them. What is still to pay then depends only on the diagram's node, and on the clocks
//! that both a decided and an undecided switch turn. This is IDA* on those, with a table of lower bounds.
//!
//! Why the heuristic is admissible: from a node, every accepted way on differs from the start in some
//! least number of clocks. Those that differ already are taken off, and a move changes only so many.

use std::ops::Range;

use super::targets::{blocks, wrapping_puzzle};
use crate::budget::{Budget, Meter, Stop};
use crate::engine::Report;
use crate::game::RowTable;
use crate::model::{Outcome, Puzzle, Solution};
use crate::problem::{Diagram, Ordered, Test};
use crate::sort;
use crate::tuning::OPERATIONS_PER_UNIT;

const IMPOSSIBLE: u64 = u64::MAX;
/// With more open clocks than this, two ways hardly ever meet, so a table isn't worth its memory.
const MAX_OPEN_CLOCKS: usize = 128;

pub(crate) struct Settling {
    puzzle: Puzzle,
    test: Test,
    /// The switches that turn a clock, in the order in which they are decided.
    order: Vec<usize>,
    /// For each depth, the clocks that earlier switches may have turned and later ones may still turn.
    open: Vec<Range<usize>>,
    /// The most clocks that a move changes, and the least that one costs.
    widest: u64,
    cheapest: u64,
}

impl Settling {
    /// `None` unless every clock wraps, and the target is a test.
    pub fn new(problem: &Ordered) -> Option<Self> {
        let test = problem.finish.test().filter(|_| !problem.overflows.iter().copied().any(blocks))?.clone();
        let puzzle = wrapping_puzzle(problem, problem.moduli.iter().copied())?;
        let steps = |switch: usize| &problem.switches[switch].steps;
        let mut order: Vec<usize> = (0..problem.switches.len()).filter(|&switch| !steps(switch).is_empty()).collect();
        sort::by_key(&mut order, |&switch| steps(switch)[0].clock);
        let (mut open, mut end) = (Vec::new(), 0);
        for &switch in &order {
            let first = steps(switch)[0].clock as usize;
            open.push(first..end.max(first));
            end = steps(switch).iter().fold(end, |end, step| end.max(step.clock as usize + 1));
        }
        open.push(problem.moduli.len()..problem.moduli.len());
        let widest = order.iter().map(|&switch| steps(switch).len() as u64).max().unwrap_or(1);
        let cheapest = order.iter().map(|&switch| problem.switches[switch].cost).min().unwrap_or(1);
        Some(Settling { puzzle, test, order, open, widest, cheapest })
    }

    pub fn solve(&self, start: &[u32], listed: Option<usize>, budget: &Budget) -> Report {
        budget.measure("settling", || {
            let mut search = Descent::new(self, start, listed, budget);
            let mut bound = 0;
            while bound != IMPOSSIBLE && search.found.is_empty() {
                match search.pass(bound) {
                    Ok(next) => bound = next,
                    Err(stop) => return (Outcome::stopped(stop, search.found.pop(), bound), Vec::new()),
                }
            }
            search.keep_the_first();
            (
                Outcome::exhausted(search.found.first().cloned()),
                if listed.is_some() { search.found } else { Vec::new() },
            )
        })
    }
}

/// A switch that is being decided.
struct Frame {
    node: u32,
    /// How many clocks that have yet to settle differ from the start.
    differing: u64,
    paid: u64,
    next_choice: u64,
    /// The least that a solution through here can cost, by the choices tried so far.
    least: u64,
    entry: Option<usize>,
}

struct Descent<'a> {
    plan: &'a Settling,
    diagram: Option<&'a Diagram>,
    start: &'a [u32],
    listed: Option<usize>,
    /// For each node, the fewest clocks in which an accepted way on differs from the start.
    distances: Vec<u32>,
    positions: Vec<u32>,
    residues: Vec<u64>,
    frames: Vec<Frame>,
    /// By depth, node and open clocks, a lower bound on what is still to pay.
    table: Option<RowTable>,
    bounds: Vec<u64>,
    key: Vec<u32>,
    found: Vec<Solution>,
    meter: Meter<'a>,
}

impl<'a> Descent<'a> {
    fn new(plan: &'a Settling, start: &'a [u32], listed: Option<usize>, budget: &'a Budget) -> Self {
        let diagram = plan.test.diagram();
        let mut distances = vec![u32::MAX; diagram.map_or(2, Diagram::size)];
        distances[Diagram::ACCEPT as usize] = 0;
        for (node, clock, children) in diagram.into_iter().flat_map(Diagram::nodes) {
            let through =
                |(at, &child): (u32, &u32)| distances[child as usize].saturating_add((at != start[clock]).into());
            distances[node as usize] = (0..).zip(children).map(through).min().unwrap_or(u32::MAX);
        }
        let open = plan.open.iter().map(Range::len).max().unwrap_or(0);
        Descent {
            plan,
            diagram,
            start,
            listed,
            distances,
            positions: start.to_vec(),
            residues: vec![0; plan.puzzle.rules().len()],
            frames: Vec::new(),
            table: diagram.filter(|_| open <= MAX_OPEN_CLOCKS).map(|_| RowTable::new(2 + open, 16, budget)),
            bounds: Vec::new(),
            key: vec![0; 2 + open],
            found: Vec::new(),
            meter: budget.meter(),
        }
    }

    /// Looks for solutions that cost `bound`. Returns the least that any other can cost.
    fn pass(&mut self, bound: u64) -> Result<u64, Stop> {
        self.meter.tick(self.distances.len() / 4)?;
        let root = self.diagram.map_or(Diagram::ACCEPT, Diagram::root);
        let mut ended = self.enter(root, 0, 0, bound)?;
        while let Some(depth) = self.frames.len().checked_sub(1) {
            if self.listed.is_none() && !self.found.is_empty() {
                break;
            }
            let switch = self.plan.order[depth];
            let rule = &self.plan.puzzle.rules()[switch];
            let frame = &mut self.frames[depth];
            frame.least = frame.least.min(ended.unwrap_or(IMPOSSIBLE));
            let choice = (frame.next_choice < rule.choice_count()).then(|| rule.choice(frame.next_choice));
            frame.next_choice += 1;
            let paid = choice.and_then(|residue| rule.price(residue)).map_or(IMPOSSIBLE, |price| frame.paid + price);
            let (node, least, entry, paid_before) = (frame.node, frame.least.min(paid), frame.entry, frame.paid);
            // Choices come by rising price, so none is left once one is too expensive.
            if let Some(residue) = choice.filter(|_| paid <= bound) {
                let differing = self.decide(depth, residue)?;
                ended = self.enter(node, differing, paid, bound)?;
            } else {
                self.decide(depth, 0)?;
                self.frames.pop();
                if let Some(entry) = entry {
                    self.bounds[entry] = if least == IMPOSSIBLE { IMPOSSIBLE } else { least - paid_before };
                }
                ended = Some(least);
            }
        }
        Ok(ended.unwrap_or(bound))
    }

    /// Gives a switch its count. Returns how many clocks differ from the start, of those that weren't settled before.
    fn decide(&mut self, depth: usize, residue: u64) -> Result<u64, Stop> {
        let (puzzle, switch) = (&self.plan.puzzle, self.plan.order[depth]);
        let period = puzzle.rules()[switch].period;
        let presses = (residue + period - std::mem::replace(&mut self.residues[switch], residue)) % period;
        let differing = &mut self.frames[depth].differing;
        if presses != 0 {
            self.meter.tick(puzzle.wires(switch).len() / 2)?;
            for &wire in puzzle.wires(switch) {
                let clock = wire.clock as usize;
                let (position, modulus) = (&mut self.positions[clock], u64::from(puzzle.moduli()[clock]));
                *differing -= u64::from(*position != self.start[clock]);
                *position =
                    ((u64::from(*position) + presses % modulus * u64::from(puzzle.residue(wire))) % modulus) as u32;
                *differing += u64::from(*position != self.start[clock]);
            }
        }
        Ok(*differing)
    }

    /// Goes on to the next switch; or ends the branch, with the least that a solution in it can cost.
    fn enter(&mut self, mut node: u32, mut differing: u64, paid: u64, bound: u64) -> Result<Option<u64>, Stop> {
        let (plan, depth) = (self.plan, self.frames.len());
        let open = plan.open[depth].clone();
        self.meter.visit(1);
        self.meter.tick(2 + open.len() / 8)?;
        let settled = depth.checked_sub(1).map_or(0, |above| plan.open[above].start)..open.start;
        differing -= settled.filter(|&clock| self.positions[clock] != self.start[clock]).count() as u64;
        node = self.descend(node, open.start);
        if node == Diagram::REJECT {
            return Ok(Some(IMPOSSIBLE));
        }
        let moves = u64::from(self.distances[node as usize]).saturating_sub(differing).div_ceil(plan.widest);
        let least = paid.saturating_add(moves.saturating_mul(plan.cheapest));
        if least > bound {
            return Ok(Some(least));
        }
        if depth == plan.order.len() || bound - paid < plan.cheapest {
            let with_more = if depth == plan.order.len() { IMPOSSIBLE } else { paid + plan.cheapest };
            return Ok(Some(if self.finish(node, paid)? { paid } else { with_more }));
        }
        let entry = self.look_up(depth, node, open)?;
        let least = entry.map_or(least, |entry| paid.saturating_add(self.bounds[entry]));
        if least > bound {
            return Ok(Some(least));
        }
        self.frames.push(Frame { node, differing, paid, next_choice: 0, least: IMPOSSIBLE, entry });
        Ok(None)
    }

    /// The first node from `node` on that reads no clock before `end`.
    fn descend(&self, mut node: u32, end: usize) -> u32 {
        while let Some((clock, children)) =
            self.diagram.and_then(|all| all.branch(node)).filter(|&(clock, _)| clock < end)
        {
            node = children[self.positions[clock] as usize];
        }
        node
    }

    /// Whether no more presses are needed. If so, it notes the solution.
    fn finish(&mut self, node: u32, paid: u64) -> Result<bool, Stop> {
        let is_solved = match &self.plan.test {
            Test::Diagram(_) => self.descend(node, usize::MAX) == Diagram::ACCEPT,
            Test::Computed(computed) => {
                self.meter.tick(self.plan.test.operations() / OPERATIONS_PER_UNIT)?;
                computed.holds(&|clock| self.positions[clock])
            }
        };
        self.meter.tick(self.start.len() / 8)?;
        if is_solved {
            let counts = self.residues.iter().zip(self.plan.puzzle.rules()).map(|(&residue, rule)| rule.count(residue));
            self.found.push(Solution::from_counts(paid, counts.collect()));
            if self.found.len() / 2 > self.listed.unwrap_or(0) {
                self.keep_the_first();
            }
        }
        Ok(is_solved)
    }

    fn look_up(&mut self, depth: usize, node: u32, open: Range<usize>) -> Result<Option<usize>, Stop> {
        let Some(table) = &mut self.table else { return Ok(None) };
        self.key.fill(0);
        self.key[..2].copy_from_slice(&[depth as u32, node]);
        self.key[2..][..open.len()].copy_from_slice(&self.positions[open]);
        let (entry, is_new) = table.insert(&self.key)?;
        self.bounds.extend(is_new.then_some(0));
        self.meter.tick(4).map(|()| Some(entry))
    }

    fn keep_the_first(&mut self) {
        sort::by(&mut self.found, |a, b| a.presses().cmp(b.presses()));
        self.found.truncate(self.listed.unwrap_or(1));
    }
}
