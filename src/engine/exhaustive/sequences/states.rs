//! A set of packed states, numbered in the order in which they came.

use crate::budget::{Budget, Reservation, Stop};
use crate::platform::Pages;

/// Half of a hash. It chooses a state's slot, and is kept there to save most comparisons.
#[inline(always)]
pub(super) fn tag(state: &[u64]) -> u32 {
    let mut hash = 0x243f_6a88_85a3_08d3;
    for word in state {
        let product = u128::from(hash ^ word) * 0xa076_1d64_78bd_642f;
        hash = (product >> 64) as u64 ^ product as u64;
    }
    (hash.wrapping_mul(0xe703_7ed1_a0b4_28db) >> 32) as u32
}

pub(super) struct States {
    width: usize,
    words: Vec<u64>,
    count: u32,
    /// Open addressing. A slot is 0, or a state's tag above its number plus one.
    slots: Pages,
    slot_bits: u32,
    /// What the owner keeps for each state, which is claimed here too.
    extra_bytes: usize,
    memory: Reservation,
}

impl States {
    pub fn new(width: usize, extra_bytes: usize, budget: &Budget) -> Result<Self, Stop> {
        let memory = budget.empty_reservation();
        let mut states =
            States { width, words: Vec::new(), count: 0, slots: Pages::default(), slot_bits: 0, extra_bytes, memory };
        states.resize(if width <= 16 { 6 } else { 2 })?;
        Ok(states)
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> &[u64] {
        &self.words[number as usize * self.width..][..self.width]
    }

    #[inline(always)]
    fn home(&self, tag: u32) -> usize {
        (tag >> (32 - self.slot_bits)) as usize
    }

    /// Brings the slots of some tags into the cache. The loads are independent, so they overlap.
    #[inline]
    pub fn prefetch(&self, tags: impl Iterator<Item = u32>) {
        let slots = self.slots.cells::<u64>();
        std::hint::black_box(tags.fold(0, |sum, tag| sum ^ slots[self.home(tag)]));
    }

    /// The state's number, or else the free slot where it belongs.
    #[inline(always)]
    fn probe(&self, state: &[u64], tag: u32) -> Result<u32, usize> {
        let slots = self.slots.cells::<u64>();
        let mut at = self.home(tag);
        while slots[at] != 0 {
            let number = slots[at] as u32 - 1;
            if (slots[at] >> 32) as u32 == tag && self.get(number).iter().eq(state) {
                return Ok(number);
            }
            at = (at + 1) & ((1 << self.slot_bits) - 1);
        }
        Err(at)
    }

    #[inline(always)]
    pub fn find(&self, state: &[u64], tag: u32) -> Option<u32> {
        self.probe(state, tag).ok()
    }

    /// The state's number. A new state gets the count of those before it.
    #[inline(always)]
    pub fn insert(&mut self, state: &[u64], tag: u32) -> Result<u32, Stop> {
        if self.count >= 1 << (self.slot_bits - 1) {
            self.resize(self.slot_bits + 1)?;
        }
        Ok(self.probe(state, tag).unwrap_or_else(|free| {
            self.words.extend(state.iter().copied());
            self.count += 1;
            self.slots.cells_mut::<u64>()[free] = u64::from(tag) << 32 | u64::from(self.count);
            self.count - 1
        }))
    }

    /// The slots are at most half full.
    #[cold]
    fn resize(&mut self, slot_bits: u32) -> Result<(), Stop> {
        let room = 1_usize << (slot_bits - 1);
        let bytes = room.checked_mul(24 + 8 * self.width + self.extra_bytes).filter(|_| slot_bits < 32);
        self.memory.cover(bytes.ok_or(Stop::Memory)?)?;
        self.words.try_reserve_exact(room * self.width - self.words.len()).or(Err(Stop::Memory))?;
        let old = std::mem::replace(&mut self.slots, Pages::new(16 * room).ok_or(Stop::Memory)?);
        self.slot_bits = slot_bits;
        let slots = self.slots.cells_mut::<u64>();
        for &slot in old.cells::<u64>().iter().filter(|&&slot| slot != 0) {
            let mut at = (slot >> (64 - slot_bits)) as usize;
            while slots[at] != 0 {
                at = (at + 1) & (2 * room - 1);
            }
            slots[at] = slot;
        }
        Ok(())
    }
}
