//! Which item of the old file is which of the new one.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::change::ChangeKind;

/// The index of the old file in a pair of things.
pub(super) const OLD: usize = 0;
pub(super) const NEW: usize = 1;
pub(super) const SIDES: [usize; 2] = [OLD, NEW];

/// It grows in passes, each of which pairs some items that are still single.
#[derive(Debug)]
pub(super) struct Pairing {
    /// For each side and item, its partner on the other side.
    partners: [Vec<Option<u32>>; 2],
}

impl Pairing {
    pub fn new(counts: [usize; 2]) -> Self {
        Pairing { partners: counts.map(|count| vec![None; count]) }
    }

    pub fn partner(&self, side: usize, item: usize) -> Option<usize> {
        self.partners[side][item].map(|partner| partner as usize)
    }

    pub fn join(&mut self, [old, new]: [usize; 2]) {
        self.partners[OLD][old] = Some(new as u32);
        self.partners[NEW][new] = Some(old as u32);
    }

    pub fn singles(&self, side: usize) -> impl Iterator<Item = usize> {
        (0..self.partners[side].len()).filter(move |&item| self.partners[side][item].is_none())
    }

    /// In the order of the new file.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.partners[NEW].len()).filter_map(|new| Some([self.partner(NEW, new)?, new]))
    }

    /// The items that only one file has, each with its side: the added ones first.
    pub fn unpaired(&self) -> impl Iterator<Item = (usize, usize, ChangeKind)> {
        let added = self.singles(NEW).map(|item| (NEW, item, ChangeKind::Added));
        added.chain(self.singles(OLD).map(|item| (OLD, item, ChangeKind::Removed)))
    }

    /// Pairs the items that have the same index, if they `fit`. It is far quicker than a table.
    pub fn join_in_place(&mut self, mut fit: impl FnMut(usize) -> bool) {
        for item in 0..self.partners[OLD].len().min(self.partners[NEW].len()) {
            if self.partners.iter().all(|partners| partners[item].is_none()) && fit(item) {
                self.join([item, item]);
            }
        }
    }

    /// Pairs the items whose keys are equal, in order. `key` takes a side and an item.
    pub fn join_by<Key: Hash + Eq>(&mut self, mut key: impl FnMut(usize, usize) -> Option<Key>) {
        let [olds, news] = SIDES.map(|side| Vec::from_iter(self.singles(side)));
        if news.is_empty() {
            return;
        }
        let mut waiting: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
        for &old in olds.iter().rev() {
            if let Some(key) = key(OLD, old) {
                waiting.entry(key).or_default().push(old);
            }
        }
        if waiting.is_empty() {
            return;
        }
        for new in news {
            if let Some(old) = key(NEW, new).and_then(|key| waiting.get_mut(&key)?.pop()) {
                self.join([old, new]);
            }
        }
    }
}
