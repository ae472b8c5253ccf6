//! Each form that the lowering knows, against a plain search that plays the formulas as written.

use std::collections::BTreeMap;

use clocksolve::{Engine, Error, Limits, Move, Outcome, PuzzleFile, Replay, Solver, State, Strategy};

use crate::support::{parse, solve_by};

/// The least cost of each start that has one, where no formula fails and all presses go forwards.
fn least_costs(file: &PuzzleFile, states: &[State]) -> BTreeMap<State, u64> {
    let opening = |state: &State| Replay::new(file.puzzle(), state).unwrap();
    let after = |state: &State, switch: usize| {
        let mut replay = opening(state);
        replay.press(Move::new(switch, 1)).ok().map(|()| replay.state())
    };
    let goals = states.iter().filter(|state| opening(state).has_reached(file.target()));
    let mut costs: BTreeMap<State, u64> = goals.map(|state| (state.clone(), 0)).collect();
    for cost in 1.. {
        let leads_in = |state: &&State| {
            let mut ends = (0..file.puzzle().switches().len()).filter_map(|switch| after(state, switch));
            !costs.contains_key(*state) && ends.any(|end| costs.contains_key(&end))
        };
        let layer: Vec<State> = states.iter().filter(leads_in).cloned().collect();
        if layer.is_empty() {
            break;
        }
        costs.extend(layer.into_iter().map(|state| (state, cost)));
    }
    costs
}

/// On four clocks of three positions, with two plain switches beside those in `text`.
fn check_starts(text: &str) {
    let plain = "[[switch]]\nname = 'a'\nclocks = [0, 1]\n[[switch]]\nname = 'b'\nclocks = [1, 3]\nstep = [1, -1]";
    let file = parse(&format!("clocks = 4\nmodulus = 3\n{text}\n{plain}"));
    let states: Vec<State> = (0..81).map(|number| State::new([1, 3, 9, 27].map(|place| number / place % 3))).collect();
    let expected = least_costs(&file, &states);
    assert!(expected.values().any(|&cost| cost > 0), "{text}");
    for strategy in [Strategy::Auto, Strategy::All] {
        let mut solver = Solver::new(file.puzzle()).strategy(strategy);
        for start in states.iter().step_by(if strategy == Strategy::All { 5 } else { 7 }) {
            let answer = solver.solve(start, file.target()).unwrap_or_else(|error| panic!("{error}\n{text}"));
            assert_eq!(answer.outcome().cost(), expected.get(start).copied(), "{start:?} in\n{text}");
        }
    }
}

#[test]
fn conditions_on_lists_and_dicts_hold_where_they_do_as_written() {
    for condition in [
        "sum(x) == 4",
        "[f for f in x] == [2, x[2], 1, 0]",
        "([f for f in x if f] + [0, 0])[1] == 2",
        "([7] + [c for c in clocks if x[c] == 1])[-1] == 2",
        "max([f for f in x if f < 2] + [-1]) == 0",
        "len({f: 0 for f in x}) == 3",
        "{f: c for c in clocks for f in [x[c]]}[x[0]] == 2",
        "({0: 5, 1: 6, 2: 7} | {x[1]: x[2]})[x[3]] == 1",
        "x[3] not in ([x[0], x[1]] if x[2] else [1])",
        "sorted(x)[1:3] == [0, 2]",
        "any(a > b for a, b in [(x[0], x[1]), (x[2], x[3])]) and not [f for f in x if f == 1]",
        "x[0] != 0 and 4 // x[0] == x[x[1]] + 2",
        "len(region(0)) == 3",
    ] {
        for overflow in ["wrap", "block"] {
            check_starts(&format!("overflow = '{overflow}'\ntarget = '= {condition}'"));
        }
        check_starts(&format!("target = 2\navoid = '= x[0] < 2 and ({condition})'"));
        check_starts(&format!("[[switch]]\nif = '= {condition}'\nclocks = [2]"));
    }
}

#[test]
fn effects_on_lists_and_dicts_do_what_they_do_as_written() {
    for effects in [
        "set = '= {0: x[2], 2: x[3], 3: x[0]}'",
        "set = '= {0: (x[2] + 1) % 3, 2: x[0]}'\nclocks = [0]",
        "set = '= {0: x[2], 3: x[2], 2: 2 - x[2]}'",
        "set = { 1 = '= x[2]', 2 = 0 }\nif = { 1 = 0 }",
        "set = '= {2: x[2] + 1}'\nif = '= x[2] < 2'\nclocks = [2]\nstep = -2",
        "set = '= {0: x[2], 2: x[0]}'\ncycle = [0, 3]",
        "set = '= {0: x[2], 2: x[0]}'\nalso = [{ if = '= x[1] == 1', cycle = [2, 3] }]",
        "set = '= {c: 0 for c in clocks if x[c] == x[0]} if x[3] else {x[1]: 1}'",
        "clocks = '= [c for c in clocks if x[c] == 1]'\nstep = '= x[0] - 1'",
        "clocks = '= [c for c in clocks if x[c]]'\nstep = '= [c for c in clocks if x[c]]'",
        "cycle = '= [c for c in clocks if x[c] != 1]'",
        "clocks = '= region(2)'\nalso = [{ if = '= x[0] == 1', set = { 3 = 2 } }]",
    ] {
        for overflow in ["wrap", "block", "clamp"] {
            check_starts(&format!("overflow = '{overflow}'\ntarget = [2, 2, 0, 0]\n[[switch]]\n{effects}"));
        }
    }
}

#[test]
fn a_press_of_many_parts_takes_those_that_apply() {
    let parts = "{ if = '= x[0] == k and x[2] == 0', clocks = [3] }, { if = '= x[0] == 1', cycle = [1, 2] }, \
                 { if = '= x[0] == 2 and x[1] > x[3]', set = '= {2: x[1], 0: k}' }, { if = { 0 = 0 }, step = '= x[3] + k', clocks = [2] }";
    check_starts(&format!("[[switch]]\nfor = 'k in range(3)'\nalso = [{parts}]"));
}

#[test]
fn a_set_that_only_adds_is_a_step_for_the_linear_engine() {
    let file = parse("modulus = 10\nstart = [3, 1]\n[[switch]]\nfor = 'c in clocks'\nset = '= {c: (x[c] + 1) % 10}'");
    assert_eq!(solve_by(Engine::Linear, file.puzzle(), file.start().unwrap(), file.target()).cost(), Some(7 + 9));
}

#[test]
fn a_count_of_lamps_is_a_target_on_a_board_that_is_too_large_to_search() {
    // A press puts out five lamps at most, and twelve crosses fit into this board apart from one another.
    let file = parse("modulus = 2\nstart = 1\ntarget = '= sum(x) == 144 - 60'\n[grid]\nrows = 12\ncolumns = 12");
    let answer = Solver::new(file.puzzle()).solve(file.start().unwrap(), file.target()).unwrap();
    assert_eq!(answer.outcome().cost(), Some(12));
}

#[test]
fn all_cheapest_counts_for_a_formula_are_listed_in_order() {
    let file = parse("modulus = 2\nstart = [0, 0, 0]\ntarget = '= sum(x) == 2'\nswitch = [{ stamp = '#' }]");
    let answer = Solver::new(file.puzzle()).list_solutions(2).solve(file.start().unwrap(), file.target()).unwrap();
    let counts: Vec<&[i64]> = answer.solutions().iter().map(|solution| solution.presses()).collect();
    assert_eq!(counts, [[0, 1, 1], [1, 0, 1]]);
}

#[test]
fn a_formula_without_its_sign_gets_a_hint() {
    for text in ["target = 'd == 1'", "[[switch]]\nclocks = ['d']\nif = 'd > 0'"] {
        let result = PuzzleFile::parse(&format!("clocks = ['d', 'e']\nmodulus = 3\n{text}"));
        assert!(format!("{:?}", result.err()).contains("a formula begins with `=`"), "{text}");
    }
}

#[test]
fn a_failure_on_the_way_is_never_taken_for_no_solution() {
    for text in [
        // Wherever it works, the press changes nothing.
        "modulus = 4\nstart = [1, 2]\n[[switch]]\nclocks = [0]\nstep = '= [0, 4][x[1]]'",
        // No press could give the start the faces of the target.
        "modulus = 3\nstart = '100'\ntarget = '122'\nswitch = [{ cycle = [0, 1, 2], if = '= 1 // (x[1] + x[2]) >= 0' }]",
        // The failure is met while a press is still owed.
        "modulus = 4\nstart = [1, 0]\n[[switch]]\nclocks = [1]\nuses = 3\nif = '= 1 // (x[1] - 1) != 5'",
    ] {
        let file = parse(text);
        let result = Solver::new(file.puzzle()).solve(file.start().unwrap(), file.target());
        let outcome: Result<Outcome, Error> = result.map(|answer| answer.outcome().clone());
        assert!(matches!(&outcome, Err(Error::Invalid(faults)) if faults[0].code() == "formula-failed"), "{outcome:?}");
    }
}

#[test]
fn under_quotas_a_failure_matters_only_if_it_is_nearer_than_the_target() {
    // The last switch fails where all 17 lamps are lit. It must be pressed, and no other turns the last lamp.
    let rules = "modulus = 2\n[[switch]]\nfor = 'a in range(16)'\nclocks = '= [a]'\n\
        [[switch]]\nclocks = [16]\nuses = 1\nif = '= 1 // (17 - sum(x)) >= 0'";
    let solve = |start: &str, bytes: u64| {
        let file = parse(&format!("clocks = 17\nstart = '{start}'\n{rules}"));
        let mut solver = Solver::new(file.puzzle()).limits(&Limits::default().memory(bytes));
        solver.solve(file.start().unwrap(), file.target()).map(|answer| answer.outcome().cost())
    };
    for bytes in [1 << 18, 1 << 30] {
        assert_eq!(solve("00000000000000001", bytes).ok(), Some(Some(1)));
    }
    assert!(matches!(solve("11111111111111101", 1 << 30), Err(Error::Invalid(_))));
}
