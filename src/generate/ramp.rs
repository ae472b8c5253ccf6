//! Spreads levels evenly over a range of costs.

use std::ops::RangeInclusive;

use num_integer::Integer;

use crate::model::Puzzle;

/// The costs of `count` levels that rise evenly through `costs`, each with its number of levels.
pub(super) fn rungs(puzzle: &Puzzle, costs: RangeInclusive<u64>, count: usize) -> impl Iterator<Item = (u64, usize)> {
    // Every solution costs a multiple of what all prices share, so only those can be rungs.
    let shared = puzzle.rules().iter().fold(0, |shared: u64, rule| shared.gcd(&rule.cost)).max(1);
    let (least, most) = costs.into_inner();
    let has_multiple = least.div_ceil(shared) <= most / shared;
    let unit = if has_multiple { shared } else { 1 };
    let lowest = least.div_ceil(unit);
    // No solution costs 2^63, and below that the products here fit.
    let rise = u128::from((most / unit).saturating_sub(lowest).min(1 << 62));
    let run = count.saturating_sub(1).max(1) as u128;

    // Level i stands i × rise / run above the lowest, rounded to the nearest.
    let mut level = 0;
    std::iter::from_fn(move || {
        if level == count {
            return None;
        }
        let height = (2 * level as u128 * rise + run) / (2 * run);
        let first_higher = if height == rise { count as u128 } else { ((2 * height + 1) * run).div_ceil(2 * rise) };
        let levels_on_rung = first_higher as usize - level;
        level += levels_on_rung;
        Some(((lowest + height as u64) * unit, levels_on_rung))
    })
}
