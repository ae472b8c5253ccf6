//! Tries every quiet pattern on a group of starts.

use wide::i8x64;

use super::lanes::{Lanes, lanes};
use crate::engine::linear::system::Quiet;
use crate::model::{GROUP, GroupClaims, Rule, Turn};
use crate::sort;
use crate::tuning::MAX_LOOKUP_TRIALS;

/// Some switches, and all their quiet patterns.
pub(super) struct PatternList {
    /// By rising cost.
    switches: Vec<Pricing>,
    /// Each has a residue for each of those.
    patterns: Vec<Vec<u8>>,
}

/// A [`Rule`] in bytes.
struct Pricing {
    switch: usize,
    period: u8,
    /// Residues above this are pressed backwards.
    longest_forwards: u8,
    most_presses: u8,
    max_moves: u8,
    cost: u32,
}

/// `None` if there are too many.
pub(super) fn pattern_lists(rules: &[Rule], quiet: &Quiet) -> Option<Vec<PatternList>> {
    let work: f64 = quiet.blocks.iter().map(|block| block.group.size() * block.switches.len() as f64).sum();
    if work > MAX_LOOKUP_TRIALS {
        return None;
    }
    let is_alone = |switch: &u32| quiet.blocks.iter().all(|block| !block.switches.contains(switch));
    let alone: Vec<u32> = (0..rules.len() as u32).filter(is_alone).collect();
    let mut lists = vec![PatternList::new(rules, &alone, &[vec![0; alone.len()]])];
    lists.extend(quiet.blocks.iter().map(|block| PatternList::new(rules, &block.switches, &block.group.elements())));
    Some(lists)
}

impl Pricing {
    fn new(switch: usize, rule: &Rule) -> Self {
        let period = rule.period as u8;
        let (longest_forwards, max_moves) = match rule.turn {
            Turn::Forward => (period, u8::MAX),
            Turn::Both => (period / 2, u8::MAX),
            Turn::Any => (period / 2, 1),
        };
        let most_presses = rule.most_presses() as u8;
        Pricing { switch, period, longest_forwards, most_presses, max_moves, cost: rule.cost as u32 }
    }

    /// The count that the sum of two residues is written as.
    #[inline(always)]
    fn count(&self, residue: u8, shift: u8) -> i8 {
        let sum = residue + shift;
        let residue = sum.min(sum.wrapping_sub(self.period));
        (if residue > self.longest_forwards { residue.wrapping_sub(self.period) } else { residue }) as i8
    }
}

impl PatternList {
    fn new(rules: &[Rule], switches: &[u32], patterns: &[Vec<u64>]) -> Self {
        let rule = |column: usize| &rules[switches[column] as usize];
        let mut columns: Vec<usize> = (0..switches.len()).collect();
        sort::by_key(&mut columns, |&column| rule(column).cost);
        PatternList {
            switches: columns.iter().map(|&column| Pricing::new(switches[column] as usize, rule(column))).collect(),
            patterns: patterns
                .iter()
                .map(|pattern| columns.iter().map(|&column| pattern[column] as u8).collect())
                .collect(),
        }
    }

    /// Claims the cheapest counts of these switches, and adds their cost.
    #[inline(always)]
    pub fn minimise(&self, residues: &[Lanes<u8>], claims: &mut GroupClaims, is_tied: &mut Lanes<bool>) {
        let mut least = [GroupClaims::OVER_CAPS; GROUP];
        let mut has_rival = [false; GROUP];
        for pattern in &self.patterns {
            let costs = self.costs(residues, pattern);
            let is_better = lanes(|lane| costs[lane] < least[lane]);
            has_rival = lanes(|lane| !is_better[lane] & (has_rival[lane] | (costs[lane] == least[lane])));
            least = lanes(|lane| least[lane].min(costs[lane]));
            if is_better == [false; GROUP] {
                continue;
            }
            // Written as a plain `if` for each lane, this choice is not vectorised.
            let replaces = i8x64::from_array(lanes(|lane| -i8::from(is_better[lane])));
            for (pricing, &shift) in self.switches.iter().zip(pattern) {
                let residues = &residues[pricing.switch];
                let counts = i8x64::from_array(lanes(|lane| pricing.count(residues[lane], shift)));
                let kept = &mut claims.counts[pricing.switch];
                *kept = replaces.select(counts, i8x64::from_array(*kept)).to_array();
            }
        }
        claims.costs = lanes(|lane| claims.costs[lane].saturating_add(least[lane]));
        *is_tied = lanes(|lane| is_tied[lane] | has_rival[lane]);
    }

    #[inline(always)]
    fn costs(&self, residues: &[Lanes<u8>], pattern: &[u8]) -> Lanes<u32> {
        let mut costs = [0_u32; GROUP];
        let mut excess = [0_u8; GROUP];
        let mut shifts = pattern.iter();
        // Moves are counted in narrow lanes, and multiplied just once for each price.
        for alike in self.switches.chunk_by(|a, b| a.cost == b.cost) {
            let mut moves = [0_u16; GROUP];
            for (pricing, &shift) in alike.iter().zip(&mut shifts) {
                let residues = &residues[pricing.switch];
                let presses = lanes(|lane| pricing.count(residues[lane], shift).unsigned_abs());
                excess = lanes(|lane| excess[lane] | presses[lane].saturating_sub(pricing.most_presses));
                moves = lanes(|lane| moves[lane] + u16::from(presses[lane].min(pricing.max_moves)));
            }
            costs = lanes(|lane| costs[lane] + u32::from(moves[lane]) * alike[0].cost);
        }
        lanes(|lane| if excess[lane] == 0 { costs[lane] } else { GroupClaims::OVER_CAPS })
    }
}
