//! The best solution so far and the lower bound, shared by the threads of a search.
//!
//! Work is cut into numbered tasks, and between equally cheap solutions the earliest task wins. A
//! task keeps looking for ties with any later one, so the winner doesn't depend on timing.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::budget::{Budget, Reservation, Stop};
use crate::model::Rule;
use crate::platform::threads;

/// What a search of one block came to.
#[derive(Default)]
pub(crate) struct Found {
    /// As residues.
    pub best: Option<Vec<u64>>,
    pub lower_bound: u64,
    /// When listing: the first few of the best cost, as counts.
    pub cheapest: BTreeSet<Vec<i64>>,
    memory: Option<Reservation>,
}

pub(crate) struct Incumbent<'a> {
    pub rules: &'a [Rule],
    pub budget: &'a Budget,
    pub listed: Option<usize>,
    elsewhere: (Option<u64>, u64),
    found: Mutex<Found>,
    /// `u64::MAX` while there is none.
    cost: AtomicU64,
    task: AtomicUsize,
    /// No solution that has not been offered yet costs less.
    lower_bound: AtomicU64,
}

impl<'a> Incumbent<'a> {
    /// `elsewhere` is the best cost and the lower bound of all other switches, for progress reports.
    pub fn new(rules: &'a [Rule], listed: Option<usize>, elsewhere: (Option<u64>, u64), budget: &'a Budget) -> Self {
        Incumbent {
            rules,
            budget,
            listed,
            elsewhere,
            found: Mutex::default(),
            cost: AtomicU64::new(u64::MAX),
            task: AtomicUsize::new(0),
            lower_bound: AtomicU64::new(0),
        }
    }

    fn found(&self) -> MutexGuard<'_, Found> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn best(&self) -> Option<Vec<u64>> {
        self.found().best.clone()
    }

    /// `task` need only look for solutions that cost less than this.
    #[inline]
    pub fn ceiling(&self, task: usize) -> u64 {
        // Read in the opposite order to the writes, so that a torn pair errs on the high side.
        let cost = self.cost.load(SeqCst);
        cost.saturating_add(u64::from(self.listed.is_some() || task < self.task.load(SeqCst)))
    }

    pub fn lower_bound(&self) -> u64 {
        self.lower_bound.load(SeqCst)
    }

    /// Whether nothing is left for `task` to find.
    #[inline]
    pub fn is_futile(&self, task: usize) -> bool {
        self.ceiling(task) <= self.lower_bound()
    }

    pub fn is_settled(&self) -> bool {
        self.is_futile(usize::MAX)
    }

    /// Keeps a solution, given as residues, if the caps allow it and it is the best so far.
    pub fn offer(&self, residues: &[u64], task: usize) -> Result<(), Stop> {
        let prices = self.rules.iter().zip(residues).map(|(rule, &residue)| rule.price(residue));
        let Some(cost) = prices.sum::<Option<u64>>() else { return Ok(()) };
        let mut found = self.found();
        let standing = (self.cost.load(SeqCst), self.task.load(SeqCst));
        if cost < standing.0 {
            found.cheapest.clear();
        }
        if (cost, task) < standing {
            found.best = Some(residues.to_vec());
            self.task.store(task, SeqCst);
            self.cost.store(cost, SeqCst);
        }
        if let Some(most) = self.listed.filter(|_| cost <= standing.0) {
            let bytes = (found.cheapest.len() + 1) * (64 + size_of_val(residues));
            found.memory.get_or_insert_with(|| self.budget.empty_reservation()).cover(bytes)?;
            found
                .cheapest
                .insert(self.rules.iter().zip(residues).map(|(rule, &residue)| rule.count(residue)).collect());
            if found.cheapest.len() > most {
                found.cheapest.pop_last();
            }
        }
        Ok(())
    }

    /// Notes that every solution cheaper than `bound` has been offered.
    pub fn raise(&self, bound: u64) {
        self.lower_bound.fetch_max(bound, SeqCst);
        self.report();
    }

    pub fn report(&self) {
        let cost = self.cost.load(SeqCst);
        let best = self.elsewhere.0.filter(|_| cost < u64::MAX).map(|rest| rest + cost);
        self.budget.report(best, self.elsewhere.1.saturating_add(self.lower_bound().min(cost)));
    }

    /// Starts the numbering of tasks afresh, from 1.
    pub fn begin_round(&self) {
        self.task.store(0, SeqCst);
    }

    /// Runs a round of `count` tasks. `run` gets a task's index from 0, and the number under which
    /// it offers solutions.
    pub fn run_tasks(&self, count: usize, run: impl Fn(usize, usize) -> Result<(), Stop> + Sync) -> Result<(), Stop> {
        self.begin_round();
        // Tasks are taken in order, so that one that settles the matter spares all later ones.
        let next = AtomicUsize::new(0);
        let work = |_| loop {
            let index = next.fetch_add(1, SeqCst);
            if index >= count || self.is_futile(index + 1) {
                return Ok(());
            }
            run(index, index + 1).inspect_err(|_| next.store(count, SeqCst))?;
            self.report();
        };
        let workers = if self.budget.may_use_threads() { threads::count().min(count) } else { 1 };
        threads::map(true, 0..workers, work).into_iter().collect()
    }

    pub fn finish(self, ended: Result<(), Stop>) -> (Found, Result<(), Stop>) {
        let cost = self.cost.load(SeqCst);
        let ended = if self.is_settled() { Ok(()) } else { ended };
        let lower_bound = if ended.is_ok() { cost } else { self.lower_bound().min(cost) };
        let found = self.found.into_inner().unwrap_or_else(PoisonError::into_inner);
        (Found { lower_bound: lower_bound.min(i64::MAX as u64), ..found }, ended)
    }
}
