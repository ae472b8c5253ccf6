//! What checking a file found.

use crate::diagnostic::Diagnostic;
use crate::model::Outcome;

/// How an assertion fared, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
#[non_exhaustive]
pub struct Report {
    /// The worst verdict of any assertion. Warnings don't count.
    pub verdict: Verdict,
    /// Warnings, and an error with evidence for each assertion that didn't pass, in file order.
    /// Those of the cases are included.
    pub diagnostics: Vec<Diagnostic>,
    /// One for each case, in order.
    pub cases: Vec<CaseReport>,
}

/// How one `[[case]]` fared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CaseReport {
    /// The case's name.
    pub name: String,
    /// Whether it is as expected.
    pub verdict: Verdict,
    /// What solving it came to.
    pub outcome: Outcome,
    /// Why it didn't pass.
    pub diagnostic: Option<Diagnostic>,
}
