//! Large boards, where ties in distant places multiply. Presses commute here, and the target is positions.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use petgraph::unionfind::UnionFind;

use super::ties::{Gain, Ties};
use crate::budget::Budget;
use crate::diagnostic::Error;
use crate::model::Puzzle;
use crate::sort;

/// No greedy play that wins has more moves than this.
///
/// A move that gains `g` now goes on doing so until some press touches its clocks, which one must. Being the best
/// of its time, that press gains at least `g`. Moves so far apart that no switch touches two of them each call for
/// such a press of their own, and every other press gains at least 1.
pub(super) fn most_moves(ties: &mut Ties, start: &[u32], budget: &Budget) -> Result<u64, Error> {
    let (puzzle, mut meter) = (ties.puzzle, budget.meter());
    let _memory = budget.reserve(32 * puzzle.clocks.count() + 16 * puzzle.switches.wire_count())?;
    let mut switches_of = vec![Vec::new(); puzzle.clocks.count()];
    for switch in 0..puzzle.rules().len() {
        puzzle.wires(switch).iter().for_each(|wire| switches_of[wire.clock as usize].push(switch));
    }
    let mut most = ties.gauge.of(start, &mut meter)?;
    let mut gains = ties.gains(&ties.player.begin(start), most, &mut meter)?;
    sort::by_key(&mut gains, |gain| Reverse(gain.amount));
    let mut is_claimed = vec![false; puzzle.rules().len()];
    for gain in gains {
        let near = puzzle.wires(gain.step.switch).iter().flat_map(|wire| &switches_of[wire.clock as usize]);
        meter.tick(near.clone().count())?;
        if !near.clone().any(|&switch| is_claimed[switch]) {
            near.for_each(|&switch| is_claimed[switch] = true);
            most -= gain.amount - 1;
        }
    }
    Ok(most)
}

/// As [`Ties::search`], for each region of the board on its own.
///
/// A region holds clocks that are off target, and all that its own plays can change. While no switch touches two
/// regions, a best move of the board is a best move of its region. So the board is won just if each region is.
pub(super) fn search(
    ties: &mut Ties,
    wanted: &[Option<u32>],
    start: &[u32],
    fewest_moves: u64,
    budget: &Budget,
) -> Result<Option<Vec<Gain>>, Error> {
    let puzzle = ties.puzzle;
    let solved: Vec<u32> = wanted.iter().zip(start).map(|(wanted, &at)| wanted.unwrap_or(at)).collect();
    let is_off: Vec<bool> = solved.iter().zip(start).map(|(solved, at)| solved != at).collect();
    let mut pressed = vec![false; puzzle.rules().len()];
    // By the clocks that are off target in a region.
    let mut wins: BTreeMap<Vec<usize>, Option<Vec<Gain>>> = BTreeMap::new();
    loop {
        budget.spend((puzzle.clocks.count() + puzzle.switches.wire_count()) as u64)?;
        let regions = regions(puzzle, wanted, &is_off, &pressed);
        if regions.len() <= 1 {
            return ties.search(start, fewest_moves, None, budget);
        }
        if regions.iter().all(|region| wins.contains_key(region)) {
            let plays: Option<Vec<_>> = regions.iter().map(|region| wins.remove(region)?).collect();
            return Ok(plays.map(interleave));
        }
        for region in regions {
            if let Entry::Vacant(entry) = wins.entry(region) {
                let mut alone = solved.clone();
                entry.key().iter().for_each(|&clock| alone[clock] = start[clock]);
                entry.insert(ties.search(&alone, 0, Some(&mut pressed), budget)?);
            }
        }
    }
}

/// The clocks that are off target, by region, as far as the switches that were `pressed` show.
fn regions(puzzle: &Puzzle, wanted: &[Option<u32>], is_off: &[bool], pressed: &[bool]) -> Vec<Vec<usize>> {
    let clocks_of = |switch: usize| puzzle.wires(switch).iter().map(|wire| wire.clock as usize);
    let mut is_in_play = is_off.to_vec();
    for clock in (0..pressed.len()).filter(|&switch| pressed[switch]).flat_map(clocks_of) {
        is_in_play[clock] = wanted[clock].is_some();
    }
    let mut sets = UnionFind::new(is_off.len());
    for switch in 0..pressed.len() {
        let mut touched = clocks_of(switch).filter(|&clock| is_in_play[clock]);
        if let Some(first) = touched.next() {
            touched.for_each(|clock| _ = sets.union(first, clock));
        }
    }
    let mut regions: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for clock in (0..is_off.len()).filter(|&clock| is_off[clock]) {
        regions.entry(sets.find_mut(clock)).or_default().push(clock);
    }
    regions.into_values().collect()
}

/// One play from those of the regions: each move comes from a region whose next move gains the most.
fn interleave(mut plays: Vec<Vec<Gain>>) -> Vec<Gain> {
    plays.iter_mut().for_each(|play| play.reverse());
    let next = || plays.iter_mut().max_by_key(|play| play.last().map(|gain| gain.amount))?.pop();
    std::iter::from_fn(next).collect()
}
