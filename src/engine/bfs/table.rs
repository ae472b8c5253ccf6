//! The nodes that a sweep has seen, each with a label above zero.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::packing::Words;
use super::pages::Pages;
use super::space::Space;
use crate::budget::{Budget, Reservation, Stop};

/// It starts as a hash table, and turns into a byte per possible node once that is about as small.
///
/// The hash table is our own so that it can fetch many slots at once. A sweep spends most of its
/// time waiting for memory otherwise.
pub(super) struct Table<W> {
    /// While hashed, by open addressing: a slot is a label and then a node's words.
    pages: Pages,
    slots: usize,
    filled: usize,
    /// No sweep from one node sees more than this.
    most_nodes: usize,
    is_direct: bool,
    /// The number of possible nodes, if labels fit a byte and nodes a word.
    direct_length: Option<usize>,
    blank: W,
    memory: Reservation,
}

/// Where the search for a node's slot begins. It rises with the hash, so a table is copied into a
/// larger one from front to back.
#[inline(always)]
fn home<W: Words>(slots: usize, node: &W) -> usize {
    let hash = FxBuildHasher.hash_one(node).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((u128::from(hash) * slots as u128) >> 64) as usize * (1 + node.as_ref().len())
}

/// The slot that holds `node`, or else the empty one where it belongs.
#[inline(always)]
fn find<W: Words>(cells: &[u32], slots: usize, node: &W) -> usize {
    let (mut at, words) = (home(slots, node), node.as_ref());
    while cells[at] != 0 && cells[at + 1..][..words.len()] != *words {
        at += 1 + words.len();
        at = if at == slots * (1 + words.len()) { 0 } else { at };
    }
    at
}

impl<W: Words> Table<W> {
    pub fn new(space: &Space<W>, budget: &Budget) -> Self {
        let packing = &space.shape.packing;
        let fits = packing.words == 1 && packing.bits() <= 30 && space.forwards.len() < 250;
        Table {
            pages: Pages::Few(Vec::new()),
            slots: 0,
            filled: 0,
            most_nodes: space.shape.most_nodes as usize,
            is_direct: false,
            direct_length: fits.then(|| 1 << packing.bits()),
            blank: W::zeros(packing.words),
            memory: budget.empty_reservation(),
        }
    }

    /// Gives `label` to each of `nodes` that has none, and drops the others from the list.
    pub fn keep_new(&mut self, nodes: &mut Vec<W>, label: u32) -> Result<(), Stop> {
        self.make_room(nodes.len())?;
        // Touch every slot first. No load depends on another, so their waits overlap.
        std::hint::black_box(if self.is_direct {
            let labels = self.pages.cells::<u8>();
            nodes.iter().fold(0, |any, node| any | u32::from(labels[node.as_ref()[0] as usize]))
        } else {
            let cells = self.pages.cells::<u32>();
            nodes.iter().fold(0, |any, node| any | cells[home(self.slots, node)])
        });
        let mut kept = 0;
        for index in 0..nodes.len() {
            let is_new = self.insert(&nodes[index], label);
            nodes.swap(kept, index);
            kept += usize::from(is_new);
        }
        nodes.truncate(kept);
        Ok(())
    }

    fn make_room(&mut self, more: usize) -> Result<(), Stop> {
        let needed = self.filled + more;
        if self.is_direct || needed < self.slots / 4 * 3 {
            return Ok(());
        }
        // Near the size of the whole graph, grow to just that.
        let is_nearly_whole = (needed / 2..needed * 6).contains(&self.most_nodes);
        let slots = if is_nearly_whole { 2 * self.most_nodes.max(needed) } else { 3 * needed } + 16;
        let width = 1 + self.blank.as_ref().len();
        // While the table grows, the old and the new one both exist.
        let hashed_bytes = 4 * width * (self.slots + slots);
        let bytes = match self.direct_length.filter(|&length| length <= 8 * hashed_bytes) {
            Some(length) if self.memory.grow(length).is_ok() => {
                self.is_direct = true;
                length
            }
            _ if needed >= i32::MAX as usize => return Err(Stop::Memory),
            _ => self.memory.cover(hashed_bytes).map(|()| 4 * width * slots)?,
        };
        let old = std::mem::replace(&mut self.pages, Pages::new(bytes)?);
        (self.slots, self.filled) = (slots, 0);
        let mut node = self.blank.clone();
        for slot in old.cells::<u32>().chunks_exact(width).filter(|slot| slot[0] != 0) {
            node.as_mut().copy_from_slice(&slot[1..]);
            self.insert(&node, slot[0]);
        }
        Ok(())
    }

    /// Returns whether the node was new.
    #[inline(always)]
    fn insert(&mut self, node: &W, label: u32) -> bool {
        let words = node.as_ref();
        if self.is_direct {
            let slot = &mut self.pages.cells_mut::<u8>()[words[0] as usize];
            let is_new = *slot == 0;
            *slot = if is_new { label as u8 } else { *slot };
            return is_new;
        }
        let cells = self.pages.cells_mut();
        let at = find(cells, self.slots, node);
        let is_new = cells[at] == 0;
        cells[at] = if is_new { label } else { cells[at] };
        cells[at + 1..][..words.len()].copy_from_slice(words);
        self.filled += usize::from(is_new);
        is_new
    }

    #[inline(always)]
    pub fn get(&self, node: &W) -> Option<u32> {
        let label = if self.is_direct {
            self.pages.cells::<u8>()[node.as_ref()[0] as usize].into()
        } else {
            self.pages.cells()[find(self.pages.cells(), self.slots, node)]
        };
        (label != 0).then_some(label)
    }
}
