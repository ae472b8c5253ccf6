//! Distinct solutions by their definition: list every cheapest sequence, and join them by swaps.

use std::collections::{BTreeMap, BTreeSet};

use super::{Game, Position};

/// Single moves, each as a switch and an amount.
pub type Sequence = Vec<(usize, i64)>;

impl Game {
    /// The sequences of each distinct solution. `None` if there are more than `most` sequences.
    pub fn solutions(&self, start: &[u32], most: usize) -> Option<Vec<BTreeSet<Sequence>>> {
        let mut unjoined = self.cheapest_sequences(start, most)?;
        let mut classes = Vec::new();
        while let Some(first) = unjoined.pop_first() {
            let (mut class, mut open) = (BTreeSet::new(), vec![first]);
            while let Some((sequence, states)) = open.pop() {
                for at in 1..sequence.len() {
                    let mut swapped = sequence.clone();
                    swapped.swap(at - 1, at);
                    if unjoined.get(&swapped).is_some_and(|theirs| theirs[at] == states[at]) {
                        open.extend(unjoined.remove_entry(&swapped));
                    }
                }
                class.insert(sequence);
            }
            classes.push(class);
        }
        Some(classes)
    }

    /// Each with the state after each of its moves.
    fn cheapest_sequences(&self, start: &[u32], most: usize) -> Option<BTreeMap<Sequence, Vec<Vec<u32>>>> {
        let mut found = BTreeMap::new();
        let Some(least) = self.least_cost(start) else { return Some(found) };
        let costs = self.reachable(&self.opening(start));
        let mut ways_in: BTreeMap<Position, Vec<_>> = BTreeMap::new();
        for (position, cost) in costs.iter().filter(|(_, cost)| **cost < least) {
            for (switch, amount, next) in self.moves(position) {
                if costs[&next] == cost + self.switches[switch].cost {
                    ways_in.entry(next).or_default().push((position, (switch, amount)));
                }
            }
        }
        // Backwards from the goals, where every way leads to the start.
        let goals = costs.iter().filter(|((state, _), cost)| **cost == least && self.is_goal(state));
        let mut open: Vec<_> = goals.map(|(goal, _)| (goal, Vec::new(), Vec::new())).collect();
        while let Some((position, sequence, states)) = open.pop() {
            let Some(ways) = ways_in.get(position) else {
                found.insert(sequence, states);
                if found.len() > most {
                    return None;
                }
                continue;
            };
            for &(before, played) in ways {
                let states = [std::slice::from_ref(&position.0), &states].concat();
                open.push((before, [&[played], &sequence[..]].concat(), states));
            }
        }
        Some(found)
    }
}
