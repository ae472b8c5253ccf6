//! What `check` found in one file, in the form that all its outputs take.

pub mod github;
pub mod json;
pub mod junit;
pub mod text;

use super::diagnostic::severity_name;
use super::words::escaped;
use crate::{CaseReport, Diagnostic, Error, Report, Severity, Stop, Verdict};

/// How a file fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Everything was proved.
    Passed,
    /// A limit ended the work.
    Undecided,
    /// An assertion is false, or a warning was denied.
    Failed,
    /// It couldn't be read, or written.
    Invalid,
    /// Engines disagreed on it.
    Bug,
}

/// The result of checking one file, or of failing to read it.
pub struct Checked {
    /// What to call it.
    pub file: String,
    /// How it fared.
    pub status: Status,
    /// In the order of the file.
    pub findings: Vec<Diagnostic>,
    /// `None` if the file never got as far as its assertions.
    report: Option<Report>,
    denies_warnings: bool,
}

impl Checked {
    /// From what [`Check`](crate::Check) returned.
    pub fn new(file: &str, result: Result<Report, Error>, denies_warnings: bool) -> Self {
        let report = match result {
            Ok(report) => report,
            Err(error) => return Checked::of_error(file, error),
        };
        let findings = report.diagnostics().to_vec();
        let status = match report.verdict() {
            _ if denies_warnings && findings.iter().any(|finding| finding.severity() == Severity::Warning) => {
                Status::Failed
            }
            Verdict::Passed => Status::Passed,
            Verdict::Undecided => Status::Undecided,
            Verdict::Failed => Status::Failed,
        };
        Checked { file: file.into(), status, findings, report: Some(report), denies_warnings }
    }

    /// For a file whose reading or checking ended in an error.
    pub fn of_error(file: &str, error: Error) -> Self {
        match error {
            Error::Invalid(faults) => Checked::broken(file, Status::Invalid, faults),
            Error::Io(error) => Checked::invalid(file, "unreadable", error.to_string()),
            Error::Stopped(stop) => {
                let mut finding = Diagnostic::error("undecided", format!("this file could not be checked: {stop}"));
                if stop == Stop::Memory {
                    finding = finding.advise("raise --memory-limit, or split the file");
                }
                Checked::broken(file, Status::Undecided, vec![finding])
            }
            Error::Bug(details) => {
                let finding =
                    Diagnostic::error("bug", format!("this is a bug in clocksolve: {}", details.replace('\n', "; ")));
                Checked::broken(file, Status::Bug, vec![finding])
            }
        }
    }

    /// A file with a fault that the library never saw.
    pub fn invalid(file: &str, code: &'static str, message: String) -> Self {
        Checked::broken(file, Status::Invalid, vec![Diagnostic::error(code, message)])
    }

    fn broken(file: &str, status: Status, findings: Vec<Diagnostic>) -> Self {
        Checked { file: file.into(), status, findings, report: None, denies_warnings: false }
    }

    fn cases(&self) -> &[CaseReport] {
        self.report.as_ref().map_or(&[], Report::cases)
    }

    fn skipped(&self) -> usize {
        self.report.as_ref().map_or(0, Report::skipped)
    }

    fn fails_on(&self, finding: &Diagnostic) -> bool {
        match finding.severity() {
            Severity::Error => true,
            Severity::Warning => self.denies_warnings,
            Severity::Note => false,
        }
    }
}

/// `levels.csv:12`.
fn place(file: &str, finding: &Diagnostic) -> String {
    match finding.line() {
        Some(line) => format!("{}:{line}", escaped(file)),
        None => escaped(file),
    }
}

/// A finding for a log, in the manner of a compiler.
fn describe(file: &str, finding: &Diagnostic) -> String {
    format!("{}: {}: {}", place(file, finding), severity_name(finding.severity()), whole_text(finding))
}

/// The message, with its help on a second line.
fn whole_text(finding: &Diagnostic) -> String {
    match finding.help() {
        Some(help) => format!("{}\n{help}", finding.message()),
        None => finding.message().into(),
    }
}
