//! All cheapest solutions, told apart by their net counts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::Rules;
use super::tree::Tree;
use crate::budget::{Budget, Reservation, Stop};
use crate::model::{Move, Solution};

/// When two sequences are the same solution.
#[derive(Clone, Copy)]
pub(crate) enum Counting {
    AsPressed,
    /// Modulo each switch's period, as where presses commute.
    Reduced,
}

impl Counting {
    /// Whether these are the counts that stand for their solution. The only cheapest count with a
    /// twin is half a period, which is written forwards.
    fn are_written(self, rules: &Rules, counts: &[i64]) -> bool {
        match self {
            Counting::AsPressed => true,
            Counting::Reduced => !counts
                .iter()
                .zip(&rules.switches)
                .any(|(&count, switch)| count < 0 && switch.comes_full_circle(2 * count)),
        }
    }
}

/// For each state on a cheapest sequence, the moves that stay on one. A goal has none.
type Onwards = FxHashMap<u32, Vec<(Move, u32)>>;

/// A cheapest sequence reaches every state on its way at that state's least cost. So those states
/// are found from the dearest down.
fn onward_moves(
    rules: &Rules,
    tree: &Tree,
    least: u64,
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<Onwards, Stop> {
    let cost = |number: u32| tree.entries[number as usize].cost;
    memory.grow(8 * tree.entries.len())?;
    let mut order: Vec<u32> = (0..tree.states.count()).filter(|&number| cost(number) <= least).collect();
    order.sort_by_key(|&number| Reverse(cost(number)));
    let mut onwards = Onwards::default();
    let (mut walk, mut meter) = (rules.walk(), budget.meter());
    for number in order {
        meter.tick(rules.state_work)?;
        let mut moves = Vec::new();
        if !rules.is_goal(tree.states.get(number)) {
            if !tree.entries[number as usize].is_expanded {
                continue;
            }
            moves = tree.tight_moves(rules, number, &mut walk, budget)?;
            moves.retain(|(_, next)| onwards.contains_key(next));
            if moves.is_empty() {
                continue;
            }
        }
        memory.grow(64 + size_of_val(&moves[..]))?;
        onwards.insert(number, moves);
    }
    Ok(onwards)
}

/// A sequence for each of the first `most` lists of net counts. `tree` must have followed its ties.
pub(super) fn all_cheapest(
    rules: &Rules,
    tree: &Tree,
    counting: Counting,
    most: usize,
    budget: &Budget,
) -> Result<Vec<Solution>, Stop> {
    let Some(least) = tree.best_cost() else { return Ok(Vec::new()) };
    let (mut meter, mut memory) = (budget.meter(), budget.empty_reservation());
    let onwards = onward_moves(rules, tree, least, &mut memory, budget)?;

    let switch_count = rules.switches.len();
    // Each move that was followed, with the index of the one before it.
    let mut trail: Vec<(Move, Option<usize>)> = Vec::new();
    let mut seen = FxHashSet::default();
    let mut found: BTreeMap<Vec<i64>, Option<usize>> = BTreeMap::new();
    let mut stack = vec![(0, vec![0_i64; switch_count], None)];
    while let Some((number, counts, last)) = stack.pop() {
        let Some(moves) = onwards.get(&number) else { continue };
        for &(played, next) in moves {
            let mut counts = counts.clone();
            counts[played.switch] += played.times;
            meter.tick(16 + switch_count)?;
            if seen.insert((next, counts.clone())) {
                memory.grow(200 + 2 * size_of_val(&counts[..]))?;
                trail.push((played, last));
                stack.push((next, counts, Some(trail.len() - 1)));
            }
        }
        if moves.is_empty() && counting.are_written(rules, &counts) {
            found.entry(counts).or_insert(last);
        }
    }
    let solutions = found.into_values().take(most).map(|last| {
        let mut moves: Vec<Move> = std::iter::successors(last, |&at| trail[at].1).map(|at| trail[at].0).collect();
        moves.reverse();
        memory.grow(size_of_val(&moves[..]))?;
        Ok(Solution::from_sequence(least, switch_count, &moves))
    });
    solutions.collect()
}
