//! `check`: folders, exit codes and formats.

use serde_json::json;

use super::{AWKWARD_NAMES, Folder, in_project, run_in, run_with};

const SOUND: &str = "modulus = 4\nmatrix = [[1]]\n[[case]]\nname = 'one'\nstart = 3\nexpect = 1";

#[test]
fn the_bundled_puzzles_pass_without_warnings() {
    run_in(&in_project(""), "check puzzles --deny-warnings").exits(0);
}

#[test]
fn one_bad_file_hides_no_other_and_the_worst_decides_the_exit_code() {
    let folder = Folder::with(&[]);
    let check = |options: &str| folder.run(&format!("check . --format json{options}"));
    check("").exits(2);
    folder.write("notes.txt", "not a puzzle");
    folder.write("pack/sound.TOML", SOUND);
    check("").exits(0);
    check(" --time-limit 0s").exits(3);
    folder.write("lint.toml", "modulus = 4\nmatrix = [[1, 0]]");
    check("").exits(0);
    check(" --deny-warnings --time-limit 0s").exits(1);
    folder.write("failing.toml", SOUND.replace("expect = 1", "expect = 2"));
    check("").exits(1);
    folder.write("broken.toml", "modulus = ");
    let files = check("").exits(2).objects();
    assert_eq!(files.iter().map(|file| file["ok"] == true).collect::<Vec<_>>(), [false, false, true, true]);
    assert_eq!(files[1]["cases"], json!([{ "name": "one", "ok": false, "status": "solved", "cost": 1 }]));
    let fault = &files[1]["diagnostics"][0];
    assert_eq!(
        json!([fault["severity"], fault["code"], fault["line"], fault["column"]]),
        json!(["error", "wrong-cost", 6, 10])
    );
}

#[test]
fn a_github_annotation_stays_one_command() {
    let output = run_with(AWKWARD_NAMES, "check - --format github").exits(1).stdout;
    let [annotation, "0 of 1 files passed"] = output.lines().collect::<Vec<_>>()[..] else { panic!("{output}") };
    assert!(annotation.starts_with("::error file=<stdin>,line=16,col=10,title=wrong-cost::"), "{annotation}");
    assert!(annotation.contains("100%250A"), "{annotation}");
}

#[test]
fn junit_has_a_test_for_each_case_under_its_own_name() {
    let output = run_with(AWKWARD_NAMES, "check - --format junit").exits(1).stdout;
    let report = roxmltree::Document::parse(&output).unwrap();
    let tests = report.descendants().filter(|node| node.has_tag_name("testcase"));
    let has_failed = |test: roxmltree::Node| test.children().any(|child| child.has_tag_name("failure"));
    let results: Vec<_> = tests.map(|test| (test.attribute("name").unwrap(), has_failed(test))).collect();
    assert_eq!(results, [("(file)", false), ("::error::</title>, 100%0A", true)]);
}

#[test]
fn junit_is_well_formed_even_with_a_character_that_xml_lacks() {
    let output = run_with(SOUND.replace("one", "\u{ffff}"), "check - --format junit").exits(0).stdout;
    assert!(roxmltree::Document::parse(&output).is_ok());
}

#[test]
fn a_case_that_needs_no_minimum_is_not_called_stopped() {
    // This board has 2^80 solutions.
    let file = "modulus = 2\n[grid]\nrows = 123\ncolumns = 123\n[[case]]\nstart = 1\nexpect = 'solvable'";
    let report = run_with(file, "check - --format json").exits(0).object();
    assert_eq!(report["cases"][0]["status"], "solvable");
}
