//! The storage of one node: an array where it is short, and a box otherwise.

use std::hash::Hash;

pub(crate) trait Words<Word = u32>:
    Clone + Eq + Hash + AsRef<[Word]> + AsMut<[Word]> + Send + Sync + 'static
{
    fn zeros(words: usize) -> Self;

    /// The memory that one node takes.
    fn bytes(_words: usize) -> usize {
        size_of::<Self>()
    }
}

impl<Word: Copy + Default + Eq + Hash + Send + Sync + 'static, const LENGTH: usize> Words<Word> for [Word; LENGTH] {
    fn zeros(_: usize) -> Self {
        [Word::default(); LENGTH]
    }
}

impl<Word: Copy + Default + Eq + Hash + Send + Sync + 'static> Words<Word> for Box<[Word]> {
    fn zeros(words: usize) -> Self {
        vec![Word::default(); words].into()
    }

    fn bytes(words: usize) -> usize {
        32 + size_of::<Word>() * words
    }
}

/// Evaluates `$body` with `$node` as the smallest storage for `$words` words of `u32` or `u64`.
macro_rules! with_words {
    (u32, $($rest:tt)*) => { with_words!([u32; 1, 4], $($rest)*) };
    (u64, $($rest:tt)*) => { with_words!([u64; 1, 2, 4], $($rest)*) };
    ([$word:ty; $($length:literal),+], $words:expr, $node:ident => $body:expr) => {
        match $words {
            $(words if words <= $length => {
                type $node = [$word; $length];
                $body
            })+
            _ => {
                type $node = Box<[$word]>;
                $body
            }
        }
    };
}
pub(super) use with_words;
