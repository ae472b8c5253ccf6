//! Nodes as fields of equal width in 32-bit words, all added at once.

use super::words::Words;

#[derive(Clone)]
pub(crate) struct Packing {
    /// How many values each field takes.
    pub sizes: Vec<u32>,
    pub words: usize,
    width: u32,
    per_word: usize,
    /// Whether fields have a spare top bit. They need none if they all wrap at one power of two.
    is_guarded: bool,
}

impl Packing {
    pub fn new(sizes: Vec<u32>, all_wrap: bool) -> Self {
        let largest = sizes.iter().copied().fold(2, u32::max);
        let is_guarded = !(all_wrap && largest.is_power_of_two() && sizes.iter().all(|&size| size == largest));
        let width = (largest - 1).ilog2() + 1 + u32::from(is_guarded);
        let per_word = (32 / width) as usize;
        Packing { words: sizes.len().div_ceil(per_word).max(1), sizes, width, per_word, is_guarded }
    }

    pub fn bits(&self) -> usize {
        self.sizes.len() * self.width as usize
    }

    pub fn pack<W: Words>(&self, fields: impl IntoIterator<Item = (usize, u32)>) -> W {
        let mut node = W::zeros(self.words);
        for (field, value) in fields {
            node.as_mut()[field / self.per_word] |= value << ((field % self.per_word) as u32 * self.width);
        }
        node
    }

    #[inline]
    pub fn get(&self, node: &[u32], field: usize) -> u32 {
        node[field / self.per_word] >> ((field % self.per_word) as u32 * self.width) & (u32::MAX >> (32 - self.width))
    }

    /// The top bits of `fields`.
    fn flags<W: Words>(&self, fields: impl IntoIterator<Item = usize>) -> W {
        self.pack(fields.into_iter().map(|field| (field, 1 << (self.width - 1))))
    }

    /// An adder for which the fields from `first_bounded` on have ends.
    pub fn adder<W: Words>(&self, first_bounded: usize) -> Adder<W> {
        let sizes = self.sizes.iter().copied().enumerate().filter(|_| self.is_guarded);
        Adder {
            tops: self.flags(0..self.sizes.len()),
            bounded: self.flags(first_bounded..self.sizes.len()),
            sizes: self.pack(sizes),
            shift: self.width - 1,
            is_guarded: self.is_guarded,
        }
    }
}

pub(crate) struct Adder<W> {
    tops: W,
    bounded: W,
    sizes: W,
    shift: u32,
    is_guarded: bool,
}

impl<W: Words> Adder<W> {
    /// The sum of each pair of fields modulo its size, and whether no bounded field wrapped.
    #[inline(always)]
    pub fn add(&self, node: &W, delta: &W) -> (W, bool) {
        let mut result = node.clone();
        let mut strays = 0;
        for (index, word) in result.as_mut().iter_mut().enumerate() {
            let (addend, tops, sizes) = (delta.as_ref()[index], self.tops.as_ref()[index], self.sizes.as_ref()[index]);
            if self.is_guarded {
                let sum = *word + addend;
                let wrapped = (sum + (tops - sizes)) & tops;
                *word = sum - (sizes & (wrapped | (wrapped - (wrapped >> self.shift))));
                strays |= wrapped & self.bounded.as_ref()[index];
            } else {
                *word = ((*word & !tops) + (addend & !tops)) ^ ((*word ^ addend) & tops);
            }
        }
        (result, strays == 0)
    }
}
