//! Pairs of files, for the keys and forms that random puzzles lack.

use clocksolve::ChangeKind;

use super::compare;
use crate::support::{in_project, parse};

const LOCK: &str = "name = 'Vault'
description = 'Behind the painting'
clocks = ['sun', 'moon', 'star']
faces = ['N', 'E', 'S', 'W']
start = 'E S E'
target = 'N'

[[switch]]
name = 'red'
clocks = ['sun', 'moon']

[[switch]]
name = 'green'
clocks = ['moon', 'star']

[[switch]]
name = 'blue'
clocks = ['star']

[[case]]
name = 'opening'
start = 'W S W'
expect = 2
solution = 'red, green'

[require]
worst_case = 9
";

fn lock_with(old: &str, new: &str) -> String {
    assert!(LOCK.contains(old), "{old}");
    LOCK.replace(old, new)
}

/// Each thing that differs, as its name and its keys.
fn found(old: &str, new: &str) -> String {
    let files = [parse(old), parse(new)];
    let diff = compare(&files[0], &files[1]);
    let changes = diff.clocks().iter().chain(diff.switches()).chain(diff.cases()).map(|change| {
        let kind = (change.kind != ChangeKind::Changed).then(|| format!("{:?}", change.kind));
        let keys = change.details.iter().map(|detail| detail.key.to_owned());
        Vec::from_iter([change.name.clone()].into_iter().chain(kind).chain(keys)).join(" ")
    });
    let found = Vec::from_iter(changes.chain(diff.rules().iter().map(|detail| detail.key.into()))).join(", ");
    assert_eq!(diff.is_same(), found.is_empty());
    found
}

#[test]
fn every_bundled_puzzle_is_itself() {
    for entry in in_project("puzzles").read_dir().unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        assert_eq!(found(&text, &format!("# Moved down\n{text}")), "", "{text}");
    }
}

#[test]
fn the_ways_of_writing_one_wiring_are_all_the_same() {
    let square = [
        "modulus = 3\n[grid]\nrows = 2\ncolumns = 2",
        "modulus = 3\n[grid]\nshape = '## / ##'\nstencil = '.#. / ### / .#.'",
        "modulus = 3\nclocks = 4\n[graph]\nedges = [[0, 1], [0, 2], [1, 3], [2, 3]]",
        "modulus = 3\nclocks = 4\nfirst_id = 1\nswitches = [[4, 3, 2], [1, 2, 3], [1, 2, 4], [1, 3, 4]]",
        "modulus = 3\nmatrix = [[1, 1, 1, 0], [1, 4, 0, 1], [1, 3, 1, -2], [0, 1, 1, 1]]",
        "modulus = 3\nclocks = 4\ncolumns = 2\n[[switch]]\nfor = 'c in cells'\nclocks = '= [c] + neighbours(c)'",
        "modulus = 3\n[grid]\nrows = 2\ncolumns = 2\npattern = 'none'\n[[switch]]\nstamp = '## / #.'\nrotate = true",
        "modulus = 3\nclocks = 4\nswitch = [{ seen = ['0000', '1110'] }, { seen = ['1111', '2212'] },
            { seen = ['0000', '1011'] }, { seen = ['2222', '2000'] }]",
    ];
    let row = "faces = ['.', 'o']\nclocks = 4\ncolumns = 4\ntarget = '= sum(f == \"o\" for f in x) == 1'\n";
    let jumps = [
        format!("{row}[[switch]]\nstamp = 'o o . -> . . o'"),
        format!("{row}switch = [{{ if = '?oo.', clocks = [1, 2, 3] }}, {{ if = 'oo.?', clocks = [0, 1, 2] }}]"),
        format!(
            "{row}[[switch]]\nfor = 'i in range(2)'\nif = \"= [x[i], x[i + 1], x[i + 2]] == ['o', 'o', '.']\"
            set = \"= {{i: '.', i + 1: '.', i + 2: 'o'}}\""
        ),
        "faces = ['.', 'o']\nclocks = 4\ntargets = ['o...', '.o..', '..o.', '...o']\n[[switch]]\nstamp = 'o o . -> . . o'"
            .into(),
    ];
    for forms in [&square[..], &jumps.each_ref().map(String::as_str)] {
        for (old, new) in forms.iter().flat_map(|old| forms.iter().map(move |new| (old, new))) {
            assert_eq!(found(old, new), "", "{old}\n\n{new}");
        }
    }
}

#[test]
fn each_key_that_changes_is_named() {
    let with_blue = |key: &str| lock_with("name = 'blue'", &format!("name = 'blue'\n{key}"));
    let with_case = |key: &str| lock_with("expect = 2", &format!("expect = 2\n{key}"));
    let edits = [
        (lock_with("start = 'E S E'", "start = 'E S S'"), "start"),
        (lock_with("start = 'E S E'", ""), "start"),
        (lock_with("target = 'N'", "target = 'N N ?'"), "target"),
        (lock_with("target = 'N'", "target = 'same'"), "target"),
        (lock_with("target = 'N'", "target = 'N'\navoid = 'S S S'"), "avoid"),
        (lock_with("'E', 'S', 'W'", "'S', 'E', 'W'"), "sun faces, moon faces, star faces"),
        (lock_with("'W']", "'W', 'X']"), "sun modulus faces, moon modulus faces, star modulus faces"),
        (lock_with("star'", "comet'"), "comet RenamedFrom(\"star\")"),
        (lock_with("'blue'", "'black'"), "black RenamedFrom(\"blue\")"),
        (with_blue("step = -1"), "blue turns"),
        (with_blue("cost = 2"), "blue cost"),
        (with_blue("turn = 'any'"), "blue turn"),
        (with_blue("max_presses = 2"), "blue max_presses"),
        (with_blue("uses = { min = 1 }"), "blue uses"),
        (with_blue("if = { sun = 'N' }"), "blue if"),
        (with_blue("cycle = ['sun', 'moon']"), "blue press"),
        (with_blue("also = [{ if = { sun = 'N' }, set = { moon = 'S' } }]"), "blue also"),
        (lock_with("'opening'", "'finale'"), "finale RenamedFrom(\"opening\")"),
        (lock_with("expect = 2", "expect = { min = 2 }"), "opening expect"),
        (lock_with("red, green", "red, green*5"), "opening solution"),
        (lock_with("solution = 'red, green'", ""), "opening solution"),
        (with_case("target = 'S'"), "opening target"),
        (with_case("unique = true"), "opening unique"),
        (with_case("needs_every_switch = true"), "opening needs_every_switch"),
        (lock_with("worst_case = 9", "worst_case = 8"), "worst_case"),
    ];
    for (new, expected) in edits {
        assert_eq!(found(LOCK, &new), expected, "{new}");
        assert_ne!(found(&new, LOCK), "", "{new}");
    }
    for key in ["always_solvable", "unique_solution", "distinct_cases", "no_mirrors", "not_greedy", "rising"] {
        assert_eq!(found(LOCK, &format!("{LOCK}{key} = true")), key);
        assert_eq!(found(LOCK, &format!("{LOCK}{key} = false")), "");
    }
}

#[test]
fn a_pinned_solution_goes_by_its_moves() {
    let pinned = |moves: &str| lock_with("red, green", moves);
    assert_eq!(found(&pinned("red*2, green"), &pinned("red green red")), "");
    let ordered = |moves: &str| format!("overflow = 'clamp'\n{}", pinned(moves));
    assert_eq!(found(&ordered("red*2, green"), &ordered("red red green")), "");
    assert_eq!(found(&ordered("red*2, green"), &ordered("red green red")), "opening solution");
    let numbered = |switches: &str, moves: &str| {
        format!("clocks = 2\nmodulus = 2\nswitches = {switches}\ncase = [{{ start = '10', solution = '{moves}' }}]")
    };
    assert_eq!(found(&numbered("[[0], [1]]", "0"), &numbered("[[1], [0]]", "1")), "");
    assert_eq!(found(&numbered("[[0], [1]]", "0"), &numbered("[[1], [0]]", "0")), "case 1 solution");
}

#[test]
fn another_order_of_the_cases_is_told() {
    let pack = |cases: &str| parse(&format!("modulus = 4\nmatrix = [[1]]\ncase = [{cases}]"));
    let (old, new) = (pack("{ start = 3 }, { start = 1 }"), pack("{ start = 1 }, { start = 3 }"));
    let diff = compare(&old, &new);
    assert!(diff.is_same());
    assert_eq!(diff.presentation(), ["the order of the cases"]);
}

#[test]
fn a_solution_that_unnamed_switches_have_moved_under_is_respelt() {
    let lock =
        |rows: &str| parse(&format!("modulus = 3\nmatrix = [{rows}]\n[[case]]\nstart = '0 2'\nsolution = '0*2, 1'"));
    let (old, new) = (lock("[1, 0], [1, 1]"), lock("[1, 1], [1, 0]"));
    let diff = compare(&old, &new);
    assert_eq!(diff.cases()[0].details[0].old.as_deref(), Some("1*2, 0, as the switches are now listed"));
}

#[test]
fn what_only_shows_is_told_but_is_no_difference() {
    let edits = [
        (lock_with("Vault", "Safe"), "name"),
        (lock_with("painting", "mirror"), "description"),
        (format!("layout = 'sun . / moon star'\n{LOCK}"), "layout"),
        (lock_with("name = 'blue'", "name = 'blue'\ndescription = 'Pull the rope'"), "description"),
        (format!("captions = {{ Sky = ['sun', 'moon'] }}\n{LOCK}"), "captions"),
        (format!("directions = ['right', 'left']\n{LOCK}"), "directions"),
        (format!("columns = 3\n{LOCK}"), "columns"),
        (format!("first_id = 1\n{LOCK}"), "first_id"),
    ];
    for (new, key) in edits {
        let files = [parse(LOCK), parse(&new)];
        let diff = compare(&files[0], &files[1]);
        assert!(diff.is_same());
        assert_eq!(diff.presentation(), [key]);
    }
}

#[test]
fn a_condition_that_only_repeats_a_clocks_end_changes_nothing() {
    let slider = |key: &str| format!("clocks = 1\nmodulus = 4\noverflow = 'block'\n[[switch]]\nclocks = [0]\n{key}");
    assert_eq!(found(&slider(""), &slider("if = { 0 = { max = 2 } }")), "");
    assert_eq!(found(&slider(""), &slider("if = { 0 = { max = 1 } }")), "0 if");
}

#[test]
fn switches_that_share_their_uses_differ_from_those_that_each_have_their_own() {
    let head = "clocks = 2\nmodulus = 3\n";
    let shared = format!("{head}switch = [{{ for = 'c in clocks', clocks = '= [c]', uses = 1 }}]");
    let apart = format!("{head}switch = [{{ clocks = [0], uses = 1 }}, {{ clocks = [1], uses = 1 }}]");
    assert!(found(&shared, &apart).contains("uses") && found(&apart, &shared).contains("uses"));
}

#[test]
fn a_formula_that_differs_in_one_state_of_very_many_is_found() {
    let lamps = |target: &str| format!("clocks = 40\nmodulus = 2\nswitches = [[0]]\ntarget = '= {target}'");
    assert_eq!(found(&lamps("sum(x) < 40"), &lamps("not all(x)")), "");
    assert!(found(&lamps("sum(x) > 1"), &lamps("sum(x) > 1 or x[17] == 1")).starts_with("target"));
}
