//! Files that a release read keep their meaning in every later one.
//!
//! `bundled` has each bundled puzzle as it was released, and `forms` a file for each form of the format.
//! `meanings.jsonl` has what a released binary made of each: its `export --to json --no-solution`, less the
//! fields `picture` and `goal`, which may change. A release adds its new files and lines. None is ever edited.

use std::path::PathBuf;

use serde_json::Value;

use crate::support::binary::run_in;
use crate::support::in_project;

fn here() -> PathBuf {
    in_project("tests/released")
}

fn export(puzzle: &str) -> Value {
    run_in(&here(), &format!("export {puzzle} --to json --no-solution")).exits(0).object()
}

/// Each file's path, and its recorded export.
fn meanings() -> Vec<(String, Value)> {
    let text = std::fs::read_to_string(here().join("meanings.jsonl")).unwrap();
    let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.map(|line| (line["file"].as_str().unwrap().into(), line["export"].clone())).collect()
}

/// Fields may have been added since. `place` names the value in a failure.
fn assert_keeps(now: &Value, recorded: &Value, place: &str) {
    match (now, recorded) {
        (Value::Object(now), Value::Object(recorded)) => {
            for (key, value) in recorded {
                let own = now.get(key).unwrap_or_else(|| panic!("{place} has lost `{key}`"));
                assert_keeps(own, value, &format!("{place}.{key}"));
            }
        }
        (Value::Array(now), Value::Array(recorded)) if now.len() == recorded.len() => {
            for (index, (own, value)) in now.iter().zip(recorded).enumerate() {
                assert_keeps(own, value, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(now, recorded, "{place}"),
    }
}

#[test]
fn every_file_is_read_as_it_was_when_released() {
    let meanings = meanings();
    for (file, recorded) in &meanings {
        assert_keeps(&export(file), recorded, file);
    }
    let files = ["bundled", "forms"].map(|folder| here().join(folder).read_dir().unwrap().count());
    assert_eq!(meanings.len(), files.iter().sum::<usize>());
}

#[test]
fn every_file_has_its_answers() {
    run_in(&here(), "check bundled forms").exits(0);
}

#[test]
fn a_bundled_name_keeps_its_rules_and_its_start() {
    for (file, recorded) in meanings() {
        let Some(name) = file.strip_prefix("bundled/").and_then(|name| name.split('.').next()) else { continue };
        let now = export(name);
        for part in ["/clocks", "/switches", "/avoid", "/levels/0"] {
            assert_keeps(now.pointer(part).unwrap(), recorded.pointer(part).unwrap(), &format!("{name}{part}"));
        }
    }
}
