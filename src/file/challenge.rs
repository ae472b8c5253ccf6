//! A start to work on, whether a file or a user gave it.

use super::case::Case;
use crate::model::{State, Target};

/// One start and its target.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Challenge {
    /// Only a case has one.
    pub name: Option<String>,
    /// A case's `description`.
    pub description: Option<String>,
    /// Where the clocks begin.
    pub start: State,
    /// Where they are to end.
    pub target: Target,
}

impl Challenge {
    /// One that is no case.
    pub fn new(start: State, target: Target) -> Self {
        Challenge { name: None, description: None, start, target }
    }
}

impl From<&Case> for Challenge {
    fn from(case: &Case) -> Self {
        Challenge {
            name: Some(case.name().into()),
            description: case.description().map(String::from),
            start: case.start().clone(),
            target: case.target().clone(),
        }
    }
}
