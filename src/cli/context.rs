//! What every command runs under: limits, threads, colour and Ctrl-C.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use clocksolve::{Limits, Puzzle, Solver, Strategy};

use super::exit::Exit;

/// Whether the program is waiting for input. It has nothing to report then, so Ctrl-C can end it.
static IS_WAITING: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
#[command(next_help_heading = "Limits and display")]
pub struct Options {
    /// Stop searching this long after the run began, such as 10s or 2m
    #[arg(long, global = true, value_name = "TIME", value_parser = duration)]
    pub time_limit: Option<Duration>,
    /// Stop a search whose tables would take more than this
    #[arg(long, global = true, value_name = "SIZE", default_value = "4GiB", value_parser = size)]
    pub memory_limit: u64,
    /// Threads to use [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", ignore_case = true)]
    pub color: clap::ColorChoice,
}

fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.or(humantime::parse_duration(text).ok()).ok_or("expected a time such as 500ms, 10s or 2m".into())
}

fn size(text: &str) -> Result<u64, String> {
    text.parse::<bytesize::ByteSize>().map(|size| size.0).or(Err("expected a size such as 512MiB or 4GiB".into()))
}

pub struct Context {
    pub limits: Limits,
    pub has_time_limit: bool,
}

impl Context {
    pub fn new(options: &Options) -> anyhow::Result<Self> {
        match options.color {
            clap::ColorChoice::Auto => {}
            clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        }
        let mut limits = Limits::default().memory(options.memory_limit);
        if let Some(deadline) = options.time_limit.and_then(|limit| Instant::now().checked_add(limit)) {
            limits = limits.deadline(deadline);
        }
        let watch = limits.watch();
        let mut first = None;
        ctrlc::set_handler(move || {
            // A wrapper such as `timeout` may deliver one interrupt twice.
            let insists = first.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(200);
            watch.interrupt();
            if insists || IS_WAITING.load(SeqCst) {
                std::process::exit(Exit::Interrupted.code().into());
            }
        })?;
        rayon::ThreadPoolBuilder::new()
            .num_threads(options.threads.unwrap_or(0).into())
            .use_current_thread()
            .build_global()?;
        Ok(Context { limits, has_time_limit: options.time_limit.is_some() })
    }

    pub fn is_interrupted(&self) -> bool {
        self.limits.watch().is_interrupted()
    }

    pub fn solver<'a>(&self, puzzle: &'a Puzzle, strategy: Strategy) -> Solver<'a> {
        Solver::new(puzzle).strategy(strategy).limits(&self.limits)
    }
}

/// Input that may never come, and whose wait Ctrl-C ends.
pub struct Awaited<R>(pub R);

impl<R: Read> Read for Awaited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        IS_WAITING.store(true, SeqCst);
        let read = self.0.read(buffer);
        IS_WAITING.store(false, SeqCst);
        read
    }
}
