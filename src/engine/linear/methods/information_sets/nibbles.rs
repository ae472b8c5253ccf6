//! Switches of short periods, under any rule, priced by table.
//!
//! A cell holds the residues of one or more switches as the digits of a number below 16. A vector
//! shuffle looks up a whole vector of such numbers in a table of 16 bytes, so one instruction prices
//! them whatever their turns, costs and caps.

use bytemuck::cast;
use multiversion::multiversion;
use multiversion::target::match_target;

use super::lanes::{GROUP, Lane, Lanes, note_hits};
use crate::model::Rule;

/// The values of a cell, and so the longest period that fits one.
pub(super) const VALUES: usize = 16;
/// After each stretch of so many cells, a scan leaves a group whose tails are all too expensive.
const STRETCH: usize = 8;

type Table = [u8; VALUES];

pub(super) struct Nibbles {
    /// For each switch.
    digits: Vec<Digit>,
    /// A whole number of stretches.
    cells: Vec<Cell>,
    /// The most levels that counts within the caps cost. A residue beyond its cap is priced higher.
    max_cost: u64,
}

/// Where a switch's residue is kept.
struct Digit {
    cell: usize,
    weight: u8,
    period: u8,
}

#[derive(Clone)]
struct Cell {
    /// The product of its switches' periods.
    values: usize,
    /// By two values: their sum, digit by digit.
    sums: [Table; VALUES],
    /// By two values: the levels that their sum costs, saturating.
    prices: [Table; VALUES],
}

impl Cell {
    const EMPTY: Cell = Cell { values: 1, sums: [[0; VALUES]; VALUES], prices: [[0; VALUES]; VALUES] };

    /// With one more switch, as the highest digit.
    fn with_switch(&self, rule: &Rule, unit: u64) -> Cell {
        let period = rule.period as usize;
        let mut wider = Cell { values: self.values * period, ..Cell::EMPTY };
        for residue in 0..period {
            let price = rule.price(residue as u64).map_or(u8::MAX, |price| u8::clamped(price / unit));
            for left_digit in 0..period {
                let right_digit = (residue + period - left_digit) % period;
                for left in 0..self.values {
                    for right in 0..self.values {
                        let row = left + left_digit * self.values;
                        let column = right + right_digit * self.values;
                        wider.sums[row][column] = self.sums[left][right] + (residue * self.values) as u8;
                        wider.prices[row][column] = self.prices[left][right].saturating_add(price);
                    }
                }
            }
        }
        wider
    }
}

impl Lanes for Nibbles {
    type Cell = u8;

    fn new(rules: impl Iterator<Item = Rule>, unit: u64) -> Self {
        let mut nibbles = Nibbles { digits: Vec::new(), cells: Vec::new(), max_cost: 0 };
        let mut open = Cell::EMPTY;
        for rule in rules {
            if open.values * rule.period as usize > VALUES {
                nibbles.cells.push(open);
                open = Cell::EMPTY;
            }
            let cell = nibbles.cells.len();
            nibbles.digits.push(Digit { cell, weight: open.values as u8, period: rule.period as u8 });
            nibbles.max_cost += rule.max_cost() / unit;
            open = open.with_switch(&rule, unit);
        }
        nibbles.cells.push(open);
        nibbles.cells.resize(nibbles.cells.len().next_multiple_of(STRETCH), Cell::EMPTY);
        nibbles
    }

    fn bytes(&self) -> usize {
        self.cells.len()
    }

    fn pack(&self, residues: impl Iterator<Item = u64>) -> Vec<u8> {
        let mut cells = vec![0; self.cells.len()];
        for (digit, residue) in self.digits.iter().zip(residues) {
            cells[digit.cell] += residue as u8 * digit.weight;
        }
        cells
    }

    fn get(&self, cells: &[u8], index: usize) -> u64 {
        let Digit { cell, weight, period } = self.digits[index];
        u64::from(cells[cell] / weight % period)
    }

    #[inline]
    fn add(&self, cells: &mut [u8], other: &[u8]) {
        for ((value, &other), cell) in cells.iter_mut().zip(other).zip(&self.cells) {
            *value = cell.sums[usize::from(*value) % VALUES][usize::from(other) % VALUES];
        }
    }

    fn scan(&self, head: &[u8], groups: &[[u8; GROUP]], slack: u64, hits: &mut Vec<(usize, u64)>) {
        scan_nibbles(&self.cells, head, groups, u8::clamped(slack.min(self.max_cost)), hits);
    }
}

#[multiversion(targets("x86_64+avx2", "x86_64+ssse3"))]
#[inline(never)]
fn scan_nibbles(cells: &[Cell], head: &[u8], groups: &[[u8; GROUP]], slack: u8, hits: &mut Vec<(usize, u64)>) {
    // No plain loop compiles to a shuffle, and `wide` knows only the instructions that every x86-64 has.
    let look_up = |table: Table, values: [u8; GROUP]| -> [u8; GROUP] {
        match_target! {
            "x86_64+avx2" => {
                use std::arch::x86_64::{__m256i, _mm256_shuffle_epi8};
                let [low, high]: [__m256i; 2] = cast(values);
                let table = cast([table; 2]);
                cast([_mm256_shuffle_epi8(table, low), _mm256_shuffle_epi8(table, high)])
            },
            "x86_64+ssse3" => {
                use std::arch::x86_64::{__m128i, _mm_shuffle_epi8};
                let [first, second, third, fourth]: [__m128i; 4] = cast(values);
                let shuffle = |part| _mm_shuffle_epi8(cast(table), part);
                cast([shuffle(first), shuffle(second), shuffle(third), shuffle(fourth)])
            },
            _ => {
                let [first, second, third, fourth]: [wide::u8x16; 4] = cast(values);
                let table = wide::u8x16::from_array(table);
                cast([table.shuffle(first), table.shuffle(second), table.shuffle(third), table.shuffle(fourth)])
            },
        }
    };
    let head = head.as_chunks::<STRETCH>().0;
    let cells = &cells.as_chunks::<STRETCH>().0[..head.len()];
    'groups: for (index, group) in groups.as_chunks::<STRETCH>().0.chunks_exact(head.len()).enumerate() {
        let mut costs = [0_u8; GROUP];
        for stretch in 0..head.len() {
            for column in 0..STRETCH {
                let table = cells[stretch][column].prices[usize::from(head[stretch][column]) % VALUES];
                let prices = look_up(table, group[stretch][column]);
                for lane in 0..GROUP {
                    costs[lane] = costs[lane].saturating_add(prices[lane]);
                }
            }
            if costs.iter().fold(true, |all_over, &cost| all_over & (cost > slack)) {
                continue 'groups;
            }
        }
        note_hits(index, costs, slack, hits);
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::model::Turn;

    #[test]
    fn a_scan_notes_just_the_tails_that_plain_sums_find_within_the_slack() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut noted = 0;
        for round in 0..200 {
            let rule = |_| {
                let turn = [Turn::Forward, Turn::Both, Turn::Any][random.random_range(0..3)];
                let period = random.random_range(1..=[3, 5, VALUES as u64][round % 3]);
                let rule = Rule { period, cost: random.random_range(1..3), ..Rule::new(turn) };
                if turn != Turn::Any && random.random_ratio(1, 9) { rule.with_max_presses(1) } else { rule }
            };
            let rules: Vec<Rule> = (0..round % [40, 30, 12][round % 3]).map(rule).collect();
            let nibbles = Nibbles::new(rules.iter().copied(), 1);
            let mut draw = || -> Vec<u64> { rules.iter().map(|rule| random.random_range(0..rule.period)).collect() };
            let head = draw();
            let packed_head = nibbles.pack(head.iter().copied());

            let mut group = vec![[0; GROUP]; nibbles.bytes()];
            let mut costs = Vec::new();
            for lane in 0..GROUP {
                let tail = draw();
                let mut cells = nibbles.pack(tail.iter().copied());
                group.iter_mut().zip(&cells).for_each(|(column, &cell)| column[lane] = cell);
                nibbles.add(&mut cells, &packed_head);
                let mut cost = Some(0);
                for (switch, rule) in rules.iter().enumerate() {
                    let residue = (head[switch] + tail[switch]) % rule.period;
                    assert_eq!(nibbles.get(&cells, switch), residue);
                    cost = cost.zip(rule.price(residue)).map(|(sum, price)| sum + price);
                }
                costs.extend(cost.map(|cost| (lane, cost)));
            }
            let slack = costs.first().map_or(u64::MAX, |&(_, cost)| cost);
            costs.retain(|&(_, cost)| cost <= slack);
            let mut hits = Vec::new();
            nibbles.scan(&packed_head, &group, slack, &mut hits);
            assert_eq!(hits, costs, "{rules:?}");
            noted += hits.len();
        }
        assert!(noted > 1000, "{noted}");
    }
}
