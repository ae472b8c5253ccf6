//! The warnings that every command gives, and the notes of `check` on rules that depend on the state.

use std::collections::BTreeSet;

use super::run_with;

/// `file` has `;` for a new line.
fn codes(file: &str) -> Vec<String> {
    let report = run_with(file.replace("; ", "\n"), "check - --format json --time-limit 0s").object();
    let lints = report["diagnostics"].as_array().unwrap().iter().filter(|found| found["code"] != "undecided");
    lints.map(|lint| lint["code"].as_str().unwrap().into()).collect()
}

#[test]
fn players_are_warned_of_slips_without_running_check() {
    let in_hours = "clocks = 1\nfaces = [12, 3, 6, 9]\nstart = 9\ntarget = 12\nmatrix = [[3]]";
    let unwired = "modulus = 2\nstart = '10'\nmatrix = [[1, 0]]\n[[case]]\nstart = '11'";
    for (file, code) in [(in_hours, "step-in-face-units"), (unwired, "unwired-clock")] {
        for line in ["solve -", "solve - --format json", "verify - --counts 3", "export - --to lp"] {
            let run = run_with(file, line).exits(0);
            assert!(run.stderr.contains(&format!("warning[{code}]")) && !run.stdout.contains(code), "{run:?}");
        }
    }
    let many = run_with("clocks = 50\nmodulus = 2\nstart = 1\nswitches = [[0]]", "solve -").stderr;
    assert!(many.matches("warning[").count() == 5 && many.contains("clocksolve check"), "{many}");
}

#[test]
fn rules_that_depend_on_the_state_raise_no_false_warning() {
    let sound = [
        "clocks = 3; modulus = 3; [[switch]]; cycle = [0, 1, 2]; [[switch]]; cycle = [2, 1, 0]",
        "clocks = 2; modulus = 3; [[switch]]; set = { 0 = 1 }; [[switch]]; also = [{ if = '1?', clocks = [1] }]",
        "clocks = 2; modulus = 2; [[switch]]; clocks = [0]; if = '?0'; [[switch]]; clocks = [0]; if = '?1'",
        "modulus = 3; overflow = 'clamp'; matrix = [[3], [-3], [1]]",
        "modulus = 3; overflow = ['wrap', 'block']; matrix = [[1, 1], [1, -2]]",
    ];
    for file in sound {
        assert_eq!(codes(file), [""; 0], "{file}");
    }
    let twice = "clocks = 2; modulus = 2; [[switch]]; cycle = [0, 1]; if = '1?'; [[switch]]; cycle = [0, 1]; if = '1?'";
    assert_eq!(codes(twice), ["duplicate-switch"]);
}

#[test]
fn rules_that_never_come_into_play_get_a_note() {
    let noted = [
        ("impossible-condition", "avoid = ['1 0 ?', '1 1 ?']; [[switch]]; clocks = [0, 1]; if = { 0 = 1 }"),
        ("impossible-condition", "[[switch]]; clocks = [0]; if = { 0 = 0 }; also = [{ if = { 0 = 1 }, clocks = [1] }]"),
        ("impossible-condition", "start = 0; [[switch]]; clocks = [0]; if = { 1 = 1 }"),
        ("unpressable-switch", "overflow = 'block'; [[switch]]; clocks = [0, 1]; if = { 0 = 1 }"),
        ("forbidden-target", "avoid = { 1 = 0 }; target = '1 0 ?'; [[switch]]; clocks = [0]"),
        ("forbidden-target", "avoid = '0 0 ?'; targets = ['0 0 ?', '1 1 ?']; [[switch]]; clocks = [0]"),
    ];
    // With the larger third clock there are too many states to play through, so the patterns alone must tell.
    for third in [2, 1_000_000_000] {
        for (code, rules) in noted {
            let file = format!("clocks = 3; modulus = [2, 2, {third}]; {rules}; [[switch]]; clocks = [2]");
            assert_eq!(codes(&file), [code], "{file}");
        }
    }
}

#[test]
fn playing_finds_what_the_patterns_cannot_show() {
    let in_step =
        "clocks = 2; modulus = 2; start = 0; [[switch]]; clocks = [0, 1]; [[switch]]; clocks = [0]; if = '01'";
    assert_eq!(codes(in_step), ["impossible-condition"]);
    assert_eq!(codes(&in_step.replace("start = 0", "start = '10'")), [""; 0]);
    let into_avoid = "clocks = 1; modulus = 3; avoid = '2'; [[switch]]; set = { 0 = 2 }";
    assert_eq!(codes(into_avoid), ["unpressable-switch"]);
    run_with(into_avoid.replace("; ", "\n"), "check - --deny-warnings").exits(0);
}

#[test]
fn a_fixed_clock_that_is_right_in_every_level_is_no_slip() {
    for (levels, is_warned_of) in [
        ("start = '100'", false),
        ("start = '122'; target = '02?'", false),
        ("start = '122'; target = 'same'", false),
        ("start = '120'; targets = [{ 1 = [1, 2] }, '0 2 0']", false),
        ("target = '0??'", false),
        ("[[case]]; start = '100'; [[case]]; start = '012'; target = '112'", false),
        ("", true),
        ("start = '110'", true),
        ("start = '120'; target = 'same'", true),
        ("start = '100'; targets = [{ 1 = [1, 2] }, '0 2 0']", true),
        ("start = '100'; [[case]]; start = '100'; target = '010'", true),
    ] {
        let found = codes(&format!("clocks = 3; modulus = 3; switches = [[0]]; {levels}"));
        assert_eq!(found.iter().any(|code| code == "unwired-clock"), is_warned_of, "{levels}");
    }
}

#[test]
fn a_slip_in_a_large_wiring_is_warned_of() {
    let pairs: Vec<[usize; 2]> = (0..6000).map(|clock| [clock, clock + 1]).chain([[71, 70]]).collect();
    let listed = format!("clocks = 6001\nmodulus = 2\nswitches = {pairs:?}");
    let board = "modulus = 2\n[grid]\nrows = 60\ncolumns = 60\n";
    for (file, code) in [
        (listed, "duplicate-switch"),
        (format!("switches = [[0, 1, 60]]\n{board}"), "duplicate-switch"),
        (format!("{board}max_presses = 0"), "idle-switch"),
        (format!("{board}stencil = '###/.../...'"), "idle-switch"),
        ("modulus = 2\n[grid]\nrows = 2\ncolumns = 1000\npattern = 'king'".into(), "duplicate-switch"),
    ] {
        let run = run_with(file, "solve - --start 0 --time-limit 0s");
        assert!(run.stderr.contains(&format!("warning[{code}]")), "{run:?}");
    }
}

/// The lints take this for granted.
#[test]
fn on_a_roomy_board_a_named_pattern_turns_every_cell_and_no_two_presses_are_alike() {
    for pattern in ["plus", "diagonal", "king", "knight", "row-column"] {
        for keys in ["", "wrap = true", "self = false", "wrap = true\nself = false"] {
            for (rows, columns) in [(8, 8), (8, 9), (11, 8), (10, 10)] {
                let text =
                    format!("modulus = 2\n[grid]\nrows = {rows}\ncols = {columns}\npattern = '{pattern}'\n{keys}");
                let file = clocksolve::PuzzleFile::parse(&text).unwrap();
                let presses: BTreeSet<BTreeSet<_>> =
                    file.puzzle().switches().map(|one| one.wires().collect()).collect();
                let turned: BTreeSet<_> = presses.iter().flatten().collect();
                assert_eq!([presses.len(), turned.len()], [rows * columns; 2], "{text}");
                assert!(presses.iter().all(|press| !press.is_empty()), "{text}");
            }
        }
    }
}

#[test]
fn switches_that_undo_each_other_or_step_alike_are_twins() {
    for twins in ["matrix = [[1, 2], [8, -5]]", "turn = 'both'; matrix = [[1, 2], [6, -2]]"] {
        assert_eq!(codes(&format!("modulus = 7; {twins}")), ["duplicate-switch"], "{twins}");
    }
    assert_eq!(codes("modulus = 7; matrix = [[1, 2], [6, -2]]"), [""; 0]);
}

#[test]
fn a_default_target_that_is_forbidden_is_marked_at_avoid() {
    let file = "clocks = 2\nmodulus = 2\nswitches = [[0], [1]]\navoid = '00'";
    let note = &run_with(file, "check - --format json").object()["diagnostics"][0];
    assert!(note["code"] == "forbidden-target" && note["line"] == 4, "{note}");
}
