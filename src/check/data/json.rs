//! Level data as JSON objects: in arrays, one after another, inside other objects, or in the puzzles
//! of an export.

use std::collections::BTreeSet;

use serde_json::value::RawValue;

use super::collect::{Collector, Origin, Record};
use super::expect::expectation;
use super::fields::{FieldNames, PerField};
use super::find::{Finder, Surroundings};
use super::object::{Object, cell, cost_cell, items, moves_cell};
use super::stale::{compare, stale};
use crate::diagnostic::{Diagnostic, quoted, span_in};
use crate::file::{PuzzleFile, matching};
use crate::table::{Cell, bad_input};

pub(super) fn read(
    text: &str,
    fields: FieldNames,
    export_now: &dyn Fn(&PuzzleFile) -> Vec<u8>,
    collector: &mut Collector,
) -> Result<(), Diagnostic> {
    let mut values = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(|error| Diagnostic::not_json(&error).on_line(error.line(), error.column().max(1)))?;
        values.extend(items(value).unwrap_or_else(|| vec![value]));
    }
    let mut finder = Finder::new(text, &fields, collector.notations);
    for value in values {
        finder.gather(value, true, 0, &Surroundings::default())?;
    }
    read_levels(text, &finder.levels, &fields, collector)?;
    if finder.exports.is_empty() {
        return Ok(());
    }
    read_exports(text, &finder.exports, fields.clone(), export_now, collector)
}

fn read_exports(
    text: &str,
    exports: &[Object],
    mut fields: FieldNames,
    export_now: &dyn Fn(&PuzzleFile) -> Vec<u8>,
    collector: &mut Collector,
) -> Result<(), Diagnostic> {
    let mut levels = Vec::new();
    let mut missing: BTreeSet<usize> =
        (0..collector.files.len()).filter(|&file| !collector.has_levels_of(file)).collect();
    for export in exports {
        if let Some((puzzle, own)) = compare(text, export, exports.len() == 1, export_now, collector)? {
            missing.remove(&puzzle);
            levels.extend(own.into_iter().map(|level| (level, Surroundings::of_export(puzzle))));
        }
    }
    for puzzle in missing {
        let problem = format!("this export lacks the puzzle {}", quoted(collector.files[puzzle].stem()));
        collector.findings.push(stale(problem));
    }
    // An export says itself what its fields are, and has no costs if it was made without solutions.
    let has_costs = levels.iter().filter_map(|(level, _)| Object::new(text, level)?.get("cost")).next().is_some();
    fields.expect.get_or_insert_with(|| if has_costs { "cost" } else { "" }.into());
    fields.target.take_if(|name| name == "target");
    fields.puzzle = Some(String::new());
    read_levels(text, &levels, &fields, collector)
}

fn read_levels(
    text: &str,
    levels: &[(&RawValue, Surroundings)],
    fields: &FieldNames,
    collector: &mut Collector,
) -> Result<(), Diagnostic> {
    let wanted = fields.wanted();
    let mut names = BTreeSet::new();
    let mut found = PerField::<bool>::default();
    let mut stray_costs = StrayCosts::default();
    for (level, around) in levels {
        let span = span_in(text, level.get());
        let Some(object) = Object::new(text, level) else {
            collector.refuse(bad_input("expected a level as an object, with a field for its start").at(span));
            continue;
        };
        let own = wanted.try_map(|path| object.field(path))?;
        let values = PerField::from_each(std::array::from_fn(|field| {
            let (own, default) = (*own.each()[field], *around.defaults.each()[field]);
            own.filter(|value| value.get() != "null").or(default).or(own)
        }));
        let has = values.map(Option::is_some);
        found = PerField::from_each(std::array::from_fn(|field| found.each()[field] | has.each()[field]));
        let mut cells = values.map(|value| cell(text, (*value)?));
        if let Some(value) = values.expect {
            cells.expect = expected_cost(text, &object, value)?;
        }
        if let Some(value) = values.solution {
            cells.solution = moves_cell(text, value)?;
        }
        // An export's costs are for each level's own target, so that is read unless another field is named.
        let goal = object.get("target").or(object.get("targets")).filter(|_| ["", "target"].contains(&wanted.target));
        let target = goal.map(|goal| Cell { text: goal.get().into(), span: span_in(text, goal.get()) });
        let origin = around.exported.map_or(Origin::Json, |puzzle| Origin::Export { puzzle, target });
        if around.exported.is_none() {
            let keys: Vec<&str> = object.keys().chain(around.near_misses.iter().map(String::as_str)).collect();
            match fields.check_near_misses(has, &keys) {
                Ok(()) => stray_costs.add(text, &object, wanted, has.expect)?,
                Err(fault) => collector.refuse(fault.at(span.clone())),
            }
        }
        names.extend(object.entries.into_iter().map(|(key, _)| key));
        collector.add(Record { span, cells, origin })?;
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
