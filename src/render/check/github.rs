//! Findings as workflow commands, which GitHub Actions shows on the lines of a change.

use super::Checked;
use crate::render::diagnostic::severity_name;
use crate::render::words::{counted, defused, escaped};
use crate::{Diagnostic, Severity};

/// GitHub shows so many annotations of each severity for a step, and drops the rest.
const MAX_ANNOTATIONS: usize = 10;
/// How many places the annotation for the rest names.
const MAX_PLACES: usize = 50;

/// For a whole run. Where there are too many, the last sums up the rest, which go to the log.
pub fn annotations(all: &[Checked]) -> String {
    let mut text = String::new();
    for (severity, command) in [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Note, "notice")]
    {
        let mut findings: Vec<(&str, &Diagnostic)> = Vec::new();
        for checked in all {
            let file = checked.file.strip_prefix("./").unwrap_or(&checked.file);
            findings.extend(checked.findings.iter().filter(|one| one.severity() == severity).map(|one| (file, one)));
        }
        let shown = if findings.len() > MAX_ANNOTATIONS { MAX_ANNOTATIONS - 1 } else { findings.len() };
        let (shown, rest) = findings.split_at(shown);
        for (file, finding) in shown {
            let mut properties = format!("file={}", escape_property(file));
            if let Some((line, column)) = finding.line().zip(finding.column()) {
                properties += &format!(",line={line},col={column}");
            }
            text += &format!(
                "::{command} {properties},title={}::{}\n",
                finding.code(),
                escape_data(&super::whole_text(finding))
            );
        }
        if !rest.is_empty() {
            text += &summary(command, severity, rest);
        }
    }
    text
}

fn summary(command: &str, severity: Severity, rest: &[(&str, &Diagnostic)]) -> String {
    let title = counted(rest.len(), &format!("more {}", severity_name(severity)));
    let places: Vec<String> = rest.iter().take(MAX_PLACES).map(|(file, finding)| super::place(file, finding)).collect();
    let ellipsis = if rest.len() > MAX_PLACES { ", …" } else { "" };
    let message = format!("{title}, listed in the log: {}{ellipsis}", places.join(", "));
    let mut text = format!("::{command} title={title}::{}\n", escape_data(&message));
    for (file, finding) in rest {
        text += &defused(&(super::describe(file, finding) + "\n"));
    }
    text
}

/// Without line breaks, users' text can't begin a command of its own.
fn escape_data(text: &str) -> String {
    escaped(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).replace("##[", "## [")
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}
