//! The least cost of every rank, found layer by layer from the goals.
//!
//! A rank's *label* is 0 until its cost is known, and then one more than that cost modulo a period.
//! Where all moves cost the same and can be undone, the period is 3 and a label has two bits. A layer
//! then shares its label with older ones, which is harmless: whatever is one move from those is known.
//!
//! Cooperman, Finkelstein and Sarawagi, "Applications of Cayley Graphs", AAECC-8, LNCS 508, 1990.

use super::blocks::Edge;
use super::labels::Labels;
use super::layer::{self, Layer};
use super::space::{Rank, Space};
use crate::budget::{Budget, Stop};
use crate::model::Move;
use crate::platform::threads;

/// The ranks of one task.
const TASK_RANKS: usize = 1 << 15;
const ROUND_TASKS: usize = 64;
/// How many steps of an inner loop make a unit of work.
const OPERATIONS_PER_UNIT: u64 = 10;
/// Scattering takes one thread, and can't pause.
const MAX_SCATTER_WORK: u64 = 1 << 18;
/// A layer of less work is not worth waking threads for.
const MIN_SHARED_WORK: u64 = 1 << 15;

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// Only the size of each layer is wanted.
    Counting,
    /// Labels must also show the way to a goal.
    Solving,
}

pub(super) struct Table {
    pub space: Space,
    labels: Labels,
    /// How many ranks each cost has. The last entry is the layer that is being made.
    counts: Vec<u64>,
    /// How many of that layer's blocks are done.
    blocks_done: usize,
    /// A rank of the highest cost so far.
    pub hardest: Rank,
    highest_price: u64,
    pub work: u64,
}

impl Table {
    /// Begins with the goals.
    pub fn new(space: Space, purpose: Purpose, budget: &Budget) -> Result<Self, Stop> {
        let highest_price = space.links.highest_price();
        // A move can lower the least cost by its price, and raise it by the price of undoing it.
        // The period must tell apart all costs in that range, or in counting all that a layer reads.
        let span = match purpose {
            Purpose::Counting => Some(highest_price),
            Purpose::Solving => space.links.highest_round_trip(),
        };
        let period = span.map_or(u64::MAX, |span| (span + 2).next_power_of_two() - 1);
        let mut labels = Labels::new(space.blocks.count(), space.words.count(), period, budget)?;
        labels.record_unknown(&mut space.goals.clone(), 0)?;
        let goal_count = labels.known;
        let hardest = space.goals.first().copied().unwrap_or(Rank { block: 0, word: 0 });
        Ok(Table { space, labels, counts: vec![goal_count, 0], blocks_done: 0, hardest, highest_price, work: 0 })
    }

    /// How many ranks each cost has, in units of the prices.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    fn next_cost(&self) -> u64 {
        self.counts.len() as u64 - 1
    }

    /// All cheaper ranks have their costs. `None` once all have that can reach a goal.
    pub fn floor(&self) -> Option<u64> {
        let mut within_reach = self.counts.iter().rev().skip(1).take(self.highest_price as usize);
        let has_more = within_reach.any(|&count| count > 0) && self.labels.known < self.space.size();
        (has_more || !self.is_between_layers()).then(|| self.next_cost())
    }

    pub fn is_between_layers(&self) -> bool {
        self.blocks_done == 0
    }

    /// The ranks that the next layer is found from: those with the label of the last.
    fn frontier(&self) -> u64 {
        let step = usize::try_from(self.labels.period).unwrap_or(usize::MAX);
        self.counts.iter().rev().skip(1).step_by(step).sum()
    }

    /// The ranks that were unknown when this layer began.
    fn unknown(&self) -> u64 {
        self.space.size() - self.labels.known + self.counts.last().unwrap_or(&0)
    }

    /// An estimate of the work of the next layer.
    pub fn layer_work(&self) -> u64 {
        self.scatter_work().unwrap_or_else(|| self.work_by_blocks())
    }

    /// The work of scattering the next layer, if that is the better way.
    fn scatter_work(&self) -> Option<u64> {
        let (edges, blocks) = (self.space.blocks.edge_count() as u64, self.space.blocks.count() as u64);
        let (known, degree) = (self.labels.known, edges.div_ceil(blocks));
        let passes = known.min(blocks) * (4 * degree + 4 * self.labels.block_words as u64);
        let work = (blocks + passes) / OPERATIONS_PER_UNIT + degree * known;
        (self.is_between_layers() && work < MAX_SCATTER_WORK.min(self.work_by_blocks())).then_some(work)
    }

    fn work_by_blocks(&self) -> u64 {
        let edges = self.space.blocks.edge_count() as u64;
        let degree = edges.div_ceil(self.space.blocks.count() as u64);
        let steps = degree * self.frontier().min(self.unknown());
        // An edge that is followed at all takes a pass over a block.
        let passes = edges.min(steps) * (8 + 4 * self.labels.block_words as u64);
        (2 * edges + passes + steps) / OPERATIONS_PER_UNIT
    }

    /// Makes some more blocks of the next layer, and returns the work that it took.
    pub fn advance(&mut self, budget: &Budget) -> Result<u64, Stop> {
        let (cost, known) = (self.next_cost(), self.labels.known);
        let work = 64
            + match self.scatter_work() {
                Some(work) => {
                    self.hardest = layer::scatter(&self.space, &mut self.labels, &self.counts)?.unwrap_or(self.hardest);
                    work
                }
                None => self.label_blocks(budget)?,
            };
        self.counts[cost as usize] += self.labels.known - known;
        budget.visit(self.labels.known - known);
        if self.is_between_layers() {
            self.counts.push(0);
        }
        self.work += work;
        Ok(work)
    }

    fn label_blocks(&mut self, budget: &Budget) -> Result<u64, Stop> {
        let (cost, block_count, block_words) = (self.next_cost(), self.space.blocks.count(), self.labels.block_words);
        let task_blocks = TASK_RANKS.div_ceil(self.space.words.count());
        let blocks = self.blocks_done..block_count.min(self.blocks_done + ROUND_TASKS * task_blocks);
        // An unknown rank stops looking at the first move that it finds, so it takes fewer steps.
        let pulls = self.unknown() < 2 * self.frontier();
        let layer = Layer::new(&self.space, &self.labels, &self.counts, pulls);
        let _memory = budget.reserve(8 * blocks.len() * (block_words + 1))?;
        let run = |scratch: &mut layer::Scratch, first: usize| {
            layer.find(first..blocks.end.min(first + task_blocks), scratch)
        };
        let in_parallel = self.work_by_blocks() >= MIN_SHARED_WORK;
        let tasks = threads::map_with_scratch(in_parallel, blocks.clone().step_by(task_blocks), run);

        let mut operations = 0;
        for task in tasks {
            operations += task.operations as u64;
            for (&block, found) in task.blocks.iter().zip(task.words.chunks(block_words)) {
                self.labels.record(block, found, cost)?;
            }
            let last_words = task.words.rchunks(block_words).next().unwrap_or_default();
            if let Some((&block, word)) = task.blocks.last().zip(layer::members(last_words).last()) {
                self.hardest = Rank { block, word };
            }
        }
        self.blocks_done = blocks.end % block_count;
        Ok(operations / OPERATIONS_PER_UNIT)
    }

    #[inline]
    pub fn knows(&self, rank: Rank) -> bool {
        self.labels.get(rank) != 0
    }

    /// [`Table::knows`], for many ranks in a row.
    pub fn knower(&self) -> impl Fn(Rank) -> bool {
        self.labels.tester()
    }

    /// The moves from a known rank to a goal, with their prices. The purpose must be solving.
    ///
    /// Each leads to a rank that is cheaper by its price. Only a goal has no such move.
    pub fn descent(&self, mut rank: Rank) -> impl Iterator<Item = (Move, u64)> {
        std::iter::from_fn(move || {
            let label = self.labels.get(rank);
            let follow = |edge: &Edge| {
                let (played, price) = self.space.links.all[usize::from(edge.link)].played?;
                let next = self.space.follow(rank, edge);
                let cheaper = if label > price { label - price } else { self.labels.period - (price - label) };
                (self.labels.get(next) == cheaper).then_some((next, (played, price)))
            };
            let (next, step) = self.space.blocks.edges(rank.block).iter().find_map(follow)?;
            rank = next;
            Some(step)
        })
    }
}
