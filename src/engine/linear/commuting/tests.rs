//! Instances that only one of the methods can do in a moment, with all of them taking turns.

use rand::RngExt;

use crate::budget::{Budget, Limits};
use crate::engine::linear::commuting::LinearSystem;
use crate::engine::linear::oracle::seeded;
use crate::file::PuzzleFile;
use crate::model::Outcome;
use crate::problem::{Commuting, Problem};

fn lowered(text: &str) -> Commuting {
    let file = PuzzleFile::parse(text).unwrap();
    let Problem::Commuting(problem) = Problem::new(file.puzzle(), file.target()) else { panic!("order matters") };
    problem
}

fn board(side: usize) -> Commuting {
    lowered(&format!("modulus = 2\n[grid]\nrows = {side}\ncolumns = {side}"))
}

fn rubiks_clock() -> Commuting {
    lowered(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles/rubiks-clock.toml")))
}

/// Solves the starts in order, with whatever is kept from one to the next.
fn solve_all(problem: &Commuting, starts: &[Vec<u32>], threads: usize) -> Vec<Outcome> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| {
        let budget = Budget::new(&Limits::default());
        let system = LinearSystem::new(problem, &budget).unwrap();
        starts.iter().map(|start| system.solve(start, None, &budget).0).collect()
    })
}

/// The cost is that of OEIS A075464.
#[test]
fn a_board_with_many_quiet_patterns_has_one_answer_on_any_number_of_threads() {
    let lit = [vec![1; 39 * 39]];
    let alone = solve_all(&board(39), &lit, 1);
    assert_eq!(alone[0].cost(), Some(561));
    assert_eq!(solve_all(&board(39), &lit, 3), alone);
}

/// The cost is that of a transform over all 2^40 solutions, which takes minutes.
#[test]
fn groups_prove_a_board_with_forty_generators() {
    let outcomes = solve_all(&board(61), &[vec![1; 61 * 61]], 2);
    assert_eq!(outcomes[0].cost(), Some(1629));
}

#[test]
fn what_the_cut_keeps_from_earlier_starts_changes_no_answer() {
    let problem = rubiks_clock();
    let mut random = seeded(6);
    let mut starts: Vec<Vec<u32>> = (0..6).map(|_| (0..14).map(|_| random.random_range(0..12)).collect()).collect();
    let forwards = solve_all(&problem, &starts, 1);
    assert!(forwards.iter().all(|outcome| outcome.cost().is_some()));
    starts.reverse();
    let mut backwards = solve_all(&problem, &starts, 2);
    backwards.reverse();
    assert_eq!(forwards, backwards);
}
