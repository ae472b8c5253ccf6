//! Which field of level data holds which part of a level.

use crate::diagnostic::{Diagnostic, quoted};

const MOST_LISTED: usize = 50;

/// The names of the fields that hold each part of a level. `None` is the usual name.
#[derive(Clone, Debug, Default)]
pub struct FieldNames {
    /// Usually `start`.
    pub start: Option<String>,
    /// Usually `expect`. Empty if levels need only be solvable.
    pub expect: Option<String>,
    /// Usually `name`, which may be missing.
    pub name: Option<String>,
    /// It has no usual name: levels then have the puzzle's target.
    pub target: Option<String>,
    /// Usually `puzzle`. It is looked for only if it is given, or there are several puzzles.
    pub puzzle: Option<String>,
}

/// One thing for each field of a level.
#[derive(Clone, Copy, Default)]
pub(super) struct PerField<T> {
    pub start: T,
    pub expect: T,
    pub name: T,
    pub target: T,
    pub puzzle: T,
}

impl<T> PerField<T> {
    pub fn each(&self) -> [&T; 5] {
        [&self.start, &self.expect, &self.name, &self.target, &self.puzzle]
    }

    pub fn map<U>(&self, map: impl FnMut(&T) -> U) -> PerField<U> {
        let [start, expect, name, target, puzzle] = self.each().map(map);
        PerField { start, expect, name, target, puzzle }
    }
}

impl FieldNames {
    /// Empty for a part that isn't looked for.
    pub(super) fn wanted(&self) -> PerField<&str> {
        PerField {
            start: self.start.as_deref().unwrap_or("start"),
            expect: self.expect.as_deref().unwrap_or("expect"),
            name: self.name.as_deref().unwrap_or("name"),
            target: self.target.as_deref().unwrap_or(""),
            puzzle: self.puzzle.as_deref().unwrap_or(""),
        }
    }

    /// Fails unless the data, whose `fields` these are, has all that is needed. `has` tells whether
    /// it has a field.
    pub(super) fn check_found(&self, has: impl Fn(&str) -> bool, fields: &[&str]) -> Result<(), Diagnostic> {
        let wanted = self.wanted();
        // Another field may well hold the costs, which must not go unchecked without a word.
        let has_other_fields = fields.len() > wanted.each().into_iter().filter(|field| has(field)).count();
        let needs = [
            (wanted.start, true, "--start-field"),
            (
                wanted.expect,
                self.expect.is_some() || has_other_fields,
                "--expect-field, or give that '' if levels need only be solvable",
            ),
            (wanted.name, self.name.is_some(), "--name-field"),
            (wanted.target, true, "--target-field"),
            (wanted.puzzle, true, "--puzzle-field, so that each level says which puzzle it is of"),
        ];
        let missing = needs.into_iter().find(|&(field, is_needed, _)| is_needed && !field.is_empty() && !has(field));
        let Some((field, _, option)) = missing else { return Ok(()) };
        let listed: Vec<String> = fields.iter().take(MOST_LISTED).map(|field| quoted(field)).collect();
        let message = format!("there is no field {}; the fields are {}", quoted(field), listed.join(", "));
        Err(Diagnostic::error("missing-field", message).advise(format!("name the right one with {option}")))
    }
}
