//! What checking a file found.

use crate::diagnostic::Diagnostic;
use crate::model::Outcome;

/// How an assertion fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It was proved to hold.
    Passed,
    /// A limit ended the work before it was proved or refuted.
    Undecided,
    /// It was proved not to hold.
    Failed,
}

/// The result of [`PuzzleFile::check`](crate::PuzzleFile::check).
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) verdict: Verdict,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) cases: Vec<CaseReport>,
}

impl Report {
    /// The worst verdict of any assertion. Warnings don't count.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Warnings, and an error with evidence for each assertion that didn't pass, in file order.
    /// Those of the cases are included.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// One for each case, in order.
    pub fn cases(&self) -> &[CaseReport] {
        &self.cases
    }
}

/// How one `[[case]]` fared.
#[derive(Clone, Debug)]
pub struct CaseReport {
    pub(super) name: String,
    pub(super) verdict: Verdict,
    pub(super) outcome: Outcome,
    pub(super) diagnostic: Option<Diagnostic>,
}

impl CaseReport {
    /// The case's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is as expected.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// What solving it came to.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// Why it didn't pass.
    pub fn diagnostic(&self) -> Option<&Diagnostic> {
        self.diagnostic.as_ref()
    }
}
