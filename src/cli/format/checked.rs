//! What `check` found in one file, in the form that all its outputs take.

use std::io::{self, Write};
use std::ops::Range;

use clocksolve::{CaseReport, Diagnostic, Severity, Verdict};
use serde::Serialize;

use super::style::{BAD, GOOD, UNSETTLED};
use super::words::counted;
use crate::cli::exit::Exit;

/// A diagnostic of the library, or a fault that it never saw, such as a missing file.
#[derive(Clone, PartialEq, Serialize)]
pub struct Finding {
    pub severity: &'static str,
    pub code: String,
    pub message: String,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub help: Option<String>,
    #[serde(skip)]
    pub span: Option<Range<usize>>,
}

impl From<&Diagnostic> for Finding {
    fn from(diagnostic: &Diagnostic) -> Self {
        Finding {
            severity: if diagnostic.severity() == Severity::Warning { "warning" } else { "error" },
            code: diagnostic.code().into(),
            message: diagnostic.message().into(),
            line: diagnostic.line(),
            column: diagnostic.column(),
            help: diagnostic.help().map(String::from),
            span: diagnostic.span(),
        }
    }
}

impl Finding {
    pub fn plain(code: &str, message: String) -> Self {
        Finding { severity: "error", code: code.into(), message, line: None, column: None, help: None, span: None }
    }

    pub fn is_warning(&self) -> bool {
        self.severity == "warning"
    }

    /// The message, with its help on a second line.
    pub fn whole_text(&self) -> String {
        self.help.iter().fold(self.message.clone(), |text, help| text + "\n" + help)
    }
}

pub struct Checked {
    pub file: String,
    pub exit: Exit,
    pub denies_warnings: bool,
    pub findings: Vec<Finding>,
    pub cases: Vec<CaseReport>,
}

impl Checked {
    /// A file that never got as far as its assertions.
    pub fn broken(file: String, exit: Exit, findings: Vec<Finding>) -> Self {
        Checked { file, exit, denies_warnings: false, findings, cases: Vec::new() }
    }

    /// One line for the file, and one for each case that didn't pass.
    pub fn write_summary(&self, out: &mut impl Write) -> io::Result<()> {
        let (word, style) = match self.exit {
            Exit::Done => ("ok", GOOD),
            Exit::Stopped => ("undecided", UNSETTLED),
            Exit::BadInput => ("invalid", BAD),
            _ => ("FAILED", BAD),
        };
        let warnings = self.findings.iter().filter(|finding| finding.is_warning()).count();
        let passed = self.cases.iter().filter(|case| case.verdict() == Verdict::Passed).count();
        let details = [
            (self.cases.len(), format!("{passed} of {} passed", counted(self.cases.len(), "case"))),
            (self.findings.len() - warnings, counted(self.findings.len() - warnings, "error")),
            (warnings, counted(warnings, "warning")),
        ];
        let details: Vec<String> = details.into_iter().filter(|detail| detail.0 > 0).map(|detail| detail.1).collect();
        let details = if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
        writeln!(out, "{}: {style}{word}{style:#}{details}", self.file)?;
        self.cases
            .iter()
            .flat_map(|case| case.diagnostic())
            .try_for_each(|fault| writeln!(out, "  {}", fault.message()))
    }
}
