//! `solve`, and what all commands share: inputs, limits and exit codes.

use std::process::Command;

use serde_json::json;

use super::{BINARY, lit_board, run, run_with};

/// The first sample of Algospot's CLOCKSYNC is undone by two presses of switch 8.
#[test]
fn json_has_the_documented_form() {
    let expected = json!({
        "schema": 1, "status": "solved", "cost": 2, "presses": [0, 0, 0, 0, 0, 0, 0, 0, 2, 0],
        "engines": { "exhaustive": "agreed", "bfs": "agreed", "linear": "agreed" },
    });
    assert_eq!(
        run("solve --start 12_6_6_6_6_6_12_12_12_12_12_12_12_12_12_12 --format json").exits(0).object(),
        expected
    );
}

#[test]
fn an_unsolvable_start_is_exit_1_with_a_certificate_unless_caps_are_the_cause() {
    let answer = run_with("modulus = 4\nmatrix = [[2]]", "solve - --start 1 --format json").exits(1).object();
    assert_eq!((&answer["status"], &answer["cost"]), (&json!("unsolvable"), &json!(null)));
    assert_eq!(answer["certificate"], json!({ "modulus": 2, "weights": [1] }));

    let capped = "clocks = 1\nmodulus = 4\n[[switch]]\nclocks = [0]\nmax_presses = 2";
    assert_eq!(
        run_with(capped, "solve - --start 1 --format json").exits(1).object().get("certificate"),
        Some(&json!(null))
    );
}

#[test]
fn blocking_clocks_give_a_sequence_that_every_engine_agrees_on() {
    // The first switch can't move until the second has made room.
    let lock =
        "modulus = 3\noverflow = 'block'\nturn = 'both'\nmatrix = [[-1, 1], [0, 2]]\nstart = '12'\ntarget = '01'";
    let answer = run_with(lock, "solve - --format json").exits(0).object();
    assert_eq!(answer["sequence"], json!([{ "switch": "1", "times": -1 }, { "switch": "0", "times": 1 }]));
    assert_eq!(answer["engines"], json!({ "exhaustive": "agreed", "bfs": "agreed", "linear": "agreed" }));
    run_with(lock.replace("block", "clamp"), "solve - --engine linear").complains_of("clamp");
}

#[test]
fn the_start_comes_from_the_option_the_case_the_file_or_else_every_case() {
    let cases = "[[case]]\nname = 'a'\nstart = 7\n[[case]]\nname = 'b'\nstart = 6\ntarget = 1";
    let costs = |top: &str, options: &str| {
        let run = run_with(
            format!("modulus = 9\nmatrix = [[1]]\n{top}\n{cases}"),
            &format!("solve - --format json{options}"),
        );
        run.exits(0).objects().iter().map(|answer| answer["cost"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(costs("", ""), [2, 4]);
    assert_eq!(costs("start = 8", ""), [1]);
    assert_eq!(costs("start = 8", " --case B"), [4]);
    assert_eq!(costs("start = 8", " --case a --start 4"), [5]);
    assert_eq!(costs("start = 8", " --target 2"), [3]);
    run_with("modulus = 9\nmatrix = [[1]]", "solve -").complains_of("--start");
    run("solve --case two_preses").complains_of("did you mean `two presses`?");
}

#[test]
fn a_mistyped_or_absent_puzzle_gets_a_suggestion() {
    run("solve lightsout").complains_of("`lights-out`");
    run("solve clocksync.toml").complains_of("bundled puzzle `clocksync`");
    run("new merlyn").complains_of("`merlin`");
}

#[test]
fn a_file_in_utf_16_is_read_and_one_in_a_legacy_encoding_is_refused() {
    let text = "\u{feff}name = 'Schloß'\nmodulus = 3\nstart = 1\nmatrix = [[1]]";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(run_with(utf16, "solve -"), run_with(text, "solve -").exits(0));
    run_with(b"modulus = 3\nname = 'Schlo\xdf'", "solve -").complains_of("line 2");
}

#[test]
fn a_limit_is_exit_3_and_nothing_is_called_proved() {
    for limit in ["--time-limit 0s", "--memory-limit 100B"] {
        let answer = run(&format!("solve --format json {limit}")).exits(3).object();
        assert!(answer["status"] == "stopped" && answer["lower_bound"].as_u64().unwrap() <= 9, "{answer}");
        assert!(!run(&format!("solve {limit}")).exits(3).stdout.contains("proved cheapest"));
    }
    run("analyze lights-out --full --time-limit 0s").exits(3);
}

#[test]
fn wide_faces_stay_in_their_columns_and_colour_comes_only_on_request() {
    let file = "clocks = 4\ncolumns = 2\nfaces = ['동', 'x']\ntarget = 'x'\nstart = '동x/x동'\nswitches = [[0, 3]]";
    let plain = run_with(file, "solve -").exits(0).stdout;
    assert!(plain.contains("\n동  x    x x\n x 동    x x\n") && !plain.contains('\x1b'), "{plain}");
    assert!(run_with(file, "solve - --color always").stdout.contains('\x1b'));
}

#[test]
fn a_huge_board_gets_a_summary() {
    let text = run_with(lit_board(100), "solve -").exits(0).stdout;
    assert!(text.contains("100 by 100") && text.lines().count() < 12, "{text}");
}

#[test]
fn a_very_long_name_is_still_drawn() {
    let name = "x".repeat(70_000);
    let clocks = format!("clocks = ['{name}', 'b']\nfaces = ['{name}', 'y']\nstart = 'y'\ntarget = '{name}'");
    for shape in ["", "columns = 1"] {
        run_with(format!("{clocks}\n{shape}\n[switches]\n{name} = [0]\nb = [1]"), "solve - --steps").exits(0);
    }
}

#[test]
fn a_closed_pipe_does_not_turn_no_into_success() {
    use std::io::Write;

    for line in ["solve -", "solve - --format json", "verify - --counts 1", "check -"] {
        let mut child = super::spawn(line);
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(b"modulus = 4\nstart = 1\nmatrix = [[2]]").unwrap();
        assert!(!super::Run::of(child).exits(1).stderr.contains("pipe"));
    }
}

#[test]
fn the_choice_of_colour_reaches_help_and_usage_errors() {
    for line in ["--help", "solve --help", "solve --absent"] {
        let has_colour = |choice: &str| {
            let mut command = Command::new(BINARY);
            command.args(line.split(' ')).args(choice.split(' ')).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
            let output = command.output().unwrap();
            output.stdout.contains(&0x1b) || output.stderr.contains(&0x1b)
        };
        assert_eq!(["--color auto", "--color never", "--color=Never"].map(has_colour), [true, false, false], "{line}");
    }
    assert!(run("--color always --help").stdout.contains('\x1b'));
}

#[test]
fn a_capital_m_is_no_unit_of_time() {
    for time in ["1M", "1h_30M", "2_M"] {
        run(&format!("solve --time-limit {time}")).complains_of("minutes or months");
    }
    run("solve --time-limit 1m").exits(0);
}

#[test]
fn names_cannot_pose_as_commands_in_a_ci_log() {
    let file = "name = '::error::a'\nclocks = ['x', '##[error]b']\nmodulus = 2\nswitches = [[0]]\n\
                [[case]]\nname = '##[error]c'\nstart = '11'";
    for format in ["text", "json"] {
        let run = run_with(file, &format!("solve - --format {format}")).exits(1);
        let log = run.stdout + &run.stderr;
        assert!(log.contains("error]c") && log.contains("error]b"), "{log}");
        assert!(!log.contains("##[") && !log.lines().any(|line| line.trim_start().starts_with("::")), "{log}");
    }
    assert_eq!(run_with(file, "solve - --format json").object()["case"], "##[error]c");
}

#[test]
fn verify_does_not_wait_for_a_least_cost_that_is_out_of_reach() {
    let verdict = run_with(lit_board(123), "verify - --sequence r0c0 --format json").exits(1).object();
    assert!(verdict["cost"] == 1 && verdict["least_cost"].is_null());
}

#[test]
fn stats_show_the_searches_beside_all_combinations_and_only_on_request() {
    let text = run("solve --stats").exits(0).stdout;
    assert!(text.contains("\nexhaustive ") && text.contains("4^10 = 1,048,576 combinations"), "{text}");
    let stats = &run("solve --stats --format json").object()["stats"];
    assert!(stats[0]["name"] == "linear" && stats[0]["methods"][0]["name"] == "elimination", "{stats}");
    assert!(stats[1]["states"].as_u64() < stats[2]["states"].as_u64(), "{stats}");
    assert!(run("solve --format json").object().get("stats").is_none());
    run("solve --without guessing").complains_of("information-sets");
}

/// Each of 20 lamps has a switch of its own, so the cheapest sequences pass through 2^20 states.
#[test]
fn a_list_that_is_cut_short_does_not_call_the_least_cost_unproved() {
    let switches: Vec<[usize; 1]> = (0..20).map(|lamp| [lamp]).collect();
    let lamps = format!("clocks = 20\nmodulus = 2\noverflow = 'block'\nstart = 0\ntarget = 1\nswitches = {switches:?}");
    let stopped = run_with(lamps, "solve - --solutions 1 --memory-limit 1MiB").exits(3);
    assert!(stopped.stdout.contains("No solution is cheaper than 20 presses."), "{stopped:?}");
}
