//! The order in which clocks are closed. The best one is hard to find, so a few greedy ones compete.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::plan::{Plan, Planner};
use crate::budget::{Budget, Stop};
use crate::engine::linear::system::Congruences;
use crate::tuning::{MAX_OPEN_CLOCKS_WORK, MAX_WIRES_UNCHAINED};

/// No clock is closed if that involves more entries than this.
const LARGEST_TABLE: f64 = (1u64 << 30) as f64;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Order {
    /// The clock that involves the smallest table, anywhere (minimum degree). It suits trees.
    Smallest,
    /// The same among the open clocks, so that one table sweeps along a row or across a board.
    Sweep,
    /// As the designer numbered them.
    Numbered,
}

/// The plan with the least work, unless all are hopeless. One that takes less than `enough` will do.
pub(super) fn best_plan(congruences: &Congruences, enough: f64, budget: &Budget) -> Result<Option<Plan>, Stop> {
    let chained = congruences.with_chains(MAX_WIRES_UNCHAINED);
    let mut best: Option<Plan> = None;
    for congruences in [Some(congruences), chained.as_ref()].into_iter().flatten() {
        for order in [Order::Sweep, Order::Smallest, Order::Numbered] {
            let max_work = best.as_ref().map_or(MAX_OPEN_CLOCKS_WORK, |best| best.work);
            // Each table takes some time however small it is, so no order could save much.
            if max_work > enough + 133.0 * congruences.columns.len() as f64 {
                best = plan(congruences, order, max_work, budget)?.or(best);
            }
        }
    }
    Ok(best)
}

/// `None` if it would take more than `max_work`.
pub(crate) fn plan(
    congruences: &Congruences,
    order: Order,
    max_work: f64,
    budget: &Budget,
) -> Result<Option<Plan>, Stop> {
    let mut planner = Planner::new(congruences);
    let count = congruences.moduli.len();
    // When each clock was opened, counted in clocks closed. Ties go to the one open the longest.
    let mut opened_at = vec![usize::MAX; count];
    let rank = |planner: &mut Planner, clock: usize, opened_at: usize| {
        let size = planner.size_around(clock, LARGEST_TABLE) as u64;
        match order {
            Order::Smallest => (0, size, opened_at),
            Order::Sweep => (usize::from(opened_at == usize::MAX), size, opened_at),
            Order::Numbered => (clock, size, 0),
        }
    };
    let mut ranks: Vec<_> = (0..count).map(|clock| rank(&mut planner, clock, usize::MAX)).collect();
    let mut queue: BinaryHeap<_> = ranks.iter().copied().zip(0..count).map(Reverse).collect();
    let mut closed_count = 0;
    while let Some(Reverse((queued_rank, clock))) = queue.pop() {
        if queued_rank != ranks[clock] || planner.is_closed(clock) {
            continue;
        }
        if queued_rank.1 == u64::MAX || planner.work() >= max_work {
            return Ok(None);
        }
        for open in planner.close(clock) {
            opened_at[open] = opened_at[open].min(closed_count);
            let new_rank = rank(&mut planner, open, opened_at[open]);
            if std::mem::replace(&mut ranks[open], new_rank) != new_rank {
                queue.push(Reverse((new_rank, open)));
            }
        }
        closed_count += 1;
        if closed_count % 256 == 0 {
            budget.check()?;
        }
    }
    Ok((planner.work() < max_work).then(|| planner.finish()))
}
