//! Validated plain data: puzzles, states and answers. Nothing here reads, searches or prints.

mod builder;
mod clocks;
mod group;
mod outcome;
mod puzzle;
mod rule;
mod state;
mod switches;
mod view;

pub use builder::{PuzzleBuilder, SwitchBuilder};
pub(crate) use clocks::{Board, ClockFault, Clocks, FaceList, MAX_COUNT, is_separator, name_fault};
pub(crate) use group::{GROUP, GroupCounts, GroupStarts, set_side_by_side};
pub use outcome::{Certificate, Move, Outcome, Solution, Unproved};
pub use puzzle::Puzzle;
pub(crate) use rule::Rule;
pub use rule::{Overflow, Turn};
pub(crate) use state::Goal;
pub use state::{State, Target};
pub(crate) use switches::{MAX_WIRES, SwitchFault, Switches, too_many};
pub use view::{Clock, Switch};
