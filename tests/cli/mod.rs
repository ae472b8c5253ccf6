//! Tests of the command line, run as a user would.

mod batch;
mod check;
#[cfg(unix)]
mod docs;
mod errors;
#[cfg(unix)]
mod escapes;
mod explain;
mod export;
mod helpers;
mod levels;
mod lints;
mod rules;
mod scripts;
mod solve;
#[cfg(target_os = "linux")]
mod streams;

use std::path::PathBuf;

use crate::support::binary::{BINARY, Folder, Run, run, run_in, run_with, spawn};
use crate::support::in_project;

/// Names that break out of any markup that doesn't escape them.
const AWKWARD_NAMES: &str = include_str!("awkward-names.toml");

fn files_in(folder: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> = in_project(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

/// Lights Out with every lamp lit.
fn lit_board(side: usize) -> String {
    format!("modulus = 2\nstart = 1\n[grid]\nrows = {side}\ncolumns = {side}\n")
}
