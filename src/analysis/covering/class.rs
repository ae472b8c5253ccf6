//! What both methods work on, and what they find.

/// Switches that every quiet pattern presses alike, and that have one price.
pub(super) struct Class {
    /// Within the block.
    pub columns: Vec<usize>,
    pub price: i64,
    /// Bit `g` says whether generator `g` presses them.
    pub signature: usize,
}

impl Class {
    pub fn total_price(&self) -> i64 {
        self.price * self.columns.len() as i64
    }

    /// Whether the sum of the generators whose bits are set in `pattern` presses it.
    pub fn is_in(&self, pattern: usize) -> bool {
        (self.signature & pattern).count_ones() % 2 == 1
    }
}

/// A hardest start, by one of its solutions.
pub(super) struct Hardest {
    /// How many switches of each class are pressed.
    pub counts: Vec<i64>,
    pub least_cost: u64,
}
