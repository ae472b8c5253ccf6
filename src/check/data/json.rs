//! Level data as JSON objects: in arrays, one after another, inside other objects, or in the puzzles
//! of an export.

use std::collections::BTreeSet;

use serde_json::value::RawValue;

use super::collect::{Collector, Exported, Record};
use super::expect::expectation;
use super::export;
use super::fields::{FieldNames, PerField};
use super::object::{Object, cell, cost_cell, items};
use crate::diagnostic::{Diagnostic, quoted, span_in};
use crate::file::{Notation, PuzzleFile, matching};
use crate::table::{Cell, bad_input, check_spelling, is_misspelt};

/// Deeper than any game nests its levels. Each step down reads its text once more.
const MAX_DEPTH: usize = 32;

/// A level, and in an export the index of its puzzle.
type Written<'t> = (&'t RawValue, Option<usize>);

pub(super) fn read(
    text: &str,
    mut fields: FieldNames,
    export_now: &dyn Fn(&PuzzleFile) -> Vec<u8>,
    collector: &mut Collector,
) -> Result<(), Diagnostic> {
    let mut values = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(|error| Diagnostic::not_json(&error).on_line(error.line(), error.column().max(1)))?;
        values.extend(items(value).unwrap_or_else(|| vec![value]));
    }
    let mut levels = Vec::new();
    let exports: Option<Vec<Object>> = values.iter().map(|value| Object::new(text, value).filter(is_export)).collect();
    if let Some(exports) = exports {
        for export in &exports {
            levels.extend(exported_levels(text, export, exports.len() == 1, export_now, collector)?);
        }
        // An export says itself what its fields are, and has no costs if it was made without solutions.
        let has_costs = levels.iter().filter_map(|(level, _)| Object::new(text, level)?.get("cost")).next().is_some();
        fields.expect.get_or_insert_with(|| if has_costs { "cost" } else { "" }.into());
        fields.target.take_if(|name| name == "target");
        fields.puzzle = Some(String::new());
    } else {
        let finder = Finder { text, wanted: fields.wanted(), notations: collector.notations };
        for value in values {
            finder.gather(value, true, 0, &mut levels)?;
        }
    }
    read_levels(text, &levels, &fields, collector)
}

fn is_export(object: &Object) -> bool {
    ["schema", "clocks", "levels"].into_iter().all(|key| object.get(key).is_some())
}

/// The levels of one exported puzzle, unless they are skipped. A difference from its file is a finding.
fn exported_levels<'t>(
    text: &'t str,
    export: &Object<'t>,
    is_alone: bool,
    export_now: &dyn Fn(&PuzzleFile) -> Vec<u8>,
    collector: &mut Collector,
) -> Result<Vec<Written<'t>>, Diagnostic> {
    let levels = export.field("levels")?.and_then(items).unwrap_or_default();
    let name = export.get("name").and_then(|name| cell(text, name)).unwrap_or(Cell { text: String::new(), span: 0..0 });
    let stale = |problem| Diagnostic::error("stale-export", problem).advise("export it again").at(name.span.clone());
    let index = if let ([file], true) = (collector.files, is_alone) {
        if collector.files_called(&name.text).is_empty() {
            let title = quoted(&file.title());
            collector.findings.push(stale(format!("this is an export of {}, not of {title}", quoted(&name.text))));
        }
        Some(0)
    } else {
        collector.find_puzzle(&name, levels.len())?
    };
    let Some(index) = index else { return Ok(Vec::new()) };
    let file = &collector.files[index];
    let stem = file.stem();
    let differences = export::differences(export, &export_now(file));
    if differences.is_empty() {
        return Ok(levels.into_iter().map(|level| (level, Some(index))).collect());
    }
    // Levels in the terms of other rules prove nothing about these.
    let findings =
        differences.iter().map(|difference| stale(format!("this export differs from {}: {difference}", quoted(stem))));
    collector.findings.extend(findings);
    Ok(Vec::new())
}

/// Finds the levels wherever they are, so that no second list of them goes unchecked.
struct Finder<'a> {
    text: &'a str,
    wanted: PerField<&'a str>,
    notations: &'a [Notation<'a>],
}

impl<'a> Finder<'a> {
    /// `is_listed` says that `value` stands where levels do. It then counts as one, however faulty,
    /// unless it holds others.
    fn gather(
        &self,
        value: &'a RawValue,
        is_listed: bool,
        depth: usize,
        levels: &mut Vec<Written<'a>>,
    ) -> Result<(), Diagnostic> {
        if depth > MAX_DEPTH {
            return Err(bad_input("this is nested too deeply").at(span_in(self.text, value.get())));
        }
        if let Some(items) = items(value) {
            let is_listed = is_listed || items.iter().any(|item| self.looks_like_level(item));
            return items.into_iter().try_for_each(|item| self.gather(item, is_listed, depth + 1, levels));
        }
        let Some(object) = Object::new(self.text, value) else {
            levels.extend(is_listed.then_some((value, None)));
            return Ok(());
        };
        let found = levels.len();
        let lists: Vec<&str> =
            object.entries.iter().filter(|(_, value)| is_list_of_objects(value)).map(|(key, _)| &**key).collect();
        let has_levels = lists.iter().any(|key| key.eq_ignore_ascii_case("levels"));
        let has_start = object.field(self.wanted.start)?.is_some();
        if has_start && !has_levels && (is_listed || self.looks_like_level(value)) {
            levels.push((value, None));
        }
        for (key, inner) in object.entries.iter().filter(|(_, inner)| inner.get().contains('{')) {
            let is_only_list = depth == 0 && !has_start && lists == [key];
            let is_listed = is_only_list || (has_levels && key.eq_ignore_ascii_case("levels"));
            self.gather(inner, is_listed, depth + 1, levels)?;
        }
        let is_empty_pack = object.get("levels").is_some_and(|list| items(list).is_some_and(|items| items.is_empty()));
        if is_listed && levels.len() == found && !is_empty_pack {
            levels.push((value, None));
        }
        Ok(())
    }

    /// Other things have a `start` too, such as a tune or a season.
    fn looks_like_level(&self, value: &'a RawValue) -> bool {
        let Some(object) = Object::new(self.text, value) else { return false };
        let has_expect = !matches!(object.field(self.wanted.expect), Ok(None));
        let Ok(Some(start)) = object.field(self.wanted.start) else {
            return has_expect && object.keys().any(|key| is_misspelt(key, self.wanted.start));
        };
        let is_state = |start: Cell| self.notations.iter().any(|notation| start.is_whole_state(notation));
        has_expect || cell(self.text, start).is_some_and(is_state)
    }
}

fn is_list_of_objects(value: &RawValue) -> bool {
    value.get().strip_prefix('[').is_some_and(|items| items.trim_start().starts_with('{'))
}

fn read_levels(
    text: &str,
    levels: &[Written],
    fields: &FieldNames,
    collector: &mut Collector,
) -> Result<(), Diagnostic> {
    let wanted = fields.wanted();
    let mut names = BTreeSet::new();
    let mut found = PerField::<bool>::default();
    let mut stray_costs = StrayCosts::default();
    for &(level, puzzle) in levels {
        let span = span_in(text, level.get());
        let Some(object) = Object::new(text, level) else {
            collector.refuse(bad_input("expected a level as an object, with a field for its start").at(span));
            continue;
        };
        let [start, expect, name, target, puzzle_name] = wanted.each().map(|path| object.field(path));
        let values = PerField { start: start?, expect: expect?, name: name?, target: target?, puzzle: puzzle_name? };
        let has = values.map(Option::is_some);
        found = PerField {
            start: found.start | has.start,
            expect: found.expect | has.expect,
            name: found.name | has.name,
            target: found.target | has.target,
            puzzle: found.puzzle | has.puzzle,
        };
        let mut cells = values.map(|value| cell(text, (*value)?));
        if let Some(value) = values.expect {
            cells.expect = expected_cost(text, &object, value)?;
        }
        // An export's costs are for each level's own target, so that is read unless another field is named.
        let goal = object.get("target").or(object.get("targets")).filter(|_| ["", "target"].contains(&wanted.target));
        let target = goal.map(|goal| Cell { text: goal.get().into(), span: span_in(text, goal.get()) });
        let exported = puzzle.map(|puzzle| Exported { puzzle, target });
        if exported.is_none() {
            let keys: Vec<&str> = object.keys().collect();
            match fields.optional(has).try_for_each(|field| check_spelling(field, &keys)) {
                Ok(()) => stray_costs.add(text, &object, wanted, has.expect)?,
                Err(fault) => collector.refuse(fault.at(span.clone())),
            }
        }
        names.extend(object.entries.into_iter().map(|(key, _)| key));
        collector.add(Record { span, cells, exported })?;
    }
    if names.is_empty() {
        return Ok(());
    }
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let read = wanted.each().into_iter().flat_map(|path| matching(names.iter().copied(), path)).count();
    let first_level = span_in(text, levels[0].0.get());
    fields.check_found(found, names.len() > read, &names).map_err(|fault| fault.at(first_level))?;
    stray_costs.faults(wanted.expect).for_each(|fault| collector.refuse(fault));
    Ok(())
}

/// `export` and `generate` write `value` as null for a level that has no solution, and say so beside it.
fn expected_cost(text: &str, level: &Object, value: &RawValue) -> Result<Option<Cell>, Diagnostic> {
    let says = |key: &str, written: &str| level.get(key).is_some_and(|value| value.get() == written);
    Ok(match cost_cell(text, value)? {
        // That is only the cost of the best solution that was found.
        Some(cost) if says("status", "\"stopped\"") => Some(Cell { text: format!("..{}", cost.text), ..cost }),
        None if says("status", "\"unsolvable\"") || says("solvable", "false") => {
            Some(Cell { text: "unsolvable".into(), span: span_in(text, value.get()) })
        }
        cost => cost,
    })
}

/// Finds a cost under a key that only levels without the expected field have.
#[derive(Default)]
struct StrayCosts {
    /// The keys of the levels that have the field.
    usual: BTreeSet<String>,
    /// Keys of the other levels, each with a value that could be a cost.
    suspects: Vec<(String, Cell)>,
}

impl StrayCosts {
    fn add(&mut self, text: &str, level: &Object, wanted: PerField<&str>, has_expect: bool) -> Result<(), Diagnostic> {
        let inner = wanted.expect.rsplit_once('.').map_or(Ok(None), |(outer, _)| level.inner(outer))?;
        for (key, value) in level.entries.iter().chain(inner.iter().flat_map(|inner| &inner.entries)) {
            if has_expect {
                self.usual.insert(key.clone());
            } else if !self.usual.contains(key)
                && !wanted.each().into_iter().any(|field| field.eq_ignore_ascii_case(key))
                && let Some(cost) = cost_cell(text, value)?.filter(|cost| expectation(&cost.text).is_ok())
            {
                self.suspects.push((key.clone(), cost));
            }
        }
        Ok(())
    }

    fn faults(self, field: &str) -> impl Iterator<Item = Diagnostic> {
        let StrayCosts { usual, suspects } = self;
        let is_stray = move |(key, _): &(String, Cell)| !usual.is_empty() && !usual.contains(key);
        suspects.into_iter().filter(is_stray).map(move |(key, cost)| {
            let message = format!("this level has no {}, but has {}, which others don't", quoted(field), quoted(&key));
            let help = format!("rename it if it is the cost; or else give this level {} as null", quoted(field));
            Diagnostic::error("missing-field", message).advise(help).at(cost.span)
        })
    }
}
