//! The costs of all combinations of some generators of period 2, by Walsh–Hadamard transforms.
//!
//! Why it is right: let a switch score its cost if it is unpressed, and minus
//! that if it is pressed; the cheapest solution has the highest total. Adding the combination λ of
//! generators flips switch j just when λ · column(j) is odd. So the totals for all λ are the
//! Walsh–Hadamard transform of the scores, filed by column. The low bits of λ are transformed in a
//! table that fits the fastest cache, once for each value of the high bits.

use std::array::from_fn;
use std::ops::Range;

use multiversion::multiversion;
use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingMul, WrappingSub};
use rustc_hash::FxHashMap;

use crate::budget::{Meter, Stop};

const LANES: usize = 16;
const ROWS: usize = 1024;
const CELLS: usize = LANES * ROWS;
const LOW_BITS: u32 = CELLS.ilog2();

/// A switch, as a transform sees it.
#[derive(Clone, Copy)]
pub(crate) struct Column {
    /// A bit for each generator that presses it.
    pub generators: u64,
    pub cost: u64,
    /// Before any generator is added.
    pub is_pressed: bool,
}

/// Switches whose costs add up to less than 2^31, under fewer than 64 generators.
pub(crate) struct Transform {
    total_cost: i64,
    rank: usize,
    classes: AnyClasses,
}

/// Narrow scores are twice as fast.
enum AnyClasses {
    Narrow(Vec<Class<i16>>),
    Wide(Vec<Class<i32>>),
}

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

impl Transform {
    /// How many tables hold the combinations of `rank` generators.
    pub fn table_count(rank: usize) -> u64 {
        (1_u64 << rank).div_ceil(CELLS as u64)
    }

    pub fn work_per_table(switches: usize, rank: usize) -> f64 {
        100.0 + (switches as u64).min(1 << rank) as f64 / 15.0
    }

    /// The work of [`Transform::new`], and of pricing the few combinations that are cheap.
    pub fn setup_work(switches: usize, rank: usize) -> f64 {
        330.0 + switches as f64 * (20.0 + rank as f64) / 15.0
    }

    pub fn work(switches: usize, rank: usize) -> f64 {
        Self::setup_work(switches, rank) + Self::table_count(rank) as f64 * Self::work_per_table(switches, rank)
    }

    pub fn new(columns: impl Iterator<Item = Column>, rank: usize) -> Self {
        let mut scores: FxHashMap<u64, i64> = FxHashMap::default();
        let mut total_cost = 0;
        for column in columns {
            let cost = column.cost as i64;
            *scores.entry(column.generators).or_default() += if column.is_pressed { -cost } else { cost };
            total_cost += cost;
        }
        // No total, final or on the way, exceeds this.
        let largest: i64 = scores.values().map(|score| score.abs()).sum();
        let classes = if largest <= i16::MAX.into() {
            AnyClasses::Narrow(classes(&scores))
        } else {
            AnyClasses::Wide(classes(&scores))
        };
        Transform { total_cost, rank, classes }
    }

    /// Calls `visit` with each combination in `tables` that costs less than `ceiling` says, and with
    /// that cost. The ceiling may fall on the way.
    pub fn scan(
        &self,
        tables: Range<u64>,
        meter: &mut Meter,
        ceiling: impl Fn() -> u64,
        visit: impl FnMut(u64, u64) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        match &self.classes {
            AnyClasses::Narrow(classes) => self.scan_classes(classes, tables, meter, ceiling, visit),
            AnyClasses::Wide(classes) => self.scan_classes(classes, tables, meter, ceiling, visit),
        }
    }

    fn scan_classes<S: Score>(
        &self,
        classes: &[Class<S>],
        tables: Range<u64>,
        meter: &mut Meter,
        ceiling: impl Fn() -> u64,
        mut visit: impl FnMut(u64, u64) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        /// Cheap combinations are rare, so most stretches of this many cells are passed over whole.
        const STRETCH: usize = 64;
        // The transform of a single 1, within a row.
        let sign =
            |a: usize, b: usize| if (a & b).count_ones().is_multiple_of(2) { S::one() } else { S::zero() - S::one() };
        let signs = from_fn(|lane| from_fn(|other| sign(lane, other)));
        let cost_of = |score: S| (self.total_cost - score.as_()) as u64 / 2;
        let used_cells = 1 << self.rank.min(LOW_BITS as usize);
        let mut table = Table([S::zero(); CELLS]);
        for high in tables {
            meter.visit(used_cells);
            meter.tick(ROWS + classes.len())?;
            if cost_of(transform(classes, &signs, high, &mut table)) >= ceiling() {
                continue;
            }
            let (first, second) = table.0.split_at_mut(CELLS / 2);
            for (a, b) in first.iter_mut().zip(second) {
                (*a, *b) = butterfly(*a, *b);
            }
            for (index, scores) in table.0[..used_cells].chunks(STRETCH).enumerate() {
                if cost_of(scores.iter().copied().fold(S::min_value(), S::max)) >= ceiling() {
                    continue;
                }
                let first_combination = (high << LOW_BITS) + (index * STRETCH) as u64;
                for (combination, &score) in (first_combination..).zip(scores) {
                    if cost_of(score) < ceiling() {
                        visit(combination, cost_of(score))?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn classes<S: Score>(scores: &FxHashMap<u64, i64>) -> Vec<Class<S>>
where
    i64: AsPrimitive<S>,
{
    let class = |(&column, &score): (&u64, &i64)| Class {
        high: column >> LOW_BITS,
        row: (column as usize / LANES % ROWS) as u16,
        lane: (column as usize % LANES) as u8,
        scores: [score.as_(), (-score).as_()],
    };
    scores.iter().filter(|(_, score)| **score != 0).map(class).collect()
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
#[inline(never)]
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
