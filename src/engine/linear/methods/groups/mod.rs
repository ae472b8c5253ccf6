//! For many quiet patterns over switches of period 2 that fall into groups, each of which sees only
//! part of their rank. A Walsh transform prices all that can happen to one group. The cheapest of
//! those are then combined by rising cost, as Brouwer and Zimmermann do with single switches.
//!
//! Why the bound is right: a solution costs the sum of its costs on the groups. A few groups form an
//! information set, and level `w` of a set is all solutions that cost `w` units more than the least
//! on its groups. One that no finished level held is above the last finished level on every set,
//! and the sets are disjoint, so those amounts add to the sum of the groups' least costs.
//!
//! It joins two other methods, whose headers give the sources: `information_sets` and `walsh`.

mod level;
mod list;
mod partition;
mod priced;

use std::sync::OnceLock;

use num_integer::Integer;

use crate::budget::Stop;
use crate::engine::linear::methods::walsh::{Column, Coset, is_binary};
use crate::engine::linear::portfolio::{Account, Incumbent, Method, keep};
use crate::engine::linear::system::Block;
use crate::platform::threads;
use level::{Estimate, Progress};
use list::List;
use partition::Partition;
use priced::Priced;

/// With fewer, groups have nothing to save; with more, a combination doesn't fit a word.
const GENERATORS: std::ops::RangeInclusive<usize> = 8..=64;

/// `None` if the block has no such groups.
pub(crate) type KeptPartition = OnceLock<Option<Partition>>;

pub(super) struct Groups<'a> {
    coset: Coset<'a>,
    partition: &'a KeptPartition,
    stage: Stage<'a>,
}

enum Stage<'a> {
    Unexamined,
    Unsuited,
    Searching(Box<GroupSearch<'a>>),
}

impl<'a> Groups<'a> {
    pub fn new(block: &'a Block, partition: &'a KeptPartition, offset: &'a [u64]) -> Option<Self> {
        let coset = Coset { block, generators: &block.group.generators, offset };
        let applies = GENERATORS.contains(&coset.generators.len()) && is_binary(block);
        applies.then_some(Groups { coset, partition, stage: Stage::Unexamined })
    }

    fn examine(&self, incumbent: &Incumbent) -> Result<Stage<'a>, Stop> {
        let coset = self.coset;
        let columns = coset.columns();
        let partition = keep(self.partition, || Partition::new(coset.block, &columns, incumbent.budget))?;
        let Some(partition) = partition else { return Ok(Stage::Unsuited) };
        let unit = unit(&columns, partition.groups.len());
        let priced = Priced { coset, partition, columns, unit, lists: Vec::new(), least_cost: 0 };
        let progress = partition.sets.iter().map(|set| Progress::new(set, incumbent.budget.empty_reservation()));
        Ok(Stage::Searching(Box::new(GroupSearch { priced, progress: progress.collect(), extensions: 0 })))
    }
}

impl Method for Groups<'_> {
    fn name(&self) -> &'static str {
        "groups"
    }

    fn work_left(&mut self, incumbent: &Incumbent) -> f64 {
        match &mut self.stage {
            Stage::Unexamined => Partition::work(self.coset.block),
            Stage::Unsuited => f64::INFINITY,
            Stage::Searching(search) => search.work_left(incumbent),
        }
    }

    fn take_turn(&mut self, account: &mut Account, incumbent: &Incumbent) -> Result<(), Stop> {
        while !incumbent.is_settled() {
            match &mut self.stage {
                Stage::Unexamined if account.try_charge(Partition::work(self.coset.block) as u64) => {
                    self.stage = self.examine(incumbent)?;
                }
                Stage::Unexamined | Stage::Unsuited => break,
                Stage::Searching(search) => {
                    let (step, step_work) = search.next_step(incumbent);
                    if !account.try_charge(step_work as u64) {
                        break;
                    }
                    search.take(step, incumbent)?;
                }
            }
        }
        Ok(())
    }
}

/// The cost of one level: exact for plain prices, and else a small part of the spread of a group's costs.
fn unit(columns: &[Column], group_count: usize) -> u64 {
    let common = columns.iter().fold(0, |common, column| column.cost.gcd(&common));
    let variance = columns.iter().map(|column| column.cost * column.cost).sum::<u64>() / (4 * group_count as u64);
    common.max(variance.isqrt() / 24)
}

struct GroupSearch<'a> {
    priced: Priced<'a>,
    /// One for each set.
    progress: Vec<Progress<'a>>,
    /// How often the lists have been made.
    extensions: usize,
}

enum Step {
    ExtendLists,
    /// The next level of the set with this index.
    Level(usize),
}

impl GroupSearch<'_> {
    /// The step that raises the bound for the least work, and that work.
    fn next_step(&mut self, incumbent: &Incumbent) -> (Step, f64) {
        let Priced { partition, lists, .. } = &self.priced;
        let extending: f64 = partition.groups.iter().map(|group| List::work(group, self.extensions)).sum();
        if lists.is_empty() {
            return (Step::ExtendLists, extending);
        }
        let may_extend = lists.iter().any(|list| list.complete_levels < usize::MAX);
        let steps = self.progress.iter_mut().enumerate().map(|(index, progress)| {
            match progress.estimate(&self.priced, incumbent.ceiling(usize::MAX)) {
                // Longer lists raise the floors, so that fewer candidates need pricing.
                Some(Estimate { pricing, .. }) if may_extend && pricing > extending => (Step::ExtendLists, extending),
                Some(Estimate { listing, pricing }) => (Step::Level(index), listing + pricing),
                None => (Step::ExtendLists, extending),
            }
        });
        steps.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((Step::ExtendLists, f64::INFINITY))
    }

    fn take(&mut self, step: Step, incumbent: &Incumbent) -> Result<(), Stop> {
        match step {
            Step::ExtendLists => self.extend_lists(incumbent)?,
            Step::Level(index) => self.progress[index].do_level(&self.priced, incumbent)?,
        }
        incumbent.raise(self.priced.least_cost + self.priced.unit * self.levels_done() as u64);
        Ok(())
    }

    fn levels_done(&self) -> usize {
        self.progress.iter().map(|progress| progress.level).sum()
    }

    fn extend_lists(&mut self, incumbent: &Incumbent) -> Result<(), Stop> {
        let budget = incumbent.budget;
        self.priced.lists.clear();
        let Priced { partition: Partition { groups, .. }, columns, unit, .. } = &self.priced;
        let make_all = |task_count: usize| -> Result<Vec<List>, Stop> {
            let list = |group| List::new(group, columns, *unit, self.extensions, budget);
            threads::map(task_count > 1, groups.iter(), list).into_iter().collect()
        };
        let lists = budget.sharing_memory(if budget.may_use_threads() { groups.len() } else { 1 }, make_all)?;
        self.priced.least_cost = lists.iter().map(|list| list.least_cost).sum();
        self.priced.lists = lists;
        self.extensions += 1;
        Ok(())
    }

    /// Takes each level that is left to be like the next.
    fn work_left(&mut self, incumbent: &Incumbent) -> f64 {
        match self.next_step(incumbent) {
            (Step::ExtendLists, work) => work,
            (Step::Level(_), work) => {
                let levels_left = self.priced.slack(incumbent.ceiling(usize::MAX), self.levels_done()).unwrap_or(0);
                work * (1.0 + levels_left as f64)
            }
        }
    }
}
