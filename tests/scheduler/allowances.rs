//! Particular puzzles on which a turn or an allowance ends before the answer is proved.

use clocksolve::{Outcome, Solver, Stop};

use super::{parse, solve};

/// A press jumps a peg over its neighbour and removes that one, so one peg of 14 is left after 13.
#[test]
fn triangle_peg_solitaire_takes_thirteen_jumps() {
    let hole = |row: usize, place: usize| row * (row + 1) / 2 + place;
    let mut text = "clocks = 15\nmodulus = 2\nstart = '011111111111111'\ntarget = '100000000000000'\n".to_owned();
    for row in 0..3 {
        for place in 0..=row {
            let down_left = [0, 1, 2].map(|step| hole(row + step, place));
            let down_right = [0, 1, 2].map(|step| hole(row + step, place + step));
            let across = [0, 1, 2].map(|step| hole(row + 2, place + step));
            for [a, b, c] in [down_left, down_right, across] {
                text += &format!("[[switch]]\nclocks = [{a}, {b}, {c}]\n");
                text += &format!("if = [{{ {a} = 1, {b} = 1, {c} = 0 }}, {{ {a} = 0, {b} = 1, {c} = 1 }}]\n");
            }
        }
    }
    assert_eq!(solve(&parse(&text)).outcome().cost(), Some(13));
}

/// One switch turns clocks of coprime moduli, so its count follows from the Chinese remainder theorem,
/// and the state graph is one long ring. If the target is not on it, BFS must go all round.
#[test]
fn a_cross_check_of_a_deep_narrow_graph_stays_small() {
    let moduli = [3, 5, 7, 11, 13, 17, 19];
    let target = moduli.map(|modulus| 3_000_000 % modulus);
    let solvable = format!("modulus = {moduli:?}\nmatrix = [[1, 1, 1, 1, 1, 1, 1]]\nstart = 0\ntarget = {target:?}");
    let unsolvable = "modulus = [1021, 1019, 1019]\nmatrix = [[1, 1, 1]]\nstart = 0\ntarget = [0, 0, 1]";
    for (text, cost) in [(&solvable[..], Some(3_000_000)), (unsolvable, None)] {
        let file = parse(text);
        let mut solver = Solver::new(file.puzzle()).keep_stats(true);
        let answer = solver.solve(file.start().unwrap(), file.target()).unwrap();
        assert!(!matches!(answer.outcome(), Outcome::Stopped(_)));
        assert_eq!(answer.outcome().cost(), cost);
        let bfs = answer.stats().iter().find(|stats| stats.name() == "bfs");
        assert!(bfs.is_none_or(|stats| stats.states() < 300_000), "{bfs:?}");
    }
}

/// This board has 2^80 solutions, so its minimum is out of reach.
#[test]
fn a_brief_search_ends_at_the_same_point_each_time() {
    let file = parse("modulus = 2\nstart = 1\n[grid]\nrows = 123\ncolumns = 123");
    let brief = || Solver::new(file.puzzle()).solve_briefly(file.start().unwrap(), file.target(), &|_| true).unwrap();
    let outcome = brief();
    assert!(matches!(&outcome, Outcome::Stopped(unproved) if unproved.reason() == Stop::Work));
    assert!(outcome.best().is_some());
    assert_eq!(brief(), outcome);
}
