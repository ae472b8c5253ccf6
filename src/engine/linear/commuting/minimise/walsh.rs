//! For few quiet patterns over many switches of period 2: the cost of every solution, by
//! Walsh–Hadamard transforms.
//!
//! Why it is right: nothing is pruned. Let a switch score its cost if it is unpressed, and minus
//! that if it is pressed; the cheapest solution has the highest total. Adding the combination λ of
//! generators flips switch j just when λ · column(j) is odd. So the totals for all λ are the
//! Walsh–Hadamard transform of the scores, filed by column. The low bits of λ are transformed in a
//! table that fits the fastest cache, once for each value of the high bits.

use std::array::from_fn;

use multiversion::multiversion;
use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingMul, WrappingSub};
use rustc_hash::FxHashMap;

use super::super::quiet::Block;
use super::incumbent::Incumbent;
use crate::algebra::{Generator, add_multiple};
use crate::budget::Stop;

const LANES: usize = 16;
const ROWS: usize = 1024;
const CELLS: usize = LANES * ROWS;
const LOW_BITS: u32 = CELLS.ilog2();
const MOST_GENERATORS: usize = 62;

trait Score: PrimInt + WrappingAdd + WrappingSub + WrappingMul + AsPrimitive<i64> + Send + Sync {}
impl Score for i16 {}
impl Score for i32 {}

/// Aligned so that no vector straddles two cache lines.
#[repr(align(32))]
struct Table<S>([S; CELLS]);

/// The switches that share a column.
struct Class<S> {
    high: u64,
    row: u16,
    lane: u8,
    /// Their total score, and its negative.
    scores: [S; 2],
}

fn applies(block: &Block) -> bool {
    let total: u64 = block.rules.iter().map(|rule| rule.dearest()).sum();
    total <= i32::MAX as u64 && block.rules.iter().all(|rule| rule.period == 2 && !rule.is_capped())
}

pub(super) fn work(block: &Block) -> Option<f64> {
    let (size, columns) = (block.group.size(), block.rules.len() as f64);
    let tables = (size / f64::from(1 << LOW_BITS)).max(1.0);
    let generators = block.group.generators.len();
    (generators <= MOST_GENERATORS && applies(block)).then(|| 30.0 * columns + tables * (1500.0 + columns.min(size)))
}

/// Improves the best solution within one window of generators after another, while that helps.
pub(super) fn polish(block: &Block, incumbent: &Incumbent) -> Result<(), Stop> {
    const WINDOW: usize = 20;
    let generators = &block.group.generators;
    while applies(block) {
        let before = incumbent.ceiling(usize::MAX);
        for first in (0..generators.len()).step_by(WINDOW / 2) {
            let Some(best) = incumbent.best() else { return Ok(()) };
            search(block, &generators[first..generators.len().min(first + WINDOW)], &best, incumbent)?;
        }
        if incumbent.ceiling(usize::MAX) == before {
            break;
        }
    }
    Ok(())
}

/// Tries `offset` plus every combination of `generators`.
pub(super) fn search(
    block: &Block,
    generators: &[Generator],
    offset: &[u64],
    incumbent: &Incumbent,
) -> Result<(), Stop> {
    let mut columns = vec![0; offset.len()];
    for (bit, generator) in generators.iter().enumerate() {
        columns.iter_mut().zip(&generator.values).for_each(|(column, value)| *column |= value << bit);
    }
    let mut scores: FxHashMap<u64, i64> = FxHashMap::default();
    for ((column, rule), &pressed) in columns.into_iter().zip(&block.rules).zip(offset) {
        *scores.entry(column).or_default() += rule.cost as i64 * (1 - 2 * pressed as i64);
    }
    // No total, final or on the way, exceeds this.
    if scores.values().map(|score| score.abs()).sum::<i64>() <= i16::MAX.into() {
        search_in::<i16>(&scores, generators, offset, incumbent)
    } else {
        search_in::<i32>(&scores, generators, offset, incumbent)
    }
}

fn search_in<S: Score>(
    scores: &FxHashMap<u64, i64>,
    generators: &[Generator],
    offset: &[u64],
    incumbent: &Incumbent,
) -> Result<(), Stop>
where
    i64: AsPrimitive<S>,
{
    let class = |(&column, &score): (&u64, &i64)| Class {
        high: column >> LOW_BITS,
        row: (column as usize / LANES % ROWS) as u16,
        lane: (column as usize % LANES) as u8,
        scores: [score.as_(), (-score).as_()],
    };
    let classes: Vec<Class<S>> = scores.iter().filter(|(_, score)| **score != 0).map(class).collect();
    // The transform of a single 1, within a row.
    let sign = |a: usize, b: usize| (1 - 2 * i64::from((a & b).count_ones() % 2)).as_();
    let signs = from_fn(|lane| from_fn(|other| sign(lane, other)));
    let total: i64 = incumbent.block.rules.iter().map(|rule| rule.cost as i64).sum();
    let cost_of = |score: S| (total - score.as_()) as u64 / 2;
    let combinations = 1_u64 << generators.len();
    let tables = combinations.div_ceil(1 << LOW_BITS);
    let per_task = tables.min(256).max(tables >> 24);
    incumbent.run_tasks((tables / per_task) as usize, |index, task| {
        let mut table = Table([S::zero(); CELLS]);
        let mut meter = incumbent.budget.meter();
        for high in index as u64 * per_task..(index as u64 + 1) * per_task {
            meter.tick(ROWS + classes.len())?;
            if cost_of(transform(&classes, &signs, high, &mut table)) >= incumbent.ceiling(task) {
                continue;
            }
            let (first, second) = table.0.split_at_mut(CELLS / 2);
            first.iter_mut().zip(second).for_each(|(a, b)| (*a, *b) = butterfly(*a, *b));
            for (combination, &score) in (high << LOW_BITS..combinations).zip(&table.0) {
                if cost_of(score) < incumbent.ceiling(task) {
                    let mut residues = offset.to_vec();
                    for (bit, generator) in generators.iter().enumerate() {
                        add_multiple(
                            &mut residues,
                            &generator.values,
                            combination >> bit & 1,
                            &incumbent.block.group.moduli,
                        );
                    }
                    meter.tick(residues.len())?;
                    incumbent.offer(&residues, task)?;
                }
            }
        }
        Ok(())
    })
}

#[inline(always)]
fn butterfly<S: Score>(a: S, b: S) -> (S, S) {
    (a.wrapping_add(&b), a.wrapping_sub(&b))
}

/// Three stages of the transform at once, on cells `STRIDE` apart.
#[inline(always)]
fn three_stages<S: Score, const STRIDE: usize>(table: &mut [S]) {
    for cells in table.chunks_exact_mut(8 * STRIDE) {
        for first in 0..STRIDE {
            let (a, b) = butterfly(cells[first], cells[first + STRIDE]);
            let (c, d) = butterfly(cells[first + 2 * STRIDE], cells[first + 3 * STRIDE]);
            let (e, f) = butterfly(cells[first + 4 * STRIDE], cells[first + 5 * STRIDE]);
            let (g, h) = butterfly(cells[first + 6 * STRIDE], cells[first + 7 * STRIDE]);
            let ((a, c), (b, d), (e, g), (f, h)) = (butterfly(a, c), butterfly(b, d), butterfly(e, g), butterfly(f, h));
            (cells[first], cells[first + 4 * STRIDE]) = butterfly(a, e);
            (cells[first + STRIDE], cells[first + 5 * STRIDE]) = butterfly(b, f);
            (cells[first + 2 * STRIDE], cells[first + 6 * STRIDE]) = butterfly(c, g);
            (cells[first + 3 * STRIDE], cells[first + 7 * STRIDE]) = butterfly(d, h);
        }
    }
}

/// The highest total for one value of the high bits. `table` is left one stage short of the totals.
#[multiversion(targets("x86_64+avx2+popcnt"))]
fn transform<S: Score>(classes: &[Class<S>], signs: &[[S; LANES]; LANES], high: u64, table: &mut Table<S>) -> S {
    let table = &mut table.0;
    table.fill(S::zero());
    for class in classes {
        let score = class.scores[(class.high & high).count_ones() as usize % 2];
        let row = &mut table[class.row as usize % ROWS * LANES..][..LANES];
        for (cell, sign) in row.iter_mut().zip(&signs[class.lane as usize % LANES]) {
            *cell = cell.wrapping_add(&score.wrapping_mul(sign));
        }
    }
    three_stages::<S, LANES>(table);
    three_stages::<S, { 8 * LANES }>(table);
    three_stages::<S, { 64 * LANES }>(table);
    let mut highest = S::min_value();
    let (first, second) = table.split_at(CELLS / 2);
    for (&a, &b) in first.iter().zip(second) {
        let (sum, difference) = butterfly(a, b);
        highest = highest.max(sum.max(difference));
    }
    highest
}
