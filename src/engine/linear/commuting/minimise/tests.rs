//! Each minimiser, forced in turn, against the naive oracle and against the others.

#[path = "../../../../../tests/oracle/mod.rs"]
mod oracle;

use std::collections::BTreeMap;

use rand::RngExt;

use super::super::{Equations, Quiet};
use super::*;
use crate::budget::Limits;
use crate::model::Turn;
use crate::problem::Problem;
use oracle::{Cheapest, Random, Spec, Switch, one_of, seeded};

/// `None` stands for information sets, which take a way of their own into a search.
const METHODS: [Option<Method>; 5] =
    [Some(Method::Enumerate), Some(Method::Walsh), Some(Method::Supports), Some(Method::Trellis), None];

/// What one method alone makes of a start, if it applies to every block. Unless it `lists`, there
/// is one solution.
fn forced(spec: &Spec, start: &[u32], method: Option<Method>, lists: bool) -> Option<Cheapest> {
    let (puzzle, target, budget) = (spec.puzzle(), spec.target(), Budget::new(&Limits::default()));
    let Problem::Commuting(problem) = Problem::new(&puzzle, &target) else { panic!("order matters in {spec:?}") };
    let equations = Equations::new(&problem, &budget).unwrap();
    let residues = equations.solve(start).unwrap();
    let blocks = Quiet::new(&problem, &equations, &budget).unwrap().blocks;
    if blocks.is_empty() {
        return None;
    }
    let mut all =
        vec![Vec::from_iter(puzzle.rules().iter().zip(&residues).map(|(rule, &residue)| rule.count(residue)))];
    for minimiser in blocks.into_iter().map(Minimiser::new) {
        let block = &minimiser.block;
        let offset: Vec<u64> = block.switches.iter().map(|&switch| residues[switch as usize]).collect();
        let incumbent = Incumbent::new(block, lists.then_some(usize::MAX), (None, 0), &budget);
        incumbent.offer(&offset, 0).unwrap();
        let ended = match method {
            Some(Method::Walsh) if walsh::work(block).is_none() => return None,
            Some(Method::Supports) if supports::work(block, &incumbent).is_none() => return None,
            Some(Method::Trellis) if trellis::work(block).is_none_or(|work| work > 3e7) => return None,
            Some(method) => minimiser.search_by(method, &offset, &incumbent),
            None => InformationSets::new(block)?.search(block, &offset, &incumbent, f64::INFINITY),
        };
        // They give way where they find no set at all, as with steps that share a factor.
        if method.is_none() && !incumbent.is_settled() {
            return None;
        }
        let (found, ended) = incumbent.finish(ended);
        ended.unwrap();
        let best =
            found.best.iter().map(|best| block.rules.iter().zip(best).map(|(rule, &at)| rule.count(at)).collect());
        let choices: Vec<Vec<i64>> = if lists { found.cheapest.iter().cloned().collect() } else { best.collect() };
        let with = |counts: &Vec<i64>, choice: &Vec<i64>| {
            let mut counts = counts.clone();
            block.switches.iter().zip(choice).for_each(|(&switch, &count)| counts[switch as usize] = count);
            counts
        };
        all = all.iter().flat_map(|counts| choices.iter().map(|choice| with(counts, choice))).collect();
    }
    all.sort();
    assert!(all.iter().all(|counts| spec.is_goal(&spec.after(start, counts))));
    Some(all.first().and_then(|counts| spec.price(counts)).map(|cost| (cost, all)))
}

/// Holds each method that applies to `expected`, or else to the first, and counts it in `runs`.
fn compare(spec: &Spec, start: &[u32], mut expected: Option<Cheapest>, methods: &[Option<Method>], runs: &mut Runs) {
    for &method in methods {
        let Some(listed) = forced(spec, start, method, true) else { continue };
        let expected = expected.get_or_insert(listed.clone());
        assert_eq!(listed, *expected, "{method:?} on {spec:?} from {start:?}");
        if let Some(single) = forced(spec, start, method, false) {
            assert_eq!(
                single.map(|found| found.0),
                listed.map(|found| found.0),
                "{method:?} on {spec:?} from {start:?}"
            );
        }
        *runs.entry(format!("{method:?}")).or_default() += 1;
    }
}

type Runs = BTreeMap<String, usize>;

#[test]
fn each_minimiser_lists_what_the_oracle_lists() {
    let (mut random, mut runs) = (seeded(1), Runs::new());
    for round in 0..1500 {
        let mut spec = Spec::random(false, 3000, &mut random);
        if round % 3 == 0 {
            spec.switches.iter_mut().for_each(|switch| (switch.turn, switch.cap) = (Turn::Any, None));
        }
        let start = spec.scrambled(&mut random);
        compare(&spec, &start, Some(spec.cheapest(&start)), &METHODS, &mut runs);
    }
    assert!(runs.len() == METHODS.len() && runs.values().all(|&count| count > 50), "{runs:?}");
}

fn wiring(clocks: usize, switches: usize, modulus: u32, random: &mut Random) -> Spec {
    let switch = |_| Switch::plain((0..clocks).map(|_| one_of(&[0, 0, 0, 0, 1, 1, -1, 2], random)).collect());
    Spec::plain(vec![modulus; clocks], (0..switches).map(switch).collect())
}

#[test]
fn the_minimisers_agree_where_their_pruning_acts() {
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
                    (switch.turn, switch.cost) = (Turn::Any, if round % 3 == 0 { 1 } else { random.random_range(2..5) })
                }
                3 => switch.cost = one_of(&[1, 30, 31, 47, 2000], &mut random),
                _ => *switch = switch.clone().vary(&mut random),
            }
        }
        let start = spec.scrambled(&mut random);
        // A search over sets of switches is out of its depth where a solution presses very many.
        let methods: Vec<_> = METHODS.into_iter().filter(|&method| clocks < 20 || method != METHODS[2]).collect();
        compare(&spec, &start, None, &methods, &mut runs);
    }
    assert!(runs.len() == METHODS.len() && runs.values().all(|&count| count > 20), "{runs:?}");
}
