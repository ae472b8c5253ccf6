//! Random puzzles under every rule. Playing both versions in every state says whether they differ.

use std::collections::BTreeSet;

use clocksolve::{Diff, Effort, Limits, Overflow, PuzzleFile, Turn};
use rand::RngExt;

use super::rewriting::written;
use super::{compare, names};
use crate::oracle::games::{Game, Kind, Part, Pattern};
use crate::oracle::{Random, formulas, one_of, seeded};
use crate::support::parse;

const KINDS: [Kind; 5] = [Kind::Commuting, Kind::Additive, Kind::Permuting, Kind::InPlace, Kind::Mixed];

fn games(count: usize, max_states: u32, seed: u64) -> impl Iterator<Item = (Game, Random)> {
    (0..count).map(move |index| {
        let mut random = seeded(seed + index as u64);
        (Game::random(KINDS[index % KINDS.len()], max_states, &mut random), random)
    })
}

/// For each switch, all that a player can find out about it.
fn switch_meanings(game: &Game) -> Vec<String> {
    let (free, states) = (Game { avoid: Vec::new(), ..game.clone() }, game.all_states());
    let meaning = |index: usize| {
        let switch = &game.switches[index];
        let presses = states.iter().map(|state| [1, -1].map(|direction| free.press(state, index, direction)));
        format!("{:?}", (switch.turn, switch.cost, switch.cap, Vec::from_iter(presses)))
    };
    (0..game.switches.len()).map(meaning).collect()
}

fn changed_rules(old: &Game, new: &Game) -> BTreeSet<&'static str> {
    let [free_old, free_new] = [old, new].map(|game| Game { avoid: Vec::new(), ..game.clone() });
    let mut keys = BTreeSet::new();
    for state in old.all_states() {
        keys.extend((old.is_avoided(&state) != new.is_avoided(&state)).then_some("avoid"));
        keys.extend((free_old.is_goal(&state) != free_new.is_goal(&state)).then_some("target"));
    }
    keys
}

fn change_patterns(patterns: &mut Vec<Pattern>, moduli: &[u32], random: &mut Random) {
    let clock = random.random_range(0..moduli.len());
    let position = random.random_range(0..moduli[clock]);
    let index = random.random_range(0..=patterns.len());
    if index == patterns.len() {
        patterns.push([(clock, vec![position])].into());
    } else if patterns.len() > 1 && random.random_ratio(1, 3) {
        patterns.remove(index);
    } else {
        patterns[index].insert(clock, vec![position]);
    }
}

fn change_part(part: &mut Part, may_set: bool, moduli: &[u32], random: &mut Random) {
    let (clock, other) = (random.random_range(0..moduli.len()), random.random_range(0..moduli.len()));
    match random.random_range(0..8) {
        0 if part.condition.is_some() => part.condition = None,
        1 => change_patterns(part.condition.get_or_insert_default(), moduli, random),
        2 if !part.cycles.is_empty() => part.cycles[0].reverse(),
        3 if clock != other && moduli[clock] == moduli[other] => part.cycles.push(vec![clock, other]),
        4 if may_set => _ = part.sets.insert(clock, random.random_range(0..moduli[clock])),
        5 if !part.steps.is_empty() => _ = part.steps.pop_last(),
        _ => *part.steps.entry(clock).or_default() += one_of(&[1, -1, 2], random),
    }
}

/// One edit, which may or may not change the meaning.
fn edited(game: &Game, random: &mut Random) -> Game {
    let (mut new, moduli) = (game.clone(), &game.moduli);
    let index = random.random_range(0..game.switches.len());
    let switch = &mut new.switches[index];
    let is_forward = switch.turn == Turn::Forward;
    match random.random_range(0..16) {
        0 => switch.cost += 1,
        1 if switch.turn != Turn::Any => switch.cap = switch.cap.map_or(Some(2), |cap| (cap < 2).then_some(cap + 1)),
        2 if switch.also.is_empty() && switch.own.sets.is_empty() => {
            switch.turn = if is_forward { Turn::Both } else { Turn::Forward };
        }
        3 => _ = new.switches.pop(),
        4 => new.switches.push(game.switches[index].clone()),
        5 => new.switches.swap(0, index),
        6 => change_patterns(&mut new.avoid, moduli, random),
        7 => change_patterns(new.targets.get_or_insert_default(), moduli, random),
        8 if !switch.also.is_empty() => _ = switch.also.pop(),
        9 if switch.also.len() > 1 => switch.also.swap(0, 1),
        10..=12 if !switch.also.is_empty() => change_part(&mut switch.also[0], true, moduli, random),
        _ => change_part(&mut switch.own, is_forward, moduli, random),
    }
    new
}

#[test]
fn a_puzzle_is_the_same_in_any_order_and_form() {
    for (game, mut random) in games(400, 200, 0) {
        let starts = Vec::from_iter((0..3).map(|_| game.any_state(&mut random)));
        let [old, new] = [(); 2].map(|()| written(&game, &starts, random.random_bool(0.5), &mut random));
        let files = [parse(&old), parse(&new)];
        let diff = compare(&files[0], &files[1]);
        assert!(diff.is_same(), "{old}\n\n{new}\n\n{:?}", (diff.clocks(), diff.switches(), diff.rules(), diff.cases()));
    }
}

#[test]
fn every_single_change_is_found_and_nothing_else() {
    let mut verdicts = [0; 2];
    for (game, mut random) in games(600, 100, 1000) {
        let (other, is_named) = (edited(&game, &mut random), random.random_ratio(2, 3));
        let [old, new] = [&game, &other].map(|game| written(game, &[], is_named, &mut random));
        let files = [parse(&old), parse(&new)];
        let diff = compare(&files[0], &files[1]);
        let context = format!("{old}\n\n{new}\n\n{:?}", (diff.switches(), diff.rules()));

        let (rules, [mut before, mut after]) = (changed_rules(&game, &other), [&game, &other].map(switch_meanings));
        assert_eq!(BTreeSet::from_iter(diff.rules().iter().map(|detail| detail.key)), rules, "{context}");
        if is_named {
            let changed = (0..before.len().max(after.len())).filter(|&index| before.get(index) != after.get(index));
            assert_eq!(names(diff.switches()), Vec::from_iter(changed.map(|index| format!("s{index}"))), "{context}");
        } else {
            before.sort();
            after.sort();
        }
        assert_eq!(diff.is_same(), rules.is_empty() && before == after, "{context}");
        let mut details = diff.switches().iter().flat_map(|change| &change.details).chain(diff.rules());
        assert!(details.all(|detail| detail.is_proved), "{context}");
        verdicts[usize::from(diff.is_same())] += 1;
    }
    assert!(verdicts[0] > 400 && verdicts[1] > 20, "{verdicts:?}");
}

#[test]
fn a_change_to_one_clock_or_one_start_is_found() {
    for (game, mut random) in games(100, 200, 2000) {
        let clock = random.random_range(0..game.moduli.len());
        let starts = Vec::from_iter((0..3).map(|_| game.any_state(&mut random)));
        let old = parse(&written(&game, &starts, true, &mut random));

        let mut other = game.clone();
        other.ends[clock] = if game.ends[clock] == Overflow::Block { Overflow::Clamp } else { Overflow::Block };
        let new = parse(&written(&other, &starts, true, &mut random));
        assert_eq!(names(compare(&old, &new).clocks()), [format!("c{clock}")]);

        let mut moved = starts.clone();
        moved[1][clock] = (moved[1][clock] + 1) % game.moduli[clock];
        let new = parse(&written(&game, &moved, true, &mut random));
        assert_eq!(names(compare(&old, &new).cases()), ["l1"]);
    }
}

#[test]
fn random_formulas_are_the_same_in_another_order() {
    let mut random = seeded(4000);
    let mut compared = 0;
    for _ in 0..150 {
        let old = formulas::Game::random(&mut random).toml();
        let Ok(file) = PuzzleFile::parse(&old) else { continue };
        let mut parts = Vec::from_iter(old.split("[[switch]]"));
        parts[1..].reverse();
        let new = parts.join("\n[[switch]]");
        assert!(compare(&file, &parse(&new)).is_same(), "{old}\n\n{new}");
        compared += 1;
    }
    assert!(compared > 50, "{compared}");
}

#[test]
fn puzzles_that_share_only_some_names_differ() {
    let mut texts = Vec::new();
    for (game, mut random) in games(60, 60, 5000) {
        texts.push(written(&game, &[game.any_state(&mut random)], random.random_bool(0.5), &mut random));
    }
    let mut random = seeded(6000);
    texts.extend((0..80).map(|_| formulas::Game::random(&mut random).toml()));
    let files = Vec::from_iter(texts.iter().filter_map(|text| Some((text, PuzzleFile::parse(text).ok()?))));
    for pair in files.windows(2) {
        assert!(!compare(&pair[0].1, &pair[1].1).is_same(), "{}\n\n{}", pair[0].0, pair[1].0);
    }
}

/// Whether the presses of an old solution are allowed in `game`, and reach its target.
fn works(diff: &Diff, game: &Game, start: &[u32], moves: &[clocksolve::Move]) -> bool {
    let (mut state, mut used) = (start.to_vec(), vec![0; game.switches.len()]);
    for step in moves {
        let index: usize = diff.files()[0].puzzle().switch(step.switch).unwrap().name()[1..].parse().unwrap();
        let Some(switch) = game.switches.get(index) else { return false };
        for _ in 0..step.times.abs() {
            used[index] += 1;
            match game.press(&state, index, step.times.signum()) {
                Some(next) if switch.cap.is_none_or(|cap| used[index] <= cap) => state = next,
                _ => return false,
            }
        }
    }
    game.is_goal(&state)
}

#[test]
fn costs_shares_and_worst_cases_match_brute_force() {
    let mut fates = [0; 2];
    for (game, mut random) in games(100, 30, 3000) {
        let other = edited(&game, &mut random);
        let starts = Vec::from_iter((0..4).map(|_| game.any_start(&mut random)));
        let [old, new] = [&game, &other].map(|game| written(game, &starts, true, &mut random));
        let files = [parse(&old), parse(&new)];
        let diff = compare(&files[0], &files[1]);
        let impact = diff.impact(Effort::Full, &Limits::default()).unwrap();
        let costs = [&game, &other].map(Game::least_costs);
        for (analysis, costs) in impact.analyses.iter().zip(&costs) {
            let analysis = analysis.as_ref().unwrap();
            assert_eq!(analysis.solvable_states().unwrap().to_u64(), Some(costs.len() as u64), "{old}\n\n{new}");
            assert_eq!(analysis.worst_case(), costs.values().copied().max(), "{old}\n\n{new}");
        }
        assert_eq!(impact.levels.len(), starts.len());
        for level in &impact.levels {
            let start = &starts[level.name.as_ref().unwrap()[1..].parse::<usize>().unwrap()];
            let least = costs.each_ref().map(|costs| costs.get(start).copied());
            assert_eq!([level.old_cost(), level.new_cost()], least, "{old}\n\n{new}");
            assert_eq!(level.old_solution.is_some(), least[0].is_some());
            if let Some(moves) = &level.old_solution {
                assert!(works(&diff, &game, start, moves));
                let still_works = works(&diff, &other, start, moves);
                assert_eq!(level.old_solution_works, Some(still_works), "{old}\n\n{new}\n\n{level:?}");
                fates[usize::from(still_works)] += 1;
            }
        }
    }
    assert!(fates.iter().all(|&count| count > 20), "{fates:?}");
}
