//! What `analyze` prints.

mod dead_ends;
mod histogram;
pub mod json;
mod screen;
pub mod text;

use crate::Challenge;
use crate::analysis::{Analysis, DeadEnds, Effort};
use crate::model::Puzzle;

/// All that `analyze` found out about a puzzle.
pub struct Findings<'a> {
    /// The puzzle.
    pub puzzle: &'a Puzzle,
    /// The effort that the rest was found with.
    pub effort: Effort,
    /// What holds for all starts.
    pub analysis: &'a Analysis,
    /// The starts from which dead ends were sought.
    pub starts: &'a [Challenge],
    /// What [`DeadEnds::find`] gave for those starts.
    pub dead_ends: &'a DeadEnds,
}
