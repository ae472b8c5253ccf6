//! Plain breadth-first search from one end, for graphs that are deep and narrow.
//!
//! There a layer may have a single node, so nothing is done for a layer, and meeting halfway would
//! save little. Each node that is seen keeps the shift that led to it, which is all that retracing needs.

mod shifts;

use rustc_hash::FxHashMap;

use super::forwards::Forwards;
use super::game::Game;
use crate::budget::{Budget, Reservation, Stop};
use crate::model::{Move, Solution};
use crate::platform::Pages;
use crate::problem::Condition;
use crate::tuning::{BFS_NARROW_NODES, BFS_QUEUE_DEPTH};
pub(super) use shifts::Direction;
use shifts::{Shifts, Spot};

/// Its name in the statistics.
pub(super) const METHOD: &str = "queue";

/// The nodes that are expanded between two looks at the limits.
const BURST: usize = 1 << 11;
/// A mark for every rank is cheaper than hashing once one in so many is seen.
const RANKS_PER_NODE: f64 = 256.0;
/// The mark of a node that the search began with. Others have their shift plus one.
const ROOT: u16 = u16::MAX;

/// Whether a search that has seen so many nodes within some moves is in a graph for a queue.
pub(super) fn is_deep_and_narrow(depth: u64, seen: u64) -> bool {
    depth >= BFS_QUEUE_DEPTH && seen / depth <= BFS_NARROW_NODES.saturating_mul(depth)
}

/// About the work of compiling the presses.
pub(super) fn set_up_work(game: &Game) -> u64 {
    let values: u64 = game.layout.sizes.iter().map(|&size| u64::from(size)).sum();
    values.saturating_mul(4 * game.presses.len() as u64)
}

enum Marks {
    Hashed(FxHashMap<u64, u16>),
    Ranked(Pages),
}

pub(super) struct Queue {
    pub direction: Direction,
    shifts: Shifts,
    marks: Marks,
    frontier: Frontier,
    marks_memory: Reservation,
    frontier_memory: Reservation,
}

struct Frontier {
    /// Those from `next` on are still to be expanded.
    spots: Vec<Spot>,
    next: usize,
    /// The moves to that one, and where those that are so near end.
    depth: u64,
    layer_end: usize,
    seen: u64,
}

/// Where a search stands with one start.
pub(super) enum Progress {
    Open,
    Ended(Option<Solution>),
}

impl Queue {
    /// From the start, or backwards from all goals. `None` if moves differ in price or make no shifts.
    pub fn new(game: &Game, direction: Direction, roots: &[u64], budget: &Budget) -> Result<Option<Self>, Stop> {
        if game.highest_price() > 1 || game.presses.iter().any(|press| press.is_repeatable) {
            return Ok(None);
        }
        let Some(shifts) = Shifts::new(game, direction, budget)? else { return Ok(None) };
        let spots: Vec<Spot> = roots.iter().map(|&root| shifts.units.spot(root)).collect();
        let marks = Marks::Hashed(roots.iter().map(|&root| (root, ROOT)).collect());
        let frontier = Frontier { next: 0, layer_end: spots.len(), seen: spots.len() as u64, depth: 0, spots };
        let (marks_memory, frontier_memory) = (budget.empty_reservation(), budget.empty_reservation());
        Ok(Some(Queue { direction, shifts, marks, frontier, marks_memory, frontier_memory }))
    }

    /// No solution of a start that is still open has fewer moves.
    pub fn depth(&self) -> u64 {
        self.frontier.depth
    }

    /// Where the graph has widened, a search from both ends is better.
    pub fn has_widened(&self) -> bool {
        !is_deep_and_narrow(self.frontier.depth.max(BFS_QUEUE_DEPTH), self.frontier.seen / 4)
    }

    /// Expands some nodes, and returns the work that it took.
    pub fn advance(&mut self, forwards: &Forwards, budget: &Budget) -> Result<u64, Stop> {
        self.make_room(forwards, budget)?;
        let Queue { shifts, marks, frontier, .. } = self;
        let stops_at_goal = self.direction == Direction::Forwards;
        let (nodes, edges, edge_work) = match marks {
            Marks::Hashed(marks) => {
                let mut mark = |spot: Spot, shift: u16| {
                    let before = marks.len();
                    marks.entry(spot.node).or_insert(shift);
                    marks.len() > before
                };
                let (nodes, edges) = frontier.expand(shifts, forwards, stops_at_goal, &mut mark);
                (nodes, edges, 8)
            }
            Marks::Ranked(marks) => {
                let marks = marks.cells_mut::<u16>();
                let mut mark = |spot: Spot, shift: u16| {
                    let is_new = marks[spot.rank as usize] == 0;
                    if is_new {
                        marks[spot.rank as usize] = shift;
                    }
                    is_new
                };
                let (nodes, edges) = frontier.expand(shifts, forwards, stops_at_goal, &mut mark);
                (nodes, edges, 1)
            }
        };
        budget.visit(nodes as u64);
        Ok(1 + (nodes * shifts.sieves.len() + edges * edge_work) as u64 / 4)
    }

    /// Claims what a burst can add, and turns to ranks once they are worth their memory.
    fn make_room(&mut self, forwards: &Forwards, budget: &Budget) -> Result<(), Stop> {
        let most_added = BURST + self.shifts.all.len();
        self.frontier_memory.cover(2 * size_of::<Spot>() * (self.frontier.spots.len() + most_added))?;
        let Marks::Hashed(hashed) = &self.marks else { return Ok(()) };
        let rank_count = forwards.game.layout.node_count();
        let bytes = 2.0 * rank_count;
        let is_affordable = bytes <= (budget.memory_left() / 2).min(isize::MAX as u64) as f64;
        if !is_affordable || rank_count > RANKS_PER_NODE * hashed.len() as f64 {
            // A table that grows is copied into one of twice the size.
            return self.marks_memory.cover((hashed.len() + most_added).saturating_mul(60));
        }
        let memory = budget.reserve(bytes as usize)?;
        let mut pages = Pages::new(bytes as usize).ok_or(Stop::Memory)?;
        for (&node, &mark) in hashed {
            pages.cells_mut()[self.shifts.units.spot(node).rank as usize] = mark;
        }
        (self.marks, self.marks_memory) = (Marks::Ranked(pages), memory);
        Ok(())
    }

    #[inline]
    fn mark(&self, spot: Spot) -> u16 {
        match &self.marks {
            Marks::Hashed(marks) => marks.get(&spot.node).copied().unwrap_or(0),
            Marks::Ranked(marks) => marks.cells()[spot.rank as usize],
        }
    }

    /// A search forwards must have begun at `start`.
    pub fn progress(&self, forwards: &Forwards, start: u64, budget: &Budget) -> Result<Progress, Stop> {
        let waiting = self.frontier.spots.get(self.frontier.next);
        let end = match self.direction {
            Direction::Forwards => waiting.copied().filter(|spot| forwards.is_goal(&[spot.node])),
            Direction::Backwards => Some(self.shifts.units.spot(start)).filter(|&spot| self.mark(spot) != 0),
        };
        Ok(match end {
            Some(end) => Progress::Ended(Some(self.retrace(&forwards.game, end, budget)?)),
            None if waiting.is_none() => Progress::Ended(None),
            None => Progress::Open,
        })
    }

    fn retrace(&self, game: &Game, mut spot: Spot, budget: &Budget) -> Result<Solution, Stop> {
        let mut memory = budget.empty_reservation();
        let mut runs: Vec<Move> = Vec::new();
        let mut presses = vec![0; game.problem.switches.len()];
        let mut length = 0_u64;
        // No shift has the mark of a root.
        while let Some(shift) = self.shifts.all.get(usize::from(self.mark(spot)).wrapping_sub(1)) {
            let played = game.presses[shift.press].played;
            presses[played.switch] += played.times;
            match runs.last_mut() {
                Some(run) if run.switch == played.switch && run.times.signum() == played.times => {
                    run.times += played.times
                }
                _ => runs.push(played),
            }
            spot = spot.minus(shift.addend);
            length += 1;
            if length.is_multiple_of(1 << 16) {
                budget.check()?;
                memory.cover(size_of_val(&runs[..]))?;
            }
        }
        if self.direction == Direction::Forwards {
            runs.reverse();
        }
        Ok(Solution { cost: length.saturating_mul(game.unit), presses, sequence: Some(runs) })
    }
}

impl Frontier {
    /// One burst. `mark` enters a node with its shift, and tells whether it is new. Returns the nodes
    /// and the edges that it went over.
    #[inline(always)]
    fn expand(
        &mut self,
        shifts: &Shifts,
        forwards: &Forwards,
        stops_at_goal: bool,
        mark: &mut impl FnMut(Spot, u16) -> bool,
    ) -> (usize, usize) {
        // Moving the rest to the front once for so many nodes is quicker than a ring.
        if self.next >= self.spots.len() / 2 {
            self.spots.drain(..self.next);
            self.layer_end -= std::mem::take(&mut self.next);
        }
        let mut spots = std::mem::take(&mut self.spots);
        let (mut next, mut layer_end, mut depth, mut edges) = (self.next, self.layer_end, self.depth, 0);
        let (old_length, sieves, all) = (spots.len(), &shifts.sieves[..], &shifts.all[..]);
        let avoids_any = forwards.game.problem.avoid != Condition::NEVER;
        for _ in 0..BURST {
            let Some(&spot) = spots.get(next) else { break };
            if spots.len() - old_length >= BURST || (stops_at_goal && forwards.is_goal(&[spot.node])) {
                break;
            }
            for (index, sieve) in sieves.iter().enumerate() {
                let mut allowed = sieve.matches(&[spot.node]);
                while allowed != 0 {
                    let shift = 64 * index + allowed.trailing_zeros() as usize;
                    allowed &= allowed - 1;
                    edges += 1;
                    let reached = spot.plus(all[shift].addend);
                    let is_avoided = avoids_any && forwards.avoid.holds(&[reached.node]);
                    if !is_avoided && mark(reached, shift as u16 + 1) {
                        spots.push(reached);
                    }
                }
            }
            next += 1;
            if next == layer_end {
                (depth, layer_end) = (depth + 1, spots.len());
            }
        }
        let nodes = next - self.next;
        *self = Frontier { seen: self.seen + (spots.len() - old_length) as u64, spots, next, layer_end, depth };
        (nodes, edges)
    }
}
