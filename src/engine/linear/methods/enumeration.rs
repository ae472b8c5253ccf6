//! Branch and bound over the quiet patterns, one generator at a time. It handles every rule.
//!
//! Why the bound is right: once the multiples of the first few generators are chosen, a switch
//! that no later generator presses has its final count. Those switches' cost only grows further
//! down, so a branch can end when it reaches the ceiling.
//!
//! This is Schnorr–Euchner enumeration, on a triangular basis of the null space: C. P. Schnorr and M.
//! Euchner, "Lattice basis reduction: improved practical algorithms and solving subset sum problems",
//! Mathematical Programming 66, 181–199, 1994.

use crate::algebra::{Generator, Subgroup, add_multiple};
use crate::budget::Stop;
use crate::engine::linear::portfolio::{Account, Incumbent, Method};
use crate::engine::linear::system::Block;
use crate::model::{Rule, Turn};

pub(super) const NAME: &str = "enumeration";

/// If nothing is pruned.
pub(super) fn work(block: &Block) -> f64 {
    block.group.size() * work_per_node(&block.group) as f64
}

fn work_per_node(group: &Subgroup) -> u64 {
    2 + group.moduli.len() as u64 / 8
}

/// For each depth from 0, the columns whose counts become final there: no generator from there on
/// presses them, and the one before does.
pub(super) struct FinalColumns(Vec<Vec<usize>>);

impl FinalColumns {
    pub fn new(group: &Subgroup) -> Self {
        let mut by_depth = vec![Vec::new(); group.generators.len() + 1];
        for column in 0..group.moduli.len() {
            let last = group.generators.iter().rposition(|generator| generator.values[column] != 0);
            by_depth[last.map_or(0, |index| index + 1)].push(column);
        }
        FinalColumns(by_depth)
    }
}

/// The values that a generator can give its pivot, by rising cost.
struct Choices {
    cost_before: u64,
    /// The next value counting up from 0, and the next counting down from the period.
    up: u64,
    down: u64,
    left: u64,
}

impl Choices {
    fn new(generator: &Generator, rule: &Rule, current: u64, cost_before: u64) -> Self {
        let up = current % generator.stride;
        Choices { cost_before, up, down: rule.period - generator.stride + up, left: generator.order }
    }

    fn next(&mut self, rule: &Rule, stride: u64) -> Option<u64> {
        self.left = self.left.checked_sub(1)?;
        if rule.turn == Turn::Forward || self.up <= rule.period - self.down {
            self.up += stride;
            Some(self.up - stride)
        } else {
            let value = self.down;
            self.down = value.saturating_sub(stride);
            Some(value)
        }
    }
}

/// A depth-first search that can pause at any node.
pub(super) struct Enumeration<'a> {
    group: &'a Subgroup,
    final_columns: &'a FinalColumns,
    /// Multiples of deeper generators are never taken out again: they stay within the branch.
    residues: Vec<u64>,
    /// One for each generator above the present node.
    path: Vec<Choices>,
}

impl<'a> Enumeration<'a> {
    pub fn new(group: &'a Subgroup, final_columns: &'a FinalColumns, offset: &[u64]) -> Self {
        let path = Vec::with_capacity(group.generators.len());
        Enumeration { group, final_columns, residues: offset.to_vec(), path }
    }

    /// Searches while `account` has work left. Returns whether it came to the end.
    pub fn advance(&mut self, account: &mut Account, incumbent: &Incumbent, task: usize) -> Result<bool, Stop> {
        let mut meter = incumbent.budget.meter();
        while account.try_charge(work_per_node(self.group)) {
            meter.visit(1);
            meter.tick(self.residues.len())?;
            self.visit(incumbent, task)?;
            if !self.move_on(incumbent, task) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Opens the present node, or offers it if it is a leaf, unless it is too expensive.
    fn visit(&mut self, incumbent: &Incumbent, task: usize) -> Result<(), Stop> {
        let rules = incumbent.rules;
        let depth = self.path.len();
        let prices = self.final_columns.0[depth].iter().map(|&column| rules[column].price(self.residues[column]));
        let Some(added) = prices.sum::<Option<u64>>() else { return Ok(()) };
        let cost = added + self.path.last().map_or(0, |choices| choices.cost_before);
        if cost < incumbent.ceiling(task) {
            match self.group.generators.get(depth) {
                Some(next) => self.path.push(Choices::new(next, &rules[next.column], self.residues[next.column], cost)),
                None => incumbent.offer(&self.residues, task)?,
            }
        }
        Ok(())
    }

    /// Goes to the next node whose pivot is affordable. Returns whether there is one.
    fn move_on(&mut self, incumbent: &Incumbent, task: usize) -> bool {
        while let Some(depth) = self.path.len().checked_sub(1) {
            let generator = &self.group.generators[depth];
            let rule = &incumbent.rules[generator.column];
            let choices = &mut self.path[depth];
            let slack = incumbent.ceiling(task).saturating_sub(choices.cost_before);
            let is_affordable = |&value: &u64| rule.price(value).is_some_and(|price| price < slack);
            if let Some(value) = choices.next(rule, generator.stride).filter(is_affordable) {
                let gap = (value + rule.period - self.residues[generator.column]) % rule.period;
                add_multiple(&mut self.residues, &generator.values, gap / generator.stride, &self.group.moduli);
                return true;
            }
            self.path.pop();
        }
        false
    }
}

impl Method for Enumeration<'_> {
    fn name(&self) -> &'static str {
        NAME
    }

    fn work_left(&mut self, _: &Incumbent) -> f64 {
        self.group.size() * work_per_node(self.group) as f64
    }

    fn take_turn(&mut self, account: &mut Account, incumbent: &Incumbent) -> Result<(), Stop> {
        if self.advance(account, incumbent, 1)? {
            incumbent.raise(u64::MAX);
        }
        Ok(())
    }
}
