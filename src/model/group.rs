//! What the linear engine claims of several starts at once, for the replay to check.

/// How many starts a group has. Each has one lane in the arrays here.
pub(crate) const GROUP: usize = 64;

pub(crate) struct GroupClaims {
    /// The index of an invariant that a start breaks; or else one past the last.
    pub broken: [u16; GROUP],
    /// For each switch, its count in a cheapest solution.
    pub counts: Vec<[i8; GROUP]>,
    /// [`GroupClaims::OVER_CAPS`] where the caps allow no solution.
    pub costs: [u32; GROUP],
}

impl GroupClaims {
    pub const OVER_CAPS: u32 = u32::MAX;
}

impl Default for GroupClaims {
    fn default() -> Self {
        GroupClaims { broken: [0; GROUP], counts: Vec::new(), costs: [0; GROUP] }
    }
}
