//! Finds levels and exports wherever they are in JSON, so that no second list of them goes unchecked.

use serde_json::value::RawValue;

use super::fields::{FieldNames, PerField};
use super::object::{Object, cell, items};
use crate::diagnostic::{Diagnostic, span_in};
use crate::file::Notation;
use crate::table::{Cell, bad_input, is_misspelt};

/// Deeper than any game nests its levels. Each step down reads its text once more.
const MAX_DEPTH: usize = 32;

/// What the objects around a value say of the levels in it.
#[derive(Clone, Default)]
pub(super) struct Surroundings<'t> {
    /// The nearest `target`, `puzzle`, `unique` and `needs_every_switch`.
    pub defaults: PerField<Option<&'t RawValue>>,
    /// The keys that may be meant as one of those.
    pub near_misses: Vec<String>,
    /// The index of the puzzle, in an export.
    pub exported: Option<usize>,
    is_in_level: bool,
}

impl Surroundings<'_> {
    pub fn of_export(puzzle: usize) -> Self {
        Surroundings { exported: Some(puzzle), ..Surroundings::default() }
    }
}

pub(super) struct Finder<'a> {
    text: &'a str,
    fields: &'a FieldNames,
    wanted: PerField<&'a str>,
    notations: &'a [Notation<'a>],
    pub levels: Vec<(&'a RawValue, Surroundings<'a>)>,
    pub exports: Vec<Object<'a>>,
}

impl<'a> Finder<'a> {
    pub fn new(text: &'a str, fields: &'a FieldNames, notations: &'a [Notation<'a>]) -> Self {
        Finder { text, fields, wanted: fields.wanted(), notations, levels: Vec::new(), exports: Vec::new() }
    }

    /// `is_listed` says that `value` stands where levels do. It then counts as one, however faulty,
    /// unless it holds others.
    pub fn gather(
        &mut self,
        value: &'a RawValue,
        is_listed: bool,
        depth: usize,
        around: &Surroundings<'a>,
    ) -> Result<(), Diagnostic> {
        if depth > MAX_DEPTH {
            return Err(bad_input("this is nested too deeply").at(span_in(self.text, value.get())));
        }
        if let Some(items) = items(value) {
            let is_level = |item: &&'a RawValue| {
                Object::new(self.text, item).is_some_and(|item| self.looks_like_level(&item, around))
            };
            let is_listed = is_listed || items.iter().any(is_level);
            return items.into_iter().try_for_each(|item| self.gather(item, is_listed, depth + 1, around));
        }
        let Some(object) = Object::new(self.text, value) else {
            self.levels.extend(is_listed.then(|| (value, around.clone())));
            return Ok(());
        };
        if ["schema", "clocks", "levels"].into_iter().all(|key| object.get(key).is_some()) {
            self.exports.push(object);
            return Ok(());
        }
        let found = (self.levels.len(), self.exports.len());
        let lists: Vec<&str> =
            object.entries.iter().filter(|(_, value)| is_list_of_objects(value)).map(|(key, _)| &**key).collect();
        let has_levels = lists.iter().any(|key| key.eq_ignore_ascii_case("levels"));
        let has_start = object.field(self.wanted.start)?.is_some();
        let may_be_level = is_listed || self.looks_like_level(&object, around);
        let is_level = may_be_level && has_start && !has_levels;
        if is_level {
            self.levels.push((value, around.clone()));
        }
        let mut inner_values = object.entries.iter().filter(|(_, inner)| inner.get().contains('{')).peekable();
        if inner_values.peek().is_some() {
            let inside = self.inside(&object, is_level, around)?;
            for (key, inner) in inner_values {
                let is_only_list = depth == 0 && !has_start && lists == [key];
                let is_listed = is_only_list || (has_levels && key.eq_ignore_ascii_case("levels"));
                self.gather(inner, is_listed, depth + 1, &inside)?;
            }
        }
        let is_empty_pack = object.get("levels").is_some_and(|list| items(list).is_some_and(|items| items.is_empty()));
        if may_be_level && found == (self.levels.len(), self.exports.len()) && !is_empty_pack {
            self.levels.push((value, around.clone()));
        }
        Ok(())
    }

    /// The surroundings of the values of `object`.
    fn inside(
        &self,
        object: &Object<'a>,
        is_level: bool,
        around: &Surroundings<'a>,
    ) -> Result<Surroundings<'a>, Diagnostic> {
        let mut inside = around.clone();
        inside.is_in_level |= is_level;
        let defaults = &mut inside.defaults;
        defaults.target = object.field(self.wanted.target)?.or(defaults.target);
        defaults.unique = object.field(self.wanted.unique)?.or(defaults.unique);
        defaults.needs_every_switch = object.field(self.wanted.needs_every_switch)?.or(defaults.needs_every_switch);
        // An object under `puzzle` describes one, or holds its levels.
        let name = object.field(self.wanted.puzzle)?.filter(|name| !name.get().starts_with(['{', '[']));
        defaults.puzzle = name.or(defaults.puzzle);
        for (key, value) in &object.entries {
            let may_be_default = key == "targets" || !is_list_of_objects(value) && key != "puzzles";
            let found = PerField { expect: true, solution: true, ..PerField::default() };
            if may_be_default && self.fields.check_near_misses(found, &[key]).is_err() {
                inside.near_misses.push(key.clone());
            }
        }
        Ok(inside)
    }

    /// Other things have a `start` too, such as a tune, or a cost. So it takes two of a start, a cost and a state.
    fn looks_like_level(&self, object: &Object, around: &Surroundings) -> bool {
        let resembles_state = |cell: Cell| self.notations.iter().any(|notation| cell.resembles_state(notation));
        let is_state = |value: &RawValue| cell(self.text, value).is_some_and(resembles_state);
        let has_expect = !matches!(object.field(self.wanted.expect), Ok(None));
        if let Ok(Some(start)) = object.field(self.wanted.start) {
            return has_expect || is_state(start);
        }
        // A level's solution may well have a cost, and presses that look like a state.
        object.entries.iter().any(|(key, value)| match is_misspelt(key, self.wanted.start) {
            true => has_expect || is_state(value),
            false => has_expect && !around.is_in_level && is_state(value),
        })
    }
}

fn is_list_of_objects(value: &RawValue) -> bool {
    value.get().strip_prefix('[').is_some_and(|items| items.trim_start().starts_with('{'))
}
