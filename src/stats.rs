//! What the engines and their methods did for one start. Nothing is counted unless it is asked for.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::platform::Instant;

/// What one engine, or one of its methods, did for a start. The figures include those of its own methods.
///
/// Unlike an answer, they may differ from run to run and from release to release, and so may the methods.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    name: &'static str,
    work: u64,
    states: u64,
    time: Duration,
    memory: u64,
    /// The memory that it kept from one turn to the next.
    held: u64,
    methods: Vec<Stats>,
}

impl Stats {
    /// The name of the engine or method.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its work, in the unit that turns are measured in: about one visit to a small state.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// How many states, partial solutions or table entries it visited.
    pub fn states(&self) -> u64 {
        self.states
    }

    /// The time of all its turns.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// The most bytes that its tables took at once, apart from those kept from earlier starts.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// The methods that had a turn, in the order of their first.
    pub fn methods(&self) -> &[Stats] {
        &self.methods
    }
}

/// The bytes that tables have claimed.
#[derive(Debug, Default)]
pub(crate) struct MemoryGauge {
    pub used: AtomicU64,
    /// The most since the present turn began.
    pub peak: AtomicU64,
}

/// Running totals, whose growth during a turn is put down to whoever has that turn.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub work: AtomicU64,
    pub states: AtomicU64,
    /// The engines so far; or during a turn, the methods so far of whoever has it.
    records: Mutex<Vec<Stats>>,
}

/// A turn that is being measured, and the readings at its beginning.
pub(crate) struct Measurement {
    records: Vec<Stats>,
    index: usize,
    work: u64,
    states: u64,
    began: Instant,
    used: u64,
    peak: u64,
}

impl Tally {
    fn records(&self) -> MutexGuard<'_, Vec<Stats>> {
        self.records.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin(&self, name: &'static str, memory: &MemoryGauge) -> Measurement {
        let mut records = self.take();
        let index = records.iter().position(|record| record.name == name).unwrap_or(records.len());
        if index == records.len() {
            records.push(Stats { name, ..Stats::default() });
        }
        *self.records() = std::mem::take(&mut records[index].methods);
        let used = memory.used.load(Relaxed);
        Measurement {
            records,
            index,
            work: self.work.load(Relaxed),
            states: self.states.load(Relaxed),
            began: Instant::now(),
            used,
            peak: memory.peak.swap(used, Relaxed),
        }
    }

    pub fn end(&self, mut turn: Measurement, memory: &MemoryGauge) {
        let record = &mut turn.records[turn.index];
        record.work = record.work.saturating_add(self.work.load(Relaxed).wrapping_sub(turn.work));
        record.states = record.states.saturating_add(self.states.load(Relaxed).wrapping_sub(turn.states));
        record.time += turn.began.elapsed();
        let held_by_others = turn.used.saturating_sub(record.held);
        // The turn around this one needs its own peak back.
        let peak = memory.peak.fetch_max(turn.peak, Relaxed);
        record.memory = record.memory.max(peak.saturating_sub(held_by_others));
        record.held = memory.used.load(Relaxed).saturating_sub(held_by_others);
        record.methods = self.take();
        *self.records() = turn.records;
    }

    /// The records so far, which leaves none.
    pub fn take(&self) -> Vec<Stats> {
        std::mem::take(&mut self.records())
    }
}
