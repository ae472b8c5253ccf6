//! `batch --puzzles`, and the warnings of `batch`.

use std::io::{BufRead, BufReader, Write};

use super::Folder;

/// A counter that takes `total` presses.
fn counter(total: usize) -> String {
    format!(r#"{{"modulus": 1000, "overflow": "block", "matrix": [[1]], "start": 0, "target": {total}}}"#) + "\n"
}

const UNSOLVABLE: &str = r#"{"modulus": 4, "matrix": [[2]], "start": 1}"#;

#[test]
fn each_line_is_its_own_puzzle_and_the_order_is_kept() {
    let folder = Folder::with(&[]);
    let input = format!("\u{feff}{}\r\n{UNSOLVABLE}", (0..300).map(counter).collect::<String>());
    let expected: String = (0..300).map(|total| format!("{total}\n")).collect();
    assert_eq!(folder.run_with(&input, "batch --puzzles --threads 3").exits(0).stdout, expected + "-1\n");
    let on =
        |threads: u8| folder.run_with(&input, &format!("batch --puzzles --format json --threads {threads}")).exits(0);
    assert_eq!(on(1).objects()[7]["sequence"][0]["times"], 7);
    assert!(on(1).stdout == on(3).stdout);
}

#[test]
fn a_bad_line_is_named_after_the_answers_before_it() {
    for (bad, words) in [
        (UNSOLVABLE.replace("matrix", "matirx"), "did you mean `matrix`"),
        (UNSOLVABLE.replace(", \"start\": 1", ""), "no `start`"),
        (UNSOLVABLE.replace('1', "7"), "not a face"),
        (UNSOLVABLE.replace('}', ""), "syntax"),
        (r#"{"modulus": 2, "start": 1, "grid": {"shape": "a", "tiles": {"a": {}, "a": {}}}}"#.into(), "duplicate key"),
    ] {
        let run = Folder::with(&[]).run_with(&format!("{}\n{bad}\n{}", counter(5), counter(6)), "batch --puzzles");
        assert_eq!(run.exits(2).says("line 3").says(words).stdout, "5\n");
    }
}

#[test]
fn a_slip_in_a_wiring_gets_its_warning() {
    let line = r#"{"clocks": 2, "modulus": 2, "switches": [[0]], "start": "11"}"#;
    let run = Folder::with(&[]).run_with(&format!("{}{line}", counter(1)), "batch --puzzles").exits(0);
    assert_eq!(run.says("warning[unwired-clock]: line 2").stdout, "1\n-1\n");
}

#[test]
fn each_puzzle_is_answered_before_the_next_is_sent() {
    let folder = Folder::with(&[]);
    let mut child = folder.spawn("batch --puzzles");
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for total in 1..4 {
        stdin.write_all(counter(total).as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), total.to_string());
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_line_that_is_one_face_off_is_read_with_a_warning() {
    let folder = Folder::with(&[("dials", "clocks = 3\nmodulus = 2\nswitches = [[0], [1], [2]]")]);
    let run = folder.run_with("2\n1 1\n1 0 0 1\n", "batch dials").exits(0).says("warning[uneven-line]: line 2");
    assert_eq!(run.stdout, "3\n1\n");
}

#[test]
fn a_header_that_could_be_a_state_is_taken_with_a_warning() {
    let folder = Folder::with(&[("dials", "clocks = 2\nmodulus = 2\nswitches = [[0], [1]]")]);
    let run = folder.run_with("level,1,0\nfirst,1,1\n", "batch dials").exits(0).says("for a header");
    assert_eq!(run.stdout, "2\n");
}
