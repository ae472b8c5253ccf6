//! Files that a release read keep their meaning in every later one.
//!
//! `bundled` has each bundled puzzle as it was released, and `forms` a file for each form of the format.
//! `meanings.jsonl` has what a released binary made of each: its `export --to json --no-solution`, less the
//! fields `picture` and `goal`, which may change. A release adds its new files and lines. None is ever edited.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

fn here() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released")
}

#[track_caller]
fn run(arguments: &[&str]) -> Vec<u8> {
    let output = Command::new(env!("CARGO_BIN_EXE_clocksolve")).args(arguments).current_dir(here()).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn export(puzzle: &str) -> Value {
    serde_json::from_slice(&run(&["export", puzzle, "--to", "json", "--no-solution"])).unwrap()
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
    run(&["check", "bundled", "forms"]);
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
