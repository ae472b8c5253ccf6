//! Patterns, the parts of a press, and observed presses.

use clocksolve::{Limits, PuzzleFile, Solver, Strategy};

use super::{after, parse, refusals};

const ABC: &str = "clocks = ['a', 'b', 'c']\nmodulus = 5\n";

fn with_switch(keys: &str) -> String {
    format!("{ABC}[[switch]]\n{keys}")
}

#[test]
fn every_form_of_condition_allows_the_states_that_it_names() {
    for (condition, allowed) in [
        ("'1??'", "100 104 120"),
        ("{ a = 1 }", "100 104 120"),
        ("{ 0 = 1, b = '?' }", "100 104 120"),
        ("{ a = 1, c = [1, 4] }", "104"),
        ("{ b = { min = 1, max = 2 } }", "120 222"),
        ("{ c = { min = 2 } }", "104 222"),
        ("{ a = { max = 0 } }", "000"),
        ("[{ a = 2 }, '?0?']", "000 100 104 222"),
        ("[[1, 2, '?']]", "120"),
        ("'same'", "000 222"),
        ("[]", ""),
    ] {
        let file = parse(&with_switch(&format!("clocks = [0]\nif = {condition}")));
        let starts = ["000", "100", "104", "120", "222"].into_iter();
        let pressable: Vec<_> = starts.filter(|start| after(&file, start, "0").is_some()).collect();
        assert_eq!(pressable.join(" "), allowed, "{condition}");
    }
}

#[test]
fn long_lists_of_faces_are_linted_without_trying_every_pair_or_state() {
    let even: Vec<u32> = (0..100_000).map(|half| 2 * half).collect();
    let rules = format!("avoid = {{ 0 = {even:?} }}\n[[switch]]\nclocks = [0]\nif = {{ 0 = {even:?} }}");
    let file = parse(&format!("clocks = 1\nmodulus = 200_000\ntarget = 1\n{rules}"));
    let report = file.check(Strategy::Auto, &Limits::default()).unwrap();
    assert_eq!(report.diagnostics().iter().map(|note| note.code()).collect::<Vec<_>>(), ["impossible-condition"]);
}

#[test]
fn a_key_is_a_name_before_it_is_a_number() {
    let file = parse("clocks = ['1', 'x', 'y']\nmodulus = 5\n[[switch]]\nset = { 1 = 4, 2 = 3 }");
    assert_eq!(after(&file, "000", "0").unwrap(), "403");
}

#[test]
fn a_press_cycles_then_sets_then_steps() {
    for (keys, expected) in [
        ("cycle = ['a', 'b', 'c']", "312"),
        ("cycle = [[0, 1], [1, 2]]", "231"),
        ("cycle = [0, 1]\nset = { a = 0 }\nclocks = [0]\nstep = 4", "413"),
        ("also = [{ if = { a = 1 }, set = { a = 0 } }, { if = { a = 0 }, clocks = [1] }, { clocks = [2] }]", "024"),
        ("[[switch.also]]\nclocks = [0, 1]\nstep = [-1, 2]", "043"),
    ] {
        assert_eq!(after(&parse(&with_switch(keys)), "123", "0").unwrap(), expected, "{keys}");
    }
}

#[test]
fn each_clock_has_its_own_overflow() {
    let file = parse(&format!("{ABC}overflow = ['wrap', 'Clamp', 'block']\nmatrix = [[2, 2, 1]]"));
    assert_eq!([after(&file, "440", "0"), after(&file, "004", "0")], [Some("141".into()), None]);
}

#[test]
fn a_cases_goal_replaces_either_key_of_the_file() {
    let cases = "[[case]]\nstart = 0\n[[case]]\nstart = 0\ntarget = { b = 3 }\n[[case]]\nstart = 0\ntargets = ['444']";
    let file = parse(&format!("{ABC}switches = [[0], [1], [2]]\ntargets = ['440', {{ c = [2, 3] }}]\n{cases}"));
    let cost = |case: &clocksolve::Case| {
        Solver::new(file.puzzle()).solve(case.start(), case.target()).unwrap().outcome().cost().unwrap()
    };
    assert_eq!(file.cases().iter().map(cost).collect::<Vec<_>>(), [2, 3, 12]);
    for typed in ["{ b = 3 }", " {b=3} \n"] {
        assert_eq!(&file.puzzle().parse_target(typed).unwrap(), file.cases()[1].target());
    }
    assert_eq!(&file.puzzle().parse_target("['440', { c = [2, 3] }]").unwrap(), file.target());
}

#[test]
fn bad_rules_get_an_error_at_the_spot() {
    for (keys, expected) in [
        ("set = { d = 1 }", "unknown-clock d"),
        ("set = { a = 5 }", "bad-state 5"),
        ("set = { a = 1, 0 = 2 }", "repeated-clock 0"),
        ("set = { a = 1 }\nturn = 'both'", "conflict set"),
        ("also = [{ clocks = [0] }]\nturn = 'any'", "conflict also"),
        ("also = [{ also = [], clocks = [0] }]", "unknown-key also"),
        ("also = [{ clocks = [0, 'a'] }]", "repeated-clock 'a'"),
        ("cycle = [0, 1, 'a']", "repeated-clock 'a'"),
        ("cycle = [[0, 1], [2]]", "bad-value [2]"),
        ("clocks = [0]\nif = { self = 1 }", "unknown-clock self"),
        ("clocks = [0]\nif = '1?7'", "bad-state 7"),
        ("clocks = [0]\nif = [1, 0, '?']", "bad-pattern [1, 0, '?']"),
        ("clocks = [0]\nif = { a = { min = 3, max = 2 } }", "bad-pattern { min = 3, max = 2 }"),
        ("clocks = [0]\nif = { a = [] }", "bad-pattern []"),
        ("clocks = [0]\nif = { a = { mni = 1 } }", "unknown-key mni"),
        ("clocks = [0]\nif = '1??'\n[require]\nunique_solution = true", "conflict unique_solution = true"),
        ("clocks = [0]\n[[case]]\nstart = 0\ntarget = 1\ntargets = [2]", "conflict targets"),
        ("seen = ['000', '100']\nclocks = [0]", "conflict clocks"),
        ("seen = ['000']", "bad-value ['000']"),
    ] {
        assert_eq!(refusals(&with_switch(keys)), [expected], "{keys}");
    }
    assert_eq!(refusals("clocks = 2\nmodulus = [2, 3]\n[[switch]]\ncycle = [0, 1]"), ["conflict 1"]);
    assert_eq!(refusals(&format!("{ABC}switches = []\noverflow = ['wrap']")), ["conflict ['wrap']"]);
    assert_eq!(refusals(&format!("{ABC}switches = []\ntargets = []")), ["bad-pattern []"]);
}

#[test]
fn a_switch_may_be_named_like_a_later_key() {
    let file = parse(&format!("{ABC}[switches]\navoid = [0]\ntargets = ['b']\nlayout = []"));
    assert_eq!(after(&file, "000", "avoid targets*2 layout").unwrap(), "120");
    assert_eq!(refusals(&format!("{ABC}[switches]\nup = [0]\navoid = ['111']")), ["misplaced-key avoid"]);
}

fn observed(overflow: &str, seen: &str) -> Result<Vec<(usize, i64)>, String> {
    let file = PuzzleFile::parse(&format!("{ABC}overflow = '{overflow}'\n[[switch]]\nseen = {seen}"));
    Ok(file.map_err(|error| error.to_string())?.puzzle().switch(0).unwrap().wires().collect())
}

#[test]
fn steps_follow_from_what_was_seen() {
    assert_eq!(observed("wrap", "['301', '000', [2, 0, 4]]"), Ok(vec![(0, 2), (2, -1)]));
    assert_eq!(observed("block", "['004', '401']"), Ok(vec![(0, 4), (2, -3)]));
    assert_eq!(observed("clamp", "['124', '323', '422', '421']"), Ok(vec![(0, 2), (2, -1)]));
    assert!(observed("clamp", "['322', '422']").unwrap_err().contains("hides its step"));
    for at_an_end in ["['142', '242']", "['102', '202', '302']"] {
        assert!(observed("clamp", at_an_end).unwrap_err().contains("clock b was seen only at its end"));
    }
    assert_eq!(observed("clamp", "['022', '422']"), Ok(vec![(0, 4)]));
    assert!(observed("block", "['322', '322']").unwrap_err().contains("may have blocked the press"));
    for (top, own) in [("avoid = '222'\n", ""), ("", "if = { b = 0 }")] {
        let refused = PuzzleFile::parse(&format!("{ABC}{top}[[switch]]\nseen = ['322', '322']\n{own}"));
        assert!(refused.unwrap_err().to_string().contains("may have blocked the press"));
    }
    assert!(observed("block", "['300', '400', '000']").is_err());
    let conflict = observed("wrap", "['000', '110', '220', '340']").unwrap_err();
    assert!(conflict.contains("press 1: 0 [0] 0 → 1 [1] 0  |  press 3: 2 [2] 0 → 3 [4] 0"), "{conflict}");
}
