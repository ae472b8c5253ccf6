//! Lower bounds from multipliers on the rows, worked out in integers.
//!
//! Why they are right: for any multipliers `y`, the cost `c·x` equals `y·(A x) + (c − y A)·x`. Each
//! row's sum and each variable lies between two known numbers, so each term has a known least
//! value. Good multipliers, such as the relaxation's duals, make the bound tight, but any will do.
//! So they are rounded to binary fractions, and nothing about them is trusted.
//!
//! Neumaier and Shcherbina, "Safe Bounds in Linear and Mixed-Integer Linear Programming", Mathematical
//! Programming 99, 2004.

use super::model::{Interval, Program};

/// The most binary places that multipliers keep.
const MAX_PLACES: i32 = 60;

/// Every point within some bounds costs at least `least`, plus each variable's slope times its
/// distance from its cheapest end. All of it is scaled by 2^`places`.
pub(super) struct Bound {
    least: i128,
    slopes: Vec<i128>,
    places: u32,
}

impl Bound {
    /// Rows past the end of `multipliers` get none. `None` if the numbers overflow.
    pub fn new(program: &Program, bounds: &[Interval], multipliers: &[f64]) -> Option<Self> {
        Bound::of_costs(program, &program.costs, program.constant, bounds, multipliers)
    }

    /// Whether the multipliers prove that `bounds` hold no point: if nothing had a cost, every point
    /// would still cost more than nothing.
    pub fn refutes(program: &Program, bounds: &[Interval], multipliers: &[f64]) -> bool {
        let no_costs = vec![0; bounds.len()];
        Bound::of_costs(program, &no_costs, 0, bounds, multipliers).is_some_and(|bound| bound.least > 0)
    }

    fn of_costs(
        program: &Program,
        costs: &[i64],
        constant: i128,
        bounds: &[Interval],
        multipliers: &[f64],
    ) -> Option<Self> {
        let places = places_that_fit(program, bounds, multipliers);
        let scale = 1i128 << places;
        let mut least = constant.checked_mul(scale)?;
        let mut slopes: Vec<i128> = costs.iter().map(|&cost| i128::from(cost) << places).collect();
        for (row, &multiplier) in program.rows.iter().zip(multipliers).filter(|(_, multiplier)| **multiplier != 0.0) {
            let multiplier = (multiplier * scale as f64) as i128;
            let side = if multiplier < 0 { row.high } else { row.low };
            least = least.checked_add(multiplier.checked_mul(side)?)?;
            for &(variable, coefficient) in &row.terms {
                slopes[variable] = slopes[variable].checked_sub(multiplier.checked_mul(coefficient.into())?)?;
            }
        }
        for (&slope, interval) in slopes.iter().zip(bounds) {
            slope.checked_abs()?;
            least = least.checked_add(slope.checked_mul(interval.cheapest_end(slope).into())?)?;
        }
        Some(Bound { least, slopes, places })
    }

    /// No point costs less. Costs are whole numbers, so this is rounded up.
    pub fn least_cost(&self) -> i128 {
        let has_fraction = self.least & ((1 << self.places) - 1) != 0;
        (self.least >> self.places) + i128::from(has_fraction)
    }

    /// The sizes of the slopes, without the noise in their last places.
    pub fn penalties(&self) -> impl Iterator<Item = f64> {
        let scale = f64::from(self.places).exp2();
        self.slopes.iter().map(move |slope| (1024.0 * slope.abs() as f64 / scale).round() / 1024.0)
    }

    /// Drops values at which every point costs `ceiling` or more (reduced-cost fixing).
    pub fn narrow(&self, bounds: &mut [Interval], ceiling: i128) {
        let most = (ceiling - 1).checked_mul(1 << self.places);
        if let Some(slack) = most.and_then(|most| most.checked_sub(self.least)).filter(|&slack| slack >= 0) {
            for (interval, &slope) in bounds.iter_mut().zip(&self.slopes) {
                interval.keep_within(slope, slack);
            }
        }
    }
}

/// As many binary places as leave the sums room in 128 bits.
fn places_that_fit(program: &Program, bounds: &[Interval], multipliers: &[f64]) -> u32 {
    let reach = |variable: usize| 1.0 + bounds[variable].low.abs().max(bounds[variable].high.abs()) as f64;
    let mut magnitude = 1.0 + program.constant.abs() as f64;
    for (variable, &cost) in program.costs.iter().enumerate() {
        magnitude += (cost as f64).abs() * reach(variable);
    }
    for (row, multiplier) in program.rows.iter().zip(multipliers).filter(|(_, multiplier)| **multiplier != 0.0) {
        let terms = row.terms.iter().map(|&(variable, coefficient)| (coefficient as f64).abs() * reach(variable));
        magnitude += multiplier.abs() * terms.sum::<f64>();
    }
    (120.0 - magnitude.log2()).clamp(0.0, MAX_PLACES.into()) as u32
}
