//! What `check` found in one file, as JSON.

use serde::Serialize;

use super::{Checked, Status};
use crate::diagnostic::Diagnostic;
use crate::render::json::outcome_name;
use crate::{Solution, Stop, Verdict};

#[derive(Serialize)]
struct Case<'a> {
    name: &'a str,
    ok: bool,
    status: &'static str,
    cost: Option<u64>,
}

/// The fields of `check`.
#[derive(Serialize)]
pub struct Check<'a> {
    file: &'a str,
    ok: bool,
    diagnostics: &'a [Diagnostic],
    cases: Vec<Case<'a>>,
    skipped: usize,
}

impl<'a> Check<'a> {
    /// For one file.
    pub fn new(checked: &'a Checked) -> Self {
        let cases = checked.cases().iter().map(|case| Case {
            name: case.name(),
            ok: case.verdict() == Verdict::Passed,
            status: match case.outcome().stop() {
                // No limit stopped it: a solution decided the case, so the least cost was not waited for.
                Some(Stop::Work) => "solvable",
                Some(Stop::Time | Stop::Memory | Stop::Interrupted) | None => outcome_name(case.outcome()),
            },
            cost: case.outcome().best().map(Solution::cost),
        });
        Check {
            file: &checked.file,
            ok: checked.status == Status::Passed,
            diagnostics: &checked.findings,
            cases: cases.collect(),
            skipped: checked.skipped(),
        }
    }
}
