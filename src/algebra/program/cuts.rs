//! Cutting planes from congruences, which the relaxation is otherwise nearly blind to.
//!
//! Why they are right: a whole multiple of an equation, or a sum of such, holds modulo any `m`.
//! Measure each variable from one of its bounds, so that the congruence reads Σ aⱼ·yⱼ ≡ r with every
//! yⱼ ≥ 0, and the aⱼ and r between 0 and m. Count each aⱼ either as aⱼ forwards or as m − aⱼ
//! backwards. If r is not 0, the forward terms must add up to at least r, or the backward ones to at
//! least m − r. So Σ min(aⱼ / r, (m − aⱼ) / (m − r))·yⱼ ≥ 1, which is Gomory's mixed-integer cut.
//!
//! The optimum breaks such a cut if it hardly uses the variables that are in it. So the equations are
//! combined by Gaussian elimination, on the variables that it uses most first. Floats only choose
//! among cuts; each is derived in integers.
//!
//! Gomory, "An Algorithm for the Mixed Integer Problem", RAND report RM-2597, 1960.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use num_integer::Integer;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rustc_hash::FxHashSet;

use super::echelon::{Combination, Echelon};
use super::model::{Interval, Program, Row, span, sum};
use super::propagate::Columns;
use crate::budget::Budget;

/// A cut's coefficients grow with the square of the modulus.
const LARGEST_MODULUS: i64 = 1 << 12;
/// How many moduli are tried, the commonest first.
const MAX_MODULI: usize = 6;
/// A cut must be broken by this share of its right-hand side.
const LEAST_VIOLATION: f64 = 0.02;
/// Up to so many multiples of a congruence are tried.
const MAX_MULTIPLES: u32 = 30;

/// The moduli of a program's congruences: those of variables that count laps in a single equation.
pub(super) fn moduli(program: &Program, columns: &Columns) -> Vec<u32> {
    let mut counts = BTreeMap::new();
    for row in program.rows.iter().filter(|row| row.is_equation()) {
        let laps = row.terms.iter().filter(|&&(variable, _)| columns.row_count(variable) == 1);
        if let Some(modulus @ 2..=LARGEST_MODULUS) = laps.map(|(_, coefficient)| coefficient.abs()).max() {
            *counts.entry(modulus as u32).or_insert(0) += 1;
        }
    }
    let mut moduli: Vec<u32> = counts.keys().copied().collect();
    moduli.sort_by_key(|modulus| Reverse(counts[modulus]));
    moduli.truncate(MAX_MODULI);
    moduli
}

/// Rows that every point within `bounds` keeps and `values` breaks, the deepest first. Unless
/// `shuffle` is 0, it seeds some disorder among the variables.
pub(super) fn separate(
    program: &Program,
    moduli: &[u32],
    bounds: &[Interval],
    values: &[f64],
    shuffle: u64,
    work: &mut u64,
    budget: &Budget,
) -> Vec<Row> {
    let mut cuts = Vec::new();
    let is_nearer_high = |(interval, value): (&Interval, &f64)| 2.0 * value > (interval.low + interval.high) as f64;
    // Variables are measured from their low bounds, and then from their nearest if that differs.
    let mut origins = vec![vec![false; bounds.len()], bounds.iter().zip(values).map(is_nearer_high).collect()];
    origins.dedup();
    for &modulus in moduli {
        for is_from_high in &origins {
            if budget.check().is_err() {
                return Vec::new();
            }
            let mut separator = Separator::new(program, modulus, bounds, values, is_from_high);
            if shuffle > 0 {
                let mut random = Pcg64::seed_from_u64(shuffle);
                separator.used.sort_by_cached_key(|used| Reverse((used.1 * random.random_range(0.2..1.0)).to_bits()));
            }
            separator.run(&mut cuts, work);
        }
    }
    cuts.sort_by(|a: &(f64, Row), b| b.0.total_cmp(&a.0));
    let mut seen = FxHashSet::default();
    cuts.retain(|(_, cut)| seen.insert((cut.terms.clone(), cut.low)));
    // A few dense cuts would slow the relaxation more than all the others.
    let mut terms_left = 200 + 2 * program.size();
    let mut kept = Vec::new();
    for (_, cut) in cuts {
        if cut.terms.len() <= terms_left && kept.len() < 16 + program.rows.len() {
            terms_left -= cut.terms.len();
            kept.push(cut);
        }
    }
    kept
}

struct Separator<'a> {
    program: &'a Program,
    modulus: u32,
    bounds: &'a [Interval],
    is_from_high: &'a [bool],
    /// The variables that are away from their origins, with their distances, the farthest first.
    used: Vec<(usize, f64)>,
}

impl<'a> Separator<'a> {
    fn new(
        program: &'a Program,
        modulus: u32,
        bounds: &'a [Interval],
        values: &[f64],
        is_from_high: &'a [bool],
    ) -> Self {
        let mut separator = Separator { program, modulus, bounds, is_from_high, used: Vec::new() };
        let distance = |variable: usize| (variable, (values[variable] - separator.origin(variable) as f64).abs());
        separator.used = (0..values.len()).map(distance).filter(|&(_, distance)| distance > 1e-6).collect();
        separator.used.sort_by(|a, b| b.1.total_cmp(&a.1));
        separator
    }

    fn origin(&self, variable: usize) -> i64 {
        if self.is_from_high[variable] { self.bounds[variable].high } else { self.bounds[variable].low }
    }

    /// A row's terms as residues, with each variable measured from its origin.
    fn terms(&self, row: &'a Row) -> impl Iterator<Item = (usize, u32)> {
        let residue = |&(variable, coefficient): &(usize, i64)| {
            let signed = if self.is_from_high[variable] { -coefficient } else { coefficient };
            (variable, signed.rem_euclid(self.modulus.into()) as u32)
        };
        row.terms.iter().map(residue).filter(|&(variable, residue)| residue != 0 && !self.bounds[variable].is_fixed())
    }

    /// Adds the cuts that it finds, each with its depth.
    fn run(&self, cuts: &mut Vec<(f64, Row)>, work: &mut u64) {
        let mut column_of = vec![None; self.bounds.len()];
        for (column, &(variable, _)) in self.used.iter().enumerate() {
            column_of[variable] = Some(column);
        }
        let origins: Vec<i64> = (0..self.bounds.len()).map(|variable| self.origin(variable)).collect();
        let mut equations = Vec::new();
        for (index, row) in self.program.rows.iter().enumerate().filter(|(_, row)| row.is_equation()) {
            let mut terms: Vec<_> =
                self.terms(row).filter_map(|(variable, residue)| Some((column_of[variable]?, residue))).collect();
            terms.sort_unstable();
            let residue = (row.low - sum(&row.terms, &origins)).rem_euclid(self.modulus.into()) as u32;
            equations.push(Combination { terms, rows: vec![(index, 1)], residue });
        }
        let mut work_of_cuts = 0;
        let max_work = 2000 + 40 * self.program.size() as u64;
        let mut try_cut = |combination: &Combination| {
            if work_of_cuts < max_work
                && let Some((violation, multiple)) = self.best_multiple(combination)
            {
                let (cut, length) = self.cut(combination, multiple, &mut work_of_cuts);
                cuts.push((violation / length, cut));
            }
        };
        let mut echelon = Echelon::new(equations, self.used.len(), self.modulus, max_work, &mut try_cut);
        echelon.reduce(max_work, &mut try_cut);
        *work += echelon.work + work_of_cuts + self.program.size() as u64;
    }

    /// The multiple of a congruence whose cut is broken the most, and by how much.
    fn best_multiple(&self, combination: &Combination) -> Option<(f64, u32)> {
        let modulus = self.modulus;
        let mut best = None;
        let mut least_sum = 1.0 - LEAST_VIOLATION;
        // Opposite multiples give the same cut.
        for multiple in 1..=MAX_MULTIPLES.min(modulus / 2) {
            let residue = combination.residue * multiple % modulus;
            if residue == 0 {
                continue;
            }
            let mut sum = 0.0;
            for &(column, coefficient) in &combination.terms {
                let weight = gomory(coefficient * multiple % modulus, residue, modulus);
                sum += self.used[column].1 * weight as f64 / f64::from(residue * (modulus - residue));
                if sum >= least_sum {
                    break;
                }
            }
            if sum < least_sum {
                least_sum = sum;
                best = Some((1.0 - sum, multiple));
            }
        }
        best
    }

    /// The cut, and the length of its normal if its right-hand side were 1.
    fn cut(&self, combination: &Combination, multiple: u32, work: &mut u64) -> (Row, f64) {
        let modulus = self.modulus;
        let mut all = Vec::new();
        for &(row, times) in &combination.rows {
            let times = times * multiple % modulus;
            all.extend(self.terms(&self.program.rows[row]).map(|(variable, own)| (variable, own * times % modulus)));
        }
        *work += 10 + 2 * all.len() as u64;
        all.sort_unstable();
        let residue = combination.residue * multiple % modulus;
        let mut terms = Vec::new();
        for same in all.chunk_by(|a, b| a.0 == b.0) {
            let coefficient = same.iter().fold(0, |sum, term| (sum + term.1) % modulus);
            if coefficient != 0 {
                terms.push((same[0].0, gomory(coefficient, residue, modulus)));
            }
        }
        let divisor = terms.iter().fold(0, |divisor, term| term.1.gcd(&divisor)).max(1);
        let side = Integer::div_ceil(&i64::from(residue * (modulus - residue)), &divisor);
        let mut low = i128::from(side);
        let mut squares = 0.0;
        for (variable, weight) in &mut terms {
            *weight /= divisor;
            squares += (*weight as f64 / side as f64).powi(2);
            if self.is_from_high[*variable] {
                *weight = -*weight;
            }
            low += i128::from(*weight) * i128::from(self.origin(*variable));
        }
        let high = span(&terms, self.bounds).1;
        (Row { terms, low, high }, f64::sqrt(squares))
    }
}

/// A variable's weight in the cut, times `residue · (modulus − residue)`.
fn gomory(coefficient: u32, residue: u32, modulus: u32) -> i64 {
    (coefficient * (modulus - residue)).min((modulus - coefficient) * residue).into()
}
