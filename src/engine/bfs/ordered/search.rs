//! The cheapest path from one start after another, by bidirectional search.
//!
//! Take the first node of a cheapest path that the half ahead has not expanded. That half knows its
//! least cost, which is at least that of the frontier. If the half behind knew the rest, the two
//! would have met there, since each new cost is checked against the other half. So until they have met
//! on such a path, it costs at least the frontier ahead plus the floor behind.
//!
//! Pohl, "Bi-directional Search", Machine Intelligence 6, 1971.

use super::behind::{Behind, News};
use super::forwards::Forwards;
use super::layout::Node;
use super::stock::Orbits;
use super::sweep::Sweep;
use super::way::{TaskMeter, Way};
use crate::budget::{Budget, Stop};
use crate::engine::bfs::solve::Solve;
use crate::model::{Move, Outcome, Solution};
use crate::platform::threads;

/// Fewer nodes than this are looked up on one thread.
const LOOKUPS_PER_TASK: usize = 1 << 12;
/// The work of finding a node in a bit set.
const RANKING_WORK: u64 = 2;

pub(super) struct OrderedSearch<N> {
    forwards: Forwards,
    orbits: Orbits,
    behind: Option<Behind<N>>,
    /// The search that an allowance cut short.
    paused: Option<Attempt<N>>,
}

/// The search from one start.
struct Attempt<N> {
    root: N,
    ahead: Sweep<N>,
    /// Where the cheapest path so far passes from one half to the other, and its cost.
    meeting: Option<(N, u64)>,
    lower_bound: u64,
}

impl<N: Node> Solve for OrderedSearch<N> {
    fn solve(&mut self, start: &[u32], budget: &Budget) -> Outcome {
        let forwards = &self.forwards;
        let root: N = forwards.game.opening(start);
        if forwards.avoid.holds(root.as_ref()) {
            return Outcome::exhausted(None);
        }
        let stock = self.orbits.stock(start);
        let kept = self.behind.take().filter(|behind| behind.stock == stock);
        let mut behind = kept.unwrap_or_else(|| Behind::new(forwards, stock, budget));
        let resumed = self.paused.take().filter(|attempt| attempt.root == root);
        let mut attempt = match resumed.map_or_else(|| Attempt::new(forwards, &behind, root, budget), Ok) {
            Ok(attempt) => attempt,
            Err(stop) => return Outcome::stopped(stop, None, 0),
        };
        let result = attempt.run(forwards, &mut behind, budget);
        let lower_bound = attempt.lower_bound.saturating_mul(forwards.game.unit);
        match result {
            Ok(_) => self.behind = Some(behind),
            Err(Stop::Work) => {
                self.behind = Some(behind);
                self.paused = Some(attempt);
            }
            Err(Stop::Time | Stop::Memory | Stop::Interrupted) => {}
        }
        match result {
            Ok(best) => Outcome::exhausted(best),
            Err(stop) => Outcome::stopped(stop, None, lower_bound),
        }
    }
}

impl<N: Node> OrderedSearch<N> {
    pub fn new(forwards: Forwards) -> Self {
        OrderedSearch { orbits: Orbits::new(&forwards.game), forwards, behind: None, paused: None }
    }
}

impl<N: Node> Attempt<N> {
    fn new(forwards: &Forwards, behind: &Behind<N>, root: N, budget: &Budget) -> Result<Self, Stop> {
        let meeting = behind.cost(forwards, &root).map(|cost| (root.clone(), cost));
        Ok(Attempt { ahead: Sweep::new(forwards, vec![root.clone()], budget)?, root, meeting, lower_bound: 0 })
    }

    fn run(&mut self, forwards: &Forwards, behind: &mut Behind<N>, budget: &Budget) -> Result<Option<Solution>, Stop> {
        budget.spend(forwards.game.clock_count() as u64)?;
        let mut meter = budget.meter();
        let mut unreported = 0;
        while let Some((frontier, floor)) = self.ahead.cost().zip(behind.floor()) {
            let bound = self.lower_bound.max(frontier.saturating_add(floor));
            if self.meeting.as_ref().is_some_and(|meeting| meeting.1 <= bound) {
                break;
            }
            self.lower_bound = bound;
            let work = match self.advance(forwards, behind, budget) {
                // A round that outgrew the allowance has used it up.
                Err(Stop::Work) => return budget.spend(budget.work_left()).and(Err(Stop::Work)),
                round => round?,
            };
            unreported += work;
            if unreported >= 1 << 16 {
                budget.report(None, bound.saturating_mul(forwards.game.unit));
                unreported = 0;
            }
            meter.tick(work as usize)?;
        }
        let Some((node, _)) = &self.meeting else { return Ok(None) };
        // Retracing takes a fraction of the search, and is not worth a pause.
        let unlimited = budget.allowing(u64::MAX);
        let (_, mut moves) = self.ahead.path(forwards, node, &unlimited)?;
        descend(forwards, behind, node.clone(), &mut moves, &unlimited)?;
        let switches = &forwards.game.problem.switches;
        let cost = moves.iter().map(|played| switches[played.switch].cost).fold(0, u64::saturating_add);
        Ok(Some(Solution::from_sequence(cost, switches.len(), &moves)))
    }

    /// One round of one half. Returns its work.
    fn advance(&mut self, forwards: &Forwards, behind: &mut Behind<N>, budget: &Budget) -> Result<u64, Stop> {
        let (work, meeting) = if behind.is_due(self.ahead.layer_work()) {
            // A meeting rests on the costs behind it.
            match behind.advance(forwards, self.meeting.is_none(), budget)? {
                (work, News::Nodes(lowered)) => {
                    let table = &self.ahead.table;
                    let fetch = |batch: &[(N, u64)]| table.fetch(batch.iter().map(|(node, _)| node));
                    (work, cheapest_meeting(lowered, fetch, |(node, cost)| Some((node, cost + table.get(node)?))))
                }
                (work, News::WholeLayer) => {
                    let mut checked = 0;
                    let meetings = self.ahead.unexpanded().filter_map(|(cost, nodes)| {
                        checked += nodes.len() as u64;
                        cheapest_meeting(nodes, |_| (), |node| Some((node, cost + behind.cost(forwards, node)?)))
                    });
                    let meeting = meetings.min_by_key(|meeting| meeting.1);
                    (work + RANKING_WORK * checked, meeting)
                }
            }
        } else {
            let work = self.ahead.advance(forwards, budget)?;
            behind.credit += work;
            let fetch = |batch: &[(N, u64)]| behind.fetch(batch.iter().map(|(node, _)| node));
            let lowered = &self.ahead.lowered;
            (work, cheapest_meeting(lowered, fetch, |(node, cost)| Some((node, cost + behind.cost(forwards, node)?))))
        };
        if let Some((node, cost)) = meeting
            && self.meeting.as_ref().is_none_or(|best| cost < best.1)
        {
            self.meeting = Some((node, cost));
        }
        Ok(work)
    }
}

/// The first of the cheapest meetings among `items`. `meeting` gives an item's node, and the sum of
/// its costs in both halves, if both know it.
fn cheapest_meeting<T: Sync, N: Node>(
    items: &[T],
    fetch: impl Fn(&[T]) + Sync,
    meeting: impl Fn(&T) -> Option<(&N, u64)> + Sync,
) -> Option<(N, u64)> {
    let cheapest_of = |items: &[T]| {
        let fetched = items.chunks(32).inspect(|batch| fetch(batch)).flatten();
        fetched.filter_map(&meeting).min_by_key(|meeting| meeting.1).map(|(node, cost)| (node.clone(), cost))
    };
    if items.len() <= LOOKUPS_PER_TASK {
        return cheapest_of(items);
    }
    let meetings = threads::map(true, items.chunks(LOOKUPS_PER_TASK), cheapest_of);
    meetings.into_iter().flatten().min_by_key(|meeting| meeting.1)
}

/// Appends the moves from `node` to a goal, each to a node that the half behind knows to be cheaper
/// by the move's price.
fn descend<N: Node>(
    forwards: &Forwards,
    behind: &Behind<N>,
    mut node: N,
    moves: &mut Vec<Move>,
    budget: &Budget,
) -> Result<(), Stop> {
    let mut meter = budget.meter();
    let mut reached = Vec::new();
    'descent: while let Some(left) = behind.cost(forwards, &node).filter(|&left| left > 0) {
        for (press, rule) in forwards.game.presses.iter().enumerate() {
            meter.tick(1)?;
            if !forwards.may_apply(press, &node) {
                continue;
            }
            let mut task_meter = TaskMeter::new(forwards.game.node_bytes::<N>(), budget);
            forwards.follow(
                press,
                std::slice::from_ref(&node),
                &|next| *next == node,
                &mut reached,
                &mut task_meter,
            )?;
            let is_nearer = |next: &N| behind.cost(forwards, next).is_some_and(|rest| rest + rule.cost <= left);
            if let Some(next) = reached.drain(..).find(is_nearer) {
                moves.push(forwards.written(press, &node, &next, &mut meter)?);
                node = next;
                continue 'descent;
            }
        }
        // Every cost behind came from such a move. If that were false, the replay would say so.
        break;
    }
    Ok(())
}
