//! `batch` as a process: pipes, order and exit codes.

use std::io::{BufRead, BufReader, Write};

use super::{Folder, Run, run, run_with, spawn};

/// The samples of Algospot's CLOCKSYNC, and a state whose clocks 8 and 12, which only ever turn
/// together, differ.
const STATES: &str = "12 6 6 6 6 6 12 12 12 12 12 12 12 12 12 12
12 9 3 12 6 6 9 3 12 9 12 9 12 12 6 6
12 12 12 12 12 12 12 12 3 12 12 12 12 12 12 12
";
const COSTS: &str = "2\n9\n-1\n";

#[test]
fn every_engine_answers_the_judge() {
    for engine in ["auto", "exhaustive", "bfs", "linear", "all"] {
        let run = run_with(format!("3\n{STATES}"), &format!("batch --engine {engine}"));
        assert_eq!(run, Run { code: 0, stdout: COSTS.into(), stderr: String::new() });
    }
}

#[test]
fn long_input_keeps_its_order_and_its_bytes_on_any_number_of_threads() {
    assert!(run_with(STATES.repeat(30_000), "batch --engine linear").exits(0).stdout == COSTS.repeat(30_000));
    let on = |threads: u8| run_with(STATES.repeat(500), &format!("batch --format json --threads {threads}")).exits(0);
    assert!(on(1) == on(4));
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let mut child = spawn("batch");
    let (mut stdin, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (state, cost) in STATES.lines().zip(COSTS.lines()) {
        writeln!(stdin, "{state}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), cost);
    }
    drop(stdin);
    Run::of(child).exits(0);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = spawn("batch");
    drop(child.stdout.take());
    child.stdin.as_mut().unwrap().write_all(STATES.as_bytes()).unwrap();
    assert_eq!(Run::of(child).exits(0).stderr, "");
}

#[test]
fn a_stopped_state_prints_a_question_mark() {
    assert_eq!(run_with(STATES, "batch --time-limit 0s").exits(3).stdout, "?\n?\n?\n");
}

#[test]
fn the_puzzle_and_the_states_cannot_share_standard_input() {
    run("batch -").complains_of("--input");
}

#[test]
fn a_line_past_the_limit_is_refused() {
    run_with("12 ".repeat(6 << 20), "batch").complains_of("16 MiB");
}

#[test]
fn starts_that_each_fit_the_memory_limit_do_not_crowd_one_another_out() {
    // The search meets all 10^4 states, in about 2.6 MB.
    let puzzle = "clocks = 4\nmodulus = 10\noverflow = 'block'\ntarget = 9\nswitches = [[0], [1], [2], [3]]";
    let folder = Folder::with(&[("puzzle", puzzle), ("states", &"0 0 0 0\n".repeat(8))]);
    let run = folder.run("batch puzzle --input states --engine exhaustive --memory-limit 3MB --threads 4");
    assert_eq!(run.exits(0).stdout, "36\n".repeat(8));
}

#[test]
fn the_limit_on_whole_puzzles_is_for_each() {
    let puzzle =
        format!(r#"{{"modulus": 3, "matrix": [[1]], "start": [1], "description": "{}"}}"#, "x".repeat(6 << 20));
    assert_eq!(run_with(format!("[{puzzle}, {puzzle}, {puzzle}]"), "batch --puzzles").exits(0).stdout, "2\n2\n2\n");
}
