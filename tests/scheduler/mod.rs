//! The default strategy: with no limit set it never gives up, whatever the starts before.

mod allowances;
mod drawn;
mod stats;

use clocksolve::{Answer, Outcome, PuzzleFile, Solver};

use crate::support::parse;

fn solve(file: &PuzzleFile) -> Answer {
    Solver::new(file.puzzle()).solve(file.start().unwrap(), file.target()).unwrap()
}

/// An answer as `batch` writes it.
fn line(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Solved(solution) => solution.cost().to_string(),
        Outcome::Unsolvable(_) => "-1".into(),
        _ => "?".into(),
    }
}
