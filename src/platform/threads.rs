//! Threads come from the current rayon pool. Where there are none, as on wasm32, rayon runs all
//! work on the calling thread, so nothing here may wait for a rayon task that it didn't run itself.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rayon::prelude::*;

/// How often [`run_while`] asks whether a result is still wanted.
const POLL: Duration = Duration::from_millis(20);

/// How many tasks can run at once.
pub(crate) fn count() -> usize {
    if cfg!(target_family = "wasm") { 1 } else { rayon::current_num_threads() }
}

/// The results of `task` on each input, in order. Each input should be worth the taking of a lock.
pub(crate) fn map<Input, Output: Send>(
    in_parallel: bool,
    inputs: impl ExactSizeIterator<Item = Input> + Send,
    task: impl Fn(Input) -> Output + Sync,
) -> Vec<Output> {
    map_with_scratch(in_parallel, inputs, |(): &mut (), input| task(input))
}

/// The same, where each thread keeps its scratch space from one input to the next.
pub(crate) fn map_with_scratch<Input, Scratch: Default, Output: Send>(
    in_parallel: bool,
    inputs: impl ExactSizeIterator<Item = Input> + Send,
    task: impl Fn(&mut Scratch, Input) -> Output + Sync,
) -> Vec<Output> {
    let workers = if in_parallel { count().min(inputs.len()) } else { 1 };
    let outputs = Mutex::new((0..inputs.len()).map(|_| None).collect::<Vec<_>>());
    let inputs = Mutex::new(inputs.enumerate());
    let next = || lock(&inputs).next();
    run_workers(workers, &|| {
        let mut scratch = Scratch::default();
        while let Some((index, input)) = next() {
            let output = task(&mut scratch, input);
            lock(&outputs)[index] = Some(output);
        }
    });
    lock(&outputs).drain(..).flatten().collect()
}

/// Not generic, since rayon's machinery would be compiled again for each caller.
fn run_workers(workers: usize, work: &(dyn Fn() + Sync)) {
    if workers > 1 { (0..workers).into_par_iter().for_each(|_| work()) } else { work() }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs a task that can't be interrupted on a thread of its own, and waits only while `is_wanted`.
/// A task that is given up runs on to its end unseen. Where no thread can be had, it runs here.
pub(crate) fn run_while<T, Task>(is_wanted: impl Fn() -> bool, task: Task) -> Option<T>
where
    T: Send + 'static,
    Task: FnOnce() -> T + Send + 'static,
{
    // The task is handed over only once there is a thread, since a failed spawn would drop it.
    let (task_sender, tasks) = mpsc::channel::<Task>();
    let (result_sender, results) = mpsc::channel();
    let work = move || tasks.recv().is_ok_and(|task| result_sender.send(task()).is_ok());
    if cfg!(target_family = "wasm") || std::thread::Builder::new().spawn(work).is_err() {
        return Some(task());
    }
    task_sender.send(task).ok()?;
    loop {
        match results.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) if is_wanted() => {}
            result => return result.ok(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_is_waited_for_only_while_it_is_wanted() {
        assert_eq!(run_while(|| true, || 7), Some(7));
        let (_never_sent, blocked) = mpsc::channel::<()>();
        assert_eq!(run_while(|| false, move || blocked.recv()), None);
    }
}
