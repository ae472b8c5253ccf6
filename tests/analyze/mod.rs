//! `analyze` under every rule, its worst case by an integer program, and what the command prints.

mod command;
mod rules;
mod worst_case;

use clocksolve::{Analysis, Effort, Limits, PuzzleFile};

fn parse(text: &str) -> PuzzleFile {
    PuzzleFile::parse(text).unwrap_or_else(|error| panic!("{error}\nin:\n{text}"))
}

fn analyse(file: &PuzzleFile) -> Analysis {
    Analysis::new(file.puzzle(), file.target(), Effort::Quick, &Limits::default()).unwrap()
}

/// Lights Out, with further top-level keys.
fn board(side: usize, keys: &str) -> String {
    format!("modulus = 2\n{keys}\n[grid]\nrows = {side}\ncolumns = {side}\n")
}
