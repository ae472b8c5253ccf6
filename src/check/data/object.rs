//! JSON objects with the place of each value, and values as a table would hold them.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::diagnostic::{Diagnostic, quoted, span_in};
use crate::file::matching;
use crate::table::{Cell, bad_input};

/// Unlike a map, it keeps a key that is repeated.
#[derive(Clone)]
pub(super) struct Object<'t> {
    /// The whole file.
    text: &'t str,
    pub entries: Vec<(String, &'t RawValue)>,
}

impl<'t> Visitor<'t> for Object<'t> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.entries.push(entry);
        }
        Ok(self)
    }
}

impl<'t> Object<'t> {
    /// `None` unless `value`, which is a part of `text`, is an object.
    pub fn new(text: &'t str, value: &'t RawValue) -> Option<Self> {
        value.get().starts_with('{').then_some(())?;
        serde_json::Deserializer::from_str(value.get()).deserialize_map(Object { text, entries: Vec::new() }).ok()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> + Clone {
        self.entries.iter().map(|(key, _)| &**key)
    }

    /// The value of the first key that is exactly this.
    pub fn get(&self, key: &str) -> Option<&'t RawValue> {
        self.entries.iter().find(|(name, _)| name == key).map(|&(_, value)| value)
    }

    /// The value of a key in any letter case. A path such as `meta.par` leads into inner objects.
    pub fn field(&self, path: &str) -> Result<Option<&'t RawValue>, Diagnostic> {
        match matching(self.keys(), path)[..] {
            [index] => Ok(Some(self.entries[index].1)),
            [_, again, ..] => {
                let span = span_in(self.text, self.entries[again].1.get());
                Err(bad_input(format!("this object has the field {} twice", quoted(path))).at(span))
            }
            [] => match path.split_once('.') {
                Some((outer, rest)) => self.inner(outer)?.map_or(Ok(None), |inner| inner.field(rest)),
                None => Ok(None),
            },
        }
    }

    pub fn inner(&self, path: &str) -> Result<Option<Self>, Diagnostic> {
        Ok(self.field(path)?.and_then(|value| Object::new(self.text, value)))
    }
}

pub(super) fn items(value: &RawValue) -> Option<Vec<&RawValue>> {
    value.get().starts_with('[').then(|| serde_json::from_str(value.get()).ok())?
}

/// A value of `text` as a table would hold it; `None` if that is nothing.
pub(super) fn cell(text: &str, value: &RawValue) -> Option<Cell> {
    let written = value.get();
    let span = span_in(text, written.trim_matches('"'));
    let text = match serde_json::from_str(written) {
        Ok(Value::Null) => return None,
        Ok(Value::String(text)) => text.trim().into(),
        Ok(Value::Array(items)) if !items.iter().any(Value::is_object) => list_as_faces(&items),
        Ok(table @ (Value::Array(_) | Value::Object(_))) => as_toml(&table),
        // As a float, a long row of digits would lose its end.
        Ok(Value::Number(_) | Value::Bool(_)) | Err(_) => written.into(),
    };
    Some(Cell { text, span }).filter(|cell| !cell.text.is_empty())
}

/// The same for a cost, where an object is a range whose ends may be missing or null.
pub(super) fn cost_cell(text: &str, value: &RawValue) -> Result<Option<Cell>, Diagnostic> {
    let range = Object::new(text, value).filter(|range| range.keys().all(|key| key == "min" || key == "max"));
    let Some(range) = range else { return Ok(cell(text, value)) };
    let end =
        |value: Option<&RawValue>| value.and_then(|value| cell(text, value)).map_or(String::new(), |end| end.text);
    let (min, max) = (end(range.field("min")?), end(range.field("max")?));
    Ok(Some(Cell { text: format!("{min}..{max}"), span: span_in(text, value.get()) }))
}

/// The same for moves, which may also be a list: of texts, or of the objects in the `sequence` of `solve`.
pub(super) fn moves_cell(text: &str, value: &RawValue) -> Result<Option<Cell>, Diagnostic> {
    let span = span_in(text, value.get());
    let one_move = |item: &Value| match item {
        Value::String(written) => Some(written.clone()),
        item => Some(format!("{}*{}", item["switch"].as_str()?, item["times"].as_i64()?)),
    };
    let moves: Option<Vec<String>> = match serde_json::from_str(value.get()) {
        Ok(Value::Null | Value::String(_)) => return Ok(cell(text, value)),
        Ok(Value::Array(items)) => items.iter().map(one_move).collect(),
        // Bare numbers might be switches, or their counts.
        _ => None,
    };
    let Some(moves) = moves else {
        let fault = Diagnostic::error("bad-value", "expected a solution as moves, such as \"green*6, black*2\"");
        return Err(fault.advise("if this field holds something else, give --solution-field ''").at(span));
    };
    Ok(Some(Cell { text: moves.join(", "), span }))
}

/// In brackets, so that one face can't stand for all.
fn list_as_faces(items: &[Value]) -> String {
    let word = |item: &Value| match item {
        Value::Null => "?".into(),
        Value::String(faces) => faces.clone(),
        Value::Array(row) => list_as_faces(row),
        other => other.to_string(),
    };
    let words: Vec<String> = items.iter().map(word).collect();
    format!("[{}]", words.join(" "))
}

/// A table pattern, or a list of them, as `--target` takes it. TOML and JSON write single values alike.
fn as_toml(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(as_toml).collect::<Vec<_>>().join(", ")),
        Value::Object(table) => {
            let entry = |(key, value): (&String, &Value)| format!("{} = {}", Value::from(&**key), as_toml(value));
            let entries: Vec<String> = table.iter().filter(|(_, value)| !value.is_null()).map(entry).collect();
            format!("{{ {} }}", entries.join(", "))
        }
        single => single.to_string(),
    }
}
