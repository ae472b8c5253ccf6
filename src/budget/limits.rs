//! The limits that a caller sets, and its view of a run in progress.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::platform::Instant;
use crate::stats::MemoryGauge;

/// How long a run may take and how much memory its tables may use.
///
/// The default is no deadline and 4 GiB. Clones draw on one pool of memory and share one [`Watch`],
/// so an interrupt ends all work under them for good. Threads come from the current rayon pool.
#[derive(Clone, Debug)]
pub struct Limits {
    pub(super) deadline: Option<Instant>,
    pub(super) memory: u64,
    pub(super) watch: Watch,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { deadline: None, memory: 4 << 30, watch: Watch(Arc::default()) }
    }
}

impl Limits {
    /// Stops all work at `deadline`.
    #[must_use]
    pub fn deadline(mut self, deadline: Instant) -> Self {
        self.deadline = Some(deadline);
        self
    }

    /// Stops work whose tables would take more than `bytes`.
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = bytes;
        self
    }

    /// Has `listener` called with the best cost and the lower bound whenever a search reports them. It
    /// serves where no other thread can look at a [`Watch`]. Only the first listener counts.
    #[must_use]
    pub fn on_progress(self, listener: impl Fn(Option<u64>, u64) + Send + Sync + 'static) -> Self {
        self.watch.0.listener.get_or_init(|| Listener(Box::new(listener)));
        self
    }

    /// A handle through which another thread can follow or interrupt work under these limits.
    pub fn watch(&self) -> Watch {
        self.watch.clone()
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        self.memory
    }
}

pub(super) struct Listener(pub Box<dyn Fn(Option<u64>, u64) + Send + Sync>);

impl fmt::Debug for Listener {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Listener")
    }
}

/// Follows or interrupts a run from another thread.
#[derive(Clone, Debug)]
pub struct Watch(pub(super) Arc<Shared>);

#[derive(Debug, Default)]
pub(super) struct Shared {
    interrupted: AtomicBool,
    pub memory: MemoryGauge,
    /// How many claims on memory were refused.
    pub shortages: AtomicU64,
    /// The best cost plus one, so that zero means none.
    pub best: AtomicU64,
    /// The same for a solution that the engines don't know of.
    pub known: AtomicU64,
    pub lower_bound: AtomicU64,
    pub listener: OnceLock<Listener>,
}

impl Watch {
    /// Makes the run stop soon, with [`Stop::Interrupted`](crate::Stop::Interrupted).
    pub fn interrupt(&self) {
        self.0.interrupted.store(true, Relaxed);
    }

    /// Whether [`Watch::interrupt`] was called.
    pub fn is_interrupted(&self) -> bool {
        self.0.interrupted.load(Relaxed)
    }

    /// The cost of the best solution so far, in the latest long search.
    pub fn best_cost(&self) -> Option<u64> {
        self.0.best.load(Relaxed).checked_sub(1)
    }

    /// The cost below which that search has ruled out any solution.
    pub fn lower_bound(&self) -> u64 {
        self.0.lower_bound.load(Relaxed)
    }
}
