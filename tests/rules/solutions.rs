//! Distinct solutions where order matters.

use clocksolve::{Limits, PuzzleFile, Solution, Solver, State, Turn};

use super::parse;
use crate::oracle::games::{Game, Kind, Sequence};
use crate::oracle::seeded;

/// Within 64 MiB.
fn list(file: &PuzzleFile, start: &State, most: usize) -> Vec<Solution> {
    let mut solver = Solver::new(file.puzzle()).limits(&Limits::default().memory(64 << 20)).list_solutions(most);
    solver.solve(start, file.target()).unwrap().solutions().to_vec()
}

fn count(text: &str, most: usize) -> usize {
    let file = parse(text);
    list(&file, file.start().unwrap(), most).len()
}

fn single_moves(game: &Game, solution: &Solution) -> Sequence {
    let mut sequence = Vec::new();
    for run in solution.moves() {
        if game.switches[run.switch].turn == Turn::Any {
            sequence.push((run.switch, run.times));
        } else {
            sequence.extend(vec![(run.switch, run.times.signum()); run.times.unsigned_abs() as usize]);
        }
    }
    sequence
}

#[test]
fn the_list_has_one_sequence_of_each_class_that_brute_force_finds() {
    let mut random = seeded(5);
    let (mut joined, mut told_apart_by_order) = (0, 0);
    for round in 0..900 {
        let kind = [Kind::Mixed, Kind::Additive, Kind::InPlace, Kind::Permuting][round % 4];
        let game = Game::random(kind, 150, &mut random);
        if !game.order_matters() {
            continue;
        }
        let file = parse(&game.toml());
        for _ in 0..4 {
            let start = game.any_start(&mut random);
            let Some(classes) = game.solutions(&start, 2000) else { continue };
            let context = format!("from {start:?} on\n{}", game.toml());
            let listed = list(&file, &State::new(start.clone()), usize::MAX);

            let mut found = Vec::new();
            for solution in &listed {
                let sequence = single_moves(&game, solution);
                let class = classes.iter().position(|class| class.contains(&sequence)).expect(&context);
                let fewest_runs = classes[class].iter().map(|sequence| sequence.chunk_by(|a, b| a == b).count()).min();
                assert_eq!(Some(solution.moves().len()), fewest_runs, "{context}");
                found.push(class);
            }
            found.sort_unstable();
            assert_eq!(found, Vec::from_iter(0..classes.len()), "{context}");
            assert!(listed.is_sorted_by_key(Solution::presses), "{context}");
            assert_eq!(list(&file, &State::new(start), 2), listed[..listed.len().min(2)], "{context}");

            joined += usize::from(classes.iter().any(|class| class.len() > 1));
            told_apart_by_order += usize::from(listed.windows(2).any(|pair| pair[0].presses() == pair[1].presses()));
        }
    }
    assert!(joined > 100 && told_apart_by_order > 30, "{joined} and {told_apart_by_order}");
}

/// A hand visits each of some places once, in any order.
fn tour(places: usize) -> String {
    let visit = |place| format!("[[switch]]\nif = {{ {place} = 0 }}\nset = {{ 0 = {place}, {place} = 1 }}\n");
    let visits: String = (1..=places).map(visit).collect();
    let (clocks, flags, visited) = (places + 1, ", 2".repeat(places), " 1".repeat(places));
    format!("clocks = {clocks}\nmodulus = [{clocks}{flags}]\nstart = 0\ntarget = '?{visited}'\n{visits}")
}

#[test]
fn routes_with_the_same_presses_are_distinct_where_no_swap_keeps_the_state() {
    // A swap of two visits leaves the hand elsewhere, so each of the 5! orders stands alone.
    assert_eq!(count(&tour(5), usize::MAX), 120);
}

#[test]
fn the_first_two_of_half_a_billion_solutions_take_little_memory() {
    assert_eq!(count(&tour(12), 2), 2);
}

#[test]
fn the_interleavings_of_one_solution_are_never_listed() {
    // There are 60! / (20!)³ of them.
    let counters = "clocks = 3\nmodulus = 21\noverflow = 'block'\nstart = 0\ntarget = 20\nswitches = [[0], [1], [2]]";
    assert_eq!(count(counters, usize::MAX), 1);
    // One press can come before or after each of 30,000 others.
    let long =
        "clocks = 2\nmodulus = [30001, 2]\noverflow = 'block'\nstart = 0\ntarget = [30000, 1]\nswitches = [[0], [1]]";
    assert_eq!(count(long, usize::MAX), 1);
}

#[test]
fn ways_round_an_avoided_state_are_distinct_unless_a_third_switch_joins_them() {
    let square =
        "clocks = 3\nmodulus = 3\noverflow = 'block'\nstart = 0\navoid = ['1 1 0']\nswitches = [[0], [1], [2]]\n";
    assert_eq!(count(&format!("{square}target = '2 2 0'"), usize::MAX), 2);
    assert_eq!(count(&format!("{square}target = '2 2 1'"), usize::MAX), 1);
}
