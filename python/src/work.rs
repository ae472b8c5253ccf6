//! Runs the library without the GIL, under limits and within reach of Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use clocksolve::{Engine, Strategy};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::errors::{bad_input, bug};

/// How often Python gets to run its signal handlers.
const POLL: Duration = Duration::from_millis(20);
/// That of a main thread on Linux, where the command does the same work.
const STACK_BYTES: usize = 8 << 20;

/// The limits of one call. Its time counts from when they are made.
#[pyclass(frozen, module = "clocksolve._native")]
pub struct Limits {
    limits: clocksolve::Limits,
    pub has_time_limit: bool,
    /// 0 for one per core.
    threads: usize,
}

#[pymethods]
impl Limits {
    #[new]
    pub fn new(seconds: Option<f64>, bytes: Option<u64>, threads: Option<usize>) -> Self {
        let mut limits = clocksolve::Limits::default();
        let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        if let Some(deadline) = duration.and_then(|duration| Instant::now().checked_add(duration)) {
            limits = limits.deadline(deadline);
        }
        if let Some(bytes) = bytes {
            limits = limits.memory(bytes);
        }
        Limits { limits, has_time_limit: seconds.is_some(), threads: threads.unwrap_or(0) }
    }
}

impl Limits {
    /// Runs `work` on other threads, and waits. If a signal handler raises, as Ctrl-C's does, the work is
    /// told to stop and is not waited for.
    ///
    /// Each call has a pool of its own. A lasting one would have no threads after a `fork`, and would
    /// make a short call wait for the long calls of other Python threads.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&clocksolve::Limits) -> T + Send + 'static,
    ) -> PyResult<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|error| PyOSError::new_err(format!("can't start a thread: {error}")))?;
        let (sender, results) = mpsc::channel();
        let limits = self.limits.clone();
        pool.spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(|| work(&limits))))));
        let wait = move || loop {
            match results.recv_timeout(POLL) {
                Ok(Ok(result)) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
                Ok(Err(_)) | Err(RecvTimeoutError::Disconnected) => return Err(bug("a thread panicked")),
            }
        };
        py.detach(wait).inspect_err(|_| self.limits.watch().interrupt())
    }
}

pub fn strategy(engine: &str) -> PyResult<Strategy> {
    match &*engine.to_lowercase() {
        "auto" => Ok(Strategy::Auto),
        "all" => Ok(Strategy::All),
        "exhaustive" => Ok(Strategy::Only(Engine::Exhaustive)),
        "bfs" => Ok(Strategy::Only(Engine::Bfs)),
        "linear" => Ok(Strategy::Only(Engine::Linear)),
        _ => Err(bad_input("usage", format!("{engine:?} is no engine; choose auto, exhaustive, bfs, linear or all"))),
    }
}
