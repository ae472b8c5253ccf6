//! Trades generators of a module for ones with fewer nonzero entries.

use rustc_hash::FxHashSet;

use super::ring::Ring;

/// The work, in entries, that each of the two methods may take.
const EFFORT: usize = 1 << 19;

fn weight(row: &[u32]) -> usize {
    row.iter().filter(|&&entry| entry != 0).count()
}

fn combined(ring: Ring, row: &[u32], factor: u32, other: &[u32]) -> Vec<u32> {
    row.iter().zip(other).map(|(&entry, &other)| ring.mul_add(entry, factor, other)).collect()
}

/// Nonzero rows with the same span, lightest first.
///
/// Where the span is small enough to list, the result is greedy over all of it. Then the first row
/// on which a linear map is nonzero is a lightest such element of the span, since everything
/// lighter is a combination of earlier rows.
pub(crate) fn lighten(ring: Ring, mut rows: Vec<Vec<u32>>) -> Vec<Vec<u32>> {
    rows.retain(|row| weight(row) > 0);
    let Some(length) = rows.first().map(Vec::len) else { return rows };
    let span_bound = (ring.modulus as usize).saturating_pow(rows.len() as u32);
    if span_bound.saturating_mul(length) > EFFORT {
        reduce_in_pairs(ring, &mut rows);
        rows.retain(|row| weight(row) > 0);
        rows.sort_by_cached_key(|row| weight(row));
        return rows;
    }
    let mut everything = Span::zero(ring, length);
    rows.iter().for_each(|row| everything.extend(row));
    // Among equals, small weights such as ±1 are the easiest to add up.
    let size = |row: &[u32]| row.iter().map(|&entry| u64::from(entry.min(ring.neg(entry)))).sum::<u64>();
    let leading = |row: &[u32]| row.iter().copied().find(|&entry| entry != 0);
    everything.listed.sort_by_cached_key(|row| (weight(row), size(row), leading(row)));
    let mut reached = Span::zero(ring, length);
    everything.listed.retain(|row| {
        let is_new = !reached.members.contains(row);
        if is_new {
            reached.extend(row);
        }
        is_new
    });
    everything.listed
}

struct Span {
    ring: Ring,
    listed: Vec<Vec<u32>>,
    members: FxHashSet<Vec<u32>>,
}

impl Span {
    fn zero(ring: Ring, length: usize) -> Self {
        let listed = vec![vec![0; length]];
        Span { ring, members: listed.iter().cloned().collect(), listed }
    }

    /// Adds the cosets of `row`, 2 × `row` and so on, until one comes round again.
    fn extend(&mut self, row: &[u32]) {
        for index in 0.. {
            let next = combined(self.ring, &self.listed[index], 1, row);
            if !self.members.insert(next.clone()) {
                break;
            }
            self.listed.push(next);
        }
    }
}

/// Adds a multiple of one row to another for as long as that lightens it.
fn reduce_in_pairs(ring: Ring, rows: &mut [Vec<u32>]) {
    let mut trials = 8 * EFFORT / rows[0].len();
    let mut improved = true;
    while improved {
        improved = false;
        for target in 0..rows.len() {
            for source in (0..rows.len()).filter(|&source| source != target) {
                for factor in 1..ring.modulus.min(16) {
                    if trials == 0 {
                        return;
                    }
                    trials -= 1;
                    let candidate = combined(ring, &rows[target], factor, &rows[source]);
                    if weight(&candidate) < weight(&rows[target]) {
                        rows[target] = candidate;
                        improved = true;
                    }
                }
            }
        }
    }
}
