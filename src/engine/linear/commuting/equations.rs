//! A puzzle as linear equations: one per clock that the target fixes, in one unknown per switch.
//!
//! By the Chinese remainder theorem they hold just when they hold modulo every prime power of the
//! clocks' moduli. So they split into pieces: by independent part, and by prime.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::piece::{NO_EQUATION, Piece};
use crate::algebra::{add_mod, inverse, mul_mod, prime_powers};
use crate::budget::{Budget, Stop};
use crate::model::Certificate;
use crate::problem::Commuting;
use crate::wiring::Parts;

/// Parts are gathered until they have this many clocks, since each piece has a fixed overhead.
const SMALLEST_PIECE: usize = 64;
/// How many pieces that each prove a start unsolvable are compared for the shortest proof.
pub(super) const PROOFS_COMPARED: usize = 8;

pub(crate) struct Equations {
    pub problem: Commuting,
    pub(super) pieces: Vec<Piece>,
    /// Each switch's period on the clocks that the target fixes.
    pub(super) periods: Vec<u64>,
}

impl Equations {
    pub fn new(problem: &Commuting, budget: &Budget) -> Result<Self, Stop> {
        let _memory = budget.reserve(32 * (problem.clock_count() + problem.rules().len()))?;
        let parts = Parts::of_equations(problem);
        let part_count = parts.clocks.count();
        let mut equations =
            Equations { problem: problem.clone(), pieces: Vec::new(), periods: vec![1; problem.rules().len()] };
        let mut factorisations = FxHashMap::default();
        let mut equation_of = vec![NO_EQUATION; problem.clock_count()];
        let (mut clocks, mut switches) = (Vec::new(), Vec::new());
        let mut meter = budget.meter();
        for part in 0..part_count {
            clocks.extend_from_slice(parts.clocks.get(part));
            switches.extend_from_slice(parts.switches.get(part));
            if clocks.len() < SMALLEST_PIECE && part + 1 < part_count {
                continue;
            }
            let mut by_prime: BTreeMap<u32, Vec<(u32, u32)>> = BTreeMap::new();
            for clock in clocks.drain(..) {
                let modulus = problem.moduli()[clock as usize];
                meter.tick(1 + (modulus >> 20) as usize)?;
                for ring in factorisations.entry(modulus).or_insert_with(|| prime_powers(modulus)) {
                    by_prime.entry(ring.prime).or_default().push((clock, ring.modulus));
                }
            }
            for (prime, clocks) in by_prime {
                (0..).zip(&clocks).for_each(|(equation, clock)| equation_of[clock.0 as usize] = equation);
                let piece = Piece::new(problem, prime, clocks, &switches, &equation_of, budget)?;
                piece.clocks.iter().for_each(|clock| equation_of[clock.0 as usize] = NO_EQUATION);
                piece
                    .switches
                    .iter()
                    .for_each(|&(switch, order)| equations.periods[switch as usize] *= u64::from(order));
                equations.pieces.push(piece);
            }
            switches.clear();
        }
        Ok(equations)
    }

    /// A piece's unknowns as counts of their switches that the other primes' pieces don't notice.
    pub(super) fn lift<'s>(&'s self, piece: &'s Piece, values: &'s [u32]) -> impl Iterator<Item = (usize, u64)> + 's {
        piece.switches.iter().zip(values).map(|(&(switch, order), &value)| {
            let (period, order) = (self.periods[switch as usize], u64::from(order));
            let unit = if period == order { 1 } else { period / order * inverse(period / order % order, order) };
            (switch as usize, mul_mod(value.into(), unit, period))
        })
    }

    pub(super) fn add_lifted(&self, piece: &Piece, values: &[u32], residues: &mut [u64]) {
        for (switch, count) in self.lift(piece, values) {
            residues[switch] = add_mod(residues[switch], count, self.periods[switch]);
        }
    }

    /// One solution, as a residue per switch and with caps aside; or else proof that there is none.
    pub fn solve(&self, start: &[u32]) -> Result<Vec<u64>, Certificate> {
        let mut residues = vec![0; self.periods.len()];
        let mut proofs = Vec::new();
        for piece in &self.pieces {
            let right = piece.right(|clock| {
                distance(start[clock], self.problem.position_or_zero(clock), self.problem.moduli()[clock])
            });
            match piece.factored.solve(&right) {
                Ok(values) => self.add_lifted(piece, &values, &mut residues),
                Err(condition) => proofs.push((piece, piece.broken_invariant(&right, condition))),
            }
            if proofs.len() == PROOFS_COMPARED {
                break;
            }
        }
        match proofs.iter().min_by_key(|(_, weights)| clocks_named(weights)) {
            Some((piece, weights)) => Err(piece.certificate(weights, start.len())),
            None => Ok(residues),
        }
    }

    /// Certificates that generate all the invariants, shortest first.
    pub fn invariants(&self, budget: &Budget) -> Result<Vec<Certificate>, Stop> {
        let clock_count = self.problem.clock_count();
        let (mut invariants, mut memory) = (Vec::new(), budget.empty_reservation());
        for piece in &self.pieces {
            let mut keep = |weights: &[u32]| {
                budget.spend((piece.factored.size() + clock_count) as u64)?;
                memory.grow(4 * clock_count)?;
                invariants.extend((clocks_named(weights) > 0).then(|| piece.certificate(weights, clock_count)));
                Ok(())
            };
            match piece.light_invariants() {
                Some(light) => light.iter().try_for_each(|weights| keep(weights))?,
                None => {
                    piece.factored.conditions().into_iter().try_for_each(|one| keep(&piece.factored.weights(one)))?
                }
            }
        }
        invariants.sort_by_cached_key(|certificate| clocks_named(&certificate.weights));
        Ok(invariants)
    }

    /// Any one invariant, unless every start is solvable without caps.
    pub fn some_invariant(&self) -> Option<Certificate> {
        self.pieces.iter().find_map(|piece| {
            let mut invariants =
                piece.factored.conditions().into_iter().map(|condition| piece.factored.weights(condition));
            let weights = invariants.find(|weights| clocks_named(weights) > 0)?;
            Some(piece.certificate(&weights, self.problem.clock_count()))
        })
    }

    /// Numbers whose product counts the solvable ways to set the clocks that the target fixes.
    pub fn image_orders(&self) -> impl Iterator<Item = u32> {
        self.pieces.iter().flat_map(|piece| piece.factored.image_orders())
    }
}

/// How far forwards a clock has to go.
#[inline]
pub(super) fn distance(from: u32, to: u32, modulus: u32) -> u32 {
    let difference = to.wrapping_sub(from);
    difference.min(difference.wrapping_add(modulus))
}

fn clocks_named(weights: &[u32]) -> usize {
    weights.iter().filter(|&&weight| weight != 0).count()
}
