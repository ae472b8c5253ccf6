//! Threads come from the current rayon pool. Where there are none, as on wasm32, rayon runs all
//! work on the calling thread, so nothing here may wait for a task that it didn't run itself.

pub(crate) use rayon::prelude;

/// How many tasks can run at once.
pub(crate) fn count() -> usize {
    if cfg!(target_family = "wasm") { 1 } else { rayon::current_num_threads() }
}
