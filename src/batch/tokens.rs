//! Turns text into tokens: the position of each face, and a mark for each line break and slash.
//!
//! Plain loops, which become vector instructions, flag the byte at which each token begins. The
//! flags are gathered into bit masks, and each set bit is looked up in turn. So no branch depends on
//! the length of a face, which would be mispredicted.

/// Faces past these have no token.
pub(super) const MOST_FACES: u32 = 1 << 10;
pub(super) const BREAK: u16 = u16::MAX - 2;
pub(super) const SLASH: u16 = u16::MAX - 1;
/// A word that is no face.
pub(super) const UNKNOWN: u16 = u16::MAX;
/// The bytes that are turned into tokens at a time.
pub(super) const BLOCK: usize = 1 << 12;

/// The bytes of one mask.
const WINDOW: usize = 64;
/// A block is copied with the byte before it, and enough after it to finish its last word.
const PADDED: usize = BLOCK + 2 * WINDOW;
/// Tokens are looked up so many at a time, so that the number of rounds in a window seldom varies.
const ROUND: usize = 8;
const SLOTS: usize = 4 * MOST_FACES as usize;
const MARKS: [(u8, u16); 3] = [(b'\n', BREAK), (b'\r', BREAK), (b'/', SLASH)];

/// With enough after it to read a word that begins at its end.
type Window = [u8; WINDOW + 8];

pub(super) struct Tokenizer {
    words: Words,
    runs_together: bool,
}

/// From a word to its token.
enum Words {
    /// Where no face is longer than two bytes: by the two bytes at its start.
    Short(Box<[u16; 1 << 16]>),
    /// An open-addressed table by [`key`].
    Long(Box<[(u64, u16); SLOTS]>),
}

/// One entry for each byte of a block. The flags are 0 or 1.
pub(super) struct Scratch {
    /// These two begin one byte before the block.
    bytes: [u8; PADDED],
    is_in_word: [u8; PADDED],
    /// Whether a byte belongs to the same face as the one before it.
    continues: [u8; PADDED],
    begins_token: [u8; PADDED],
}

impl Scratch {
    pub fn new() -> Box<Self> {
        let zeros = [0; PADDED];
        Box::new(Scratch { bytes: zeros, is_in_word: zeros, continues: zeros, begins_token: zeros })
    }
}

#[inline(always)]
fn is_in_word(byte: u8) -> bool {
    let is_gap = (byte == b' ') | (byte == b'\t') | (byte == b',') | (byte == b';') | (byte == b'|');
    !(is_gap | (byte == b'\n') | (byte == b'\r') | (byte == b'/'))
}

/// Faces that run together are one character each, so only UTF-8's later bytes go on with one.
#[inline(always)]
fn may_continue(byte: u8, runs_together: bool) -> bool {
    !runs_together | (byte & 0xc0 == 0x80)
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
    /// `names` are those of the first positions, at most [`MOST_FACES`].
    pub fn new(names: &[String], runs_together: bool) -> Self {
        let are_short = names.iter().all(|name| name.len() <= 2);
        Tokenizer {
            words: if are_short { Words::short(names, runs_together) } else { Words::long(names) },
            runs_together,
        }
    }

    /// Writes the tokens that begin in one block of `text`, and returns their number; or nothing, if
    /// it has a word that is plainly too long. `tokens` must have room for [`BLOCK`] and a [`ROUND`].
    #[inline(always)]
    pub fn add_block(&self, text: &[u8], from: usize, scratch: &mut Scratch, tokens: &mut [u16]) -> Option<usize> {
        let windows = BLOCK.min(text.len() - from).div_ceil(WINDOW);
        self.flag(text, from, windows + 1, scratch);
        let mut count = 0;
        for start in (0..windows).map(|index| index * WINDOW) {
            let begins = mask(window(&scratch.begins_token, start));
            let bytes = window(&scratch.bytes, start + 1);
            let continues = window(&scratch.continues, start + 1);
            let found = begins.count_ones() as usize;
            let slots = &mut tokens[count..count + found.next_multiple_of(ROUND)];
            match &self.words {
                Words::Short(_) if has_two_in_a_row(continues) => return None,
                Words::Short(pairs) => fill(slots, begins, |at| pairs[usize::from(eight(bytes, at) as u16)]),
                Words::Long(table) => fill(slots, begins, |at| {
                    let length = (!eight(continues, at) & 0x0101_0101_0101_0101).trailing_zeros() / 8 + 1;
                    table[find(table, key(eight(bytes, at), length))].1
                }),
            }
            count += found;
        }
        Some(count)
    }

    /// Fills `scratch` for so many windows of `text`, beginning at `from`.
    #[inline(always)]
    fn flag(&self, text: &[u8], from: usize, windows: usize, scratch: &mut Scratch) {
        let Scratch { bytes, is_in_word: in_word, continues, begins_token } = scratch;
        let block = &text[from..text.len().min(from + windows * WINDOW)];
        bytes[0] = if from == 0 { b' ' } else { text[from - 1] };
        bytes[1..=block.len()].copy_from_slice(block);
        bytes[block.len() + 1..=windows * WINDOW].fill(b' ');
        for index in 0..windows {
            let bytes = window(bytes, index * WINDOW);
            let mut flags = [0; WINDOW];
            for at in 0..WINDOW {
                flags[at] = u8::from(is_in_word(bytes[at]));
            }
            in_word.as_chunks_mut().0[index] = flags;
        }
        for index in 0..windows {
            let bytes = window(bytes, index * WINDOW + 1);
            let in_word = window(in_word, index * WINDOW);
            let mut goes_on = [0; WINDOW];
            let mut begins = [0; WINDOW];
            for at in 0..WINDOW {
                let (byte, next) = (bytes[at], bytes[at + 1]);
                let is_mark = (byte == b'\n') | (byte == b'/') | ((byte == b'\r') & (next != b'\n'));
                goes_on[at] = in_word[at] & in_word[at + 1] & u8::from(may_continue(byte, self.runs_together));
                begins[at] = (in_word[at + 1] ^ goes_on[at]) | u8::from(is_mark);
            }
            continues.as_chunks_mut().0[index] = goes_on;
            begins_token.as_chunks_mut().0[index] = begins;
        }
    }
}

/// Its fixed length spares the loops over it any check of bounds.
#[inline(always)]
fn window(all: &[u8; PADDED], start: usize) -> &Window {
    all[start..].first_chunk().unwrap_or(&[0; WINDOW + 8])
}

#[inline(always)]
fn eight(window: &Window, at: usize) -> u64 {
    u64::from_le_bytes(window[at..].first_chunk().copied().unwrap_or_default())
}

#[inline(always)]
fn has_two_in_a_row(flags: &Window) -> bool {
    let mut found = 0;
    for at in 0..WINDOW {
        found |= flags[at] & flags[at + 1];
    }
    found != 0
}

/// A bit for each flag.
#[inline(always)]
fn mask(flags: &Window) -> u64 {
    let mut mask = 0;
    for part in 0..WINDOW / 8 {
        // The product gathers the low bits of eight bytes in its top byte.
        mask |= eight(flags, 8 * part).wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * part);
    }
    mask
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
