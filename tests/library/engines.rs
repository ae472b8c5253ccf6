//! Every engine against the naive oracle, on random puzzles that mix every rule.

use clocksolve::{
    Certificate, Engine, EngineStatus, Outcome, Puzzle, Solver, State, Strategy, SwitchBuilder, Target, Turn,
};
use rand::RngExt;

use super::{bundled, codes, on_threads, solve_by};
use crate::oracle::{Spec, Switch, lists_first_counts, one_of, seeded};

/// The conditions that the manual states for a certificate.
pub fn assert_proves(certificate: &Certificate, spec: &Spec, start: &[u32]) {
    let (modulus, weights) = (i64::from(certificate.modulus()), certificate.weights());
    let sum = |value: &dyn Fn(usize) -> i64| {
        (0..start.len()).map(|clock| i64::from(weights[clock]) * value(clock) % modulus).sum::<i64>() % modulus
    };
    let survives_wrapping = |(&weight, &own): (&u32, &u32)| i64::from(weight) * i64::from(own) % modulus == 0;
    assert!(spec.blocks || weights.iter().zip(&spec.moduli).all(survives_wrapping));
    assert!(spec.switches.iter().all(|switch| sum(&|clock| switch.steps[clock]) == 0));
    match &spec.wanted {
        None => assert_eq!(sum(&|_| 1), 0),
        Some(wanted) => assert!(wanted.iter().zip(weights).all(|(wanted, &weight)| wanted.is_some() || weight == 0)),
    }
    let wanted = |clock: usize| spec.wanted.as_ref().and_then(|wanted| wanted[clock]).unwrap_or(0);
    assert_ne!(sum(&|clock| i64::from(wanted(clock)) - i64::from(start[clock])), 0);
}

/// One solver per engine serves several starts, so that their shared tables are tested too.
fn check_against_oracle(blocks: bool, engines: &[Engine], rounds: usize, size: usize) {
    let (mut random, mut solved, mut unsolvable) = (seeded(1), 0, 0);
    for _ in 0..rounds {
        let spec = Spec::random(blocks, size, &mut random);
        let (puzzle, target) = (spec.puzzle(), spec.target());
        let mut solvers: Vec<_> =
            engines.iter().map(|&engine| (engine, Solver::new(&puzzle).strategy(Strategy::Only(engine)))).collect();
        for turn in 0..6 {
            let start = if turn % 2 == 0 { spec.scrambled(&mut random) } else { spec.any_state(&mut random) };
            let (expected, state) = (spec.cheapest(&start), State::new(start.clone()));
            for (engine, solver) in &mut solvers {
                let context = || format!("{engine:?} on {spec:?} from {start:?}");
                let answer = solver.solve(&state, &target).unwrap_or_else(|error| panic!("{error}\n{}", context()));
                match (answer.outcome(), &expected) {
                    (Outcome::Solved(solution), Some((cost, lists))) => {
                        assert_eq!(solution.cost(), *cost, "{}", context());
                        assert!(lists.iter().any(|counts| counts == solution.presses()), "{}", context());
                    }
                    (Outcome::Unsolvable(Some(certificate)), None) => assert_proves(certificate, &spec, &start),
                    (Outcome::Unsolvable(None), None) if *engine == Engine::Linear && !blocks => {
                        let reaches = |counts: &Vec<i64>| spec.is_goal(&spec.after(&start, counts));
                        assert!(spec.all_counts().iter().any(reaches), "no certificate for {}", context());
                    }
                    (Outcome::Unsolvable(None), None) => {}
                    (outcome, _) => panic!("{outcome:?} instead of {expected:?}: {}", context()),
                }
            }
            let most = one_of(&[1, 2, 3, usize::MAX], &mut random);
            let answer = Solver::new(&puzzle).list_solutions(most).solve(&state, &target).unwrap();
            let lists = expected.as_ref().map_or(&[][..], |(_, lists)| lists);
            assert!(lists_first_counts(answer.solutions(), most, lists, blocks), "{answer:?}: {spec:?} from {start:?}");
            *(if expected.is_some() { &mut solved } else { &mut unsolvable }) += 1;
        }
    }
    assert!(solved > rounds && unsolvable > rounds, "{solved} and {unsolvable}");
}

#[test]
fn all_three_engines_match_the_oracle_where_clocks_wrap() {
    check_against_oracle(false, &[Engine::Exhaustive, Engine::Bfs, Engine::Linear], 1500, 4000);
}

#[test]
fn all_three_engines_match_the_oracle_where_clocks_block() {
    check_against_oracle(true, &[Engine::Exhaustive, Engine::Bfs, Engine::Linear], 800, 400);
}

#[test]
fn one_solver_serves_changing_targets() {
    let mut random = seeded(2);
    for round in 0..200 {
        let mut spec = Spec::random(round % 2 == 0, 300, &mut random);
        let puzzle = spec.puzzle();
        let mut solver = Solver::new(&puzzle).strategy(Strategy::All);
        for _ in 0..8 {
            let positions = spec.any_state(&mut random).into_iter();
            spec.wanted = Some(positions.map(|position| random.random_ratio(4, 5).then_some(position)).collect());
            let start = spec.scrambled(&mut random);
            let answer = solver.solve(&State::new(start.clone()), &spec.target()).unwrap();
            assert_eq!(answer.outcome().cost(), spec.cheapest(&start).map(|found| found.0), "{spec:?} from {start:?}");
        }
    }
}

#[test]
fn the_searches_take_states_of_several_hundred_bits() {
    let mut random = seeded(3);
    for (clocks, modulus) in [(20, 4), (40, 3), (70, 2), (150, 2), (90, 6), (9, 1000)] {
        let unit = i64::from(if modulus == 1000 { 250 } else { 1 });
        let switch = |_| Switch::plain((0..clocks).map(|_| unit * random.random_range(-1..=1)).collect());
        let spec = Spec::plain(vec![modulus; clocks], (0..5).map(switch).collect());
        for start in [spec.scrambled(&mut random), spec.any_state(&mut random)] {
            let expected = spec.cheapest(&start).map(|found| found.0);
            for engine in [Engine::Exhaustive, Engine::Bfs] {
                assert_eq!(
                    solve_by(engine, &spec.puzzle(), &State::new(start.clone()), &spec.target()).cost(),
                    expected
                );
            }
        }
    }
}

#[test]
fn the_answer_is_the_same_on_any_number_of_threads() {
    let mut random = seeded(4);
    let hard = [
        (Engine::Linear, 36, 72, 2, Turn::Forward),
        (Engine::Linear, 120, 143, 2, Turn::Forward),
        (Engine::Linear, 22, 44, 4, Turn::Forward),
        (Engine::Linear, 8, 20, 12, Turn::Any),
        (Engine::Exhaustive, 12, 24, 4, Turn::Forward),
    ];
    for (engine, clocks, switches, modulus, turn) in hard {
        let mut steps = || (0..clocks).map(|_| i64::from(random.random_ratio(1, 3))).collect();
        let spec = Spec::plain(
            vec![modulus; clocks],
            (0..switches).map(|_| Switch { turn, ..Switch::plain(steps()) }).collect(),
        );
        let start = State::new(spec.scrambled(&mut random));
        let solve = |threads| on_threads(threads, || solve_by(engine, &spec.puzzle(), &start, &spec.target()));
        let alone = solve(1);
        assert!(alone.cost().is_some());
        assert_eq!([solve(2), solve(5)], [alone.clone(), alone]);
    }
}

#[test]
fn auto_cross_checks_a_whole_judge_file_with_both_searches() {
    let (file, mut random) = (bundled("clocksync"), seeded(5));
    let steps = |switch: clocksolve::Switch| (0..16).map(|at| switch.wires().any(|wire| wire.0 == at).into()).collect();
    let spec = Spec::plain(vec![4; 16], file.puzzle().switches().map(steps).map(Switch::plain).collect());
    let mut solver = Solver::new(file.puzzle());
    for index in 0..30 {
        let start = if index % 2 == 0 { spec.scrambled(&mut random) } else { spec.any_state(&mut random) };
        let answer = solver.solve(&State::new(start), file.target()).unwrap();
        assert!(answer.engines().all(|(_, status)| status == EngineStatus::Agreed), "{answer:?}");
    }
}

#[test]
fn a_certificate_names_as_few_clocks_as_it_can() {
    // Clocks 8 and 12 of CLOCKSYNC are turned by switch 4 alone.
    let file = bundled("clocksync");
    let start = State::new((0..16).map(|clock| u32::from(clock == 8)));
    let Outcome::Unsolvable(Some(proof)) = solve_by(Engine::Linear, file.puzzle(), &start, file.target()) else {
        panic!("no certificate");
    };
    let named: Vec<usize> = (0..16).filter(|&clock| proof.weights()[clock] != 0).collect();
    assert_eq!(named, [8, 12]);
    assert_eq!(proof.explain(file.puzzle(), &State::new([0; 16]), file.target()), None);
}

#[test]
fn arguments_that_do_not_fit_are_errors() {
    let puzzle = Puzzle::builder([2, 3]).switch(SwitchBuilder::new([0, 1])).build().unwrap();
    let (start, target) = (State::new([0, 0]), Target::new([0, 0]));
    let mut solver = Solver::new(&puzzle);
    assert_eq!(codes(solver.solve(&State::new([0]), &target)), ["bad-state"]);
    assert_eq!(codes(solver.solve(&State::new([2, 0]), &target)), ["bad-state"]);
    assert_eq!(codes(solver.solve(&start, &Target::new([0, 3]))), ["bad-state"]);
    assert_eq!(codes(solver.solve(&start, &Target::same())), ["bad-state"]);
    assert_eq!(codes(Puzzle::builder([1]).build()), ["bad-modulus"]);
    assert_eq!(codes(Puzzle::builder([2]).switch(SwitchBuilder::new([1])).build()), ["unknown-clock"]);
    assert_eq!(codes(Puzzle::builder([2]).switch(SwitchBuilder::new([0]).cost(0)).build()), ["bad-value"]);
}
