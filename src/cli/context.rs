//! What every command runs under: limits, threads, colour and Ctrl-C.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use clap::{ColorChoice, ValueEnum};
use clocksolve::{Limits, Puzzle, Solver, Strategy};

use super::{interrupt, save};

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
    pub color: ColorChoice,
}

/// The `--color` among `arguments`. Help and usage errors need it before those can be parsed.
pub fn color_asked_for(arguments: impl Iterator<Item = OsString>) -> ColorChoice {
    let words: Vec<String> =
        arguments.take_while(|word| word != "--").map(|word| word.to_string_lossy().into_owned()).collect();
    let value_at = |index: usize| match &*words[index] {
        "--color" => words.get(index + 1).map(String::as_str),
        word => word.strip_prefix("--color="),
    };
    let last = (0..words.len()).rev().find_map(value_at);
    last.and_then(|value| ColorChoice::from_str(value, true).ok()).unwrap_or_default()
}

fn duration(text: &str) -> Result<Duration, String> {
    if text.split(|character: char| !character.is_alphabetic()).any(|unit| unit == "M") {
        return Err("`M` could mean minutes or months; write `m` for minutes".into());
    }
    let parsed = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    parsed.ok_or("expected a time such as 500ms, 10s or 2m".into())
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
            ColorChoice::Auto => {}
            ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        }
        let mut limits = Limits::default().memory(options.memory_limit);
        if let Some(deadline) = options.time_limit.and_then(|limit| Instant::now().checked_add(limit)) {
            limits = limits.deadline(deadline);
        }
        save::block_file_size_signal()?;
        interrupt::listen(limits.watch())?;
        rayon::ThreadPoolBuilder::new()
            .num_threads(options.threads.unwrap_or(0).into())
            .use_current_thread()
            .build_global()?;
        Ok(Context { limits, has_time_limit: options.time_limit.is_some() })
    }

    pub fn is_interrupted(&self) -> bool {
        self.limits.watch().is_interrupted()
    }

    pub fn solver(&self, puzzle: &Puzzle, strategy: Strategy) -> Solver {
        Solver::new(puzzle).strategy(strategy).limits(&self.limits)
    }
}
