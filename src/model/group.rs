//! Several starts side by side, and their solutions, as a batch hands them to the engine and then
//! to the replay.

/// How many starts a group has.
pub(crate) const GROUP: usize = 32;

/// By clock, and then by start.
pub(crate) type GroupStarts = [[u32; GROUP]];

/// Puts up to [`GROUP`] states, given one after another, side by side.
pub(crate) fn set_side_by_side(starts: &[u32], group: &mut GroupStarts) {
    for (lane, start) in (0..GROUP).zip(starts.chunks_exact(group.len())) {
        for (lanes, &position) in group.iter_mut().zip(start) {
            lanes[lane] = position;
        }
    }
}

#[derive(Default)]
pub(crate) struct GroupCounts {
    /// By switch, and then by start.
    pub counts: Vec<[i32; GROUP]>,
    pub costs: [u64; GROUP],
}
