//! Puzzles under every rule, and their answers by the most naive means. The library computes
//! nothing here: it gets a puzzle as the text of a file.

mod draw;
mod players;
mod solutions;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use clocksolve::{Overflow, Turn};
pub use draw::Kind;
pub use solutions::Sequence;

/// Some clocks, each with the positions that it may show.
pub type Pattern = BTreeMap<usize, Vec<u32>>;

/// A switch's own keys, or an entry of its `also`.
#[derive(Clone, Debug, Default)]
pub struct Part {
    pub condition: Option<Vec<Pattern>>,
    pub cycles: Vec<Vec<usize>>,
    pub sets: BTreeMap<usize, u32>,
    pub steps: BTreeMap<usize, i64>,
}

#[derive(Clone, Debug)]
pub struct Switch {
    pub own: Part,
    pub also: Vec<Part>,
    pub turn: Turn,
    pub cost: u64,
    pub cap: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Game {
    pub moduli: Vec<u32>,
    pub ends: Vec<Overflow>,
    pub switches: Vec<Switch>,
    pub avoid: Vec<Pattern>,
    /// `None` for "same".
    pub targets: Option<Vec<Pattern>>,
}

/// The clocks, and the presses used of each capped switch.
pub type Position = (Vec<u32>, Vec<u64>);

fn matches(patterns: &[Pattern], state: &[u32]) -> bool {
    patterns.iter().any(|pattern| pattern.iter().all(|(&clock, allowed)| allowed.contains(&state[clock])))
}

impl Part {
    fn applies(&self, state: &[u32]) -> bool {
        self.condition.as_ref().is_none_or(|patterns| matches(patterns, state))
    }
}

impl Game {
    pub fn order_matters(&self) -> bool {
        let has_rules = |Switch { own, also, .. }: &Switch| {
            own.condition.is_some() || !own.cycles.is_empty() || !own.sets.is_empty() || !also.is_empty()
        };
        self.ends.iter().any(|&ends| ends != Overflow::Wrap)
            || !self.avoid.is_empty()
            || self.switches.iter().any(has_rules)
    }

    pub fn is_avoided(&self, state: &[u32]) -> bool {
        matches(&self.avoid, state)
    }

    pub fn is_goal(&self, state: &[u32]) -> bool {
        let is_target = match &self.targets {
            Some(patterns) => matches(patterns, state),
            None => state.iter().all(|&position| position == state[0]),
        };
        is_target && !self.is_avoided(state)
    }

    pub fn all_states(&self) -> Vec<Vec<u32>> {
        super::all_lists(self.moduli.iter().map(|&modulus| 0..modulus))
    }

    /// One press in a `direction` of 1 or −1, ignoring caps.
    pub fn press(&self, before: &[u32], switch: usize, direction: i64) -> Option<Vec<u32>> {
        let Switch { own, also, turn, .. } = &self.switches[switch];
        if self.is_avoided(before) || !own.applies(before) || (direction < 0 && *turn == Turn::Forward) {
            return None;
        }
        let parts: Vec<&Part> = [own].into_iter().chain(also).filter(|part| part.applies(before)).collect();
        let mut state = before.to_vec();
        if direction > 0 {
            for part in &parts {
                for cycle in &part.cycles {
                    let old = state.clone();
                    (0..cycle.len()).for_each(|at| state[cycle[(at + 1) % cycle.len()]] = old[cycle[at]]);
                }
                part.sets.iter().for_each(|(&clock, &position)| state[clock] = position);
            }
        }
        for (clock, position) in state.iter_mut().enumerate() {
            let sum: i64 = parts.iter().filter_map(|part| part.steps.get(&clock)).sum();
            let (arrival, modulus) = (i64::from(*position) + direction * sum, i64::from(self.moduli[clock]));
            if self.ends[clock] == Overflow::Block && !(0..modulus).contains(&arrival) {
                return None;
            }
            let wraps = self.ends[clock] == Overflow::Wrap;
            *position = if wraps { arrival.rem_euclid(modulus) } else { arrival.clamp(0, modulus - 1) } as u32;
        }
        if direction < 0 {
            for cycle in own.cycles.iter().rev() {
                let old = state.clone();
                (0..cycle.len()).for_each(|at| state[cycle[at]] = old[cycle[(at + 1) % cycle.len()]]);
            }
        }
        (!self.is_avoided(&state)).then_some(state)
    }

    /// The amounts of the moves of one switch, each with the state that it leads to.
    fn amounts(&self, state: &[u32], switch: usize) -> Vec<(i64, Vec<u32>)> {
        let mut moves = Vec::new();
        for direction in [1, -1] {
            let mut passed = vec![state.to_vec()];
            while let Some(next) = self.press(&passed[passed.len() - 1], switch, direction) {
                moves.push((direction * passed.len() as i64, next.clone()));
                if self.switches[switch].turn != Turn::Any || passed.contains(&next) {
                    break;
                }
                passed.push(next);
            }
        }
        if self.switches[switch].turn == Turn::Any {
            moves.sort_by_key(|&(amount, _)| (amount.abs(), -amount));
            let mut seen = BTreeSet::new();
            moves.retain(|(_, next)| seen.insert(next.clone()));
        }
        moves
    }

    /// Each legal move, as a switch and an amount, with where it leads.
    pub fn moves(&self, (state, used): &Position) -> Vec<(usize, i64, Position)> {
        let mut moves = Vec::new();
        for (index, switch) in self.switches.iter().enumerate() {
            let mut used = used.clone();
            used[index] += u64::from(switch.cap.is_some());
            if used[index] <= switch.cap.unwrap_or(0) {
                let amounts = self.amounts(state, index).into_iter();
                moves.extend(amounts.map(|(amount, next)| (index, amount, (next, used.clone()))));
            }
        }
        moves
    }

    pub fn opening(&self, start: &[u32]) -> Position {
        (start.to_vec(), vec![0; self.switches.len()])
    }

    /// The least cost of every position that can be reached, by Dijkstra's search.
    pub fn reachable(&self, from: &Position) -> BTreeMap<Position, u64> {
        let mut costs = BTreeMap::new();
        let mut open = BTreeSet::from([(0, from.clone())]);
        while let Some((cost, position)) = open.pop_first() {
            if !costs.contains_key(&position) {
                let moves = self.moves(&position).into_iter().filter(|(.., next)| !costs.contains_key(next));
                open.extend(moves.map(|(switch, _, next)| (cost + self.switches[switch].cost, next)));
                costs.insert(position, cost);
            }
        }
        costs
    }

    pub fn least_cost(&self, start: &[u32]) -> Option<u64> {
        self.least_at_goal(&self.reachable(&self.opening(start)))
    }

    fn least_at_goal(&self, costs: &BTreeMap<Position, u64>) -> Option<u64> {
        costs.iter().filter(|((state, _), _)| self.is_goal(state)).map(|(_, &cost)| cost).min()
    }

    /// The least cost of every solvable start.
    pub fn least_costs(&self) -> BTreeMap<Vec<u32>, u64> {
        self.all_states().into_iter().filter_map(|start| self.least_cost(&start).map(|cost| (start, cost))).collect()
    }

    pub fn cheapest(&self, start: &[u32]) -> super::Cheapest {
        let costs = self.reachable(&self.opening(start));
        let least = self.least_at_goal(&costs)?;
        let mut open = BTreeSet::from([(0, self.opening(start), vec![0; self.switches.len()])]);
        let mut lists = BTreeSet::new();
        while let Some((cost, position, counts)) = open.pop_first().filter(|next| next.0 <= least) {
            if self.is_goal(&position.0) {
                lists.insert(self.written(&counts));
            }
            for (switch, amount, next) in self.moves(&position) {
                // A sequence that is not the cheapest to where it is can't be the cheapest further on.
                if costs[&next] == cost + self.switches[switch].cost {
                    let mut counts = counts.clone();
                    counts[switch] += amount;
                    open.insert((costs[&next], next, counts));
                }
            }
        }
        Some((least, lists.into_iter().collect()))
    }

    /// Net counts, reduced by their periods unless order matters.
    fn written(&self, counts: &[i64]) -> Vec<i64> {
        let reduced = |(switch, &count): (&Switch, &i64)| {
            let is_full_circle = |presses: &i64| {
                switch.own.steps.iter().all(|(&clock, step)| presses * step % i64::from(self.moduli[clock]) == 0)
            };
            let period = (1..).find(is_full_circle).unwrap();
            let residue = count.rem_euclid(period);
            if switch.turn != Turn::Forward && 2 * residue > period { residue - period } else { residue }
        };
        if self.order_matters() { counts.to_vec() } else { self.switches.iter().zip(counts).map(reduced).collect() }
    }
}
