//! `export --to sheet`, read as a game master would read it.

use std::collections::{BTreeMap, BTreeSet};

use clocksolve::render::sheet::Sheet;
use clocksolve::{Limits, PuzzleFile};
use rand::RngExt;
use roxmltree::{Document, Node};

use super::{BOARD, Folder, run, run_with};
use crate::oracle::{Spec, Switch, seeded};
use crate::support::parse;

fn body(page: &str) -> Document<'_> {
    Document::parse(&page[page.find("<body>").unwrap()..page.find("</html>").unwrap()]).unwrap()
}

fn text(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect()
}

/// The elements with this tag or class.
fn all<'a, 'i>(node: Node<'a, 'i>, wanted: &str) -> Vec<Node<'a, 'i>> {
    let has_class = |node: &Node| node.attribute("class").is_some_and(|own| own.split(' ').any(|own| own == wanted));
    node.descendants().filter(|node| node.has_tag_name(wanted) || has_class(node)).collect()
}

fn numbers(text: &str) -> Vec<i64> {
    text.replace('−', "-").split([' ', ',']).filter_map(|word| word.parse().ok()).collect()
}

/// The number that the page says to take for a face of a clock.
fn reading(sums: Node, clock: &str, face: &str) -> i64 {
    let is_for_clock = |legend: &Node| {
        text(*legend).starts_with("On every clock") || all(*legend, "var").into_iter().any(|own| text(own) == clock)
    };
    let Some(legend) = all(sums, "legend").into_iter().find(is_for_clock) else { return face.parse().unwrap() };
    all(legend, "span")
        .into_iter()
        .find_map(|own| text(own).strip_prefix(&format!("{face} as "))?.parse().ok())
        .unwrap()
}

/// Follows the page, for clocks with these names and faces. `None` if it has no sums.
fn counts(page: &Document, shown: &[(String, String)]) -> Option<Vec<i64>> {
    let sums = *all(page.root(), "sums").first()?;
    let readings = Vec::from_iter(shown.iter().map(|(clock, face)| reading(sums, clock, face)));
    let by_name = BTreeMap::from_iter(shown.iter().map(|(clock, _)| clock).zip(&readings));
    let term = |term: Node| {
        let written = text(term);
        let sign = if written.starts_with('−') { -1 } else { 1 };
        let Some(&clock) = all(term, "var").first() else { return sign * numbers(&written)[0] };
        let factor = written.split_once('×').map_or(1, |(factor, _)| numbers(factor)[0]);
        sign * factor * by_name[&text(clock)]
    };
    let total = |row: Node| -> i64 {
        if let Some(&sum) = all(row, "sum").first() {
            return all(sum, "span").into_iter().map(term).sum();
        }
        let weights = all(row, "cell").into_iter().map(|cell| numbers(&text(all(cell, "text")[0])).iter().sum::<i64>());
        let constant: i64 = all(row, "constant").into_iter().map(|own| numbers(&text(own))[0]).sum();
        constant + weights.zip(&readings).map(|(weight, reading)| weight * reading).sum::<i64>()
    };
    let count = |row: Node| {
        let rule = [all(sums, "common"), all(row, "reduction")].concat().into_iter().map(text).collect::<String>();
        let divisor = rule.split_once("divide by ").map_or(1, |(_, divisor)| divisor.parse().unwrap());
        numbers(&rule).first().map_or(total(row), |&modulus| total(row).rem_euclid(modulus) / divisor)
    };
    let drawings = all(sums, "drawings").into_iter().flat_map(|own| own.children());
    Some(all(sums, "tr").into_iter().chain(drawings).map(count).collect())
}

fn sheet(file: &PuzzleFile) -> String {
    let mut sheet = Sheet::new("");
    sheet.add(file, file.target(), &[], Some(&Limits::default())).unwrap();
    sheet.html()
}

/// Whether no two lists of counts do the same to the clocks that the target fixes.
fn has_one_solution(spec: &Spec) -> bool {
    let effect = |counts: &Vec<i64>| -> Vec<u32> {
        let state = spec.after(&vec![0; spec.moduli.len()], counts);
        match &spec.wanted {
            Some(wanted) => state.iter().zip(wanted).filter_map(|(&at, wanted)| wanted.and(Some(at))).collect(),
            None => state.iter().map(|at| (at + spec.moduli[0] - state[0]) % spec.moduli[0]).collect(),
        }
    };
    let lists = spec.all_counts();
    BTreeSet::from_iter(lists.iter().map(effect)).len() == lists.len()
}

#[test]
fn the_sums_of_a_lock_lead_home_from_any_position() {
    let mut random = seeded(0);
    let mut with_sums = 0;
    for round in 0..400 {
        let mut spec = Spec::random(false, 3000, &mut random);
        spec.switches.truncate(random.random_range(1..=spec.moduli.len()));
        let face = |position: u32| match round % 4 {
            0 => position.to_string(),
            1 => (position + 1).to_string(),
            2 => (3 * position).to_string(),
            _ => format!("f{position}"),
        };
        let names = Vec::from_iter((0..spec.moduli.len()).map(|clock| format!("dial {clock}")));
        let faces = Vec::from_iter(spec.moduli.iter().map(|&modulus| Vec::from_iter((0..modulus).map(face))));
        let target = spec.wanted.as_ref().map_or("'same'".into(), |wanted| {
            format!("{:?}", Vec::from_iter(wanted.iter().map(|at| at.map_or("?".into(), face))))
        });
        let matrix = Vec::from_iter(spec.switches.iter().map(|switch| &switch.steps));
        let file = format!("clocks = {names:?}\nfaces = {faces:?}\ntarget = {target}\nmatrix = {matrix:?}");
        let page = sheet(&parse(&file));
        let page = body(&page);
        let has_sums = !spec.switches.is_empty() && has_one_solution(&spec);
        with_sums += usize::from(has_sums);
        for _ in 0..8 {
            let start = spec.scrambled(&mut random);
            let counts = counts(&page, &Vec::from_iter(names.iter().cloned().zip(start.iter().copied().map(face))));
            assert_eq!(counts.is_some(), has_sums, "{file}");
            let Some(counts) = counts else { break };
            assert!(spec.is_goal(&spec.after(&start, &counts)), "{counts:?} from {start:?} in {file}");
            assert!(counts.iter().zip(&spec.switches).all(|(count, own)| (0..spec.period(own)).contains(count)));
        }
    }
    assert!((100..380).contains(&with_sums), "{with_sums}");
}

#[test]
fn the_sums_of_a_board_lead_home_from_any_position() {
    let mut random = seeded(1);
    for (side, modulus) in [(3_usize, 2), (3, 4), (3, 6), (6, 2)] {
        let distance = |a: usize, b: usize| (a / side).abs_diff(b / side) + (a % side).abs_diff(b % side);
        let cross = |cell| Switch::plain((0..side * side).map(|other| i64::from(distance(cell, other) < 2)).collect());
        let spec = Spec::plain(vec![modulus; side * side], (0..side * side).map(cross).collect());
        let spec = Spec { wanted: Some(vec![Some(1); side * side]), ..spec };
        let file = format!("modulus = {modulus}\ntarget = 1\n[grid]\nrows = {side}\ncolumns = {side}");
        let page = run_with(&file, "export - --to sheet").exits(0).stdout;
        let page = body(&page);
        for _ in 0..10 {
            let start = spec.any_state(&mut random);
            let counts = counts(&page, &Vec::from_iter(start.iter().map(|at| (String::new(), at.to_string()))));
            assert!(spec.is_goal(&spec.after(&start, &counts.unwrap())), "{start:?} in {file}");
        }
    }
}

#[test]
fn a_sheet_has_the_wiring_and_each_level_with_its_solution() {
    let file = "clocks = ['sun', 'moon']\nmodulus = 4\n[switches]\nred = [0, 1]\nblue = [1]
        [[case]]\nname = 'opening'\nstart = '3 1'\n[[case]]\nname = 'finale'\nstart = '0 1'";
    let page = run_with(file, "export - --to sheet").exits(0).stdout;
    let page = body(&page);
    let texts = |node, wanted| Vec::from_iter(all(node, wanted).into_iter().map(text));
    assert_eq!(texts(all(page.root(), "matrix")[0], "td"), ["+1", "+1", "", "+1"]);
    let solutions = Vec::from_iter(all(page.root(), "card").into_iter().map(|card| texts(card, "li")));
    assert_eq!(solutions, [vec!["red ×1", "blue ×2"], vec!["blue ×3"]]);

    let page = run_with(file, "export - --to sheet --no-solution").exits(0).stdout;
    assert_eq!(["card", "li", "sums"].map(|wanted| all(body(&page).root(), wanted).len()), [2, 0, 0]);
}

#[test]
fn every_kind_of_puzzle_has_a_sheet() {
    for name in ["clocksync", "lights-out", "hex-arrows", "petersen-lights", "hanoi", "jugs", "trapped-lock"] {
        let page = run(&format!("export {name} --to sheet")).exits(0).stdout;
        assert!(!all(body(&page).root(), "card").is_empty(), "{name}");
    }
    let folder = Folder::with(&[("pack/a.toml", BOARD), ("pack/b.toml", BOARD)]);
    assert_eq!(all(body(&folder.run("export pack --to sheet").exits(0).stdout).root(), "article").len(), 2);
}

#[test]
fn a_sheet_says_how_to_work_the_real_thing() {
    let file = "clocks = 2\ncolumns = 2\nmodulus = 4\nturn = 'both'\nstart = 1\ndirections = ['sunwise', 'widdershins']
        captions = { Lid = [0, 1] }\nswitch = [{ clocks = [0, 1], description = 'Pull the rope' }]";
    let words = text(body(&run_with(file, "export - --to sheet").exits(0).stdout).root());
    for wanted in ["Pull the rope.", "backwards is widdershins", "Lid"] {
        assert!(words.contains(wanted), "{wanted} is not in {words}");
    }
}

#[test]
fn names_stay_text_on_a_sheet() {
    let page = run_with(include_str!("../cli/awkward-names.toml"), "export - --to sheet").exits(0).stdout;
    assert_eq!(["<script", "<b>", "<i>", "<!--", "://"].map(|text| page.matches(text).count()), [0; 5]);
    let words = text(body(&page).root());
    for name in ["</script><script>alert(1)</script>", "::error::</title>, 100%0A", "&amp", "a\"b"] {
        assert!(words.contains(name), "{name}");
    }
}
