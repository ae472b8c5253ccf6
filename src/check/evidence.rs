//! Puts the evidence for a failed assertion into words.

use crate::budget::Stop;
use crate::diagnostic::Diagnostic;
use crate::model::{Move, Puzzle, State};

/// Longer evidence is cut short.
const MAX_ITEMS: usize = 400;

/// The code of an assertion that is neither proved nor refuted.
pub(super) const UNDECIDED: &str = "undecided";

pub(super) fn undecided(subject: &str, stop: Stop) -> Diagnostic {
    let fault = Diagnostic::error(UNDECIDED, format!("{subject} could not be decided: {stop}"));
    match stop {
        Stop::Time => fault.advise("raise the time limit"),
        Stop::Memory => fault.advise("raise the memory limit"),
        Stop::Interrupted | Stop::Work => fault,
    }
}

fn cut_short(mut items: impl Iterator<Item = String>, separator: &str) -> String {
    let shown: Vec<String> = items.by_ref().take(MAX_ITEMS).collect();
    shown.join(separator) + if items.next().is_some() { " …" } else { "" }
}

/// Moves as `verify --sequence` takes them.
pub(super) fn moves(puzzle: &Puzzle, moves: impl IntoIterator<Item = Move>) -> String {
    let written = moves.into_iter().filter(|step| step.times != 0).map(|step| puzzle.format_move(step));
    match cut_short(written, ", ") {
        text if text.is_empty() => "the empty sequence".into(),
        text => format!("the sequence \"{text}\""),
    }
}

pub(super) fn state(puzzle: &Puzzle, state: &State) -> String {
    let faces = puzzle.clocks().zip(state.positions()).map(|(clock, &position)| clock.face(position).into_owned());
    format!("\"{}\"", cut_short(faces, " "))
}
