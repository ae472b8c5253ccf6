//! What `analyze` prints.

mod dead_ends;
mod histogram;
pub mod json;
mod screen;
pub mod text;

use super::Challenge;
use crate::analysis::{Analysis, DeadEnds, Effort};
use crate::model::Puzzle;

/// All that `analyze` found out about a puzzle.
pub struct Findings<'a> {
    pub puzzle: &'a Puzzle,
    pub effort: Effort,
    pub analysis: &'a Analysis,
    /// The starts from which dead ends were sought.
    pub starts: &'a [Challenge],
    pub dead_ends: &'a DeadEnds,
}
