//! Small numbers packed side by side in 64-bit words, each with a spare top bit.

pub(super) struct Fields {
    width: u32,
    per_word: usize,
    /// Each field's modulus, packed.
    moduli: Vec<u64>,
    /// The top bit of every field of a word.
    tops: u64,
}

impl Fields {
    /// Moduli must be at most 2^62.
    pub fn new(moduli: &[u64]) -> Self {
        let largest = moduli.iter().copied().fold(2, u64::max);
        let width = (largest - 1).ilog2() + 2;
        let per_word = (64 / width) as usize;
        let tops = (1..=per_word as u32).map(|field| 1 << (field * width - 1)).sum();
        let mut fields = Fields { width, per_word, moduli: Vec::new(), tops };
        fields.moduli = fields.pack(moduli.iter().copied());
        fields
    }

    /// The word that holds a field, and `value` in its place there.
    #[inline]
    pub fn place(&self, field: usize, value: u64) -> (usize, u64) {
        (field / self.per_word, value << ((field % self.per_word) as u32 * self.width))
    }

    pub fn mask(&self, field: usize) -> (usize, u64) {
        self.place(field, (1 << self.width) - 1)
    }

    pub fn pack(&self, values: impl ExactSizeIterator<Item = u64>) -> Vec<u64> {
        let mut words = vec![0; values.len().div_ceil(self.per_word)];
        values.enumerate().for_each(|(field, value)| self.set(&mut words, field, value));
        words
    }

    #[inline]
    pub fn get(&self, words: &[u64], field: usize) -> u64 {
        let (word, mask) = self.mask(field);
        (words[word] & mask) >> mask.trailing_zeros()
    }

    #[inline]
    pub fn set(&self, words: &mut [u64], field: usize, value: u64) {
        let (word, bits) = self.place(field, value);
        words[word] = words[word] & !self.mask(field).1 | bits;
    }

    /// Adds to every field of one word at once, each modulo its own modulus.
    #[inline]
    pub fn add(&self, words: &mut [u64], word: usize, addend: u64) {
        let (sum, moduli) = (words[word] + addend, self.moduli[word]);
        // The top bit comes on in just the fields that have reached their modulus.
        let reached = (sum + (self.tops - moduli)) & self.tops;
        words[word] = sum - (moduli & (reached | (reached - (reached >> (self.width - 1)))));
    }
}
