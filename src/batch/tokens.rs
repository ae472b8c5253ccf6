//! Turns text into tokens: the position of each face, and a mark for each line break and slash.
//!
//! Vector comparisons give a bit for each byte at which a token begins, and each set bit is looked up
//! in turn. So no branch depends on the length of a face, which would be mispredicted.

use wide::u8x64;

/// Faces past these have no token.
pub(super) const MAX_FACES: u32 = 1 << 10;
pub(super) const BREAK: u16 = u16::MAX - 2;
pub(super) const SLASH: u16 = u16::MAX - 1;
/// A word that is no face.
pub(super) const UNKNOWN: u16 = u16::MAX;
/// The bytes that are turned into tokens at a time.
pub(super) const BLOCK: usize = 1 << 12;

/// The bytes of one mask.
const WINDOW: usize = 64;
/// Tokens are looked up so many at a time, so that the number of rounds in a window seldom varies.
const ROUND: usize = 8;
const SLOTS: usize = 4 * MAX_FACES as usize;
const MARKS: [(u8, u16); 3] = [(b'\n', BREAK), (b'\r', BREAK), (b'/', SLASH)];

/// With enough after it to read a word that begins at its end.
type Window = [u8; WINDOW + 8];

pub(super) struct Tokenizer {
    words: Words,
    runs_together: bool,
    /// In a table, where a cell that is empty moves the others.
    pub delimiter: Option<u8>,
}

/// From a word to its token.
enum Words {
    /// Where no face is longer than two bytes: by the two bytes at its start.
    Short(Box<[u16; 1 << 16]>),
    /// An open-addressed table by [`key`].
    Long(Box<[(u64, u16); SLOTS]>),
}

/// A bit for each byte of a window.
#[derive(Clone, Copy, Default)]
struct Masks {
    is_in_word: u64,
    is_return: u64,
    /// Whether a byte belongs to the same face as the one before it.
    continues: u64,
    begins_token: u64,
    /// Delimiters that follow no word.
    may_end_empty_cell: u64,
}

const GAPS: [u8; 5] = *b" \t,;|";

fn is_in_word(byte: u8) -> bool {
    !GAPS.contains(&byte) && MARKS.iter().all(|&(mark, _)| mark != byte)
}

/// Faces that run together are one character each, so only UTF-8's later bytes go on with one.
fn may_continue(byte: u8, runs_together: bool) -> bool {
    !runs_together || byte & 0xc0 == 0x80
}

/// The first `length` of eight bytes, and then a set bit that marks their end, as one number. No
/// word of eight or more has a face's key.
#[inline(always)]
fn key(bytes: u64, length: u32) -> u64 {
    let end = 1_u64 << (8 * length.min(7));
    if length < 8 { bytes & (end - 1) | end } else { u64::MAX }
}

/// The slot that holds `key`, or else the empty one where it belongs.
#[inline(always)]
fn find(slots: &[(u64, u16); SLOTS], key: u64) -> usize {
    let mut slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize;
    while slots[slot].0 != key && slots[slot].0 != 0 {
        slot = (slot + 1) % SLOTS;
    }
    slot
}

impl Words {
    fn short(names: &[String], runs_together: bool) -> Self {
        let mut pairs = Box::new([UNKNOWN; 1 << 16]);
        let mut enter = |first: u8, second: u8, token| pairs[usize::from(u16::from_le_bytes([first, second]))] = token;
        for next in 0..=u8::MAX {
            for (mark, token) in MARKS {
                enter(mark, next, token);
            }
            let ends_word = !is_in_word(next) || !may_continue(next, runs_together);
            for (position, name) in (0..).zip(names) {
                if name.as_bytes().get(1).map_or(ends_word, |&second| second == next) {
                    enter(name.as_bytes()[0], next, position);
                }
            }
        }
        Words::Short(pairs)
    }

    fn long(names: &[String]) -> Self {
        let mut slots = Box::new([(0, UNKNOWN); SLOTS]);
        let mut enter = |word: &[u8], token| {
            let bytes = std::array::from_fn(|at| word.get(at).copied().unwrap_or(0));
            let key = key(u64::from_le_bytes(bytes), word.len() as u32);
            slots[find(&slots, key)] = (key, token);
        };
        for (mark, token) in MARKS {
            enter(&[mark], token);
        }
        for (position, name) in (0..).zip(names).filter(|(_, name)| name.len() < 8) {
            enter(name.as_bytes(), position);
        }
        Words::Long(slots)
    }
}

impl Tokenizer {
    /// `names` are those of the first positions, at most [`MAX_FACES`].
    pub fn new(names: &[String], runs_together: bool) -> Self {
        let are_short = names.iter().all(|name| name.len() <= 2);
        Tokenizer {
            words: if are_short { Words::short(names, runs_together) } else { Words::long(names) },
            runs_together,
            delimiter: None,
        }
    }

    /// Writes the tokens that begin in one block of `text`, and returns their number; or nothing, if
    /// it has a word that is plainly too long, or may have an empty cell.
    /// `tokens` must have room for [`BLOCK`] and a [`ROUND`].
    #[inline(always)]
    pub fn add_block(&self, text: &[u8], from: usize, tokens: &mut [u16]) -> Option<usize> {
        let mut spare = [0; WINDOW + 8];
        // All that matters of an earlier window is its last byte.
        let mut before = Masks::default();
        if from > 0 {
            before = self.masks(window(text, from - WINDOW, &mut spare), before);
        }
        let mut masks = self.masks(window(text, from, &mut spare), before);
        let mut count = 0;
        for start in (from..text.len().min(from + BLOCK)).step_by(WINDOW) {
            if masks.may_end_empty_cell != 0 {
                return None;
            }
            let next = self.masks(window(text, start + WINDOW, &mut spare), masks);
            let bytes = window(text, start, &mut spare);
            let found = masks.begins_token.count_ones() as usize;
            let slots = &mut tokens[count..count + found.next_multiple_of(ROUND)];
            let goes_on = (u128::from(next.continues) << WINDOW | u128::from(masks.continues)) >> 1;
            match &self.words {
                Words::Short(_) if masks.continues & goes_on as u64 != 0 => return None,
                Words::Short(pairs) => {
                    fill(slots, masks.begins_token, |at| pairs[usize::from(eight(bytes, at) as u16)])
                }
                Words::Long(table) => fill(slots, masks.begins_token, |at| {
                    let length = ((goes_on >> at) as u8).trailing_ones() + 1;
                    table[find(table, key(eight(bytes, at), length))].1
                }),
            }
            count += found;
            masks = next;
        }
        Some(count)
    }

    /// [`is_in_word`] and [`may_continue`] for a whole window.
    #[inline(always)]
    fn masks(&self, window: &Window, before: Masks) -> Masks {
        let bytes = u8x64::from_array(window.first_chunk().copied().unwrap_or([0; WINDOW]));
        let mut gaps = u8x64::splat(0);
        for gap in GAPS {
            gaps |= bytes.simd_eq(u8x64::splat(gap));
        }
        let is_feed = bytes.simd_eq(u8x64::splat(b'\n')).to_bitmask();
        let is_return = bytes.simd_eq(u8x64::splat(b'\r')).to_bitmask();
        let is_slash = bytes.simd_eq(u8x64::splat(b'/')).to_bitmask();
        let is_in_word = !(gaps.to_bitmask() | is_feed | is_return | is_slash);

        let follows_word = following(is_in_word, before.is_in_word);
        let may_end_empty_cell = match self.delimiter {
            Some(delimiter) => bytes.simd_eq(u8x64::splat(delimiter)).to_bitmask() & !follows_word,
            None => 0,
        };
        let mut continues = is_in_word & follows_word;
        if self.runs_together {
            continues &= (bytes & u8x64::splat(0xc0)).simd_eq(u8x64::splat(0x80)).to_bitmask();
        }
        let is_break = is_return | (is_feed & !following(is_return, before.is_return));
        Masks {
            is_in_word,
            is_return,
            continues,
            begins_token: (is_in_word ^ continues) | is_break | is_slash,
            may_end_empty_cell,
        }
    }
}

/// The bytes that come just after one of `mask`, or after the last of the window before.
#[inline(always)]
fn following(mask: u64, before: u64) -> u64 {
    mask << 1 | before >> (WINDOW - 1)
}

/// Spaces stand in for whatever lies past the end of `text`.
#[inline(always)]
fn window<'a>(text: &'a [u8], start: usize, spare: &'a mut Window) -> &'a Window {
    let rest = text.get(start..).unwrap_or_default();
    if let Some(whole) = rest.first_chunk() {
        return whole;
    }
    spare.fill(b' ');
    spare[..rest.len()].copy_from_slice(rest);
    spare
}

#[inline(always)]
fn eight(window: &Window, at: usize) -> u64 {
    u64::from_le_bytes(window[at..].first_chunk().copied().unwrap_or_default())
}

/// Writes the token at each set bit of `mask`, and rubbish into the slots that are left.
#[inline(always)]
fn fill(slots: &mut [u16], mut mask: u64, token: impl Fn(usize) -> u16) {
    for round in slots.as_chunks_mut::<ROUND>().0 {
        for slot in round {
            *slot = token(mask.trailing_zeros() as usize);
            mask &= mask.wrapping_sub(1);
        }
    }
}
