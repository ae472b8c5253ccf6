//! Large instances whose answers are known by construction.

use clocksolve::{Engine, Outcome, Puzzle, PuzzleFile, Solver, State, Strategy, SwitchBuilder, Target};
use rand::RngExt;

use super::engines::assert_proves;
use super::{bundled, lit_board, on_threads, parse, solve_by};
use crate::oracle::{Random, Spec, Switch, one_of, seeded};

/// A dense wiring of determinant 1: the identity after many additions of one row to another.
fn invertible(size: usize, modulus: u32, random: &mut Random) -> Spec {
    let mut rows: Vec<Vec<i64>> = (0..size).map(|row| (0..size).map(|at| (at == row).into()).collect()).collect();
    for _ in 0..12 * size {
        let (source, factor) = (random.random_range(0..size), i64::from(random.random_range(1..modulus)));
        let (added, target) = (rows[source].clone(), (source + random.random_range(1..size)) % size);
        rows[target]
            .iter_mut()
            .zip(added)
            .for_each(|(step, other)| *step = (*step + factor * other) % i64::from(modulus));
    }
    Spec::plain(vec![modulus; size], rows.into_iter().map(Switch::plain).collect())
}

#[test]
fn dense_wirings_give_back_the_planted_counts_or_a_certificate() {
    let mut random = seeded(1);
    for modulus in [2, 7, 8, 12, 128, 360, 65_537, 1 << 24] {
        let mut spec = invertible(150, modulus, &mut random);
        let planted: Vec<i64> = (0..150).map(|_| random.random_range(1..modulus).into()).collect();
        let start = spec.after(&[0; 150], &planted.iter().map(|count| -count).collect::<Vec<_>>());
        let state = State::new(start.clone());
        let outcome = solve_by(Engine::Linear, &spec.puzzle(), &state, &spec.target());
        assert_eq!(outcome.best().unwrap().presses(), planted, "modulo {modulus}");

        // The only solution presses the last switch.
        spec.switches.pop();
        let Outcome::Unsolvable(Some(proof)) = solve_by(Engine::Linear, &spec.puzzle(), &state, &spec.target()) else {
            panic!("no certificate modulo {modulus}");
        };
        assert_proves(&proof, &spec, &start);
    }
}

#[test]
fn a_sparse_tree_of_many_clocks_is_solved_in_little_memory() {
    let (size, mut random) = (100_000, seeded(2));
    // Switch i turns clock i and a later one, so the counts are fixed one by one.
    let (mut builder, mut start, mut total) = (Puzzle::builder(vec![12; size]), vec![0; size], 0);
    for clock in 0..size {
        let count: i64 = random.random_range(0..12);
        let later = (clock + 1 < size).then(|| (random.random_range(clock + 1..size), one_of(&[2, 3, 6], &mut random)));
        let wires = [(clock, one_of(&[1, 5, -1], &mut random))].into_iter().chain(later);
        wires.clone().for_each(|(clock, step)| start[clock] = (start[clock] - count * step).rem_euclid(12));
        (builder, total) = (builder.switch(SwitchBuilder::with_steps(wires)), total + count as u64);
    }
    let (puzzle, start) = (builder.build().unwrap(), State::new(start.into_iter().map(|at| at as u32)));
    let mut solver = clocksolve::Solver::new(&puzzle).limits(&clocksolve::Limits::default().memory(128 << 20));
    assert_eq!(solver.solve(&start, &Target::new(vec![0; size])).unwrap().outcome().cost(), Some(total));
}

#[test]
fn presses_far_apart_on_a_large_board_are_found_again() {
    let file = lit_board(300, 2);
    let mut replay = clocksolve::Replay::new(file.puzzle(), &State::new(vec![0; 90_000])).unwrap();
    let pressed = [0, 4_321, 45_150, 89_999];
    pressed.iter().for_each(|&switch| replay.press(clocksolve::Move::new(switch, 1)).unwrap());
    let outcome = solve_by(Engine::Linear, file.puzzle(), &replay.state(), file.target());
    assert_eq!(outcome.best().unwrap().moves().iter().map(|step| step.switch).collect::<Vec<_>>(), pressed);
}

#[test]
fn many_independent_parts_are_minimised_apart() {
    // Each pair of lit lamps has a switch for each lamp, and one for both.
    let switches = (0..5000).flat_map(|pair| [vec![2 * pair], vec![2 * pair + 1], vec![2 * pair, 2 * pair + 1]]);
    let puzzle =
        switches.fold(Puzzle::builder([2; 10_000]), |puzzle, clocks| puzzle.switch(SwitchBuilder::new(clocks)));
    let outcome =
        solve_by(Engine::Linear, &puzzle.build().unwrap(), &State::new([1; 10_000]), &Target::new([0; 10_000]));
    assert_eq!(outcome.cost(), Some(5000));
}

#[test]
fn a_count_may_far_exceed_every_modulus() {
    let (moduli, count) = ([1_000_003_u32, 999_983], 987_654_321_012_u64);
    let puzzle = Puzzle::builder(moduli).switch(SwitchBuilder::new([0, 1])).build().unwrap();
    let target = Target::new(moduli.map(|modulus| (count % u64::from(modulus)) as u32));
    assert_eq!(solve_by(Engine::Linear, &puzzle, &State::new([0, 0]), &target).cost(), Some(count));
}

/// Switch k turns the clock by k, so the cheapest way round is by tens.
#[test]
fn many_switches_on_one_clock_are_minimised_over_its_positions() {
    let file = parse(&format!("modulus = 1000\nstart = 1\nmatrix = {:?}", Vec::from_iter((1..=10).map(|step| [step]))));
    assert_eq!(solve_by(Engine::Linear, file.puzzle(), file.start().unwrap(), file.target()).cost(), Some(100));
}

/// There is a switch for every set of clocks, so the clock with the furthest to go sets the cost.
#[test]
fn bfs_takes_over_where_states_are_far_fewer_than_solutions() {
    let switches = (1..16_usize).map(|set| SwitchBuilder::new((0..4).filter(|clock| set >> clock & 1 == 1)));
    let puzzle = switches.fold(Puzzle::builder([60; 4]), |puzzle, switch| puzzle.switch(switch)).build().unwrap();
    let answer = clocksolve::Solver::new(&puzzle).solve(&State::new([1, 20, 33, 7]), &Target::new([0; 4])).unwrap();
    assert_eq!(answer.outcome().cost(), Some(59));

    let file = parse(&format!("clocks = 1\nmodulus = 7\nstart = 1\nswitches = {:?}", [[0]; 20_000]));
    let answer = clocksolve::Solver::new(file.puzzle()).solve(file.start().unwrap(), file.target()).unwrap();
    assert_eq!(answer.outcome().cost(), Some(6));
}

/// Solves the starts in order, with whatever the linear engine keeps from one to the next.
fn solve_all(file: &PuzzleFile, starts: &[Vec<u32>], threads: usize) -> Vec<Outcome> {
    on_threads(threads, || {
        let mut solver = Solver::new(file.puzzle()).strategy(Strategy::Only(Engine::Linear));
        let solve = |start: &Vec<u32>| solver.solve(&State::new(start.clone()), file.target()).unwrap();
        starts.iter().map(solve).map(|answer| answer.outcome().clone()).collect()
    })
}

/// The cost is that of OEIS A075464.
#[test]
fn a_board_with_many_quiet_patterns_has_one_answer_on_any_number_of_threads() {
    let (board, lit) = (lit_board(39, 2), [vec![1; 39 * 39]]);
    let alone = solve_all(&board, &lit, 1);
    assert_eq!(alone[0].cost(), Some(561));
    assert_eq!(solve_all(&board, &lit, 3), alone);
}

/// The cost is that of a transform over all 2^40 solutions, which takes minutes.
#[test]
fn groups_prove_a_board_with_forty_generators() {
    assert_eq!(solve_all(&lit_board(61, 2), &[vec![1; 61 * 61]], 2)[0].cost(), Some(1629));
}

#[test]
fn what_the_cut_keeps_from_earlier_starts_changes_no_answer() {
    let (clock, mut random) = (bundled("rubiks-clock"), seeded(6));
    let mut starts: Vec<Vec<u32>> = (0..6).map(|_| (0..14).map(|_| random.random_range(0..12)).collect()).collect();
    let forwards = solve_all(&clock, &starts, 1);
    assert!(forwards.iter().all(|outcome| outcome.cost().is_some()));
    starts.reverse();
    let mut backwards = solve_all(&clock, &starts, 2);
    backwards.reverse();
    assert_eq!(forwards, backwards);
}
