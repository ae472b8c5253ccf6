//! A good solution near the relaxation's optimum, as in ordered-statistics decoding.
//!
//! Rounding the counts breaks the congruences. Elimination mends them, with the switches that the
//! relaxation minds least. Nothing rests on the result being cheap, but a cheap one prunes early.

use num_integer::Integer;

use crate::algebra::program::{Combination, Echelon, Estimate};
use crate::engine::linear::system::Congruences;
use crate::sort;

/// Residues for the switches that have the effect `wanted`, ignoring caps. There is an estimate for each
/// column's count. `None` if the moduli are too large, or if it would take more than `max_work`.
pub(super) fn round(
    congruences: &Congruences,
    wanted: &[u32],
    estimates: &[Estimate],
    max_work: u64,
) -> Option<Vec<u64>> {
    let mut modulus: u64 = 1;
    for &own in &congruences.moduli {
        modulus = modulus.lcm(&own.into());
        if modulus > Echelon::LARGEST_MODULUS.into() {
            return None;
        }
    }
    let modulus = modulus as u32;
    let mut order: Vec<usize> = (0..estimates.len()).collect();
    sort::by(&mut order, |&a, &b| {
        let by_use = estimates[b].value.abs().total_cmp(&estimates[a].value.abs());
        estimates[a].penalty.total_cmp(&estimates[b].penalty).then(by_use)
    });

    let scale = |clock: usize| modulus / congruences.moduli[clock];
    let row =
        |(clock, &wanted): (usize, &u32)| Combination { residue: wanted * scale(clock), ..Combination::default() };
    let mut rows: Vec<Combination> = wanted.iter().enumerate().map(row).collect();
    for (place, &column) in order.iter().enumerate() {
        for &(clock, step) in &congruences.columns[column].wires {
            rows[clock].terms.push((place, step * scale(clock)));
        }
    }
    let echelon = Echelon::new(rows, order.len(), modulus, max_work, |_| {});
    if echelon.work >= max_work {
        return None;
    }
    let mut counts: Vec<i64> = order.iter().map(|&column| estimates[column].value.round() as i64).collect();
    echelon.solve_near(&mut counts)?;
    let mut residues = vec![0; order.len()];
    for (&column, count) in order.iter().zip(counts) {
        residues[column] = congruences.columns[column].rule.residue(count);
    }
    residues.truncate(congruences.switch_count);
    Some(residues)
}
