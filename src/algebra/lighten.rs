//! Trades generators of a module for ones with fewer nonzero entries.

use rustc_hash::FxHashSet;

use super::ring::{Ring, add_mod};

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
    let mut candidates: Vec<&[u32]> = everything.rows().collect();
    candidates.sort_by_cached_key(|row| (weight(row), size(row), leading(row)));

    let mut candidates = candidates.into_iter();
    let mut reached = Span::zero(ring, length);
    let mut lightest = Vec::new();
    while reached.entries.len() < everything.entries.len() {
        let members: FxHashSet<&[u32]> = reached.rows().collect();
        let Some(row) = candidates.find(|row| !members.contains(row)) else { break };
        reached.extend(row);
        lightest.push(row.to_vec());
    }
    lightest
}

/// Every combination of some rows.
struct Span {
    ring: Ring,
    length: usize,
    /// One row after another.
    entries: Vec<u32>,
}

impl Span {
    fn zero(ring: Ring, length: usize) -> Self {
        Span { ring, length, entries: vec![0; length] }
    }

    fn rows(&self) -> impl Iterator<Item = &[u32]> {
        self.entries.chunks_exact(self.length)
    }

    /// Adds the cosets of `row`, 2 × `row` and so on, until one comes round again.
    fn extend(&mut self, row: &[u32]) {
        let earlier = self.entries.len();
        let mut multiple = row.to_vec();
        // Two cosets are equal or disjoint, so one member tells for all.
        while !self.entries[..earlier].chunks_exact(self.length).any(|member| member == multiple) {
            let end = self.entries.len();
            self.entries.extend_from_within(..earlier);
            for member in self.entries[end..].chunks_exact_mut(self.length) {
                for (entry, &added) in member.iter_mut().zip(&multiple) {
                    *entry = add_mod((*entry).into(), added.into(), self.ring.modulus.into()) as u32;
                }
            }
            multiple = combined(self.ring, &multiple, 1, row);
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
