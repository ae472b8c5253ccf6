//! What is known of each rank's cost: 0 for nothing, or else one more than the cost modulo a period.

use super::space::Rank;
use crate::algebra::ones;
use crate::budget::{Budget, Reservation, Stop};
use crate::platform::Pages;

/// A label for each rank.
pub(super) struct Labels {
    /// Plane `k` has bit `k` of each label. They are made as labels need them.
    planes: Vec<Pages>,
    /// For each block, one more than the highest cost in it.
    pub ceilings: Vec<u32>,
    /// The 64-bit words that a block takes in a plane.
    pub block_words: usize,
    pub period: u64,
    /// How many labels are not 0.
    pub known: u64,
    memory: Reservation,
}

impl Labels {
    pub fn new(block_count: usize, block_ranks: usize, period: u64, budget: &Budget) -> Result<Self, Stop> {
        let memory = budget.reserve(4 * block_count)?;
        let (ceilings, block_words) = (vec![0; block_count], block_ranks.div_ceil(64));
        let mut labels = Labels { planes: Vec::new(), ceilings, block_words, period, known: 0, memory };
        labels.add_plane()?;
        labels.add_plane()?;
        Ok(labels)
    }

    fn add_plane(&mut self) -> Result<(), Stop> {
        let bytes = self.ceilings.len().checked_mul(8 * self.block_words).ok_or(Stop::Memory)?;
        self.memory.grow(bytes)?;
        self.planes.push(Pages::new(bytes).ok_or(Stop::Memory)?);
        Ok(())
    }

    pub fn of_cost(&self, cost: u64) -> u64 {
        1 + cost % self.period
    }

    #[inline]
    pub fn get(&self, Rank { block, word }: Rank) -> u64 {
        let bit = |plane: &Pages| plane.cells::<u64>()[block * self.block_words + word / 64] >> (word % 64) & 1;
        self.planes.iter().rev().fold(0, |label, plane| 2 * label + bit(plane))
    }

    /// Tells whether a rank has a label. Most tables have just two planes, which it keeps at hand.
    pub fn tester(&self) -> impl Fn(Rank) -> bool {
        let (lows, highs) = (self.planes[0].cells::<u64>(), self.planes[1].cells::<u64>());
        move |rank| {
            let index = rank.block * self.block_words + rank.word / 64;
            (lows[index] | highs[index]) >> (rank.word % 64) & 1 == 1 || (self.planes.len() > 2 && self.get(rank) != 0)
        }
    }

    /// Makes the planes that a cost's label needs, and returns that.
    fn make_label(&mut self, cost: u64) -> Result<u64, Stop> {
        let label = self.of_cost(cost);
        while label >> self.planes.len() != 0 {
            self.add_plane()?;
        }
        Ok(label)
    }

    /// Gives a cost to those of `ranks` that are unknown, and drops the others. No rank may have a higher cost.
    pub fn record_unknown(&mut self, ranks: &mut Vec<Rank>, cost: u64) -> Result<(), Stop> {
        let (label, ceiling) = (self.make_label(cost)?, u32::try_from(cost + 1).or(Err(Stop::Memory))?);
        let block_words = self.block_words;
        let place = |rank: &Rank| (rank.block * block_words + rank.word / 64, 1 << (rank.word % 64));
        for words in self.planes.iter().map(Pages::cells::<u64>) {
            ranks.retain(|rank| words[place(rank).0] & place(rank).1 == 0);
        }
        for plane in ones(label) {
            // A rank that is listed twice finds its bit set.
            let words = self.planes[plane].cells_mut::<u64>();
            ranks.retain(|rank| {
                let (index, bit) = place(rank);
                let before = words[index];
                words[index] |= bit;
                before & bit == 0
            });
        }
        ranks.iter().for_each(|rank| self.ceilings[rank.block] = ceiling);
        self.known += ranks.len() as u64;
        Ok(())
    }

    /// The same for a set of a block's ranks, all of them unknown.
    pub fn record(&mut self, block: usize, found: &[u64], cost: u64) -> Result<(), Stop> {
        let label = self.make_label(cost)?;
        for (bit, plane) in self.planes.iter_mut().enumerate() {
            if label >> bit & 1 == 1 {
                let words = &mut plane.cells_mut::<u64>()[block * self.block_words..];
                words.iter_mut().zip(found).for_each(|(word, found)| *word |= found);
            }
        }
        self.ceilings[block] = u32::try_from(cost + 1).or(Err(Stop::Memory))?;
        self.known += found.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
        Ok(())
    }

    /// Leaves in `set` the ranks of a block that have a label.
    #[inline(always)]
    pub fn select(&self, block: usize, label: u64, set: &mut [u64]) {
        let words = |bit: usize| &self.planes[bit].cells::<u64>()[block * self.block_words..][..self.block_words];
        let flip = |bit: usize| (label >> bit & 1).wrapping_sub(1);
        let (lows, highs, low_flip, high_flip) = (words(0), words(1), flip(0), flip(1));
        for ((member, low), high) in set.iter_mut().zip(lows).zip(highs) {
            *member = (low ^ low_flip) & (high ^ high_flip);
        }
        for bit in 2..self.planes.len() {
            set.iter_mut().zip(words(bit)).for_each(|(member, word)| *member &= word ^ flip(bit));
        }
    }
}
