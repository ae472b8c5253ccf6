//! How the entries of a table follow from those of its base.
//!
//! A choice is a residue of the added column, or an entry of the added table. It turns each clock by
//! some amount. Clocks that stay open shift by it, and those that open take it as their digit.
//! Those that close need the digit of the base that the amount brings to where they are wanted.

use super::cost::Cost;
use super::plan::{Added, Plan};
use crate::budget::{Meter, Stop};

/// The offsets of the lowest digits are listed once for all the higher ones, until there are so many.
const INNER_OFFSETS: usize = 256;

pub(super) struct Step<'a> {
    plan: &'a Plan,
    added: Added,
    /// Those of the base in its order, and then the others.
    digits: Vec<Digit>,
    /// The digit of each clock of what is added.
    touched: Vec<usize>,
}

struct Digit {
    clock: usize,
    modulus: usize,
    wanted: usize,
    /// Its place value in the base, and in the grown table, where it has one.
    from: Option<usize>,
    to: Option<usize>,
}

/// Scratch space: pairs of offsets in the base and in the grown table.
#[derive(Default)]
pub(super) struct Shifts {
    inner: Vec<(usize, usize)>,
    outer: Vec<(usize, usize)>,
}

impl<'a> Step<'a> {
    pub fn new(plan: &'a Plan, table: usize, wanted: &[u32]) -> Self {
        let table = &plan.tables[table];
        let mut step = Step { plan, added: table.added, digits: Vec::new(), touched: Vec::new() };
        let mut place = 1;
        for &clock in &plan.tables[table.base].clocks {
            let digit = step.digit_of(clock, wanted);
            step.digits[digit].from = Some(place);
            place *= step.digits[digit].modulus;
        }
        place = 1;
        for &clock in &table.clocks {
            let digit = step.digit_of(clock, wanted);
            step.digits[digit].to = Some(place);
            place *= step.digits[digit].modulus;
        }
        step.touched = match table.added {
            Added::Table(other) => {
                plan.tables[other].clocks.iter().map(|&clock| step.digit_of(clock, wanted)).collect()
            }
            Added::Column(column) => {
                plan.congruences.columns[column].wires.iter().map(|&(clock, _)| step.digit_of(clock, wanted)).collect()
            }
        };
        step
    }

    /// Finds a clock's digit, or adds it.
    fn digit_of(&mut self, clock: usize, wanted: &[u32]) -> usize {
        self.digits.iter().position(|digit| digit.clock == clock).unwrap_or_else(|| {
            let modulus = self.plan.congruences.moduli[clock] as usize;
            self.digits.push(Digit { clock, modulus, wanted: wanted[clock] as usize, from: None, to: None });
            self.digits.len() - 1
        })
    }

    /// Sets `amounts` to how far a choice turns each digit.
    pub fn amounts(&self, choice: u64, amounts: &mut Vec<usize>) {
        amounts.clear();
        amounts.resize(self.digits.len(), 0);
        let congruences = &self.plan.congruences;
        match self.added {
            Added::Column(column) => {
                for (&digit, &(clock, step)) in self.touched.iter().zip(&congruences.columns[column].wires) {
                    amounts[digit] = congruences.turned(clock, step, choice) as usize;
                }
            }
            Added::Table(_) => {
                let mut rest = choice as usize;
                for &digit in &self.touched {
                    amounts[digit] = rest % self.digits[digit].modulus;
                    rest /= self.digits[digit].modulus;
                }
            }
        }
    }

    /// The entry of the base that these amounts take to `entry`, if there is one.
    pub fn source(&self, entry: usize, amounts: &[usize]) -> Option<usize> {
        let mut source = 0;
        for (digit, &amount) in self.digits.iter().zip(amounts) {
            let after = digit.to.map_or(digit.wanted, |place| entry / place % digit.modulus);
            match digit.from {
                Some(place) => source += digit.before(after, amount) * place,
                None if after == amount => {}
                None => return None,
            }
        }
        Some(source)
    }

    /// Lowers every entry of `grown` that the amounts lead to, to its source in `base` plus `cost`.
    pub fn lower<C: Cost>(
        &self,
        base: &[C],
        grown: &mut [C],
        amounts: &[usize],
        cost: C,
        shifts: &mut Shifts,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        meter.tick(4)?;
        let Some((run, (from, to))) = self.list_shifts(amounts, shifts) else { return Ok(()) };
        for &(outer_from, outer_to) in &shifts.outer {
            meter.tick(shifts.inner.len() * (1 + run / 8) / 8)?;
            let (base, grown) = (&base[from + outer_from..], &mut grown[to + outer_to..]);
            if run == 1 {
                for &(from, to) in &shifts.inner {
                    grown[to] = grown[to].min(base[from].saturating_add(&cost));
                }
                continue;
            }
            for &(from, to) in &shifts.inner {
                for (entry, source) in grown[to..to + run].iter_mut().zip(&base[from..from + run]) {
                    *entry = (*entry).min(source.saturating_add(&cost));
                }
            }
        }
        Ok(())
    }

    /// Fills `shifts`, and returns the length of the runs of entries that stay side by side, and the
    /// offsets from the digits that close and open. `None` if the amounts leave a clock wrong for good.
    fn list_shifts(&self, amounts: &[usize], shifts: &mut Shifts) -> Option<(usize, (usize, usize))> {
        for list in [&mut shifts.inner, &mut shifts.outer] {
            list.clear();
            list.push((0, 0));
        }
        let mut run = 1;
        let mut offsets = (0, 0);
        for (digit, &amount) in self.digits.iter().zip(amounts) {
            match (digit.from, digit.to) {
                (Some(from), Some(to)) if amount == 0 && from == run && to == run => run *= digit.modulus,
                (Some(from), Some(to)) => {
                    let list = if shifts.inner.len() < INNER_OFFSETS { &mut shifts.inner } else { &mut shifts.outer };
                    let count = list.len();
                    let mut after = amount;
                    for before in 1..digit.modulus {
                        after = if after + 1 == digit.modulus { 0 } else { after + 1 };
                        for index in 0..count {
                            list.push((list[index].0 + before * from, list[index].1 + after * to));
                        }
                    }
                    list[..count].iter_mut().for_each(|pair| pair.1 += amount * to);
                }
                (Some(from), None) => offsets.0 += digit.before(digit.wanted, amount) * from,
                (None, Some(to)) => offsets.1 += amount * to,
                (None, None) if amount == digit.wanted => {}
                (None, None) => return None,
            }
        }
        Some((run, offsets))
    }
}

impl Digit {
    fn before(&self, after: usize, amount: usize) -> usize {
        if after >= amount { after - amount } else { after + self.modulus - amount }
    }
}
