//! What release 1 (commit 3b834be) promised: its files, its commands and its API.
//!
//! This folder passes unchanged on that commit, and must on every later one. So it leaves out all
//! that may differ between releases: wording, which engines took part, and the choice among ties.

mod api;
mod commands;
mod files;

use std::path::{Path, PathBuf};

fn here() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release_1")
}

fn text_of(file: &str) -> String {
    std::fs::read_to_string(here().join(file)).unwrap()
}
