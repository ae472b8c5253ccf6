//! A program rewritten over a reduced basis of its equations' solutions.
//!
//! The whole solutions of the equations are one of them plus whole multiples of a few vectors.
//! Those multiples become the variables, and the old bounds become rows. No branch then lands
//! between solutions, however far apart they lie, and divisibility needs no search at all.
//!
//! Aardal, Hurkens and Lenstra, "Solving a System of Linear Diophantine Equations with Lower and Upper
//! Bounds on the Variables", Mathematics of Operations Research 25(3), 2000.

use num_integer::Integer;

use super::lll::{self, Vector, subtract_multiple};
use super::model::{Interval, Point, Program, Row, span, sum};

/// The basis is dense, and reducing it takes about the fourth power of this.
const MAX_VARIABLES: usize = 160;
/// A basis with larger entries is reduced before the next equation makes them larger still.
const SMALL_ENTRY: u64 = 1 << 8;
/// No number in the rewritten program may be larger, so that its sums fit.
const LARGEST: u64 = 1 << 48;
/// The denominator that the dual basis is rounded to.
const DUAL_SCALE: i128 = 1 << 52;

pub(super) struct Lattice {
    origin: Vector,
    basis: Vec<Vector>,
}

pub(super) enum Rewritten {
    Program(Lattice, Program),
    /// The equations have no solution in whole numbers.
    Infeasible,
}

/// About the work of [`rewrite`], if it applies.
pub(super) fn foreseen_work(program: &Program) -> Option<u64> {
    let count = program.costs.len() as u64;
    let applies = program.costs.len() <= MAX_VARIABLES && program.rows.iter().any(Row::is_equation);
    applies.then(|| count.pow(3) + count.pow(4) / 64)
}

/// `None` if the numbers grow too large.
pub(super) fn rewrite(program: &Program, work: &mut u64) -> Option<Rewritten> {
    let count = program.costs.len();
    let unit = |index: usize| (0..count).map(|other| i64::from(other == index)).collect();
    let mut lattice = Lattice { origin: vec![0; count], basis: (0..count).map(unit).collect() };
    // Cheap points lie in a simplex, which is the shorter along a variable the costlier that is.
    let weights: Vec<f64> = program.costs.iter().map(|&cost| (cost as f64).abs().max(1.0)).collect();
    for row in program.rows.iter().filter(|row| row.is_equation()) {
        *work += (count * lattice.basis.len() / 4) as u64;
        if !lattice.impose(row)? {
            return Some(Rewritten::Infeasible);
        }
        if lattice.basis.iter().flatten().any(|entry| entry.unsigned_abs() > SMALL_ENTRY) {
            lll::reduce(&mut lattice.basis, &weights, work)?.shorten(&mut lattice.origin, &lattice.basis)?;
        }
    }
    let orthogonal = lll::reduce(&mut lattice.basis, &weights, work)?;
    orthogonal.shorten(&mut lattice.origin, &lattice.basis)?;
    if lattice.basis.iter().flatten().chain(&lattice.origin).any(|entry| entry.unsigned_abs() > LARGEST) {
        return None;
    }
    let bounds = lattice.bounds_of_multiples(&orthogonal.dual_basis(&lattice.basis), &program.bounds)?;
    let rewritten = lattice.substitute(program, bounds)?;
    Some(Rewritten::Program(lattice, rewritten))
}

impl Lattice {
    /// The point of `program` that has these multiples.
    pub fn point(&self, program: &Program, multiples: &[i64]) -> Option<Point> {
        let value = |variable: usize| {
            let steps =
                self.basis.iter().zip(multiples).map(|(vector, &n)| i128::from(vector[variable]) * i128::from(n));
            i64::try_from(i128::from(self.origin[variable]) + steps.sum::<i128>()).ok()
        };
        program.point((0..self.origin.len()).map(value).collect::<Option<_>>()?)
    }

    /// Keeps the points that solve the equation. Returns whether there are any.
    fn impose(&mut self, equation: &Row) -> Option<bool> {
        let missing = equation.low - sum(&equation.terms, &self.origin);
        let mut effects: Vec<i128> = self.basis.iter().map(|vector| sum(&equation.terms, vector)).collect();
        // Euclid's algorithm on the vectors, until only one of them changes the equation's sum.
        loop {
            let moving = (0..effects.len()).filter(|&index| effects[index] != 0);
            let Some(pivot) = moving.min_by_key(|&index| effects[index].abs()) else { return Some(missing == 0) };
            let (vector, effect) = (self.basis.remove(pivot), effects.remove(pivot));
            for (other, other_effect) in self.basis.iter_mut().zip(&mut effects).filter(|(_, effect)| **effect != 0) {
                let multiple = Integer::div_floor(&(*other_effect + effect / 2), &effect);
                subtract_multiple(other, &vector, multiple.try_into().ok()?)?;
                *other_effect -= multiple * effect;
            }
            if effects.iter().all(|&other| other == 0) {
                subtract_multiple(&mut self.origin, &vector, (-missing / effect).try_into().ok()?)?;
                return Some(missing % effect == 0);
            }
            self.basis.push(vector);
            effects.push(effect);
        }
    }

    /// Bounds on the multiples of every point within `bounds`.
    ///
    /// A dual form reads off one multiple, scaled, plus a small error for each unit of any multiple.
    /// The errors are measured exactly. If they add up to at most half the scale, no multiple is
    /// more than twice the largest reading, and that bounds the effect of the errors in turn.
    fn bounds_of_multiples(&self, duals: &[Vec<f64>], bounds: &[Interval]) -> Option<Vec<Interval>> {
        let mut readings = Vec::new();
        for (index, dual) in duals.iter().enumerate() {
            let form: Vec<(usize, i64)> =
                dual.iter().map(|entry| (entry * DUAL_SCALE as f64) as i64).enumerate().collect();
            let mut error = 0;
            for (other, vector) in self.basis.iter().enumerate() {
                error += (sum(&form, vector) - if other == index { DUAL_SCALE } else { 0 }).abs();
            }
            if error > DUAL_SCALE / 2 {
                return None;
            }
            let (least, most) = span(&form, bounds);
            let at_origin = sum(&form, &self.origin);
            readings.push((least - at_origin, most - at_origin, error));
        }
        let largest_reading = readings.iter().map(|&(least, most, _)| least.abs().max(most.abs())).max().unwrap_or(0);
        let largest = 2 * largest_reading / DUAL_SCALE;
        let interval = |&(least, most, error): &(i128, i128, i128)| Interval {
            low: Integer::div_floor(&(least - error * largest), &DUAL_SCALE) as i64,
            high: Integer::div_floor(&(most + error * largest), &DUAL_SCALE) as i64,
        };
        (largest <= LARGEST.into()).then(|| readings.iter().map(interval).collect())
    }

    /// `program` in terms of the multiples.
    fn substitute(&self, program: &Program, bounds: Vec<Interval>) -> Option<Program> {
        let effects = |terms: &[(usize, i64)]| -> Option<Vec<i64>> {
            self.basis.iter().map(|vector| sum(terms, vector).try_into().ok()).collect()
        };
        let cost_terms: Vec<(usize, i64)> = program.costs.iter().copied().enumerate().collect();
        let constant = program.cost_of(&self.origin);
        let mut rewritten = Program { bounds, costs: effects(&cost_terms)?, constant, rows: Vec::new() };
        let bound_rows: Vec<Row> = (program.bounds.iter().enumerate())
            .map(|(variable, range)| Row { terms: vec![(variable, 1)], low: range.low.into(), high: range.high.into() })
            .collect();
        for row in program.rows.iter().filter(|row| !row.is_equation()).chain(&bound_rows) {
            let terms = effects(&row.terms)?.into_iter().enumerate().filter(|&(_, effect)| effect != 0).collect();
            let at_origin = sum(&row.terms, &self.origin);
            rewritten.rows.push(Row { terms, low: row.low - at_origin, high: row.high - at_origin });
        }
        Some(rewritten)
    }
}
