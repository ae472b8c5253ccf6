//! Replays the counts of a group of starts side by side, on a small puzzle whose clocks wrap.

use multiversion::multiversion;

use super::residue;
use crate::model::{GROUP, GroupCounts, GroupStarts, Puzzle, Target, Turn};

/// Within these, and with steps reduced, a clock's total lies between ±2^16 × its modulus.
const MOST_SWITCHES: usize = 256;
const MOST_PRESSES: u64 = 128;
const LARGEST_MODULUS: u32 = 128;
/// With this, no sum of allowed costs wraps.
const LARGEST_COST: u64 = 1 << 40;

/// For each start: whether its counts are allowed, reach the target and cost what is claimed. What
/// is too large for this check doesn't pass it.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn check(
    puzzle: &Puzzle,
    starts: &GroupStarts,
    target: &Target,
    claimed: &GroupCounts,
    totals: &mut Vec<[i32; GROUP]>,
) -> [bool; GROUP] {
    let (moduli, rules) = (puzzle.moduli(), puzzle.rules());
    let is_small = rules.len() <= MOST_SWITCHES && moduli.iter().all(|&modulus| modulus <= LARGEST_MODULUS);
    let is_cheap = rules.iter().all(|rule| rule.cost <= LARGEST_COST);
    if !is_small || !is_cheap || !puzzle.wraps() || claimed.counts.len() != rules.len() {
        return [false; GROUP];
    }
    totals.clear();
    totals.extend_from_slice(bytemuck::cast_slice(starts));
    let (mut faults, mut costs) = ([0_u32; GROUP], [0_u64; GROUP]);
    for (switch, (&counts, rule)) in claimed.counts.iter().zip(rules).enumerate() {
        let most = rule.max_presses.unwrap_or(u64::MAX).min(MOST_PRESSES) as i32;
        let least = if rule.turn == Turn::Forward { 0 } else { -most };
        let most_moves = if rule.turn == Turn::Any { 1 } else { u32::MAX };
        for lane in 0..GROUP {
            faults[lane] |= u32::from(counts[lane] < least) | u32::from(counts[lane] > most);
            let moves = u64::from(counts[lane].unsigned_abs().min(most_moves));
            costs[lane] = costs[lane].wrapping_add(moves.wrapping_mul(rule.cost));
        }
        for &wire in puzzle.wires(switch) {
            let (lanes, step) =
                (&mut totals[wire.clock as usize], residue(wire.step.into(), moduli[wire.clock as usize]) as i32);
            for lane in 0..GROUP {
                lanes[lane] = lanes[lane].wrapping_add(counts[lane].wrapping_mul(step));
            }
        }
    }
    for (clock, (lanes, &modulus)) in totals.iter().zip(moduli).enumerate() {
        let (wanted, of_first) = match target.positions().map(|wanted| wanted[clock]) {
            Some(Some(position)) => (position, 0),
            Some(None) => continue,
            None => (0, -1),
        };
        // Below 2^32 / modulus, the multiples are just the numbers that this takes below itself.
        let (reciprocal, bias) = (u32::MAX / modulus + 1, (modulus << 17) - wanted);
        for ((fault, total), first) in faults.iter_mut().zip(lanes).zip(&totals[0]) {
            let excess = (total.wrapping_sub(first & of_first) as u32).wrapping_add(bias);
            *fault |= u32::from(excess.wrapping_mul(reciprocal) >= reciprocal);
        }
    }
    std::array::from_fn(|lane| (faults[lane] == 0) & (costs[lane] == claimed.costs[lane]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::SwitchBuilder;

    #[test]
    fn just_the_right_count_and_cost_pass_at_every_modulus() {
        for modulus in 2..=LARGEST_MODULUS {
            let switch = SwitchBuilder::with_steps([(0, -1)]).cost(3);
            let puzzle = Puzzle::builder([modulus]).switch(switch).build().unwrap();
            let starts: [u32; GROUP] = std::array::from_fn(|lane| lane as u32 * 5 % modulus);
            for (count, surcharge) in (-1..=modulus as i32).flat_map(|count| [(count, 0), (count, 1)]) {
                let cost = u64::from(count.unsigned_abs()) * 3 + surcharge;
                let claimed = GroupCounts { counts: vec![[count; GROUP]], costs: [cost; GROUP] };
                let passed = check(&puzzle, &[starts], &Target::new([0]), &claimed, &mut Vec::new());
                assert_eq!(
                    passed,
                    std::array::from_fn(|lane| starts[lane] as i32 == count % modulus as i32 && surcharge == 0)
                );
            }
        }
    }
}
