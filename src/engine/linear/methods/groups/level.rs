//! Tries every solution whose levels on the groups of one set add up to a given amount.

use multiversion::multiversion;

use super::list::List;
use super::partition::{PROBES, Set, Share};
use super::priced::Priced;
use crate::algebra::parity;
use crate::budget::{Meter, Reservation, Stop};
use crate::engine::linear::methods::walsh::Column;
use crate::engine::linear::portfolio::Incumbent;
use crate::sort;

/// About how many candidates make one task.
const TASK_SIZE: f64 = 1e5;

/// How far one search has got with one set.
pub(super) struct Progress<'a> {
    set: &'a Set,
    /// Every level below this one is done.
    pub level: usize,
    /// For each member and level, the shares of its values, sorted by their checks.
    shares: Vec<Vec<Vec<Share>>>,
    /// For each member and amount, the number of ways to spend it on the members from there on.
    ways: Vec<Vec<f64>>,
    memory: Reservation,
}

/// The work of a level.
pub(super) struct Estimate {
    pub listing: f64,
    /// For the candidates that the other groups' floors let through.
    pub pricing: f64,
}

impl<'a> Progress<'a> {
    pub fn new(set: &'a Set, memory: Reservation) -> Self {
        let count = set.members.len();
        Progress { set, level: 0, shares: vec![Vec::new(); count], ways: vec![Vec::new(); count], memory }
    }

    /// For the next level; `None` if the lists are too short for it.
    pub fn estimate(&mut self, priced: &Priced, ceiling: u64) -> Option<Estimate> {
        let Set { members, others, free, check_count } = self.set;
        let level = self.level;
        let list = |member: usize| &priced.lists[members[member].0];
        if (0..members.len()).any(|member| list(member).complete_levels <= level) {
            return None;
        }
        if self.ways[0].len() == level {
            for member in (0..members.len()).rev() {
                let count = |own: usize| list(member).values_at(own).len() as f64;
                let ways = match self.ways.get(member + 1) {
                    Some(later) => (0..=level)
                        .filter(|own| later[level - own] > 0.0)
                        .map(|own| count(own) * later[level - own])
                        .sum(),
                    None => count(level),
                };
                self.ways[member].push(ways);
            }
        }
        let values: usize = (0..members.len()).map(|member| list(member).values_at(level).len()).sum();
        let candidates = self.ways[0][level] * free.len() as f64 / (*check_count as f64).exp2();
        let slack = priced.slack(ceiling, level).unwrap_or(0);
        let passing = match others[..] {
            [first, second, ..] => share_within(&priced.lists[first], &priced.lists[second], slack),
            [only] => priced.lists[only].floor_shares.iter().take(slack.saturating_add(1)).sum(),
            [] => 1.0,
        };
        Some(Estimate {
            listing: 66.0 + level as f64 / 1.5 + 4.0 * values as f64 + candidates / 3.75,
            pricing: candidates * passing * priced.columns.len() as f64 / 15.0,
        })
    }

    /// Does the level that was last estimated.
    pub fn do_level(&mut self, priced: &Priced, incumbent: &Incumbent) -> Result<(), Stop> {
        let level = self.level;
        for ((group, bits), by_level) in self.set.members.iter().zip(&mut self.shares) {
            let values = priced.lists[*group].values_at(level);
            self.memory.grow(values.len() * size_of::<Share>())?;
            let mut shares: Vec<Share> = values.map(|value| share_of(value, bits)).collect();
            sort::by_key(&mut shares, |share| share.checks);
            by_level.push(shares);
        }
        let mut tasks = Vec::new();
        for (own, shares) in self.shares[0].iter().enumerate().filter(|(own, _)| self.ways[1][level - own] > 0.0) {
            let per_share = self.ways[1][level - own] * self.set.free.len() as f64;
            let chunks = shares.chunks((TASK_SIZE / per_share).ceil() as usize);
            tasks.extend(chunks.map(|chunk| (level - own, chunk)));
        }
        // Waking other threads takes longer than a small level does.
        let is_small = self.ways[0][level] * (self.set.free.len() as f64) < TASK_SIZE;
        let batches: Vec<_> = tasks.chunks(if is_small { usize::MAX } else { 1 }).collect();
        incumbent.run_tasks(batches.len(), |index, task| {
            let mut worker = Worker { progress: self, priced, incumbent, task, meter: incumbent.budget.meter() };
            for &(left, shares) in batches[index] {
                shares.iter().try_for_each(|&share| worker.descend(1, left, share))?;
            }
            Ok(())
        })?;
        self.level += 1;
        Ok(())
    }
}

/// The share of all pairs of floors that add up to at most `slack`.
fn share_within(first: &List, second: &List, slack: usize) -> f64 {
    let mut total = 0.0;
    let mut second_within: f64 = 0.0;
    let mut second_shares = second.floor_shares.iter().enumerate().peekable();
    for (level, share) in first.floor_shares.iter().enumerate().take(slack.saturating_add(1)).rev() {
        while let Some((_, added)) = second_shares.next_if(|&(other, _)| level + other <= slack) {
            second_within += added;
        }
        total += share * second_within;
    }
    total
}

fn share_of(mut value: u64, bits: &[Share]) -> Share {
    let mut sum = Share::default();
    while value != 0 {
        sum = sum ^ bits[value.trailing_zeros() as usize];
        value &= value - 1;
    }
    sum
}

struct Worker<'a> {
    progress: &'a Progress<'a>,
    priced: &'a Priced<'a>,
    incumbent: &'a Incumbent<'a>,
    task: usize,
    meter: Meter<'a>,
}

impl Worker<'_> {
    /// Spends `left` on the members from `member` on, in every way. `sum` is that of the earlier ones.
    fn descend(&mut self, member: usize, left: usize, sum: Share) -> Result<(), Stop> {
        let Progress { set, shares, ways, .. } = self.progress;
        let Some(later_ways) = ways.get(member + 1) else {
            let last = &shares[member][left];
            let first = last.partition_point(|share| share.checks < sum.checks);
            let end = last.partition_point(|share| share.checks <= sum.checks);
            return set.free.iter().try_for_each(|&free| self.scan(sum ^ free, &last[first..end]));
        };
        for own in (0..=left).filter(|own| later_ways[left - own] > 0.0) {
            for &share in &shares[member][own] {
                self.descend(member + 1, left - own, sum ^ share)?;
            }
        }
        Ok(())
    }

    /// Tries `head` with each of `tails`.
    fn scan(&mut self, head: Share, tails: &[Share]) -> Result<(), Stop> {
        self.meter.visit(tails.len());
        self.meter.tick(1 + tails.len() / 4)?;
        let Priced { lists, partition, columns, coset, .. } = self.priced;
        let others = &self.progress.set.others;
        let Some(slack) = self.priced.slack(self.incumbent.ceiling(self.task), self.progress.level) else {
            return Ok(());
        };
        let floors: [&[u8]; PROBES] =
            std::array::from_fn(|index| others.get(index).map_or(&[0][..], |&other| &lists[other].floors));
        for &tail in tails {
            let Share { combination, probes, .. } = head ^ tail;
            // The tables' lengths are powers of two.
            let probe = |index: usize| usize::from(floors[index][probes[index] as usize & (floors[index].len() - 1)]);
            let probed: usize = (0..PROBES).map(probe).sum();
            if probed > slack {
                continue;
            }
            let floor = |&other: &usize| usize::from(lists[other].floor(partition.groups[other].value(combination)));
            if probed + others.iter().skip(PROBES).map(floor).sum::<usize>() > slack {
                continue;
            }
            self.meter.tick(columns.len() / 8)?;
            if price(columns, combination) < self.incumbent.ceiling(self.task) {
                coset.offer(combination, self.incumbent, self.task)?;
            }
        }
        Ok(())
    }
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
fn price(columns: &[Column], combination: u64) -> u64 {
    let mut cost = 0;
    for column in columns {
        let presses = parity(column.generators, combination) ^ u64::from(column.is_pressed);
        cost += column.cost & presses.wrapping_neg();
    }
    cost
}
