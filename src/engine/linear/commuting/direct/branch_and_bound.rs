//! The congruences as an integer program, A·x − m·k = b, for large moduli, prices and caps.

use std::ops::RangeInclusive;

use super::super::minimise::Incumbent;
use super::super::portfolio::Method;
use super::Task;
use super::congruences::{Column, Congruences};
use crate::algebra::program::{Program, Search};
use crate::budget::Stop;
use crate::model::Turn;

/// About the nanoseconds in a unit of a search's work.
const UNIT: f64 = 10.0;
/// A switch that turns by any amount gets a variable for each amount, up to this period.
const MOST_AMOUNTS: u64 = 12;

pub(super) struct BranchAndBound<'a> {
    task: Task<'a>,
    begun: Option<(Model, Search)>,
}

impl<'a> BranchAndBound<'a> {
    pub fn new(task: Task<'a>) -> Self {
        BranchAndBound { task, begun: None }
    }
}

impl Method for BranchAndBound<'_> {
    fn work_left(&mut self, _: &Incumbent) -> f64 {
        f64::INFINITY
    }

    fn is_promising(&self, incumbent: &Incumbent) -> bool {
        // Where the relaxation says little, as on random wirings, branching is hopeless.
        self.begun.as_ref().is_some_and(|(_, search)| 3 * search.lower_bound() >= 2 * i128::from(incumbent.ceiling(0)))
    }

    fn take_turn(&mut self, work: f64, incumbent: &Incumbent) -> Result<(), Stop> {
        if work < 5e4 + 300.0 * self.task.wire_count as f64 {
            return Ok(());
        }
        let (model, search) = self.begun.get_or_insert_with(|| {
            let model = Model::new(self.task.congruences(), self.task.offset);
            let search = Search::new(model.program.clone());
            (model, search)
        });
        search.lower_ceiling(best_cost(incumbent).map_or(i128::MAX, i128::from));
        let ended = search.run_until((work / UNIT) as u64, incumbent.budget);
        if let Some(best) = search.best() {
            model.offer(&model.counts(&best.values), incumbent)?;
        }
        incumbent.raise(search.lower_bound().clamp(0, u64::MAX.into()) as u64);
        if !ended? {
            return Ok(());
        }
        if let (Some(most), Some(best)) = (incumbent.listed, incumbent.best()) {
            let best = incumbent.rules.iter().zip(best).map(|(rule, residue)| rule.count(residue)).collect();
            // Listing starts afresh in each turn, which at most doubles its work.
            let mut lister = Lister { model, incumbent, work_left: (work / UNIT) as u64 };
            match lister.list(best, most) {
                Err(Stop::Work) if lister.work_left == 0 => return Ok(()),
                listed => listed?,
            }
        }
        incumbent.raise(u64::MAX);
        Ok(())
    }
}

fn best_cost(incumbent: &Incumbent) -> Option<u64> {
    let ceiling = incumbent.ceiling(usize::MAX);
    (ceiling < u64::MAX).then(|| ceiling - u64::from(incumbent.listed.is_some()))
}

struct Model {
    program: Program,
    /// Each switch's count, as variables with the presses that each stands for.
    presses: Vec<Vec<(usize, i64)>>,
}

impl Model {
    fn new(congruences: &Congruences, offset: &[u64]) -> Self {
        let mut program = Program::default();
        let mut rows = vec![Vec::new(); congruences.moduli.len()];
        let mut presses = Vec::new();
        for column in &congruences.columns {
            let variables = add_variables(&mut program, column, congruences.order(column));
            for &(clock, step) in &column.wires {
                let modulus = i64::from(congruences.moduli[clock]);
                let shortest = |amount: i64| {
                    let ahead = (amount * i64::from(step)).rem_euclid(modulus);
                    if 2 * ahead > modulus { ahead - modulus } else { ahead }
                };
                rows[clock].extend(variables.iter().map(|&(variable, amount)| (variable, shortest(amount))));
            }
            presses.push(variables);
        }
        presses.truncate(congruences.switch_count);
        for ((terms, &modulus), wanted) in rows.into_iter().zip(&congruences.moduli).zip(congruences.effect(offset)) {
            program.congruence(terms, wanted.into(), modulus.into());
        }
        Model { program, presses }
    }

    fn counts(&self, values: &[i64]) -> Vec<i64> {
        let count =
            |presses: &Vec<(usize, i64)>| presses.iter().map(|&(variable, amount)| amount * values[variable]).sum();
        self.presses.iter().map(count).collect()
    }

    fn offer(&self, counts: &[i64], incumbent: &Incumbent) -> Result<(), Stop> {
        let residues: Vec<u64> = incumbent.rules.iter().zip(counts).map(|(rule, &count)| rule.residue(count)).collect();
        incumbent.offer(&residues, 1)
    }
}

/// Variables for a column's count, each with the presses that it stands for. Some values spell a
/// count in a roundabout way, as with presses in both directions, but those never cost the least.
fn add_variables(program: &mut Program, column: &Column, order: u64) -> Vec<(usize, i64)> {
    let rule = &column.rule;
    let cost = rule.cost as i64;
    let ahead = rule.most_presses() as i64;
    let back = rule.choice_count() as i64 - 1 - ahead;
    // A longer run of paid presses than these has a shorter one with the same effect.
    let (once_round, half_round) = (order as i64 - 1, order as i64 / 2);
    match rule.turn {
        Turn::Forward => vec![(program.variable(0..=ahead.min(once_round), cost), 1)],
        Turn::Both => vec![
            (program.variable(0..=ahead.min(half_round), cost), 1),
            (program.variable(0..=back.min(half_round), cost), -1),
        ],
        Turn::Any if rule.period <= MOST_AMOUNTS => {
            let amounts = (-back..=ahead).filter(|&amount| amount != 0);
            amounts.map(|amount| (program.variable(0..=1, cost), amount)).collect()
        }
        Turn::Any => {
            let count = program.variable(-back..=ahead, 0);
            let is_used = program.variable(0..=1, cost);
            program.row([(count, 1), (is_used, -ahead)], i64::MIN..=0);
            program.row([(count, 1), (is_used, back)], 0..=i64::MAX);
            vec![(count, 1)]
        }
    }
}

/// Lists the cheapest solutions in order, by asking for ones whose first counts are given.
struct Lister<'a> {
    model: &'a Model,
    incumbent: &'a Incumbent<'a>,
    work_left: u64,
}

impl Lister<'_> {
    /// Offers the first `most`, given any one.
    fn list(&mut self, mut counts: Vec<i64>, most: usize) -> Result<(), Stop> {
        let lowest = |switch: usize| {
            let rule = &self.incumbent.rules[switch];
            (rule.most_presses() + 1) as i64 - rule.choice_count() as i64
        };
        let lowest: Vec<i64> = (0..counts.len()).map(lowest).collect();
        let mut settled = 0;
        for listed in 1.. {
            for (switch, &low) in lowest.iter().enumerate().skip(settled) {
                counts = self.lower(counts, switch, low)?;
            }
            self.model.offer(&counts, self.incumbent)?;
            if listed >= most {
                break;
            }
            let Some((switch, next)) = self.raise_last(&counts)? else { break };
            counts = self.lower(next, switch, counts[switch] + 1)?;
            settled = switch + 1;
        }
        Ok(())
    }

    /// A cheapest solution that begins as `counts` does for as long as possible, and then has a
    /// higher count; and the switch where it does.
    fn raise_last(&mut self, counts: &[i64]) -> Result<Option<(usize, Vec<i64>)>, Stop> {
        for switch in (0..counts.len()).rev() {
            let highest = self.incumbent.rules[switch].most_presses() as i64;
            if let Some(next) = self.find(&counts[..switch], counts[switch] + 1..=highest)? {
                return Ok(Some((switch, next)));
            }
        }
        Ok(None)
    }

    /// Makes one count as low as it can be from `low` up, keeping the earlier ones.
    fn lower(&mut self, mut counts: Vec<i64>, switch: usize, mut low: i64) -> Result<Vec<i64>, Stop> {
        // Mostly it is the lowest already, so the first question asks for any lower one.
        let mut high = counts[switch] - 1;
        while low <= high {
            match self.find(&counts[..switch], low..=high)? {
                Some(lower) => counts = lower,
                None => low = high + 1,
            }
            high = (low + counts[switch] - 1).div_euclid(2);
        }
        Ok(counts)
    }

    /// A cheapest solution that begins with `first`, and whose next count is in `next`.
    fn find(&mut self, first: &[i64], next: RangeInclusive<i64>) -> Result<Option<Vec<i64>>, Stop> {
        let Some(cost) = best_cost(self.incumbent).filter(|_| !next.is_empty()) else { return Ok(None) };
        let mut program = self.model.program.clone();
        for (presses, range) in self.model.presses.iter().zip(first.iter().map(|&count| count..=count).chain([next])) {
            program.row(presses.iter().copied(), range);
        }
        let mut search = Search::new(program);
        search.lower_ceiling(i128::from(cost) + 1);
        if !search.run_until(self.work_left, self.incumbent.budget)? {
            self.work_left = 0;
            return Err(Stop::Work);
        }
        self.work_left = self.work_left.saturating_sub(search.spent()).max(1);
        Ok(search.best().map(|point| self.model.counts(&point.values)))
    }
}
