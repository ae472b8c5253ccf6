//! For few quiet patterns over many switches of period 2: the cost of every solution, by
//! Walsh–Hadamard transforms. Nothing is pruned.
//!
//! This is maximum-likelihood decoding by the fast Hadamard transform: Y. Be'ery and J. Snyders, "Optimal
//! soft decision block decoders based on fast Hadamard transform", IEEE Transactions on Information Theory
//! 32(3), 355–364, 1986.

mod transform;

use std::ops::Range;

use crate::algebra::{Generator, add_multiple};
use crate::budget::Stop;
use crate::engine::linear::portfolio::{Account, Incumbent, Method};
use crate::engine::linear::system::Block;
pub(super) use transform::{Column, Transform};

const MAX_GENERATORS: usize = 62;

/// Whether a [`Transform`] can price the block's switches.
pub(super) fn is_binary(block: &Block) -> bool {
    let total: u64 = block.rules.iter().map(|rule| rule.max_cost()).sum();
    total <= i32::MAX as u64 && block.rules.iter().all(|rule| rule.period == 2 && !rule.is_capped())
}

/// The solutions that are `offset` plus a combination of at most 64 generators.
#[derive(Clone, Copy)]
pub(super) struct Coset<'a> {
    pub block: &'a Block,
    pub generators: &'a [Generator],
    pub offset: &'a [u64],
}

impl Coset<'_> {
    pub fn columns(self) -> Vec<Column> {
        let switches = self.block.rules.iter().zip(self.offset);
        let mut columns: Vec<Column> =
            switches.map(|(rule, &count)| Column { generators: 0, cost: rule.cost, is_pressed: count == 1 }).collect();
        for (bit, generator) in self.generators.iter().enumerate() {
            for (column, value) in columns.iter_mut().zip(&generator.values) {
                column.generators |= value << bit;
            }
        }
        columns
    }

    pub fn transform(self) -> Transform {
        Transform::new(self.columns().into_iter(), self.generators.len())
    }

    pub fn offer(self, combination: u64, incumbent: &Incumbent, task: usize) -> Result<(), Stop> {
        let mut residues = self.offset.to_vec();
        for (bit, generator) in self.generators.iter().enumerate() {
            add_multiple(&mut residues, &generator.values, combination >> bit & 1, &self.block.group.moduli);
        }
        incumbent.budget.spend(residues.len() as u64)?;
        incumbent.offer(&residues, task)
    }

    /// Offers what is cheap enough in some `tables` of this coset's `transform`, on all cores.
    pub fn search(self, transform: &Transform, tables: Range<u64>, incumbent: &Incumbent) -> Result<(), Stop> {
        let count = tables.end - tables.start;
        let per_task = (count >> 24).max(128);
        incumbent.run_tasks(count.div_ceil(per_task) as usize, |index, task| {
            let first = tables.start + index as u64 * per_task;
            let own = first..tables.end.min(first + per_task);
            let offer = |combination, _| self.offer(combination, incumbent, task);
            transform.scan(own, &mut incumbent.budget.meter(), || incumbent.ceiling(task), offer)
        })
    }
}

/// Each turn does as many tables of the transform as it can afford.
pub(super) struct Walsh<'a> {
    coset: Coset<'a>,
    transform: Option<Transform>,
    tables_left: Range<u64>,
    setup_work: f64,
    work_per_table: f64,
}

impl<'a> Walsh<'a> {
    pub fn new(block: &'a Block, offset: &'a [u64]) -> Option<Self> {
        let generators = &block.group.generators;
        (generators.len() <= MAX_GENERATORS && is_binary(block)).then(|| Walsh {
            coset: Coset { block, generators, offset },
            transform: None,
            tables_left: 0..Transform::table_count(generators.len()),
            setup_work: Transform::setup_work(offset.len(), generators.len()),
            work_per_table: Transform::work_per_table(offset.len(), generators.len()),
        })
    }
}

impl Method for Walsh<'_> {
    fn name(&self) -> &'static str {
        "walsh"
    }

    fn work_left(&mut self, _: &Incumbent) -> f64 {
        self.setup_work + (self.tables_left.end - self.tables_left.start) as f64 * self.work_per_table
    }

    fn take_turn(&mut self, account: &mut Account, incumbent: &Incumbent) -> Result<(), Stop> {
        let affordable = ((account.left() as f64 - self.setup_work) / self.work_per_table) as u64;
        let count = affordable.min(self.tables_left.end - self.tables_left.start);
        if count == 0 {
            return Ok(());
        }
        account.charge((count as f64 * self.work_per_table) as u64);
        let first = self.tables_left.start;
        self.tables_left.start += count;
        let transform = self.transform.get_or_insert_with(|| self.coset.transform());
        self.coset.search(transform, first..first + count, incumbent)?;
        if self.tables_left.is_empty() {
            incumbent.raise(u64::MAX);
        }
        Ok(())
    }
}
