//! `design`: switches to order.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::ValueEnum;
use clocksolve::render::words::counted;
use clocksolve::{Design, DesignOutcome, DesignRequest};

use crate::cli::args::{as_written, rising_range};
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::input::Source;
use crate::cli::messages::{self, Located};
use crate::cli::output::print;
use crate::cli::progress::watching;

/// The pairs of switches that a note names.
const MAX_PAIRS: usize = 3;

/// Invent switches that meet a file's cases and requirements
#[derive(clap::Args)]
#[command(
    after_help = "FILE needs no switches, and a case no start. It is printed with what it lacked, and then passes
`check --deny-warnings`. Exit 1 if there is no such wiring, and 3 if none was found; --time-limit sets how long to search.

Examples:
  clocksolve design brief.toml --switches 5 --wires 2..3 > lock.toml
  clocksolve design brief.toml --switches 4 --wires 3 --steps 1,-1 --maximise worst-case"
)]
pub struct Args {
    /// The brief: a puzzle file with clocks, requirements and cases, or - for standard input
    file: PathBuf,
    /// How many switches to add
    #[arg(long, value_name = "N")]
    switches: usize,
    /// How many clocks each of them turns, bounds included
    #[arg(long, value_name = "N|A..B", value_parser = wire_range)]
    wires: RangeInclusive<usize>,
    /// The steps that a wire may have [default: 1, and also -1 on a clock that doesn't wrap]
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true)]
    steps: Vec<i32>,
    /// The same seed gives the same design on every platform, within one release
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Search on past the first design, for a higher value of this
    #[arg(long, alias = "maximize", value_name = "WHAT", ignore_case = true)]
    maximise: Option<Measure>,
    #[arg(from_global)]
    memory_limit: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Measure {
    /// The least cost of the hardest start
    #[value(alias = "worst_case")]
    WorstCase,
}

fn wire_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let range = rising_range(text).ok_or("expected a number of clocks such as 3, or a rising range such as 2..3")?;
    let size = |bound: u64| usize::try_from(bound).unwrap_or(usize::MAX);
    Ok(if text.starts_with("..") { 1 } else { size(*range.start()) }..=size(*range.end()))
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let Source { origin, text } = Source::find(&args.file)?;
    let request = DesignRequest::new(args.switches, args.wires.clone())
        .steps(args.steps.iter().copied())
        .seed(args.seed)
        .maximise_worst_case(args.maximise == Some(Measure::WorstCase));
    let (options, limits) = (as_written(&args.file, args.memory_limit), &context.limits);
    let outcome = watching(limits, "Designing", || request.design(&text, &options, limits));
    let (fault, exit) = match outcome.map_err(|error| Located::wrap(error, &origin, Some(text.clone())))? {
        DesignOutcome::Found(design) => {
            print(&design.text)?;
            comment_on(&design);
            return Ok(Exit::Done);
        }
        DesignOutcome::Impossible(fault) => (fault, Exit::No),
        DesignOutcome::GaveUp(fault) => (fault, Exit::Stopped),
    };
    messages::print(&fault, Some(&origin), Some(&text));
    Ok(exit)
}

fn comment_on(design: &Design) {
    if let Some(worst_case) = design.worst_case {
        let rank = if design.is_maximal { "no design has a higher one" } else { "none higher was found" };
        messages::note(&format!("the worst case is {worst_case}; {rank}"));
    }
    let swaps = &design.unnoticed_swaps;
    let mut pairs: Vec<String> = swaps.iter().take(MAX_PAIRS).map(|pair| pair.join(" and ")).collect();
    if swaps.len() > MAX_PAIRS {
        pairs.push(counted(swaps.len() - MAX_PAIRS, "more pair"));
    }
    if !pairs.is_empty() {
        let pairs = pairs.join(", or of ");
        messages::note(&format!(
            "`check` would miss a swap of the wires of {pairs}, since every case's solution would still be right; \
             to catch it, add one more [[case]] to the brief, which can be empty"
        ));
    }
}
