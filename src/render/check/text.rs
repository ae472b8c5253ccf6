//! What `check` found in one file, as text for people.

use std::io::{self, Write};

use super::{Checked, Status};
use crate::Verdict;
use crate::render::style::{BAD, GOOD, UNSETTLED};
use crate::render::words::counted;

/// One line for the file, and one for each case that didn't pass.
pub fn write_summary(out: &mut impl Write, checked: &Checked) -> io::Result<()> {
    let (word, style) = match checked.status {
        Status::Passed => ("ok", GOOD),
        Status::Undecided => ("undecided", UNSETTLED),
        Status::Invalid => ("invalid", BAD),
        Status::Failed | Status::Bug => ("FAILED", BAD),
    };
    let warnings = checked.findings.iter().filter(|finding| finding.is_warning()).count();
    let passed = checked.cases.iter().filter(|case| case.verdict() == Verdict::Passed).count();
    let details = [
        (checked.cases.len(), format!("{passed} of {} passed", counted(checked.cases.len(), "case"))),
        (checked.findings.len() - warnings, counted(checked.findings.len() - warnings, "error")),
        (warnings, counted(warnings, "warning")),
    ];
    let details: Vec<String> = details.into_iter().filter(|detail| detail.0 > 0).map(|detail| detail.1).collect();
    let details = if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
    writeln!(out, "{}: {style}{word}{style:#}{details}", checked.file)?;
    checked.cases.iter().flat_map(|case| case.diagnostic()).try_for_each(|fault| writeln!(out, "  {}", fault.message()))
}
