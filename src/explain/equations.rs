//! The equations that the counts of the switches must meet.
//!
//! Throughout, a modulus of 0 means plain equality, as for a clock that doesn't wrap.

use num_integer::Integer;

use crate::model::{Order, Overflow, Puzzle, Rule};
use crate::problem::Ordered;

/// A weighted sum of the positions of clocks. Most are one clock with the weight 1.
#[derive(Clone)]
pub(crate) struct Sum {
    pub modulus: i128,
    /// Clocks and their weights.
    pub terms: Vec<(usize, i128)>,
}

impl Sum {
    /// The clock, if the sum is just its position.
    pub fn lone_clock(&self) -> Option<usize> {
        match self.terms[..] {
            [(clock, 1)] => Some(clock),
            _ => None,
        }
    }

    /// It is not reduced.
    pub(super) fn value(&self, position: impl Fn(usize) -> u32) -> i128 {
        self.terms.iter().map(|&(clock, weight)| weight * i128::from(position(clock))).sum()
    }
}

/// The presses must take `sum` from its value at the start to its value at the target.
#[derive(Clone)]
pub(super) struct Equation {
    pub sum: Sum,
    /// The switches that change the sum, rising, each with what one press adds.
    pub steps: Vec<(usize, i128)>,
}

pub(super) struct System<'a> {
    pub rules: &'a [Rule],
    pub order: Order,
    /// One for each clock that the target fixes.
    pub equations: Vec<Equation>,
    /// For each switch, the equations that it stands in, each with its step.
    pub appearances: Vec<Vec<(usize, i128)>>,
}

impl<'a> System<'a> {
    /// Presses must only add steps.
    pub fn new(puzzle: &'a Puzzle, problem: &Ordered, wanted: &[Option<u32>]) -> Self {
        let mut equations = Vec::new();
        let mut equation_of = vec![None; wanted.len()];
        for clock in (0..wanted.len()).filter(|&clock| wanted[clock].is_some()) {
            let modulus = match problem.overflows[clock] {
                Overflow::Wrap => problem.moduli[clock].into(),
                Overflow::Block => 0,
                // Part of a step may be lost at an end, so there is no equation.
                Overflow::Clamp => continue,
            };
            equation_of[clock] = Some(equations.len());
            equations.push(Equation { sum: Sum { modulus, terms: vec![(clock, 1)] }, steps: Vec::new() });
        }
        let mut appearances = vec![Vec::new(); problem.switches.len()];
        for (switch, action) in problem.switches.iter().enumerate() {
            for step in &action.steps {
                let Some(index) = equation_of[step.clock as usize] else { continue };
                let step = centred(step.step.into(), equations[index].sum.modulus);
                if step != 0 {
                    equations[index].steps.push((switch, step));
                    appearances[switch].push((index, step));
                }
            }
        }
        System { rules: puzzle.rules(), order: puzzle.order(), equations, appearances }
    }
}

/// From 0 up to the modulus.
pub(super) fn reduced(value: i128, modulus: i128) -> i128 {
    if modulus == 0 { value } else { value.rem_euclid(modulus) }
}

/// The residue that is nearest to 0, positive on a tie.
pub(super) fn centred(value: i128, modulus: i128) -> i128 {
    let value = reduced(value, modulus);
    if modulus != 0 && value > modulus / 2 { value - modulus } else { value }
}

/// The least positive multiple of `step` that vanishes; 0 if there is none.
pub(super) fn order_of(step: i128, modulus: i128) -> i128 {
    modulus / modulus.gcd(&step)
}

/// Some x with `step` × x = `change`, if there is one. `step` must not vanish.
pub(super) fn divide(change: i128, step: i128, modulus: i128) -> Option<i128> {
    if modulus == 0 {
        return (change % step == 0).then(|| change / step);
    }
    let change = reduced(change, modulus);
    let bezout = reduced(step, modulus).extended_gcd(&modulus);
    (change % bezout.gcd == 0).then(|| reduced(change / bezout.gcd * bezout.x, modulus / bezout.gcd))
}
