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
    fn get(&self, cells: &[Self::Cell], index: usize) -> u64;
    fn add(&self, cells: &mut [Self::Cell], other: &[Self::Cell]);
    /// Notes each tail that may cost at most `slack` levels once `head` is added, with a lower bound
    /// on that cost.
    fn scan(&self, head: &[Self::Cell], groups: &[[Self::Cell; GROUP]], slack: u64, hits: &mut Vec<(usize, u64)>);
}

/// Switches of period 2 and equal cost.
pub(super) struct Bits {
    bytes: usize,
}

/// Packed bits come in words of so many bytes.
const WORD: usize = 4;

impl Lanes for Bits {
    /// Bytes are the only lanes in which all vector instruction sets count bits cheaply.
    type Cell = u8;

    fn new(rules: impl Iterator<Item = Rule>, _: u64) -> Self {
        Bits { bytes: rules.count().div_ceil(8 * WORD).max(1) * WORD }
    }

    fn bytes(&self) -> usize {
        self.bytes
    }

    fn pack(&self, residues: impl Iterator<Item = u64>) -> Vec<u8> {
        let mut bytes = vec![0; self.bytes];
        for (index, bit) in residues.enumerate() {
            bytes[index / 8] |= (bit as u8) << (index % 8);
        }
        bytes
    }

    fn get(&self, cells: &[u8], index: usize) -> u64 {
        u64::from(cells[index / 8] >> (index % 8) & 1)
    }

    #[inline]
    fn add(&self, cells: &mut [u8], other: &[u8]) {
        cells.iter_mut().zip(other).for_each(|(byte, other)| *byte ^= other);
    }

    fn scan(&self, head: &[u8], groups: &[[u8; GROUP]], slack: u64, hits: &mut Vec<(usize, u64)>) {
        // Sums saturate, so a lane must hold more than the slack, or every tail would pass.
        match slack {
            ..0xff => scan_bits::<u8>(head, groups, Lane::clamped(slack), hits),
            0xff..0xffff => scan_bits::<u16>(head, groups, Lane::clamped(slack), hits),
            _ => scan_bits::<u32>(head, groups, Lane::clamped(slack), hits),
        }
    }
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
#[inline(never)]
fn scan_bits<T: Lane + From<u8>>(head: &[u8], groups: &[[u8; GROUP]], slack: T, hits: &mut Vec<(usize, u64)>) {
    // Wider sums take longer to add to, so they wait for as many words as a byte can count the bits of.
    let stretch = if size_of::<T>() == 1 { 1 } else { usize::from(u8::MAX) / (8 * WORD) };
    let head = head.as_chunks::<WORD>().0;
    'groups: for (index, group) in groups.as_chunks::<WORD>().0.chunks_exact(head.len()).enumerate() {
        let mut costs = [T::zero(); GROUP];
        let mut first = 0;
        while first < head.len() {
            let mut counts = [0_u8; GROUP];
            for word in first..head.len().min(first + stretch) {
                let (cells, own) = (&group[word], head[word]);
                for lane in 0..GROUP {
                    for byte in 0..WORD {
                        counts[lane] = counts[lane].wrapping_add((cells[byte][lane] ^ own[byte]).count_ones() as u8);
                    }
                }
            }
            let mut least = T::max_value();
            for lane in 0..GROUP {
                costs[lane] = SaturatingAdd::saturating_add(&costs[lane], &counts[lane].into());
                least = least.min(costs[lane]);
            }
            if least > slack {
                continue 'groups;
            }
            first += stretch;
        }
        note_hits(index, costs, slack, hits);
    }
}

#[inline(never)]
pub(super) fn note_hits<T: Lane>(group: usize, costs: [T; GROUP], slack: T, hits: &mut Vec<(usize, u64)>) {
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
    max_cost: u64,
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
            max_cost: rules.iter().map(|rule| rule.max_cost() / unit).sum(),
            is_plain: rules.iter().all(|rule| rule.turn == Turn::Forward && rule.cost == unit && !rule.is_capped()),
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.periods[..])
    }

    fn pack(&self, residues: impl Iterator<Item = u64>) -> Vec<T> {
        residues.chain([0]).take(self.periods.len()).map(T::clamped).collect()
    }

    fn get(&self, cells: &[T], index: usize) -> u64 {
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
        scan(self, head, groups, T::clamped(slack.min(self.max_cost)), hits);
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
