//! Level data as JSON objects: in an array, one after another, in a field of one outer object, or
//! in the puzzles of an export.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use serde_json::value::RawValue;

use super::{FieldNames, Record, Sink, bad_data};
use crate::diagnostic::{Diagnostic, span_in};
use crate::file::matching;
use crate::spreadsheet::Cell;

type Object<'t> = BTreeMap<String, &'t RawValue>;

/// A level, and in an export the name of the puzzle that holds it.
type WrittenLevel<'t> = (&'t RawValue, Option<&'t RawValue>);

pub(super) fn read(text: &str, fields: &FieldNames, sink: &mut Sink) -> Result<(), Diagnostic> {
    let wanted = fields.wanted();
    let mut values = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(|error| Diagnostic::not_json(&error).on_line(error.line(), error.column().max(1)))?;
        values.extend(items(value).unwrap_or_else(|| vec![value]));
    }
    let exports: Option<Vec<Vec<WrittenLevel>>> = values.iter().map(|value| exported_levels(value)).collect();
    let is_exported = exports.is_some();
    let levels = match exports {
        Some(exports) if exports.len() > 1 && wanted.puzzle.is_empty() => {
            let fault = bad_data(format!("this is an export of {} puzzles", exports.len()));
            return Err(fault.advise("check it against their folder"));
        }
        Some(exports) => exports.concat(),
        None => inner_levels(&values, wanted.start).unwrap_or(values).into_iter().map(|level| (level, None)).collect(),
    };
    // Its costs are for each level's own target, so that is read unless another field is named.
    let has_exported_targets = is_exported && ["", "target"].contains(&wanted.target);

    let mut names = BTreeSet::new();
    let mut found = BTreeSet::new();
    for &(level, puzzle) in &levels {
        let span = span_in(text, level.get());
        let Some(object) = object(level) else {
            sink(Err(bad_data("expected a level as an object, with a field for its start").at(span)))?;
            continue;
        };
        let mut cells = wanted.map(|&path| {
            let value = field(&object, path)?;
            found.insert(path);
            Some(cell(text, value))
        });
        if let Some(puzzle) = puzzle.filter(|_| cells.puzzle.is_none() && !wanted.puzzle.is_empty()) {
            found.insert(wanted.puzzle);
            cells.puzzle = Some(cell(text, puzzle));
        }
        if let Some(expect) = cells.expect.as_mut().filter(|cell| cell.text.is_empty() && says_unsolvable(&object)) {
            expect.text = "unsolvable".into();
        }
        let goal = object.get("target").or(object.get("targets")).filter(|_| has_exported_targets);
        let exported_target = goal.map(|goal| Cell { text: goal.get().into(), span: span_in(text, goal.get()) });
        names.extend(object.into_keys());
        sink(Ok(Record { span, cells, is_exported, exported_target }))?;
    }
    if names.is_empty() {
        return Ok(());
    }
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let first_level = span_in(text, levels[0].0.get());
    fields.check_found(|path| found.contains(path), &names).map_err(|fault| fault.at(first_level))
}

fn items(value: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(value.get()).ok()
}

fn object(value: &RawValue) -> Option<Object<'_>> {
    serde_json::from_str(value.get()).ok()
}

/// A path such as `meta.par` leads into nested objects.
fn field<'t>(fields: &Object<'t>, path: &str) -> Option<&'t RawValue> {
    match matching(fields.keys().map(String::as_str), path).first() {
        Some(&index) => fields.values().nth(index).copied(),
        None => {
            let (outer, inner) = path.split_once('.')?;
            field(&object(field(fields, outer)?)?, inner)
        }
    }
}

/// `None` unless it is a puzzle as `export` writes it.
fn exported_levels(value: &RawValue) -> Option<Vec<WrittenLevel<'_>>> {
    let puzzle = object(value).filter(|puzzle| puzzle.contains_key("schema") && puzzle.contains_key("clocks"))?;
    let name = puzzle.get("name").copied();
    Some(items(puzzle.get("levels")?)?.into_iter().map(|level| (level, name)).collect())
}

/// The field `levels` of a lone object that is no level itself, or else its only array of objects.
fn inner_levels<'t>(values: &[&'t RawValue], start_field: &str) -> Option<Vec<&'t RawValue>> {
    let &[outer] = values else { return None };
    let outer = &object(outer)?;
    if let Some(levels) = field(outer, "levels").and_then(items) {
        return Some(levels);
    }
    let holds_objects = |items: &Vec<&RawValue>| items.first().is_some_and(|first| first.get().starts_with('{'));
    let mut arrays = outer.values().filter_map(|value| items(value)).filter(holds_objects);
    arrays.next().filter(|_| arrays.next().is_none() && field(outer, start_field).is_none())
}

/// A value as a table would hold it.
fn cell(text: &str, value: &RawValue) -> Cell {
    let written = value.get();
    let span = span_in(text, written.trim_matches('"'));
    // As a float, a long row of digits would lose its end.
    if written.starts_with(|first: char| first.is_ascii_digit()) {
        return Cell { text: written.into(), span };
    }
    let text = match serde_json::from_str(written) {
        Ok(Value::Null) => String::new(),
        Ok(Value::String(text)) => text.trim().into(),
        Ok(Value::Array(items)) => list_as_text(&items),
        Ok(Value::Object(range)) if range.keys().all(|key| key == "min" || key == "max") => {
            let bound = |key| range.get(key).map_or(String::new(), Value::to_string);
            format!("{}..{}", bound("min"), bound("max"))
        }
        _ => written.into(),
    };
    Cell { text, span }
}

/// In brackets, so that one face can't stand for all.
fn list_as_text(items: &[Value]) -> String {
    let word = |item: &Value| match item {
        Value::String(faces) => faces.clone(),
        Value::Array(row) => list_as_text(row),
        other => other.to_string(),
    };
    let words: Vec<String> = items.iter().map(word).collect();
    format!("[{}]", words.join(" "))
}

/// In the ways of `export` and of `generate`, which both give such a level a null cost.
fn says_unsolvable(level: &Object) -> bool {
    let has = |key: &str, written: &str| level.get(key).is_some_and(|value| value.get() == written);
    has("status", "\"unsolvable\"") || has("solvable", "false")
}
