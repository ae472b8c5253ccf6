//! A puzzle and its target, lowered to the kind of problem that they pose.
//!
//! Engines see only this. Each matches [`Problem`] in full, so a new kind doesn't compile until
//! every engine has said whether it takes it. The replay in `verify` never looks here.

mod commuting;
mod computed;
mod diagram;
mod difference;
mod forest;
mod lower;
mod ordered;
mod rules;
pub(crate) mod tiles;

use std::sync::Arc;

use crate::model::{Goal, Order, Puzzle, Target};
pub(crate) use commuting::{Aim, Commuting};
pub(crate) use computed::Computed;
pub(crate) use diagram::Diagram;
pub(crate) use lower::Expander;
pub(crate) use ordered::{Action, Finish, Ordered, Step};
pub(crate) use rules::{Condition, Effect, Part, Test};

/// Cheap to clone.
#[derive(Clone, Debug)]
pub(crate) enum Problem {
    /// Presses commute, and the target fixes some clocks or is `"same"`: a linear system.
    Commuting(Commuting),
    /// Presses commute, and the target offers a choice of patterns or of faces. A search may follow
    /// sequences, since their net counts do as well.
    Choice(Arc<Ordered>),
    /// A press always adds the same steps, but blocking, `if`, `avoid` or `uses` may forbid it. So the net
    /// counts of a solution still solve a linear system.
    Additive(Arc<Ordered>),
    /// What a press does depends on the state.
    Stateful(Arc<Ordered>),
}

impl Problem {
    /// `target` must have passed [`Puzzle::check_target`].
    pub fn new(puzzle: &Puzzle, target: &Target) -> Self {
        match (puzzle.order(), target.goal()) {
            (Order::Irrelevant, Goal::Positions(positions)) => {
                Problem::Commuting(Commuting::new(puzzle, Aim::Positions(Arc::clone(positions))))
            }
            (Order::Irrelevant, Goal::Same) => Problem::Commuting(Commuting::new(puzzle, Aim::Same)),
            (Order::Irrelevant, Goal::Patterns(_) | Goal::Formulas(_)) => {
                Problem::Choice(Arc::new(Ordered::new(puzzle, target)))
            }
            (
                Order::Unreduced | Order::Matters,
                Goal::Positions(_) | Goal::Same | Goal::Patterns(_) | Goal::Formulas(_),
            ) => {
                let ordered = Arc::new(Ordered::new(puzzle, target));
                match ordered.stateful_key() {
                    None => Problem::Additive(ordered),
                    Some(_) => Problem::Stateful(ordered),
                }
            }
        }
    }

    /// `None` for a linear system.
    pub fn ordered(&self) -> Option<&Ordered> {
        match self {
            Problem::Commuting(_) => None,
            Problem::Choice(ordered) | Problem::Additive(ordered) | Problem::Stateful(ordered) => Some(ordered),
        }
    }
}
