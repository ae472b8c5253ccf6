//! The greedy player and the random one, by their definitions.

use std::collections::{BTreeMap, BTreeSet};

use clocksolve::{Overflow, Turn};

use super::{Game, Position};

impl Game {
    /// The presses of one step that take a clock from one position to another.
    fn distance(&self, clock: usize, from: u32, to: u32) -> u32 {
        if self.ends[clock] != Overflow::Wrap {
            return from.abs_diff(to);
        }
        let modulus = self.moduli[clock];
        let mut ways = BTreeSet::new();
        for switch in &self.switches {
            for step in switch.also.iter().chain([&switch.own]).filter_map(|part| part.steps.get(&clock)) {
                let step = step.rem_euclid(modulus.into()) as u32;
                if step != 0 {
                    ways.insert(2 * step <= modulus);
                    ways.extend([true, false].into_iter().filter(|_| switch.turn != Turn::Forward));
                }
            }
        }
        let presses = |&forwards: &bool| {
            (0..modulus)
                .find(|count| if forwards { (from + count) % modulus == to } else { (to + count) % modulus == from })
        };
        if ways.is_empty() {
            ways.extend([true, false]);
        }
        ways.iter().filter_map(presses).min().unwrap()
    }

    /// The clocks off target or the sum of their distances, to the nearest state that matches the target.
    fn measure(&self, state: &[u32], by_distance: bool) -> u32 {
        let share = |clock: usize, to: u32| match by_distance {
            true => self.distance(clock, state[clock], to),
            false => u32::from(state[clock] != to),
        };
        let same = (0..self.moduli[0]).map(|face| (0..state.len()).map(|clock| (clock, vec![face])).collect());
        let patterns = self.targets.clone().unwrap_or_else(|| same.collect());
        let to_pattern = |pattern: &super::Pattern| {
            pattern.iter().map(|(&clock, allowed)| allowed.iter().map(|&to| share(clock, to)).min().unwrap()).sum()
        };
        patterns.iter().map(to_pattern).min().unwrap()
    }

    pub fn falls_to_greed(&self, start: &[u32]) -> bool {
        [false, true].into_iter().any(|by_distance| {
            let measure = |position: &Position| self.measure(&position.0, by_distance);
            let mut reached = BTreeSet::from([self.opening(start)]);
            while !reached.is_empty() && !reached.iter().any(|position| self.is_goal(&position.0)) {
                let best_moves = |position: &Position| {
                    let nexts: Vec<_> =
                        self.moves(position).into_iter().map(|(.., next)| (measure(&next), next)).collect();
                    let best = nexts.iter().map(|next| next.0).min().filter(|&best| best < measure(position));
                    nexts.into_iter().filter(move |next| Some(next.0) == best).map(|next| next.1)
                };
                reached = reached.iter().flat_map(best_moves).collect();
            }
            !reached.is_empty()
        })
    }

    /// Follows the chance of each position forwards, press by press.
    pub fn chance(&self, start: &[u32], presses: u64) -> f64 {
        let mut playing = BTreeMap::from([(self.opening(start), 1.0)]);
        let mut won = 0.0;
        for _ in 0..=presses {
            let mut next_round = BTreeMap::new();
            for ((state, used), chance) in playing {
                if self.is_goal(&state) {
                    won += chance;
                    continue;
                }
                let mut nexts = Vec::new();
                for (index, switch) in self.switches.iter().enumerate() {
                    let mut used = used.clone();
                    used[index] += u64::from(switch.cap.is_some());
                    let states = [1, -1].into_iter().filter_map(|direction| self.press(&state, index, direction));
                    nexts.extend(
                        states.filter(|_| used[index] <= switch.cap.unwrap_or(0)).map(|next| (next, used.clone())),
                    );
                }
                for next in &nexts {
                    *next_round.entry(next.clone()).or_insert(0.0) += chance / nexts.len() as f64;
                }
            }
            playing = next_round;
        }
        won
    }

    /// Whether the least cost rises, or the start becomes unsolvable, without any one switch.
    pub fn needs_every_switch(&self, start: &[u32]) -> bool {
        let least = self.least_cost(start);
        (0..self.switches.len()).all(|switch| {
            let mut fewer = self.clone();
            fewer.switches.remove(switch);
            fewer.least_cost(start) != least
        })
    }
}
