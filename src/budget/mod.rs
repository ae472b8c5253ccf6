//! Limits on time, memory and work, and the count of work against them.

mod limits;
mod reservation;
mod stop;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::platform::Instant;
use crate::stats::{Stats, Tally};
use crate::tuning::OPTIONAL_METHODS;
use limits::Listener;
pub use limits::{Limits, Watch};
pub(crate) use reservation::Reservation;
pub(crate) use stop::Limit;
pub use stop::Stop;

/// An amount of work that never runs out.
pub(crate) const UNLIMITED: u64 = u64::MAX;

/// The limits of one task, and the work it has done, in the unit that [`crate::tuning`] defines.
#[derive(Debug)]
pub(crate) struct Budget {
    limits: Limits,
    allowance: Option<u64>,
    spent: AtomicU64,
    /// A bit for each of the [`OPTIONAL_METHODS`].
    switched_off: u64,
    tally: Option<Arc<Tally>>,
}

impl Budget {
    pub fn new(limits: &Limits) -> Self {
        Budget { limits: limits.clone(), allowance: None, spent: AtomicU64::new(0), switched_off: 0, tally: None }
    }

    pub fn set_limits(&mut self, limits: &Limits) {
        self.limits = limits.clone();
    }

    /// Returns whether the method is one of the [`OPTIONAL_METHODS`].
    pub fn switch_off(&mut self, method: &str) -> bool {
        self.switched_off |= bit_of(method);
        bit_of(method) != 0
    }

    /// Whether a method may run.
    pub fn allows(&self, method: &str) -> bool {
        self.switched_off == 0 || self.switched_off & bit_of(method) == 0
    }

    pub fn set_keeps_stats(&mut self, keeps_stats: bool) {
        self.tally = keeps_stats.then(Arc::default);
    }

    pub fn keeps_stats(&self) -> bool {
        self.tally.is_some()
    }

    /// Runs `task`, and puts all that it does down to the engine or method of this name.
    pub fn measure<T>(&self, name: &'static str, task: impl FnOnce() -> T) -> T {
        let memory = &self.limits.watch.0.memory;
        let measuring = self.tally.as_ref().map(|tally| (tally, tally.begin(name, memory)));
        let result = task();
        if let Some((tally, turn)) = measuring {
            tally.end(turn, memory);
        }
        result
    }

    /// What was measured since the last call.
    pub fn take_stats(&self) -> Vec<Stats> {
        self.tally.as_ref().map_or(Vec::new(), |tally| tally.take())
    }

    /// Counts states for the statistics. Their work is charged apart.
    pub fn visit(&self, states: u64) {
        if let Some(tally) = &self.tally {
            tally.states.fetch_add(states, Relaxed);
        }
    }

    fn tally_work(&self, work: u64) {
        if let Some(tally) = &self.tally {
            tally.work.fetch_add(work, Relaxed);
        }
    }

    /// A budget under the same limits that also ends after `work`.
    pub fn allowing(&self, work: u64) -> Self {
        Budget { allowance: Some(work), ..self.without_allowance() }
    }

    /// A budget under the same limits alone, for work that serves more than the task at hand.
    pub fn without_allowance(&self) -> Self {
        Budget { switched_off: self.switched_off, tally: self.tally.clone(), ..Budget::new(&self.limits) }
    }

    /// Runs `task` on at most `work` of what this budget has left, and charges it for what was
    /// spent. After a [`Stop::Work`], [`Budget::is_spent`] tells whose allowance it was.
    pub fn take_turn<T>(&self, work: u64, task: impl FnOnce(&Budget) -> T) -> T {
        let turn = self.allowing(work.min(self.work_left()));
        let result = task(&turn);
        self.absorb(turn.spent());
        result
    }

    /// Charges for work that was done on budgets made from this one.
    pub fn absorb(&self, work: u64) {
        self.spent.fetch_add(work, Relaxed);
    }

    /// [`UNLIMITED`] without an allowance.
    pub fn work_left(&self) -> u64 {
        self.allowance.map_or(UNLIMITED, |allowance| allowance.saturating_sub(self.spent()))
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.limits.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub fn is_spent(&self) -> bool {
        self.work_left() == 0
    }

    /// What further reservations may still claim.
    pub fn memory_left(&self) -> u64 {
        self.limits.memory.saturating_sub(self.limits.watch.0.memory.used.load(Relaxed))
    }

    /// Meters count exactly only on one thread, so a task with an allowance must stay on one, unless
    /// it charges a round of work as a whole and in advance.
    pub fn may_use_threads(&self) -> bool {
        self.allowance.is_none()
    }

    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    /// Fails once the deadline has passed or the run was interrupted.
    pub fn check(&self) -> Result<(), Stop> {
        if self.limits.watch.is_interrupted() {
            Err(Stop::Interrupted)
        } else if self.limits.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    pub fn spend(&self, work: u64) -> Result<(), Stop> {
        self.tally_work(work);
        self.check()?;
        match self.allowance {
            Some(allowance) if self.spent.fetch_add(work, Relaxed).saturating_add(work) > allowance => Err(Stop::Work),
            _ => Ok(()),
        }
    }

    pub fn meter(&self) -> Meter<'_> {
        Meter { budget: self, pending: 0, states: 0 }
    }

    /// Claims memory before it is allocated.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Stop> {
        let mut reservation = self.empty_reservation();
        reservation.grow(bytes)?;
        Ok(reservation)
    }

    /// Runs `work` on up to `task_count` tasks at once. If memory ran short, they may only have
    /// crowded one another out, so it runs again as one. The result then doesn't depend on threads.
    pub fn sharing_memory<T>(&self, task_count: usize, work: impl Fn(usize) -> T) -> T {
        let shortages = || self.limits.watch.0.shortages.load(Relaxed);
        let before = shortages();
        let result = work(task_count);
        if task_count > 1 && shortages() > before { work(1) } else { result }
    }

    pub fn empty_reservation(&self) -> Reservation {
        Reservation::empty(&self.limits)
    }

    /// Has later reports count a solution of this cost, whichever search they come from.
    pub fn set_known_cost(&self, cost: Option<u64>) {
        self.limits.watch.0.known.store(cost.map_or(0, |cost| cost.saturating_add(1)), Relaxed);
    }

    pub fn report(&self, best: Option<u64>, lower_bound: u64) {
        let shared = &self.limits.watch.0;
        let best = best.into_iter().chain(shared.known.load(Relaxed).checked_sub(1)).min();
        shared.best.store(best.map_or(0, |cost| cost.saturating_add(1)), Relaxed);
        shared.lower_bound.store(lower_bound, Relaxed);
        if let Some(Listener(listener)) = shared.listener.get() {
            listener(best, lower_bound);
        }
    }
}

fn bit_of(method: &str) -> u64 {
    OPTIONAL_METHODS.iter().position(|&name| name == method).map_or(0, |index| 1 << index)
}

/// Counts one thread's work, and consults the budget only now and then.
pub(crate) struct Meter<'a> {
    budget: &'a Budget,
    pending: u64,
    states: u64,
}

impl Meter<'_> {
    const INTERVAL: u64 = 1 << 13;

    /// As [`Budget::visit`], for inner loops.
    #[inline]
    pub fn visit(&mut self, states: usize) {
        self.states += states as u64;
    }

    #[inline]
    pub fn tick(&mut self, work: usize) -> Result<(), Stop> {
        self.pending += work as u64;
        if self.pending < Self::INTERVAL {
            return Ok(());
        }
        self.budget.spend(std::mem::take(&mut self.pending))
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.budget.tally_work(self.pending);
        self.budget.visit(self.states);
        if self.budget.allowance.is_some() {
            self.budget.spent.fetch_add(self.pending, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_comes_back_when_a_reservation_is_dropped() {
        let budget = Budget::new(&Limits::default().memory(100));
        let held = budget.reserve(60);
        assert_eq!(budget.allowing(1).reserve(60).err(), Some(Stop::Memory));
        drop(held);
        assert!(budget.reserve(100).is_ok());
    }

    #[test]
    fn an_allowance_counts_the_work_of_dropped_meters() {
        let budget = Budget::new(&Limits::default()).allowing(10);
        assert_eq!(budget.meter().tick(8), Ok(()));
        assert_eq!(budget.spend(3), Err(Stop::Work));
    }
}
