//! For many switches on few clocks, at any modulus and under every rule: dynamic programming over
//! the effects that presses can have. Unlike the table over open clocks it counts only the effects
//! that can occur, so it wins where clocks are many or large but move together.
//!
//! Why it is right: nothing is pruned. Two lists of counts have the same effect just when they
//! differ by a quiet pattern. Table `j` holds the least cost of every effect with the switches from
//! `j` on, and follows from table `j + 1` by trying every count of switch `j`.

use crate::algebra::Quotient;
use crate::budget::{Meter, Stop};
use crate::engine::linear::portfolio::{Account, Incumbent, Method};
use crate::engine::linear::system::Block;
use crate::model::{Rule, Turn};

const IMPOSSIBLE: u64 = u64::MAX;
/// In all tables together.
const MOST_ENTRIES: f64 = (1 << 27) as f64;

fn work(block: &Block) -> Option<f64> {
    let effects = Quotient::size_of(&block.group);
    let switches = block.rules.len() as f64;
    let of_switch = |rule: &Rule| {
        let choices = rule.choice_count() as f64;
        effects * (40.0 + if rule.is_capped() { choices } else { 0.0 }) + 40.0 * choices
    };
    (effects * switches <= MOST_ENTRIES)
        .then(|| (switches.powi(3) / 8.0 + block.rules.iter().map(of_switch).sum::<f64>()) / 15.0)
}

/// It does all its work in one turn.
pub(super) struct Trellis<'a> {
    block: &'a Block,
    offset: &'a [u64],
    work: f64,
}

impl<'a> Trellis<'a> {
    pub fn new(block: &'a Block, offset: &'a [u64]) -> Option<Self> {
        Some(Trellis { block, offset, work: work(block)? })
    }
}

impl Method for Trellis<'_> {
    fn name(&self) -> &'static str {
        "trellis"
    }

    fn work_left(&mut self, _: &Incumbent) -> f64 {
        self.work
    }

    fn take_turn(&mut self, account: &mut Account, incumbent: &Incumbent) -> Result<(), Stop> {
        if account.granted as f64 >= self.work {
            search(self.block, self.offset, incumbent)?;
            incumbent.raise(u64::MAX);
        }
        Ok(())
    }
}

fn search(block: &Block, offset: &[u64], incumbent: &Incumbent) -> Result<(), Stop> {
    let rules = &block.rules;
    let size = Quotient::size_of(&block.group) as usize;
    let mut meter = incumbent.budget.meter();
    let _memory = incumbent.budget.reserve(8 * (size * (rules.len() + 5) + rules.len() * rules.len()))?;
    let quotient = Quotient::new(&block.group, &mut meter)?;
    let mut tables = vec![vec![IMPOSSIBLE; size]];
    tables[0][0] = 0;
    for (done, (column, rule)) in rules.iter().enumerate().rev().enumerate() {
        tables.push(with_switch(&tables[done], &quotient, column, rule, &mut meter)?);
    }
    tables.reverse();

    // Counts are tried in rising order, and only where the tables promise a cheapest solution. So
    // the first few solutions that are met are the first few in order.
    let mut wanted = quotient.class(0);
    offset.iter().enumerate().for_each(|(column, &residue)| quotient.add(&mut wanted, column, residue));
    let counts = |rule: &Rule| {
        let most = rule.most_presses() as i64;
        most + 1 - rule.choice_count() as i64..=most
    };
    let mut residues = vec![0; rules.len()];
    let mut left = incumbent.listed.unwrap_or(1);
    let mut open = vec![(wanted, counts(&rules[0]))];
    while let Some(column) = open.len().checked_sub(1).filter(|_| left > 0) {
        let rule = &rules[column];
        let (wanted, untried) = &mut open[column];
        let least = tables[column][quotient.number(wanted)];
        let Some(count) = untried.next().filter(|_| least != IMPOSSIBLE) else {
            open.pop();
            continue;
        };
        meter.tick(8)?;
        let mut rest = wanted.clone();
        quotient.add(&mut rest, column, rule.residue(-count));
        residues[column] = rule.residue(count);
        let cost_of_rest = tables[column + 1][quotient.number(&rest)];
        if rule.price(residues[column]).map(|price| price.saturating_add(cost_of_rest)) != Some(least) {
            continue;
        }
        match rules.get(column + 1) {
            Some(next) => open.push((rest, counts(next))),
            None => {
                incumbent.offer(&residues, 1)?;
                left -= 1;
            }
        }
    }
    Ok(())
}

/// Presses of one switch lead round cycles of effects, so each cycle is worked out alone.
fn with_switch(
    without: &[u64],
    quotient: &Quotient,
    column: usize,
    rule: &Rule,
    meter: &mut Meter,
) -> Result<Vec<u64>, Stop> {
    let mut table = without.to_vec();
    let mut is_done = vec![false; without.len()];
    let mut cycle = Vec::new();
    for first in 0..without.len() {
        if is_done[first] {
            continue;
        }
        let mut class = quotient.class(first);
        let mut number = first;
        cycle.clear();
        while !std::mem::replace(&mut is_done[number], true) {
            meter.tick(4)?;
            cycle.push(number);
            quotient.add(&mut class, column, 1);
            number = quotient.number(&class);
        }
        press_along(&cycle, rule, without, &mut table, meter)?;
        if rule.turn == Turn::Both {
            cycle.reverse();
            press_along(&cycle, rule, without, &mut table, meter)?;
        }
    }
    Ok(table)
}

fn press_along(
    cycle: &[usize],
    rule: &Rule,
    without: &[u64],
    table: &mut [u64],
    meter: &mut Meter,
) -> Result<(), Stop> {
    let mut lower = |effect: usize, cost: u64| {
        table[effect] = table[effect].min(cost);
        table[effect]
    };
    if rule.turn == Turn::Any {
        let least = cycle.iter().map(|&effect| without[effect]).fold(IMPOSSIBLE, u64::min);
        for &effect in cycle {
            lower(effect, least.saturating_add(rule.cost));
        }
    } else if rule.is_capped() {
        for presses in 1..=rule.most_presses().min(cycle.len() as u64) {
            meter.tick(cycle.len())?;
            for (&from, &to) in cycle.iter().zip(cycle[presses as usize..].iter().chain(cycle)) {
                lower(to, without[from].saturating_add(presses * rule.cost));
            }
        }
    } else {
        // A cheapest run of presses is shorter than the cycle, so two laps hold every one.
        let mut before = IMPOSSIBLE;
        for _ in 0..2 {
            for &effect in cycle {
                before = lower(effect, before.saturating_add(rule.cost));
            }
        }
    }
    Ok(())
}
