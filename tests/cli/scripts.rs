//! The flags, fields and exit codes that scripts rely on, where no test of a command's work uses them.

use serde_json::json;

use super::{run, run_with};

#[test]
fn solve_lists_solutions_in_order_and_says_why_engines_stopped() {
    let twins = "modulus = 2\nstart = 1\nmatrix = [[1], [1]]";
    for (count, expected) in [("all", json!([[0, 1], [1, 0]])), ("1", json!([[0, 1]]))] {
        let answer = run_with(twins, &format!("solve - --solutions {count} --format json")).exits(0).object();
        assert_eq!(answer["solutions"], expected);
    }
    assert!(run("solve --time-limit 0s --format json").exits(3).object()["reasons"].is_object());

    let stuck = "modulus = 3\noverflow = 'block'\nstart = 1\nmatrix = [[1]]";
    assert_eq!(run_with(stuck, "solve - --format json").exits(1).object().get("sequence"), Some(&json!(null)));
}

#[test]
fn bad_input_and_usage_print_no_result() {
    for line in ["solve absent", "solve --start 5", "solve --case absent", "solve --absent", "analyze -", "new absent"]
    {
        assert_eq!(run_with("modulus = 1", line).exits(2).stdout, "", "{line}");
    }
}

#[test]
fn batch_takes_a_count_a_target_and_a_dash_for_its_input() {
    // The first sample of Algospot's CLOCKSYNC.
    let judge = "1\n12 6 6 6 6 6 12 12 12 12 12 12 12 12 12 12\n";
    assert_eq!(run_with(judge, "batch --count-line --input -").exits(0).stdout, "2\n");
    assert_eq!(run_with(judge, "batch --target ?").exits(0).stdout, "0\n");
    assert_eq!(run_with(format!("{judge}7"), "batch").exits(2).stdout, "2\n");
}

#[test]
fn check_reports_a_warning_with_its_place_and_help() {
    let report = run_with("modulus = 4\nmatrix = [[1], [0]]", "check - --format json").exits(0).object();
    let warning = &report["diagnostics"][0];
    assert_eq!(
        json!([report["file"], report["ok"], warning["severity"], warning["code"], warning["line"]]),
        json!(["<stdin>", true, "warning", "idle-switch", 2])
    );
    assert!(warning["message"].is_string() && warning.get("help").is_some());
}

#[test]
fn analyse_is_analyze_and_takes_a_target() {
    let found = run_with("modulus = 4\nmatrix = [[2]]", "analyse - --target ? --format json").exits(0).object();
    assert_eq!(json!([found["always_solvable"], found["worst_case"]]), json!([true, 0]));
}

#[test]
fn export_takes_a_dash_for_its_output_and_is_made_despite_a_stop() {
    let kinds = [("svg", "<svg"), ("html", "<html"), ("wiring-dot", "digraph"), ("states-dot", "digraph")];
    for (kind, mark) in kinds {
        assert!(run(&format!("export merlin --to {kind} --case centre --output -")).exits(0).stdout.contains(mark));
    }
    assert!(run("export --to svg --time-limit 0s").exits(3).stdout.contains("<svg"));
}

#[test]
fn the_tool_describes_itself() {
    let listed = run("list --format json").exits(0).objects();
    let clocksync = listed.iter().find(|puzzle| puzzle["name"] == "clocksync").unwrap();
    assert!(clocksync["clocks"] == 16 && clocksync["switches"] == 10 && clocksync["description"].is_string());
    for shell in ["elvish", "fish", "powershell", "zsh"] {
        assert!(run(&format!("completions {shell}")).exits(0).stdout.contains("solve"));
    }
    assert!(run("--version").exits(0).stdout.starts_with("clocksolve "));
}
