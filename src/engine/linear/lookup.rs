//! Elimination as table look-ups, for small wirings with many starts.
//!
//! When all pivots are units, the solution and the invariants are linear in the clocks' distances.
//! So they are the sum of one precomputed row per clock.

use super::equations::{Equations, PROOFS_COMPARED, distance};
use crate::budget::{Budget, Limits};
use crate::model::{Certificate, Puzzle, Target};

const LANES: usize = 32;
const MOST_LANES: usize = 8 * LANES;
/// Two residues must add up within a byte.
const LARGEST_MODULUS: u64 = 128;

pub(super) struct Lookup {
    /// A lane for each switch's count, then one for each invariant's sum.
    lane_moduli: Vec<[u8; LANES]>,
    /// For each group of lanes, a row for each clock and distance.
    rows: Vec<Vec<[u8; LANES]>>,
    /// Each clock's first row, and its modulus.
    clocks: Vec<(u32, u32)>,
    switch_count: usize,
    invariants: Vec<Certificate>,
}

impl Lookup {
    pub fn new(puzzle: &Puzzle, equations: &Equations) -> Option<Self> {
        let moduli = puzzle.moduli();
        let sizes = moduli.iter().map(|&modulus| modulus.into()).chain(equations.periods.iter().copied());
        let is_small = moduli.len() + equations.periods.len() <= MOST_LANES && sizes.max()? <= LARGEST_MODULUS;
        let is_exact = || {
            equations.pieces.len() <= PROOFS_COMPARED && equations.pieces.iter().all(|piece| piece.factored.is_linear())
        };
        if !is_small || !is_exact() {
            return None;
        }
        let invariants = equations.invariants(&Budget::new(&Limits::default())).ok()?;
        let switch_count = equations.periods.len();
        let sums = invariants.iter().map(|invariant| invariant.modulus.into());
        let lane_moduli: Vec<u64> = equations.periods.iter().copied().chain(sums).collect();
        if lane_moduli.len() > MOST_LANES {
            return None;
        }
        let mut rows = vec![Vec::new(); lane_moduli.len().div_ceil(LANES)];
        let mut clocks = Vec::new();
        for (clock, &modulus) in moduli.iter().enumerate() {
            clocks.push((moduli[..clock].iter().sum(), modulus));
            for gap in 0..modulus {
                let mut lanes = vec![0; switch_count];
                for piece in &equations.pieces {
                    let right = piece.right(|other| if other == clock { gap } else { 0 });
                    equations.add_lifted(piece, &piece.factored.solve_regardless(&right), &mut lanes);
                }
                lanes.extend(
                    invariants.iter().map(|invariant| u64::from(invariant.weights[clock] * gap % invariant.modulus)),
                );
                rows.iter_mut().zip(in_groups(&lanes)).for_each(|(rows, row)| rows.push(row));
            }
        }
        Some(Lookup { lane_moduli: in_groups(&lane_moduli).collect(), rows, clocks, switch_count, invariants })
    }

    /// The same as [`Equations::solve`].
    pub fn solve(&self, start: &[u32], target: &Target) -> Result<Vec<u64>, Certificate> {
        let mut sums = [[0; LANES]; MOST_LANES / LANES];
        for ((group, rows), moduli) in sums.iter_mut().zip(&self.rows).zip(&self.lane_moduli) {
            let mut sum = [0_u8; LANES];
            for (clock, (&position, &(first_row, modulus))) in start.iter().zip(&self.clocks).enumerate() {
                let row = &rows[(first_row + distance(position, target.position_or_zero(clock), modulus)) as usize];
                for lane in 0..LANES {
                    let total = sum[lane].wrapping_add(row[lane]);
                    sum[lane] = total.min(total.wrapping_sub(moduli[lane]));
                }
            }
            *group = sum;
        }
        let (counts, invariants) = sums.as_flattened().split_at(self.switch_count);
        match invariants.iter().zip(&self.invariants).find(|(sum, _)| **sum != 0) {
            Some((_, invariant)) => Err(invariant.clone()),
            None => Ok(counts.iter().map(|&count| count.into()).collect()),
        }
    }
}

fn in_groups(lanes: &[u64]) -> impl Iterator<Item = [u8; LANES]> {
    lanes.chunks(LANES).map(|group| std::array::from_fn(|lane| group.get(lane).map_or(0, |&value| value as u8)))
}
