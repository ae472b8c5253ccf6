//! The nodes that a sweep has seen, each with a label above zero.

use super::hashed::{Bucket, WAYS, find_slot, find_way, home};
use super::space::Space;
use crate::budget::{Budget, Reservation, Stop};
use crate::engine::bfs::words::Words;
use crate::platform::Pages;

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Slots,
    Buckets,
    /// A label for every possible node.
    Direct,
}

/// It starts as a hash table, and turns direct once that is about as small.
pub(super) struct LabelTable {
    layout: Layout,
    pages: Pages,
    /// The number of slots or buckets.
    places: usize,
    filled: usize,
    /// No sweep from one node sees more than this.
    max_nodes: usize,
    /// The size of the direct layout, if the table can take it.
    direct_bytes: Option<usize>,
    has_caps: bool,
    /// A power of two.
    label_bits: u32,
    /// The cells in a slot.
    width: usize,
    memory: Reservation,
}

impl LabelTable {
    pub fn new<W: Words>(space: &Space<W>, highest_label: u32, budget: &Budget) -> Self {
        let (packing, label_bits) = (&space.shape.packing, (highest_label.ilog2() + 1).next_power_of_two());
        let is_narrow = packing.words == 1 && label_bits <= 8;
        LabelTable {
            layout: if is_narrow { Layout::Buckets } else { Layout::Slots },
            pages: Pages::default(),
            places: 0,
            filled: 0,
            max_nodes: space.shape.max_nodes as usize,
            direct_bytes: is_narrow
                .then(|| (u64::from(label_bits) << packing.bits()).div_ceil(8))
                .and_then(|bytes| usize::try_from(bytes).ok()),
            has_caps: space.shape.heeds_caps,
            label_bits,
            width: 1 + W::zeros(packing.words).as_ref().len(),
            memory: budget.empty_reservation(),
        }
    }

    /// Gives `label` to each of `nodes` that has none, and drops the others from the list.
    pub fn keep_new<W: Words>(&mut self, nodes: &mut Vec<W>, label: u32) -> Result<(), Stop> {
        self.make_room(nodes.len())?;
        self.fetch(nodes);
        let mut kept = 0;
        for index in 0..nodes.len() {
            let is_new = self.insert(nodes[index].as_ref(), label);
            nodes.swap(kept, index);
            kept += usize::from(is_new);
        }
        nodes.truncate(kept);
        self.filled += kept;
        Ok(())
    }

    /// The first of `nodes` that has a label.
    pub fn first_known<'n, W: Words>(&self, nodes: &'n [W]) -> Option<&'n W> {
        nodes.chunks(64).inspect(|nodes| self.fetch(nodes)).flatten().find(|node| self.get(*node).is_some())
    }

    /// Brings the nodes' places into the cache. No load depends on another, so their waits overlap.
    #[inline(always)]
    fn fetch<W: Words>(&self, nodes: &[W]) {
        let all = nodes.iter().map(W::as_ref);
        std::hint::black_box(match self.layout {
            Layout::Slots => {
                let cells = self.pages.cells::<u32>();
                all.fold(0, |any, words| any | cells[home(self.places, words) * (1 + words.len())])
            }
            Layout::Buckets => {
                let buckets = self.pages.cells::<Bucket>();
                all.fold(0, |any, words| any | buckets[home(self.places, words[0])].filled)
            }
            Layout::Direct => {
                let labels = self.pages.cells::<u8>();
                all.fold(0, |any, words| any | u32::from(labels[self.direct_place(words).0]))
            }
        });
    }

    fn make_room(&mut self, more: usize) -> Result<(), Stop> {
        let (needed, old_layout, width) = (self.filled + more, self.layout, self.width);
        // Buckets stay quick when they are fuller than slots should be.
        let (ways, place_bytes, room_in_quarters) = match old_layout {
            Layout::Direct => return Ok(()),
            Layout::Slots => (1, 4 * width, 8),
            Layout::Buckets => (WAYS, size_of::<Bucket>(), 6),
        };
        if needed < self.places * ways / 4 * 3 {
            return Ok(());
        }
        // Near the size of the whole graph, grow to just that.
        let is_nearly_whole = (needed / 2..needed * 8).contains(&self.max_nodes);
        let room = if is_nearly_whole { self.max_nodes.max(needed) * room_in_quarters / 4 } else { 3 * needed };
        let places = (room + 16).div_ceil(ways);
        // While the table grows, the old and the new one both exist.
        let hashed_bytes = place_bytes * (self.places + places);
        let bytes = match self.direct_bytes.filter(|&length| length <= 8 * hashed_bytes) {
            Some(length) if self.memory.grow(length).is_ok() => {
                self.layout = Layout::Direct;
                length
            }
            // A counter too wide for a node is left out, which is safe only while paths stay short.
            _ if self.has_caps && needed >= i32::MAX as usize => return Err(Stop::Memory),
            _ => self.memory.cover(hashed_bytes).map(|()| place_bytes * places)?,
        };
        let old = std::mem::replace(&mut self.pages, Pages::new(bytes).ok_or(Stop::Memory)?);
        self.places = places;
        if old_layout == Layout::Slots {
            for slot in old.cells::<u32>().chunks_exact(width).filter(|slot| slot[0] != 0) {
                self.insert(&slot[1..], slot[0]);
            }
        } else {
            for bucket in old.cells::<Bucket>() {
                for (&word, &label) in bucket.words.iter().zip(&bucket.labels).take(bucket.filled as usize) {
                    self.insert(&[word], label.into());
                }
            }
        }
        Ok(())
    }

    /// The byte that holds a node's label in the direct layout, and the label's shift and mask.
    #[inline(always)]
    fn direct_place(&self, words: &[u32]) -> (usize, u32, u8) {
        let bit = u64::from(words[0]) * u64::from(self.label_bits);
        ((bit / 8) as usize, bit as u32 % 8, u8::MAX >> (8 - self.label_bits))
    }

    /// Returns whether the node was new.
    #[inline(always)]
    fn insert(&mut self, words: &[u32], label: u32) -> bool {
        fn keep_first<T: Copy + Default + PartialEq>(place: &mut T, label: T) -> bool {
            let is_new = *place == T::default();
            *place = if is_new { label } else { *place };
            is_new
        }
        match self.layout {
            Layout::Slots => {
                let cells = self.pages.cells_mut();
                let at = find_slot(cells, self.places, words);
                cells[at + 1..][..words.len()].copy_from_slice(words);
                keep_first(&mut cells[at], label)
            }
            Layout::Buckets => {
                let buckets = self.pages.cells_mut();
                let (at, way) = find_way(buckets, self.places, words[0]);
                let bucket = &mut buckets[at];
                bucket.words[way] = words[0];
                bucket.filled = bucket.filled.max(way as u32 + 1);
                keep_first(&mut bucket.labels[way], label as u8)
            }
            Layout::Direct => {
                let (at, shift, mask) = self.direct_place(words);
                let byte = &mut self.pages.cells_mut::<u8>()[at];
                let is_new = *byte >> shift & mask == 0;
                *byte |= (u8::from(is_new) * label as u8) << shift;
                is_new
            }
        }
    }

    #[inline(always)]
    pub fn get<W: Words>(&self, node: &W) -> Option<u32> {
        let words = node.as_ref();
        let label = match self.layout {
            Layout::Slots => self.pages.cells()[find_slot(self.pages.cells(), self.places, words)],
            Layout::Buckets => {
                let (at, way) = find_way(self.pages.cells(), self.places, words[0]);
                self.pages.cells::<Bucket>()[at].labels[way].into()
            }
            Layout::Direct => {
                let (at, shift, mask) = self.direct_place(words);
                (self.pages.cells::<u8>()[at] >> shift & mask).into()
            }
        };
        (label != 0).then_some(label)
    }
}
