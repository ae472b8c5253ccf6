//! `batch --puzzles`, and the warnings of `batch`.

use std::io::{BufRead, BufReader, Write};

use super::{BOARD, Folder, run_with, spawn};

/// A counter that takes `total` presses.
fn counter(total: usize) -> String {
    format!(r#"{{"modulus": 1000, "overflow": "block", "matrix": [[1]], "start": 0, "target": {total}}}"#) + "\n"
}

const UNSOLVABLE: &str = r#"{"modulus": 4, "matrix": [[2]], "start": 1}"#;

#[test]
fn each_line_is_its_own_puzzle_and_the_order_is_kept() {
    let input = format!("\u{feff}{}\r\n{UNSOLVABLE}", (0..300).map(counter).collect::<String>());
    let expected: String = (0..300).map(|total| format!("{total}\n")).collect();
    assert_eq!(run_with(&input, "batch --puzzles --threads 3").exits(0).stdout, expected + "-1\n");
    let on = |threads: u8| run_with(&input, &format!("batch --puzzles --format json --threads {threads}")).exits(0);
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
        let run = run_with(format!("{}\n{bad}\n{}", counter(5), counter(6)), "batch --puzzles");
        assert_eq!(run.exits(2).says("line 3").says(words).stdout, "5\n");
    }
}

#[test]
fn numbers_and_free_clocks_are_read_as_scripts_write_them() {
    let line = r#"{"modulus": 4.0, "matrix": [[1.0, 0], [0, 1]], "start": [1.0, 1], "target": [0, null]}"#;
    assert_eq!(run_with(line, "batch --puzzles").exits(0).stdout, "3\n");
    run_with(line.replace("4.0", "4.5"), "batch --puzzles").exits(2).says("`4.5`");
}

#[test]
fn a_slip_in_a_wiring_gets_its_warning() {
    let line = r#"{"clocks": 2, "modulus": 2, "switches": [[0]], "start": "11"}"#;
    let run = run_with(format!("{}{line}", counter(1)), "batch --puzzles").exits(0);
    assert_eq!(run.says("warning[unwired-clock]: line 2").stdout, "1\n-1\n");
}

#[test]
fn each_puzzle_is_answered_before_the_next_is_sent() {
    let mut child = spawn("batch --puzzles");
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
fn a_line_that_may_be_a_header_or_a_state_is_never_skipped() {
    let dials = "clocks = ['A', 'B', 'C']\nmodulus = 2\nswitches = [[0], [1], [2]]";
    let folder =
        Folder::with(&[("dials", dials), ("pair", "clocks = 2\nmodulus = 2\nswitches = [[0], [1]]"), ("board", BOARD)]);
    for (puzzle, input, words) in [
        ("pair", "level,1,0\nfirst,1,1\n", "may be a header"),
        ("dials", "clock_C,clock_B,clock_A\n1,0,0\n", "may be a header"),
        ("dials", "third second first\n1\n1 0 0\n", "may be a header"),
        ("dials", "name,clock_C,clock_B,clock_A\nfirst,1,0,0\n", "may be a header"),
        ("dials", "id,code\n1,00\n", "may be a header"),
        ("dials", "O O O\n1 0 0\n", "O for 0"),
        ("board", "1OO/OOO/OOO\n011001000\n", "O for 0"),
        ("board", "OOO\n011\n001\n000\n", "O for 0"),
        ("board", "x--/---/---\n011001000\n", "not a face"),
        ("board", "name,start\nfirst,OOOOOOOOO\nsecond,011001000\n", "O for 0"),
    ] {
        assert_eq!(folder.run_with(input, &format!("batch {puzzle}")).exits(2).says(words).stdout, "", "{input:?}");
    }
    assert_eq!(folder.run_with("clock_A,clock_B,clock_C\n1,0,0\n", "batch dials").exits(0).stdout, "1\n");
    assert_eq!(folder.run_with("My three boards\n0 1 1\n0 0 1\n0 0 0\n", "batch board").exits(0).stdout, "1\n");
}

#[test]
fn lines_with_the_size_of_each_board_get_a_hint() {
    let folder = Folder::with(&[("board", BOARD)]);
    for (size, boards) in [("3", 1), ("3", 2), ("3 3", 2), ("3x3", 2)] {
        let input = format!("{size}\n011\n001\n000\n").repeat(boards);
        folder.run_with(&input, "batch board").exits(2).says("--size").says("--puzzles");
    }
}

#[test]
fn puzzles_may_stand_in_one_array_on_any_lines() {
    let array = format!("[{},{}]", counter(5).trim(), counter(6).trim());
    let indented = array.replace(',', ",\r\n  ");
    for input in [&array, &indented] {
        assert_eq!(run_with(input, "batch --puzzles").exits(0).stdout, "5\n6\n");
    }
    let bad = run_with(indented.replace(": 6", ": -6"), "batch --puzzles");
    assert_eq!(bad.exits(2).says("line 10").stdout, "5\n");
    run_with(array.trim_end_matches(']'), "batch --puzzles").exits(2).says("ends inside an array");
}
