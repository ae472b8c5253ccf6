//! `analyze` under every rule, its worst case by an integer program, and what the command prints.

mod command;
mod rules;
mod worst_case;

use crate::support::{analyse, parse};

/// Lights Out, with further top-level keys.
fn board(side: usize, keys: &str) -> String {
    format!("modulus = 2\n{keys}\n[grid]\nrows = {side}\ncolumns = {side}\n")
}
