//! The JSON Schema of puzzle files: the declaration, and as much of the reader's checks as a schema
//! can express.
//!
//! Deriving it takes long to compile, so a test does that, and keeps `schema.json` up to date.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::decode::keys_of;
use super::field::{AtLeast, Field, OrFormula};
use super::keys::{ALSO_SWITCH_NAMES, Table};
use super::shape::{Case, FORMAT, File, Graph, Grid, Part, Switch, Tile};
use crate::model::MAX_COUNT;

impl<T: JsonSchema> JsonSchema for Field<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

impl<T: JsonSchema> JsonSchema for OrFormula<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("{}OrFormula", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [generator.subschema_for::<T>(), { "type": "string", "pattern": r"^\s*=" }] })
    }
}

impl<const MIN: u64> JsonSchema for AtLeast<MIN> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("AtLeast{MIN}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "integer", "minimum": MIN })
    }
}

/// `SNAPSHOTS=overwrite cargo test` renews the file.
#[test]
fn the_schema_is_that_of_the_declaration() {
    snapbox::assert_data_eq!(format!("{}\n", derive()), snapbox::file!["schema.json": Text].raw());
}

fn derive() -> Value {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(as_the_reader_takes_it));
    let mut schema = settings.into_generator().into_root_schema_for::<File>().to_value();
    schema["title"] = format!("clocksolve puzzle file, format {FORMAT}").into();
    let demands = [
        demands_on_keys::<File>("File"),
        demands_on_keys::<Switch>("Switch"),
        demands_on_keys::<Part>("Part"),
        demands_on_keys::<Grid>("Grid"),
        demands_on_keys::<Tile>("Tile"),
        demands_on_keys::<Graph>("Graph"),
        demands_on_keys::<Case>("Case"),
        demands_on_values(),
    ];
    for (table, demand) in demands.into_iter().flatten() {
        let table = if table == "File" { &mut schema } else { &mut schema["definitions"][table] };
        match &mut table["allOf"] {
            Value::Array(demands) => demands.push(demand),
            none => *none = json!([demand]),
        }
    }
    schema
}

/// TOML has no `null` and no widths of integers, and a keyword may be spelt in several ways.
fn as_the_reader_takes_it(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|key, value| key != "format" || !value.is_string());
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
    }
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
    }
    // The `enum` that is made here has no `type`, and so is left alone when its turn comes.
    if schema.contains_key("type")
        && let Some(Value::Array(keywords)) = schema.shift_remove("enum")
    {
        let any_spelling = |character: char| match character {
            '-' => "[-_ ]".to_string(),
            letter => format!("[{letter}{}]", letter.to_ascii_uppercase()),
        };
        let spelt: Vec<String> =
            keywords.iter().filter_map(Value::as_str).map(|word| word.chars().map(any_spelling).collect()).collect();
        // Editors complete from the `enum`, which accepts nothing more than the pattern.
        let spellings = json!([{ "enum": keywords }, { "pattern": format!(r"^\s*({})\s*$", spelt.join("|")) }]);
        schema.insert("anyOf".into(), spellings);
    }
}

fn has_any_of(keys: &[&str]) -> Value {
    json!({ "anyOf": keys.iter().map(|key| json!({ "required": [key] })).collect::<Value>() })
}

fn demands_on_keys<T: Table>(table: &'static str) -> Vec<(&'static str, Value)> {
    let mut demands = Vec::new();
    for need in T::NEEDS {
        let demand = has_any_of(need.any_of);
        demands.push((table, need.given.map_or(demand.clone(), |key| json!({ "dependencies": { key: demand } }))));
    }
    for keys in T::EXCLUSIONS {
        for (index, &key) in keys.iter().enumerate().skip(1) {
            demands.push((table, json!({ "dependencies": { key: { "not": has_any_of(&keys[..index]) } } })));
        }
    }
    demands
}

/// What the reader checks as it makes the model, where that needs no look at the clocks.
fn demands_on_values() -> Vec<(&'static str, Value)> {
    let distinct = json!({ "uniqueItems": true });
    let faces = json!({ "minItems": 2, "uniqueItems": true });
    let cycle = json!({ "items": faces, "if": { "items": { "type": "array" } }, "else": faces });
    let reserved: Vec<_> = keys_of::<File>().iter().filter(|key| !ALSO_SWITCH_NAMES.contains(key)).collect();
    let goes_backwards = json!({ "required": ["turn"], "properties": { "turn": { "pattern": r"^\s*[aAbB]" } } });
    let is_any = json!({ "required": ["turn"], "properties": { "turn": { "pattern": r"^\s*[aA]" } } });
    let width = has_any_of(&["columns", "cols"]);
    let has_size = json!({ "anyOf": [{ "required": ["shape"] }, { "required": ["rows"], "allOf": [width] }] });
    let has_no_size = json!({ "not": has_any_of(&["rows", "columns", "cols"]) });
    vec![
        (
            "File",
            json!({ "properties": {
                "format": { "maximum": FORMAT },
                "first_id": { "minimum": 0, "maximum": 1 },
                "clocks": { "maximum": MAX_COUNT, "minItems": 1, "uniqueItems": true },
                "faces": { "items": faces, "minItems": 1, "if": { "items": { "type": "array" } }, "else": faces },
                "targets": { "minItems": 1 },
                "switches": { "items": distinct, "additionalProperties": distinct, "propertyNames": { "not": { "enum": reserved } } },
            }}),
        ),
        (
            "File",
            json!({ "anyOf": [
                { "properties": { "grid": has_size } },
                { "properties": { "grid": has_no_size }, "required": ["start"] },
            ]}),
        ),
        (
            "File",
            json!({ "anyOf": [
                has_any_of(&["clocks", "matrix", "grid", "start"]),
                { "required": ["modulus"], "properties": { "modulus": { "type": "array" } } },
                { "required": ["faces"], "properties": { "faces": { "items": { "type": "array" } } } },
            ]}),
        ),
        (
            "File",
            json!({
                "if": { "required": ["switch"], "properties": { "switch": { "contains": { "required": ["stamp"] } } } },
                "then": { "properties": { "grid": has_any_of(&["pattern", "stencil"]) } },
            }),
        ),
        ("File", json!({ "properties": { "directions": { "minItems": 2, "maxItems": 2 } } })),
        ("Modulus", json!({ "minimum": 2, "maximum": i32::MAX })),
        ("ClockId", json!({ "minimum": 0 })),
        ("Allowed", json!({ "minItems": 1 })),
        ("Cycles", cycle),
        ("Switch", json!({ "properties": { "clocks": distinct, "seen": { "minItems": 2 } } })),
        ("Switch", json!({ "if": goes_backwards, "then": { "properties": { "set": false, "also": false } } })),
        ("Switch", json!({ "if": is_any, "then": { "properties": { "max_presses": false, "uses": false } } })),
        ("Part", json!({ "properties": { "clocks": distinct } })),
        ("Grid", json!({ "not": { "required": ["self", "stencil"] } })),
        ("Grid", json!({ "properties": { "tiles": { "propertyNames": { "pattern": r"^[^#oO./\s]$" } } } })),
        ("Tile", json!({ "not": { "required": ["self", "stencil"] } })),
        (
            "Graph",
            json!({ "properties": { "edges": { "items": { "minItems": 2, "maxItems": 2, "uniqueItems": true } } } }),
        ),
        ("Case", json!({ "properties": { "targets": { "minItems": 1 } } })),
    ]
}
