//! What an output is about.

use crate::budget::Stop;
use crate::file::{Case, PuzzleFile};
use crate::model::{Outcome, Solution, State, Target};
use crate::solve::Answer;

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
        Challenge {
            name: Some(case.name().into()),
            description: case.description().map(String::from),
            start: case.start().clone(),
            target: case.target().clone(),
        }
    }
}

/// The solution that stands for an answer: the first that was listed, or else the best known.
pub fn shown_solution(answer: &Answer) -> Option<&Solution> {
    answer.solutions().first().or(answer.outcome().best())
}

/// The kinds of [`Outcome`], as an enum that a front end in another crate can match in full.
#[derive(Clone, Copy)]
pub enum OutcomeKind {
    Solved,
    Unsolvable,
    Stopped(Stop),
}

impl From<&Outcome> for OutcomeKind {
    fn from(outcome: &Outcome) -> Self {
        match outcome {
            Outcome::Solved(_) => OutcomeKind::Solved,
            Outcome::Unsolvable(_) => OutcomeKind::Unsolvable,
            Outcome::Stopped(unproved) => OutcomeKind::Stopped(unproved.reason()),
        }
    }
}
