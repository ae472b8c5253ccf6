//! Elimination as one fixed matrix, for small wirings with many starts.
//!
//! When all pivots are units, a solution and the invariants are linear in the clocks' distances. So
//! each is a weighted sum of them, which is worked out for a group of starts side by side. Then
//! every quiet pattern is tried on the whole group. Lanes of one or two bytes fit the most starts
//! into a vector instruction.

use multiversion::multiversion;

use super::equations::{Equations, PROOFS_COMPARED};
use super::quiet::Quiet;
use crate::budget::{Budget, Limits};
use crate::model::{Certificate, GROUP, GroupClaims, Rule, Turn};
use crate::problem::Commuting;

const MOST_CLOCKS_AND_SWITCHES: usize = 256;
/// The sum of two residues fits a byte, and the presses of all switches fit two.
const LARGEST_MODULUS: u64 = 128;
/// The cost of all presses fits 31 bits.
const LARGEST_COST: u64 = 1 << 16;
/// For more quiet patterns times their switches, the minimisers are quicker than trying them all.
const MOST_TRIAL_WORK: f64 = (1 << 17) as f64;

type Lanes<T> = [T; GROUP];

pub(crate) struct Lookup {
    /// For each clock, its modulus and the position that it must take.
    clocks: Vec<(u16, u16)>,
    /// Each switch's residue.
    residues: Vec<Sum>,
    /// Each of the invariants.
    sums: Vec<Sum>,
    pub invariants: Vec<Certificate>,
    /// Each switch is in one.
    blocks: Vec<PatternList>,
}

/// Clocks with their weights, and a modulus.
struct Sum {
    terms: Vec<(usize, u16)>,
    modulus: u16,
    /// So many terms can be added to a residue within 16 bits.
    terms_per_round: usize,
}

/// Some switches, and all their quiet patterns.
struct PatternList {
    /// By rising cost.
    switches: Vec<Pricing>,
    /// Each has a residue for each of those.
    patterns: Vec<Vec<u8>>,
}

/// A [`Rule`] in bytes.
struct Pricing {
    switch: usize,
    period: u8,
    /// Residues above this are pressed backwards.
    longest_forwards: u8,
    most_presses: u8,
    most_moves: u8,
    cost: u32,
}

/// What [`Lookup::solve`] finds, and the space that it works in.
pub(crate) struct Workspace {
    pub claims: GroupClaims,
    /// Whether a start may have another solution that is as cheap.
    pub is_tied: Lanes<bool>,
    positions: Vec<u8>,
    shuffled: Vec<u8>,
    distances: Vec<Lanes<u16>>,
    residues: Vec<Lanes<u8>>,
}

impl Lookup {
    pub(super) fn new(problem: &Commuting, equations: &Equations) -> Option<Self> {
        let (moduli, rules) = (problem.moduli(), problem.rules());
        let applies = moduli.len() + rules.len() <= MOST_CLOCKS_AND_SWITCHES
            && moduli.iter().all(|&modulus| u64::from(modulus) <= LARGEST_MODULUS)
            && rules.iter().all(|rule| rule.period <= LARGEST_MODULUS && rule.cost <= LARGEST_COST)
            && equations.pieces.len() <= PROOFS_COMPARED
            && equations.pieces.iter().all(|piece| piece.factored.is_linear());
        if !applies {
            return None;
        }
        // A wiring so small needs no limits.
        let budget = Budget::new(&Limits::default());
        let blocks = pattern_lists(rules, &Quiet::new(equations, &budget).ok()?)?;
        let invariants = equations.invariants(&budget).ok()?;

        // A clock's weight in a switch's residue is that residue when this clock alone is one off.
        let mut weights = vec![Vec::new(); rules.len()];
        for clock in 0..moduli.len() {
            let mut residues = vec![0; rules.len()];
            for piece in &equations.pieces {
                let right = piece.right(|other| u32::from(other == clock));
                equations.add_lifted(piece, &piece.factored.solve_regardless(&right), &mut residues);
            }
            for (weights, residue) in weights.iter_mut().zip(residues) {
                weights.push(residue as u32);
            }
        }
        let periods = equations.periods.iter().map(|&period| period as u32);
        Some(Lookup {
            clocks: (0..moduli.len())
                .map(|clock| (moduli[clock] as u16, problem.position_or_zero(clock) as u16))
                .collect(),
            residues: weights.iter().zip(periods).map(|(weights, period)| Sum::new(weights, period, moduli)).collect(),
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
            distances: vec![[0; GROUP]; self.clocks.len()],
            residues: vec![[0; GROUP]; self.residues.len()],
        }
    }

    /// Solves up to [`GROUP`] starts, given one after another.
    pub fn solve(&self, starts: &[u32], found: &mut Workspace) {
        solve_group(self, starts, found);
    }
}

/// `None` if there are too many.
fn pattern_lists(rules: &[Rule], quiet: &Quiet) -> Option<Vec<PatternList>> {
    let work: f64 = quiet.blocks.iter().map(|block| block.group.size() * block.switches.len() as f64).sum();
    if work > MOST_TRIAL_WORK {
        return None;
    }
    let is_alone = |switch: &u32| quiet.blocks.iter().all(|block| !block.switches.contains(switch));
    let alone: Vec<u32> = (0..rules.len() as u32).filter(is_alone).collect();
    let mut lists = vec![PatternList::new(rules, &alone, &[vec![0; alone.len()]])];
    lists.extend(quiet.blocks.iter().map(|block| PatternList::new(rules, &block.switches, &block.group.elements())));
    Some(lists)
}

#[multiversion(targets("x86_64+avx2"))]
fn solve_group(lookup: &Lookup, starts: &[u32], found: &mut Workspace) {
    let Workspace { claims, is_tied, positions, shuffled, distances, residues } = found;
    let (filled, unused) = positions.split_at_mut(starts.len());
    for (narrow, &position) in filled.iter_mut().zip(starts) {
        *narrow = position as u8;
    }
    unused.fill(0);
    transpose(positions, shuffled);
    let by_clock = positions.as_chunks::<GROUP>().0.iter().zip(&lookup.clocks);
    for (distances, (positions, &(modulus, wanted))) in distances.iter_mut().zip(by_clock) {
        *distances = lanes(|lane| below(wanted + modulus - u16::from(positions[lane]), modulus));
    }

    claims.broken = [lookup.sums.len() as u16; GROUP];
    for (index, sum) in lookup.sums.iter().enumerate().rev() {
        let totals = sum.of(distances);
        claims.broken = lanes(|lane| if totals[lane] == 0 { claims.broken[lane] } else { index as u16 });
    }
    for (residues, sum) in residues.iter_mut().zip(&lookup.residues) {
        let totals = sum.of(distances);
        *residues = lanes(|lane| totals[lane] as u8);
    }
    claims.costs = [0; GROUP];
    *is_tied = [false; GROUP];
    for block in &lookup.blocks {
        block.minimise(residues, claims, is_tied);
    }
}

#[inline(always)]
fn lanes<T: Copy + Default>(value: impl Fn(usize) -> T) -> Lanes<T> {
    let mut lanes = [T::default(); GROUP];
    for (lane, slot) in lanes.iter_mut().enumerate() {
        *slot = value(lane);
    }
    lanes
}

/// The residue of a value that is less than twice the modulus.
#[inline(always)]
fn below(value: u16, modulus: u16) -> u16 {
    value.min(value.wrapping_sub(modulus))
}

/// Turns [`GROUP`] rows into rows of [`GROUP`].
///
/// A perfect shuffle doubles each index, modulo the last. So log₂ [`GROUP`] of them multiply it by
/// [`GROUP`], which is just where it belongs, and each is a run of interleaving instructions.
#[inline(always)]
fn transpose(table: &mut Vec<u8>, spare: &mut Vec<u8>) {
    const HALF: usize = GROUP / 2;
    for _ in 0..GROUP.ilog2() {
        let (first, second) = table.split_at(table.len() / 2);
        let halves = first.as_chunks::<HALF>().0.iter().zip(second.as_chunks::<HALF>().0);
        for (mixed, (first, second)) in spare.as_chunks_mut::<GROUP>().0.iter_mut().zip(halves) {
            let mut pairs = [0; HALF];
            for index in 0..HALF {
                pairs[index] = u16::from_ne_bytes([first[index], second[index]]);
            }
            *mixed = bytemuck::cast(pairs);
        }
        std::mem::swap(table, spare);
    }
}

impl Sum {
    fn new(weights: &[u32], modulus: u32, clock_moduli: &[u32]) -> Self {
        let largest_term = weights.iter().zip(clock_moduli).map(|(weight, own)| weight * (own - 1)).fold(1, u32::max);
        Sum {
            terms: weights.iter().map(|&weight| weight as u16).enumerate().filter(|term| term.1 != 0).collect(),
            modulus: modulus as u16,
            terms_per_round: ((u32::from(u16::MAX) - modulus) / largest_term) as usize,
        }
    }

    #[inline(always)]
    fn of(&self, distances: &[Lanes<u16>]) -> Lanes<u16> {
        let mut totals = [0_u16; GROUP];
        for round in self.terms.chunks(self.terms_per_round) {
            for &(clock, weight) in round {
                let distances = &distances[clock];
                totals = lanes(|lane| totals[lane].wrapping_add(weight.wrapping_mul(distances[lane])));
            }
            // Barrett reduction: the estimate of the quotient is too small by at most one.
            let reciprocal = u16::MAX / self.modulus;
            let quotient = |total: u16| ((u32::from(total) * u32::from(reciprocal)) >> 16) as u16;
            totals = lanes(|lane| below(totals[lane] - quotient(totals[lane]) * self.modulus, self.modulus));
        }
        totals
    }
}

impl Pricing {
    fn new(switch: usize, rule: &Rule) -> Self {
        let period = rule.period as u8;
        let (longest_forwards, most_moves) = match rule.turn {
            Turn::Forward => (period, u8::MAX),
            Turn::Both => (period / 2, u8::MAX),
            Turn::Any => (period / 2, 1),
        };
        let most_presses = rule.most_presses() as u8;
        Pricing { switch, period, longest_forwards, most_presses, most_moves, cost: rule.cost as u32 }
    }

    /// The count that the sum of two residues is written as.
    #[inline(always)]
    fn count(&self, residue: u8, shift: u8) -> i8 {
        let sum = residue + shift;
        let residue = sum.min(sum.wrapping_sub(self.period));
        (if residue > self.longest_forwards { residue.wrapping_sub(self.period) } else { residue }) as i8
    }
}

impl PatternList {
    fn new(rules: &[Rule], switches: &[u32], patterns: &[Vec<u64>]) -> Self {
        let rule = |column: usize| &rules[switches[column] as usize];
        let mut columns: Vec<usize> = (0..switches.len()).collect();
        columns.sort_by_key(|&column| rule(column).cost);
        PatternList {
            switches: columns.iter().map(|&column| Pricing::new(switches[column] as usize, rule(column))).collect(),
            patterns: patterns
                .iter()
                .map(|pattern| columns.iter().map(|&column| pattern[column] as u8).collect())
                .collect(),
        }
    }

    /// Claims the cheapest counts of these switches, and adds their cost.
    #[inline(always)]
    fn minimise(&self, residues: &[Lanes<u8>], claims: &mut GroupClaims, is_tied: &mut Lanes<bool>) {
        let mut least = [GroupClaims::OVER_CAPS; GROUP];
        let mut has_rival = [false; GROUP];
        for pattern in &self.patterns {
            let costs = self.costs(residues, pattern);
            let is_better = lanes(|lane| costs[lane] < least[lane]);
            has_rival = lanes(|lane| !is_better[lane] & (has_rival[lane] | (costs[lane] == least[lane])));
            least = lanes(|lane| least[lane].min(costs[lane]));
            if is_better == [false; GROUP] {
                continue;
            }
            for (pricing, &shift) in self.switches.iter().zip(pattern) {
                let (residues, kept) = (residues[pricing.switch], claims.counts[pricing.switch]);
                let counts = lanes(|lane| pricing.count(residues[lane], shift));
                claims.counts[pricing.switch] = lanes(|lane| if is_better[lane] { counts[lane] } else { kept[lane] });
            }
        }
        claims.costs = lanes(|lane| claims.costs[lane].saturating_add(least[lane]));
        *is_tied = lanes(|lane| is_tied[lane] | has_rival[lane]);
    }

    #[inline(always)]
    fn costs(&self, residues: &[Lanes<u8>], pattern: &[u8]) -> Lanes<u32> {
        let mut costs = [0_u32; GROUP];
        let mut excess = [0_u8; GROUP];
        let mut shifts = pattern.iter();
        // Moves are counted in narrow lanes, and multiplied just once for each price.
        for alike in self.switches.chunk_by(|a, b| a.cost == b.cost) {
            let mut moves = [0_u16; GROUP];
            for (pricing, &shift) in alike.iter().zip(&mut shifts) {
                let residues = &residues[pricing.switch];
                let presses = lanes(|lane| pricing.count(residues[lane], shift).unsigned_abs());
                excess = lanes(|lane| excess[lane] | presses[lane].saturating_sub(pricing.most_presses));
                moves = lanes(|lane| moves[lane] + u16::from(presses[lane].min(pricing.most_moves)));
            }
            costs = lanes(|lane| costs[lane] + u32::from(moves[lane]) * alike[0].cost);
        }
        lanes(|lane| if excess[lane] == 0 { costs[lane] } else { GroupClaims::OVER_CAPS })
    }
}
