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
const LOW_BITS: u32 = (LANES * ROWS).ilog2();
const MOST_GENERATORS: usize = 62;

trait Score: PrimInt + WrappingAdd + WrappingSub + WrappingMul + AsPrimitive<i64> + Send + Sync {}
impl Score for i16 {}
impl Score for i32 {}

/// Aligned so that no vector straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Row<S>([S; LANES]);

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
    let signs: [Row<S>; LANES] = from_fn(|lane| Row(from_fn(|other| sign(lane, other))));
    let total: i64 = incumbent.block.rules.iter().map(|rule| rule.cost as i64).sum();
    let cost_of = |score: S| (total - score.as_()) as u64 / 2;
    let combinations = 1_u64 << generators.len();
    let tables = combinations.div_ceil(1 << LOW_BITS);
    let per_task = tables.min(256).max(tables >> 24);
    incumbent.run_tasks((tables / per_task) as usize, |index, task| {
        let mut table = vec![Row([S::zero(); LANES]); ROWS];
        let mut meter = incumbent.budget.meter();
        for high in index as u64 * per_task..(index as u64 + 1) * per_task {
            meter.tick(ROWS + classes.len())?;
            if cost_of(transform(&classes, &signs, high, &mut table)) >= incumbent.ceiling(task) {
                continue;
            }
            let (first, second) = table.split_at_mut(ROWS / 2);
            first.iter_mut().zip(second).for_each(|(a, b)| (*a, *b) = butterfly(*a, *b));
            for (combination, score) in (high << LOW_BITS..combinations).zip(table.iter().flat_map(|row| row.0)) {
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
fn butterfly<S: Score>(a: Row<S>, b: Row<S>) -> (Row<S>, Row<S>) {
    let (mut sum, mut difference) = (a, a);
    for lane in 0..LANES {
        sum.0[lane] = a.0[lane].wrapping_add(&b.0[lane]);
        difference.0[lane] = a.0[lane].wrapping_sub(&b.0[lane]);
    }
    (sum, difference)
}

/// Three stages of the transform at once, on rows `STRIDE` apart.
#[inline(always)]
fn three_stages<S: Score, const STRIDE: usize>(table: &mut [Row<S>]) {
    for rows in table.chunks_exact_mut(8 * STRIDE) {
        for first in 0..STRIDE {
            let (a, b) = butterfly(rows[first], rows[first + STRIDE]);
            let (c, d) = butterfly(rows[first + 2 * STRIDE], rows[first + 3 * STRIDE]);
            let (e, f) = butterfly(rows[first + 4 * STRIDE], rows[first + 5 * STRIDE]);
            let (g, h) = butterfly(rows[first + 6 * STRIDE], rows[first + 7 * STRIDE]);
            let ((a, c), (b, d), (e, g), (f, h)) = (butterfly(a, c), butterfly(b, d), butterfly(e, g), butterfly(f, h));
            (rows[first], rows[first + 4 * STRIDE]) = butterfly(a, e);
            (rows[first + STRIDE], rows[first + 5 * STRIDE]) = butterfly(b, f);
            (rows[first + 2 * STRIDE], rows[first + 6 * STRIDE]) = butterfly(c, g);
            (rows[first + 3 * STRIDE], rows[first + 7 * STRIDE]) = butterfly(d, h);
        }
    }
}

/// The highest total for one value of the high bits. `table` is left one stage short of the totals.
#[multiversion(targets("x86_64+avx2+popcnt"))]
fn transform<S: Score>(classes: &[Class<S>], signs: &[Row<S>; LANES], high: u64, table: &mut [Row<S>]) -> S {
    let table = &mut table[..ROWS];
    table.fill(Row([S::zero(); LANES]));
    for class in classes {
        let score = class.scores[(class.high & high).count_ones() as usize % 2];
        let (row, signs) = (&mut table[class.row as usize % ROWS], signs[class.lane as usize % LANES]);
        for lane in 0..LANES {
            row.0[lane] = row.0[lane].wrapping_add(&score.wrapping_mul(&signs.0[lane]));
        }
    }
    three_stages::<S, 1>(table);
    three_stages::<S, 8>(table);
    three_stages::<S, 64>(table);
    let mut highest = [S::min_value(); LANES];
    let (first, second) = table.split_at(ROWS / 2);
    for (&a, &b) in first.iter().zip(second) {
        let (sum, difference) = butterfly(a, b);
        for lane in 0..LANES {
            highest[lane] = highest[lane].max(sum.0[lane].max(difference.0[lane]));
        }
    }
    highest.into_iter().fold(S::min_value(), S::max)
}
