//! The congruences as an integer program: A·x − m·k = b, where k counts each clock's laps.

use crate::algebra::program::{Estimate, Program};
use crate::budget::Stop;
use crate::engine::linear::portfolio::Incumbent;
use crate::engine::linear::system::{Column, Congruences};
use crate::model::Turn;
use crate::tuning::MAX_AMOUNT_VARIABLES;

pub(crate) struct Model {
    pub program: Program,
    /// Each column's count, as variables with the presses that each stands for.
    pub presses: Vec<Vec<(usize, i64)>>,
}

impl Model {
    pub fn new(congruences: &Congruences, wanted: &[u32]) -> Self {
        let mut program = Program::default();
        let mut rows = vec![Vec::new(); congruences.moduli.len()];
        let mut presses = Vec::new();
        for column in &congruences.columns {
            let variables = add_variables(&mut program, column, congruences.order(column));
            for &(clock, step) in &column.wires {
                let modulus = i64::from(congruences.moduli[clock]);
                let shortest = |amount: i64| {
                    let ahead = (amount * i64::from(step)).rem_euclid(modulus);
                    if 2 * ahead > modulus { ahead - modulus } else { ahead }
                };
                rows[clock].extend(variables.iter().map(|&(variable, amount)| (variable, shortest(amount))));
            }
            presses.push(variables);
        }
        for ((terms, &modulus), &wanted) in rows.into_iter().zip(&congruences.moduli).zip(wanted) {
            program.congruence(terms, wanted.into(), modulus.into());
        }
        Model { program, presses }
    }

    pub fn counts(&self, values: &[i64]) -> Vec<i64> {
        let count =
            |presses: &Vec<(usize, i64)>| presses.iter().map(|&(variable, amount)| amount * values[variable]).sum();
        self.presses.iter().map(count).collect()
    }

    /// For each column, given one for each variable.
    pub fn estimates(&self, estimates: &[Estimate]) -> Vec<Estimate> {
        let of_column = |presses: &Vec<(usize, i64)>| Estimate {
            value: presses.iter().map(|&(variable, amount)| amount as f64 * estimates[variable].value).sum(),
            penalty: presses.iter().map(|&(variable, _)| estimates[variable].penalty).fold(f64::INFINITY, f64::min),
        };
        self.presses.iter().map(of_column).collect()
    }
}

/// Offers the switches' counts, and passes over any helpers' after them.
pub(super) fn offer(counts: &[i64], incumbent: &Incumbent) -> Result<(), Stop> {
    let residues: Vec<u64> = incumbent.rules.iter().zip(counts).map(|(rule, &count)| rule.residue(count)).collect();
    incumbent.offer(&residues, 1)
}

/// The incumbent's ceiling lets ties in while it lists, so there it is one above the cost.
pub(super) fn best_cost(incumbent: &Incumbent) -> Option<u64> {
    let ceiling = incumbent.ceiling(usize::MAX);
    (ceiling < u64::MAX).then(|| ceiling - u64::from(incumbent.listed.is_some()))
}

/// Variables for a column's count, each with the presses that it stands for. Some values spell a
/// count in a roundabout way, as with presses in both directions, but those never cost the least.
fn add_variables(program: &mut Program, column: &Column, order: u64) -> Vec<(usize, i64)> {
    let rule = &column.rule;
    let cost = rule.cost as i64;
    let ahead = rule.most_presses() as i64;
    let back = rule.choice_count() as i64 - 1 - ahead;
    // A longer run of paid presses than these has a shorter one with the same effect.
    let (once_round, half_round) = (order as i64 - 1, order as i64 / 2);
    match rule.turn {
        Turn::Forward => vec![(program.variable(0..=ahead.min(once_round), cost), 1)],
        Turn::Both => vec![
            (program.variable(0..=ahead.min(half_round), cost), 1),
            (program.variable(0..=back.min(half_round), cost), -1),
        ],
        // Several amounts may add up to any count, which is allowed since such a switch has no cap.
        Turn::Any if rule.period <= MAX_AMOUNT_VARIABLES => {
            let amounts = (-back..=ahead).filter(|&amount| amount != 0);
            amounts.map(|amount| (program.variable(0..=1, cost), amount)).collect()
        }
        Turn::Any => {
            let count = program.variable(-back..=ahead, 0);
            let is_used = program.variable(0..=1, cost);
            program.row([(count, 1), (is_used, -ahead)], i64::MIN..=0);
            program.row([(count, 1), (is_used, back)], 0..=i64::MAX);
            vec![(count, 1)]
        }
    }
}
