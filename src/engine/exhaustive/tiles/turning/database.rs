//! The least cost of taking some tiles home, by a breadth-first search back from their homes.
//!
//! A move acts on each digit of an index alone. So it takes a block of entries with the same high
//! digits to another block, and within that a row to a row. The lowest digit is a bit in a word, and
//! a whole row is moved at once. Each block gathers its own new entries, so threads share no writes.
//!
//! Culberson and Schaeffer, "Pattern Databases", Computational Intelligence 14(3), 1998.

use std::collections::VecDeque;
use std::ops::Range;

use crate::algebra::ones;
use crate::budget::{Budget, Stop};
use crate::engine::exhaustive::tiles::board::{Board, Step};
use crate::engine::exhaustive::tiles::costs::{Costs, Entry, FAR, table_len};
use crate::engine::exhaustive::tiles::goal::Goal;
use crate::platform::threads;

/// The most locations of a digit. A row's bits and its number within its block share a word.
pub(super) const MAX_RADIX: usize = 48;
const MAX_ROWS_PER_BLOCK: usize = 1024;
/// About how many entries one task covers.
const TASK_ENTRIES: usize = 1 << 17;

/// For each block, the rows with entries of one cost.
type Layer = Vec<Vec<u64>>;

pub(super) struct Database {
    /// The first tile has the lowest digit.
    pub costs: Costs,
    /// The highest cost that was reached.
    pub depth: u8,
}

/// About the work and the memory that a database for `tiles` takes, if it can be indexed.
pub(super) fn demands(board: &Board, goal: &Goal, tiles: &[usize]) -> Option<(u64, u64)> {
    let orbits: Vec<Range<usize>> = tiles.iter().map(|&tile| goal.orbit(board, tile)).collect();
    let len = table_len(orbits.iter().map(Range::len))? as u64;
    let mut rows = 1;
    for (slot, orbit) in orbits.iter().enumerate().skip(1) {
        let taken = orbits[1..slot].iter().filter(|&other| other == orbit).count();
        rows *= (orbit.len() - taken * board.sites[orbit.start].place.len()) as u64;
    }
    // A row has new entries in some four layers.
    let work = rows * (4 * board.steps.len() + 8 * orbits.first()?.len()) as u64 / 10 + len / 32;
    Some((work + 256 * board.steps.len() as u64, len + 24 * rows))
}

/// What one move does to the low digits, backwards.
struct Pull {
    rows: Vec<u16>,
    /// For each byte of a row's bits, the bits that they come from.
    bits: Vec<[u64; 256]>,
}

/// The number whose digits are the images of those of `number`.
fn map_digits(orbits: &[Range<usize>], mut number: usize, image: impl Fn(usize) -> usize) -> usize {
    let (mut mapped, mut value) = (0, 1);
    for orbit in orbits {
        mapped += value * (image(orbit.start + number % orbit.len()) - orbit.start);
        number /= orbit.len();
        value *= orbit.len();
    }
    mapped
}

impl Pull {
    fn new(step: &Step, lowest: &Range<usize>, middle: &[Range<usize>]) -> Self {
        let row_count = middle.iter().map(Range::len).product();
        let rows = (0..row_count).map(|row| map_digits(middle, row, |to| step.undo(to)) as u16).collect();
        let mut bits = vec![[0; 256]; lowest.len().div_ceil(8)];
        for (digit, to) in lowest.clone().enumerate() {
            let (table, bit) = (&mut bits[digit / 8], 1 << (digit % 8));
            (0..bit).for_each(|lower| table[bit + lower] = table[lower] | 1 << (step.undo(to) - lowest.start));
        }
        Pull { rows, bits }
    }

    #[inline(always)]
    fn gather<const BYTES: usize>(&self, source: &[u64], gathered: &mut [u64; MAX_ROWS_PER_BLOCK]) {
        let tables = &self.bits[..BYTES];
        for &word in source {
            let bits = (0..BYTES).fold(0, |bits, byte| bits | tables[byte][usize::from((word >> (8 * byte)) as u8)]);
            gathered[usize::from(self.rows[(word >> MAX_RADIX) as usize]) % MAX_ROWS_PER_BLOCK] |= bits;
        }
    }
}

struct Builder<'a> {
    steps: &'a [Step],
    pulls: Vec<Pull>,
    /// The digits that number the blocks.
    high: &'a [Range<usize>],
    row_len: usize,
    block_len: usize,
    /// The latest layers, the last first.
    layers: VecDeque<Layer>,
}

pub(super) fn build(board: &Board, goal: &Goal, tiles: &[usize], budget: &Budget) -> Result<Database, Stop> {
    let orbits: Vec<Range<usize>> = tiles.iter().map(|&tile| goal.orbit(board, tile)).collect();
    let len_of = |digits: &[Range<usize>]| digits.iter().map(Range::len).product::<usize>();
    let mut costs = Costs::new(table_len(orbits.iter().map(Range::len)).ok_or(Stop::Memory)?, budget)?;
    let low_count = (1..=orbits.len()).rfind(|&count| len_of(&orbits[1..count]) <= MAX_ROWS_PER_BLOCK).unwrap_or(1);
    let (low, high) = orbits.split_at(low_count);
    let (row_len, block_len) = (low[0].len(), len_of(low));

    let mut endings: Layer = vec![Vec::new(); len_of(high)];
    let mut meter = budget.meter();
    goal.for_each_ending(board, tiles, &mut |homes| {
        let index = homes.iter().zip(&orbits).rfold(0, |index, (home, orbit)| index * orbit.len() + home - orbit.start);
        costs.entries_mut()[index].lower_to(0);
        let (rows, row) = (&mut endings[index / block_len], (index % block_len / row_len) as u64);
        let known = rows.pop_if(|last| *last >> MAX_RADIX == row).unwrap_or(row << MAX_RADIX);
        rows.push(known | 1 << (index % row_len));
        meter.tick(2)
    })?;
    let pulls = board.steps.iter().map(|step| Pull::new(step, &low[0], &low[1..])).collect();
    let mut builder =
        Builder { steps: &board.steps, pulls, high, row_len, block_len, layers: VecDeque::from([endings]) };
    let blocks_per_task = TASK_ENTRIES.div_ceil(block_len);
    let (mut depth, mut memory) = (0, budget.empty_reservation());
    for cost in 1..FAR {
        let tasks = costs.entries_mut().chunks_mut(blocks_per_task * block_len).enumerate();
        let fill = |(task, entries)| builder.fill(task * blocks_per_task, entries, cost, budget);
        let parts = threads::map(true, tasks, fill).into_iter().collect::<Result<Vec<Layer>, Stop>>()?;
        let layer: Layer = parts.into_iter().flatten().collect();
        if layer.iter().any(|rows| !rows.is_empty()) {
            depth = cost;
        } else if cost - depth >= board.max_weight {
            break;
        }
        builder.layers.push_front(layer);
        memory.cover(builder.layers.iter().flatten().map(|rows| 24 + 8 * rows.len()).sum())?;
        builder.layers.truncate(board.max_weight.into());
    }
    Ok(Database { costs, depth })
}

impl Builder<'_> {
    /// Finds the entries of `cost` in some blocks.
    fn fill(&self, first_block: usize, entries: &mut [Entry], cost: u8, budget: &Budget) -> Result<Layer, Stop> {
        let mut gathered = [0; MAX_ROWS_PER_BLOCK];
        let (mut layer, mut rows, mut locations) = (Vec::new(), Vec::new(), Vec::new());
        let (mut ticks, mut states) = (0, 0);
        for (block, entries) in (first_block..).zip(entries.chunks_mut(self.block_len)) {
            locations.clear();
            let mut digits = block;
            for orbit in self.high {
                locations.push(orbit.start + digits % orbit.len());
                digits /= orbit.len();
            }
            let moved = self.gather(&locations, &mut gathered);
            ticks += moved + 4 * self.steps.len();
            rows.clear();
            for (row, bits) in
                gathered.iter_mut().enumerate().take(if moved > 0 { self.block_len / self.row_len } else { 0 })
            {
                let (entries, mut fresh) = (&mut entries[row * self.row_len..], 0);
                for digit in ones(std::mem::take(bits)) {
                    fresh |= u64::from(entries[digit].lower_to(cost)) << digit;
                }
                if fresh != 0 {
                    rows.push((row as u64) << MAX_RADIX | fresh);
                    states += fresh.count_ones() as usize;
                }
            }
            layer.push(rows.clone());
        }
        budget.visit(states as u64);
        budget.spend((ticks + 8 * states) as u64 / 10)?;
        Ok(layer)
    }

    /// Collects the entries of a block from which a move leads into the right layer. Returns how many
    /// rows it moved.
    fn gather(&self, locations: &[usize], gathered: &mut [u64; MAX_ROWS_PER_BLOCK]) -> usize {
        let mut moved = 0;
        for (step, pull) in self.steps.iter().zip(&self.pulls) {
            let Some(layer) = self.layers.get(usize::from(step.weight) - 1) else { continue };
            let digits = locations.iter().zip(self.high);
            let source =
                &layer[digits.rfold(0, |block, (&from, orbit)| block * orbit.len() + step.apply(from) - orbit.start)];
            moved += source.len();
            match pull.bits.len() {
                1 => pull.gather::<1>(source, gathered),
                2 => pull.gather::<2>(source, gathered),
                3 => pull.gather::<3>(source, gathered),
                4 => pull.gather::<4>(source, gathered),
                5 => pull.gather::<5>(source, gathered),
                _ => pull.gather::<6>(source, gathered),
            }
        }
        moved
    }
}
