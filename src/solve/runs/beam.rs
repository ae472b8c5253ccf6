//! Beam search over the orders of a sequence's own presses, where presses only add steps.
//!
//! Each layer has one run more than the last, and keeps the nodes with the fewest switches, and then
//! the fewest presses, still due.

use std::collections::BTreeMap;

use crate::budget::{Budget, Stop};
use crate::game::{Game, NUMBERS_PER_UNIT, RowTable, path_to};
use crate::model::{Move, Turn};

/// Of longer runs only the longest that is allowed is tried.
const LENGTHS_TRIED: u32 = 8;

/// An order with fewer runs, if about `work` finds one.
pub(super) fn search(
    game: &Game,
    row: &[u32],
    moves: &[Move],
    work: u64,
    budget: &Budget,
) -> Result<Option<Vec<Move>>, Stop> {
    let mut totals: BTreeMap<(usize, i64), i64> = BTreeMap::new();
    for step in moves {
        *totals.entry((step.switch, step.times.signum())).or_default() += step.times.abs();
    }
    // Cutting such a switch's move in two would cost more.
    let is_paid_by_move = |&(switch, _): &(usize, i64)| game.problem.switches[switch].turn == Turn::Any;
    let due: Option<Vec<u32>> = totals.values().map(|&total| u32::try_from(total).ok()).collect();
    let Some(due) = due.filter(|due| due.len() < moves.len() && !totals.keys().any(is_paid_by_move)) else {
        return Ok(None);
    };
    let kinds: Vec<(usize, i64)> = totals.into_keys().collect();
    let beam_width = (work as usize / (12 * kinds.len()).saturating_mul(moves.len())).max(1);

    // A node is a row of the game, and then the presses still due of each kind.
    let width = game.width();
    let node_work = (width + kinds.len()) / NUMBERS_PER_UNIT;
    // Each kind needs a layer, and each layer tries the kinds that are left. Even a beam of one may not get through.
    if (kinds.len() as u64).pow(2).saturating_mul(node_work as u64) / 2 > budget.work_left() {
        return Ok(None);
    }
    let mut nodes = RowTable::new(width + kinds.len(), 48, budget);
    let mut came_from: Vec<Option<(usize, Move)>> = vec![None];
    let mut layer = vec![nodes.insert(&[row, &due].concat())?.0];
    let mut meter = budget.meter();
    for runs in 1..moves.len() {
        let mut ranked = Vec::new();
        for parent in layer {
            for (kind, &(switch, direction)) in kinds.iter().enumerate() {
                if nodes.row(parent)[width + kind] == 0 {
                    continue;
                }
                meter.tick(node_work)?;
                let mut node = nodes.row(parent).to_vec();
                let mut length = 0;
                while node[width + kind] > 0 {
                    let stride = if length < LENGTHS_TRIED { 1 } else { node[width + kind] };
                    let run = Move::new(switch, direction * i64::from(stride));
                    let made = game.advance(&mut node[..width], run, &mut meter)?.unsigned_abs() as u32;
                    if made == 0 {
                        break;
                    }
                    meter.tick(node_work)?;
                    length += made;
                    node[width + kind] -= made;
                    let kinds_due = node[width..].iter().filter(|&&due| due > 0).count();
                    if runs + kinds_due >= moves.len() {
                        continue;
                    }
                    let (number, is_new) = nodes.insert(&node)?;
                    if !is_new {
                        continue;
                    }
                    came_from.push(Some((parent, Move::new(switch, direction * i64::from(length)))));
                    if kinds_due == 0 {
                        return Ok(Some(path_to(number, |node| came_from[node])));
                    }
                    ranked.push((kinds_due, node[width..].iter().map(|&due| u64::from(due)).sum::<u64>(), number));
                }
            }
        }
        ranked.sort_unstable();
        layer = ranked.into_iter().take(beam_width).map(|(.., number)| number).collect();
    }
    Ok(None)
}
