//! A puzzle as linear equations: one per clock that the target fixes, in one unknown per switch.
//!
//! By the Chinese remainder theorem they hold just when they hold modulo every prime power of the
//! clocks' moduli. So they split into pieces: by independent part, and by prime.

use std::collections::BTreeMap;
use std::ops::Range;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::piece::{Members, NO_EQUATION, Piece};
use crate::algebra::{CompactList, Ring, add_mod, inverse, mul_mod, prime_powers};
use crate::budget::{Budget, Stop};
use crate::model::Certificate;
use crate::problem::Commuting;
use crate::sort;
use crate::wiring::Parts;

/// Parts are gathered until they have this many clocks, since each piece has a fixed overhead.
const SMALLEST_PIECE: usize = 64;
/// How many pieces that each prove a start unsolvable are compared for the shortest proof.
pub(crate) const PROOFS_COMPARED: usize = 8;

pub(crate) struct Equations {
    pub problem: Commuting,
    pub sections: Vec<Section>,
    pub pieces: Vec<Piece>,
    /// Each switch's period on the clocks that the target fixes.
    pub periods: CompactList<u64>,
}

/// One independent part of the wiring, or several small ones. Every switch is in one section.
pub(crate) struct Section {
    /// Rising.
    pub switches: Vec<u32>,
    pub pieces: Range<usize>,
}

/// What all sections use while they are set up.
struct Scratch {
    factorisations: FxHashMap<u32, Vec<Ring>>,
    /// For each clock, its equation in the piece that is being made.
    equation_of: Vec<u32>,
}

impl Equations {
    pub fn new(problem: &Commuting, budget: &Budget) -> Result<Self, Stop> {
        let switch_count = problem.rules().len();
        let _memory = budget.reserve(32 * (problem.clock_count() + switch_count))?;
        let parts = Parts::of_equations(problem);
        let mut equations =
            Equations { problem: problem.clone(), sections: Vec::new(), pieces: Vec::new(), periods: periods(problem) };
        let mut scratch =
            Scratch { factorisations: FxHashMap::default(), equation_of: vec![NO_EQUATION; problem.clock_count()] };
        let part_count = parts.clocks.count();
        let mut first = 0;
        for end in 1..=part_count {
            let clocks = parts.clocks.joined(first..end);
            let is_next_apart = end == part_count || parts.clocks.get(end).len() >= SMALLEST_PIECE;
            if is_next_apart || clocks.len() >= SMALLEST_PIECE {
                equations.add_section(clocks, parts.switches.joined(first..end), &mut scratch, budget)?;
                first = end;
            }
        }
        let wired = parts.switches.joined(0..part_count);
        if wired.len() < switch_count {
            let mut is_wired = vec![false; switch_count];
            wired.iter().for_each(|&switch| is_wired[switch as usize] = true);
            let idle: Vec<u32> = (0..switch_count as u32).filter(|&switch| !is_wired[switch as usize]).collect();
            equations.add_section(&[], &idle, &mut scratch, budget)?;
        }
        Ok(equations)
    }

    fn add_section(
        &mut self,
        clocks: &[u32],
        switches: &[u32],
        scratch: &mut Scratch,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let Scratch { factorisations, equation_of } = scratch;
        let mut meter = budget.meter();
        let mut by_prime: BTreeMap<u32, Members> = BTreeMap::new();
        let modulus_of = |clock: u32| self.problem.moduli()[clock as usize];
        for run in clocks.chunk_by(|&a, &b| modulus_of(a) == modulus_of(b)) {
            let modulus = modulus_of(run[0]);
            meter.tick(run.len() + (modulus >> 20) as usize)?;
            for ring in factorisations.entry(modulus).or_insert_with(|| prime_powers(modulus)) {
                let members = by_prime.entry(ring.prime).or_default();
                run.iter().for_each(|&clock| members.push(clock, ring.modulus));
            }
        }
        let first_piece = self.pieces.len();
        for (prime, clocks) in by_prime {
            for (equation, clock) in (0..).zip(clocks.indices()) {
                equation_of[clock as usize] = equation;
            }
            let piece = Piece::new(&self.problem, prime, clocks, switches, equation_of, budget)?;
            for clock in piece.clocks.indices() {
                equation_of[clock as usize] = NO_EQUATION;
            }
            self.pieces.push(piece);
        }
        let mut switches = switches.to_vec();
        switches.sort_unstable();
        self.sections.push(Section { switches, pieces: first_piece..self.pieces.len() });
        Ok(())
    }

    /// A piece's unknowns as counts of their switches that the other primes' pieces don't notice.
    pub fn lift<'s>(&'s self, piece: &'s Piece, values: &'s [u32]) -> impl Iterator<Item = (usize, u64)> + 's {
        piece.switches.iter().zip(values).map(|((switch, order), &value)| {
            let (period, order) = (self.periods[switch], u64::from(order));
            let unit = if period == order { 1 } else { period / order * inverse(period / order % order, order) };
            (switch, mul_mod(value.into(), unit, period))
        })
    }

    pub fn add_lifted(&self, piece: &Piece, values: &[u32], residues: &mut [u64]) {
        for (switch, count) in self.lift(piece, values) {
            residues[switch] = add_mod(residues[switch], count, self.periods[switch]);
        }
    }

    /// One solution, as a residue per switch and ignoring caps; or else proof that there is none.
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
        let mut invariants = Vec::new();
        let mut memory = budget.empty_reservation();
        for piece in &self.pieces {
            let mut keep = |weights: &[u32]| {
                budget.spend((piece.factored.size() + clock_count) as u64)?;
                memory.grow(4 * clock_count)?;
                if clocks_named(weights) > 0 {
                    invariants.push(piece.certificate(weights, clock_count));
                }
                Ok(())
            };
            match piece.light_invariants() {
                Some(light) => light.iter().try_for_each(|weights| keep(weights))?,
                None => {
                    piece.factored.conditions().into_iter().try_for_each(|one| keep(&piece.factored.weights(one)))?
                }
            }
        }
        sort::by_key(&mut invariants, |certificate| clocks_named(&certificate.weights));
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

/// Each switch's period on the clocks that the target fixes.
fn periods(problem: &Commuting) -> CompactList<u64> {
    if !(0..problem.clock_count()).any(|clock| problem.leaves_free(clock)) {
        return problem.rules().iter().map(|rule| rule.period).collect();
    }
    let period_of = |switch: usize| {
        let on_fixed = problem.wires(switch).iter().filter(|wire| !problem.leaves_free(wire.clock as usize));
        on_fixed.fold(1, |period: u64, &wire| {
            let modulus = problem.moduli()[wire.clock as usize];
            period.lcm(&(modulus / modulus.gcd(&problem.residue(wire))).into())
        })
    };
    (0..problem.rules().len()).map(period_of).collect()
}

/// How far forwards a clock has to go.
#[inline]
fn distance(from: u32, to: u32, modulus: u32) -> u32 {
    let difference = to.wrapping_sub(from);
    difference.min(difference.wrapping_add(modulus))
}

fn clocks_named(weights: &[u32]) -> usize {
    weights.iter().filter(|&&weight| weight != 0).count()
}
