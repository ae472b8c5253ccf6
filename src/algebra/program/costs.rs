//! The costs that points can have at all, so that bounds can be rounded up to the next.
//!
//! Costs move in multiples of their common divisor. And a sum of congruences may fix the cost itself
//! modulo some number: each domino covers one black square, so on a board modulo `m` all solutions
//! take the same number of presses modulo `m`.

use num_integer::Integer;

use super::echelon::{Combination, Echelon};
use super::model::Program;

/// Every point costs `residue` plus a multiple of `step`.
#[derive(Clone, Copy)]
pub(super) struct PossibleCosts {
    step: i128,
    residue: i128,
}

impl PossibleCosts {
    pub const ALL: Self = PossibleCosts { step: 1, residue: 0 };

    /// `modulus` is that of most of the program's congruences, if it has any.
    pub fn new(program: &Program, modulus: Option<u32>, work: &mut u64) -> Self {
        let divisor = program.costs.iter().fold(0, |divisor, cost| cost.gcd(&divisor)).max(1);
        let (step, residue) =
            modulus.and_then(|modulus| fixed_residue(program, divisor, modulus, work)).unwrap_or((1, 0));
        let divisor = i128::from(divisor);
        PossibleCosts { step: divisor * i128::from(step), residue: program.constant + divisor * i128::from(residue) }
    }

    /// The first possible cost from `cost` up.
    pub fn at_least(self, cost: i128) -> i128 {
        cost + (self.residue - cost).rem_euclid(self.step)
    }

    /// The lowest ceiling that leaves the same possible costs below it.
    pub fn lowered(self, ceiling: i128) -> i128 {
        self.at_least(ceiling) - self.step + 1
    }
}

/// The largest divisor of `modulus` modulo which the equations fix the cost, and its residue there.
/// The cost is counted in units of `unit`.
fn fixed_residue(program: &Program, unit: i64, modulus: u32, work: &mut u64) -> Option<(u32, u32)> {
    let reduced = |value: i128| value.rem_euclid(modulus.into()) as u32;
    let combination = |terms: &mut dyn Iterator<Item = (usize, i128)>, side: i128| {
        let mut terms: Vec<_> =
            terms.map(|(variable, value)| (variable, reduced(value))).filter(|term| term.1 != 0).collect();
        terms.sort_unstable();
        Combination { terms, rows: Vec::new(), residue: reduced(side) }
    };
    let equations = program.rows.iter().filter(|row| row.is_equation());
    let rows = equations.map(|row| combination(&mut row.terms.iter().map(|&(at, value)| (at, value.into())), row.low));
    let max_work = 2000 + 20 * program.size() as u64;
    let mut echelon = Echelon::new(rows.collect(), program.costs.len(), modulus, max_work, |_| {});
    // If `times` the cost is fixed modulo `modulus`, the cost is fixed modulo `modulus / times`.
    let fixed = (1..modulus).filter(|&times| modulus.is_multiple_of(times)).find_map(|times| {
        let mut costs = program.costs.iter().map(|&cost| i128::from(cost / unit) * i128::from(times)).enumerate();
        let residue = echelon.residue_of(combination(&mut costs, 0), 2 * max_work)?;
        Some((modulus / times, residue / times))
    });
    *work += echelon.work;
    fixed
}
