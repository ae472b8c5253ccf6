//! Where the clocks stand, and where they should.

use std::sync::Arc;

/// The position of every clock.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct State(Vec<u32>);

impl State {
    /// A state from positions, one per clock. It is held to a puzzle when it is used.
    pub fn new(positions: impl IntoIterator<Item = u32>) -> Self {
        State(positions.into_iter().collect())
    }

    /// The position of each clock.
    pub fn positions(&self) -> &[u32] {
        &self.0
    }
}

/// The states that count as solved. Cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target(Goal);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// `None` leaves a clock free.
    Positions(Arc<[Option<u32>]>),
    Same,
}

impl Target {
    /// A position for each clock. Give `Option`s to leave some clocks free.
    pub fn new<P: Into<Option<u32>>>(positions: impl IntoIterator<Item = P>) -> Self {
        Target(Goal::Positions(positions.into_iter().map(P::into).collect()))
    }

    /// All clocks alike, on any face.
    pub fn same() -> Self {
        Target(Goal::Same)
    }

    /// The position of each clock, `None` where it is free; or nothing, for [`Target::same`].
    pub fn positions(&self) -> Option<&[Option<u32>]> {
        match &self.0 {
            Goal::Positions(positions) => Some(positions),
            Goal::Same => None,
        }
    }

    pub(crate) fn goal(&self) -> &Goal {
        &self.0
    }

    pub(crate) fn leaves_free(&self, clock: usize) -> bool {
        self.positions().is_some_and(|positions| positions[clock].is_none())
    }

    /// The position that a clock must take; 0 where there is a choice.
    #[inline]
    pub(crate) fn position_or_zero(&self, clock: usize) -> u32 {
        self.positions().and_then(|positions| positions[clock]).unwrap_or(0)
    }

    /// Whether two targets of one puzzle constrain the same clocks in the same way. With wrapping,
    /// an engine's preparation depends on no more than that.
    pub(crate) fn has_shape_of(&self, other: &Target) -> bool {
        match (&self.0, &other.0) {
            (Goal::Positions(ours), Goal::Positions(theirs)) => {
                Arc::ptr_eq(ours, theirs) || ours.iter().zip(theirs.iter()).all(|(a, b)| a.is_some() == b.is_some())
            }
            (ours, theirs) => ours == theirs,
        }
    }
}
