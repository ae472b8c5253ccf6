//! Elimination as one fixed matrix, for small wirings with many starts.
//!
//! The invariants are weighted sums of the clocks' distances. So is a solution, if one quotient of
//! such a sum is taken as a further input for each pivot that is no unit. The sums are worked out for
//! a group of starts side by side, and then every quiet pattern is tried on the whole group. Lanes of
//! one or two bytes fit the most starts into a vector instruction.

mod lanes;
mod patterns;
mod sum;

use multiversion::multiversion;

use crate::budget::{Budget, Limits};
use crate::engine::linear::system::{Equations, PROOFS_COMPARED, Quiet};
use crate::model::{Certificate, GROUP, GroupClaims};
use crate::problem::Commuting;
use lanes::{Lanes, below, lanes, transpose};
use patterns::{PatternList, pattern_lists};
use sum::Sum;

const MAX_CLOCKS_AND_SWITCHES: usize = 256;
/// The sum of two residues fits a byte, and the presses of all switches fit two.
const LARGEST_MODULUS: u64 = 128;
/// The cost of all presses fits 31 bits.
const LARGEST_COST: u64 = 1 << 16;

pub(crate) struct Lookup {
    /// For each clock, its modulus and the position that it must take.
    clocks: Vec<(u16, u16)>,
    /// A dividend and a divisor for each input that follows the clocks' distances.
    quotients: Vec<(Sum, u16)>,
    /// Each switch's residue.
    residues: Vec<Sum>,
    /// Each of the invariants.
    sums: Vec<Sum>,
    pub invariants: Vec<Certificate>,
    /// Each switch is in one.
    blocks: Vec<PatternList>,
}

/// What [`Lookup::solve`] finds, and the space that it works in.
pub(crate) struct Workspace {
    pub claims: GroupClaims,
    /// Whether a start may have another solution that is as cheap.
    pub is_tied: Lanes<bool>,
    positions: Vec<u8>,
    shuffled: Vec<u8>,
    /// The clocks' distances, and then the quotients.
    inputs: Vec<Lanes<u16>>,
    residues: Vec<Lanes<u8>>,
}

impl Lookup {
    pub(super) fn new(problem: &Commuting, equations: &Equations) -> Option<Self> {
        let (moduli, rules) = (problem.moduli(), problem.rules());
        let applies = moduli.len() + rules.len() <= MAX_CLOCKS_AND_SWITCHES
            && moduli.iter().all(|&modulus| u64::from(modulus) <= LARGEST_MODULUS)
            && rules.iter().all(|rule| rule.period <= LARGEST_MODULUS && rule.cost <= LARGEST_COST)
            && equations.pieces.len() <= PROOFS_COMPARED;
        if !applies {
            return None;
        }
        // A wiring so small needs no limits.
        let budget = Budget::new(&Limits::default());
        let blocks = pattern_lists(rules, &Quiet::new(equations, &budget).ok()?)?;
        let invariants = equations.invariants(&budget).ok()?;

        let inputs = Inputs::new(equations);
        let residue = |switch: usize| {
            let weights: Vec<u32> = inputs.residues.iter().map(|residues| residues[switch] as u32).collect();
            Sum::new(&weights, equations.periods[switch] as u32, &inputs.moduli)
        };
        let clock = |clock: usize| (moduli[clock] as u16, problem.position_or_zero(clock) as u16);
        Some(Lookup {
            clocks: (0..moduli.len()).map(clock).collect(),
            residues: (0..rules.len()).map(residue).collect(),
            quotients: inputs.quotients,
            sums: invariants.iter().map(|invariant| Sum::new(&invariant.weights, invariant.modulus, moduli)).collect(),
            invariants,
            blocks,
        })
    }

    pub fn workspace(&self) -> Workspace {
        Workspace {
            claims: GroupClaims { counts: vec![[0; GROUP]; self.residues.len()], ..GroupClaims::default() },
            is_tied: [false; GROUP],
            positions: vec![0; GROUP * self.clocks.len()],
            shuffled: vec![0; GROUP * self.clocks.len()],
            inputs: vec![[0; GROUP]; self.clocks.len() + self.quotients.len()],
            residues: vec![[0; GROUP]; self.residues.len()],
        }
    }

    /// Solves up to [`GROUP`] starts, given one after another.
    pub fn solve(&self, starts: &[u32], found: &mut Workspace) {
        solve_group(self, starts, found);
    }
}

/// The clocks' distances, and then the quotients.
struct Inputs {
    /// For each, a bound on its values.
    moduli: Vec<u32>,
    /// For each, the switches' residues when it alone is 1.
    residues: Vec<Vec<u64>>,
    quotients: Vec<(Sum, u16)>,
}

impl Inputs {
    fn new(equations: &Equations) -> Self {
        let moduli = equations.problem.moduli();
        let no_presses = vec![0; equations.periods.len()];
        let mut inputs =
            Inputs { moduli: moduli.to_vec(), residues: vec![no_presses.clone(); moduli.len()], quotients: Vec::new() };
        for piece in &equations.pieces {
            let mut dividends_by_clock = Vec::new();
            for clock in 0..moduli.len() {
                let (values, dividends) = piece.factored.solve_units(&piece.right(|other| u32::from(other == clock)));
                equations.add_lifted(piece, &values, &mut inputs.residues[clock]);
                dividends_by_clock.push(dividends);
            }
            for (index, (divisor, values)) in piece.factored.non_units().enumerate() {
                let weights: Vec<u32> = dividends_by_clock.iter().map(|dividends| dividends[index]).collect();
                inputs.quotients.push((Sum::new(&weights, piece.ring.modulus, moduli), divisor as u16));
                inputs.moduli.push(piece.ring.modulus / divisor);
                let mut residues = no_presses.clone();
                equations.add_lifted(piece, &values, &mut residues);
                inputs.residues.push(residues);
            }
        }
        inputs
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn solve_group(lookup: &Lookup, starts: &[u32], found: &mut Workspace) {
    let Workspace { claims, is_tied, positions, shuffled, inputs, residues } = found;
    let (filled, unused) = positions.split_at_mut(starts.len());
    for (narrow, &position) in filled.iter_mut().zip(starts) {
        *narrow = position as u8;
    }
    unused.fill(0);
    transpose(positions, shuffled);
    let by_clock = positions.as_chunks::<GROUP>().0.iter().zip(&lookup.clocks);
    for (distances, (positions, &(modulus, wanted))) in inputs.iter_mut().zip(by_clock) {
        *distances = lanes(|lane| below(wanted + modulus - u16::from(positions[lane]), modulus));
    }
    for (input, (dividend, divisor)) in (lookup.clocks.len()..).zip(&lookup.quotients) {
        let dividends = dividend.of(inputs);
        // Rounded up, the reciprocal is exact for dividends so small.
        let reciprocal = u32::from(u16::MAX / divisor + 1);
        inputs[input] = lanes(|lane| ((u32::from(dividends[lane]) * reciprocal) >> 16) as u16);
    }

    claims.broken = [lookup.sums.len() as u16; GROUP];
    for (index, sum) in lookup.sums.iter().enumerate().rev() {
        let totals = sum.of(inputs);
        claims.broken = lanes(|lane| if totals[lane] == 0 { claims.broken[lane] } else { index as u16 });
    }
    for (residues, sum) in residues.iter_mut().zip(&lookup.residues) {
        let totals = sum.of(inputs);
        *residues = lanes(|lane| totals[lane] as u8);
    }
    claims.costs = [0; GROUP];
    *is_tied = [false; GROUP];
    for block in &lookup.blocks {
        block.minimise(residues, claims, is_tied);
    }
}
