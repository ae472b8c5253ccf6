//! The quick way to a legal order: press whatever is still due, as often as is allowed.

use std::collections::BTreeSet;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use crate::budget::{Budget, Meter, Stop};
use crate::game::Game;
use crate::model::Move;
use crate::problem::Condition;
use crate::tuning::{GREEDY_RETRIES, GREEDY_WORK};

/// A sequence of more runs is left to searches that count their memory.
const MAX_RUNS: usize = 1 << 24;

/// The presses of `counts` in an order that is allowed, if it finds one.
pub(super) fn order(game: &Game, row: &[u32], counts: &[i64], budget: &Budget) -> Option<Vec<Move>> {
    let due = counts.iter().enumerate().filter(|(_, count)| **count != 0);
    let mut due: Vec<Move> = due.map(|(switch, &count)| Move::new(switch, count)).collect();
    if game.never_blocks {
        return Some(due);
    }
    if let Some(moves) = attempt(game, row, due.clone(), &mut budget.meter()).ok()? {
        return Some(moves);
    }
    let mut random = Pcg32::seed_from_u64(0);
    budget.take_turn(GREEDY_WORK.min(budget.work_left() / 4), |turn| {
        let mut meter = turn.meter();
        for _ in 0..GREEDY_RETRIES.min(due.len() * due.len()) {
            due.shuffle(&mut random);
            if let Some(moves) = attempt(game, row, due.clone(), &mut meter).ok()? {
                return Some(moves);
            }
        }
        None
    })
}

/// Goes round and round the switches that are due. One that was blocked is tried again only when a
/// clock that it reads has moved, so a wave along a row doesn't take a whole round for each press.
fn attempt(game: &Game, row: &[u32], mut due: Vec<Move>, meter: &mut Meter) -> Result<Option<Vec<Move>>, Stop> {
    let problem = &game.problem;
    let mut row = row.to_vec();
    let mut moves = Vec::new();
    let mut awake: BTreeSet<usize> = (0..due.len()).collect();
    // Those that wait for each clock, and last those that wait for any press, as `avoid` may read any clock.
    let any_clock = row.len();
    let mut waiting = vec![BTreeSet::new(); any_clock + 1];
    meter.tick(any_clock / 8)?;
    let mut next = 0;
    while let Some(&index) = awake.range(next..).next().or(awake.first()) {
        awake.remove(&index);
        next = index + 1;
        let run = &mut due[index];
        let action = &problem.switches[run.switch];
        let made = game.advance(&mut row, *run, meter)?;
        if made != 0 {
            run.times -= made;
            moves.push(Move::new(run.switch, made));
            for clock in action.steps.iter().map(|step| step.clock as usize).chain([any_clock]) {
                awake.extend(std::mem::take(&mut waiting[clock]));
            }
        }
        if moves.len() > MAX_RUNS {
            return Ok(None);
        }
        if run.times != 0 && problem.avoid == Condition::NEVER {
            for clock in action.clocks() {
                waiting[clock].insert(index);
            }
        } else if run.times != 0 {
            waiting[any_clock].insert(index);
        }
    }
    Ok(due.iter().all(|run| run.times == 0).then_some(moves))
}
