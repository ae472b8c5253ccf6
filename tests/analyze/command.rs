//! What the command prints.

use serde_json::{Value, json};

use super::board;
use crate::support::binary::{Run, run_with};

/// A counter that only rises must stop on 3, and a step of 2 can jump past it.
const COUNTER: &str = r#"
clocks = 1
modulus = 6
overflow = "block"
start = 0
target = 3
switch = [{ name = "one", clocks = [0] }, { name = "two", clocks = [0], step = 2 }]
case = [{ name = "to the top", start = 2, target = 5 }, { name = "too far", start = 4 }]
"#;

fn analyze(puzzle: &str, options: &str) -> Run {
    run_with(puzzle, format!("analyze - {options}").trim_end())
}

fn as_json(puzzle: &str, options: &str) -> Value {
    analyze(puzzle, &format!("--format json {options}")).object()
}

#[test]
fn each_start_has_its_own_dead_ends_towards_its_own_target() {
    let twice = json!([{ "switch": "two", "times": 2 }]);
    let expected = json!([
        {
            "case": null, "start": "0", "reachable_states": "6", "count": "2",
            "nearest": { "start": "0", "sequence": twice, "cost": 2, "state": "4" },
        },
        { "case": "to the top", "start": "2", "reachable_states": "4", "count": "0", "nearest": null },
        {
            "case": "too far", "start": "4", "reachable_states": "2", "count": "2",
            "nearest": { "start": "4", "sequence": [], "cost": 0, "state": "4" },
        },
    ]);
    let found = as_json(COUNTER, "");
    assert_eq!((&found["reversible"], &found["dead_ends"]), (&json!(false), &expected));
    assert_eq!(as_json(COUNTER, "--start 3")["dead_ends"][0]["reachable_states"], "3");

    let text = analyze(COUNTER, "").stdout;
    for line in ["from 2 of the 3 starts", "From the start: 2 of 6 reachable states", "two ×2", "case \"too far\""] {
        assert!(text.contains(line), "{text}");
    }
}

#[test]
fn a_target_that_is_forbidden_leaves_no_worst_case() {
    let puzzle = "modulus = 3\nmatrix = [[1]]\navoid = '0'";
    let found = as_json(puzzle, "");
    assert_eq!(json!([found["solvable_states"], found["worst_case"], found["histogram"]]), json!(["0", null, []]));
    assert!(analyze(puzzle, "").stdout.contains("no start is solvable"));
}

#[test]
fn the_text_is_a_screenful() {
    let cases: String = (0..40).map(|start| format!("[[case]]\nstart = {start}\n")).collect();
    let many_cases = format!("modulus = 900\noverflow = 'block'\ntarget = 800\nmatrix = [[1]]\n{cases}");
    let long_row = "modulus = 2\n[grid]\nrows = 1\ncolumns = 200".to_owned();
    let boards = [4, 5, 9, 17, 20, 39, 45].map(|side| board(side, ""));
    for puzzle in boards.into_iter().chain([many_cases, long_row]) {
        let stdout = analyze(&puzzle, "").exits(0).stdout;
        assert!(stdout.lines().count() <= 60, "{stdout}");
        assert!(stdout.lines().all(|line| line.chars().count() <= 100), "{stdout}");
    }
}

fn advised_limit(run: &Run) -> &str {
    assert_eq!(run.code, 3, "{}", run.stderr);
    let (_, advice) = run.stderr.split_once("--memory-limit ").unwrap_or_else(|| panic!("{}", run.stderr));
    advice.strip_suffix(" would do\n").unwrap()
}

#[test]
fn a_stop_on_memory_names_a_limit_that_does() {
    let lights_out_2000 = include_str!("../../puzzles/lights-out-2000.toml");
    assert!(advised_limit(&analyze(lights_out_2000, "--full")).ends_with("iB"));

    let rows_and_columns = "modulus = 2\n[grid]\nrows = 5\ncolumns = 5\npattern = 'row-column'";
    let capped = "modulus = 3\n[grid]\nrows = 4\ncolumns = 4\npattern = 'row-column'\nmax_presses = 1";
    let long_histogram = "modulus = 5000\nmatrix = [[1]]";
    let choice = "clocks = 2\nmodulus = 400\nswitches = [[0], [1]]\ntargets = ['0 0', '1 7']";
    for puzzle in [rows_and_columns, capped, long_histogram, choice] {
        let stopped = analyze(puzzle, "--full --memory-limit 500KiB");
        let limit = advised_limit(&stopped);
        assert_eq!(analyze(puzzle, &format!("--full --memory-limit {limit}")).code, 0, "{puzzle}");
    }
}

#[test]
fn the_worst_case_is_shown_though_the_histogram_is_out_of_reach() {
    let found = analyze(&board(14, ""), "--full --format json").exits(3).object();
    assert_eq!((&found["worst_case"], &found["histogram"]), (&json!(123), &json!(null)));
}
