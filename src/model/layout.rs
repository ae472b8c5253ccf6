//! Where pictures put the clocks. It has no effect on the rules, or on how states are written.

/// Rows of clocks and gaps, each row centred on the others. Every clock has exactly one place.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// `None` is a gap.
    pub rows: Vec<Vec<Option<u32>>>,
}

impl Layout {
    /// The number of places in the widest row.
    pub fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// Each clock, with its row and its distance from the left in half places.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        let width = self.width();
        self.rows.iter().enumerate().flat_map(move |(row, places)| {
            let indent = width - places.len();
            let place =
                move |(column, clock): (usize, &Option<u32>)| Some(((*clock)? as usize, row, indent + 2 * column));
            places.iter().enumerate().filter_map(place)
        })
    }
}
