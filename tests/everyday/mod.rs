//! Wirings of the kinds that people make, too large for the oracle, against costs that reasoning gives.

use clocksolve::{Engine, Limits, Outcome, Solver, Strategy};
use rand::RngExt;

use crate::oracle::seeded;
use crate::support::{on_threads, parse, solve_within};

const LINEAR: Strategy = Strategy::Only(Engine::Linear);

fn solve(text: &str) -> Outcome {
    solve_within(&parse(text), LINEAR, &Limits::default())
}

fn cost(text: &str) -> Option<u64> {
    solve(text).cost()
}

fn listed(text: &str, most: usize) -> Vec<Vec<i64>> {
    let file = parse(text);
    let mut solver = Solver::new(file.puzzle()).strategy(LINEAR).list_solutions(most);
    let answer = solver.solve(file.start().unwrap(), file.target()).unwrap();
    answer.solutions().iter().map(|solution| solution.presses().to_vec()).collect()
}

fn puzzle(modulus: u32, start: &[u32], switches: &[Vec<usize>]) -> String {
    format!("clocks = {}\nmodulus = {modulus}\nstart = {start:?}\nswitches = {switches:?}\n", start.len())
}

/// A switch for each clock, and one for each two neighbours.
fn row(count: usize) -> Vec<Vec<usize>> {
    let switches = (0..count).flat_map(|clock| [vec![clock], vec![clock, clock + 1]]);
    switches.filter(|clocks| clocks.iter().all(|&clock| clock < count)).collect()
}

fn dominoes(size: usize) -> Vec<Vec<usize>> {
    let across = (0..size * size).filter(|cell| cell % size + 1 < size).map(|cell| vec![cell, cell + 1]);
    across.chain((0..size * size - size).map(|cell| vec![cell, cell + size])).collect()
}

#[test]
fn huge_moduli_take_no_longer_than_small_ones() {
    // The first clock catches up with the second, which is nearer than the other way round.
    let same = "clocks = 2\nmodulus = 2147483647\ntarget = 'same'\nswitches = [[0], [1]]\nstart = [5, 1000000000]";
    assert_eq!(cost(same), Some(999_999_995));
    // A press covers at most 3 of the 1,000,000,006 steps.
    assert_eq!(cost("modulus = 1000000007\nmatrix = [[1], [2], [3]]\nstart = 1"), Some(333_333_336));
    // 7 × 285,715 + 1 is twice the modulus, which is prime.
    assert_eq!(cost("modulus = 1000003\nmatrix = [[7], [7]]\nstart = 1"), Some(285_715));
}

#[test]
fn any_set_of_dials_costs_what_the_farthest_dial_needs() {
    let subsets: Vec<Vec<usize>> = (1..64).map(|set| (0..6).filter(|dial| set >> dial & 1 == 1).collect()).collect();
    let mut random = seeded(1);
    for modulus in [7, 360, 86_400, 2_000_000_011] {
        let start: Vec<u32> = (0..6).map(|_| random.random_range(1..modulus)).collect();
        let farthest = start.iter().map(|position| u64::from(modulus - position)).max();
        assert_eq!(cost(&puzzle(modulus, &start, &subsets)), farthest);
    }
}

#[test]
fn a_long_row_of_lamps_costs_half_of_each_lit_run() {
    // Crossing a dark lamp takes two presses for two lit ones, which is no gain on flipping them alone.
    let mut random = seeded(2);
    let start: Vec<u32> = (0..5000).map(|_| random.random_range(0..2)).collect();
    let halves = start.split(|&lamp| lamp == 0).map(|run| run.len().div_ceil(2) as u64);
    assert_eq!(cost(&puzzle(2, &start, &row(start.len()))), Some(halves.sum()));
}

#[test]
fn dominoes_join_lit_lamps_in_pairs() {
    // Five pairs of lamps, each three steps apart and at least five from any other lamp.
    let size = 24;
    let mut start = vec![0; size * size];
    for (row, column) in [(1, 1), (1, 16), (10, 9), (20, 2), (19, 18)] {
        start[row * size + column] = 1;
        start[(row + 1) * size + column + 2] = 1;
    }
    let text = puzzle(2, &start, &dominoes(size));
    assert_eq!(cost(&text), Some(15));
    // The tables of open clocks don't fit, so branch and bound has to answer.
    assert_eq!(solve_within(&parse(&text), LINEAR, &Limits::default().memory(64 << 20)).cost(), Some(15));
}

#[test]
fn a_hub_with_many_leaves_is_a_tree_like_any_other() {
    // The hub's switch puts out all 60 lit lamps and lights 20, which then go out one by one.
    let mut switches: Vec<Vec<usize>> = (1..80).flat_map(|leaf| [vec![leaf], vec![0, leaf]]).collect();
    switches.push((0..80).collect());
    let start: Vec<u32> = (0..80).map(|lamp| u32::from(lamp < 60)).collect();
    assert_eq!(cost(&puzzle(2, &start, &switches)), Some(21));
}

#[test]
fn caps_can_make_a_start_unsolvable() {
    // The first clock can be turned 40 times at most.
    let switches = "[[switch]]\nclocks = [0]\nmax_presses = 1\n[[switch]]\nclocks = [0, 1]\nmax_presses = 1\n";
    let from =
        |position: u32| format!("clocks = 2\nmodulus = 1000\nstart = [{position}, 980]\n{}", switches.repeat(20));
    assert_eq!(cost(&from(960)), Some(40));
    assert_eq!(solve(&from(959)), Outcome::Unsolvable(None));
}

#[test]
fn a_long_row_lists_its_solutions_in_order() {
    // Each lit run of three takes a single and a pair, either way round. The last run changes first.
    let start: Vec<u32> = (0..3000).map(|lamp| u32::from(lamp % 6 < 3)).collect();
    let pair_first = [0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0];
    let single_first = [1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0];
    let ending = |last_two: [[i64; 12]; 2]| {
        let mut counts = [pair_first.repeat(498), last_two.concat()].concat();
        counts.pop();
        counts
    };
    let expected = [[pair_first; 2], [pair_first, single_first], [single_first, pair_first]].map(ending);
    assert_eq!(listed(&puzzle(2, &start, &row(3000)), 3), expected);
}

#[test]
fn many_independent_clocks_list_their_solutions_in_order() {
    let switches: Vec<Vec<usize>> = (0..4000).map(|switch| vec![switch / 2]).collect();
    let ending = |last: &[i64]| [&[0, 2].repeat(1998), last].concat();
    let expected = [[0, 2, 0, 2], [0, 2, 1, 1], [0, 2, 2, 0], [1, 1, 0, 2], [1, 1, 1, 1]].map(|last| ending(&last));
    assert_eq!(listed(&puzzle(4, &[2; 2000], &switches), 5), expected);
}

#[test]
fn a_huge_dial_lists_its_solutions_in_order() {
    // The fewest presses leave two steps to spare: one press of 1, or two of 2.
    let expected = [vec![0, 2, 333_333_334], vec![1, 0, 333_333_335]];
    assert_eq!(listed("modulus = 1000000007\nmatrix = [[1], [2], [3]]\nstart = 1", 5), expected);
}

#[test]
fn the_answer_is_the_same_on_any_number_of_threads() {
    let mut random = seeded(3);
    for (size, modulus) in [(9, 2), (6, 3), (4, 12)] {
        let mut switches = dominoes(size);
        switches.push(vec![0]);
        let start: Vec<u32> = (0..size * size).map(|_| random.random_range(0..modulus)).collect();
        let text = puzzle(modulus, &start, &switches);
        assert_eq!(on_threads(1, || solve(&text)), on_threads(3, || solve(&text)));
    }
}
