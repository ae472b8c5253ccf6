//! Local search: moves one run next to another of the same switch and direction.

use crate::budget::{Budget, Meter, Stop};
use crate::game::Game;
use crate::model::Move;

pub(super) fn join_runs(game: &Game, row: &[u32], moves: &mut Vec<Move>, budget: &Budget) -> Result<(), Stop> {
    let mut meter = budget.meter();
    let mut first = 0;
    while first < moves.len() {
        meter.tick(moves.len() / 8)?;
        let run = moves[first];
        let is_alike = |other: &Move| other.switch == run.switch && other.times.signum() == run.times.signum();
        let twin = moves[first + 1..].iter().position(is_alike).map(|offset| first + 1 + offset);
        match twin.map(|second| joined(game, row, moves, first, second, &mut meter)).transpose()?.flatten() {
            Some(better) => *moves = better,
            None => first += 1,
        }
    }
    Ok(())
}

/// The sequence with two runs brought together, at the place of either, if that still solves it.
fn joined(
    game: &Game,
    row: &[u32],
    moves: &[Move],
    first: usize,
    second: usize,
    meter: &mut Meter,
) -> Result<Option<Vec<Move>>, Stop> {
    let mut early = moves.to_vec();
    early[first + 1..=second].rotate_right(1);
    let mut late = moves.to_vec();
    late[first..second].rotate_left(1);
    'candidates: for candidate in [early, late] {
        let mut row = row.to_vec();
        for &step in &candidate {
            if game.advance(&mut row, step, meter)? != step.times {
                continue 'candidates;
            }
        }
        if game.is_solved(&row) {
            return Ok(Some(Move::runs(&candidate)));
        }
    }
    Ok(None)
}
