//! Rows of one width, numbered in the order in which they are first met.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::budget::{Budget, Reservation, Stop};
use crate::model::Move;

/// Copying so many numbers counts as one more press. Otherwise the time and the memory of a fixed
/// amount of work would grow with the width of a row.
pub(crate) const NUMBERS_PER_UNIT: usize = 64;
const FREE: u32 = u32::MAX;

pub(crate) struct RowTable {
    width: usize,
    rows: Vec<u32>,
    /// Open addressing over the numbers of rows. Its length is a power of two.
    slots: Vec<u32>,
    /// What the caller keeps for each row, beside the row itself.
    bytes_per_row: usize,
    memory: Reservation,
}

impl RowTable {
    pub fn new(width: usize, bytes_per_row: usize, budget: &Budget) -> Self {
        RowTable { width, rows: Vec::new(), slots: Vec::new(), bytes_per_row, memory: budget.empty_reservation() }
    }

    pub fn row(&self, number: usize) -> &[u32] {
        &self.rows[number * self.width..][..self.width]
    }

    /// The row's number, and whether it is new.
    #[inline]
    pub fn insert(&mut self, row: &[u32]) -> Result<(usize, bool), Stop> {
        let count = self.rows.len() / self.width;
        if 2 * count >= self.slots.len() {
            self.grow(count)?;
        }
        let slot = self.slot_of(row);
        if self.slots[slot] != FREE {
            return Ok((self.slots[slot] as usize, false));
        }
        self.slots[slot] = count as u32;
        self.rows.extend_from_slice(row);
        Ok((count, true))
    }

    /// The slot that holds `row`, or else the free one where it belongs.
    #[inline]
    fn slot_of(&self, row: &[u32]) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = FxBuildHasher.hash_one(row) as usize & mask;
        while self.slots[slot] != FREE && self.row(self.slots[slot] as usize) != row {
            slot = (slot + 1) & mask;
        }
        slot
    }

    /// Makes room for twice as many rows.
    fn grow(&mut self, count: usize) -> Result<(), Stop> {
        let room = (2 * count).max(4);
        if room >= 1 << 30 {
            return Err(Stop::Memory);
        }
        self.memory.cover(room.saturating_mul(4 * self.width + 12 + self.bytes_per_row))?;
        self.slots = vec![FREE; 2 * room];
        for number in 0..count {
            let slot = self.slot_of(self.row(number));
            self.slots[slot] = number as u32;
        }
        Ok(())
    }
}

/// The moves that lead to a row, given the row and the move that each came from.
pub(crate) fn path_to(row: usize, came_from: impl Fn(usize) -> Option<(usize, Move)>) -> Vec<Move> {
    let ways = std::iter::successors(came_from(row), |&(parent, _)| came_from(parent));
    let mut moves: Vec<Move> = ways.map(|(_, step)| step).collect();
    moves.reverse();
    moves
}
