//! The schema accepts and refuses what the reader does, as far as a schema can.

use std::path::Path;

use clocksolve::PuzzleFile;
use jsonschema::Validator;
use serde_json::{Value, json};

/// Every key but those of a graph, in a puzzle that takes a wide range of values.
const EVERY_KEY: &str = "
format = 1
name = 'n'
description = 'd'
clocks = 2
modulus = 9
first_id = 0
columns = 2
layout = 'centred'
captions = { c = [0] }
directions = ['up', 'down']
start = [1, 1]
targets = [{ 0 = { min = 1, max = 2 }, 1 = [1, 2] }]
avoid = '88'
turn = 'forward'
overflow = 'wrap'
switch = [
  { name = 's', description = 'd', clocks = [0], step = 1, turn = 'forward', cost = 1, max_presses = 1, if = '??', cycle = [0, 1], set = { 0 = 1 }, also = [{ if = '??', cycle = [[0, 1]], set = {}, clocks = [0], step = [1] }] },
  { seen = ['00', '11'] },
]
case = [{ name = 'c', description = 'd', start = 1, target = 'same', expect = { min = 1, max = 9 }, unique = true }]
require = { always_solvable = true, unique_solution = false, worst_case = 1, distinct_cases = true }
[grid]
rows = 1
cols = 2
shape = '#x'
pattern = 'plus'
wrap = true
self = true
if = { self = 1 }
also = []
cost = 1
max_presses = 1
tiles.x = { stencil = ['#'], if = '??', also = [], cost = 1, max_presses = 1 }
";
const GRAPH: &str = "clocks = ['a', 'b']\nfaces = [0, 1]\ntarget = 1\nswitches = { up = [0] }\ngraph.edges = [[0, 1]]";

fn validator() -> Validator {
    jsonschema::validator_for(&serde_json::from_str(&clocksolve::schema()).unwrap()).unwrap()
}

/// The path of every value, as a JSON pointer.
fn pointers(value: &Value, path: String, found: &mut Vec<String>) {
    for (key, inner) in value.as_object().into_iter().flatten() {
        pointers(inner, format!("{path}/{key}"), found);
    }
    for (index, inner) in value.as_array().into_iter().flatten().enumerate() {
        pointers(inner, format!("{path}/{index}"), found);
    }
    found.push(path);
}

/// The file with one value replaced, one key removed, or one key added, in every way.
fn variations(file: &Value) -> Vec<Value> {
    let others =
        json!([0, 1, -1, 1.5, true, "x", " Both", "row_column", "CLAMP", "Unsolvable", [], [1], [0, 0], [[]], {}]);
    let mut paths = Vec::new();
    pointers(file, String::new(), &mut paths);
    let mut variations = Vec::new();
    for path in paths {
        let old = file.pointer(&path).unwrap();
        let mut replacements = if path.is_empty() { Vec::new() } else { others.as_array().unwrap().clone() };
        if let Some(table) = old.as_object() {
            for key in table.keys() {
                replacements.push(table.clone().into_iter().filter(|(other, _)| other != key).collect());
            }
            replacements.push(table.clone().into_iter().chain([("zzz".into(), json!(1))]).collect());
        }
        for replacement in replacements {
            let mut variation = file.clone();
            *variation.pointer_mut(&path).unwrap() = replacement;
            variations.push(variation);
        }
    }
    variations
}

#[test]
fn they_agree_on_every_slip_but_those_that_need_a_look_at_the_rest() {
    let validator = validator();
    let mut disagreements = Vec::new();
    let mut accepted = 0;
    for file in [EVERY_KEY, GRAPH].map(|text| toml::from_str(text).unwrap()).iter().flat_map(variations) {
        let read = PuzzleFile::parse(&toml::to_string(&file).unwrap());
        accepted += usize::from(read.is_ok());
        match (read, validator.validate(&file)) {
            (Ok(_), Err(error)) => disagreements.push(format!("only the schema: {error} at {}", error.instance_path())),
            (Err(clocksolve::Error::Invalid(faults)), Ok(())) => {
                let is_of_shape = |code| ["bad-value", "unknown-key", "missing-key", "misplaced-key"].contains(&code);
                // Whether a start is written in rows depends on the faces.
                if faults.iter().all(|fault| is_of_shape(fault.code()) && fault.message() != "[grid] has no size") {
                    disagreements.push(format!("only the reader: {}", faults[0]));
                }
            }
            _ => {}
        }
    }
    assert!(disagreements.is_empty(), "{disagreements:#?}");
    assert!(accepted > 150, "{accepted}");
}

#[test]
fn the_schema_accepts_the_bundled_puzzles_and_refuses_keys_that_clash() {
    let validator = validator();
    let is_valid = |path: &Path| validator.is_valid(&toml::from_str(&std::fs::read_to_string(path).unwrap()).unwrap());
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    for folder in ["puzzles", "tests/released/forms"] {
        for path in project.join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            assert!(is_valid(&path), "{path:?}");
        }
    }
    assert!(is_valid(&project.join("src/cli/command/starter.toml")));
    for slip in [
        "empty-file",
        "grid-and-graph",
        "two-listed-wirings",
        "cap-with-any",
        "key-slipped-under-switches",
        "limit-modulus",
    ] {
        assert!(!is_valid(&project.join(format!("tests/cli/errors/{slip}.toml"))), "{slip}");
    }
}
