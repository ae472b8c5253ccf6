//! Filling the tables of a plan, for one start.

use std::marker::PhantomData;

use super::cost::Cost;
use super::plan::{Added, EMPTY, Plan};
use super::step::{Shifts, Step};
use crate::budget::{Budget, Meter, Reservation, Stop};
use crate::model::{Rule, Turn};
use crate::platform::Pages;

/// All are kept, so that the cheapest solutions can be traced back through them.
pub(super) struct Tables<'a, C> {
    /// How far each clock has to be turned.
    pub wanted: &'a [u32],
    pages: Pages,
    /// Where each table begins, and then where the last ends.
    starts: Vec<usize>,
    _memory: Reservation,
    cost: PhantomData<C>,
}

impl<'a, C: Cost> Tables<'a, C> {
    pub fn fill(plan: &Plan, wanted: &'a [u32], budget: &Budget, meter: &mut Meter) -> Result<Self, Stop> {
        let mut starts = vec![0usize];
        for table in 0..plan.tables.len() {
            starts.push(starts[table].saturating_add(plan.size(table)));
        }
        let largest = (0..plan.tables.len()).map(|table| plan.size(table)).max().unwrap_or(1);
        let entry_count = starts[plan.tables.len()];
        let memory = budget.reserve(entry_count.saturating_add(largest).saturating_mul(size_of::<C>()))?;
        let mut pages = Pages::new((entry_count * size_of::<C>()).next_multiple_of(8)).ok_or(Stop::Memory)?;

        meter.visit(entry_count);
        let entries = pages.cells_mut::<C>();
        let mut shifts = Shifts::default();
        let mut amounts = Vec::new();
        for (index, table) in plan.tables.iter().enumerate().skip(EMPTY + 1) {
            let (earlier, later) = entries.split_at_mut(starts[index]);
            let base = &earlier[starts[table.base]..starts[table.base + 1]];
            let grown = &mut later[..starts[index + 1] - starts[index]];
            let step = Step::new(plan, index, wanted);
            let mut lower = |from: &[C], to: &mut [C], choice: u64, cost: u64| {
                step.amounts(choice, &mut amounts);
                step.lower(from, to, &amounts, C::saturating(cost), &mut shifts, meter)
            };
            grown.fill(C::max_value());
            match table.added {
                Added::Table(other) => {
                    for (entry, &cost) in (0..).zip(&earlier[starts[other]..starts[other + 1]]) {
                        if cost < C::max_value() {
                            lower(base, grown, entry, cost.into())?;
                        }
                    }
                }
                Added::Column(column) => {
                    let rule = &plan.congruences.columns[column].rule;
                    if table.is_doubled {
                        add_by_doubling(rule, base, grown, lower)?;
                    } else {
                        for (residue, price) in priced_residues(rule) {
                            lower(base, grown, residue, price)?;
                        }
                    }
                }
            }
        }
        Ok(Tables { wanted, pages, starts, _memory: memory, cost: PhantomData })
    }

    pub fn get(&self, table: usize) -> &[C] {
        &self.pages.cells()[self.starts[table]..self.starts[table + 1]]
    }

    /// The one entry of the last table.
    pub fn least_cost(&self) -> u64 {
        self.get(self.starts.len() - 2)[0].into()
    }
}

/// The residues that a rule allows, by rising price.
pub(super) fn priced_residues(rule: &Rule) -> impl Iterator<Item = (u64, u64)> {
    (0..rule.choice_count()).map(|index| rule.choice(index)).filter_map(|residue| Some((residue, rule.price(residue)?)))
}

/// Every count up to the most is a sum of some of 1, 2, 4, … and a remainder, so a pass for each of
/// those tries them all. Presses both ways may add up too, but the net count does the same for less.
fn add_by_doubling<C: Cost>(
    rule: &Rule,
    base: &[C],
    grown: &mut [C],
    mut lower: impl FnMut(&[C], &mut [C], u64, u64) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let (runs, cost_of_press, cost_of_move) = match rule.turn {
        Turn::Forward => ([rule.most_presses(), 0], rule.cost, 0),
        Turn::Both => ([rule.most_presses(); 2], rule.cost, 0),
        Turn::Any => ([rule.period - 1, 0], 0, rule.cost),
    };
    // A switch that turns by any amount has no cap. Its presses are free, and its move is paid at the end.
    let mut before = base.to_vec();
    grown.copy_from_slice(base);
    for (mut left, direction) in runs.into_iter().zip([1, -1]) {
        let mut presses = left.min(1);
        while presses > 0 {
            lower(&before, grown, rule.residue(direction * presses as i64), presses * cost_of_press)?;
            before.copy_from_slice(grown);
            left -= presses;
            presses = left.min(2 * presses);
        }
    }
    for (entry, &unpressed) in grown.iter_mut().zip(base) {
        *entry = unpressed.min(entry.saturating_add(&C::saturating(cost_of_move)));
    }
    Ok(())
}
