//! A progress bar for long work, on a terminal only.

use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use clocksolve::{Limits, Watch};
use indicatif::{ProgressBar, ProgressStyle};

const DELAY: Duration = Duration::from_millis(400);
const REFRESH: Duration = Duration::from_millis(100);
const FULL: u64 = 1000;

/// Runs `work`. If it takes long, a bar shows the lower bound closing in on the best cost.
pub fn watching<T>(limits: &Limits, activity: &str, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let watch = limits.watch();
    let began = Instant::now();
    // Nothing is sent. Dropping `done` wakes the bar's thread, even if `work` panics.
    let (done, is_done) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let goes_on = |wait| is_done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if goes_on(DELAY) {
                let bar = ProgressBar::new(FULL).with_elapsed(began.elapsed()).with_prefix(activity.to_owned());
                while goes_on(REFRESH) {
                    update(&bar, &watch);
                }
                bar.finish_and_clear();
            }
        });
        let result = work();
        drop(done);
        result
    })
}

fn update(bar: &ProgressBar, watch: &Watch) {
    let best = watch.best_cost();
    let bound = watch.lower_bound();
    let template = if best.is_some() {
        "{spinner} {prefix} {elapsed} [{bar:24}] {wide_msg}"
    } else {
        "{spinner} {prefix} {elapsed} {wide_msg}"
    };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style.progress_chars("=> "));
    }
    bar.set_message(match (best, bound) {
        (Some(best), _) => format!("at least {bound}, best so far {best}"),
        (None, 0) => String::new(),
        (None, _) => format!("at least {bound}"),
    });
    bar.set_position(best.map_or(0, |best| (FULL as f64 * bound as f64 / best.max(1) as f64) as u64));
}
