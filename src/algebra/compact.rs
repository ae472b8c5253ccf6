//! A list that takes no room while all its items are equal, as the moduli and steps of most large
//! wirings are.

use std::ops::Index;

#[derive(Clone, Debug, Default)]
pub(crate) struct CompactList<T> {
    len: usize,
    /// The value of every item, as long as `items` is empty.
    common: T,
    items: Vec<T>,
}

impl<T: Copy + PartialEq> CompactList<T> {
    pub fn filled(value: T, len: usize) -> Self {
        CompactList { len, common: value, items: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        (0..self.len).map(|index| &self[index])
    }

    #[inline]
    pub fn set(&mut self, index: usize, value: T) {
        if self.items.is_empty() {
            if value == self.common {
                return;
            }
            self.items = vec![self.common; self.len];
        }
        self.items[index] = value;
    }

    #[inline]
    pub fn push(&mut self, value: T) {
        if self.len == 0 {
            self.common = value;
        }
        self.len += 1;
        if self.items.is_empty() {
            self.set(self.len - 1, value);
        } else {
            self.items.push(value);
        }
    }
}

impl<T> Index<usize> for CompactList<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        assert!(index < self.len);
        self.items.get(index).unwrap_or(&self.common)
    }
}

impl<T: Copy + Default + PartialEq> FromIterator<T> for CompactList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut list = CompactList::default();
        values.into_iter().for_each(|value| list.push(value));
        list
    }
}
