//! A hash table from nodes to costs, in shards that threads can fill side by side.
//!
//! It is our own so that many slots can be fetched at once. A sweep spends most of its time waiting
//! for memory otherwise.

use super::layout::Node;
use crate::budget::{Budget, Reservation, Stop};
use crate::platform::Pages;

const SHARD_BITS: u32 = 4;
pub(super) const SHARDS: usize = 1 << SHARD_BITS;
/// How many slots are fetched together.
const BATCH: usize = 32;
/// A shard with fewer cells grows fourfold, since copying costs more than the memory.
const SMALL_SHARD: usize = 1 << 17;

#[inline(always)]
fn hash(words: &[u64]) -> u64 {
    words.iter().fold(0, |hash: u64, &word| {
        let mixed = (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
    })
}

#[inline(always)]
pub(super) fn shard_of<N: Node>(node: &N) -> usize {
    (hash(node.as_ref()) >> (u64::BITS - SHARD_BITS)) as usize
}

/// The first cell of the slot where the search for `words` begins. It rises with the hash, so a
/// shard is copied into a larger one from front to back.
#[inline(always)]
fn home(slots: usize, words: &[u64]) -> usize {
    let slot = (u128::from(hash(words) << SHARD_BITS) * slots as u128) >> u64::BITS;
    slot as usize * (1 + words.len())
}

/// The first cell of the slot that holds `words`, or else of the free one where they belong.
#[inline(always)]
fn find(cells: &[u64], slots: usize, words: &[u64]) -> usize {
    let width = 1 + words.len();
    let mut at = home(slots, words);
    while cells[at] != 0 && cells[at + 1..][..words.len()] != *words {
        at = if at + width == slots * width { 0 } else { at + width };
    }
    at
}

/// A slot is the cost plus one, so that 0 marks it as free, and then the node's words.
pub(super) struct Shard {
    pages: Pages,
    slots: usize,
    pub filled: usize,
    memory: Reservation,
}

impl Shard {
    #[inline(always)]
    fn get<N: Node>(&self, node: &N) -> Option<u64> {
        if self.slots == 0 {
            return None;
        }
        let cells = self.pages.cells::<u64>();
        cells[find(cells, self.slots, node.as_ref())].checked_sub(1)
    }

    /// Loads the first cell of a node's home. Such loads don't depend on each other, so their waits
    /// overlap.
    #[inline(always)]
    fn touch<N: Node>(&self, node: &N) -> u64 {
        self.pages.cells::<u64>().get(home(self.slots, node.as_ref())).copied().unwrap_or(0)
    }

    /// Enters a cost, and tells whether it is the node's least so far.
    #[inline(always)]
    fn lower<N: Node>(&mut self, node: &N, cost: u64) -> Result<bool, Stop> {
        if self.filled >= self.slots / 8 * 5 {
            self.grow(node.as_ref().len())?;
        }
        let (cells, words) = (self.pages.cells_mut::<u64>(), node.as_ref());
        let at = find(cells, self.slots, words);
        // A free slot wraps round to the highest cost.
        let is_lower = cost < cells[at].wrapping_sub(1);
        if is_lower {
            self.filled += usize::from(cells[at] == 0);
            cells[at] = cost + 1;
            cells[at + 1..][..words.len()].copy_from_slice(words);
        }
        Ok(is_lower)
    }

    /// Enters `found`, all of this shard, and appends to `lowered` those that were news.
    pub fn lower_all<N: Node>(&mut self, found: &[(N, u64)], lowered: &mut Vec<(N, u64)>) -> Result<(), Stop> {
        for batch in found.chunks(BATCH) {
            std::hint::black_box(batch.iter().fold(0, |any, (node, _)| any | self.touch(node)));
            for entry in batch {
                if self.lower(&entry.0, entry.1)? {
                    lowered.push(entry.clone());
                }
            }
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, words: usize) -> Result<(), Stop> {
        let width = 1 + words;
        let slots = (self.slots * if self.slots * width < SMALL_SHARD { 4 } else { 2 }).max(8);
        let bytes = slots.checked_mul(8 * width).ok_or(Stop::Memory)?;
        // The old slots live on for a moment, but only in the few shards that grow at once.
        self.memory.cover(bytes.saturating_add(bytes / 8))?;
        let old = std::mem::replace(&mut self.pages, Pages::new(bytes).ok_or(Stop::Memory)?);
        let cells = self.pages.cells_mut::<u64>();
        for slot in old.cells::<u64>().chunks_exact(width).filter(|slot| slot[0] != 0) {
            let mut at = home(slots, &slot[1..]);
            while cells[at] != 0 {
                at = if at + width == slots * width { 0 } else { at + width };
            }
            cells[at..].iter_mut().zip(slot).for_each(|(cell, word)| *cell = *word);
        }
        self.slots = slots;
        Ok(())
    }
}

pub(super) struct ShardedTable {
    pub shards: [Shard; SHARDS],
}

impl ShardedTable {
    pub fn new(budget: &Budget) -> Self {
        let shard = |_| Shard { pages: Pages::default(), slots: 0, filled: 0, memory: budget.empty_reservation() };
        ShardedTable { shards: std::array::from_fn(shard) }
    }

    #[inline]
    pub fn get<N: Node>(&self, node: &N) -> Option<u64> {
        self.shards[shard_of(node)].get(node)
    }

    /// Brings the slots of `nodes` into the cache.
    #[inline]
    pub fn fetch<'n, N: Node>(&self, nodes: impl Iterator<Item = &'n N>) {
        std::hint::black_box(nodes.fold(0, |any, node| any | self.shards[shard_of(node)].touch(node)));
    }

    /// As [`Shard::lower_all`], for nodes of any shard.
    pub fn lower_all<N: Node>(&mut self, found: &[(N, u64)], lowered: &mut Vec<(N, u64)>) -> Result<(), Stop> {
        for batch in found.chunks(BATCH) {
            self.fetch(batch.iter().map(|(node, _)| node));
            for entry in batch {
                if self.shards[shard_of(&entry.0)].lower(&entry.0, entry.1)? {
                    lowered.push(entry.clone());
                }
            }
        }
        Ok(())
    }
}
