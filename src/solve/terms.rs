//! What the race, group theory and the cross-checks all work from.

use super::answer::Engine;
use super::contenders::Contender;
use super::engines::Engines;
use super::findings::Question;
use crate::budget::Budget;
use crate::model::Outcome;
use crate::problem::Ordered;

/// The terms of a race. They are fixed before its first turn, so nothing that a turn changes can upset it.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub engines: &'a Engines,
    pub budget: &'a Budget,
    pub question: Question<'a>,
    pub contenders: &'static [Contender],
    /// The engine that lists cheapest solutions, and how many.
    pub listing: Option<(Engine, usize)>,
    /// The problem, if some solution is looked for between the turns. Even an engine with no rival then has turns.
    pub scouted: Option<&'a Ordered>,
    /// Tells whether an unproved outcome will do, once [`BRIEF_WORK`](crate::tuning::BRIEF_WORK) is spent. Without it none does.
    pub is_enough: Option<&'a dyn Fn(&Outcome) -> bool>,
}
