//! `generate`.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::ops::RangeInclusive;

use clocksolve::{LevelRequest, Limits, PuzzleFile};

use super::{BOARD, Folder, Run, run, run_with, spawn_in};

/// The least costs of generated levels, as `batch` finds them.
fn costs(folder: &Folder, puzzle: &str, levels: &Run) -> Vec<i64> {
    let answers = folder.run_with(&levels.stdout, &format!("batch {puzzle}")).exits(0).stdout;
    answers.lines().map(|cost| cost.parse().unwrap()).collect()
}

#[test]
fn a_ramp_rises_evenly_and_in_order() {
    let priced = "modulus = 2\n[grid]\nrows = 3\ncolumns = 3\ncost = 10";
    let folder = Folder::with(&[("board", BOARD), ("priced", priced)]);
    let ramps: [(&str, &str, &[i64]); 5] = [
        ("board", "2..6 --count 5", &[2, 3, 4, 5, 6]),
        ("board", "2..4 --count 9", &[2, 2, 3, 3, 3, 3, 4, 4, 4]),
        ("board", "3..7 --count 1", &[3]),
        ("priced", "15..60 --count 3", &[20, 40, 60]),
        ("lights-out", "3..15 --count 4 --no-mirrors --not-greedy", &[3, 7, 11, 15]),
    ];
    for (puzzle, options, expected) in ramps {
        let levels = folder.run(&format!("generate {puzzle} --ramp --cost {options}")).exits(0);
        assert_eq!(costs(&folder, puzzle, &levels), expected);
    }
    folder.run("generate board --ramp --cost 3..").exits(2).says("a cost to end at");
    folder.run("generate board --ramp").exits(2).says("--cost");
}

#[test]
fn too_few_levels_are_counted_and_blamed_on_their_option() {
    let folder = Folder::with(&[("board", BOARD)]);
    // One press of a corner, an edge or the centre.
    let levels = folder.run("generate board --cost 1 --count 5 --no-mirrors").exits(1);
    assert_eq!(levels.says("only 3 such levels, not 5; --no-mirrors ruled out 6").stdout.lines().count(), 3);
    folder.run("generate board --cost 1 --not-greedy").exits(1).says("no such level; --not-greedy ruled out 9");
    folder.run("generate board --unsolvable 1").exits(1).says("no unsolvable level");
    let levels = folder.run("generate board --cost 8..10 --count 3 --ramp").exits(1).says("no such level of cost 10");
    assert_eq!(costs(&folder, "board", &levels), [8, 9]);
}

#[test]
fn a_second_capped_switch_breaks_a_symmetry() {
    // The first clock can be turned 0 to 2 times and the second 0 or 1: five levels besides the target.
    let switch = |clock| format!("[[switch]]\nclocks = [{clock}]\nmax_presses = 1\n");
    let puzzle = format!("clocks = 2\nmodulus = 3\n{}{}{}", switch(0), switch(0), switch(1));
    let levels = Folder::with(&[("caps", &puzzle)]).run("generate caps --cost 1..3 --count 9 --no-mirrors");
    levels.exits(1).says("only 5 such levels");
}

#[test]
fn a_hexagon_has_twelve_symmetries() {
    // Of its seven cells, the six around the centre are all alike.
    let hexagon = "modulus = 2\n[grid]\nshape = '##./###/.##'\nstencil = '##./###/.##'";
    let levels = Folder::with(&[("hexagon", hexagon)]).run("generate hexagon --cost 1 --count 7 --no-mirrors");
    levels.exits(1).says("only 2 such levels");
}

#[test]
fn the_judges_input_holds_the_unsolvable_levels_among_the_others() {
    let folder = Folder::with(&[]);
    let levels = folder.run("generate --count 30 --unsolvable 5 --format judge").exits(0);
    assert!(levels.stdout.starts_with("30\n"));
    let costs = costs(&folder, "clocksync", &levels);
    assert_eq!((costs.len(), costs.iter().filter(|&&cost| cost == -1).count()), (30, 5));
    folder.run("generate --count 3 --unsolvable 5").exits(2).says("more than the count of 3");
}

/// Eight of its 24 blocks are always alike. Each start takes a search to show that it is solvable.
#[test]
fn a_search_for_unsolvable_levels_ends_with_a_reason_where_each_try_is_expensive() {
    let levels = Folder::with(&[]).run("generate rotation-game --count 3 --unsolvable 2").exits(3);
    assert_eq!(levels.says("gave up on unsolvable levels").stdout.lines().count(), 1);
}

#[test]
fn appending_twice_gives_new_levels() {
    let folder = Folder::with(&[]);
    let mut file = format!("{BOARD}[require]\ndistinct_cases = true");
    for _ in 0..2 {
        file += &folder.run_with(&file, "generate - --cost 1 --count 4 --format toml").exits(0).stdout;
    }
    assert!(folder.run_with(&file, "check -").exits(0).stdout.contains("8 of 8"));
    folder.run_with(&file, "generate - --cost 1 --count 4 --format toml").exits(1).says("own cases ruled out 8");
}

#[test]
fn tables_keep_their_target_and_what_was_proved() {
    let file = run("new lights-out").stdout;
    let levels =
        run("generate lights-out --target 1 --cost 4 --count 5 --unsolvable 2 --unique --format toml").exits(0);
    assert_eq!(
        ["target = \"1\"", "expect = 4\nunique", "\"unsolvable\""].map(|part| levels.stdout.matches(part).count()),
        [5, 3, 2]
    );
    run_with(&(file + &levels.stdout), "check -").exits(0);
}

#[test]
fn the_first_level_comes_at_once_and_a_closed_pipe_ends_the_run() {
    let folder = Folder::with(&[("large", "modulus = 2\n[grid]\nrows = 15\ncolumns = 15")]);
    let mut child = spawn_in(folder.0.path(), "generate large --count 100000000");
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first.split(' ').count(), 225);
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn many_switches_on_few_states_take_little_memory() {
    let file = format!("clocks = 3\nmodulus = 4\nswitches = [{}]", "[0, 1], [1, 2], [2], ".repeat(10_000));
    let folder = Folder::with(&[("many", &file), ("few", "clocks = 3\nmodulus = 4\nswitches = [[0, 1], [1, 2], [2]]")]);
    let levels = folder.run("generate many --cost 3 --count 4 --memory-limit 100MB").exits(0);
    assert_eq!(costs(&folder, "few", &levels), [3; 4]);
    folder.run("generate many --cost 1 --unique --memory-limit 100MB").exits(1).says("--unique ruled out 3");
}

#[test]
fn levels_are_made_under_every_rule() {
    let rules = [
        "modulus = 2\n[grid]\nrows = 6\ncolumns = 6\nif = { self = 1 }",
        "clocks = 6\nmodulus = 10\nturn = 'both'\navoid = '5?????'\nswitches = [[0], [1], [2], [3], [4], [5]]",
        "clocks = 6\nmodulus = 10\noverflow = 'clamp'\ntarget = 9\nswitches = [[0, 1], [1, 2], [2, 3], [3, 4], [4, 5]]",
        "clocks = 6\nmodulus = 10\ntargets = ['00000?', { 0 = [1, 2], 1 = 7 }]\nswitches = [[0, 1], [1, 2], [3, 4], [5]]",
        "clocks = 9\nmodulus = 4\nswitch = [{ cycle = [0, 1, 2, 3, 4, 5, 6, 7, 8] }, { clocks = [0] }, { set = { 1 = 0 } }]",
        "clocks = 3\nmodulus = 5\nswitch = [{ clocks = [0], also = [{ if = '2??', clocks = [1] }] }, { cycle = [1, 2] }]",
    ];
    for rule in rules {
        let folder = Folder::with(&[("puzzle", rule)]);
        let levels = folder.run("generate puzzle --cost 4 --count 2 --no-mirrors").exits(0);
        assert_eq!(BTreeSet::from_iter(levels.stdout.lines()).len(), 2);
        assert_eq!(costs(&folder, "puzzle --engine exhaustive", &levels), [4; 2], "{rule}");
    }
}

#[test]
fn an_empty_range_of_costs_has_no_levels() {
    for rule in ["", "if = { self = 1 }"] {
        let file = PuzzleFile::parse(&format!("modulus = 2\n[grid]\nrows = 6\ncolumns = 6\n{rule}")).unwrap();
        let request = LevelRequest::new(1).cost(RangeInclusive::new(5, 3));
        let levels = request.generate(file.puzzle(), file.target(), &Limits::default()).unwrap();
        assert_eq!((levels.found().len(), levels.stopped()), (0, None));
    }
}
