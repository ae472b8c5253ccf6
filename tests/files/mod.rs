//! What the keys of a puzzle file mean, and what the reader and the schema refuse.

mod boards;
mod levels;
mod options;
mod presses;
mod schema;
mod values;

use clocksolve::{Error, PuzzleFile, Replay};

use crate::support::parse;

/// Each error's code, and the text that it points at.
fn spots<T>(text: &str, result: Result<T, Error>) -> Vec<String> {
    let Err(Error::Invalid(faults)) = result else { return Vec::new() };
    faults.iter().map(|fault| format!("{} {}", fault.code(), &text[fault.span().unwrap_or(0..0)])).collect()
}

fn refusals(text: &str) -> Vec<String> {
    spots(text, PuzzleFile::parse(text))
}

/// The state after `moves`, or `None` if one of them is refused.
fn after(file: &PuzzleFile, start: &str, moves: &str) -> Option<String> {
    let puzzle = file.puzzle();
    let mut replay = Replay::new(puzzle, &puzzle.parse_state(start).unwrap()).unwrap();
    for step in puzzle.parse_moves(moves).unwrap() {
        replay.press(step).ok()?;
    }
    Some(puzzle.format_state(&replay.state()).replace(' ', ""))
}
