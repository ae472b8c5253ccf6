//! Reaches a wanted cost by adding presses to a solution that is already cheapest.
//!
//! Random presses of the wanted cost usually do. Near the worst case they nearly always have a
//! cheaper equivalent, so the climb keeps whatever is no easier than what it had, and goes on from
//! there.

use rand::RngExt;

use super::Maker;
use crate::diagnostic::Error;
use crate::model::{Rule, Turn};

/// After this many tries without getting higher, the climb backs off a little.
const STUCK: usize = 24;

impl Maker<'_> {
    pub(super) fn climb(&mut self) -> Result<(), Error> {
        let rules = self.puzzle.rules();
        let (mut residues, mut height) = (vec![0; rules.len()], 0);
        let (mut failures, mut stuck) = (0, 0);
        while !self.is_done() && failures < self.patience() {
            let goal = self.random.random_range(self.costs.clone());
            let gap = goal.saturating_sub(height);
            let stride =
                if stuck == 0 { gap } else { self.random.random_range(0..=gap >> stuck.min(8)).max(gap.min(1)) };
            let mut candidate = residues.clone();
            self.add_presses(&mut candidate, stride, gap);
            let start = self.start_solved_by(&candidate);
            let trial = self.solve(&start)?;
            let Some(cheapest) = trial.cheapest else { break };
            (failures, stuck) = (failures + 1, if cheapest.cost() > height { 0 } else { stuck + 1 });
            if trial.fits {
                if self.take(start, Some(cheapest.cost()))? {
                    failures = 0;
                }
                (residues, height, stuck) = (vec![0; rules.len()], 0, 0);
                continue;
            }
            if cheapest.cost() >= height {
                residues = cheapest.presses().iter().zip(rules).map(|(&count, rule)| rule.residue(count)).collect();
                height = cheapest.cost();
            }
            // Part of a cheapest solution is itself cheapest, so the height stays exact.
            if stuck >= STUCK {
                for _ in 0..4 {
                    let switch = self.random.random_range(0..rules.len());
                    height -= rules[switch].price(std::mem::take(&mut residues[switch])).unwrap_or(0);
                }
                stuck = 0;
            }
        }
        Ok(())
    }

    /// Presses random switches further, for about `stride` more cost and never more than `gap`.
    fn add_presses(&mut self, residues: &mut [u64], stride: u64, gap: u64) {
        let rules = self.puzzle.rules();
        let mut open: Vec<usize> = (0..rules.len()).collect();
        let mut added = 0;
        while added < stride && !open.is_empty() {
            let index = self.random.random_range(0..open.len());
            let (rule, residue) = (&rules[open[index]], &mut residues[open[index]]);
            let room = ((rule.dearest() - rule.price(*residue).unwrap_or(0)).min(gap - added)) / rule.cost;
            if room == 0 {
                open.swap_remove(index);
                continue;
            }
            // One press at a time would take too long over a long period.
            let fair_share = (2 * (stride - added) / rule.cost / open.len() as u64).clamp(1, room);
            let moves = self.random.random_range(1..=fair_share);
            *residue = self.pressed_further(rule, *residue, moves);
            added += moves * rule.cost;
        }
    }

    fn pressed_further(&mut self, rule: &Rule, residue: u64, moves: u64) -> u64 {
        let goes_back = rule.count(residue) < 0 || (rule.turn == Turn::Both && residue == 0 && self.random.random());
        match rule.turn {
            Turn::Any => self.random.random_range(1..rule.period),
            _ if goes_back => (residue + rule.period - moves) % rule.period,
            _ => residue + moves,
        }
    }
}
