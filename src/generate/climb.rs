//! Reaches a wanted cost by adding presses to a solution that is already cheapest.
//!
//! Random presses of the wanted cost usually do. Near the worst case they nearly always have a
//! cheaper equivalent, so the climb keeps whatever is no easier than what it had, and goes on from
//! there.

use rand::RngExt;

use super::generator::{Generator, Sink};
use crate::diagnostic::Error;
use crate::model::{Rule, Turn};
use crate::tuning::{CLIMB_BACK_OFF, CLIMB_TRIES};

impl Generator<'_> {
    pub(super) fn climb(&mut self, sink: &mut Sink) -> Result<(), Error> {
        // The first solution in order is the same whichever method finds it, so a climb that builds
        // on it is too.
        self.list_solutions(1);
        let rules = self.puzzle.rules();
        let mut residues = vec![0; rules.len()];
        // The cost of `residues`.
        let mut height = 0;
        let mut failures = 0;
        let mut stuck = 0;
        while !self.is_done() && failures < self.patience() {
            let gap = self.random.random_range(self.quota.costs.clone()).saturating_sub(height);
            // The longer it is stuck, the smaller its strides.
            let stride = match stuck {
                0 => gap,
                _ => self.random.random_range(0..=gap >> stuck.min(8)).max(gap.min(1)),
            };
            let mut candidate = residues.clone();
            self.add_presses(&mut candidate, stride, gap);
            let start = self.start_solved_by(&candidate);
            let Some(trial) = self.solve(&start)? else { break };
            let cost = trial.cheapest.cost();
            failures += 1;
            stuck = if cost > height { 0 } else { stuck + 1 };
            if self.fits(&trial) {
                if self.offer(&start, Some(cost), sink)?.is_none() {
                    failures = 0;
                }
                residues.fill(0);
                height = 0;
                stuck = 0;
                continue;
            }
            if cost >= height {
                let counts = trial.cheapest.presses();
                residues = counts.iter().zip(rules).map(|(&count, rule)| rule.residue(count)).collect();
                height = cost;
            }
            // Part of a cheapest solution is itself cheapest, so the height stays exact.
            if stuck >= CLIMB_TRIES {
                for _ in 0..CLIMB_BACK_OFF {
                    let switch = self.random.random_range(0..rules.len());
                    height -= rules[switch].price(residues[switch]).unwrap_or(0);
                    residues[switch] = 0;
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
            let rule = &rules[open[index]];
            let residue = &mut residues[open[index]];
            let room = ((rule.max_cost() - rule.price(*residue).unwrap_or(0)).min(gap - added)) / rule.cost;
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
