//! `solution`, `needs_every_switch`, `not_greedy`, `no_mirrors` and `rising`.

use clocksolve::{LevelRequest, Limits, PuzzleFile, Strategy, Verdict};
use rand::RngExt;

use super::{check, errors, games, solvable_starts};
use crate::support::parse;

fn cases(starts: &[Vec<u32>], keys: &str) -> String {
    starts.iter().map(|start| format!("[[case]]\nstart = {start:?}\n{keys}\n")).collect()
}

/// Checks that just the `expected` cases fail with `code`, and counts those that pass and those that fail.
#[track_caller]
fn assert_fail(text: &str, code: &str, expected: impl Iterator<Item = bool>, counts: &mut [usize; 2]) {
    for (case, fails) in check(text).cases().iter().zip(expected) {
        assert_eq!(case.diagnostic().map(|fault| fault.code()), fails.then_some(code), "{} of\n{text}", case.name());
        counts[usize::from(fails)] += 1;
    }
}

#[test]
fn a_case_falls_to_greed_just_if_some_way_of_breaking_ties_solves_it() {
    let mut counts = [0, 0];
    for (game, mut random) in games(1, 30) {
        let starts = solvable_starts(&game, &mut random);
        let text = format!("{}[require]\nnot_greedy = true\n{}", game.toml(), cases(&starts, ""));
        assert_fail(&text, "greedy", starts.iter().map(|start| game.falls_to_greed(start)), &mut counts);
    }
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}

#[test]
fn a_switch_is_spare_just_if_the_least_cost_stays_without_it() {
    let mut counts = [0, 0];
    for (mut game, mut random) in games(2, 30) {
        game.switches.truncate(random.random_range(1..=3));
        let starts = solvable_starts(&game, &mut random);
        let text = game.toml() + &cases(&starts, "needs_every_switch = true");
        assert_fail(&text, "spare-switch", starts.iter().map(|start| !game.needs_every_switch(start)), &mut counts);
    }
    assert!(counts.iter().all(|&count| count > 30), "{counts:?}");
}

#[test]
fn a_solution_passes_just_if_it_is_legal_arrives_and_is_cheapest() {
    let mut counts = [0, 0];
    for (game, mut random) in games(3, 15) {
        let (mut text, mut expected) = (game.toml(), Vec::new());
        for start in solvable_starts(&game, &mut random) {
            let (mut position, mut moves, mut cost) = (game.opening(&start), Vec::new(), 0);
            while moves.len() < 5 && !game.is_goal(&position.0) && !game.moves(&position).is_empty() {
                let mut legal = game.moves(&position);
                let (switch, times, next) = legal.swap_remove(random.random_range(0..legal.len()));
                moves.push(format!("{switch}*{times}"));
                (position, cost) = (next, cost + game.switches[switch].cost);
            }
            expected.push(!game.is_goal(&position.0) || game.least_cost(&start) != Some(cost));
            text += &cases(&[start], &format!("solution = '{}'", moves.join(", ")));
        }
        assert_fail(&text, "wrong-solution", expected.into_iter(), &mut counts);
    }
    assert!(counts.iter().all(|&count| count > 30), "{counts:?}");
}

#[test]
fn a_wrong_solution_says_how() {
    let top = "clocks = 2\nmodulus = 4\n[[switch]]\nname = 'a'\nclocks = [0]\nmax_presses = 5\n";
    let top = format!("{top}[[switch]]\nname = 'b'\nclocks = [1]\nuses = {{ min = 1 }}\n[[case]]\nstart = '3 0'\n");
    for (moves, words) in [
        ("a, c", "no switch is called `c`"),
        ("b*4, a*-1", "at move 2, switch a can't go backwards"),
        ("a*2, b*4", "it ends in \"1 0\""),
        ("a", "needs at least 1 press, and has 0"),
        ("a*5, b*4", "costs 9, but one of cost 5 exists"),
    ] {
        let report = check(&format!("{top}solution = '{moves}'"));
        assert_eq!(errors(&report), ["wrong-solution"]);
        assert!(report.cases()[0].diagnostic().unwrap().to_string().contains(words), "{report:?}");
    }
    assert_eq!(check(&format!("{top}solution = 'b4 a'")).verdict(), Verdict::Passed);
    for key in ["solution = 'a'", "needs_every_switch = true"] {
        let error = PuzzleFile::parse(&format!("{top}expect = 'unsolvable'\n{key}")).unwrap_err();
        assert!(error.to_string().contains("an unsolvable case has no solution"));
    }
}

#[test]
fn presses_that_take_one_another_back_still_count_as_a_use() {
    let gate = "{ clocks = [0], turn = 'both' }, { clocks = [1], if = { 0 = 1 } }";
    let text = format!("modulus = [3, 2]\noverflow = 'block'\ntarget = '0 1'\nswitch = [{gate}]\n");
    assert_eq!(check(&(text + &cases(&[vec![0, 0]], "needs_every_switch = true"))).verdict(), Verdict::Passed);
}

#[test]
fn mirror_images_are_those_under_the_rules_and_the_targets() {
    let board = "modulus = 2\nrequire = { no_mirrors = true }\n[grid]\nrows = 3\ncolumns = 3\n";
    let two = |top: &str, first: &str, second: &str| check(&format!("{top}[[case]]\n{first}\n[[case]]\n{second}"));
    let (corner, turned) = ("start = '110/000/000'", "start = '000/001/001'");
    assert_eq!(errors(&two(board, corner, turned)), ["mirror-case"]);
    assert_eq!(errors(&two(board, corner, corner)), ["mirror-case"]);
    assert!(errors(&two(board, corner, "start = '101/000/000'")).is_empty());
    assert!(errors(&two(&format!("{board}stencil = '... / .## / ...'\n"), corner, turned)).is_empty());

    let corner = format!("{corner}\ntarget = '100/000/000'");
    assert!(errors(&two(board, &corner, &format!("{turned}\ntarget = '100/000/000'"))).is_empty());
    assert_eq!(errors(&two(board, &corner, &format!("{turned}\ntarget = '000/000/001'"))), ["mirror-case"]);

    let pair = "modulus = 2\nclocks = 2\nswitches = [[0, 1]]\nrequire = { no_mirrors = true }\n";
    assert!(
        errors(&two(pair, "start = '10'\nexpect = 'unsolvable'", "start = '01'\nexpect = 'unsolvable'")).is_empty()
    );
}

#[test]
fn costs_may_stay_level_and_unsolvable_cases_are_passed_over() {
    let top = "modulus = 10\nclocks = 1\nswitch = [{ clocks = [0], step = -2 }]\nrequire = { rising = true }\n";
    let gap = cases(&[vec![1]], "expect = 'unsolvable'");
    let text = |last: u32| format!("{top}{}{gap}{}", cases(&[vec![2], vec![6]], ""), cases(&[vec![last]], ""));
    assert!(errors(&check(&text(6))).is_empty());
    assert_eq!(errors(&check(&text(4))), ["not-rising"]);
}

#[test]
fn ties_that_a_limit_cuts_short_are_undecided() {
    // The last lamp takes a move that gains nothing, which shows only after every order of the others. Its
    // price keeps the least cost from telling the number of moves.
    let switches: Vec<String> = (0..18).map(|lamp| format!("{{ clocks = [{lamp}], if = {{ {lamp} = 1 }} }}")).collect();
    let top = format!(
        "modulus = 2\nclocks = 19\nswitch = [{}, {{ clocks = [18, 0], cost = 3, if = {{ 0 = 0 }} }}]\n",
        switches.join(", ")
    );
    let file = parse(&format!("{top}require = {{ not_greedy = true }}\n[[case]]\nstart = 1"));
    let report = file.check(Strategy::Auto, &Limits::default().memory(2 << 20)).unwrap();
    assert_eq!(report.verdict(), Verdict::Undecided);
    assert!(report.cases()[0].diagnostic().unwrap().message().starts_with("`not_greedy`"), "{report:?}");
}

#[test]
fn ties_on_a_large_board_are_settled() {
    let file = parse("modulus = 2\n[grid]\nrows = 20\ncolumns = 20");
    for request in [LevelRequest::new(2), LevelRequest::new(2).cost(16..=16)] {
        let levels = request.not_greedy(true).generate(file.puzzle(), file.target(), &Limits::default()).unwrap();
        assert_eq!((levels.found().len(), levels.stopped()), (2, None));
    }
}
