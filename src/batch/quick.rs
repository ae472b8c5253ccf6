//! Reads the usual lines, exact faces with plain separators, many times faster than the general
//! reader can. It stops before any other line, so it never decides what is an error.
//!
//! The bytes of a line are classified into bit masks, from which each face's first byte is taken in
//! turn. No branch depends on the length of a face, which would be mispredicted.

use multiversion::multiversion;

use super::buffer::split_line;
use crate::file::Notation;

const GAPS: &[u8] = b" \t,;|/\r\n";
const SLOTS: usize = 1 << 12;
const MOST_FACES: u32 = SLOTS as u32 / 4;
/// Bytes that are classified at once, into the bits of a word.
const WINDOW: usize = 64;
/// Faces are taken from this much of a window. The rest shows where the last of them ends.
const STRIDE: usize = WINDOW - 8;

pub(super) struct QuickReader<'a> {
    moduli: &'a [u32],
    least_modulus: u32,
    /// Empty unless the clocks are on a board.
    row_widths: &'a [usize],
    faces: Faces,
    runs_together: bool,
}

/// From a word to its position. Anything that is no face gives a number above every face's.
enum Faces {
    /// Where no face is longer than two bytes: by the two bytes at its start.
    Short(Box<[u16; 1 << 16]>),
    /// An open-addressed table by [`key`].
    Long(Box<[(u64, u32); SLOTS]>),
}

/// How much of a text was read.
#[derive(Default)]
pub(super) struct Progress {
    pub bytes: usize,
    pub lines: usize,
    /// Whether some state took several lines.
    pub has_rows: bool,
}

/// The first `length` of eight bytes, and then a set bit that marks their end, as one number. No
/// word of eight or more has a face's key.
#[inline(always)]
fn key(bytes: [u8; 8], length: u32) -> u64 {
    let end = 1_u64 << (8 * length.min(7));
    if length < 8 { u64::from_le_bytes(bytes) & (end - 1) | end } else { u64::MAX }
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

impl Faces {
    fn short(names: &[String], runs_together: bool) -> Self {
        let mut pairs = Box::new([u16::MAX; 1 << 16]);
        for (position, name) in (0..).zip(names) {
            let name = name.as_bytes();
            let follows = |next: &u8| name.get(1).map_or(runs_together || GAPS.contains(next), |own| own == next);
            for next in (0..=u8::MAX).filter(follows) {
                pairs[usize::from(u16::from_le_bytes([name[0], next]))] = position;
            }
        }
        Faces::Short(pairs)
    }

    fn long(names: &[String]) -> Self {
        let mut slots = Box::new([(0, u32::MAX); SLOTS]);
        for (position, name) in (0..).zip(names).filter(|(_, name)| name.len() < 8) {
            let key = key(std::array::from_fn(|at| name.bytes().nth(at).unwrap_or(0)), name.len() as u32);
            slots[find(&slots, key)] = (key, position);
        }
        Faces::Long(slots)
    }
}

impl<'a> QuickReader<'a> {
    pub fn new(notation: &Notation<'a>) -> Option<Self> {
        let Notation { clocks, runs_together, largest_modulus, .. } = *notation;
        if clocks.faces.len() > 1 {
            return None;
        }
        let names: Vec<String> =
            (0..largest_modulus.min(MOST_FACES)).map(|position| clocks.face(0, position).into()).collect();
        let longest_short = if runs_together { 1 } else { 2 };
        let are_short = largest_modulus <= MOST_FACES && names.iter().all(|name| name.len() <= longest_short);
        Some(QuickReader {
            moduli: &clocks.moduli,
            least_modulus: *clocks.moduli.iter().min()?,
            row_widths: clocks.board.as_ref().map_or(&[], |board| &board.row_widths),
            faces: if are_short { Faces::short(&names, runs_together) } else { Faces::long(&names) },
            runs_together,
        })
    }

    /// Replaces `positions` with the states at the start of `text`, each on a line or in rows.
    pub fn read(&self, text: &[u8], positions: &mut Vec<u32>) -> Progress {
        read_states(self, text, positions)
    }

    /// Reads the first `length` bytes of `text` into the start of `state`, and returns the number of
    /// faces. The rest of `text` only fills the window.
    #[inline(always)]
    fn read_line(&self, text: &[u8], length: usize, state: &mut [u32]) -> Option<usize> {
        let mut filled = 0;
        let mut highest = 0;
        let mut rows = RowCheck { widths: self.row_widths, row_start: 0, has_rows: false };
        let mut was_in_word = 0;
        let mut padded;
        for from in (0..length).step_by(STRIDE) {
            let window = match text[from..].first_chunk::<WINDOW>() {
                Some(window) => window,
                None => {
                    padded = [b' '; WINDOW];
                    padded[..text.len() - from].copy_from_slice(&text[from..]);
                    &padded
                }
            };
            let in_stride = (1 << (length - from).min(STRIDE)) - 1;
            let gaps = mask(window, |byte| GAPS.iter().fold(false, |is_gap, &gap| is_gap | (byte == gap)));
            let in_word = !gaps & in_stride;
            // Where a face begins, and where one can't go on.
            let (starts, ends) = match (&self.faces, self.runs_together) {
                (_, false) => (in_word & !(in_word << 1 | was_in_word), gaps),
                (Faces::Short(_), true) => (in_word, u64::MAX),
                (Faces::Long(_), true) => {
                    let continuations = mask(window, |byte| byte & 0xc0 == 0x80);
                    // A stray continuation byte after a gap begins a face too, which then isn't found.
                    (in_word & !(continuations & (in_word << 1 | was_in_word)), !continuations)
                }
            };
            if !self.row_widths.is_empty() && contains(window, b'/') {
                rows.pass(mask(window, |byte| byte == b'/') & in_stride, starts, filled)?;
            }
            let positions = state.get_mut(filled..filled + starts.count_ones() as usize)?;
            filled += positions.len();
            highest = highest.max(self.look_up(window, starts, ends, positions)?);
            was_in_word = in_word >> (STRIDE - 1);
        }
        let moduli = &self.moduli[self.moduli.len() - state.len()..];
        let are_faces = highest < self.least_modulus
            || state[..filled].iter().zip(moduli).all(|(position, modulus)| position < modulus);
        (are_faces && rows.is_sound(filled, self.moduli.len())).then_some(filled)
    }

    /// Fills in a position for each bit of `starts`, and returns the highest.
    #[inline(always)]
    fn look_up(&self, window: &[u8; WINDOW], mut starts: u64, ends: u64, positions: &mut [u32]) -> Option<u32> {
        let has_long_word = starts & !(ends >> 1 | ends >> 2) != 0;
        let mut next_word = || {
            let at = (starts | 1 << STRIDE).trailing_zeros() as usize;
            starts &= starts.wrapping_sub(1);
            (at, window[at..].first_chunk::<8>().copied().unwrap_or_default())
        };
        let mut highest = 0;
        match &self.faces {
            Faces::Short(_) if has_long_word => return None,
            Faces::Short(pairs) => {
                for position in positions {
                    let (_, [first, second, ..]) = next_word();
                    *position = pairs[usize::from(u16::from_le_bytes([first, second]))].into();
                    highest = highest.max(*position);
                }
            }
            Faces::Long(slots) => {
                for position in positions {
                    let (at, bytes) = next_word();
                    let length = (ends >> at >> 1).trailing_zeros() + 1;
                    *position = slots[find(slots, key(bytes, length))].1;
                    highest = highest.max(*position);
                }
            }
        }
        Some(highest)
    }
}

/// Follows the slashes of a line, which must each end the next row of the board.
struct RowCheck<'a> {
    /// Those of the rows that haven't ended yet.
    widths: &'a [usize],
    /// The number of faces before the first of those rows.
    row_start: usize,
    has_rows: bool,
}

impl RowCheck<'_> {
    #[inline(always)]
    fn pass(&mut self, mut slashes: u64, starts: u64, faces_before: usize) -> Option<()> {
        while slashes != 0 {
            let before_slash = !slashes & (slashes - 1);
            self.row_start += self.widths.split_off_first()?;
            if self.row_start != faces_before + (starts & before_slash).count_ones() as usize {
                return None;
            }
            self.has_rows = true;
            slashes &= slashes - 1;
        }
        Some(())
    }

    #[inline(always)]
    fn is_sound(&self, faces: usize, clock_count: usize) -> bool {
        !self.has_rows || (self.widths.len() <= 1 && faces == clock_count)
    }
}

#[inline(always)]
fn contains(window: &[u8; WINDOW], wanted: u8) -> bool {
    window.iter().fold(false, |is_found, &byte| is_found | (byte == wanted))
}

/// A bit for each byte that passes `test`.
#[inline(always)]
fn mask(window: &[u8; WINDOW], test: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; WINDOW];
    for (flag, &byte) in flags.iter_mut().zip(window) {
        *flag = u8::from(test(byte));
    }
    // The product gathers the low bits of eight bytes in its top byte.
    let mut mask = 0;
    for (index, flags) in flags.as_chunks().0.iter().enumerate() {
        mask |= u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * index);
    }
    mask
}

#[multiversion(targets("x86_64+avx2+popcnt+bmi1+bmi2"))]
fn read_states(reader: &QuickReader, text: &[u8], positions: &mut Vec<u32>) -> Progress {
    let clock_count = reader.moduli.len();
    let mut progress = Progress::default();
    let mut rest = text;
    let mut lines = 0;
    // The positions of whole states, and the rows and faces so far of the next.
    let mut whole = 0;
    let mut rows = 0;
    let mut faces = 0;
    while let Some((line, after)) = split_line(rest) {
        if positions.len() < whole + clock_count {
            positions.resize(whole + whole / 4 + clock_count, 0);
        }
        let Some(found) = reader.read_line(rest, line.len(), &mut positions[whole + faces..whole + clock_count]) else {
            break;
        };
        if found != 0 && found != clock_count {
            if reader.row_widths.get(rows) != Some(&found) {
                break;
            }
            rows += 1;
            progress.has_rows = true;
        }
        faces += found;
        rest = after;
        lines += 1;
        if faces == clock_count {
            whole += clock_count;
            rows = 0;
            faces = 0;
        }
        if faces == 0 {
            progress.bytes = text.len() - rest.len();
            progress.lines = lines;
        }
    }
    positions.truncate(whole);
    progress
}
