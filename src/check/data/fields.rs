//! Which field of level data holds which part of a level.

use crate::diagnostic::{Diagnostic, quoted};
use crate::table::{check_no_target, check_spelling};

const MAX_LISTED: usize = 50;

/// The names of the fields that hold each part of a level. `None` is the usual name, and an empty
/// name says that there is no such field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FieldNames {
    /// Usually `start`.
    pub start: Option<String>,
    /// Usually `expect`. Without it, levels need only be solvable.
    pub expect: Option<String>,
    /// Usually `name`, which may be missing.
    pub name: Option<String>,
    /// Usually `target`, which may be missing.
    pub target: Option<String>,
    /// Usually `puzzle`, which may be missing if there is just one puzzle.
    pub puzzle: Option<String>,
    /// Usually `unique`, which may be missing.
    pub unique: Option<String>,
    /// Usually `solution`, which may be missing.
    pub solution: Option<String>,
    /// Usually `needs_every_switch`, which may be missing.
    pub needs_every_switch: Option<String>,
}

/// One thing for each field of a level.
#[derive(Clone, Copy, Default)]
pub(super) struct PerField<T> {
    pub start: T,
    pub expect: T,
    pub name: T,
    pub target: T,
    pub puzzle: T,
    pub unique: T,
    pub solution: T,
    pub needs_every_switch: T,
}

impl<T> PerField<T> {
    pub fn each(&self) -> [&T; 8] {
        [
            &self.start,
            &self.expect,
            &self.name,
            &self.target,
            &self.puzzle,
            &self.unique,
            &self.solution,
            &self.needs_every_switch,
        ]
    }

    pub fn from_each([start, expect, name, target, puzzle, unique, solution, needs_every_switch]: [T; 8]) -> Self {
        PerField { start, expect, name, target, puzzle, unique, solution, needs_every_switch }
    }

    pub fn map<U>(&self, map: impl FnMut(&T) -> U) -> PerField<U> {
        PerField::from_each(self.each().map(map))
    }

    pub fn try_map<U>(&self, map: impl FnMut(&T) -> Result<U, Diagnostic>) -> Result<PerField<U>, Diagnostic> {
        let [start, expect, name, target, puzzle, unique, solution, needs_every_switch] = self.each().map(map);
        Ok(PerField::from_each([start?, expect?, name?, target?, puzzle?, unique?, solution?, needs_every_switch?]))
    }
}

impl FieldNames {
    /// Empty for a part that isn't looked for.
    pub(super) fn wanted(&self) -> PerField<&str> {
        // With `--expect-field target` or `target.moves`, say, that field is not the target too.
        let given = [
            &self.start,
            &self.expect,
            &self.name,
            &self.target,
            &self.puzzle,
            &self.unique,
            &self.solution,
            &self.needs_every_switch,
        ];
        let outer_names = given.into_iter().flatten().filter_map(|path| path.split('.').next());
        let is_taken = |usual: &str| outer_names.clone().any(|name| name.eq_ignore_ascii_case(usual));
        let if_free = |usual| if is_taken(usual) { "" } else { usual };
        PerField {
            start: self.start.as_deref().unwrap_or("start"),
            expect: self.expect.as_deref().unwrap_or("expect"),
            name: self.name.as_deref().unwrap_or("name"),
            target: self.target.as_deref().unwrap_or(if_free("target")),
            puzzle: self.puzzle.as_deref().unwrap_or(if_free("puzzle")),
            unique: self.unique.as_deref().unwrap_or(if_free("unique")),
            solution: self.solution.as_deref().unwrap_or(if_free("solution")),
            needs_every_switch: self.needs_every_switch.as_deref().unwrap_or(if_free("needs_every_switch")),
        }
    }

    /// A field that was not `found` may be missing. But it would change what a level means, so it must not be
    /// among the data's `fields` under another name.
    pub(super) fn check_near_misses(&self, found: PerField<bool>, fields: &[&str]) -> Result<(), Diagnostic> {
        let wanted = self.wanted();
        let is_read = |field: &str| {
            let leads_to = |path: &&str| path.split('.').next().is_some_and(|outer| outer.eq_ignore_ascii_case(field));
            wanted.each().into_iter().any(|path| path.eq_ignore_ascii_case(field) || leads_to(path))
        };
        // A level's number of `solutions` is no slip for `solution`.
        let is_suspect = |field: &&str| !is_read(field) && !field.eq_ignore_ascii_case("solutions");
        let unread: Vec<&str> = fields.iter().copied().filter(is_suspect).collect();
        if !found.target && self.target.is_none() {
            let help = "name it with --target-field, or give that '' if levels have no targets of their own";
            check_no_target(&unread).map_err(|fault| fault.advise(help))?;
        }
        let found = PerField { start: true, name: true, ..found };
        for (field, is_found) in wanted.each().into_iter().zip(found.each()) {
            if !is_found && !field.is_empty() {
                check_spelling(field, &unread)?;
            }
        }
        Ok(())
    }

    /// Fails unless all that is needed was `found` in the data, whose `fields` these are. One that
    /// isn't read may well hold the costs, which must not go unchecked without a word.
    pub(super) fn check_found(
        &self,
        found: PerField<bool>,
        has_unread: bool,
        fields: &[&str],
    ) -> Result<(), Diagnostic> {
        let wanted = self.wanted();
        let needs = [
            (wanted.start, !found.start, "--start-field"),
            (
                wanted.expect,
                !found.expect && (self.expect.is_some() || has_unread),
                "--expect-field, or give that '' if levels need only be solvable",
            ),
            (wanted.name, !found.name && self.name.is_some(), "--name-field"),
            (wanted.target, !found.target && self.target.is_some(), "--target-field"),
            (wanted.unique, !found.unique && self.unique.is_some(), "--unique-field"),
            (wanted.solution, !found.solution && self.solution.is_some(), "--solution-field"),
            (
                wanted.needs_every_switch,
                !found.needs_every_switch && self.needs_every_switch.is_some(),
                "--needs-every-switch-field",
            ),
            (
                wanted.puzzle,
                !found.puzzle && self.puzzle.is_some(),
                "--puzzle-field, so that each level says which puzzle it is of",
            ),
        ];
        let missing = needs.into_iter().find(|&(field, is_missing, _)| is_missing && !field.is_empty());
        let Some((field, _, option)) = missing else { return Ok(()) };
        let listed: Vec<String> = fields.iter().take(MAX_LISTED).map(|field| quoted(field)).collect();
        let message = format!("there is no field {}; the fields are {}", quoted(field), listed.join(", "));
        Err(Diagnostic::error("missing-field", message).advise(format!("name the right one with {option}")))
    }
}
