//! What `check` found in one file, as JSON.

use serde::Serialize;

use super::{Checked, Status};
use crate::diagnostic::Diagnostic;
use crate::render::json::outcome_name;
use crate::{Solution, Verdict};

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
            status: outcome_name(case.outcome()),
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
