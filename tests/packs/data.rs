//! `check --levels`.

use serde_json::json;

use super::{BOARD, Folder, Run, each};

/// One press of the top right corner, and then one of the bottom left corner too.
const CLEAN: &str = "name,start,expect\nfirst,011001000,1\nsecond,011101110,2\n";

fn check(name: &str, data: impl AsRef<[u8]>, options: &str) -> Run {
    let folder = Folder::with(&[("board", BOARD)]);
    folder.write(name, data);
    folder.run(format!("check board --levels {name} {options}").trim())
}

#[test]
fn data_as_it_is_really_saved_gives_the_same_result() {
    let objects = r#"{"name": "first", "start": "011001000", "expect": 1}
{"Name": "second", "Start": [[0, 1, 1], [1, 0, 1], [1, 1, 0]], "Expect": "2", "theme": {"sky": 3}}"#;
    let array = format!("[{}]", objects.replace('\n', ",\n"));
    let variants = [
        ("a.csv", CLEAN.into()),
        ("a.CSV", format!("\u{feff}{}", CLEAN.replace(',', ";").replace('\n', "\r\n"))),
        ("a.tsv", CLEAN.replace(',', "\t").trim().into()),
        ("a.csv", CLEAN.replace('\n', "\r")),
        ("a.csv", format!("Start, middle and end\n\n{}", CLEAN.replace('\n', "\n,,\n\n"))),
        ("a.csv", CLEAN.replace("name,start,expect", " Name , START ,\"Expect\",")),
        ("a.csv", "expect;note;start;name\n1.0;\"a;\nb\";0,1,1,0,0,1,0,0,0;first\n2,0;;=\"011101110\";second".into()),
        ("a.jsonl", objects.into()),
        (
            "a.jsonl",
            objects.replace("[[0, 1, 1]", "[[false, true, true]").replace("1}", "{\"min\": null, \"max\": 1}}"),
        ),
        ("a.json", format!("{{\"worlds\": [{{\"levels\": {array}}}], \"music\": [{{\"start\": 12}}]}}")),
        ("a.json", array.clone()),
        ("a.json", format!("{{\"version\": 3, \"stages\": {array}}}")),
    ];
    let expected = json!([
        { "name": "first", "ok": true, "status": "solved", "cost": 1 },
        { "name": "second", "ok": true, "status": "solved", "cost": 2 },
    ]);
    for (name, data) in variants {
        assert_eq!(check(name, &data, "--format json").exits(0).objects()[0]["cases"], expected, "{data:?}");
    }
}

#[test]
fn a_failure_points_at_its_line_of_the_data_in_every_format() {
    let json = "[\n{\"start\": \"011001000\", \"expect\": 1},\n{\"start\": \"011101110\", \"expect\": 5}]";
    for (name, data) in [("a.csv", &*CLEAN.replace(",2", ",5")), ("a.json", json)] {
        let run = |format: &str| check(name, data, &format!("--format {format}")).exits(1);
        run("text").says(&format!("--> {name}:3:"));
        assert!(run("github").stdout.starts_with(&format!("::error file={name},line=3,")));
        assert!(run("junit").stdout.contains(&format!("{name}:3: error")));
        let [object] = &run("json").objects()[..] else { panic!("one file has findings") };
        assert_eq!(json!([object["file"], each(&object["diagnostics"], "line")]), json!([name, [3]]));
    }
}

#[test]
fn fields_can_be_named_and_a_missing_one_lists_those_that_there_are() {
    let csv = CLEAN.replace("name,start,expect", "id,board,par");
    let json = r#"[{"board": "011001000", "id": 1, "par": 1}]"#;
    for (name, data) in [("a.csv", &*csv), ("a.json", json)] {
        check(name, data, "").exits(2).says("no field `start`").says("`board`, ").says("`par`");
        check(name, data, "--start-field board").exits(2).says("no field `expect`");
        check(name, data, "--start-field board --expect-field=").exits(0);
        check(name, data, "--start-field board --expect-field par --name-field id").exits(0);
        check(name, data, "--start-field board --expect-field par --name-field title").exits(2).says("`title`");
    }
    check("a.csv", "start\n0,1,1,0,0,1,0,0,0", "").exits(0);
    check("a.json", r#"[{"start": "011001000", "meta": {"par": 2}}]"#, "--expect-field meta.par").exits(1);
    check("a.csv", "start,goal,expect\n000000000,011001000,1", "--target-field goal").exits(0);
}

#[test]
fn a_state_that_was_cut_to_a_number_is_called_that() {
    for cut in ["11001000", "1", "1.1E+07", "11001000.0"] {
        check("a.csv", CLEAN.replace("011001000", cut), "").exits(2).says("cut it to a number").says("a.csv:2:7");
    }
    check("a.json", r#"[{"start": 11001000}]"#, "").exits(2).says("leading zeros");
}

#[test]
fn every_kind_of_expectation_is_held_to() {
    for (expect, code) in [("", 0), ("Solvable", 0), ("1..3", 0), ("3..", 1), ("-1", 1), ("unsolvable", 1), ("two", 2)]
    {
        check("a.csv", CLEAN.replace(",2", &format!(",{expect}")), "").exits(code);
    }
    check("a.json", r#"[{"start": "011001000", "expect": {"min": 2}}]"#, "").exits(1).says("at least 2");
}

#[test]
fn bad_data_is_refused_and_never_half_checked() {
    for (name, data, words) in [
        ("a.csv", "", "no level"),
        ("a.csv", "start,expect\n", "no level"),
        ("a.csv", "start,expect\n,1", "no start"),
        ("a.csv", "start,Expect,expecT\n011001000,1,1", "two columns"),
        ("a.csv", "start,expect\n0,1,1,0,0,1,0,0,0,1", "quotes around"),
        ("a.csv", "start,name\n011001000,\"open\n011001000,shut", "never closed"),
        ("a.json", "[{\"start\": ", "not JSON"),
        ("a.csv", "name,start,\nA,011001000,99", "no label"),
        ("a.csv", "start,unique\n011001000,maybe", "--unique-field"),
        ("a.json", "[3]", "as an object"),
        ("a.json", "[{\"start\": [1]}]", "expected 9 faces"),
        ("a.xlsx", CLEAN, "should end in"),
    ] {
        check(name, data, "").exits(2).says(words);
    }
}

#[test]
fn no_cost_in_json_goes_unchecked() {
    let good = r#"{"start": "011001000", "expect": 1}"#;
    let wrong = good.replace("1}", "7}");
    for (data, code, words) in [
        (format!("[{good}, {}]", wrong.replace("expect", "expcet")), 2, "`expcet`"),
        (format!("[{}, {good}]", wrong.replace("expect", "par")), 2, "`par`"),
        (format!("[{good}, {}]", good.replace('}', r#", "traget": "111111111"}"#)), 2, "`traget`"),
        (format!("[{}]", wrong.replace('}', r#", "expect": 1}"#)), 2, "twice"),
        (format!(r#"{{"levels": [{good}], "bonus": [{wrong}]}}"#), 1, "should cost 7"),
        (format!(r#"{{"levels": [{wrong}], "levels": [{good}]}}"#), 1, "should cost 7"),
        (format!(r#"{{"levels": [{good}], "bonus": [{}]}}"#, wrong.replace("start", "board")), 2, "no start"),
        (format!(r#"{{"levels": [{good}], "boss": {}}}"#, wrong.replace("start", "board")), 2, "no start"),
        (format!(r#"{{"levels": [{good}], "bonus": [{{"start": "110/100/00", "par": 7}}]}}"#), 2, "`par`"),
        (format!("[{}]", good.replace('}', r#", "targetState": "111111111"}"#)), 2, "--target-field"),
        (format!(r#"{{"goal": "111111111", "levels": [{good}]}}"#), 2, "--target-field"),
        (format!(r#"{{"puzzel": "king", "levels": [{good}]}}"#), 2, "`puzzel`"),
        (format!(r#"{{"levels": [{good}], "more": {{"boss": {wrong}}}}}"#), 1, "should cost 7"),
        (format!(r#"{{"levels": [{good}], "bonus": [{}]}}"#, wrong.replace("start", "strat")), 2, "no start"),
    ] {
        check("a.json", data, "").exits(code).says(words);
    }
    let nested = r#"[{"start": "011001000", "meta": {"par": 1}}, {"start": "011001000", "meta": {"pra": 7}}]"#;
    check("a.json", nested, "--expect-field meta.par").exits(2).says("`pra`");
    check("a.json", format!(r#"[{good}, {{"start": "011001000", "note": "free play"}}]"#), "").exits(0);
}

#[test]
fn a_target_may_leave_clocks_free_or_be_a_table() {
    // The start has its top right corner lit, which one press puts out.
    for target in ["[null, null, 0, null, null, null, null, null, null]", r#"{"r0c2": 0}"#, r#"[{"r0c2": [0]}]"#] {
        check("a.json", format!(r#"[{{"start": "111111111", "target": {target}, "expect": 1}}]"#), "").exits(0);
    }
    check("a.csv", "start,goal,expect\n111111111,{ r0c2 = 0 },1", "--target-field goal").exits(0);
    check("a.csv", "start,target\n011001000,1", "--expect-field target").exits(0);
    check("a.csv", "start,target,expect\n011001000,kids,1", "--target-field=").exits(0);
}

#[test]
fn the_levels_of_other_puzzles_are_counted_as_skipped() {
    let data = "puzzle,start,expect\npuzzles/board.toml,011001000,1\nking,111111111,1\nking,0000,0\n";
    let passed = check("a.csv", data, "").exits(0).says("skipped 2 levels of the puzzle `king`");
    assert!(passed.stdout.contains("1 of 1 case passed, 2 skipped"), "{passed:?}");
    assert_eq!(check("a.csv", data, "--format json").objects()[0]["skipped"], 2);
    check("a.csv", format!("{data},111111111,1"), "").exits(2).says("names no puzzle");
    check("a.csv", [data.as_bytes(), b"b\xf6ard,111111111,1"].concat(), "").exits(2).says("UTF-8");

    check("a.csv", format!("{data}bord,111111111,1"), "--deny-warnings").exits(1).says("did you mean `board`");

    let numbered = "puzzle,start,expect\n1,011001000,1";
    check("a.csv", numbered, "").exits(2).says("no level is for the puzzle `board`");
    check("a.csv", numbered, "--puzzle-field=").exits(0);
    check("a.json", r#"[{"puzzle": {"cells": "011001000"}, "expect": 1}]"#, "--start-field puzzle.cells").exits(0);
}

#[test]
fn the_data_that_this_tool_writes_can_be_checked() {
    let folder = Folder::with(&[]);
    for command in ["export clocksync --to json", "generate clocksync --count 4 --unsolvable 2 --format json"] {
        folder.write("a.json", folder.run(command).exits(0).stdout);
        folder.run("check clocksync --levels a.json --expect-field cost").exits(0);
    }
}

#[test]
fn one_file_can_hold_the_levels_of_several_puzzles() {
    let data = "puzzle,start,expect\nDial,1,#\nboard,011001000,1\ndial.toml,2,2\nBoard,011101110,#\n";
    let dial = "name = 'Dial'\nmodulus = 4\nmatrix = [[1]]";
    let folder =
        Folder::with(&[("pack/board.toml", BOARD), ("pack/dial.toml", dial), ("a.csv", &data.replace('#', "7"))]);
    let failed = folder.run("check pack --levels a.csv --format json").exits(1);
    assert_eq!(each(&failed.objects()[0]["diagnostics"], "line"), json!([2, 5]));
    let annotated = folder.run("check pack --levels a.csv --format github").exits(1);
    assert!(annotated.stdout.ends_with("2 of 3 files passed\n"), "{annotated:?}");
    folder.run("check pack --levels a.csv --update").exits(0);
    assert_eq!(folder.read("a.csv"), data.replacen('#', "3", 1).replace('#', "2").as_bytes());

    folder.write("a.csv", "puzzle,start\nbord,011001000");
    folder.run("check pack --levels a.csv").exits(2).says("did you mean `board`");
    folder.write("a.csv", CLEAN);
    folder.run("check pack --levels a.csv --puzzle-field=").exits(2).says("can't be used with several puzzles");
    folder.run("check pack --levels a.csv").exits(2).says("no field `puzzle`");
}

#[test]
fn levels_take_their_puzzle_and_target_from_the_objects_around_them() {
    let level = r#"{"start": "000000000", "expect": 1}"#;
    let own_target = r#"{"start": "000000000", "target": 0, "expect": 0}"#;
    let data = format!(
        r#"{{"target": "011001000", "puzzles": [
            {{"puzzle": "king", "levels": [{{"start": "111111111", "expect": 1}}]}},
            {{"puzzle": "board", "levels": [{level}, {own_target}]}}]}}"#
    );
    assert!(check("a.json", data, "").exits(0).stdout.contains("2 of 2 cases passed, 1 skipped"));
    check("a.json", r#"[{"start": "100110111", "target": 1, "expect": 1}]"#, "").exits(0);
}

#[test]
fn a_level_may_have_to_be_unique() {
    // Either switch solves it.
    let folder = Folder::with(&[("twins", "modulus = 2\nclocks = 2\ntarget = '0 ?'\nswitches = [[0], [0, 1]]")]);
    for (name, data) in [("a.csv", "start,expect,unique\n10,1,#"), ("a.json", r#"{"start": "10", "unique": #}"#)] {
        for (is_unique, code) in [("true", 1), ("false", 0)] {
            folder.write(name, data.replace('#', is_unique));
            let run = folder.run(&format!("check twins --levels {name}")).exits(code);
            assert_eq!(run.stderr.contains("not-unique"), code == 1);
        }
    }
}

#[test]
fn a_denied_warning_about_the_data_prevents_an_update() {
    let data = "puzzle,start,expect\nboard,011001000,7\nbord,011001000,1";
    let folder = Folder::with(&[("board", BOARD), ("a.csv", data)]);
    folder.run("check board --levels a.csv --update --deny-warnings").exits(1).says("not-updated");
    assert_eq!(folder.read("a.csv"), data.as_bytes());
}

#[test]
fn a_fixed_clock_that_is_right_in_all_the_data_gets_no_warning() {
    let folder = Folder::with(&[("fixed", "modulus = 2\nclocks = 2\nswitches = [[0]]")]);
    folder.write("a.csv", "start,target,expect\n10,,1\n11,01,1");
    folder.run("check fixed --levels a.csv --deny-warnings").exits(0);
    folder.write("a.csv", "start,expect\n10,1\n11,-1");
    folder.run("check fixed --levels a.csv --deny-warnings").exits(1).says("unwired-clock");
}
