//! The cheapest solutions in order, by asking the integer program for ones whose first counts are given.

use std::ops::RangeInclusive;

use super::model::{Model, best_cost, offer};
use crate::algebra::program::ProgramSearch;
use crate::budget::Stop;
use crate::engine::linear::portfolio::Incumbent;

/// The incumbent's cost must be the least.
pub(crate) struct Lister<'a> {
    pub model: &'a Model,
    pub incumbent: &'a Incumbent<'a>,
    /// It is 0 only after a [`Stop::Work`] for want of it.
    pub work_left: u64,
}

impl Lister<'_> {
    /// Offers the first `most`, given any one.
    pub fn list(&mut self, mut counts: Vec<i64>, most: usize) -> Result<(), Stop> {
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
            offer(&counts, self.incumbent)?;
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
        if next.is_empty() {
            return Ok(None);
        }
        let Some(cost) = best_cost(self.incumbent) else { return Ok(None) };
        // A search counts only its steps, but copying and presolving alone answer most questions.
        let setting_up = self.model.program.size() as u64;
        self.work_left = self.work_left.saturating_sub(setting_up);
        if self.work_left == 0 {
            return Err(Stop::Work);
        }
        self.incumbent.budget.spend(setting_up)?;
        let mut program = self.model.program.clone();
        for (presses, range) in self.model.presses.iter().zip(first.iter().map(|&count| count..=count).chain([next])) {
            program.row(presses.iter().copied(), range);
        }
        let mut search = ProgramSearch::new(program);
        search.lower_ceiling(i128::from(cost) + 1);
        if !search.run_until(self.work_left, self.incumbent.budget)? {
            self.work_left = 0;
            return Err(Stop::Work);
        }
        self.work_left = self.work_left.saturating_sub(search.spent()).max(1);
        Ok(search.best().map(|point| self.model.counts(&point.values)[..self.incumbent.rules.len()].to_vec()))
    }
}
