//! Solutions of several starts side by side, as a batch hands them from the engine to the replay.

/// How many starts a group has.
pub(crate) const GROUP: usize = 32;

#[derive(Default)]
pub(crate) struct GroupCounts {
    /// By switch, and then by start.
    pub counts: Vec<[i32; GROUP]>,
    pub costs: [u64; GROUP],
}
