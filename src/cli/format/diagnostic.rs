//! Errors and notes on standard error, with the spot marked in their source.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use clocksolve::{Diagnostic, Error};

use super::checked::Finding;
use super::style::{BAD, STRONG};

/// A longer line is not shown, only its number.
const LONGEST_LINE: usize = 1 << 14;

/// Diagnostics, with the input that they are about.
#[derive(Debug, thiserror::Error)]
#[error("{origin} is invalid")]
pub struct Located {
    origin: String,
    text: Option<String>,
    faults: Vec<Diagnostic>,
}

impl Located {
    pub fn wrap(error: Error, origin: &str, text: Option<String>) -> anyhow::Error {
        match error {
            Error::Invalid(faults) => Located { origin: origin.into(), text, faults }.into(),
            other => other.into(),
        }
    }

    pub fn print(&self) {
        for fault in &self.faults {
            let is_placed = self.text.is_some() || fault.line().is_some();
            print(fault, is_placed.then_some(&self.origin), self.text.as_deref());
        }
    }
}

/// There is nowhere left to report a failure to write here.
fn emit(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn error(message: &str) {
    emit(&format!("{BAD}error{BAD:#}: {message}"));
}

pub fn note(message: &str) {
    emit(&format!("{STRONG}note{STRONG:#}: {message}"));
}

pub fn print(fault: &Diagnostic, origin: Option<&str>, text: Option<&str>) {
    emit(&render(&fault.into(), origin, text));
}

pub fn print_findings(findings: &[Finding], origin: &str, text: Option<&str>) {
    findings.iter().for_each(|finding| emit(&render(finding, text.map(|_| origin), text)));
}

/// The line that a finding is about, and the part of it to mark.
fn excerpt<'t>(finding: &Finding, text: &'t str) -> Option<(&'t str, std::ops::Range<usize>)> {
    // A fault of the whole file has no spot to mark.
    let span = finding.span.clone().filter(|span| *span != (0..0))?;
    let start = text.get(..span.start)?.rfind('\n').map_or(0, |before| before + 1);
    let line = text[start..].lines().next().filter(|line| line.len() <= LONGEST_LINE)?;
    Some((line, (span.start - start).min(line.len())..(span.end - start).min(line.len())))
}

fn render(finding: &Finding, origin: Option<&str>, text: Option<&str>) -> String {
    let level = if finding.is_warning() { Level::WARNING } else { Level::ERROR };
    // Streamed input is gone by now, so its line's number goes into the message.
    let line = finding.line.filter(|_| text.is_none()).map_or(String::new(), |line| format!("line {line}: "));
    let group = Group::with_title(level.primary_title(line + &finding.message).id(&finding.code));
    let group = match (text.and_then(|text| excerpt(finding, text)), finding.line.zip(finding.column)) {
        (Some((line, span)), _) => {
            let snippet = Snippet::source(line).line_start(finding.line.unwrap_or(1)).path(origin);
            group.element(snippet.annotation(AnnotationKind::Primary.span(span)))
        }
        (None, Some((line, column))) => {
            group.elements(origin.map(|path| Origin::path(path).line(line).char_column(column)))
        }
        (None, None) => group.elements(origin.map(Origin::path)),
    };
    let group = group.elements(finding.help.iter().map(|help| Level::HELP.message(help)));
    Renderer::styled().render(&[group]) + "\n"
}
