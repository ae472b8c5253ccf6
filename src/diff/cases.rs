//! Matches the cases of two files, and says how they differ as written.

use std::ops::RangeInclusive;

use super::change::{Change, ChangeKind, Detail};
use super::frame::Frame;
use super::judge::Judge;
use super::pairing::{NEW, OLD, Pairing, SIDES};
use super::verdict::Verdict;
use super::{rules, words};
use crate::file::{Case, PuzzleFile};
use crate::model::{Move, Turn};
use crate::sort;

/// A case without a name is called after its place, which doesn't count.
fn is_named(file: &PuzzleFile, case: usize) -> bool {
    file.cases()[case].name().strip_prefix("case ") != Some(&(case + 1).to_string())
}

pub(super) fn compare(files: [&PuzzleFile; 2], switches: &Pairing, judge: &mut Judge) -> (Pairing, Vec<Change>) {
    judge.refill();
    let pairs = pair(files, switches, judge);
    judge.refill();
    let mut changes = Vec::new();
    for pair in pairs.pairs() {
        let cases = SIDES.map(|side| &files[side].cases()[pair[side]]);
        let mut details = Vec::from_iter(words::starts(judge.frame, cases.map(Case::start)));
        // A change of the file's own target is told once.
        if cases.iter().any(|case| case.target_span.is_some()) {
            details.extend(rules::targets(cases.map(Case::target), judge));
        }
        details.extend(claim_details(judge.frame, switches, cases));
        let is_renamed =
            cases[OLD].name() != cases[NEW].name() && SIDES.iter().all(|&side| is_named(files[side], pair[side]));
        if is_renamed {
            changes.push(Change::new(cases[NEW].name(), ChangeKind::RenamedFrom(cases[OLD].name().into()), details));
        } else if !details.is_empty() {
            changes.push(Change::new(cases[NEW].name(), ChangeKind::Changed, details));
        }
    }
    changes.extend(
        pairs.unpaired().map(|(side, case, kind)| Change::new(files[side].cases()[case].name(), kind, Vec::new())),
    );
    (pairs, changes)
}

fn pair(files: [&PuzzleFile; 2], switches: &Pairing, judge: &mut Judge) -> Pairing {
    let frame = judge.frame;
    let case = |side: usize, case: usize| &files[side].cases()[case];
    let start = |side: usize, index: usize| frame.state(side, case(side, index).start());
    let mut pairs = Pairing::new(files.map(|file| file.cases().len()));
    pairs.join_by(|side, index| is_named(files[side], index).then(|| case(side, index).name()));

    let content = |side: usize, index: usize| (start(side, index), claims(frame, switches, side, case(side, index)));
    let own_target = |side: usize, index: usize| {
        let case = case(side, index);
        case.target_span.as_ref().map(|_| judge.forms.target(side, case.target()))
    };
    for unnamed in SIDES {
        let may_pair = |side: usize, index: usize| side != unnamed || !is_named(files[side], index);
        pairs.join_by(|side, index| may_pair(side, index).then(|| (content(side, index), own_target(side, index))));
    }
    // Cases that share their start may have targets that are written differently.
    let mut olds = Vec::from_iter(pairs.singles(OLD).map(|old| (old, content(OLD, old))));
    'news: for new in Vec::from_iter(pairs.singles(NEW)) {
        let wanted = content(NEW, new);
        for (place, (old, own)) in olds.iter().enumerate() {
            if !judge.spend(4) {
                break 'news;
            }
            let targets = [case(OLD, *old).target(), case(NEW, new).target()];
            if *own == wanted && matches!(judge.targets(targets), Verdict::Same) {
                pairs.join([olds.remove(place).0, new]);
                break;
            }
        }
    }
    pairs.join_by(|side, index| Some(start(side, index)));
    pairs.join_by(|side, index| Some(case(side, index).name()));
    pairs
}

/// What `check` proves of a case.
#[derive(PartialEq, Eq, Hash)]
struct Claims<'a> {
    expect: Option<RangeInclusive<u64>>,
    is_unique: bool,
    needs_every_switch: bool,
    solution: Option<Pinned<'a>>,
}

/// A case's `solution`.
#[derive(PartialEq, Eq, Hash)]
enum Pinned<'a> {
    /// Runs of presses, by the new file's numbers for switches. Those that were removed come after them.
    Runs(Vec<(usize, i128)>),
    Unreadable(&'a str),
}

fn pinned<'a>(frame: &Frame, switches: &Pairing, side: usize, written: &'a str) -> Pinned<'a> {
    let puzzle = frame.puzzles[side];
    let Ok(mut moves) = puzzle.parse_moves(written) else { return Pinned::Unreadable(written) };
    let number = |switch: usize| match side {
        OLD => switches.partner(OLD, switch).unwrap_or(frame.puzzles[NEW].rules().len() + switch),
        _ => switch,
    };
    if !puzzle.order_matters() {
        sort::by_key(&mut moves, |step| (number(step.switch), step.times));
    }
    // Two moves of any amount cost more than one.
    let is_one_run = |a: &Move, b: &Move| {
        a.switch == b.switch && a.times.signum() == b.times.signum() && puzzle.rules()[a.switch].turn != Turn::Any
    };
    let run = |run: &[Move]| (number(run[0].switch), run.iter().map(|step| i128::from(step.times)).sum());
    Pinned::Runs(moves.chunk_by(is_one_run).map(run).collect())
}

/// Moves of the old file as the new one would write them, if it has their switches.
fn in_new_names(frame: &Frame, switches: &Pairing, written: &str) -> Option<String> {
    let [old, new] = frame.puzzles;
    let in_new = |step: &Move| Some(new.format_move(Move::new(switches.partner(OLD, step.switch)?, step.times)));
    Some(old.parse_moves(written).ok()?.iter().map(in_new).collect::<Option<Vec<_>>>()?.join(", "))
}

fn claims<'a>(frame: &Frame, switches: &Pairing, side: usize, case: &'a Case) -> Claims<'a> {
    Claims {
        expect: case.expect(),
        is_unique: case.is_unique(),
        needs_every_switch: case.needs_every_switch(),
        solution: case.solution().map(|written| pinned(frame, switches, side, written)),
    }
}

fn claim_details(frame: &Frame, switches: &Pairing, cases: [&Case; 2]) -> Vec<Detail> {
    let [old, new] = SIDES.map(|side| claims(frame, switches, side, cases[side]));
    let solutions = || {
        let [before, after] = cases.map(|case| case.solution().unwrap_or("none"));
        let renumbered = (before == after).then(|| in_new_names(frame, switches, before)).flatten();
        let before = renumbered.map_or(before.into(), |moves| format!("{moves}, as the switches are now listed"));
        Detail::new("solution", [before, after.into()])
    };
    let details = [
        Detail::of("expect", [old.expect, new.expect], expectation),
        Detail::of("unique", [old.is_unique, new.is_unique], |flag| flag.to_string()),
        Detail::of("needs_every_switch", [old.needs_every_switch, new.needs_every_switch], |flag| flag.to_string()),
        (old.solution != new.solution).then(solutions),
    ];
    details.into_iter().flatten().collect()
}

fn expectation(costs: Option<RangeInclusive<u64>>) -> String {
    match costs.map(RangeInclusive::into_inner) {
        None => "unsolvable".into(),
        Some((0, u64::MAX)) => "solvable".into(),
        Some((least, most)) if least == most => least.to_string(),
        Some((least, u64::MAX)) => format!("at least {least}"),
        Some((0, most)) => format!("at most {most}"),
        Some((least, most)) => format!("{least} to {most}"),
    }
}
