//! Drawn puzzles against the oracle, one start at a time and in shuffled batches.
//!
//! `CLOCKSOLVE_PUZZLES` sets how many small puzzles are drawn. The numbers of larger ones follow it.

use clocksolve::{Batch, Limits, Solver, State, Turn};
use rand::seq::SliceRandom;

use super::{line, parse};
use crate::oracle::games::{Game, Kind};
use crate::oracle::{Random, Spec, one_of, seeded};

/// A start, and its least cost by the oracle.
type Level = (Vec<u32>, Option<u64>);

fn puzzle_count() -> u64 {
    std::env::var("CLOCKSOLVE_PUZZLES").map_or(150, |count| count.parse().expect("a number of puzzles"))
}

fn expected_line(cost: Option<u64>) -> String {
    cost.map_or("-1".into(), |cost| cost.to_string())
}

/// Solves each level with a solver of its own, and then all of them `repeats` times in one batch.
fn check_levels(game: &Game, levels: &[Level], repeats: usize, random: &mut Random) {
    let text = game.toml();
    let file = parse(&text);
    for (start, cost) in levels {
        let answer = Solver::new(file.puzzle()).solve(&State::new(start.clone()), file.target()).unwrap();
        assert_eq!(line(answer.outcome()), expected_line(*cost), "from {start:?} on\n{text}");
    }

    let mut batch: Vec<&Level> = levels.iter().cycle().take(repeats * levels.len()).collect();
    batch.shuffle(random);
    let (mut input, mut expected) = (String::new(), String::new());
    for (start, cost) in batch {
        input += &(file.puzzle().format_state(&State::new(start.clone())) + "\n");
        expected += &(expected_line(*cost) + "\n");
    }
    let mut output = Vec::new();
    let ended = Batch::new(file.target()).run(
        &mut Solver::new(file.puzzle()),
        input.as_bytes(),
        &mut output,
        |answer, text| text.extend((line(answer.outcome()) + "\n").bytes()),
    );
    assert!(ended.is_ok(), "{ended:?} from\n{input}on\n{text}");
    assert_eq!(String::from_utf8(output).unwrap(), expected, "from\n{input}on\n{text}");
}

#[test]
fn small_puzzles_under_every_rule_get_the_oracles_answers() {
    let kinds = [Kind::Commuting, Kind::Additive, Kind::Permuting, Kind::InPlace, Kind::Mixed];
    for seed in 0..puzzle_count() {
        let random = &mut seeded(seed);
        let game = Game::random(one_of(&kinds, random), 150, random);
        let mut starts = vec![game.shuffled_target(random)];
        starts.extend((0..3).map(|_| game.any_state(random)));
        let levels: Vec<Level> = starts.into_iter().map(|start| (start.clone(), game.least_cost(&start))).collect();
        check_levels(&game, &levels, if seed % 10 == 0 { 50 } else { 2 }, random);
    }
}

/// Some starts at random, and some of the most expensive. Every move of a lock can be undone at the
/// same cost, so one search from the target prices them all.
fn lock_levels(lock: &Game, random: &mut Random) -> Vec<Level> {
    let costs = lock.reachable(&lock.opening(&[3; 5]));
    let mut solvable: Vec<Level> = costs.iter().map(|((start, _), &cost)| (start.clone(), Some(cost))).collect();
    solvable.sort_by_key(|&(_, cost)| cost);
    let mut levels = solvable.split_off(solvable.len().saturating_sub(2));
    for _ in 0..4 {
        let start = lock.any_state(random);
        let cost = costs.get(&lock.opening(&start)).copied();
        levels.push((start, cost));
    }
    levels
}

/// The first turn of an engine often leaves such a start unsettled.
#[test]
fn sliding_locks_get_the_oracles_answers() {
    for seed in 0..puzzle_count().div_ceil(150) {
        let random = &mut seeded(seed);
        let mut step = |switch, plate| if switch == plate { 1 } else { one_of(&[0, 0, 1, -1], random) };
        let matrix = (0..5).map(|switch| (0..5).map(|plate| step(switch, plate)).collect()).collect();
        let lock = Spec::lock(matrix, if seed % 4 == 3 { Turn::Both } else { Turn::Any }).game();
        check_levels(&lock, &lock_levels(&lock, random), 10, random);
    }
}

/// Here the linear engine's first turn ends unsettled, and takes enough work to make BFS the next leader.
#[test]
fn a_turn_that_changes_the_contenders_does_not_end_the_race() {
    let matrix = [[1, 0, 0, -1, 0], [0, 1, -1, -1, 0], [0, 0, 1, 1, 0], [0, -1, 1, 1, 1], [0, 1, 0, 1, 1]];
    let (lock, start) = (Spec::lock(matrix.map(Vec::from).into(), Turn::Any).game(), vec![0, 2, 6, 0, 2]);
    check_levels(&lock, &[(start.clone(), lock.least_cost(&start))], 2, &mut seeded(0));
}

#[test]
fn a_start_that_fits_the_memory_alone_fits_it_after_others() {
    let (mut solved, mut stopped) = (0, 0);
    for seed in 0..puzzle_count().div_ceil(25) {
        let random = &mut seeded(seed);
        let game = Game::random([Kind::Permuting, Kind::InPlace, Kind::Mixed][seed as usize % 3], 5000, random);
        let text = game.toml();
        let file = parse(&text);
        let starts: Vec<State> = (0..8).map(|_| State::new(game.shuffled_target(random))).collect();
        for bytes in (11..19).map(|power| 1 << power) {
            let new_solver = || Solver::new(file.puzzle()).limits(&Limits::default().memory(bytes));
            let mut solver = new_solver();
            for start in &starts {
                let after_others = line(solver.solve(start, file.target()).unwrap().outcome());
                let alone = line(new_solver().solve(start, file.target()).unwrap().outcome());
                if alone == "?" {
                    stopped += 1;
                } else {
                    assert_eq!(after_others, alone, "in {bytes} bytes from {start:?} on\n{text}");
                    solved += 1;
                }
            }
        }
    }
    assert!(solved > 0 && stopped > 0, "{solved} solved, {stopped} stopped");
}
