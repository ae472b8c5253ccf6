//! Generated levels against brute force.

use std::collections::{BTreeMap, BTreeSet};

use clocksolve::{Engine, LevelRequest, Limits, PuzzleFile, State};
use rand::RngExt;

use super::{bundled, lit_board, on_threads, parse, solve_by};
use crate::oracle::{Spec, seeded};

fn starts(file: &PuzzleFile, request: &LevelRequest) -> Vec<State> {
    let levels = request.generate(file.puzzle(), file.target(), &Limits::default()).unwrap();
    assert_eq!(levels.stopped(), None);
    levels.found().iter().map(|level| level.start().clone()).collect()
}

#[test]
fn asking_for_too_many_levels_gives_each_that_exists_once() {
    let mut random = seeded(1);
    for round in 0..400 {
        let spec = Spec::random(round % 3 == 0, 80, &mut random);
        let (least, is_unique) = (random.random_range(0..4), random.random_bool(0.3));
        let costs = if round % 4 == 0 { 0..=u64::MAX } else { least..=least + random.random_range(0..4) };
        let request = LevelRequest::new(1000).cost(costs.clone()).unique(is_unique).seed(round);
        let levels = request.generate(&spec.puzzle(), &spec.target(), &Limits::default()).unwrap();
        let mut made: Vec<_> =
            levels.found().iter().map(|level| (level.start().positions().to_vec(), level.cost().unwrap())).collect();
        made.sort();
        let fitting = spec
            .least_costs()
            .into_iter()
            .filter(|(start, least)| costs.contains(least) && (!is_unique || spec.is_unique(start)));
        assert_eq!(made, fitting.collect::<Vec<_>>(), "{spec:?}");
    }
}

#[test]
fn the_rarest_cost_of_lights_out_is_reached_and_none_beyond() {
    let file = bundled("lights-out");
    let levels = starts(&file, &LevelRequest::new(40).cost(15..=15));
    assert_eq!(BTreeSet::from_iter(&levels).len(), 40);
    assert!(
        levels.iter().all(|start| solve_by(Engine::Exhaustive, file.puzzle(), start, file.target()).cost() == Some(15))
    );
    assert_eq!(starts(&file, &LevelRequest::new(1).cost(16..=99)), []);
    assert_eq!(starts(&file, &LevelRequest::new(30).cost(1..=1)).len(), 25);
}

#[test]
fn without_a_cost_every_solvable_start_is_equally_likely() {
    // A small board is drawn from a list, and a large one by random presses. Either way, the first
    // three lamps take each of their eight settings equally often.
    for side in [4, 5] {
        let mut counts: BTreeMap<Vec<u32>, i32> = BTreeMap::new();
        for start in starts(&lit_board(side, 2), &LevelRequest::new(2000)) {
            *counts.entry(start.positions()[..3].to_vec()).or_default() += 1;
        }
        // Four standard deviations.
        assert!(counts.len() == 8 && counts.values().all(|count| (count - 250).abs() < 60), "{counts:?}");
    }
}

#[test]
fn the_seed_alone_decides_the_levels() {
    let lock = "modulus = [4, 5, 3]\noverflow = 'block'\ntarget = '1 2 ?'\nturn = 'both'\n\
        matrix = [[1, 1, 0], [0, 1, -1], [0, 0, 1]]";
    // One for each way to a level: a climb, random counts, a census and a walk.
    let requests = [
        (lit_board(9, 2), LevelRequest::new(5).cost(20..=24)),
        (lit_board(5, 2), LevelRequest::new(5).unsolvable(2)),
        (parse(lock), LevelRequest::new(4).cost(2..=9)),
        (bundled("rotation-game"), LevelRequest::new(3).cost(3..=3)),
    ];
    for (file, request) in requests {
        let request = request.seed(7);
        let levels = on_threads(1, || starts(&file, &request));
        assert_eq!(on_threads(3, || starts(&file, &request)), levels);
        assert_ne!(starts(&file, &request.seed(8)), levels);
    }
}
