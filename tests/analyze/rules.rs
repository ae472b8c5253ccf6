//! Every figure, and the dead ends, against a naive oracle.

use std::collections::{BTreeMap, BTreeSet};

use clocksolve::{Count, DeadEnds, Effort, Limits, Overflow, PuzzleFile, Reach, State, Turn};

use super::{analyse, assert_costs_match, board, parse};
use crate::oracle::games::{Game, Kind, Part, Pattern, Position, Switch};
use crate::oracle::seeded;

const KINDS: [Kind; 5] = [Kind::Commuting, Kind::Additive, Kind::Permuting, Kind::InPlace, Kind::Mixed];

fn assert_figures_match(game: &Game, efforts: &[Effort]) {
    let (text, costs) = (game.toml(), game.least_costs());
    for &effort in efforts {
        let analysis = analyse(&parse(&text), effort);
        assert_costs_match(&analysis, &costs, &game.moduli, &text);
        assert_eq!(analysis.quiet_patterns().is_none(), game.order_matters(), "{text}");
    }
}

#[test]
fn every_figure_matches_the_oracle() {
    let mut random = seeded(1);
    for kind in KINDS.repeat(50) {
        assert_figures_match(&Game::random(kind, 60, &mut random), &[Effort::Quick, Effort::Full]);
    }
}

#[test]
fn a_press_with_too_many_cases_to_run_backwards_still_gets_its_histogram() {
    // Each of eleven lamps that is lit puts out the next, which makes 2048 cases.
    let lamps = 11;
    let part = |lamp: usize| Part {
        condition: Some(vec![Pattern::from([(lamp, vec![1])])]),
        sets: [((lamp + 1) % lamps, 0)].into(),
        ..Part::default()
    };
    let own = Part { steps: [(0, 1)].into(), ..Part::default() };
    let switch = Switch { own, also: (0..lamps).map(part).collect(), turn: Turn::Forward, cost: 2, cap: None };
    let game = Game {
        moduli: vec![2; lamps],
        ends: vec![Overflow::Wrap; lamps],
        switches: vec![switch],
        avoid: Vec::new(),
        targets: Some(vec![Pattern::from([(0, vec![0]), (2, vec![0]), (5, vec![1])])]),
    };
    assert_figures_match(&game, &[Effort::Full]);
}

/// An idle part that is too large for any census leaves the count to algebra.
#[test]
fn algebra_counts_the_starts_that_reach_a_choice_of_targets() {
    let mut random = seeded(2);
    let huge = 1 << 22;
    for _ in 0..40 {
        let mut game = Game::random(Kind::Commuting, 60, &mut random);
        if game.targets.is_none() {
            continue;
        }
        for switch in &mut game.switches {
            switch.cap = None;
        }
        let solvable = game.least_costs().len() as u64;
        game.moduli.push(huge);
        game.ends.push(game.ends[0]);
        let text = game.toml();
        let found = analyse(&parse(&text), Effort::Quick).solvable_states().and_then(Count::to_u64);
        assert_eq!(found, Some(solvable * u64::from(huge)), "{text}");
    }
}

fn dead_ends(file: &PuzzleFile, starts: &[State]) -> DeadEnds {
    let starts: Vec<_> = starts.iter().map(|start| (start, file.target())).collect();
    DeadEnds::find(file.puzzle(), file.target(), &starts, Effort::Quick, &Limits::default()).unwrap()
}

/// The positions that can be reached from any of `starts`, each with its least cost and whether it is dead.
fn explore(game: &Game, starts: &[Vec<u32>]) -> BTreeMap<Position, (u64, bool)> {
    let mut found = BTreeMap::new();
    for start in starts.iter().filter(|start| !game.is_avoided(start)) {
        for (position, cost) in game.reachable(&game.opening(start)) {
            let is_dead = |position: &Position| !game.reachable(position).keys().any(|(state, _)| game.is_goal(state));
            let (least, _) = found.entry(position).or_insert_with_key(|position| (cost, is_dead(position)));
            *least = cost.min(*least);
        }
    }
    found
}

/// Returns whether there is a dead end that takes some presses to get into.
fn assert_reach_matches(game: &Game, starts: &[Vec<u32>], reach: &Reach) -> bool {
    let text = game.toml();
    let positions = explore(game, starts);
    let dead = positions.iter().filter(|(_, (_, is_dead))| *is_dead);
    let states: BTreeSet<_> = positions.keys().map(|(state, _)| state).collect();
    let dead_states: BTreeSet<_> = dead.clone().map(|((state, _), _)| state).collect();
    assert_eq!((reach.states, reach.dead_ends), (states.len() as u64, dead_states.len() as u64), "{text}{starts:?}");
    let nearest = dead.map(|(_, (cost, _))| *cost).min();
    assert_eq!(reach.nearest.as_ref().map(|dead_end| dead_end.way.cost()), nearest, "{text}{starts:?}");
    if let Some(dead_end) = &reach.nearest {
        assert!(starts.iter().any(|start| start == dead_end.start.positions()), "{text}{starts:?}");
        assert!(dead_states.contains(&dead_end.state.positions().to_vec()), "{text}{starts:?}");
    }
    nearest.is_some_and(|cost| cost > 0)
}

#[test]
fn dead_ends_match_the_oracle() {
    let mut random = seeded(3);
    let mut trap_count = 0;
    let mut reversible_count = 0;
    for kind in KINDS.repeat(30) {
        let game = Game::random(kind, 28, &mut random);
        let file = parse(&game.toml());
        let solvable: Vec<Vec<u32>> = game.least_costs().into_keys().collect();
        let start = game.any_state(&mut random);
        match (dead_ends(&file, &[]), dead_ends(&file, &[State::new(start.clone())])) {
            (DeadEnds::Reversible, DeadEnds::Reversible) => {
                assert!(explore(&game, &solvable).values().all(|(_, is_dead)| !is_dead), "{}", game.toml());
                reversible_count += 1;
            }
            (DeadEnds::FromAnySolvable(from_all), DeadEnds::FromEach(from_each)) => {
                trap_count += u32::from(assert_reach_matches(&game, &solvable, &from_all.unwrap()));
                assert_reach_matches(&game, &[start], from_each[0].as_ref().unwrap());
            }
            other => panic!("{other:?}"),
        }
    }
    assert!(trap_count >= 10 && reversible_count >= 10, "{trap_count}, {reversible_count}");
}

#[test]
fn a_search_for_dead_ends_that_is_far_too_large_is_left_undetermined() {
    let file = parse(&(board(12, "start = 1") + "max_presses = 1"));
    let found = dead_ends(&file, &[file.start().unwrap().clone()]);
    assert!(matches!(&found, DeadEnds::FromEach(reaches) if reaches[0].is_err()), "{found:?}");
}
