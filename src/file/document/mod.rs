//! The values of a TOML or JSON text, each with its place. It knows nothing of puzzles.

mod json;
mod skim;
mod syntax;
mod toml;
mod tree;

pub(super) use tree::{Document, Kind, Spot};
