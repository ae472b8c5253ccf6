//! An integer program as data.

use std::ops::RangeInclusive;

/// Minimise a sum of costs over integer variables with finite bounds, subject to linear rows.
///
/// Sums are worked out in 128 bits, which is room for any coefficients and costs as long as the
/// variables stay within about ±2^42.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub(super) bounds: Vec<Interval>,
    pub(super) costs: Vec<i64>,
    /// What every point costs on top of its variables.
    pub(super) constant: i128,
    pub(super) rows: Vec<Row>,
}

/// A value for each variable, and what they cost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    pub cost: i128,
    pub values: Vec<i64>,
}

/// What a relaxation suggests for a variable.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    pub value: f64,
    /// How much the bound rises for each step away from there: the size of its reduced cost.
    pub penalty: f64,
}

/// The values that a variable may take, with both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Interval {
    pub(super) low: i64,
    pub(super) high: i64,
}

/// `low <= sum of terms <= high`.
#[derive(Clone, Debug)]
pub(super) struct Row {
    /// Variables with their coefficients, none of them zero.
    pub(super) terms: Vec<(usize, i64)>,
    pub(super) low: i128,
    pub(super) high: i128,
}

impl Program {
    /// An empty program, with room for so many variables and rows.
    pub fn with_capacity(variables: usize, rows: usize) -> Self {
        let (bounds, costs) = (Vec::with_capacity(variables), Vec::with_capacity(variables));
        Program { bounds, costs, constant: 0, rows: Vec::with_capacity(rows) }
    }

    /// Adds a variable, and returns its index.
    pub fn variable(&mut self, range: RangeInclusive<i64>, cost: i64) -> usize {
        self.bounds.push(Interval { low: *range.start(), high: *range.end() });
        self.costs.push(cost);
        self.costs.len() - 1
    }

    /// Requires a sum to lie in `range`, where `i64::MIN` and `i64::MAX` leave a side open. No
    /// variable may be named twice.
    pub fn row(&mut self, terms: impl IntoIterator<Item = (usize, i64)>, range: RangeInclusive<i64>) {
        let mut terms = Vec::from_iter(terms);
        terms.retain(|&(_, coefficient)| coefficient != 0);
        let (least, most) = span(&terms, &self.bounds);
        let low = if *range.start() == i64::MIN { least } else { (*range.start()).into() };
        let high = if *range.end() == i64::MAX { most } else { (*range.end()).into() };
        self.rows.push(Row { terms, low, high });
    }

    /// Requires a sum to be `residue` plus a multiple of `modulus`. This adds a variable: the laps.
    pub fn congruence(&mut self, mut terms: Vec<(usize, i64)>, residue: i64, modulus: i64) {
        let (least, most) = span(&terms, &self.bounds);
        let laps = |sum: i128| (sum - i128::from(residue)).div_euclid(modulus.into()) as i64;
        terms.push((self.variable(laps(least)..=laps(most), 0), -modulus));
        self.row(terms, residue..=residue);
    }

    pub(super) fn cost_of(&self, values: &[i64]) -> i128 {
        let products = self.costs.iter().zip(values).map(|(&cost, &value)| i128::from(cost) * i128::from(value));
        self.constant + products.sum::<i128>()
    }

    pub(super) fn relaxed_cost(&self, values: &[f64]) -> f64 {
        self.constant as f64 + self.costs.iter().zip(values).map(|(&cost, value)| cost as f64 * value).sum::<f64>()
    }

    /// The point with these values, if they keep every bound and every row.
    pub(super) fn point(&self, values: Vec<i64>) -> Option<Point> {
        let keeps_bounds = self.bounds.iter().zip(&values).all(|(interval, &value)| interval.contains(value));
        let keeps_rows = || self.rows.iter().all(|row| (row.low..=row.high).contains(&sum(&row.terms, &values)));
        (keeps_bounds && keeps_rows()).then(|| Point { cost: self.cost_of(&values), values })
    }

    /// The cheapest values within `bounds`, whatever the rows say.
    pub(super) fn cheapest_corner(&self, bounds: &[Interval]) -> Vec<i64> {
        bounds.iter().zip(&self.costs).map(|(interval, &cost)| interval.cheapest_end(cost.into())).collect()
    }

    /// More than any point costs.
    pub(super) fn cost_limit(&self) -> i128 {
        let costliest = |(interval, &cost): (&Interval, &i64)| interval.cheapest_end(-i128::from(cost));
        self.cost_of(&self.bounds.iter().zip(&self.costs).map(costliest).collect::<Vec<_>>()) + 1
    }

    /// The number of variables, rows and terms.
    pub fn size(&self) -> usize {
        self.costs.len() + self.rows.iter().map(|row| 1 + row.terms.len()).sum::<usize>()
    }
}

impl Estimate {
    pub(super) fn certain(value: i64) -> Self {
        Estimate { value: value as f64, penalty: f64::INFINITY }
    }
}

impl Interval {
    pub(super) fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub(super) fn is_fixed(self) -> bool {
        self.low == self.high
    }

    pub(super) fn width(self) -> i64 {
        self.high - self.low
    }

    /// The value at which `slope` times the variable is least.
    pub(super) fn cheapest_end(self, slope: i128) -> i64 {
        if slope < 0 { self.high } else { self.low }
    }

    /// Drops the values at which `slope` times the variable is more than `slack` above its least.
    /// Returns whether there were any.
    pub(super) fn keep_within(&mut self, slope: i128, slack: i128) -> bool {
        if slope.abs().saturating_mul(self.width().into()) <= slack {
            return false;
        }
        let width = (slack / slope.abs()) as i64;
        if slope < 0 {
            self.low = self.high - width;
        } else {
            self.high = self.low + width;
        }
        true
    }
}

impl Row {
    pub(super) fn is_equation(&self) -> bool {
        self.low == self.high
    }
}

pub(super) fn sum(terms: &[(usize, i64)], values: &[i64]) -> i128 {
    terms.iter().map(|&(variable, coefficient)| i128::from(coefficient) * i128::from(values[variable])).sum()
}

/// The least and the most that a sum can be within `bounds`.
pub(super) fn span(terms: &[(usize, i64)], bounds: &[Interval]) -> (i128, i128) {
    let (mut least, mut most) = (0, 0);
    for &(variable, coefficient) in terms {
        let coefficient = i128::from(coefficient);
        least += coefficient * i128::from(bounds[variable].cheapest_end(coefficient));
        most += coefficient * i128::from(bounds[variable].cheapest_end(-coefficient));
    }
    (least, most)
}
