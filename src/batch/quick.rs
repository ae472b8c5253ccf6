//! Reads the usual line, exact faces with plain separators, several times faster than the general
//! reader can. It declines every other line, so it never decides what is an error.

use multiversion::multiversion;

use crate::file::Notation;

const GAPS: &[u8] = b" \t,;|\r\n";
const SLOTS: usize = 1 << 12;
const MOST_FACES: u32 = SLOTS as u32 / 4;
/// Bytes that are classified at once, into the bits of a word.
const WINDOW: usize = 64;
/// Words are taken from this much of a window. The rest shows where the last of them ends.
const STRIDE: usize = WINDOW - 8;

pub(super) struct QuickReader<'a> {
    moduli: &'a [u32],
    least_modulus: u32,
    faces: Faces,
    is_bytewise: bool,
}

/// From a word to its position. Anything that is no face gives a number above every face's.
enum Faces {
    /// Where no face is longer than two bytes: by the two bytes at its start.
    Short(Box<[u16; 1 << 16]>),
    /// An open-addressed table by [`key`].
    Long(Box<[(u64, u32); SLOTS]>),
}

/// The first `length` of eight bytes as one number. No word of eight or more has a face's key.
#[inline(always)]
fn key(bytes: [u8; 8], length: u32) -> u64 {
    u64::from_le_bytes(bytes) & !u64::MAX.unbounded_shl(8 * length)
}

/// The slot that holds `key`, or else the empty one where it belongs.
#[inline(always)]
fn find(slots: &[(u64, u32); SLOTS], key: u64) -> usize {
    let mut slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize;
    while slots[slot].0 != key && slots[slot].0 != 0 {
        slot = (slot + 1) % SLOTS;
    }
    slot
}

impl<'a> QuickReader<'a> {
    pub fn new(notation: &Notation<'a>) -> Option<Self> {
        let clocks = notation.clocks;
        if clocks.faces.len() > 1 {
            return None;
        }
        let names: Vec<_> =
            (0..notation.largest_modulus.min(MOST_FACES)).map(|position| clocks.face(0, position)).collect();
        let is_bytewise = notation.runs_together && names.iter().all(|name| name.len() == 1);
        let faces = if names.iter().all(|name| name.len() <= 2) && notation.largest_modulus <= MOST_FACES {
            let mut pairs = Box::new([u16::MAX; 1 << 16]);
            for (position, name) in (0..).zip(&names) {
                let follows =
                    |next: &u8| name.as_bytes().get(1).map_or(is_bytewise || GAPS.contains(next), |own| own == next);
                for next in (0..=u8::MAX).filter(follows) {
                    pairs[usize::from(u16::from_le_bytes([name.as_bytes()[0], next]))] = position;
                }
            }
            Faces::Short(pairs)
        } else {
            let mut slots = Box::new([(0, u32::MAX); SLOTS]);
            for (position, name) in (0..).zip(&names).filter(|(_, name)| name.len() < 8) {
                let key = key(std::array::from_fn(|at| name.bytes().nth(at).unwrap_or(0)), name.len() as u32);
                slots[find(&slots, key)] = (key, position);
            }
            Faces::Long(slots)
        };
        let least_modulus = *clocks.moduli.iter().min()?;
        Some(QuickReader { moduli: &clocks.moduli, least_modulus, faces, is_bytewise })
    }

    /// Fills in `state` from the first line of `text`, which is `length` long, if that is plainly
    /// one. `text` must hold no zero byte. A line near its end is declined.
    #[inline]
    pub fn read(&self, text: &[u8], length: usize, state: &mut [u32]) -> bool {
        read_line(self, text, length, state)
    }
}

/// A bit for each byte that ends a word.
#[inline(always)]
fn gaps(window: &[u8; WINDOW]) -> u64 {
    let mut flags = [0; WINDOW];
    for (flag, &byte) in flags.iter_mut().zip(window) {
        *flag = u8::from(GAPS.iter().fold(false, |is_gap, &gap| is_gap | (byte == gap)));
    }
    // The product gathers the low bits of eight bytes in its top byte.
    let mut gaps = 0;
    for (index, flags) in flags.as_chunks().0.iter().enumerate() {
        gaps |= u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * index);
    }
    gaps
}

/// No branch depends on the length of a word, which would be mispredicted.
#[multiversion(targets("x86_64+avx2+popcnt+bmi1+bmi2"))]
fn read_line(reader: &QuickReader, text: &[u8], length: usize, state: &mut [u32]) -> bool {
    let (mut from, mut was_in_word, mut highest, mut unread) = (0, 0, 0, &mut *state);
    while from < length {
        let Some(window) = text[from..].first_chunk::<WINDOW>() else { return false };
        let gaps = gaps(window);
        let in_word = !gaps & ((1 << (length - from).min(STRIDE)) - 1);
        let mut starts = if reader.is_bytewise { in_word } else { in_word & !(in_word << 1 | was_in_word) };
        let has_long_word = !reader.is_bytewise && starts & !(gaps >> 1 | gaps >> 2) != 0;
        let Some(positions) = unread.split_off_mut(..starts.count_ones() as usize) else { return false };
        let mut next_word = || {
            let at = (starts | 1 << STRIDE).trailing_zeros() as usize;
            starts &= starts.wrapping_sub(1);
            (at, window[at..].first_chunk::<8>().copied().unwrap_or_default())
        };
        match &reader.faces {
            Faces::Short(_) if has_long_word => return false,
            Faces::Short(pairs) => {
                for position in positions {
                    *position = pairs[u64::from_le_bytes(next_word().1) as u16 as usize].into();
                    highest = highest.max(*position);
                }
            }
            Faces::Long(slots) => {
                for position in positions {
                    let (at, bytes) = next_word();
                    *position = slots[find(slots, key(bytes, (gaps >> at).trailing_zeros()))].1;
                    highest = highest.max(*position);
                }
            }
        }
        (from, was_in_word) = (from + STRIDE, in_word >> (STRIDE - 1));
    }
    unread.is_empty()
        && (highest < reader.least_modulus || state.iter().zip(reader.moduli).all(|(at, modulus)| at < modulus))
}
