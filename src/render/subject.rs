//! What an output is about.

use crate::file::PuzzleFile;
use crate::model::{State, Target};

/// A puzzle file, and what to call it: its `name`, or else what the front end knows it by.
pub struct Titled {
    pub file: PuzzleFile,
    pub title: String,
}

/// One start and its target.
#[derive(Clone)]
pub struct Challenge {
    /// Only a case has one.
    pub name: Option<String>,
    pub start: State,
    pub target: Target,
}
