//! Its commands, flags, JSON fields and exit codes, as a script would use them.

use std::io::{Seek, Write};
use std::process::Command;

use serde_json::{Value, json};

use super::{here, text_of};

/// One clock that moves in steps of two, so that it can't get from 1 to 0.
const UNSOLVABLE: &str = "modulus = 4\nstart = 1\nmatrix = [[2]]";
const WITH_A_WARNING: &str = "clocks = 2\nmodulus = 4\nswitches = [[0]]\n[[case]]\nname = 'a'\nstart = '10'";

/// The output of a command that must end with `code`. In `line`, `_` is a space within a word.
#[track_caller]
fn run(line: &str, input: impl AsRef<[u8]>, code: i32) -> String {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_ref()).unwrap();
    stdin.rewind().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_clocksolve"));
    command.args(line.split(' ').map(|word| word.replace('_', " ")));
    let output = command.current_dir(here()).env_remove("CLICOLOR_FORCE").stdin(stdin).output().unwrap();
    assert_eq!(output.status.code(), Some(code), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn objects(line: &str, input: &str, code: i32) -> Value {
    let output = run(&format!("{line} --format json"), input, code);
    let objects: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(objects.iter().all(|object| object["schema"] == 1), "{output}");
    objects.into()
}

/// Whether `actual` is `expected`, but for fields that were added. The text `*` stands for any value.
fn fits(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            expected.iter().all(|(key, value)| actual.get(key).is_some_and(|own| fits(own, value)))
        }
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(own, value)| fits(own, value))
        }
        _ => expected == "*" || actual == expected,
    }
}

#[track_caller]
fn prints(line: &str, input: &str, code: i32, expected: Value) {
    let actual = objects(line, input, code);
    assert!(fits(&actual, &expected), "{line}\nprinted  {actual}\nexpected {expected}");
}

#[test]
fn solve() {
    let engines = json!({ "exhaustive": "*", "bfs": "*", "linear": "*" });
    let presses = [0, 0, 0, 0, 0, 0, 0, 0, 2, 0];
    let solved =
        json!({ "case": "two presses", "status": "solved", "cost": 2, "presses": presses, "engines": engines });
    prints("solve --case two_presses --threads 1 --memory-limit 1GiB --time-limit 10m", "", 0, json!([solved]));

    let certificate = json!({ "modulus": "*", "weights": ["*"] });
    let unsolvable = json!({ "status": "unsolvable", "cost": null, "presses": null, "certificate": certificate });
    prints("solve -", UNSOLVABLE, 1, json!([unsolvable]));
    prints("solve - --start 2 --target ?", UNSOLVABLE, 0, json!([{ "cost": 0 }]));

    let stopped = json!({ "status": "stopped", "cost": "*", "presses": "*", "lower_bound": "*", "reasons": {} });
    prints("solve --time-limit 0s", "", 3, json!([stopped]));

    let sequence = json!([{ "switch": "1", "times": -2 }, { "switch": "0", "times": 1 }]);
    let cases = json!([{ "presses": [1, -2], "sequence": sequence }, { "sequence": null, "certificate": "*" }]);
    prints("solve forms/blocking.toml", "", 1, cases);

    let twins = "modulus = 2\nstart = 1\nmatrix = [[1], [1]]";
    prints("solve - --solutions all", twins, 0, json!([{ "solutions": [[0, 1], [1, 0]] }]));
    prints("solve - --solutions 1", twins, 0, json!([{ "solutions": [[0, 1]] }]));
    for engine in ["exhaustive", "bfs", "linear"] {
        let answer = json!({ "cost": 4, "engines": { engine: "agreed" } });
        prints(&format!("solve ioi-clocks --engine {engine}"), "", 0, json!([answer]));
    }
    run("solve merlin --steps --engine all --color never --format text", "", 0);
}

#[test]
fn bad_input_and_usage_are_exit_2() {
    for line in ["solve absent", "solve --start 5", "solve --case absent", "solve --absent", "analyze -", "new absent"]
    {
        assert_eq!(run(line, "modulus = 1", 2), "");
    }
}

#[test]
fn a_file_in_utf_16_is_read() {
    let text = format!("\u{feff}{}", text_of("forms/states.toml"));
    run("check -", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(), 0);
}

#[test]
fn batch() {
    let judge = "2\n12 6 6 6 6 6 12 12 12 12 12 12 12 12 12 12\n12 9 3 12 6 6 9 3 12 9 12 9 12 12 6 6\n";
    assert_eq!(run("batch", judge, 0), "2\n9\n");
    assert_eq!(run("batch --count-line --input - --engine linear", judge, 0), "2\n9\n");
    assert_eq!(run("batch --target ?", judge, 0), "0\n0\n");
    assert_eq!(run("batch --time-limit 0s", judge, 3), "?\n?\n");
    prints(
        "batch",
        judge,
        0,
        json!([{ "status": "solved", "cost": 2, "presses": "*", "engines": "*" }, { "cost": 9 }]),
    );

    let corner = "A title\n\n11000\n10000\n00000\n00000\n00000\n";
    assert_eq!(run("batch lights-out", format!("{corner}\n10000/00000/00000/00000/00000"), 0), "1\n-1\n");
    assert_eq!(run("batch lights-out", format!("{corner}7"), 2), "1\n");
}

#[test]
fn check() {
    let warning =
        json!({ "severity": "warning", "code": "unwired-clock", "message": "*", "line": 1, "column": 1, "help": "*" });
    let case = json!({ "name": "a", "ok": true, "status": "solved", "cost": 3 });
    let report = json!({ "file": "<stdin>", "ok": true, "diagnostics": [warning], "cases": [case] });
    prints("check -", WITH_A_WARNING, 0, json!([report]));
    prints("check - --deny-warnings", WITH_A_WARNING, 1, json!([{ "ok": false }]));

    let wrong = format!("{WITH_A_WARNING}\nexpect = 1");
    let diagnostics = json!([warning, { "severity": "error", "code": "wrong-cost", "line": 7 }]);
    prints("check -", &wrong, 1, json!([{ "ok": false, "diagnostics": diagnostics, "cases": [{ "ok": false }] }]));
    assert!(run("check - --format github", &wrong, 1).contains("::error file=<stdin>,line=7,"));
    let junit = run("check - --format junit", &wrong, 1);
    assert!(roxmltree::Document::parse(&junit).unwrap().descendants().any(|node| node.has_tag_name("failure")));

    let invalid = json!([{ "diagnostics": [{ "code": "unknown-key", "line": 4 }] }, { "ok": true }]);
    prints("check - merlin", &format!("{UNSOLVABLE}\nzzz = 1"), 2, invalid);
    run("check forms --engine auto", "", 0);
    run("check bundled/lights-out.toml --time-limit 0s", "", 3);
}

#[test]
fn analyze() {
    let analysis = json!({
        "states": "4", "solvable_states": "2", "always_solvable": false, "quiet_patterns": "2", "parts": 1,
        "worst_case": 1, "hardest_start": "2", "histogram": ["1", "1"], "quiet_basis": [[1, 1]],
        "invariants": [{ "modulus": "*", "weights": ["*"] }],
    });
    prints("analyze - --full", "modulus = 4\nmatrix = [[2], [2]]", 0, json!([analysis]));
    prints("analyse - --target ?", UNSOLVABLE, 0, json!([{ "always_solvable": true, "worst_case": 0 }]));
    prints("analyze bundled/sliding-lock.toml", "", 0, json!([{ "quiet_patterns": null, "worst_case": 30 }]));
    run("analyze lights-out --full --time-limit 0s", "", 3);
}

#[test]
fn a_seed_keeps_its_levels() {
    let pinned = [
        ("lights-out.toml --seed 7", ["1101010100001111010100101", "1001011000110001100000100"]),
        ("lights-out.toml --cost 4..6 --seed 2", ["0001000111010100111010111", "1100011010110100100100001"]),
        ("clocksync.toml --cost 9 --seed 1", ["121261236691239312121212", "996966121212312912699"]),
        ("merlin.toml --cost 8 --unique", ["101111010", "010111101"]),
        ("sliding-lock.toml --cost 10 --seed 3", ["3133", "3135"]),
        ("geared-lock.toml --seed 18446744073709551615", ["2072", "2551"]),
    ];
    for (request, levels) in pinned {
        let output = run(&format!("generate bundled/{request} --count 2"), "", 0).replace(' ', "");
        assert_eq!(output.lines().collect::<Vec<_>>(), levels, "{request}");
    }
}

#[test]
fn generate() {
    prints("generate - --cost 1.. --count 2", UNSOLVABLE, 1, json!([{ "start": "2", "cost": 1 }]));
    let cases = run("generate bundled/merlin.toml --cost ..3 --count 3 --format toml", "", 0);
    prints("check -", &(text_of("bundled/merlin.toml") + &cases), 0, json!([{ "cases": ["*", "*", "*", "*"] }]));
}

#[test]
fn verify() {
    let reached = json!({ "state": "12 12 12 12 12 12 12 12 12", "legal": true, "reaches_target": true, "cost": 8, "least_cost": 4 });
    prints("verify ioi-clocks --sequence 4_5_8_9*5", "", 0, json!([reached]));
    let missed = json!({ "state": "3", "legal": true, "reaches_target": false, "least_cost": null });
    prints("verify - --counts 1", UNSOLVABLE, 1, json!([missed]));
    let refused = json!({ "state": "1 2", "legal": false, "cost": 0, "reason": "*" });
    prints("verify forms/blocking.toml --case room_first --sequence 0,1*-2", "", 1, json!([refused]));
    run("verify forms/blocking.toml --start 12 --target 01 --counts 1,-2", "", 2);
}

#[test]
fn export() {
    let kinds =
        [("svg", "<svg"), ("html", "<html"), ("wiring-dot", "digraph"), ("states-dot", "digraph"), ("lp", "Minimize")];
    for (kind, mark) in kinds {
        assert!(run(&format!("export merlin --to {kind} --case centre --output -"), "", 0).contains(mark));
    }
    run("export - --to svg", UNSOLVABLE, 0);
    run("export clocksync --to states-dot", "", 2);
    run("export --to svg --time-limit 0s", "", 3);
}

#[test]
fn the_bundled_names_stay() {
    let listed = objects("list", "", 0);
    for entry in here().join("bundled").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let file = clocksolve::PuzzleFile::parse(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let (clocks, switches) = (file.puzzle().clocks().len(), file.puzzle().switches().len());
        let expected = json!({ "name": name, "description": "*", "clocks": clocks, "switches": switches });
        assert!(listed.as_array().unwrap().iter().any(|puzzle| fits(puzzle, &expected)), "{name}");

        let bundled = clocksolve::PuzzleFile::parse(&run(&format!("new {name}"), "", 0)).unwrap();
        assert_eq!(bundled.puzzle().wiring_dot(), file.puzzle().wiring_dot(), "{name}");
        assert_eq!((bundled.start(), bundled.target()), (file.start(), file.target()), "{name}");
    }
}

#[test]
fn new_schema_and_completions() {
    run("check - --deny-warnings", run("new", "", 0), 0);
    let schema: Value = serde_json::from_str(&run("schema", "", 0)).unwrap();
    assert!(schema["properties"]["modulus"].is_object());
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(run(&format!("completions {shell}"), "", 0).contains("solve"));
    }
    assert!(run("--version", "", 0).starts_with("clocksolve "));
}
