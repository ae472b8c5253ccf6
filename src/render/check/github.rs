//! Findings as workflow commands, which GitHub Actions shows on the lines of a change.

use super::Checked;
use crate::render::diagnostic::severity_name;

/// Without line breaks, users' text can't begin a command of its own.
fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}

pub fn annotations(checked: &Checked) -> String {
    let file = escape_property(checked.file.strip_prefix("./").unwrap_or(&checked.file));
    let lines = checked.findings.iter().map(|finding| {
        let place = finding
            .line
            .zip(finding.column)
            .map_or(String::new(), |(line, column)| format!(",line={line},col={column}"));
        format!(
            "::{} file={file}{place},title={}::{}\n",
            severity_name(finding.severity),
            finding.code,
            escape_data(&finding.whole_text())
        )
    });
    lines.collect()
}
