//! Statistics, and switching methods off.

use clocksolve::{Engine, Solver, Stats, Strategy};

use super::{parse, solve};

/// Three dials of five positions, each with a switch of its own, and four presses from the target.
const DIALS: &str = "modulus = 5\nmatrix = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]\nstart = 1";

fn names(all: &[Stats]) -> Vec<&str> {
    all.iter().map(Stats::name).collect()
}

#[test]
fn each_engine_that_ran_has_figures_for_that_start_alone() {
    let file = parse(DIALS);
    assert!(solve(&file).stats().is_empty());

    let mut solver = Solver::new(file.puzzle()).keep_stats(true);
    for _ in 0..2 {
        let answer = solver.solve(file.start().unwrap(), file.target()).unwrap();
        let [_, exhaustive, bfs] = answer.stats() else { panic!("{answer:?}") };
        assert_eq!(names(answer.stats()), ["linear", "exhaustive", "bfs"]);
        // Each switch's five counts are tried once, since a wrong one ends the branch.
        assert_eq!(exhaustive.states(), 15);
        assert!(bfs.states() <= 2 * 125 && bfs.work() >= bfs.states(), "{bfs:?}");
    }
}

#[test]
fn a_method_that_is_switched_off_gets_no_turn() {
    // The least cost is that of OEIS A075464.
    let file = parse("modulus = 2\nstart = 1\n[grid]\nrows = 19\ncolumns = 19");
    let has_walsh = |solver: Solver| {
        let mut solver = solver.strategy(Strategy::Only(Engine::Linear)).keep_stats(true);
        let answer = solver.solve(file.start().unwrap(), file.target()).unwrap();
        let [linear] = answer.stats() else { panic!("{answer:?}") };
        assert_eq!(answer.outcome().cost(), Some(141));
        assert!(linear.methods().iter().map(Stats::work).sum::<u64>() <= linear.work());
        assert!(linear.memory() > 0);
        names(linear.methods()).contains(&"walsh")
    };
    assert!(has_walsh(Solver::new(file.puzzle())));
    assert!(!has_walsh(Solver::new(file.puzzle()).without_method("walsh").unwrap()));
    assert!(Solver::new(file.puzzle()).without_method("elimination").is_err());
}
