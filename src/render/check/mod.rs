//! What `check` found in one file, in the form that all its outputs take.

pub mod github;
pub mod json;
pub mod junit;
pub mod text;

use super::diagnostic::Finding;
use crate::CaseReport;

/// How a file fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    /// A limit ended the work.
    Undecided,
    Failed,
    /// It couldn't be read.
    Invalid,
    /// Engines disagreed on it.
    Bug,
}

pub struct Checked {
    pub file: String,
    pub status: Status,
    pub denies_warnings: bool,
    pub findings: Vec<Finding>,
    pub cases: Vec<CaseReport>,
}

impl Checked {
    /// A file that never got as far as its assertions.
    pub fn broken(file: String, status: Status, findings: Vec<Finding>) -> Self {
        Checked { file, status, denies_warnings: false, findings, cases: Vec::new() }
    }
}
