//! Lints, cases and requirements.

use clocksolve::{Limits, Report, Strategy, Verdict};

use super::analysis::quiet_patterns;
use super::parse;
use crate::oracle::{Spec, seeded};

fn check(text: &str) -> Report {
    parse(text).check(Strategy::Auto, &Limits::default()).unwrap()
}

fn codes(text: &str) -> Vec<String> {
    check(text).diagnostics().iter().map(|diagnostic| diagnostic.code().into()).collect()
}

#[test]
fn assertions_pass_just_when_brute_force_says_they_hold() {
    let mut random = seeded(1);
    for round in 0..150 {
        let spec = Spec::random(round % 3 == 0, 70, &mut random);
        let (starts, text) = (spec.least_costs(), spec.game().toml());
        let worst = starts.values().copied().max().unwrap();
        let start = spec.any_state(&mut random);
        let (least, case) = (starts.get(&start), format!("[[case]]\nstart = {start:?}"));
        let mut claims = vec![
            ("[require]\nalways_solvable = true".into(), starts.len() as u32 == spec.moduli.iter().product::<u32>()),
            (format!("[require]\nworst_case = {worst}"), true),
            (format!("[require]\nworst_case = {}", worst.saturating_sub(1)), worst == 0),
            (case.clone(), least.is_some()),
            (format!("{case}\nexpect = 'unsolvable'"), least.is_none()),
            (format!("{case}\nexpect = 2"), least == Some(&2)),
            (format!("{case}\nexpect = {{ min = 1, max = 3 }}"), least.is_some_and(|least| (1..=3).contains(least))),
            (format!("{case}\nunique = true"), spec.is_unique(&start)),
        ];
        claims.extend(
            (!spec.blocks).then(|| ("[require]\nunique_solution = true".into(), quiet_patterns(&spec).len() == 1)),
        );
        for (claim, holds) in claims {
            let verdict = if holds { Verdict::Passed } else { Verdict::Failed };
            assert_eq!(check(&(text.clone() + &claim)).verdict(), verdict, "{text}{claim}");
        }
    }
}

#[test]
fn each_lint_fires_on_its_slip_and_not_on_a_sound_wiring() {
    let with = |switches: &str| codes(&format!("clocks = 2\nfaces = [12, 3, 6, 9]\ntarget = 12\n{switches}"));
    assert_eq!(with("matrix = [[1, -1], [0, 2]]"), [""; 0]);
    assert_eq!(with("switches = [[1]]"), ["unwired-clock"]);
    assert_eq!(with("matrix = [[1, 1], [4, 0]]"), ["idle-switch"]);
    assert_eq!(with("switches = [[0, 1], [1, 0]]"), ["duplicate-switch"]);
    assert_eq!(with("turn = 'both'\nmatrix = [[1, 1], [-1, -1]]"), ["duplicate-switch"]);
    assert_eq!(with("matrix = [[1, 3]]"), ["step-in-face-units"]);
}

#[test]
fn what_a_limit_leaves_open_is_undecided_and_never_a_pass() {
    let file =
        parse("modulus = 2\nstart = 1\n[grid]\nrows = 4\ncols = 4\n[[case]]\nstart = 1\n[require]\nworst_case = 7");
    let report = file.check(Strategy::Auto, &Limits::default().memory(0)).unwrap();
    assert_eq!((report.verdict(), report.cases()[0].verdict()), (Verdict::Undecided, Verdict::Undecided));
    assert_eq!(report.diagnostics().iter().map(|fault| fault.line().unwrap()).collect::<Vec<_>>(), [2, 7, 9]);
}

#[test]
fn solvability_is_proved_without_the_minimum_of_2_to_the_80_solutions() {
    let report = check("modulus = 2\nstart = 1\n[grid]\nrows = 123\ncols = 123\n[[case]]\nstart = 1");
    assert_eq!((report.verdict(), report.cases()[0].outcome().cost()), (Verdict::Passed, None));
}
