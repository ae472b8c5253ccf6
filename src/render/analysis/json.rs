//! An analysis as JSON.

use serde::Serialize;

use crate::render::json::Certificate;
use crate::{Count, Puzzle};

#[derive(Serialize)]
pub struct Analysis<'a> {
    states: String,
    solvable_states: Option<String>,
    quiet_patterns: Option<String>,
    always_solvable: Option<bool>,
    parts: usize,
    worst_case: Option<u64>,
    hardest_start: Option<String>,
    histogram: Option<Vec<String>>,
    quiet_basis: Option<&'a [Vec<i64>]>,
    invariants: Option<Vec<Certificate<'a>>>,
}

impl<'a> Analysis<'a> {
    pub fn new(puzzle: &Puzzle, analysis: &'a crate::Analysis) -> Self {
        Analysis {
            states: analysis.states().to_string(),
            solvable_states: analysis.solvable_states().map(Count::to_string),
            quiet_patterns: analysis.quiet_patterns().map(Count::to_string),
            always_solvable: analysis.always_solvable(),
            parts: analysis.parts(),
            worst_case: analysis.worst_case(),
            hardest_start: analysis.hardest_start().map(|start| puzzle.format_state(start)),
            histogram: analysis.histogram().map(|counts| counts.iter().map(Count::to_string).collect()),
            quiet_basis: analysis.quiet_basis(),
            invariants: analysis.invariants().map(|all| all.iter().map(Certificate::from).collect()),
        }
    }
}
