//! A lower bound for long searches. Every quiet pattern shifts all switches of a class alike, so
//! each class costs at least what its best shift costs.

use crate::algebra::add_mod;
use crate::budget::Stop;
use crate::engine::linear::portfolio::{Account, Incumbent, Method};
use crate::engine::linear::system::Block;

/// Classes with more shifts than this count for nothing.
const LONGEST_PERIOD: u64 = 64;

pub(super) struct ClassBound<'a> {
    block: &'a Block,
    offset: &'a [u64],
    is_done: bool,
}

impl<'a> ClassBound<'a> {
    pub fn new(block: &'a Block, offset: &'a [u64]) -> Option<Self> {
        // A switch that is alone in its class can mostly be shifted to zero.
        let has_crowded_classes = block.rules.len() > 2 * block.group.generators.len();
        has_crowded_classes.then_some(ClassBound { block, offset, is_done: false })
    }

    fn least_cost(&self, class: &[usize]) -> Option<u64> {
        let rule = self.block.rules[class[0]];
        if rule.period > LONGEST_PERIOD {
            return None;
        }
        let cost_of = |shift| -> Option<u64> {
            class.iter().map(|&column| rule.price(add_mod(self.offset[column], shift, rule.period))).sum()
        };
        (0..rule.period).filter_map(cost_of).min()
    }
}

impl Method for ClassBound<'_> {
    fn name(&self) -> &'static str {
        "class-bound"
    }

    fn take_turn(&mut self, account: &mut Account, incumbent: &Incumbent) -> Result<(), Stop> {
        let per_switch = 13 + self.block.group.generators.len() / 3;
        if !self.is_done && account.try_charge(per_switch as u64 * self.offset.len() as u64) {
            self.is_done = true;
            incumbent.raise(self.block.classes().iter().filter_map(|class| self.least_cost(class)).sum());
        }
        Ok(())
    }
}
