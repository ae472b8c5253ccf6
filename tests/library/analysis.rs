//! The analysis against brute force over every start.

use std::collections::BTreeSet;

use clocksolve::{Analysis, Count, Effort, Limits};

use super::{analyse, lit_board, parse};
use crate::analyze::assert_costs_match;
use crate::oracle::{Spec, seeded};

pub fn quiet_patterns(spec: &Spec) -> BTreeSet<Vec<i64>> {
    let mut unmoved = spec.clone();
    unmoved.wanted.iter_mut().flatten().flatten().for_each(|position| *position = 0);
    let is_quiet = |counts: &Vec<i64>| unmoved.is_goal(&spec.after(&vec![0; spec.moduli.len()], counts));
    spec.all_counts().into_iter().filter(is_quiet).collect()
}

/// All sums of `basis`, as residues.
fn span(spec: &Spec, basis: &[Vec<i64>]) -> BTreeSet<Vec<i64>> {
    let periods: Vec<i64> = spec.switches.iter().map(|switch| spec.period(switch)).collect();
    let (mut span, mut open) = (BTreeSet::new(), vec![vec![0; periods.len()]]);
    while let Some(sum) = open.pop() {
        if span.insert(sum.clone()) {
            let plus =
                |counts: &Vec<i64>| (0..sum.len()).map(|at| (sum[at] + counts[at]).rem_euclid(periods[at])).collect();
            open.extend(basis.iter().map(plus));
        }
    }
    span
}

#[test]
fn every_figure_matches_brute_force_under_every_rule() {
    let mut random = seeded(1);
    for round in 0..900 {
        let spec =
            if round % 3 == 0 { Spec::random(true, 60, &mut random) } else { Spec::random(false, 300, &mut random) };
        let analysis = Analysis::new(&spec.puzzle(), &spec.target(), Effort::Quick, &Limits::default()).unwrap();
        assert_costs_match(&analysis, &spec.least_costs(), &spec.moduli, &format!("{spec:?}"));
        if spec.blocks {
            assert!(analysis.quiet_patterns().is_none());
            continue;
        }
        let quiet = Vec::from_iter(quiet_patterns(&spec));
        assert_eq!(analysis.quiet_patterns().and_then(Count::to_u64), Some(quiet.len() as u64), "{spec:?}");
        let modulus = spec.moduli[0];
        let is_one_prime = [2, 3, 5].contains(&modulus) && spec.moduli.iter().all(|&other| other == modulus);
        let turning = spec.switches.iter().filter(|switch| spec.period(switch) > 1).count();
        let rank = is_one_prime.then(|| turning - quiet.len().ilog(modulus as usize) as usize);
        assert_eq!((analysis.rank(), analysis.nullity()), (rank, rank.map(|rank| spec.switches.len() - rank)));
        assert_eq!(span(&spec, analysis.quiet_basis().unwrap()), span(&spec, &quiet), "{spec:?}");

        // Without caps, a start is solvable just when it keeps every invariant.
        let mut uncapped = spec.clone();
        uncapped.switches.iter_mut().for_each(|switch| switch.cap = None);
        let (invariants, goal) = (analysis.invariants().unwrap(), spec.scrambled(&mut random));
        let sums = |state: &[u32]| -> Vec<u32> {
            let sum = |weights: &[u32]| weights.iter().zip(state).map(|(weight, at)| weight * at).sum::<u32>();
            invariants.iter().map(|invariant| sum(invariant.weights()) % invariant.modulus()).collect()
        };
        for start in (0..10).map(|_| spec.any_state(&mut random)) {
            assert_eq!(sums(&start) == sums(&goal), uncapped.cheapest(&start).is_some(), "{spec:?} from {start:?}");
        }
    }
}

#[test]
fn what_is_too_much_work_is_left_undetermined() {
    let file = lit_board(19, 2);
    let analysis = analyse(&file, Effort::Quick);
    assert_eq!((analysis.worst_case(), analysis.histogram(), analysis.stopped()), (None, None, None));
    let insisted = analyse(&file, Effort::Full);
    assert!(insisted.worst_case().is_none() && insisted.stopped().is_some());
}

#[test]
fn a_million_moves_from_each_state_are_not_all_tried() {
    let file = parse("modulus = 1000003\nturn = 'any'\nmatrix = [[1], [2]]");
    let analysis = analyse(&file, Effort::Quick);
    assert_eq!(analysis.worst_case(), Some(1));
}
