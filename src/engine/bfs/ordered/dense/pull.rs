//! One case of a press, played on 64 nodes at a time.
//!
//! Without cycles, each field's new value depends on its old one alone. So all the nodes of a word
//! move to one other word, and all the words of a block to one other block. To find the nodes from
//! which the case leads into a set, each block fetches the bits of its successors. That needs no
//! predecessors, and no two threads ever write to one word.

use std::collections::BTreeMap;

use super::ranks::{Digit, Ranks};
use crate::engine::bfs::ordered::cases::{Case, allowed};
use crate::engine::bfs::ordered::game::{Push, Source};
use crate::model::PositionSet;

/// What a case asks of one field, and does to it.
struct Dial {
    digit: Digit,
    allowed: PositionSet,
    set_to: Option<u32>,
    push: Option<Push>,
}

impl Dial {
    /// How far the field's move shifts an index, unless the case doesn't apply there.
    #[inline]
    fn shift(&self, index: usize) -> Option<isize> {
        let before = Some(self.digit.of(index)).filter(|&value| self.allowed.contains(value))?;
        let unpushed = self.set_to.unwrap_or(before);
        let after = self.push.map_or(Some(unpushed), |push| push.apply(unpushed, self.digit.size))?;
        Some((after as isize - before as isize) * self.digit.stride as isize)
    }
}

/// Where `dials` take an index.
#[inline]
fn successor(dials: &[Dial], index: usize) -> Option<usize> {
    dials.iter().try_fold(index, |moved, dial| Some(moved.wrapping_add_signed(dial.shift(index)?)))
}

/// The bits of a word whose successors lie equally far away.
#[derive(Clone, Copy, Default)]
struct Lane {
    mask: u64,
    rotation: u32,
}

/// Gives each bit of a word that of its successor.
#[inline(always)]
fn pass(bits: u64, lanes: &[Lane]) -> u64 {
    lanes.iter().fold(0, |moved, lane| moved | bits.rotate_right(lane.rotation) & lane.mask)
}

pub(super) struct Pull {
    block_dials: Vec<Dial>,
    /// Each word of a block where the case applies, and the word of its successors.
    words: Vec<(u16, u16)>,
    /// The bits where it applies.
    mask: u64,
    /// The lanes of the fields within a word, which take turns. Most fields have two at most, and then
    /// there are just two.
    passes: Vec<Vec<Lane>>,
}

impl Pull {
    /// The case must move no value between fields.
    pub fn new(Case { guard, effect }: &Case, ranks: &Ranks) -> Self {
        let mut dials: [Vec<Dial>; 3] = Default::default();
        for (field, &digit) in ranks.digits.iter().enumerate() {
            let set_to = match effect.source(field) {
                Source::Field(_) => None,
                Source::Value(value) => Some(value),
            };
            let (allowed, push) = (allowed(guard, field, digit.size), effect.pushes.get(&field).copied());
            if allowed.count() < u64::from(digit.size) || set_to.is_some() || push.is_some() {
                dials[digit.scale as usize].push(Dial { digit, allowed, set_to, push });
            }
        }
        let [bit_dials, word_dials, block_dials] = dials;
        let words = (0..ranks.block_words).filter_map(|word| Some((word as u16, successor(&word_dials, word)? as u16)));
        let bits = (0..ranks.word_bits).filter(|&bit| successor(&bit_dials, bit).is_some());
        Pull {
            block_dials,
            words: words.collect(),
            mask: bits.map(|bit| 1 << bit).sum(),
            passes: passes(&bit_dials, ranks.word_bits),
        }
    }

    /// The block that holds the successors of a block's nodes, if the case applies there.
    #[inline]
    pub fn source_block(&self, block: usize) -> Option<usize> {
        successor(&self.block_dials, block)
    }

    /// Adds to `block` the nodes where the case applies.
    pub fn mark(&self, block: &mut [u64]) {
        for &(word, _) in &self.words {
            block[usize::from(word)] |= self.mask;
        }
    }

    /// Adds to `block` the nodes whose successors are in `source`.
    pub fn apply(&self, source: &[u64], block: &mut [u64]) {
        let pair = |lanes: &[Lane]| [lanes[0], lanes[1]];
        // The usual shapes get loops of their own, with all lanes in registers.
        match &self.passes[..] {
            [] => self.fetch(source, block, |bits| bits),
            [only] if only.len() == 2 => {
                let only = pair(only);
                self.fetch(source, block, |bits| pass(bits, &only));
            }
            [first, second] if first.len() + second.len() == 4 => {
                let [first, second] = [pair(first), pair(second)];
                self.fetch(source, block, |bits| pass(pass(bits, &first), &second));
            }
            all => self.fetch(source, block, |bits| match bits {
                0 => 0,
                _ => all.iter().fold(bits, |bits, lanes| pass(bits, lanes)),
            }),
        }
    }

    #[inline(always)]
    fn fetch(&self, source: &[u64], block: &mut [u64], within_word: impl Fn(u64) -> u64) {
        for &(word, from) in &self.words {
            block[usize::from(word)] |= within_word(source[usize::from(from)]) & self.mask;
        }
    }

    /// The simple operations in [`Pull::apply`].
    pub fn operations(&self) -> usize {
        16 + self.words.len() * (1 + self.passes.len())
    }
}

/// As few passes as will do, each taking as many neighbouring fields as have two lanes between them.
fn passes(mut dials: &[Dial], word_bits: usize) -> Vec<Vec<Lane>> {
    let mut passes = Vec::new();
    while !dials.is_empty() {
        let taken = (2..=dials.len()).take_while(|&count| lanes(&dials[..count], word_bits).len() <= 2).last();
        let (together, rest) = dials.split_at(taken.unwrap_or(1));
        let mut lanes = lanes(together, word_bits);
        if lanes.iter().any(|lane| lane.rotation != 0) {
            lanes.resize(lanes.len().max(2), Lane::default());
            passes.push(lanes);
        }
        dials = rest;
    }
    passes
}

fn lanes(dials: &[Dial], word_bits: usize) -> Vec<Lane> {
    let mut masks: BTreeMap<u32, u64> = BTreeMap::new();
    for bit in 0..word_bits {
        if let Some(next) = successor(dials, bit) {
            *masks.entry(next.wrapping_sub(bit) as u32 % u64::BITS).or_default() |= 1 << bit;
        }
    }
    masks.into_iter().map(|(rotation, mask)| Lane { mask, rotation }).collect()
}
