//! What a puzzle file holds, once it is read.

use std::ops::Range;

use super::case::{Case, Requirements};
use super::challenge::Challenge;
use super::lines::Lines;
use super::names;
use super::wiring::SwitchSpans;
use crate::diagnostic::{Diagnostic, Error, escaped, quoted};
use crate::model::{Puzzle, State, Target, Turn};

/// A puzzle file: the puzzle, with its target, levels and requirements.
#[derive(Clone, Debug)]
pub struct PuzzleFile {
    pub(super) name: Option<String>,
    pub(super) stem: Option<String>,
    pub(super) description: Option<String>,
    pub(super) puzzle: Puzzle,
    pub(super) target: Target,
    /// Where `target` or `targets` stands.
    pub(crate) target_span: Option<Range<usize>>,
    /// Where `avoid` stands.
    pub(crate) avoid_span: Option<Range<usize>>,
    pub(crate) start: Option<(State, Range<usize>)>,
    pub(crate) cases: Vec<Case>,
    pub(crate) requirements: Requirements,
    /// That of a switch which states none.
    pub(crate) turn: Turn,
    pub(crate) switch_spans: SwitchSpans,
    /// Where the clocks are declared.
    pub(crate) clocks_span: Range<usize>,
    /// The rows and columns of a `[grid]` that is a rectangle of plain cells with a named pattern.
    pub(crate) standard_board: Option<(usize, usize)>,
    pub(crate) lines: Lines,
}

impl PuzzleFile {
    /// The `name` key.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// What outputs call the puzzle: its name, or else [its file's stem](crate::ReadOptions::stem).
    pub fn title(&self) -> String {
        escaped(self.name().unwrap_or(self.stem()))
    }

    pub(crate) fn stem(&self) -> &str {
        self.stem.as_deref().unwrap_or("puzzle")
    }

    /// The `description` key.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// The clocks and switches.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The top-level `start`.
    pub fn start(&self) -> Option<&State> {
        self.start.as_ref().map(|(start, _)| start)
    }

    /// The top-level `target`, or else all clocks at position 0.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// The `[[case]]` tables, in order.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The top-level `start`, if there is one, and then the cases.
    pub fn challenges(&self) -> Vec<Challenge> {
        let start = self.start().map(|start| Challenge::new(start.clone(), self.target.clone()));
        start.into_iter().chain(self.cases.iter().map(Challenge::from)).collect()
    }

    /// The case with this name, in any letter case where that is unambiguous.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is none, with the nearest name.
    pub fn case(&self, name: &str) -> Result<&Case, Error> {
        let known: Vec<&str> = self.cases.iter().map(Case::name).collect();
        let Some(index) = names::find(name, &known) else {
            let fault = Diagnostic::error("unknown-case", format!("no case is called {}", quoted(name)));
            return Err(fault.suggest(name, &known).into());
        };
        Ok(&self.cases[index])
    }
}
