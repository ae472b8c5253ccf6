//! Rounds of cuts at the root of a tree, for as long as they raise the bound.

use super::cuts;
use super::model::{Interval, Program, Row};
use super::presolve::in_lowest_terms;
use super::propagate::Columns;
use super::relaxation::Relaxation;
use crate::budget::Budget;

/// Cutting ends when so many rounds together gained next to nothing.
const PATIENCE: usize = 6;
/// That is, this share of what all rounds gained.
const NEXT_TO_NOTHING: f64 = 0.01;
/// Or when so many searches for cuts in a row find none.
const ATTEMPTS: u64 = 4;

pub(super) struct Cutting {
    pub moduli: Vec<u32>,
    /// The program's rows from here on are cuts.
    first_cut: usize,
    /// The relaxation's optimum before each round.
    costs: Vec<f64>,
}

impl Cutting {
    pub fn new(program: &Program, columns: &Columns) -> Self {
        Cutting { moduli: cuts::moduli(program, columns), first_cut: program.rows.len(), costs: Vec::new() }
    }

    pub fn has_begun(&self) -> bool {
        !self.costs.is_empty()
    }

    /// The cuts for the next round, given the relaxation's optimum. There are none if it is time to branch.
    pub fn next_cuts(
        &mut self,
        program: &Program,
        bounds: &[Interval],
        values: &[f64],
        work: &mut u64,
        budget: &Budget,
    ) -> Vec<Row> {
        let cost = program.relaxed_cost(values);
        self.costs.push(cost);
        let earlier = self.costs.iter().nth_back(PATIENCE);
        if earlier.is_some_and(|earlier| cost - earlier <= NEXT_TO_NOTHING * (cost - self.costs[0]) + 1e-6) {
            return Vec::new();
        }
        // Another order of elimination finds other cuts.
        let mut attempts =
            (0..ATTEMPTS).map(|shuffle| cuts::separate(program, &self.moduli, bounds, values, shuffle, work, budget));
        attempts.find(|cuts| !cuts.is_empty()).unwrap_or_default()
    }

    /// Adds cuts to the program. A few also go into the relaxation, whose optimum is at `values`.
    /// For many it is quicker to start afresh, without the earlier cuts that have gone slack.
    pub fn add(
        &self,
        cuts: Vec<Row>,
        program: &mut Program,
        bounds: &[Interval],
        (mut relaxation, values): (Relaxation, &[f64]),
        work: &mut u64,
        budget: &Budget,
    ) -> Option<Relaxation> {
        if !relaxation.has_room_for(cuts.len()) || relaxation.is_stale(bounds) {
            let mut earlier = program.rows.split_off(self.first_cut);
            earlier.retain(|cut| excess(cut, values) < 1e-4);
            program.rows.extend(earlier.into_iter().chain(cuts));
            // The root's bounds hold for every point that is still wanted, and they may have fixed most variables.
            program.bounds = bounds.to_vec();
            program.rows.iter_mut().for_each(|row| *row = in_lowest_terms(row, bounds));
            return None;
        }
        let mut values = values.to_vec();
        for cut in cuts {
            // The cuts before it may have done its job.
            if excess(&cut, &values) < -1e-4 {
                program.rows.push(cut);
                relaxation = relaxation.with_cut(program.rows.last()?, bounds, work, budget)?;
                values = relaxation.values(bounds);
            }
        }
        Some(relaxation)
    }
}

/// By how much a cut's sum is above its lower side.
fn excess(cut: &Row, values: &[f64]) -> f64 {
    cut.terms.iter().map(|&(variable, weight)| weight as f64 * values[variable]).sum::<f64>() - cut.low as f64
}
