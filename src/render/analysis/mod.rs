//! What `analyze` prints.

mod chances;
mod dead_ends;
mod histogram;
pub mod json;
pub(super) mod screen;
pub mod text;

use crate::Challenge;
use crate::analysis::{Analysis, Chance, DeadEnds, Effort};
use crate::budget::Stop;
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
    /// A number of presses, and what [`Chance::of_random_play`] gave for it and those starts.
    pub random_play: Option<(u64, &'a [Result<Chance, Stop>])>,
}
