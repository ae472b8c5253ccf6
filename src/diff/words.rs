//! Old and new values in words. A long value is cut down to where it differs.

use super::change::Detail;
use super::frame::Frame;
use super::pairing::{NEW, OLD, SIDES};
use super::verdict::{Example, Seen, Verdict};
use crate::model::{Clocks, Goal, State, Target, listed};

/// Longer lists are cut short.
pub(super) const MAX_ITEMS: usize = 10;
/// A state of more clocks is not written out.
const MAX_FACES: usize = 49;

/// The faces of all clocks, in rows. `None` is a free clock.
fn in_rows(clocks: &Clocks, position: &dyn Fn(usize) -> Option<u32>) -> String {
    let mut text = String::new();
    for clock in 0..clocks.count().min(MAX_FACES) {
        if clock > 0 {
            text += if clocks.cell(clock).0 == clocks.cell(clock - 1).0 { " " } else { " / " };
        }
        text += &position(clock).map_or("?".into(), |position| clocks.face(clock, position));
    }
    if clocks.count() > MAX_FACES { text + " …" } else { text }
}

/// Two states or targets: in full where they can be read side by side, and else the clocks that differ.
fn side_by_side(frame: &Frame, position: &dyn Fn(usize, usize) -> Option<u32>) -> [String; 2] {
    let in_frame = |side: usize, clock: usize| position(side, clock).map(|at| frame.position(side, clock, at));
    let differs = |pair: &[usize; 2]| in_frame(OLD, pair[OLD]) != in_frame(NEW, pair[NEW]);
    let differing = Vec::from_iter(frame.pairs.pairs().filter(differs));
    let is_in_order = frame.pairs.pairs().all(|pair| pair[OLD] == pair[NEW]);
    let is_short = SIDES.iter().all(|&side| frame.clocks(side).count() <= MAX_FACES);
    SIDES.map(|side| {
        let clocks = frame.clocks(side);
        if (is_in_order && is_short) || differing.is_empty() {
            return in_rows(clocks, &|clock| position(side, clock));
        }
        let shows = |pair: &[usize; 2]| {
            let face = position(side, pair[side]).map_or("?".into(), |at| clocks.face(pair[side], at));
            format!("{} at {face}", clocks.subject(pair[side]))
        };
        listed(differing.iter().map(shows), MAX_ITEMS, ", ", ", ")
    })
}

pub(super) fn state(clocks: &Clocks, state: &State) -> String {
    in_rows(clocks, &|clock| Some(state.positions()[clock]))
}

/// `None` if they are equal.
pub(super) fn starts(frame: &Frame, starts: [&State; 2]) -> Option<Detail> {
    let differ = frame.state(OLD, starts[OLD]) != frame.state(NEW, starts[NEW]);
    differ.then(|| Detail::new("start", side_by_side(frame, &|side, clock| Some(starts[side].positions()[clock]))))
}

pub(super) fn targets(frame: &Frame, targets: [&Target; 2]) -> [String; 2] {
    if let [Some(old), Some(new)] = targets.map(Target::positions) {
        return side_by_side(frame, &|side, clock| [old, new][side][clock]);
    }
    SIDES.map(|side| {
        let clocks = frame.clocks(side);
        match targets[side].goal() {
            Goal::Positions(positions) => in_rows(clocks, &|clock| positions[clock]),
            Goal::Same => "same".into(),
            Goal::Patterns(patterns) => clocks.describe_patterns(patterns),
            Goal::Formulas(alternatives) => clocks.describe_alternatives(alternatives),
        }
    })
}

/// Adds what a verdict knows to the `details` of a rule. An example is worth its line only where the words
/// `are_unclear`, or don't differ. `yes_and_no` are what it means that a condition holds, and that it doesn't.
pub(super) fn with_verdict(
    frame: &Frame,
    key: &'static str,
    mut details: Vec<Detail>,
    verdict: Verdict,
    are_unclear: bool,
    yes_and_no: [&str; 2],
) -> Vec<Detail> {
    let example = match &verdict {
        Verdict::Same => return Vec::new(),
        Verdict::Differs(example) => example.as_ref(),
        Verdict::Unknown => None,
    };
    let tell = |detail: &Detail| detail.old != detail.new;
    if example.is_some() || details.iter().any(tell) {
        details.retain(tell);
    }
    if let Some(example) = example.filter(|_| are_unclear || details.is_empty()) {
        details.push(of_example(frame, key, example, yes_and_no));
    }
    details.iter_mut().for_each(|detail| detail.is_proved = !matches!(verdict, Verdict::Unknown));
    details
}

fn of_example(frame: &Frame, key: &'static str, example: &Example, [yes, no]: [&str; 2]) -> Detail {
    let clocks = frame.clocks(NEW);
    let placed = |positions: &[(usize, u32)], word: &str| {
        let one = |&(clock, at): &(usize, u32)| format!("{} {word} {}", clocks.subject(clock), clocks.face(clock, at));
        listed(positions.iter().map(one), MAX_ITEMS, ", ", ", ")
    };
    let result = |seen: &Seen| match seen {
        Seen::Holds(holds) => if *holds { yes } else { no }.into(),
        Seen::Refused => "not allowed".into(),
        Seen::Failure => "a formula fails".into(),
        Seen::Changes(changes) if changes.is_empty() => "no change".into(),
        Seen::Changes(changes) => placed(changes, "to"),
    };
    let state = match example.state.len() {
        0 => "any state".into(),
        1..=MAX_ITEMS => placed(&example.state, "at"),
        _ if clocks.count() > MAX_FACES => placed(&example.state, "at"),
        _ => in_rows(clocks, &|clock| example.state.iter().find(|own| own.0 == clock).map(|own| own.1)),
    };
    let state = if example.is_backwards { state + ", backwards" } else { state };
    Detail { example: Some(state), ..Detail::new(key, example.results.each_ref().map(result)) }
}
