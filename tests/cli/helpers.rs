//! `list`, `new`, `completions` and `--help`.

use super::{files_in, in_project, run, run_with};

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
