//! Errors, warnings and notes on standard error.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use clocksolve::render::diagnostic::render;
use clocksolve::render::words::{defused, escaped};
use clocksolve::{Diagnostic, Error, PuzzleFile};

use super::interrupt::awaiting;

const MAX_WARNINGS: usize = 5;
const STRONG: Style = Style::new().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();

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
    let _ = awaiting(|| writeln!(anstream::stderr(), "{}", defused(text)));
}

pub fn error(message: &str) {
    emit(&format!("{BAD}error{BAD:#}: {}", escaped(message)));
}

/// The one error of several lines.
pub fn bug(details: &str) {
    let command: Vec<_> = std::env::args_os().collect();
    let details: Vec<String> = details.lines().map(escaped).collect();
    let plea = "This is a bug in clocksolve. Please report it with this text and the puzzle file.";
    emit(&format!("{BAD}error{BAD:#}: {}\ncommand: {command:?}\n{plea}", details.join("\n")));
}

pub fn note(message: &str) {
    emit(&format!("{STRONG}note{STRONG:#}: {}", escaped(message)));
}

pub fn print(fault: &Diagnostic, origin: Option<&str>, text: Option<&str>) {
    emit(&render(fault, origin, text));
}

pub fn print_findings(findings: &[Diagnostic], origin: &str, text: Option<&str>) {
    findings.iter().for_each(|finding| emit(&render(finding, text.map(|_| origin), text)));
}

/// A slip in the wiring gets a right answer to the wrong puzzle, and players never run `check`.
pub fn warn_of_slips(file: &PuzzleFile, origin: &str, text: &str) {
    let warnings = file.warnings();
    print_findings(&warnings[..warnings.len().min(MAX_WARNINGS)], origin, Some(text));
    if warnings.len() > MAX_WARNINGS {
        note("`clocksolve check` shows more warnings");
    }
}
