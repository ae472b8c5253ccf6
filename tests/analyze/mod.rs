//! `analyze` under every rule, its worst case by an integer program, and what the command prints.

#[cfg(feature = "cli")]
mod command;
mod rules;
mod worst_case;

use std::collections::BTreeMap;

use clocksolve::{Analysis, Count};

use crate::support::{analyse, parse};

/// Lights Out, with further top-level keys.
fn board(side: usize, keys: &str) -> String {
    format!("modulus = 2\n{keys}\n[grid]\nrows = {side}\ncolumns = {side}\n")
}

/// Checks every figure that follows from the least `costs` of the solvable starts.
pub fn assert_costs_match(analysis: &Analysis, costs: &BTreeMap<Vec<u32>, u64>, moduli: &[u32], context: &str) {
    let states = u64::from(moduli.iter().product::<u32>());
    let worst = costs.values().copied().max();
    let mut histogram = vec![0; worst.map_or(0, |worst| worst as usize + 1)];
    costs.values().for_each(|&cost| histogram[cost as usize] += 1);

    let number = |count: &Count| count.to_u64().unwrap();
    assert_eq!(number(analysis.states()), states, "{context}");
    assert_eq!(analysis.solvable_states().map(number), Some(costs.len() as u64), "{context}");
    assert_eq!(analysis.always_solvable(), Some(costs.len() as u64 == states), "{context}");
    assert_eq!(analysis.worst_case(), worst, "{context}");
    assert_eq!(analysis.hardest_start().map(|start| costs[start.positions()]), worst, "{context}");
    let found = analysis.histogram().map(|counts| counts.iter().map(number).collect::<Vec<_>>());
    assert_eq!(found, (worst < Some(1000)).then_some(histogram), "{context}");
}
