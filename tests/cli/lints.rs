//! The warnings that every command gives, and the notes of `check` on rules that depend on the state.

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
    let unwired = "modulus = 2\nstart = '10'\nmatrix = [[1, 0]]";
    for (file, code) in [(in_hours, "step-in-face-units"), (unwired, "unwired-clock")] {
        for line in ["solve -", "solve - --format json", "verify - --counts 3", "export - --to lp"] {
            let run = run_with(file, line).exits(0);
            assert!(run.stderr.contains(&format!("warning[{code}]")) && !run.stdout.contains(code), "{run:?}");
        }
    }
    let many = run_with("clocks = 50\nmodulus = 2\nstart = 0\nswitches = [[0]]", "solve -").stderr;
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
