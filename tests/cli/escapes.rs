//! Nothing in a file, its name or an argument can steer a terminal.

use super::{Folder, Run};

const STEERING: [char; 8] = ['\r', '\x07', '\x1b', '\x7f', '\u{9b}', '\u{2028}', '\u{202e}', '\u{2066}'];
const FILE: &str = "a\r\x1b[2J\x07\x7f\u{9b}\u{202e}\nb.toml";
/// Names may hold bidirectional controls, and descriptions anything. It has a warning and a failure.
const PUZZLE: &str = "clocks = ['c\u{202e}', 'd'] # \u{9b}\u{2028}
faces = ['\u{2066}', 'x']
target = 'x'
switch = [{ name = 's\u{202e}', clocks = [0] }, { clocks = [0] }, { clocks = [1] }] # \u{9b}
[[case]]
name = 'n\u{202e}'
description = \"\\r\\u001b[2J\\u007f\u{9b}\u{2028}\"
start = '\u{2066}'
expect = 5 # \u{9b}";

fn harmless_run(text: &str, line: &str) -> Run {
    let run = Folder::with(&[(FILE, text)]).run(&line.replace("FILE", FILE));
    for printed in [&run.stdout, &run.stderr] {
        assert!(!printed.contains(STEERING) && !printed.contains("\nb.toml"), "{line}: {run:?}");
    }
    run
}

#[test]
fn every_output_of_a_puzzle_is_harmless() {
    for line in ["solve FILE", "solve FILE --explain", "analyze FILE"] {
        harmless_run(PUZZLE, line).exits(0);
    }
    for kind in ["wiring-dot", "states-dot", "svg", "html", "sheet", "json", "lp"] {
        harmless_run(PUZZLE, &format!("export FILE --to {kind}")).exits(0);
    }
    for format in ["text", "json", "markdown"] {
        harmless_run(PUZZLE, &format!("diff merlin FILE --format {format}")).exits(1);
    }
    for format in ["text", "json", "github", "junit"] {
        harmless_run(PUZZLE, &format!("check FILE --format {format}")).exits(1);
        harmless_run("a\u{9b}\x1b = \u{202e}\x7f", &format!("check FILE --format {format}")).exits(2);
    }
}

#[test]
fn json_keeps_the_text_that_it_escapes() {
    let report = harmless_run(PUZZLE, "check FILE --format json").object();
    assert!(report["file"] == FILE && report["cases"][0]["name"] == "n\u{202e}", "{report}");
}

#[test]
fn an_argument_is_escaped_in_its_error() {
    for line in ["solve x/FILE", "solve --start FILE", "solve --case FILE", "solve --engine FILE", "--FILE", "FILE"] {
        harmless_run("", line).exits(2);
    }
    harmless_run("", "solve x/FILE").complains_of(r"a\u{d}\u{1b}[2J\u{7}\u{7f}\u{9b}\u{202e}\u{a}b.toml");
}
