//! What `check` found in one file, as text for people.

use std::io::{self, Write};

use super::{Checked, Status};
use crate::render::diagnostic::severity_name;
use crate::render::style::{BAD, GOOD, UNSETTLED};
use crate::render::words::{counted, escaped};
use crate::{Severity, Verdict};

/// One line for the file, and one for each thing that a case didn't pass.
pub fn write_summary(out: &mut impl Write, checked: &Checked) -> io::Result<()> {
    let (word, style) = match checked.status {
        Status::Passed => ("ok", GOOD),
        Status::Undecided => ("undecided", UNSETTLED),
        Status::Invalid => ("invalid", BAD),
        Status::Failed | Status::Bug => ("FAILED", BAD),
    };
    let cases = checked.cases();
    let mut details = Vec::new();
    if !cases.is_empty() {
        let passed = cases.iter().filter(|case| case.verdict() == Verdict::Passed).count();
        details.push(format!("{passed} of {} passed", counted(cases.len(), "case")));
    }
    if checked.skipped() > 0 {
        details.push(format!("{} skipped", checked.skipped()));
    }
    let (updates, others): (Vec<_>, Vec<_>) = checked.findings.iter().partition(|finding| finding.code() == "updated");
    if !updates.is_empty() {
        details.push(format!("{} updated", updates.len()));
    }
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        match others.iter().filter(|finding| finding.severity() == severity).count() {
            0 => {}
            count => details.push(counted(count, severity_name(severity))),
        }
    }
    let details = if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
    writeln!(out, "{}: {style}{word}{style:#}{details}", escaped(&checked.file))?;
    for fault in cases.iter().flat_map(|case| case.faults()) {
        writeln!(out, "  {}", fault.message())?;
    }
    Ok(())
}
