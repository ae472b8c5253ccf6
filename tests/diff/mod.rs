//! `diff`: against brute force on random puzzles, on pairs of files, and as a user runs it.

#[cfg(feature = "cli")]
mod command;
mod drawn;
mod pairs;
mod rewriting;

use clocksolve::{Change, Diff, Limits, PuzzleFile};

fn compare<'a>(old: &'a PuzzleFile, new: &'a PuzzleFile) -> Diff<'a> {
    Diff::new(old, new, &Limits::default())
}

fn names(changes: &[Change]) -> Vec<&str> {
    let mut names: Vec<&str> = changes.iter().map(|change| &*change.name).collect();
    names.sort_unstable();
    names
}
