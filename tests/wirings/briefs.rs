//! The command `design`: what it prints, and what it says when it can't.

use std::collections::BTreeSet;

use crate::support::binary::{Folder, run_with};

const LOCK: &str = "# The vault\nclocks = 6\nmodulus = 8\n\n[require]\nnot_greedy = true\n
[[case]]\nname = 'vault'  # the last room\nexpect = { min = 9, max = 12 }\nunique = true\nneeds_every_switch = true\n";

/// The design, which has passed `check`.
#[track_caller]
fn designed(brief: &str, options: &str) -> String {
    let folder = Folder::with(&[("brief.toml", brief)]);
    let text = folder.run(&format!("design brief.toml {options}")).exits(0).stdout;
    folder.run_with(&text, "check - --deny-warnings").exits(0);
    let mut rest = text.chars();
    assert!(brief.chars().all(|kept| rest.any(|character| character == kept)), "{brief}\nis not within\n{text}");
    text
}

#[test]
fn swapped_wires_fail_the_check_unless_a_note_says_otherwise() {
    let folder = Folder::with(&[("brief.toml", LOCK)]);
    let run = folder.run("design brief.toml --switches 5 --wires 2..3").exits(0);
    let lines: Vec<&str> = run.stdout.lines().collect();
    let wires: Vec<usize> = (0..lines.len()).filter(|&line| lines[line].starts_with("clocks = [")).collect();
    let mut missed = 0;
    for (first, second) in (0..5).flat_map(|second| (0..second).map(move |first| (first, second))) {
        let mut swapped = lines.clone();
        swapped.swap(wires[first], wires[second]);
        let check = folder.run_with(&swapped.join("\n"), "check -");
        if run.stderr.contains(&format!("{} and {}", &"ABCDE"[first..=first], &"ABCDE"[second..=second])) {
            check.exits(0);
            missed += 1;
        } else {
            check.exits(1).says("wrong-solution");
        }
    }
    // Five different counts take at least 15 presses.
    assert_eq!(missed, 1);
}

#[test]
fn one_more_empty_case_shows_every_swap() {
    let text = designed(&format!("{LOCK}[[case]]\n"), "--switches 5 --wires 2..3");
    let lines: Vec<&str> = text.lines().collect();
    let wires: Vec<usize> = (0..lines.len()).filter(|&line| lines[line].starts_with("clocks = [")).collect();
    for (first, second) in (0..5).flat_map(|second| (0..second).map(move |first| (first, second))) {
        let mut swapped = lines.clone();
        swapped.swap(wires[first], wires[second]);
        run_with(swapped.join("\n"), "check -").exits(1).says("wrong-solution");
    }
}

#[test]
fn a_lock_is_in_one_part_with_no_twin_dials_and_no_second_solution() {
    for seed in 0..4 {
        let text = designed(LOCK, &format!("--switches 5 --wires 2..3 --seed {seed}"));
        let wires: Vec<&str> = text.lines().filter(|line| line.starts_with("clocks = [")).collect();
        let column = |dial: char| Vec::from_iter(wires.iter().map(|line| line.contains(dial)));
        assert_eq!(BTreeSet::from_iter(('0'..='5').map(column)).len(), 6, "{text}");
        let found = run_with(&text, "analyze -").stdout;
        assert!(found.contains("Independent parts  1\n") && found.contains("Solvable states    32768 "), "{found}");
    }
}

#[test]
fn a_seed_gives_one_design_on_any_number_of_threads() {
    let design = |options: &str| designed(LOCK, &format!("--switches 5 --wires 2..3 {options}"));
    let first = design("--seed 1 --threads 1");
    assert_eq!(first, design("--seed 1 --threads 3"));
    assert_ne!(first, design("--seed 2"));
}

#[test]
fn every_way_to_write_a_brief_keeps_its_text() {
    let wirings = [
        "",
        "switches = []",
        "switches = [[0, 1]] # given",
        "switches = [\n  [0, 1], # given\n]",
        "switches = [\n  [0, 1] # given\n]",
        "switches = {}",
        "switches = { a = [0, 1] }",
        "switches.a = [0, 1]",
        "[switches]",
        "[switches] # named\nA = [0, 1]",
        "matrix = [[1, 1, 0, 0]]",
        "switch = []",
        "switch = [{ clocks = [0, 1] }]",
        "[[switch]]\nname = 'a, b'\nclocks = [0, 1]",
        "[grid]\nrows = 2\ncolumns = 2\npattern = 'none'",
        "[graph]\nedges = [[0, 1], [1, 2], [2, 3]]",
    ];
    for wiring in wirings {
        let top = "clocks = 4\nmodulus = 5";
        let briefs = [
            format!("{top}\n{wiring}\n[[case]]\nexpect = 3 # short\n[case.target]\n0 = 1\n[[case]]"),
            format!("{top}\ncase = [{{}}, {{ expect.min = 2 }}]\n{wiring}\n").replace('\n', "\r\n"),
        ];
        for brief in briefs {
            let text = designed(&brief, "--switches 2 --wires 2");
            assert_eq!(text.matches("start = ").count(), 2, "{text}");
            assert!(!brief.contains('\r') || !text.replace("\r\n", "").contains('\n'), "{text:?}");
        }
    }
}

#[test]
fn names_faces_and_given_starts_are_heeded() {
    let top = "clocks = ['a', 'b', 'c', 'd', 'e']\nfaces = ['N', 'E', 'S', 'W']\ntarget = 'N'\n";
    let cases = "[[case]]\nstart = 'S E W E N'\nexpect = 7\n[[case]]\nstart = 'W W N S S'\nsolution = 'S1, S3*2'\n";
    assert!(designed(&format!("{top}{cases}"), "--switches 4 --wires 2..3").contains("name = \"S4\""));
    designed(
        "first_id = 1\nclocks = 4\nmodulus = 5\noverflow = 'block'\ntarget = 2\n[[case]]\nexpect = 6",
        "--switches 4 --wires ..2",
    );
    designed("clocks = 3\nmodulus = 4\nswitches = [[0], [1, 2]]\n[[case]]\nexpect = 6", "--switches 0 --wires 1");
}

#[test]
fn what_is_impossible_is_exit_1_and_names_the_requirement() {
    let briefs = [
        ("[require]\nalways_solvable = true", "3 --wires 2", "`always_solvable`", "it takes 4 switches"),
        ("[require]\nalways_solvable = true", "5 --wires 2", "`always_solvable`", "no such switch changes this sum"),
        ("[require]\nunique_solution = true", "5 --wires 2", "`unique_solution`", "two must do the same"),
        ("[require]\nalways_solvable = true\nworst_case = 3", "4 --wires 1..3", "`worst_case`", "fewer ways"),
        ("[[case]]\nexpect = 10", "3 --wires 2", "`expect` of case `case 1`", "no start can cost more than 9"),
        ("[[case]]\nexpect = 2\nneeds_every_switch = true", "3 --wires 2", "`needs_every_switch`", "costs 3"),
        ("[[case]]\nstart = '1 0 0 0'", "3 --wires 2", "to be solvable", "even with every such switch"),
        ("[[case]]\nstart = '1 1 1 1'", "1 --wires 2", "to be solvable", "4 clocks must get a wire"),
        (
            "[[case]]\nexpect = 5\n[[case]]\nexpect = 4\n[require]\nrising = true",
            "3 --wires 2",
            "`rising`",
            "at most 4",
        ),
        ("[[case]]\n[require]\nnot_greedy = true", "4 --wires 1", "`not_greedy`", "every wiring was tried"),
        ("", "7 --wires 2", "`check --deny-warnings`", "only 6 such switches"),
        ("", "2 --wires 2 --steps 4", "the list of steps", "none of them can turn"),
        ("", "2 --wires 5..6", "the number of wires", "only 4 clocks"),
    ];
    for (keys, options, requirement, reason) in briefs {
        let folder = Folder::with(&[("brief.toml", &format!("clocks = 4\nmodulus = 4\n{keys}"))]);
        let run = folder.run(&format!("design brief.toml --switches {options}")).exits(1);
        assert_eq!(run.says("no-design").says(requirement).says(reason).stdout, "");
    }
}

#[test]
fn giving_up_is_exit_3_and_bad_input_exit_2() {
    // Greed solves any lock whose buttons turn one dial each, but the starts are too many to show it.
    let folder = Folder::with(&[("lock.toml", LOCK), ("slip.toml", "clocks = 3\nmodulus = 4\n[[case]]\nexpct = 3")]);
    let run = folder.run("design lock.toml --switches 5 --wires 1 --time-limit 2s").exits(3);
    assert_eq!(run.says("gave up").says("`not_greedy` for case `vault`").stdout, "");
    folder.run("design slip.toml --switches 2 --wires 2").complains_of("slip.toml:4:1");
    folder.run("design lock.toml --switches 5 --wires 0..2").complains_of("at least one clock");
    folder.run("design lock.toml --switches 5 --wires 3..2").complains_of("rising range");
    folder.run("design lock.toml --switches 5 --wires 2 --steps 1,0").complains_of("a step of 0");
    folder.run("design lock.toml --switches 5000 --wires 2").complains_of("at most");
}

#[test]
fn the_highest_worst_case_is_sought() {
    // Five switches with no quiet pattern can each need seven presses.
    let folder = Folder::with(&[("brief.toml", LOCK)]);
    let run = folder.run("design brief.toml --switches 5 --wires 2..3 --maximise worst-case").exits(0);
    let text = run.says("the worst case is 35; no design has a higher one").stdout;
    assert_eq!(folder.run_with(&text, "analyze - --format json").object()["worst_case"], 35);
}
