//! What `diff` prints.

use serde_json::json;
use snapbox::{assert_data_eq, file};

use crate::support::binary::{Folder, Run};

const LOCK: &str = "clocks = ['sun', 'moon', 'star']
modulus = 4

[switches]
red = ['sun', 'moon']
green = ['moon', 'star']
blue = ['star']

[[case]]
name = 'opening'
start = '3 1 2'
expect = 3
solution = 'red, green*2'

[[case]]
name = 'warm-up'
start = '0 0 3'
expect = 1
";

const REWORKED: &str = "description = 'Second try'
clocks = ['sun', 'moon', 'star']
modulus = 4
avoid = { sun = 2, moon = 2 }
switch = [
  { name = 'red', clocks = ['sun', 'moon'], step = [2, 1], cost = 2 },
  { name = 'lime', clocks = ['moon', 'star'] },
  { name = 'black', cycle = ['moon', 'star'], if = { sun = 0 } },
]
case = [{ name = 'opening', start = '3 1 2' }, { name = 'finale', start = '2 3 0' }]
require = { rising = true }
";

fn swapped() -> String {
    LOCK.replace("red = ['sun', 'moon']\ngreen", "green = ['sun', 'moon']\nred")
}

fn diff(old: &str, new: &str, format: &str) -> Run {
    Folder::with(&[("old.toml", old), ("new.toml", new)]).run(&format!("diff old.toml new.toml --format {format}"))
}

#[test]
fn two_swapped_buttons_take_a_few_lines() {
    let text = diff(LOCK, &swapped(), "text").exits(1).stdout;
    assert!(text.lines().count() <= 16 && text.contains("swapped"), "{text}");
    assert_data_eq!(text, file!["snapshots/swapped.txt"].raw());
    assert_data_eq!(diff(LOCK, &swapped(), "markdown").exits(1).stdout, file!["snapshots/swapped.md"].raw());
}

#[test]
fn a_change_of_every_kind_is_put_into_words() {
    assert_data_eq!(diff(LOCK, REWORKED, "text").exits(1).stdout, file!["snapshots/reworked.txt"].raw());
    assert_data_eq!(diff(LOCK, REWORKED, "markdown").exits(1).stdout, file!["snapshots/reworked.md"].raw());
}

#[test]
fn the_json_has_names_costs_and_figures() {
    let found = diff(LOCK, &swapped(), "json").exits(1).object();
    assert_eq!(found["same"], false);
    assert_eq!(found["clocks"], json!({ "added": [], "removed": [], "changed": [] }));
    assert_eq!(found["switches"], json!({ "added": [], "removed": [], "changed": ["green", "red"] }));
    let fields = |index: usize| {
        json!(["name", "old_cost", "new_cost", "old_solution_works"].map(|key| &found["cases"][index][key]))
    };
    assert_eq!([fields(0), fields(1)], [json!(["opening", 3, 3, false]), json!(["warm-up", 1, 1, true])]);
    // The three switches are independent, and each has four counts.
    assert_eq!(found["solvable_states"], json!({ "old": "64", "new": "64" }));
    assert_eq!(found["worst_case"], json!({ "old": 9, "new": 9 }));

    let found = diff(LOCK, REWORKED, "json").exits(1).object();
    assert_eq!(
        found["switches"],
        json!({ "added": ["lime", "black"], "removed": ["green", "blue"], "changed": ["red"] })
    );
    assert_eq!(found["rules"], json!(["avoid", "rising"]));
}

#[test]
fn the_exit_code_says_whether_they_are_the_same() {
    let folder = Folder::with(&[("lock.toml", LOCK)]);
    let same = folder.run_with(&format!("# A comment\n{LOCK}"), "diff - lock.toml").exits(0);
    assert_eq!(same.stdout, "lock.toml is the same puzzle as its old version\n");
    assert_eq!(folder.run("diff merlin merlin --format json").exits(0).object()["same"], true);
    folder.run("diff - -").complains_of("only one");
    folder.run("diff lock.toml absent.toml").complains_of("absent.toml");
    folder.run_with("clocks = ", "diff - lock.toml").complains_of("<stdin>");
}

#[test]
fn a_huge_change_is_cut_short_but_not_in_json() {
    let board = |pattern: &str| format!("modulus = 2\n[grid]\nrows = 12\ncolumns = 12\npattern = '{pattern}'");
    for format in ["text", "markdown"] {
        assert!(diff(&board("plus"), &board("king"), format).exits(1).stdout.lines().count() < 40);
    }
    let found = diff(&board("plus"), &board("king"), "json").exits(1).object();
    assert_eq!(found["switches"]["changed"].as_array().unwrap().len(), 144);
}

/// What is left of a line of Markdown without its code spans.
fn outside_code(mut line: &str) -> String {
    let mut outside = String::new();
    while let Some(start) = line.find('`') {
        outside += &line[..start];
        let run = |text: &str| text.len() - text.trim_start_matches('`').len();
        let fence = run(&line[start..]);
        line = &line[start + fence..];
        loop {
            line = &line[line.find('`').expect("the span should end")..];
            let found = run(line);
            line = &line[found..];
            if found == fence {
                break;
            }
        }
    }
    outside + line
}

#[test]
fn names_stay_text_in_markdown() {
    let names =
        ["@USER", "USER|x", "`USER`", "x``USER", "<b>USER", "[USER](x)", "**USER**", "USER\\", "USER\\|x", "#1USER"];
    for name in names {
        let file = |first: &str, second: &str, start: &str| {
            format!(
                "clocks = ['{name}', 'b']\nfaces = ['USER*', 'USER_']\ntarget = 'USER*'
                [switches]\n'{name}' = {first}\n'{name}2' = {second}\n[[case]]\nname = '{name}'\nstart = '{start}'"
            )
        };
        let markdown =
            diff(&file("[0]", "[1]", "USER_ USER*"), &file("[1]", "[0]", "USER_"), "markdown").exits(1).stdout;
        assert!(markdown.matches("USER").count() > 10);
        assert!(markdown.lines().all(|line| !outside_code(line).contains("USER")), "{markdown}");
        for table in markdown.split("\n\n").filter(|block| block.starts_with('|')) {
            let widths = Vec::from_iter(table.lines().map(|row| row.replace("\\|", "").matches('|').count()));
            assert!(widths.iter().all(|&width| width == widths[0]), "{table}");
        }
    }
}
