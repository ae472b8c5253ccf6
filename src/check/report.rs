//! What checking a file found.

use std::ops::Range;

use super::evidence::UNDECIDED;
use crate::diagnostic::{Diagnostic, Severity};
use crate::model::Outcome;
use crate::sort;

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

impl Verdict {
    pub(super) fn of(diagnostic: &Diagnostic) -> Self {
        match diagnostic.severity() {
            Severity::Warning | Severity::Note => Verdict::Passed,
            Severity::Error if diagnostic.code() == UNDECIDED => Verdict::Undecided,
            Severity::Error => Verdict::Failed,
        }
    }
}

/// A whole-number `expect` that is wrong, and the least cost that was proved.
#[derive(Clone, Debug)]
pub(super) struct Correction {
    pub span: Range<usize>,
    pub cost: u64,
}

/// The result of [`PuzzleFile::check`](crate::PuzzleFile::check).
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) cases: Vec<CaseReport>,
    /// In file order.
    pub(super) corrections: Vec<Correction>,
    pub(super) skipped: usize,
}

impl Report {
    /// `text`, which this is about, with the corrections of [`Check::corrects`](crate::Check::corrects) made; `None` if there are none.
    pub fn corrected(&self, text: &str) -> Option<String> {
        let mut mended = String::with_capacity(text.len());
        let mut copied = 0;
        for Correction { span, cost } in &self.corrections {
            mended += text.get(copied..span.start)?;
            mended += &cost.to_string();
            copied = span.end;
        }
        mended += text.get(copied..)?;
        (!self.corrections.is_empty()).then_some(mended)
    }

    pub(super) fn empty() -> Self {
        Report { diagnostics: Vec::new(), cases: Vec::new(), corrections: Vec::new(), skipped: 0 }
    }

    pub(super) fn in_file_order(mut self) -> Self {
        sort::by_key(&mut self.diagnostics, |diagnostic| diagnostic.span().map(|span| span.start));
        sort::by_key(&mut self.corrections, |correction| correction.span.start);
        self
    }

    /// The worst verdict of any assertion. Warnings and notes don't count.
    pub fn verdict(&self) -> Verdict {
        let occurs = |verdict: &Verdict| self.diagnostics.iter().any(|diagnostic| Verdict::of(diagnostic) == *verdict);
        [Verdict::Failed, Verdict::Undecided].into_iter().find(occurs).unwrap_or(Verdict::Passed)
    }

    /// Warnings, notes, and an error with evidence for each assertion that didn't pass, in file order.
    /// Those of the cases are included.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// One for each case, in order.
    pub fn cases(&self) -> &[CaseReport] {
        &self.cases
    }

    /// How many levels of level data were for other puzzles, and so are not among the cases.
    pub fn skipped(&self) -> usize {
        self.skipped
    }
}

/// How one `[[case]]` fared.
#[derive(Clone, Debug)]
pub struct CaseReport {
    pub(super) name: String,
    pub(super) outcome: Outcome,
    pub(super) faults: Vec<Diagnostic>,
}

impl CaseReport {
    /// The case's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is as expected.
    pub fn verdict(&self) -> Verdict {
        self.diagnostic().map_or(Verdict::Passed, Verdict::of)
    }

    /// What solving it came to.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The first of its [`CaseReport::faults`].
    pub fn diagnostic(&self) -> Option<&Diagnostic> {
        self.faults.first()
    }

    /// Every reason why it didn't pass: what failed, and then what is undecided.
    pub fn faults(&self) -> &[Diagnostic] {
        &self.faults
    }
}
