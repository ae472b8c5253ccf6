//! Finds the ranks of one cost, block by block: those still unknown from which a move leads to a rank
//! that is cheaper by its price.
//!
//! While a layer is small it *pushes*, from each cheaper rank to the one before the move. Later it
//! *pulls*: each unknown rank looks for such a move. That is direction-optimising BFS. Either way a task writes nothing that is shared.
//!
//! Both pass over a block for each of its edges. The first layers have too few ranks to repay that, so they are [`scatter`]ed.

use std::ops::Range;

use super::labels::Labels;
use super::space::{Rank, Space};
use super::words::MAX_WORDS;
use crate::algebra::ones;
use crate::budget::Stop;

/// So many scattered ranks are labelled together, which lets their loads from memory overlap.
const SCATTER_BATCH: usize = 256;

/// The members of a bit set, in rising order.
#[inline]
pub(super) fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| ones(word).map(move |bit| 64 * index + bit))
}

/// The layer that a move of some price must lead into.
#[derive(Clone, Copy)]
struct Source {
    cost: u64,
    label: u64,
}

/// For each link, unless it can't be played or that layer is empty. The last of `counts` is the layer to be made.
fn sources(space: &Space, labels: &Labels, counts: &[u64]) -> Vec<Option<Source>> {
    let source = |price: u64| {
        let cost = (counts.len() as u64 - 1).checked_sub(price)?;
        (counts[cost as usize] > 0).then(|| Source { cost, label: labels.of_cost(cost) })
    };
    space.links.all.iter().map(|link| source(link.price()?)).collect()
}

/// Labels the whole layer of the last of `counts`, by undoing each move from each cheaper rank. Returns one of its ranks.
///
/// The period is above every price, so the new label is never that of a source.
pub(super) fn scatter(space: &Space, labels: &mut Labels, counts: &[u64]) -> Result<Option<Rank>, Stop> {
    let (sources, cost) = (sources(space, labels, counts), counts.len() as u64 - 1);
    let (mut set, mut words, mut reached) = (vec![0; labels.block_words], Vec::new(), Vec::new());
    let mut last = None;
    let mut record = |labels: &mut Labels, reached: &mut Vec<Rank>| {
        labels.record_unknown(reached, cost).map(|()| last = reached.drain(..).next_back().or(last))
    };
    for block in 0..space.blocks.count() {
        let ceiling = u64::from(labels.ceilings[block]);
        if ceiling == 0 {
            continue;
        }
        let mut listed = None;
        for edge in space.blocks.edges(block) {
            let undone = space.links.all[usize::from(edge.link)].inverse;
            let Some(source) = sources[undone].filter(|source| source.cost < ceiling) else { continue };
            if listed.replace(source.label) != Some(source.label) {
                labels.select(block, source.label, &mut set);
                words.clear();
                members(&set).for_each(|word| words.push(word));
            }
            reached.extend(words.iter().map(|&word| space.follow(Rank { block, word }, edge)));
        }
        if reached.len() >= SCATTER_BATCH {
            record(labels, &mut reached)?;
        }
    }
    record(labels, &mut reached)?;
    Ok(last)
}

pub(super) struct Layer<'a> {
    space: &'a Space,
    labels: &'a Labels,
    sources: Vec<Option<Source>>,
    pulls: bool,
}

/// What a task found.
#[derive(Default)]
pub(super) struct Found {
    /// The blocks with new ranks, and a bit set of those for each.
    pub blocks: Vec<usize>,
    pub words: Vec<u64>,
    pub operations: usize,
}

/// The arrays are as long as 16 bits can index, which spares the inner loops a check.
pub(super) struct Scratch {
    unknown: Vec<u64>,
    cheaper: Box<[u64; MAX_WORDS / 64]>,
    /// In pushing, 1 for each word that was reached. Bytes are set more quickly than bits.
    marks: Box<[u8; MAX_WORDS]>,
    /// In pulling, the words that are still looking.
    waiting: Vec<u16>,
}

impl Default for Scratch {
    fn default() -> Self {
        let (cheaper, marks) = (Box::new([0; _]), Box::new([0; _]));
        Scratch { unknown: Vec::new(), cheaper, marks, waiting: Vec::new() }
    }
}

impl<'a> Layer<'a> {
    /// The layer of the last of `counts`, which has the size of each layer.
    pub fn new(space: &'a Space, labels: &'a Labels, counts: &[u64], pulls: bool) -> Self {
        Layer { space, labels, sources: sources(space, labels, counts), pulls }
    }

    pub fn find(&self, blocks: Range<usize>, scratch: &mut Scratch) -> Found {
        let mut found = Found::default();
        let (block_words, rank_count) = (self.labels.block_words, self.space.words.count());
        scratch.unknown.resize(block_words, 0);
        for block in blocks {
            found.operations += 2 * self.space.blocks.edges(block).len();
            if self.moves(block).next().is_none() {
                continue;
            }
            self.labels.select(block, 0, &mut scratch.unknown);
            scratch.unknown[block_words - 1] &= u64::MAX >> (64 * block_words - rank_count);
            if scratch.unknown.iter().all(|&word| word == 0) {
                continue;
            }
            found.operations += if self.pulls { self.pull(block, scratch) } else { self.push(block, scratch) };
            if scratch.unknown.iter().any(|&word| word != 0) {
                found.blocks.push(block);
                found.words.extend_from_slice(&scratch.unknown);
            }
        }
        found
    }

    /// The moves from a block that may lead into a cheaper layer: each one's shuffle, block and label.
    #[inline]
    fn moves(&self, block: usize) -> impl Iterator<Item = (u16, usize, u64)> {
        self.space.blocks.edges(block).iter().filter_map(|edge| {
            let (source, block) = (self.sources[usize::from(edge.link)]?, edge.block as usize);
            (u64::from(self.labels.ceilings[block]) > source.cost).then_some((edge.shuffle, block, source.label))
        })
    }

    /// Keeps those of the unknown ranks that are in this layer, and returns the operations that it took.
    fn push(&self, block: usize, Scratch { unknown, cheaper, marks, .. }: &mut Scratch) -> usize {
        let cheaper = &mut cheaper[..unknown.len()];
        let mut operations = 8 * unknown.len();
        for (shuffle, source, label) in self.moves(block) {
            self.labels.select(source, label, cheaper);
            operations += 8 + 4 * cheaper.len();
            let table = self.space.words.table(self.space.blocks.inverses[usize::from(shuffle)]);
            for (&word, before) in cheaper.iter().zip(table.as_chunks::<64>().0) {
                for bit in ones(word) {
                    marks[usize::from(before[bit])] = 1;
                    operations += 1;
                }
            }
        }
        for (word, marks) in unknown.iter_mut().zip(marks.as_chunks_mut::<64>().0) {
            // The product gathers the low bits of eight bytes in its top byte.
            let gather = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            *word &= marks.as_chunks::<8>().0.iter().rev().fold(0, |bits, bytes| bits << 8 | gather(bytes));
            marks.fill(0);
        }
        operations
    }

    /// As [`Layer::push`].
    fn pull(&self, block: usize, Scratch { unknown, cheaper, waiting, .. }: &mut Scratch) -> usize {
        waiting.clear();
        members(unknown).for_each(|word| waiting.push(word as u16));
        let mut operations = 2 * (unknown.len() + waiting.len());
        for (shuffle, source, label) in self.moves(block) {
            self.labels.select(source, label, &mut cheaper[..unknown.len()]);
            operations += 8 + unknown.len() + waiting.len();
            let after = self.space.words.table(shuffle);
            // A branch here would be mispredicted half of the time.
            let mut kept = 0;
            for index in 0..waiting.len() {
                let word = waiting[index];
                let next = usize::from(after[usize::from(word)]);
                waiting[kept] = word;
                kept += usize::from(cheaper[next / 64] >> (next % 64) & 1 == 0);
            }
            waiting.truncate(kept);
            if waiting.is_empty() {
                break;
            }
        }
        for &word in waiting.iter() {
            unknown[usize::from(word / 64)] &= !(1 << (word % 64));
        }
        operations
    }
}
