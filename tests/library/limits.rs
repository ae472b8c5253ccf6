//! Input past a stated limit is refused, and work past a set one stops honestly.

use std::time::Instant;

use clocksolve::{Engine, Limits, Outcome, PuzzleFile, Solver, State, Stop, Strategy};

use super::{bundled, codes, lit_board, solve_within};
use crate::oracle::{Spec, seeded};
use crate::support::checked_bound;

#[test]
fn input_past_a_limit_is_refused() {
    let many_switches = format!("clocks = 1\nmodulus = 2\nswitches = [{}]", "[0],".repeat(2_000_001));
    for text in [
        &" ".repeat(PuzzleFile::MAX_BYTES + 1),
        &many_switches,
        "clocks = 2000001\nmodulus = 2\nswitches = [[0]]",
        "modulus = 2\n[grid]\nrows = 4294967296\ncolumns = 4294967296",
        "modulus = 2\n[grid]\nrows = 400\ncolumns = 400\npattern = 'row-column'",
        &format!("clocks = 2000000\nmodulus = 2\nswitches = [[0]]\n{}", "[[case]]\nstart = 0\n".repeat(700)),
        "modulus = 2147483648\nmatrix = [[1]]",
        "modulus = [2147483647, 1021]\nmatrix = [[1, 1]]",
        "clocks = 1\nmodulus = 3\n[[switch]]\nclocks = [0]\ncost = 4611686018427387904",
    ] {
        assert_eq!(codes(PuzzleFile::parse(text)), ["limit"], "{text:.80}");
    }
}

#[test]
fn a_number_of_states_too_long_to_write_is_not_analysed() {
    let file = super::parse("clocks = 300000\nmodulus = 2147483647\nswitches = [[0]]");
    assert_eq!(
        codes(clocksolve::Analysis::new(file.puzzle(), file.target(), Default::default(), &Limits::default())),
        ["limit"]
    );
}

#[test]
fn many_wide_goals_are_not_all_listed() {
    let target = "? ".repeat(16) + &"0 ".repeat(99_984);
    let file = super::parse(&format!(
        "clocks = 100000\nmodulus = 2\noverflow = 'block'\nstart = 0\ntarget = '{target}'\nswitches = [[0]]"
    ));
    assert_eq!(solve_within(&file, Strategy::Auto, &Limits::default().memory(20 << 20)).cost(), Some(0));
}

#[test]
fn a_minimiser_that_lacks_memory_gives_way_to_one_that_needs_none() {
    // This board has 251² quiet patterns.
    let file = lit_board(64, 251);
    assert!(solve_within(&file, Strategy::Auto, &Limits::default().memory(4 << 20)).cost().is_some());
}

#[test]
fn every_engine_stops_at_each_kind_of_limit() {
    let (file, interrupted) = (bundled("clocksync"), Limits::default());
    interrupted.watch().interrupt();
    let limits = [
        (Limits::default().deadline(Instant::now()), Stop::Time),
        (Limits::default().memory(64), Stop::Memory),
        (interrupted, Stop::Interrupted),
    ];
    for (limits, stop) in limits {
        for engine in [Engine::Exhaustive, Engine::Bfs, Engine::Linear] {
            let outcome = solve_within(&file, Strategy::Only(engine), &limits);
            assert!(matches!(&outcome, Outcome::Stopped(unproved) if unproved.reason() == stop), "{outcome:?}");
        }
    }
}

#[test]
fn a_search_that_is_stopped_at_once_has_the_counting_bound() {
    // A press turns at most five of the lit cells.
    let (file, limits) = (lit_board(123, 2), Limits::default().memory(64));
    for engine in [Engine::Exhaustive, Engine::Bfs, Engine::Linear] {
        let outcome = solve_within(&file, Strategy::Only(engine), &limits);
        let Outcome::Stopped(unproved) = outcome else { panic!("{engine:?} had memory enough") };
        assert!(unproved.lower_bound() >= (123_u64 * 123).div_ceil(5), "{engine:?}");
    }
}

#[test]
fn the_counting_bound_never_passes_the_least_cost() {
    let mut random = seeded(3);
    let mut tight = 0;
    for _ in 0..1500 {
        let spec = Spec::random(false, 1000, &mut random);
        let (puzzle, start) = (spec.puzzle(), spec.scrambled(&mut random));
        let Some((least, _)) = spec.cheapest(&start) else { continue };
        let mut solver = Solver::new(&puzzle).limits(&Limits::default().memory(0));
        let answer = solver.solve(&State::new(start.clone()), &spec.target()).unwrap();
        let bound = checked_bound(answer.outcome(), Some(least), &(&spec, start));
        tight += usize::from(least > 1 && bound == Some(least));
    }
    assert!(tight > 30, "{tight}");
}

#[test]
fn whatever_memory_there_is_the_bounds_hold_the_least_cost() {
    let (mut random, mut stopped) = (seeded(1), 0);
    for round in 0..300 {
        let spec = Spec::random(round % 3 == 0, 500, &mut random);
        let (puzzle, start) = (spec.puzzle(), spec.scrambled(&mut random));
        let least = spec.cheapest(&start).map(|found| found.0);
        for bytes in (6..16).map(|power| 1 << power) {
            let mut solver = Solver::new(&puzzle).strategy(Strategy::All).limits(&Limits::default().memory(bytes));
            let answer = solver.solve(&State::new(start.clone()), &spec.target()).unwrap();
            stopped += usize::from(checked_bound(answer.outcome(), least, &(&spec, &start)).is_some());
        }
    }
    assert!(stopped > 300);
}

#[test]
fn an_interrupted_search_of_2_to_the_80_solutions_leaves_one_and_a_bound() {
    let (file, limits) = (lit_board(123, 2), Limits::default());
    let watch = limits.watch();
    std::thread::spawn(move || {
        while watch.best_cost().is_none() || watch.lower_bound() == 0 {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        watch.interrupt();
    });
    let answer = Solver::new(file.puzzle()).limits(&limits).solve(file.start().unwrap(), file.target()).unwrap();
    let Outcome::Stopped(unproved) = answer.outcome() else { panic!("it can't have been proved") };
    assert_eq!((unproved.reason(), answer.outcome().cost()), (Stop::Interrupted, None));
    assert!((1..answer.outcome().best().unwrap().cost()).contains(&unproved.lower_bound()));
}
