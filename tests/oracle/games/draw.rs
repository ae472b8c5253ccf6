//! Random games.

use clocksolve::{Overflow, Turn};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::super::{Random, one_of};
use super::{Game, Part, Pattern, Switch};

/// Which keys a game may use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Presses commute, and the target has patterns.
    Commuting,
    /// Presses only add steps, but blocking, `if` and `avoid` may forbid them.
    Additive,
    /// Presses only move positions between clocks.
    Permuting,
    /// All but `cycle`.
    InPlace,
    Mixed,
}

struct Drawer<'a> {
    kind: Kind,
    moduli: Vec<u32>,
    random: &'a mut Random,
}

impl Game {
    /// A game with between an eighth of `max_states` and that many.
    pub fn random(kind: Kind, max_states: u32, random: &mut Random) -> Self {
        let choices = [2, 2, 3, 3, 4, 5, 7];
        let common = (kind == Kind::Permuting || random.random_bool(0.5)).then(|| one_of(&choices[..6], random));
        let mut moduli: Vec<u32> = Vec::new();
        while moduli.len() < 2 || moduli.iter().product::<u32>() <= max_states / 7 {
            moduli.push(common.unwrap_or_else(|| one_of(&choices, random)));
        }
        let ends: &[Overflow] = match kind {
            Kind::Commuting => &[Overflow::Wrap],
            Kind::Additive => &[Overflow::Wrap, Overflow::Block],
            Kind::Permuting | Kind::InPlace | Kind::Mixed => {
                &[Overflow::Wrap, Overflow::Wrap, Overflow::Block, Overflow::Clamp]
            }
        };
        let ends = if random.random_ratio(1, 3) { &ends[..1] } else { ends };
        let ends = moduli.iter().map(|_| one_of(ends, random)).collect();
        let clock_count = moduli.len();
        let is_varied = random.random_bool(0.5);
        let switch_count = random.random_range(clock_count / 2..=clock_count + 2);
        let is_same = common.is_some() && random.random_ratio(1, 8);
        let avoids = kind != Kind::Commuting && random.random_ratio(1, 3);
        let mut drawer = Drawer { kind, moduli, random };
        Game {
            switches: (0..switch_count).map(|_| drawer.switch(is_varied)).collect(),
            avoid: if avoids { drawer.patterns(&[1, 2, 12], clock_count - 1, clock_count) } else { Vec::new() },
            targets: (!is_same).then(|| drawer.patterns(&[1, 1, 1, 2, 3], clock_count.div_ceil(2), clock_count + 2)),
            moduli: drawer.moduli,
            ends,
        }
    }

    pub fn any_state(&self, random: &mut Random) -> Vec<u32> {
        self.moduli.iter().map(|&modulus| random.random_range(0..modulus)).collect()
    }

    /// Any state, or a shuffled target.
    pub fn any_start(&self, random: &mut Random) -> Vec<u32> {
        if random.random_bool(0.5) { self.shuffled_target(random) } else { self.any_state(random) }
    }

    /// A rearranged target, which is more often solvable where presses only permute.
    pub fn shuffled_target(&self, random: &mut Random) -> Vec<u32> {
        let mut state = self.any_state(random);
        for (&clock, allowed) in self.targets.iter().flat_map(|patterns| &patterns[0]) {
            state[clock] = allowed[0];
        }
        state.shuffle(random);
        state.iter().zip(&self.moduli).map(|(position, modulus)| position % modulus).collect()
    }
}

impl Drawer<'_> {
    fn clocks(&mut self, fewest: usize, most: usize) -> Vec<usize> {
        let mut clocks: Vec<usize> = (0..self.moduli.len()).collect();
        clocks.shuffle(self.random);
        clocks.truncate(self.random.random_range(fewest..=most));
        clocks
    }

    fn position(&mut self, clock: usize) -> u32 {
        self.random.random_range(0..self.moduli[clock])
    }

    fn patterns(&mut self, counts: &[usize], fewest_clocks: usize, max_clocks: usize) -> Vec<Pattern> {
        let mut patterns = vec![Pattern::new(); one_of(counts, self.random)];
        for pattern in &mut patterns {
            for clock in self.clocks(fewest_clocks, max_clocks) {
                let mut allowed: Vec<u32> =
                    (0..one_of(&[1, 1, 1, 3], self.random)).map(|_| self.position(clock)).collect();
                allowed.sort_unstable();
                allowed.dedup();
                pattern.insert(clock, allowed);
            }
        }
        patterns
    }

    fn part(&mut self, may_set: bool, condition_chance: f64) -> Part {
        let mut part = Part::default();
        if self.kind != Kind::Commuting && self.random.random_bool(condition_chance) {
            part.condition = Some(self.patterns(&[1, 1, 2], 1, 2));
        }
        let cycle_counts: &[usize] = match self.kind {
            Kind::Commuting | Kind::Additive | Kind::InPlace => &[0],
            Kind::Permuting => &[1, 1, 2],
            Kind::Mixed => &[0, 0, 0, 1, 2],
        };
        for _ in 0..one_of(cycle_counts, self.random) {
            let mut cycle = self.clocks(2, 5);
            let modulus = self.moduli[cycle[0]];
            cycle.retain(|&clock| self.moduli[clock] == modulus);
            part.cycles.extend((cycle.len() > 1).then_some(cycle));
        }
        if may_set && matches!(self.kind, Kind::InPlace | Kind::Mixed) && self.random.random_ratio(1, 3) {
            part.sets = self.clocks(1, 2).into_iter().map(|clock| (clock, self.position(clock))).collect();
        }
        let is_empty = part.cycles.is_empty() && part.sets.is_empty();
        if is_empty || (self.kind != Kind::Permuting && self.random.random_bool(0.5)) {
            let steps =
                self.clocks(1, 3).into_iter().map(|clock| (clock, one_of(&[1, 1, 1, -1, -1, 2, -3], self.random)));
            part.steps = steps.collect();
        }
        part
    }

    fn switch(&mut self, is_varied: bool) -> Switch {
        let turn = one_of(&[Turn::Forward, Turn::Forward, Turn::Both], self.random);
        let turn = if is_varied && self.random.random_ratio(1, 4) { Turn::Any } else { turn };
        let may_have_parts = turn == Turn::Forward && !matches!(self.kind, Kind::Commuting | Kind::Additive);
        let part_count = if may_have_parts { one_of(&[0, 0, 1, 3], self.random) } else { 0 };
        let is_capped = is_varied && turn != Turn::Any && self.random.random_ratio(1, 6);
        Switch {
            own: self.part(turn == Turn::Forward, 0.3),
            also: (0..part_count).map(|_| self.part(true, 0.8)).collect(),
            turn,
            cost: if is_varied { one_of(&[1, 1, 2, 3, 7], self.random) } else { 1 },
            cap: is_capped.then(|| self.random.random_range(0..3)),
        }
    }
}
