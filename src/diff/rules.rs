//! The keys that belong to no clock, switch or case.

use std::collections::{BTreeMap, BTreeSet};

use super::change::Detail;
use super::frame::Frame;
use super::judge::Judge;
use super::pairing::{NEW, OLD, Pairing, SIDES};
use super::switches::is_renamed;
use super::verdict::Verdict;
use super::words;
use crate::file::{PuzzleFile, Requirements};
use crate::model::{Condition, Layout, Puzzle, Target};

pub(super) fn compare(files: [&PuzzleFile; 2], judge: &mut Judge) -> Vec<Detail> {
    let frame = judge.frame;
    let mut details = Vec::new();
    match files.map(PuzzleFile::start) {
        [Some(old), Some(new)] => details.extend(words::starts(frame, [old, new])),
        [None, None] => {}
        starts => {
            let start = |side: usize| starts[side].map_or("none".into(), |own| words::state(frame.clocks(side), own));
            details.push(Detail::new("start", SIDES.map(start)));
        }
    }
    details.extend(targets(files.map(PuzzleFile::target), judge));
    judge.refill();
    details.extend(avoid(judge));

    // Such a table has no switch to show for it, but leaves no start solvable.
    let is_owed = |puzzle: &Puzzle| puzzle.quotas().iter().any(|quota| quota.switches.is_empty() && quota.min > 0);
    let owed = |is_owed| if is_owed { "asks for presses of a table with no switch" } else { "can be met" }.into();
    details.extend(Detail::of("uses", frame.puzzles.map(is_owed), owed));

    let [old, new] = files.map(|file| requirements(&file.requirements));
    for ((key, old), (_, new)) in old.into_iter().zip(new) {
        details.extend(Detail::of(key, [old, new], |value| value.unwrap_or("not required".into())));
    }
    details
}

pub(super) fn targets(targets: [&Target; 2], judge: &mut Judge) -> Vec<Detail> {
    let mut verdict = judge.targets(targets);
    // A target such as `0` names every clock, and has not changed just because there are more or fewer.
    if let [Some(old), Some(new)] = targets.map(Target::positions) {
        let frame = judge.frame;
        let in_frame = |side: usize, clock: usize| [old, new][side][clock].map(|at| frame.position(side, clock, at));
        if frame.pairs.pairs().all(|pair| in_frame(OLD, pair[OLD]) == in_frame(NEW, pair[NEW])) {
            verdict = Verdict::Same;
        }
    }
    if matches!(verdict, Verdict::Same) {
        return Vec::new();
    }
    let details = vec![Detail::new("target", words::targets(judge.frame, targets))];
    let has_formula = targets.iter().any(|target| target.formulas().is_some());
    words::with_verdict(judge.frame, "target", details, verdict, has_formula, ["reached", "not reached"])
}

fn avoid(judge: &mut Judge) -> Vec<Detail> {
    let (frame, never) = (judge.frame, Condition::NEVER);
    let written = frame.puzzles.map(Puzzle::avoid);
    let verdict = judge.conditions(written.map(|avoid| avoid.unwrap_or(&never)));
    let describe =
        |side: usize| written[side].map_or("nothing".into(), |own| frame.clocks(side).describe_condition(own));
    let has_formula = written.iter().flatten().any(|avoid| avoid.patterns().is_none());
    let details = vec![Detail::new("avoid", SIDES.map(describe))];
    words::with_verdict(frame, "avoid", details, verdict, has_formula, ["forbidden", "allowed"])
}

/// Each key, with its value if it is required.
fn requirements(requirements: &Requirements) -> Vec<(&'static str, Option<String>)> {
    // With every field named, a new requirement doesn't compile until it is compared.
    let Requirements { always_solvable, unique_solution, distinct_cases, no_mirrors, not_greedy, rising, worst_case } =
        requirements;
    let flags = [
        ("always_solvable", always_solvable),
        ("unique_solution", unique_solution),
        ("distinct_cases", distinct_cases),
        ("no_mirrors", no_mirrors),
        ("not_greedy", not_greedy),
        ("rising", rising),
    ];
    let mut values = Vec::from_iter(flags.map(|(key, flag)| (key, flag.as_ref().map(|_| "required".into()))));
    values.push(("worst_case", worst_case.as_ref().map(|(cost, _)| format!("at most {cost}"))));
    values
}

/// The keys that differ, and change only how a puzzle is called or drawn.
pub(super) fn presentation(
    files: [&PuzzleFile; 2],
    frame: &Frame,
    switches: &Pairing,
    cases: &Pairing,
) -> Vec<&'static str> {
    let [old, new] = files;
    let clocks = SIDES.map(|side| frame.clocks(side));
    let case_description =
        |pair: [usize; 2]| old.cases()[pair[OLD]].description() != new.cases()[pair[NEW]].description();
    let switch_description = |pair: [usize; 2]| {
        let [before, after] = SIDES.map(|side| frame.puzzles[side].switches.descriptions.get(&pair[side]));
        before != after
    };
    let is_redescribed = cases.pairs().any(case_description) || switches.pairs().any(switch_description);
    let captions = SIDES.map(|side| {
        let members = |members: &[usize]| BTreeSet::from_iter(members.iter().map(|&clock| frame.clock(side, clock)));
        BTreeMap::from_iter(clocks[side].captions.iter().map(|(text, own)| (text, members(own))))
    });
    let columns = clocks.map(|clocks| clocks.board.as_ref().map(|board| &board.row_widths));
    let layout = |side: usize| {
        let place = |(clock, row, column)| (frame.clock(side, clock), row, column);
        clocks[side].layout.as_ref().map(|layout: &Layout| Vec::from_iter(layout.places().map(place)))
    };
    let name = |side: usize, switch: usize| frame.puzzles[side].switches.name(clocks[side], switch);
    let is_renumbered = clocks[OLD].first_id != clocks[NEW].first_id;
    let is_alike = !frame.has_changes && !is_renumbered;
    let keys = [
        ("name", old.name() != new.name()),
        ("description", old.description() != new.description() || is_redescribed),
        ("first_id", is_renumbered),
        ("columns", !frame.has_changes && columns[OLD] != columns[NEW]),
        ("layout", !frame.has_changes && layout(OLD) != layout(NEW)),
        ("captions", captions[OLD] != captions[NEW]),
        ("directions", old.puzzle().switches.directions != new.puzzle().switches.directions),
        ("the order of the cases", !cases.pairs().map(|pair| pair[OLD]).is_sorted()),
        (
            "clock names",
            is_alike && frame.pairs.pairs().any(|pair| clocks[OLD].name(pair[OLD]) != clocks[NEW].name(pair[NEW])),
        ),
        (
            "switch names",
            is_alike
                && switches
                    .pairs()
                    .any(|pair| name(OLD, pair[OLD]) != name(NEW, pair[NEW]) && !is_renamed(frame, pair)),
        ),
    ];
    keys.into_iter().filter_map(|(key, differs)| differs.then_some(key)).collect()
}
