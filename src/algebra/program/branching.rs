//! Choosing the variable to branch on, by pseudocosts: what branching on it has gained before.
//!
//! Achterberg, Koch and Martin, "Branching Rules Revisited", Operations Research Letters 33(1), 2005.

use super::model::{Interval, Program};
use super::relaxation::TOLERANCE;
use crate::sort;

/// Gains below this count as this, so that a product of two still tells which is larger.
const LEAST_GAIN: f64 = 1e-6;

/// One child keeps the values up to `last_below`, and the other those above it.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub variable: usize,
    pub last_below: i64,
    /// How far each child has to move the variable from the relaxation's optimum.
    pub distances: [f64; 2],
}

impl Split {
    pub fn children(&self, bounds: &[Interval]) -> [Vec<Interval>; 2] {
        let (mut below, mut above) = (bounds.to_vec(), bounds.to_vec());
        below[self.variable].high = self.last_below;
        above[self.variable].low = self.last_below + 1;
        [below, above]
    }
}

/// The gains in the bound for each unit of distance, downwards and upwards.
#[derive(Clone, Copy, Default)]
struct History {
    totals: [f64; 2],
    count: u32,
}

pub(super) struct Branching {
    /// Each variable's largest coefficient, by which an error in its value is multiplied.
    pub weights: Vec<f64>,
    histories: Vec<History>,
}

impl Branching {
    pub fn new(program: &Program) -> Self {
        let mut weights = vec![1f64; program.costs.len()];
        for &(variable, coefficient) in program.rows.iter().flat_map(|row| &row.terms) {
            weights[variable] = weights[variable].max((coefficient as f64).abs());
        }
        Branching { histories: vec![History::default(); weights.len()], weights }
    }

    /// The splits worth trying out: the best by its history, and up to `max_new` that have none.
    /// There is at least one, unless every variable is fixed.
    pub fn candidates(&self, bounds: &[Interval], values: &[f64], max_new: usize) -> Vec<Split> {
        let (mut known, mut new) = (Vec::new(), Vec::new());
        for (variable, (&value, interval)) in values.iter().zip(bounds).enumerate() {
            let below = value.floor();
            let split = Split { variable, last_below: below as i64, distances: [value - below, below + 1.0 - value] };
            if self.error(&split) <= TOLERANCE || !(interval.low..interval.high).contains(&split.last_below) {
                continue;
            }
            if self.histories[variable].count > 0 { known.push(split) } else { new.push(split) }
        }
        sort::by(&mut new, |a, b| self.error(b).total_cmp(&self.error(a)));
        new.truncate(max_new);
        let best_known = known.into_iter().max_by(|a, b| self.foreseen_score(a).total_cmp(&self.foreseen_score(b)));
        let candidates: Vec<Split> = best_known.into_iter().chain(new).collect();
        if candidates.is_empty() { self.bisection(bounds).into_iter().collect() } else { candidates }
    }

    /// Where the relaxation is no guide, halving the widest variable makes the numbers smaller, and
    /// with them the rounding errors.
    fn bisection(&self, bounds: &[Interval]) -> Option<Split> {
        let reach = |variable: usize| bounds[variable].width() as f64 * self.weights[variable];
        let open = (0..bounds.len()).filter(|&variable| !bounds[variable].is_fixed());
        let variable = open.max_by(|&a, &b| reach(a).total_cmp(&reach(b)))?;
        Some(Split { variable, last_below: bounds[variable].low + bounds[variable].width() / 2, distances: [0.0; 2] })
    }

    /// By how much rounding the variable would miss a row.
    fn error(&self, split: &Split) -> f64 {
        split.distances[0].min(split.distances[1]) * self.weights[split.variable]
    }

    fn foreseen_score(&self, split: &Split) -> f64 {
        let History { totals, count } = self.histories[split.variable];
        self.score(split, [0, 1].map(|side| totals[side] / f64::from(count) * split.distances[side]))
    }

    /// A split is good if both children gain. Where none gains, the largest error goes first.
    pub fn score(&self, split: &Split, gains: [f64; 2]) -> f64 {
        let least = LEAST_GAIN * (1.0 + self.error(split).min(1e3));
        gains[0].max(least) * gains[1].max(least)
    }

    pub fn record(&mut self, split: &Split, gains: [f64; 2]) {
        if split.distances.iter().all(|&distance| distance > 0.0) {
            let history = &mut self.histories[split.variable];
            for (side, gain) in gains.into_iter().enumerate() {
                history.totals[side] += gain / split.distances[side].max(1e-3);
            }
            history.count += 1;
        }
    }
}
