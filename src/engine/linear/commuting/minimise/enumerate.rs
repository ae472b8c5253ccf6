//! Branch and bound over the quiet patterns, one generator at a time. It handles every rule.
//!
//! Why the bound is right: once the multiples of the first few generators are chosen, a switch
//! that no later generator presses has its final count. Those switches' cost only grows further
//! down, so a branch can end when it reaches the ceiling.

use super::super::quiet::Block;
use super::LONG;
use super::incumbent::Incumbent;
use crate::algebra::{Generator, Subgroup, add_multiple};
use crate::budget::Stop;
use crate::model::{Rule, Turn};

pub(super) fn work(block: &Block) -> f64 {
    2.0 * block.group.size() * block.rules.len() as f64
}

/// For each depth from 0, the columns that no generator from there on presses, and the one before does.
pub(super) struct Closing(Vec<Vec<usize>>);

impl Closing {
    pub fn new(group: &Subgroup) -> Self {
        let mut depths = vec![0; group.moduli.len()];
        for (depth, generator) in (1..).zip(&group.generators) {
            depths
                .iter_mut()
                .zip(&generator.values)
                .filter(|(_, value)| **value != 0)
                .for_each(|(last, _)| *last = depth);
        }
        let mut columns = vec![Vec::new(); group.generators.len() + 1];
        depths.into_iter().enumerate().for_each(|(column, depth)| columns[depth].push(column));
        Closing(columns)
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

pub(super) fn search(
    group: &Subgroup,
    closing: &Closing,
    offset: &[u64],
    incumbent: &Incumbent,
    task: usize,
) -> Result<(), Stop> {
    let (rules, mut meter) = (&incumbent.block.rules, incumbent.budget.meter());
    // Multiples of deeper generators are never taken out again: they stay within the branch.
    let mut residues = offset.to_vec();
    let mut open: Vec<Choices> = Vec::with_capacity(group.generators.len());
    let mut cost_before = 0;
    loop {
        let closed = closing.0[open.len()].iter().map(|&column| rules[column].price(residues[column]));
        let cost = closed.sum::<Option<u64>>().map(|closed| cost_before + closed);
        if let Some(cost) = cost.filter(|&cost| cost < incumbent.ceiling(task)) {
            match group.generators.get(open.len()) {
                Some(next) => open.push(Choices::new(next, &rules[next.column], residues[next.column], cost)),
                None => {
                    incumbent.offer(&residues, task)?;
                    if work(incumbent.block) > LONG {
                        incumbent.report();
                    }
                }
            }
        }
        meter.tick(residues.len())?;
        loop {
            let depth = open.len();
            let Some(choices) = open.last_mut() else { return Ok(()) };
            let generator = &group.generators[depth - 1];
            let rule = &rules[generator.column];
            cost_before = choices.cost_before;
            let affordable =
                |&value: &u64| rule.price(value).is_some_and(|price| cost_before + price < incumbent.ceiling(task));
            if let Some(value) = choices.next(rule, generator.stride).filter(affordable) {
                let gap = (value + rule.period - residues[generator.column]) % rule.period;
                add_multiple(&mut residues, &generator.values, gap / generator.stride, &group.moduli);
                break;
            }
            open.pop();
        }
    }
}
