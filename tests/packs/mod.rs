//! Making, shipping and guarding packs of levels, as a designer would.

mod append;
mod brute_force;
mod data;
mod export;
mod generate;
mod reports;
mod sheet;
mod spreadsheet;
mod streams;
mod tables;
mod update;

use serde_json::Value;

use crate::support::binary::{Folder, Run, run, run_with, spawn, spawn_in};

/// Lights Out on three rows of three. Every start has just one solution.
const BOARD: &str = "modulus = 2\n[grid]\nrows = 3\ncolumns = 3\n";

/// One field of each item of a JSON array.
fn each(items: &Value, field: &str) -> Value {
    items.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}
