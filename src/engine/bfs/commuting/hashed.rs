//! Two layouts of a hash table from nodes to labels, in zeroed memory. Label 0 marks a free place.
//!
//! They are our own so that many places can be fetched at once. A sweep spends most of its time
//! waiting for memory otherwise.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

/// Where the search among `places` begins. It rises with the hash, so a table is copied into a
/// larger one from front to back.
#[inline(always)]
pub(super) fn home(places: usize, key: impl Hash) -> usize {
    let hash = FxBuildHasher.hash_one(key).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((u128::from(hash) * places as u128) >> 64) as usize
}

/// For any node: a slot is a label and then the node's words. Returns the first cell of the slot
/// that holds `words`, or else of the free one where they belong.
#[inline(always)]
pub(super) fn find_slot(cells: &[u32], slots: usize, words: &[u32]) -> usize {
    let width = 1 + words.len();
    let mut at = home(slots, words) * width;
    while cells[at] != 0 && cells[at + 1..][..words.len()] != *words {
        at = if at + width == slots * width { 0 } else { at + width };
    }
    at
}

pub(super) const WAYS: usize = 12;

/// For nodes of one word and labels of one byte: a cache line of them. That takes half the memory
/// of slots, and a search within it has no branch to mispredict.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Bucket {
    pub words: [u32; WAYS],
    pub labels: [u8; WAYS],
    pub filled: u32,
}

/// The bucket and the way that hold `word`, or else the free one where it belongs.
#[inline(always)]
pub(super) fn find_way(buckets: &[Bucket], count: usize, word: u32) -> (usize, usize) {
    let mut at = home(count, word);
    loop {
        let bucket = &buckets[at];
        let matches = (0..WAYS).fold(0, |matches, way| matches | u32::from(bucket.words[way] == word) << way);
        let way = (matches | 1 << bucket.filled).trailing_zeros() as usize;
        if way < WAYS {
            return (at, way);
        }
        at = if at + 1 == count { 0 } else { at + 1 };
    }
}
