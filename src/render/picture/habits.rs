//! What a puzzle's presses do, found by trying them on a few states. It decides only how clocks are drawn.

use crate::verify::Replay;
use crate::{Move, Puzzle};

/// Larger puzzles are not tried, since they wouldn't fit a picture of that kind.
const MAX_JUGS: usize = 8;
const MAX_DISCS: usize = 16;
const MAX_PEGS: u32 = 6;
const MAX_TRIED: usize = 512;

/// The state after one press, and the clocks that it changed. `None` if it is refused or changes nothing.
fn after_press(puzzle: &Puzzle, before: &[u32], switch: usize) -> Option<(Vec<u32>, Vec<usize>)> {
    let mut replay = Replay::unchecked(puzzle, before);
    replay.try_press(Move::new(switch, 1), u64::MAX).ok()?;
    let after = replay.state().positions().to_vec();
    let changed: Vec<usize> = (0..before.len()).filter(|&clock| before[clock] != after[clock]).collect();
    (!changed.is_empty()).then_some((after, changed))
}

/// For each clock, whether some switch pours from it or into it: whatever one clock loses another gains, until the
/// first is empty or the second is full.
pub fn jugs(puzzle: &Puzzle) -> Vec<bool> {
    let moduli = puzzle.moduli();
    let mut is_jug = vec![false; moduli.len()];
    if moduli.len() > MAX_JUGS || puzzle.switches.count() > MAX_TRIED || !puzzle.clocks.faces.is_empty() {
        return is_jug;
    }
    let only =
        |filled: usize, level: u32| (0..moduli.len()).map(|clock| if clock == filled { level } else { 0 }).collect();
    let states: Vec<Vec<u32>> =
        (0..moduli.len()).flat_map(|clock| [only(clock, 1), only(clock, moduli[clock] - 1)]).collect();
    for &switch in puzzle.switches.behaviours.keys() {
        let presses = states.iter().filter_map(|before| Some((before, after_press(puzzle, before, switch)?)));
        let pours: Option<Vec<_>> =
            presses.map(|(before, (after, changed))| as_pour(moduli, before, &after, &changed)).collect();
        let pours = pours.unwrap_or_default();
        // Two clocks that trade faces look like a pour too, but one that goes both ways.
        if let Some(&(giver, taker, _)) = pours.iter().find(|&&(_, _, amount)| amount > 1)
            && pours.iter().all(|pour| (pour.0, pour.1) == (giver, taker))
            && pours.len() > 1
        {
            is_jug[giver] = true;
            is_jug[taker] = true;
        }
    }
    is_jug
}

/// The giver, the taker and the amount.
fn as_pour(moduli: &[u32], before: &[u32], after: &[u32], changed: &[usize]) -> Option<(usize, usize, u32)> {
    let &[first, second] = changed else { return None };
    let (giver, taker) = if after[first] < before[first] { (first, second) } else { (second, first) };
    let amount = before[giver].checked_sub(after[giver])?;
    let runs_to_an_end = after[giver] == 0 || after[taker] == moduli[taker] - 1;
    (after[taker] == before[taker] + amount && runs_to_an_end).then_some((giver, taker, amount))
}

/// The clocks from the top of a pile down, if they lie on one another: of those that show the same face, only one
/// can be moved, and taking it away frees the next.
pub fn pile(puzzle: &Puzzle) -> Option<Vec<usize>> {
    let (moduli, switches) = (puzzle.moduli(), puzzle.switches.count());
    let pegs = *moduli.first()?;
    let fits = (2..=MAX_DISCS).contains(&moduli.len()) && (3..=MAX_PEGS).contains(&pegs) && switches <= MAX_TRIED;
    if !fits || !puzzle.order_matters() || moduli.iter().any(|&modulus| modulus != pegs) {
        return None;
    }
    let mut state = vec![0; moduli.len()];
    let mut pile = Vec::new();
    while pile.len() < moduli.len() {
        let mut free = Vec::new();
        for (_, changed) in (0..switches).filter_map(|switch| after_press(puzzle, &state, switch)) {
            let [clock] = changed[..] else { return None };
            if state[clock] == 0 && !free.contains(&clock) {
                free.push(clock);
            }
        }
        let [top] = free[..] else { return None };
        // The second peg stays clear, for the next one to go to.
        state[top] = pegs - 1;
        pile.push(top);
    }
    Some(pile)
}
