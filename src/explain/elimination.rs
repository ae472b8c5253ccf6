//! Gaussian elimination on a system that is small enough to check by hand. It finds a sum of clocks
//! in which all unknown switches but one cancel.

use std::collections::{BTreeMap, BTreeSet};

use super::equations::{Equation, Sum, centred, order_of};
use crate::sort;

const MAX_UNKNOWNS: usize = 12;
const MAX_EQUATIONS: usize = 16;
/// Only clocks that don't wrap can get larger numbers.
const LARGEST_ENTRY: i128 = 1 << 31;

/// A weighted sum of equations.
#[derive(Clone)]
struct Row {
    /// What each unknown switch adds when its count rises by its spacing.
    steps: Vec<i128>,
    weights: Vec<i128>,
}

impl Row {
    /// `factor` × `self` + `other_factor` × `other`, unless the numbers grow too large.
    fn combine(&self, factor: i128, other: &Row, other_factor: i128, modulus: i128) -> Option<Row> {
        let mix = |ours: &[i128], theirs: &[i128]| -> Option<Vec<i128>> {
            let entry = |(ours, theirs): (&i128, &i128)| centred(factor * ours + other_factor * theirs, modulus);
            ours.iter().zip(theirs).map(entry).map(|entry| (entry.abs() <= LARGEST_ENTRY).then_some(entry)).collect()
        };
        Some(Row { steps: mix(&self.steps, &other.steps)?, weights: mix(&self.weights, &other.weights)? })
    }

    /// Fewer clocks, and then smaller weights, are easier to check.
    fn difficulty(&self) -> (usize, i128) {
        (
            self.weights.iter().filter(|&&weight| weight != 0).count(),
            self.weights.iter().map(|weight| weight.abs()).sum(),
        )
    }
}

/// The simplest equation with one unknown that is found among the sums of `equations`.
pub(super) fn isolate_a_switch(equations: &[&Equation], spacings: &[i128]) -> Option<Equation> {
    if equations.len() > MAX_EQUATIONS {
        return None;
    }
    // Only clocks of one modulus are added up.
    let mut by_modulus: BTreeMap<i128, Vec<&Equation>> = BTreeMap::new();
    for &equation in equations {
        by_modulus.entry(equation.sum.modulus).or_default().push(equation);
    }
    by_modulus.into_iter().find_map(|(modulus, equations)| isolate(&equations, modulus, spacings))
}

fn isolate(equations: &[&Equation], modulus: i128, spacings: &[i128]) -> Option<Equation> {
    let spaced = |&(switch, step): &(usize, i128)| (switch, centred(step * spacings[switch], modulus));
    let all_steps = equations.iter().flat_map(|equation| &equation.steps).map(spaced);
    let unknowns: BTreeSet<usize> = all_steps.filter(|&(_, step)| step != 0).map(|(switch, _)| switch).collect();
    if unknowns.len() > MAX_UNKNOWNS {
        return None;
    }
    let mut rows = Vec::new();
    for (index, equation) in equations.iter().enumerate() {
        let steps: BTreeMap<usize, i128> = equation.steps.iter().map(spaced).collect();
        let steps: Vec<i128> = unknowns.iter().map(|switch| steps.get(switch).copied().unwrap_or(0)).collect();
        if steps.iter().all(|step| step.abs() <= LARGEST_ENTRY) {
            rows.push(Row { steps, weights: (0..equations.len()).map(|other| i128::from(other == index)).collect() });
        }
    }

    let mut candidates = Vec::new();
    for kept in 0..unknowns.len() {
        let mut others = (0..unknowns.len()).filter(|&column| column != kept);
        let left = others.try_fold(rows.clone(), |rows, column| eliminate(rows, column, modulus));
        candidates.extend(left.into_iter().flatten().filter(|row| row.steps[kept] != 0));
    }
    let best = candidates.into_iter().min_by_key(Row::difficulty)?;
    Some(weighted_sum(equations, &best.weights, modulus))
}

/// Rows that generate all sums of `rows` in which `column` vanishes.
fn eliminate(rows: Vec<Row>, column: usize, modulus: i128) -> Option<Vec<Row>> {
    let mut clear = Vec::new();
    let mut pivot: Option<Row> = None;
    for mut row in rows {
        // Euclid's algorithm leaves the greatest common divisor in the pivot, and 0 in the row.
        while row.steps[column] != 0 {
            let Some(old) = &pivot else { break };
            row = row.combine(1, old, -(row.steps[column] / old.steps[column]), modulus)?;
            if row.steps[column] != 0 {
                row = pivot.replace(row)?;
            }
        }
        if row.steps[column] == 0 {
            clear.push(row);
        } else {
            pivot = Some(row);
        }
    }
    // Under a composite modulus, a multiple of the pivot may vanish in this column and not in all.
    if let Some(pivot) = pivot {
        clear.push(pivot.combine(order_of(pivot.steps[column], modulus), &pivot, 0, modulus)?);
    }
    Some(clear)
}

fn weighted_sum(equations: &[&Equation], weights: &[i128], modulus: i128) -> Equation {
    let mut terms = Vec::new();
    let mut steps: BTreeMap<usize, i128> = BTreeMap::new();
    for (equation, &weight) in equations.iter().zip(weights).filter(|&(_, &weight)| weight != 0) {
        terms.extend(equation.sum.terms.iter().map(|&(clock, own)| (clock, weight * own)));
        for &(switch, step) in &equation.steps {
            *steps.entry(switch).or_default() += weight * step;
        }
    }
    sort::by(&mut terms, Ord::cmp);
    // A sum reads better without a leading minus.
    let sign = terms.first().map_or(1, |&(_, weight)| weight.signum());
    let signed = |(index, value): (usize, i128)| (index, centred(sign * value, modulus));
    Equation {
        sum: Sum { modulus, terms: terms.into_iter().map(signed).collect() },
        steps: steps.into_iter().map(signed).filter(|&(_, step)| step != 0).collect(),
    }
}
