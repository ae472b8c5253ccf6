//! Whether two rules mean the same, with the evidence.

pub(super) enum Verdict {
    Same,
    Differs(Option<Example>),
    /// They are written differently, but no state was found that tells them apart.
    Unknown,
}

/// A state that tells two rules apart, in the numbers of the frame.
pub(super) struct Example {
    /// The clocks that have a say, and their positions.
    pub state: Vec<(usize, u32)>,
    pub is_backwards: bool,
    pub results: [Seen; 2],
}

/// What comes of a rule in one state.
#[derive(PartialEq)]
pub(super) enum Seen {
    Holds(bool),
    Refused,
    Failure,
    /// The clocks that a press changes, and their new positions.
    Changes(Vec<(usize, u32)>),
}
