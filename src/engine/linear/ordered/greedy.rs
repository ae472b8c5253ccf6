//! The quick way to a legal order: press whatever is still due, as often as is allowed.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use crate::budget::{Budget, Meter, Stop};
use crate::game::Game;
use crate::model::Move;

/// Where it gets stuck, it tries so many other orders of the switches, within so much work.
const RETRIES: usize = 400;
const RETRY_WORK: u64 = 1 << 22;
/// A sequence of more runs is left to searches that count their memory.
const MOST_RUNS: usize = 1 << 24;

/// The presses of `counts` in an order that is allowed, if it finds one.
pub(super) fn order(game: &Game, row: &[u32], counts: &[i64], budget: &Budget) -> Option<Vec<Move>> {
    let due = counts.iter().enumerate().filter(|(_, count)| **count != 0);
    let mut due: Vec<Move> = due.map(|(switch, &count)| Move::new(switch, count)).collect();
    if let Some(moves) = attempt(game, row, due.clone(), &mut budget.meter()).ok()? {
        return Some(moves);
    }
    let mut random = Pcg32::seed_from_u64(0);
    budget.take_turn(RETRY_WORK.min(budget.work_left() / 4), |turn| {
        let mut meter = turn.meter();
        for _ in 0..RETRIES.min(due.len() * due.len()) {
            due.shuffle(&mut random);
            if let Some(moves) = attempt(game, row, due.clone(), &mut meter).ok()? {
                return Some(moves);
            }
        }
        None
    })
}

fn attempt(game: &Game, row: &[u32], mut due: Vec<Move>, meter: &mut Meter) -> Result<Option<Vec<Move>>, Stop> {
    let mut row = row.to_vec();
    let mut moves = Vec::new();
    while !due.is_empty() {
        let runs_before = moves.len();
        for run in &mut due {
            let made = game.advance(&mut row, *run, meter)?;
            if made != 0 {
                run.times -= made;
                moves.push(Move::new(run.switch, made));
            }
        }
        if moves.len() == runs_before || moves.len() > MOST_RUNS {
            return Ok(None);
        }
        due.retain(|run| run.times != 0);
    }
    Ok(Some(moves))
}
