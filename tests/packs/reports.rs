//! What `check` reports, and how CI systems take it.

use std::collections::BTreeSet;

use serde_json::json;

use super::{BOARD, Folder, each, run_with};

#[test]
fn a_repeated_case_is_a_note_unless_cases_must_be_distinct() {
    let cases = "[[case]]\nstart = 1\n[[case]]\nstart = 1\ntarget = 1\n[[case]]\nstart = '111 111 111'\n";
    let folder = Folder::with(&[("a.csv", "start\n011001000\n011/001/000")]);
    for (require, code, severity) in [("", 0, "note"), ("[require]\ndistinct_cases = true", 1, "error")] {
        for (levels, line) in [("", 11), (" --levels a.csv", 3)] {
            let run = folder.run_with(
                &format!("{BOARD}{cases}{require}"),
                &format!("check - --deny-warnings --format json{levels}"),
            );
            let found = &run.exits(code).objects()[0]["diagnostics"];
            let fields = ["code", "severity", "line"].map(|field| each(found, field));
            assert_eq!(json!(fields), json!([["repeated-case"], [severity], [line]]));
        }
    }
}

#[test]
fn a_note_fails_in_no_format() {
    let file = format!("{BOARD}[[case]]\nstart = 1\n[[case]]\nstart = 1");
    let run = |format: &str| run_with(&file, &format!("check - --deny-warnings --format {format}")).exits(0).stdout;
    assert_eq!(run("text"), "<stdin>: ok (2 of 2 cases passed, 1 note)\n");
    assert!(run("github").starts_with("::notice "));
    assert!(run("junit").contains("failures=\"0\" errors=\"0\""));
}

#[test]
fn a_start_that_avoid_forbids_is_called_that() {
    let file = "clocks = 2\nmodulus = 3\navoid = '1?'\nswitches = [[0], [1]]\n[[case]]\nstart = '12'";
    run_with(file, "check -").exits(1).says("`avoid` forbids the start");
}

#[test]
fn github_gets_ten_annotations_of_a_kind_and_the_log_gets_the_rest() {
    let file = |count: u32| {
        let cases: String = (0..count).map(|case| format!("[[case]]\nstart = '{case:09b}'\nexpect = 99\n")).collect();
        format!("{BOARD}{cases}")
    };
    for (in_second_file, summaries) in [(4, 0), (19, 1)] {
        let folder = Folder::with(&[("a.toml", &file(6)), ("b.toml", &file(in_second_file))]);
        let log = folder.run("check . --format github").exits(1).stdout;
        assert_eq!(log.lines().filter(|line| line.starts_with("::error ")).count(), 10);
        assert_eq!(log.matches("::error title=16 more errors::").count(), summaries);
        assert_eq!(log.matches("should cost 99").count() as u32, 6 + in_second_file);
    }
}

#[test]
fn no_name_can_pose_as_a_command_to_the_runner() {
    let cases: String = (0..12)
        .map(|case| format!("[[case]]\nname = '##[error]{case}'\nstart = 1\nexpect = 9 # ##[group]\n"))
        .collect();
    for format in ["text", "json", "github", "junit"] {
        let run = run_with(format!("{BOARD}{cases}"), &format!("check - --format {format}")).exits(1);
        assert!(!run.stdout.contains("##[") && !run.stderr.contains("##["), "{run:#?}");
    }
}

#[test]
fn junit_tests_have_their_file_and_names_that_never_repeat() {
    let data = "name,start\n(file),000000001\nsame,000000010\nsame (2),000000100\nsame,000001000";
    let folder = Folder::with(&[("board", BOARD), ("a.csv", data)]);
    let xml = folder.run("check board --levels a.csv --format junit").exits(0).stdout;
    let report = roxmltree::Document::parse(&xml).unwrap();
    let tests: Vec<_> = report.descendants().filter(|node| node.has_tag_name("testcase")).collect();
    assert!(tests.iter().all(|test| test.attribute("file") == Some("a.csv")));
    assert_eq!(tests.iter().map(|test| test.attribute("name")).collect::<BTreeSet<_>>().len(), 5);
}

#[test]
fn a_report_that_would_pass_the_memory_limit_is_a_stop() {
    let file =
        format!("clocks = 1\nmodulus = 2\nswitches = [[0]]\n{}", "[[case]]\nstart = 1\nexpect = 5\n".repeat(20_000));
    let run = run_with(&file, "check - --memory-limit 10MB");
    run.exits(3).says("memory limit");
}

#[test]
fn unique_solution_is_never_passed_where_the_target_offers_a_choice() {
    let file = "modulus = 4\nmatrix = [[1]]\ntargets = ['0', '2']\n[require]\nunique_solution = true";
    run_with(file, "check -").exits(2).says("offers no choice");
}
