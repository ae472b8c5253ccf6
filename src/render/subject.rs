//! What an output is about.

use crate::file::{Case, PuzzleFile};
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
    pub description: Option<String>,
    pub start: State,
    pub target: Target,
}

impl Challenge {
    pub fn new(start: State, target: Target) -> Self {
        Challenge { name: None, description: None, start, target }
    }

    pub fn of_case(case: &Case) -> Self {
        Challenge { name: Some(case.name().into()), ..Challenge::new(case.start().clone(), case.target().clone()) }
    }
}
