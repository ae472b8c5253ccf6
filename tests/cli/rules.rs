//! What `solve`, `verify` and the graphs show of boards, and of rules that depend on the state.

use serde_json::json;

use super::{run, run_with};

/// The key must be turned before the door opens.
const DOOR: &str = "clocks = ['key', 'door']
faces = [['out', 'in', 'turned'], ['shut', 'open']]
start = 'out shut'
target = { door = 'open', key = ['in', 'turned'] }
avoid = { key = 'out', door = 'open' }
[[switch]]
name = 'twist'
clocks = ['key']
[[switch]]
name = 'push'
if = { key = 'turned' }
set = { door = 'open' }
";

#[test]
fn a_solution_whose_order_matters_is_a_sequence() {
    let answer = run_with(DOOR, "solve - --format json").exits(0).object();
    assert_eq!(answer["sequence"], json!([{ "switch": "twist", "times": 2 }, { "switch": "push", "times": 1 }]));
    let text = run_with(DOOR, "solve - --steps --explain").exits(0).stdout;
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for phrase in ["Target in|turned open", "in this order", "2. push ×1 turned open", "only if key shows turned"] {
        assert!(words.contains(phrase), "`{phrase}` is not in:\n{text}");
    }
}

#[test]
fn verify_says_which_rule_refused_a_press() {
    let reason = |options: &str| {
        let verdict = run_with(DOOR, &format!("verify - --format json {options}")).exits(1).object();
        assert_eq!(verdict["legal"], false);
        verdict["reason"].as_str().unwrap().to_owned()
    };
    assert!(reason("--sequence twist,push").contains("move 2, switch push can be pressed only if key shows turned"));
    assert!(
        reason("--sequence twist*2,push,twist").contains("move 3, switch twist would lead to a state that `avoid`")
    );
    assert!(reason("--start out_open --sequence ,").contains("forbids the start"));
    run_with(DOOR, "verify - --counts 2,1").complains_of("with `if` the order of presses matters");
    assert!(run_with(DOOR, "solve - --start out_open").exits(1).stdout.contains("forbids the start"));
}

#[test]
fn the_graphs_obey_the_rules() {
    let states = run_with(DOOR, "export - --to states-dot").exits(0).stdout;
    // Three states with the door shut, and one with it open, from which the key can't go on.
    assert_eq!(["shape = box", "->", "penwidth", "peripheries"].map(|mark| states.matches(mark).count()), [4, 4, 3, 1]);
    let wiring = run_with(DOOR, "export - --to wiring-dot").exits(0).stdout;
    assert!(["if turned", "set to open", "\"avoid\""].iter().all(|label| wiring.contains(label)), "{wiring}");

    // Of the amounts that lead to one state, only the smallest is a move.
    let slider = "modulus = 3\noverflow = 'clamp'\nturn = 'any'\nstart = 2\nmatrix = [[2]]";
    assert_eq!(run_with(slider, "export - --to states-dot").exits(0).stdout.matches("->").count(), 2);
}

#[test]
fn a_model_is_refused_with_the_key_that_is_the_reason() {
    let switch = "[[switch]]\nclocks = [0, 1]";
    let files = [
        ("`if`", format!("{switch}\nif = '1?'")),
        ("`cycle`", format!("{switch}\ncycle = [0, 1]")),
        ("`set`", format!("{switch}\nset = {{ 0 = 1 }}")),
        ("`also`", format!("{switch}\nalso = [{{ clocks = [0] }}]")),
        ("`avoid`", format!("avoid = '12'\n{switch}")),
        ("clamp", format!("overflow = 'clamp'\n{switch}")),
        ("on clock 1, which moves both ways", format!("overflow = ['wrap', 'block']\nturn = 'both'\n{switch}")),
    ];
    for (key, file) in files {
        run_with(format!("clocks = 2\nmodulus = 3\nstart = 1\n{file}"), "export - --to lp").complains_of(key);
    }
}

#[test]
fn a_grid_has_labels_and_says_if_its_edges_join_up() {
    let text = run("solve lights-out-mini --start 1100/1000/0000/0000").exits(0).stdout;
    assert!(text.lines().next().unwrap().contains("edges join up"), "{text}");
    assert!(text.contains("\n    c0 c1 c2 c3  ") && text.contains("\nr1   1  0  0  0  "), "{text}");
    assert!(!run("solve lights-out").stdout.contains("join up"));
}

#[test]
fn a_board_is_drawn_by_its_layout_and_a_case_with_its_description() {
    let file = "clocks = 3\nmodulus = 4\nlayout = '0 / 1 2'\nswitches = [[0], [1], [2]]\n\
                [[case]]\ndescription = 'Mind the apex'\nstart = '123'";
    let text = run_with(file, "solve -").exits(0).stdout;
    assert!(text.contains("Case: case 1\nMind the apex\n"), "{text}");
    assert!(text.contains("\n 1        0\n2 3      0 0\n"), "{text}");
}

/// The corner's press flips just these three lamps.
#[test]
fn every_command_that_takes_a_puzzle_can_reshape_it() {
    let options = "lights-out --size 2x4 --faces -,x";
    assert_eq!(run(&format!("solve {options} --start xx--/x--- --format json")).exits(0).object()["cost"], 1);
    assert_eq!(run_with("xx--/x---", &format!("batch {options}")).exits(0).stdout, "1\n");
    let verdict = run(&format!("verify {options} --start - --sequence r0c0 --format json")).exits(1).object();
    assert_eq!(verdict["state"], "x x - - x - - -");
    assert_eq!(run(&format!("generate {options} --cost 0")).exits(0).stdout, "- - - - - - - -\n");
    assert_eq!(run("analyze lights-out --size 2X1 --modulus 3 --format json").exits(0).object()["states"], "9");
    assert!(run(&format!("export {options} --to wiring-dot")).exits(0).stdout.contains("r1c3"));

    run("solve lights-out --size 6x8").complains_of("give a state with --start");
    run("solve lights-out --size 6x8 --case all_lit").complains_of("--case");
    for size in ["6", "0x3", "6x8x2", "sixxeight"] {
        run(&format!("solve lights-out --start 1 --size {size}")).complains_of("6x8");
    }
}

/// A number sends the hand that far round a ring, and each place is visited once. Plain search finds six routes.
const RING: &str = "clocks = ['hand', 'p0', 'p1', 'p2', 'p3', 'p4', 'p5', 'p6']
modulus = [8, 2, 2, 2, 2, 2, 2, 2]
target = '? 1 1 1 1 1 1 1'
case = [{ start = '7 0 0 0 0 0 0 0', unique = true }]
switch = [
  { if = { hand = [2, 4, 7], p0 = 0 }, set = { hand = 0, p0 = 1 } },
  { if = { hand = [4, 6, 7], p1 = 0 }, set = { hand = 1, p1 = 1 } },
  { if = { hand = [3, 7], p2 = 0 }, set = { hand = 2, p2 = 1 } },
  { if = { hand = [0, 7], p3 = 0 }, set = { hand = 3, p3 = 1 } },
  { if = { hand = [0, 1, 2, 3, 5, 6, 7], p4 = 0 }, set = { hand = 4, p4 = 1 } },
  { if = { hand = [1, 7], p5 = 0 }, set = { hand = 5, p5 = 1 } },
  { if = { hand = [5, 7], p6 = 0 }, set = { hand = 6, p6 = 1 } },
]";

#[test]
fn routes_with_the_same_counts_are_listed_and_are_not_unique() {
    let answer = run_with(RING, "solve - --solutions all --format json").exits(0).object();
    assert_eq!(answer["solutions"], json!(vec![[1; 7]; 6]));
    let sequences = answer["sequences"].as_array().unwrap();
    assert_eq!(std::collections::BTreeSet::from_iter(sequences.iter().map(ToString::to_string)).len(), 6);
    assert_eq!(answer["sequence"], sequences[0]);

    let names = |index: usize| {
        let moves = sequences[index].as_array().unwrap();
        moves.iter().map(|step| step["switch"].as_str().unwrap()).collect::<Vec<_>>().join(", ")
    };
    let report = run_with(RING, "check - --format json").exits(1).stdout;
    assert!(["not-unique", &names(0), &names(1)].iter().all(|part| report.contains(part)), "{report}");
}
