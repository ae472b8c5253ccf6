//! A generated level.

use serde::Serialize;

use crate::{Puzzle, State};

#[derive(Serialize)]
pub struct Json {
    pub start: String,
    pub cost: Option<u64>,
}

pub fn in_rows(puzzle: &Puzzle, state: &State) -> String {
    let cells: Vec<_> =
        puzzle.clocks().zip(state.positions()).map(|(clock, &at)| (clock.place().0, clock.face(at))).collect();
    let row =
        |cells: &[(usize, std::borrow::Cow<str>)]| cells.iter().map(|cell| &*cell.1).collect::<Vec<_>>().join(" ");
    cells.chunk_by(|a, b| a.0 == b.0).map(row).collect::<Vec<_>>().join(" / ")
}
