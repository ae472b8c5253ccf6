//! Elimination as one fixed matrix, for small wirings with many starts.
//!
//! When all pivots are units, the solution and the invariants are linear in the clocks' distances.
//! So each is a weighted sum of them, which is worked out for a group of starts side by side.

use multiversion::multiversion;

use super::equations::{Equations, PROOFS_COMPARED, distance};
use crate::budget::{Budget, Limits};
use crate::model::{Certificate, GROUP, GroupCounts, GroupStarts, Rule, Turn};
use crate::problem::Commuting;

/// With these limits a sum stays below 2^22.
const MOST_CLOCKS_AND_SWITCHES: usize = 256;
const LARGEST_MODULUS: u64 = 128;

/// Clocks with their weights, and a modulus.
struct Sum {
    terms: Vec<(usize, u32)>,
    modulus: u32,
}

pub(crate) struct Lookup {
    /// Each switch's residue.
    residues: Vec<Sum>,
    /// Each of the invariants.
    sums: Vec<Sum>,
    pub invariants: Vec<Certificate>,
}

/// What [`Equations::solve`] gives, for each of a group of starts.
#[derive(Default)]
pub(crate) struct Particular {
    pub solutions: GroupCounts,
    /// The index of the first invariant that a start breaks; or else one past the last.
    pub broken: [u32; GROUP],
    distances: Vec<[u32; GROUP]>,
}

impl Lookup {
    pub(super) fn new(problem: &Commuting, equations: &Equations) -> Option<Self> {
        let (moduli, periods) = (problem.moduli(), &equations.periods);
        let largest =
            moduli.iter().map(|&modulus| modulus.into()).chain(problem.rules().iter().map(|rule| rule.period));
        let applies = moduli.len() + periods.len() <= MOST_CLOCKS_AND_SWITCHES
            && largest.max()? <= LARGEST_MODULUS
            && equations.pieces.len() <= PROOFS_COMPARED
            && equations.pieces.iter().all(|piece| piece.factored.is_linear());
        let invariants = applies.then(|| equations.invariants(&Budget::new(&Limits::default())))?.ok()?;
        let mut weights = vec![Vec::new(); periods.len()];
        for clock in 0..moduli.len() {
            let mut residues = vec![0; periods.len()];
            for piece in &equations.pieces {
                let right = piece.right(|other| u32::from(other == clock));
                equations.add_lifted(piece, &piece.factored.solve_regardless(&right), &mut residues);
            }
            weights.iter_mut().zip(residues).for_each(|(weights, residue)| weights.push(residue as u32));
        }
        Some(Lookup {
            residues: weights.iter().zip(periods).map(|(weights, &period)| Sum::new(weights, period as u32)).collect(),
            sums: invariants.iter().map(|invariant| Sum::new(&invariant.weights, invariant.modulus)).collect(),
            invariants,
        })
    }

    pub fn solve(&self, problem: &Commuting, starts: &GroupStarts, found: &mut Particular) {
        solve_group(self, problem, starts, found);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn solve_group(lookup: &Lookup, problem: &Commuting, starts: &GroupStarts, found: &mut Particular) {
    let Particular { solutions, broken, distances } = found;
    let moduli = problem.moduli();
    distances.resize(moduli.len(), [0; GROUP]);
    for (clock, (lanes, positions)) in distances.iter_mut().zip(starts).enumerate() {
        let (wanted, modulus) = (problem.position_or_zero(clock), moduli[clock]);
        for lane in 0..GROUP {
            lanes[lane] = distance(positions[lane], wanted, modulus);
        }
    }
    *broken = [lookup.sums.len() as u32; GROUP];
    for (index, sum) in lookup.sums.iter().enumerate().rev() {
        let totals = sum.of(distances);
        for lane in 0..GROUP {
            broken[lane] = if totals[lane] == 0 { broken[lane] } else { index as u32 };
        }
    }
    solutions.counts.resize(lookup.residues.len(), [0; GROUP]);
    solutions.costs = [0; GROUP];
    for ((sum, counts), &Rule { turn, cost, period, .. }) in
        lookup.residues.iter().zip(&mut solutions.counts).zip(problem.rules())
    {
        let (residues, period) = (sum.of(distances), period as i32);
        let longest = if turn == Turn::Forward { period } else { period / 2 };
        let most_moves = if turn == Turn::Any { 1 } else { u32::MAX };
        for lane in 0..GROUP {
            let residue = residues[lane] as i32;
            counts[lane] = if residue > longest { residue - period } else { residue };
            // Only a count that its cap forbids can overflow.
            let price = u64::from(counts[lane].unsigned_abs().min(most_moves)).wrapping_mul(cost);
            solutions.costs[lane] = solutions.costs[lane].wrapping_add(price);
        }
    }
}

impl Sum {
    fn new(weights: &[u32], modulus: u32) -> Self {
        Sum { terms: weights.iter().copied().enumerate().filter(|term| term.1 != 0).collect(), modulus }
    }

    #[inline(always)]
    fn of(&self, distances: &[[u32; GROUP]]) -> [u32; GROUP] {
        let mut totals = [0_u32; GROUP];
        for &(clock, weight) in &self.terms {
            let lanes = &distances[clock];
            for lane in 0..GROUP {
                totals[lane] = totals[lane].wrapping_add(weight.wrapping_mul(lanes[lane]));
            }
        }
        // The low bits of total × 2^32 / modulus are the fraction remainder / modulus. Rounded up to
        // 16 bits it is too large by under 2^-9, which is less than 1 / modulus.
        let reciprocal = (u32::MAX / self.modulus).wrapping_add(1);
        for total in &mut totals {
            *total = (((total.wrapping_mul(reciprocal) >> 16) + 1) * self.modulus) >> 16;
        }
        totals
    }
}
