//! The deductions behind an explanation's sentences, for scripts.

use serde::Serialize;

use crate::explain::{Deduction, Explanation, Reason, Setting};
use crate::model::Puzzle;

#[derive(Serialize)]
struct Term {
    clock: String,
    weight: i128,
}

#[derive(Serialize)]
pub(super) struct Step {
    switch: String,
    basis: &'static str,
    count: i128,
    modulo: Option<i128>,
    clocks: Vec<Term>,
}

pub(super) fn steps(puzzle: &Puzzle, explanation: &Explanation) -> Vec<Step> {
    let rests_on_ending = match explanation.setting {
        Setting::Counts => explanation.ending.is_some(),
        Setting::NetCounts | Setting::States(_) | Setting::TooLarge => false,
    };
    let first = if rests_on_ending { "follows" } else { "forced" };
    let phases = [(first, &explanation.forced), ("chosen", &explanation.chosen), ("follows", &explanation.following)];
    let mut steps = Vec::new();
    for (basis, deductions) in phases {
        steps.extend(deductions.iter().map(|deduction| step(puzzle, basis, deduction)));
    }
    steps
}

fn step(puzzle: &Puzzle, basis: &'static str, Deduction { switch, reason, count }: &Deduction) -> Step {
    let clocks = &puzzle.clocks;
    let terms = match reason {
        Reason::LastToChange { sum, .. } => &sum.terms[..],
        Reason::Needless | Reason::Chosen => &[],
    };
    Step {
        switch: puzzle.switches.name(clocks, *switch).into_owned(),
        basis,
        count: count.times,
        modulo: (count.spacing != 0).then_some(count.spacing),
        clocks: terms.iter().map(|&(clock, weight)| Term { clock: clocks.name(clock).into_owned(), weight }).collect(),
    }
}
