//! Reads the usual line, exact faces with plain separators, several times faster than the general
//! reader can. It declines every other line, so it never decides what is an error.

use crate::file::Notation;

const SLOTS: usize = 1 << 12;
const MOST_FACES: u32 = SLOTS as u32 / 4;
/// A longer line is rare enough to be left to the general reader.
const LONGEST_LINE: usize = 1023;

pub(super) struct QuickReader<'a> {
    moduli: &'a [u32],
    /// An open-addressed table from a face's bytes, as one number, to its position.
    slots: Box<[(u64, u32); SLOTS]>,
    /// For each byte: all ones if it is part of a word, and zero if it separates.
    in_word: [u64; 256],
    is_bytewise: bool,
}

/// Room for the words of a line.
pub(super) type Keys = [u64; LONGEST_LINE + 1];

fn first_slot(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize
}

impl<'a> QuickReader<'a> {
    pub fn new(notation: &Notation<'a>) -> Option<Self> {
        let clocks = notation.clocks;
        if clocks.faces.len() > 1 {
            return None;
        }
        let faces: Vec<_> =
            (0..notation.largest_modulus.min(MOST_FACES)).map(|position| clocks.face(0, position)).collect();
        let mut slots = Box::new([(0, 0); SLOTS]);
        // Keys keep a word's last eight bytes, so no longer word can match a face of seven.
        for (position, face) in (0..).zip(&faces).filter(|(_, face)| face.len() < 8) {
            let key = face.bytes().fold(0, |key, byte| key << 8 | u64::from(byte));
            let slot = (first_slot(key)..).map(|slot| slot % SLOTS).find(|&slot| slots[slot].0 == 0)?;
            slots[slot] = (key, position);
        }
        let in_word = std::array::from_fn(|byte| if b" \t,;|".contains(&(byte as u8)) { 0 } else { u64::MAX });
        let is_bytewise = notation.runs_together && faces.iter().all(|face| face.len() == 1);
        Some(QuickReader { moduli: &clocks.moduli, slots, in_word, is_bytewise })
    }

    /// Appends the state on `line`, if it is plainly one. `line` must hold no zero byte.
    #[inline]
    pub fn read(&self, line: &[u8], keys: &mut Keys, positions: &mut Vec<u32>) -> bool {
        if line.len() > LONGEST_LINE || self.split(line, keys) != self.moduli.len() {
            return false;
        }
        let (before, mut is_valid) = (positions.len(), true);
        positions.extend(keys.iter().zip(self.moduli).map(|(&key, &modulus)| {
            let position = self.position(key);
            is_valid &= position < modulus;
            position
        }));
        if !is_valid {
            positions.truncate(before);
        }
        is_valid
    }

    /// Returns the number of words. There is no branch on the bytes, which would be mispredicted.
    #[inline]
    fn split(&self, line: &[u8], keys: &mut Keys) -> usize {
        let (mut count, mut key, mut was_in_word) = (0, 0_u64, 0);
        if self.is_bytewise {
            for &byte in line {
                keys[count % keys.len()] = byte.into();
                count += self.in_word[usize::from(byte)] as usize & 1;
            }
            return count;
        }
        for &byte in line {
            let in_word = self.in_word[usize::from(byte)];
            keys[count % keys.len()] = key;
            count = count.wrapping_sub((was_in_word & !in_word) as usize);
            (key, was_in_word) = ((key << 8 | u64::from(byte)) & in_word, in_word);
        }
        keys[count % keys.len()] = key;
        count + (was_in_word as usize & 1)
    }

    #[inline]
    fn position(&self, key: u64) -> u32 {
        let mut slot = first_slot(key);
        loop {
            match self.slots[slot % SLOTS] {
                (found, position) if found == key => return position,
                (0, _) => return u32::MAX,
                _ => slot += 1,
            }
        }
    }
}
