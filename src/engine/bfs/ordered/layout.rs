//! Nodes as fields in 64-bit words, each field as narrow as it can be.

use std::hash::Hash;

/// The storage of one node.
pub(super) trait Node: Clone + Eq + Hash + AsRef<[u64]> + AsMut<[u64]> + Send + Sync + 'static {
    fn zeros(words: usize) -> Self;

    /// The memory that one node takes.
    fn bytes(_words: usize) -> usize {
        size_of::<Self>()
    }
}

impl<const WORDS: usize> Node for [u64; WORDS] {
    fn zeros(_: usize) -> Self {
        [0; WORDS]
    }
}

impl Node for Box<[u64]> {
    fn zeros(words: usize) -> Self {
        vec![0; words].into()
    }

    fn bytes(words: usize) -> usize {
        32 + 8 * words
    }
}

/// Evaluates `$body` with `$node` as the smallest storage for `$words` words.
macro_rules! with_node {
    ($words:expr, $node:ident => $body:expr) => {
        match $words {
            1 => {
                type $node = [u64; 1];
                $body
            }
            2 => {
                type $node = [u64; 2];
                $body
            }
            3 | 4 => {
                type $node = [u64; 4];
                $body
            }
            _ => {
                type $node = Box<[u64]>;
                $body
            }
        }
    };
}
pub(super) use with_node;

/// Where one field lies in a node.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub word: usize,
    pub shift: u32,
    /// Its bits, in place.
    pub mask: u64,
}

impl Field {
    #[inline(always)]
    pub fn get(&self, node: &[u64]) -> u32 {
        ((node[self.word] & self.mask) >> self.shift) as u32
    }

    #[inline(always)]
    pub fn set(&self, node: &mut [u64], value: u32) {
        node[self.word] = node[self.word] & !self.mask | self.place(value);
    }

    #[inline(always)]
    pub fn place(&self, value: u32) -> u64 {
        u64::from(value) << self.shift
    }
}

pub(super) struct Layout {
    /// How many values each field takes: at least 2.
    pub sizes: Vec<u32>,
    pub fields: Vec<Field>,
    pub words: usize,
}

impl Layout {
    pub fn new(sizes: Vec<u32>) -> Self {
        let mut fields = Vec::with_capacity(sizes.len());
        let (mut word, mut shift) = (0, 0);
        for &size in &sizes {
            let width = (size - 1).ilog2() + 1;
            if shift + width > u64::BITS {
                (word, shift) = (word + 1, 0);
            }
            fields.push(Field { word, shift, mask: ((1 << width) - 1) << shift });
            shift += width;
        }
        Layout { sizes, fields, words: word + 1 }
    }

    /// The node whose first fields hold `values`, and the rest 0.
    pub fn pack<N: Node>(&self, values: impl IntoIterator<Item = u32>) -> N {
        let mut node = N::zeros(self.words);
        for (field, value) in self.fields.iter().zip(values) {
            field.set(node.as_mut(), value);
        }
        node
    }

    pub fn unpack<N: Node>(&self, node: &N) -> impl Iterator<Item = u32> {
        self.fields.iter().map(|field| field.get(node.as_ref()))
    }

    /// The number of ways to fill the fields.
    pub fn node_count(&self) -> f64 {
        self.sizes.iter().map(|&size| f64::from(size)).product()
    }
}
