//! Each method, forced in turn, against the naive oracle and against the others.

#[path = "../../../../../tests/oracle/mod.rs"]
mod oracle;

use std::collections::BTreeMap;

use rand::RngExt;

use super::super::{Equations, Quiet};
use super::*;
use crate::budget::{Budget, Limits};
use crate::model::Turn;
use crate::problem::{Commuting, Problem};
use oracle::{Cheapest, Random, Spec, Switch, one_of, seeded};

const CLASSIC: [&str; 5] = ["enumeration", "Walsh", "supports", "trellis", "information sets"];
/// A method that needs more work than this for a block is out of its depth, and is left out.
const MOST_WORK: f64 = 1e7;

/// How often each method came to an end.
type Runs = BTreeMap<&'static str, usize>;

fn problem_of(spec: &Spec) -> Commuting {
    let Problem::Commuting(problem) = Problem::new(&spec.puzzle(), &spec.target()) else {
        panic!("order matters in {spec:?}")
    };
    problem
}

/// The cheapest counts of a block, by one method alone. Its turns start short, so that it has to
/// pause and resume.
fn force_on_block(minimiser: &Minimiser, offset: &[u64], name: &str, lists: bool) -> Option<Vec<Vec<i64>>> {
    let budget = Budget::new(&Limits::default());
    let rules = &minimiser.block.rules;
    let incumbent = Incumbent::new(rules, lists.then_some(usize::MAX), (None, 0), &budget);
    incumbent.offer(offset, 0).unwrap();
    let mut method = minimiser.named_methods(offset).into_iter().find(|named| named.0 == name).unwrap().1?;
    let mut work = 100.0;
    while !incumbent.is_settled() {
        let is_hopeless = work > MOST_WORK / 100.0 && method.work_left(&incumbent) > 100.0 * MOST_WORK;
        if work > MOST_WORK || is_hopeless {
            return None;
        }
        incumbent.begin_round();
        method.take_turn(work, &incumbent).unwrap();
        work *= 2.0;
    }
    let (found, _) = incumbent.finish(Ok(()));
    let counts = |residues: &Vec<u64>| rules.iter().zip(residues).map(|(rule, &residue)| rule.count(residue)).collect();
    Some(if lists { found.cheapest.iter().cloned().collect() } else { found.best.iter().map(counts).collect() })
}

/// What one method alone makes of a start, if it can do every block. Unless it `lists`, there is
/// one solution.
fn force(spec: &Spec, start: &[u32], name: &str, lists: bool) -> Option<Cheapest> {
    let budget = Budget::new(&Limits::default());
    let problem = problem_of(spec);
    let equations = Equations::new(&problem, &budget).unwrap();
    let residues = equations.solve(start).unwrap();
    let blocks = Quiet::new(&problem, &equations, &budget).unwrap().blocks;
    if blocks.is_empty() {
        return None;
    }
    let first = problem.rules().iter().zip(&residues).map(|(rule, &residue)| rule.count(residue));
    let mut all = vec![Vec::from_iter(first)];
    for minimiser in blocks.into_iter().map(Minimiser::new) {
        let switches = &minimiser.block.switches;
        let offset: Vec<u64> = switches.iter().map(|&switch| residues[switch as usize]).collect();
        let choices = force_on_block(&minimiser, &offset, name, lists)?;
        let with = |counts: &Vec<i64>, choice: &Vec<i64>| {
            let mut counts = counts.clone();
            switches.iter().zip(choice).for_each(|(&switch, &count)| counts[switch as usize] = count);
            counts
        };
        all = all.iter().flat_map(|counts| choices.iter().map(|choice| with(counts, choice))).collect();
    }
    all.sort();
    assert!(all.iter().all(|counts| spec.is_goal(&spec.after(start, counts))));
    Some(all.first().and_then(|counts| spec.price(counts)).map(|cost| (cost, all)))
}

/// Holds each method that comes to an end to `expected`, or else to the first that does.
fn compare(spec: &Spec, start: &[u32], mut expected: Option<Cheapest>, names: &[&'static str], runs: &mut Runs) {
    let cost = |cheapest: &Cheapest| cheapest.as_ref().map(|found| found.0);
    for &name in names {
        if let Some(listed) = force(spec, start, name, true) {
            assert_eq!(listed, *expected.get_or_insert(listed.clone()), "{name} on {spec:?} from {start:?}");
        }
        if let Some(expected) = &expected
            && let Some(single) = force(spec, start, name, false)
        {
            assert_eq!(cost(&single), cost(expected), "{name} on {spec:?} from {start:?}");
            *runs.entry(name).or_default() += 1;
        }
    }
}

fn assert_all_ran(names: &[&str], runs: &Runs, least: usize) {
    assert!(names.iter().all(|name| runs.get(name).is_some_and(|&count| count >= least)), "{runs:?}");
}

#[test]
fn each_method_lists_what_the_oracle_lists() {
    let (mut random, mut runs) = (seeded(1), Runs::new());
    for round in 0..1500 {
        let mut spec = Spec::random(false, 3000, &mut random);
        if round % 3 == 0 {
            spec.switches.iter_mut().for_each(|switch| (switch.turn, switch.cap) = (Turn::Any, None));
        }
        let start = spec.scrambled(&mut random);
        compare(&spec, &start, Some(spec.cheapest(&start)), &CLASSIC, &mut runs);
    }
    assert_all_ran(&CLASSIC, &runs, 50);
}

fn wiring(clocks: usize, switches: usize, modulus: u32, random: &mut Random) -> Spec {
    let switch = |_| Switch::plain((0..clocks).map(|_| one_of(&[0, 0, 0, 0, 1, 1, -1, 2], random)).collect());
    Spec::plain(vec![modulus; clocks], (0..switches).map(switch).collect())
}

#[test]
fn the_methods_agree_where_their_pruning_acts() {
    let (mut random, mut runs) = (seeded(2), Runs::new());
    let sizes = [(16, 33, 2), (40, 56, 2), (9, 19, 3), (8, 16, 4), (6, 12, 6), (6, 12, 8), (5, 10, 12), (2, 4, 300)];
    for round in 0..160 {
        let (clocks, switches, modulus) = sizes[round % sizes.len()];
        let mut spec = wiring(clocks, switches, modulus, &mut random);
        for switch in &mut spec.switches {
            match round / sizes.len() % 5 {
                0 => {}
                1 => switch.turn = Turn::Both,
                2 => {
                    switch.turn = Turn::Any;
                    switch.cost = if round % 3 == 0 { 1 } else { random.random_range(2..5) };
                }
                3 => switch.cost = one_of(&[1, 30, 31, 47, 2000], &mut random),
                _ => *switch = switch.clone().vary(&mut random),
            }
        }
        let start = spec.scrambled(&mut random);
        compare(&spec, &start, None, &CLASSIC, &mut runs);
    }
    assert_all_ran(&CLASSIC, &runs, 20);
}

#[test]
fn the_counting_bound_never_passes_the_least_cost() {
    let mut random = seeded(3);
    let mut tight = 0;
    for _ in 0..1500 {
        let spec = Spec::random(false, 1000, &mut random);
        let start = spec.scrambled(&mut random);
        let Some((least, _)) = spec.cheapest(&start) else { continue };
        let bound = counting_bound(&problem_of(&spec), &start);
        assert!(bound <= least, "{bound} for {spec:?} from {start:?}");
        tight += usize::from(least > 1 && bound == least);
    }
    assert!(tight > 30, "{tight}");
}
