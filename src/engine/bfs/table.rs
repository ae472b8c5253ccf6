//! The nodes that a sweep has seen, each with a label.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::packing::Words;
use super::space::Space;
use crate::budget::{Budget, Reservation, Stop};

/// It starts as a hash table, and turns into a byte per possible node once that is about as small.
pub(super) struct Table<W> {
    hashed: FxHashMap<W, u32>,
    direct: Vec<u8>,
    /// The length that `direct` would have, if labels fit a byte and nodes a word.
    direct_length: Option<usize>,
    entry_bytes: usize,
    memory: Reservation,
}

impl<W: Words> Table<W> {
    pub fn new(space: &Space<W>, budget: &Budget) -> Self {
        let bits = space.shape.packing.bits();
        let fits = space.shape.packing.words == 1 && bits <= 30 && space.forwards.len() < 250;
        Table {
            hashed: FxHashMap::default(),
            direct: Vec::new(),
            direct_length: fits.then(|| 1 << bits),
            entry_bytes: space.node_bytes() + 6,
            memory: budget.empty_reservation(),
        }
    }

    /// Must come before up to `more` insertions.
    pub fn make_room(&mut self, more: usize) -> Result<(), Stop> {
        let needed = self.hashed.len() + more;
        if !self.direct.is_empty() || needed <= self.hashed.capacity() {
            return Ok(());
        }
        // While a table doubles, the old and the new one both exist.
        let hashed_bytes = 3 * needed * self.entry_bytes;
        match self.direct_length.filter(|&length| length <= 8 * hashed_bytes) {
            Some(length) if self.memory.grow(length).is_ok() => {
                self.direct = vec![0; length];
                for (node, label) in std::mem::take(&mut self.hashed) {
                    self.direct[node.as_ref()[0] as usize] = label as u8;
                }
            }
            _ if needed >= i32::MAX as usize => return Err(Stop::Memory),
            _ => {
                self.memory.cover(hashed_bytes)?;
                self.hashed.reserve(more);
            }
        }
        Ok(())
    }

    /// Gives `node` a label above zero, unless it has one. Returns whether it was new.
    #[inline(always)]
    pub fn insert(&mut self, node: &W, label: u32) -> bool {
        if let Some(slot) = self.direct.get_mut(node.as_ref()[0] as usize) {
            let is_new = *slot == 0;
            *slot = if is_new { label as u8 } else { *slot };
            return is_new;
        }
        match self.hashed.entry(node.clone()) {
            Entry::Vacant(slot) => *slot.insert(label) == label,
            Entry::Occupied(_) => false,
        }
    }

    #[inline]
    pub fn get(&self, node: &W) -> Option<u32> {
        match self.direct.get(node.as_ref()[0] as usize) {
            Some(&label) => (label != 0).then_some(label.into()),
            None => self.hashed.get(node).copied(),
        }
    }
}
