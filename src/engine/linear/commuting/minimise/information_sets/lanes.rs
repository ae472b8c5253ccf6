//! Packed counts of the switches outside an information set, and the vector loops that price them.
//!
//! A scan is only a filter. It may underestimate a cost but never overestimates one, and what
//! passes is priced exactly.

use multiversion::multiversion;
use num_traits::{AsPrimitive, PrimInt, SaturatingAdd, WrappingAdd, WrappingMul, WrappingSub};

use crate::model::{Rule, Turn};

/// Tails that are priced side by side.
pub(super) const GROUP: usize = 64;

pub(super) trait Lanes: Send + Sync + 'static {
    type Cell: Copy + Default + Send + Sync;

    fn new(rules: impl Iterator<Item = Rule>, unit: u64) -> Self;
    /// The size of one packed list, which is never empty.
    fn bytes(&self) -> usize;
    fn pack(&self, residues: impl Iterator<Item = u64>) -> Vec<Self::Cell>;
    fn get(cells: &[Self::Cell], index: usize) -> u64;
    fn add(&self, cells: &mut [Self::Cell], other: &[Self::Cell]);
    /// Notes each tail that may cost at most `slack` levels once `head` is added, with a lower bound
    /// on that cost.
    fn scan(&self, head: &[Self::Cell], groups: &[[Self::Cell; GROUP]], slack: u64, hits: &mut Vec<(usize, u64)>);
}

/// Switches of period 2 and equal cost.
pub(super) struct Bits {
    words: usize,
}

impl Lanes for Bits {
    type Cell = u32;

    fn new(rules: impl Iterator<Item = Rule>, _: u64) -> Self {
        Bits { words: rules.count().div_ceil(32).max(1) }
    }

    fn bytes(&self) -> usize {
        4 * self.words
    }

    fn pack(&self, residues: impl Iterator<Item = u64>) -> Vec<u32> {
        let mut words = vec![0; self.words];
        residues.enumerate().for_each(|(index, bit)| words[index / 32] |= (bit as u32) << (index % 32));
        words
    }

    fn get(cells: &[u32], index: usize) -> u64 {
        u64::from(cells[index / 32] >> (index % 32) & 1)
    }

    #[inline]
    fn add(&self, cells: &mut [u32], other: &[u32]) {
        cells.iter_mut().zip(other).for_each(|(word, other)| *word ^= other);
    }

    fn scan(&self, head: &[u32], groups: &[[u32; GROUP]], slack: u64, hits: &mut Vec<(usize, u64)>) {
        scan_bits(head, groups, slack.min(u32::MAX.into()) as u32, hits);
    }
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
fn scan_bits(head: &[u32], groups: &[[u32; GROUP]], slack: u32, hits: &mut Vec<(usize, u64)>) {
    'groups: for (index, group) in groups.chunks_exact(head.len()).enumerate() {
        let mut costs = [0_u32; GROUP];
        for (words, &word) in group.iter().zip(head) {
            let mut least = u32::MAX;
            for lane in 0..GROUP {
                costs[lane] = costs[lane].wrapping_add((words[lane] ^ word).count_ones());
                least = least.min(costs[lane]);
            }
            if least > slack {
                continue 'groups;
            }
        }
        note_hits(index, costs, slack, hits);
    }
}

#[inline(never)]
fn note_hits<T: Lane>(group: usize, costs: [T; GROUP], slack: T, hits: &mut Vec<(usize, u64)>) {
    let within = costs.into_iter().enumerate().filter(|&(_, cost)| cost <= slack);
    hits.extend(within.map(|(lane, cost)| (group * GROUP + lane, cost.as_())));
}

/// An unsigned integer that holds the sum of two residues.
pub(super) trait Lane:
    PrimInt + Default + WrappingAdd + WrappingSub + WrappingMul + SaturatingAdd + AsPrimitive<u64> + Send + Sync
{
    fn clamped(value: u64) -> Self {
        Self::from(value).unwrap_or(Self::max_value())
    }
}
impl Lane for u8 {}
impl Lane for u16 {}
impl Lane for u32 {}

/// A [`Rule`] as operands: the presses for residue `r` are the smaller of `r` and `mirror − r`.
#[derive(Clone, Copy)]
struct Pricing<T> {
    mirror: T,
    cap: T,
    /// Presses beyond this are not counted: they are one move, or would overflow the lane.
    counted: T,
    cost: T,
}

/// Switches under any rule.
pub(super) struct Residues<T> {
    periods: Vec<T>,
    pricings: Vec<Pricing<T>>,
    /// Whether every residue is its own cost.
    is_plain: bool,
    /// The most levels that counts within the caps cost. Before there is a solution, only this keeps
    /// those beyond the caps from passing a scan.
    dearest: u64,
}

impl<T: Lane> Lanes for Residues<T> {
    type Cell = T;

    fn new(rules: impl Iterator<Item = Rule>, unit: u64) -> Self {
        let mut rules: Vec<Rule> = rules.collect();
        rules.resize(rules.len().max(1), Rule { cost: unit, ..Rule::new(Turn::Forward) });
        let pricing = |rule: &Rule| {
            let cost = T::clamped(rule.cost / unit);
            Pricing {
                mirror: T::clamped(if rule.turn == Turn::Forward { 2 * rule.period - 1 } else { rule.period }),
                cap: T::clamped(rule.most_presses()),
                counted: if rule.turn == Turn::Any { T::one() } else { T::max_value() / cost.max(T::one()) },
                cost,
            }
        };
        Residues {
            periods: rules.iter().map(|rule| T::clamped(rule.period)).collect(),
            pricings: rules.iter().map(pricing).collect(),
            dearest: rules.iter().map(|rule| rule.dearest() / unit).sum(),
            is_plain: rules.iter().all(|rule| rule.turn == Turn::Forward && rule.cost == unit && !rule.is_capped()),
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.periods[..])
    }

    fn pack(&self, residues: impl Iterator<Item = u64>) -> Vec<T> {
        residues.chain([0]).take(self.periods.len()).map(T::clamped).collect()
    }

    fn get(cells: &[T], index: usize) -> u64 {
        cells[index].as_()
    }

    #[inline]
    fn add(&self, cells: &mut [T], other: &[T]) {
        for ((cell, &other), &period) in cells.iter_mut().zip(other).zip(&self.periods) {
            *cell = add_residues(*cell, other, period);
        }
    }

    fn scan(&self, head: &[T], groups: &[[T; GROUP]], slack: u64, hits: &mut Vec<(usize, u64)>) {
        let scan = if self.is_plain { scan_residues::<T, true> } else { scan_residues::<T, false> };
        scan(self, head, groups, T::clamped(slack.min(self.dearest)), hits);
    }
}

#[inline(always)]
fn add_residues<T: Lane>(a: T, b: T, period: T) -> T {
    let sum = a.wrapping_add(&b);
    sum.min(sum.wrapping_sub(&period))
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
fn scan_residues<T: Lane, const PLAIN: bool>(
    lanes: &Residues<T>,
    head: &[T],
    groups: &[[T; GROUP]],
    slack: T,
    hits: &mut Vec<(usize, u64)>,
) {
    let width = head.len();
    let (periods, pricings) = (&lanes.periods[..width], &lanes.pricings[..width]);
    'groups: for (index, group) in groups.chunks_exact(width).enumerate() {
        let mut costs = [T::zero(); GROUP];
        for column in 0..width {
            let (cells, own, period, pricing) = (&group[column], head[column], periods[column], pricings[column]);
            for lane in 0..GROUP {
                let mut price = add_residues(cells[lane], own, period);
                if !PLAIN {
                    let presses = price.min(pricing.mirror.wrapping_sub(&price));
                    let forbidden = if presses > pricing.cap { T::max_value() } else { T::zero() };
                    price = presses.min(pricing.counted).wrapping_mul(&pricing.cost) | forbidden;
                }
                costs[lane] = SaturatingAdd::saturating_add(&costs[lane], &price);
            }
            if column % 8 == 7 && costs.iter().fold(true, |all_over, &cost| all_over & (cost > slack)) {
                continue 'groups;
            }
        }
        if costs.iter().fold(false, |any_within, &cost| any_within | (cost <= slack)) {
            note_hits(index, costs, slack, hits);
        }
    }
}
