//! The graph of switches and the clocks they turn.

mod dot;
mod parts;
mod states_dot;
mod wiring_dot;

use crate::model::Puzzle;
pub(crate) use parts::{Parts, group_by_root};

/// Whether a press does nothing but add the switch's own steps.
pub(crate) fn only_adds_steps(puzzle: &Puzzle, switch: usize) -> bool {
    let behaviour = puzzle.behaviour(switch);
    behaviour.effects.is_empty() && behaviour.also.is_empty()
}
