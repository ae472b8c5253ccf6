//! `list`, `new`, `schema`, `completions` and `--help`.

use serde_json::Value;

use crate::{files_in, in_project, run, run_with};

#[test]
fn every_file_in_puzzles_is_bundled() {
    let (listed, files) = (run("list --format json").exits(0).objects(), files_in("puzzles"));
    assert_eq!(listed.len(), files.len());
    for name in listed.iter().map(|puzzle| puzzle["name"].as_str().unwrap()) {
        let text = std::fs::read_to_string(in_project(&format!("puzzles/{name}.toml"))).unwrap();
        assert_eq!(run(&format!("new {name}")).stdout, text);
    }
}

#[test]
fn the_starter_file_passes_check() {
    run_with(run("new").exits(0).stdout, "check - --deny-warnings").exits(0);
}

fn schema() -> Value {
    serde_json::from_str(&run("schema").exits(0).stdout).unwrap()
}

#[test]
fn the_schema_accepts_what_the_reader_accepts_and_catches_slips() {
    let validator = jsonschema::validator_for(&schema()).unwrap();
    let is_valid = |text: &str| validator.is_valid(&toml::from_str(text).unwrap());
    for path in files_in("puzzles") {
        assert!(is_valid(&std::fs::read_to_string(&path).unwrap()), "{path:?}");
    }
    assert!(is_valid(&run("new").stdout) && is_valid(crate::AWKWARD_NAMES));
    for slip in ["unknown-key", "key-slipped-under-grid", "pattern-cross", "faces-without-target", "limit-modulus"] {
        assert!(!is_valid(&std::fs::read_to_string(in_project(&format!("tests/cli/errors/{slip}.toml"))).unwrap()));
    }
}

#[test]
fn the_schema_and_the_reader_know_the_same_keys() {
    let schema = schema();
    for table in ["", "grid", "graph", "require", "[switch]", "[case]"] {
        let header = if table.is_empty() { String::new() } else { format!("[{table}]") };
        let errors = run_with(format!("{header}\nzzz = 1"), "check -").stderr;
        let known = errors.lines().find_map(|line| line.split_once("help: expected one of ")).unwrap().1;
        let mut known: Vec<&str> = known.split(", ").map(|key| key.trim_matches('`')).collect();
        let own = schema["properties"].get(table.trim_matches(['[', ']'])).unwrap_or(&schema);
        let mut described: Vec<_> = own.get("items").unwrap_or(own)["properties"].as_object().unwrap().keys().collect();
        known.sort_unstable();
        described.sort_unstable();
        assert_eq!(described, known);
    }
}

#[test]
fn each_command_has_an_example_and_completions() {
    let (help, completions) = (run("--help").exits(0).stdout, run("completions bash").exits(0).stdout);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help").collect();
    assert!(commands.len() >= 11);
    for command in commands {
        let help = run(&format!("{command} --help")).stdout;
        assert!(help.split_once("Example").is_some_and(|(_, rest)| rest.contains(&format!("clocksolve {command}"))));
        assert!(completions.contains(command));
    }
}
