//! The commands, and the options that several of them share.

use std::time::Duration;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};
use clocksolve::{Engine, Strategy};

use super::command::{analyze, batch, check, completions, export, generate, list, new, solve, verify};

const AFTER_HELP: &str = "Example:
  clocksolve solve lights-out --start 00100/01110/00100/00000/00000

Exit codes: 0 done; 1 the answer is no; 2 bad input; 3 stopped by a limit; 4 a bug; 130 interrupted.";

/// Proved cheapest solutions for puzzles in which switches turn clocks
#[derive(Parser)]
#[command(name = "clocksolve", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find the cheapest solution, or prove that there is none
    #[command(after_help = "Examples:
  clocksolve solve
  clocksolve solve lights-out --start 1 --solutions all
  clocksolve solve lock.toml --case \"level 3\" --steps")]
    Solve(solve::Args),
    /// Read states from standard input, and print the least cost of each
    #[command(after_help = "Prints -1 for an unsolvable state, and ? for one that a limit stopped.

Example:
  clocksolve batch clocksync < judge-input.txt")]
    Batch(batch::Args),
    /// Validate puzzle files: lints, cases and requirements
    #[command(after_help = "Example:
  clocksolve check levels/ --deny-warnings --format github")]
    Check(check::Args),
    /// Describe a wiring as a whole: solvable share, quiet patterns, worst case
    #[command(
        alias = "analyse",
        after_help = "Example:
  clocksolve analyze lights-out"
    )]
    Analyze(analyze::Args),
    /// Make distinct solvable starts
    #[command(after_help = "Example:
  clocksolve generate lights-out --cost 6..9 --count 20 --seed 7 --format toml")]
    Generate(generate::Args),
    /// Replay somebody's presses, and say whether they reach the target
    #[command(after_help = "Examples:
  clocksolve verify ioi-clocks --sequence \"4 5 8 9\"
  clocksolve verify clocksync --case \"two presses\" --counts 0,0,0,0,0,0,0,0,2,0")]
    Verify(verify::Args),
    /// Make a picture, a playable page, a graph or a model for another solver
    #[command(after_help = "Examples:
  clocksolve export lights-out --to html -o play.html
  clocksolve export clocksync --to wiring-dot | dot -Tpng -o wiring.png")]
    Export(export::Args),
    /// List the bundled puzzles
    #[command(after_help = "Example:
  clocksolve list")]
    List(list::Args),
    /// Print a commented starter file, or a bundled puzzle's file
    #[command(after_help = "Examples:
  clocksolve new > lock.toml
  clocksolve new lights-out > board.toml")]
    New(new::Args),
    /// Print the JSON Schema of puzzle files, for editors
    #[command(after_help = "Example:
  clocksolve schema > clocksolve.schema.json")]
    Schema,
    /// Print completions for a shell
    #[command(after_help = "Example:
  source <(clocksolve completions bash)")]
    Completions(completions::Args),
}

#[derive(Args)]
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

fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.or(humantime::parse_duration(text).ok()).ok_or("expected a time such as 500ms, 10s or 2m".into())
}

fn size(text: &str) -> Result<u64, String> {
    text.parse::<bytesize::ByteSize>().map(|size| size.0).or(Err("expected a size such as 512MiB or 4GiB".into()))
}

#[derive(Args)]
pub struct PuzzleArg {
    /// A bundled puzzle's name, a file, or - for standard input
    #[arg(default_value = "clocksync")]
    pub puzzle: std::path::PathBuf,
}

#[derive(Args)]
pub struct TargetArg {
    /// The state to reach, with ? for a free clock; or "same"
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    pub target: Option<String>,
}

/// Which starts to work on.
#[derive(Args)]
pub struct StartArgs {
    /// The state to begin in, such as "12 9 3 12" or 0110/1001
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    pub start: Option<String>,
    #[command(flatten)]
    pub target: TargetArg,
    /// Use this [[case]] of the file
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
}

#[derive(Args)]
pub struct EngineArg {
    /// Which engines run
    #[arg(long, default_value = "auto", ignore_case = true)]
    engine: EngineChoice,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineChoice {
    /// The best one, cross-checked by the others within a small budget
    Auto,
    /// Bounded search over press counts
    Exhaustive,
    /// Search over the state graph
    Bfs,
    /// Linear algebra
    Linear,
    /// Every one that applies, to its end
    All,
}

impl EngineArg {
    pub fn strategy(&self) -> Strategy {
        match self.engine {
            EngineChoice::Auto => Strategy::Auto,
            EngineChoice::Exhaustive => Strategy::Only(Engine::Exhaustive),
            EngineChoice::Bfs => Strategy::Only(Engine::Bfs),
            EngineChoice::Linear => Strategy::Only(Engine::Linear),
            EngineChoice::All => Strategy::All,
        }
    }
}

#[derive(Args)]
pub struct FormatArg {
    /// How to print results
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl FormatArg {
    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }
}
