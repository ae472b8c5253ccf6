//! Clocks that block: the linear engine past the searches' reach, and the fewest runs.

use std::collections::{BTreeSet, HashSet};

use clocksolve::{Engine, Move, Outcome, Solution, Solver, State, Strategy, Turn};
use rand::RngExt;

use super::engines::assert_proves;
use super::solve_by;
use crate::oracle::{Random, Spec, Switch, one_of, seeded};

fn lock(steps: Vec<Vec<i64>>) -> Spec {
    Spec::lock(steps, Turn::Both)
}

fn random_lock(plates: usize, switches: usize, random: &mut Random) -> Spec {
    let mut step = |switch, plate| if switch == plate { 1 } else { one_of(&[0, 0, 0, 0, 1, -1], random) };
    lock((0..switches).map(|switch| (0..plates).map(|plate| step(switch, plate)).collect()).collect())
}

fn pressed(spec: &Spec, state: &[u32], step: Move) -> Option<Vec<u32>> {
    let moved = |((&at, &own), &modulus): ((&u32, &i64), &u32)| {
        u32::try_from(i64::from(at) + step.times * own).ok().filter(|&at| at < modulus)
    };
    state.iter().zip(&spec.switches[step.switch].steps).zip(&spec.moduli).map(moved).collect()
}

/// The fewest presses, and the fewest runs with so many, by Dijkstra over states and last presses.
fn fewest_presses_and_runs(spec: &Spec, start: &[u32]) -> Option<(u64, usize)> {
    let mut open = BTreeSet::from([(0, 0, start.to_vec(), None)]);
    let mut seen = HashSet::new();
    while let Some((presses, runs, state, last)) = open.pop_first() {
        if spec.is_goal(&state) {
            return Some((presses, runs));
        }
        if !seen.insert((state.clone(), last)) {
            continue;
        }
        for (switch, times) in (0..spec.switches.len()).flat_map(|switch| [(switch, 1), (switch, -1)]) {
            if let Some(next) = pressed(spec, &state, Move::new(switch, times)) {
                open.insert((
                    presses + 1,
                    runs + usize::from(last != Some((switch, times))),
                    next,
                    Some((switch, times)),
                ));
            }
        }
    }
    None
}

fn solution(spec: &Spec, start: &[u32], strategy: Strategy) -> Option<Solution> {
    let puzzle = spec.puzzle();
    let answer = Solver::new(&puzzle).strategy(strategy).solve(&State::new(start.to_vec()), &spec.target()).unwrap();
    answer.outcome().best().cloned()
}

#[test]
fn a_lock_gets_its_fewest_runs_from_every_engine() {
    let mut random = seeded(1);
    let mut with_a_switch_twice = 0;
    for round in 0..150 {
        let plates = 3 + round % 2;
        let spec = random_lock(plates, plates + usize::from(round % 5 == 0), &mut random);
        let start = spec.any_state(&mut random);
        let expected = fewest_presses_and_runs(&spec, &start);
        for engine in [Engine::Linear, Engine::Bfs, Engine::Exhaustive] {
            let found = solution(&spec, &start, Strategy::Only(engine));
            assert_eq!(found.map(|found| (found.cost(), found.moves().len())), expected, "{spec:?} from {start:?}");
        }
        with_a_switch_twice += usize::from(expected.is_some_and(|(_, runs)| runs > spec.switches.len()));
    }
    assert!(with_a_switch_twice > 5, "{with_a_switch_twice}");
}

#[test]
fn a_lock_with_spare_switches_gets_its_fewest_runs_far_from_the_target() {
    let mut random = seeded(3);
    for _ in 0..3 {
        let spec = random_lock(5, 7, &mut random);
        let start = [0, 6, 0, 6, 0];
        let found = solution(&spec, &start, Strategy::Auto);
        assert_eq!(found.map(|found| (found.cost(), found.moves().len())), fewest_presses_and_runs(&spec, &start));
    }
}

#[test]
fn a_long_lock_is_cut_to_few_runs() {
    let spec = lock(vec![vec![1, 0, 0, 0], vec![0, 1, 1, -1], vec![-1, -1, 1, 0], vec![-1, 0, -1, 1]]);
    let found = solution(&spec, &[0, 3, 0, 0], Strategy::Auto).unwrap();
    assert_eq!(Some((found.cost(), found.moves().len())), fewest_presses_and_runs(&spec, &[0, 3, 0, 0]));
}

#[test]
fn the_linear_engine_matches_bfs_on_locks_where_its_bound_prunes() {
    let mut random = seeded(2);
    for round in 0..40 {
        let spec = random_lock(6, 5 + round % 3, &mut random);
        let mut start = vec![3; 6];
        for _ in 0..300 {
            let step = Move::new(random.random_range(0..spec.switches.len()), one_of(&[1, -1], &mut random));
            start = pressed(&spec, &start, step).unwrap_or(start);
        }
        let [linear, bfs] = [Engine::Linear, Engine::Bfs].map(|engine| solution(&spec, &start, Strategy::Only(engine)));
        assert_eq!(linear.unwrap().cost(), bfs.unwrap().cost(), "{spec:?} from {start:?}");
    }
}

#[test]
fn independent_sliders_are_solved_apart() {
    let spec = lock((0..300).map(|switch| (0..300).map(|plate| i64::from(plate == switch)).collect()).collect());
    let found = solution(&spec, &[6; 300], Strategy::Auto).unwrap();
    assert_eq!((found.cost(), found.moves().len()), (900, 300));
}

#[test]
fn a_parity_that_no_press_changes_is_a_certificate_on_clocks_that_block() {
    // On a ring of odd length, half presses would do.
    let spec = lock(
        (0..31).map(|switch| (0..31).map(|at| i64::from(at == switch || at == (switch + 1) % 31)).collect()).collect(),
    );
    let mut start = vec![3; 31];
    start[7] = 4;
    let outcome = solve_by(Engine::Linear, &spec.puzzle(), &State::new(start.clone()), &spec.target());
    let Outcome::Unsolvable(Some(proof)) = outcome else { panic!("{outcome:?}") };
    assert_proves(&proof, &spec, &start);
    assert_eq!(proof.modulus(), 2);
}

#[test]
fn counters_that_only_rise_take_no_longer_for_huge_totals() {
    // Two counters, a switch for each and one for both: the cheapest way presses that one all it can.
    let switches = [vec![1, 0], vec![0, 1], vec![1, 1]].map(Switch::plain).into();
    let wanted = Some(vec![Some(1_500_000_000), Some(700_000_001)]);
    let spec = Spec { moduli: vec![2_000_000_000; 2], switches, blocks: true, wanted };
    assert_eq!(solution(&spec, &[0, 0], Strategy::Auto).unwrap().presses(), [799_999_999, 0, 700_000_001]);
}
