//! Sums with a term for each tile, worked out for many lanes at once.
//!
//! An index into a database, a hash and a total of distances are all such sums. With a lane for each
//! move, they give the values of all children without making any of them.

use std::ops::Range;

use wide::u32x8;

use crate::algebra::ones;
use crate::budget::{Budget, Reservation, Stop};
use crate::engine::exhaustive::tiles::automaton::Edge;
use crate::engine::exhaustive::tiles::board::{Layout, Steps};

/// The lanes of one vector.
pub(super) const WIDTH: usize = 8;

/// Room for a lane for each move.
pub(super) type Scratch = [[u32; WIDTH]; Steps::CAPACITY / WIDTH];

/// Tiles that add the same at the same location.
pub(super) struct Term {
    pub tiles: Range<usize>,
    pub locations: Range<usize>,
}

pub(super) struct Sums {
    /// Each tile, and what to add to its location to get its row. The addition wraps.
    offsets: Vec<(u8, u32)>,
    /// For each vector of lanes, the rows of all terms.
    vectors: Vec<Vec<u32x8>>,
    _memory: Reservation,
}

impl Sums {
    /// `value` takes the index of a term, a location and a lane. Sums wrap.
    pub fn new(
        terms: &[Term],
        lanes: usize,
        value: &dyn Fn(usize, usize, usize) -> u32,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (mut offsets, mut rows) = (Vec::new(), Vec::new());
        for (index, term) in terms.iter().enumerate() {
            let offset = (rows.len() as u32).wrapping_sub(term.locations.start as u32);
            offsets.extend(term.tiles.clone().map(|tile| (tile as u8, offset)));
            rows.extend(term.locations.clone().map(|location| (index, location)));
        }
        let vector_count = lanes.div_ceil(WIDTH);
        let memory = budget.reserve(rows.len() * vector_count * size_of::<u32x8>())?;
        budget.spend((rows.len() * lanes / 4) as u64)?;
        let vector = |first: usize| {
            let in_lane = |term, location, lane| if lane < lanes { value(term, location, lane) } else { 0 };
            let row =
                |&(term, location): &(usize, usize)| std::array::from_fn(|lane| in_lane(term, location, first + lane));
            rows.iter().map(row).map(u32x8::from_array).collect()
        };
        Ok(Sums { offsets, vectors: (0..vector_count).map(|index| vector(index * WIDTH)).collect(), _memory: memory })
    }

    /// The sums in one vector of lanes.
    #[inline(always)]
    pub fn vector(&self, index: usize, state: &Layout) -> [u32; WIDTH] {
        let rows = &self.vectors[index][..];
        let mut sum = u32x8::ZERO;
        for &(tile, offset) in &self.offsets {
            sum += rows[offset.wrapping_add(state[usize::from(tile)].into()) as usize];
        }
        sum.to_array()
    }

    /// The sums in the lanes of some moves, and the ticks that they took. Other lanes may hold anything.
    #[inline(always)]
    pub fn after<'s>(&self, state: &Layout, moves: &[Edge], scratch: &'s mut Scratch) -> (&'s [u32], u64) {
        let mut ticks = 0;
        for index in ones(moves.iter().fold(0, |needed, edge| needed | 1 << (usize::from(edge.step) / WIDTH))) {
            scratch[index] = self.vector(index, state);
            ticks += self.ticks_per_vector();
        }
        (scratch.as_flattened(), ticks)
    }

    /// What one vector takes.
    #[inline(always)]
    pub fn ticks_per_vector(&self) -> u64 {
        2 + self.offsets.len() as u64
    }
}
