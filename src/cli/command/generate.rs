//! `generate`: new levels.

use std::io::Write;
use std::ops::RangeInclusive;

use clap::ValueEnum;
use clocksolve::LevelRequest;
use clocksolve::unstable::render::pack::level;
use clocksolve::unstable::render::{json, words};

use crate::cli::args::PuzzleArg;
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::messages;
use crate::cli::output::stdout;
use crate::cli::progress::watching;

/// Make distinct solvable starts
#[derive(clap::Args)]
#[command(after_help = "Example:
  clocksolve generate lights-out --cost 6..9 --count 20 --seed 7 --format toml")]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArg,
    /// The least cost of each level, or a range that includes its bounds [default: any]
    #[arg(long, value_name = "N|A..B", value_parser = cost_range)]
    cost: Option<RangeInclusive<u64>>,
    /// How many levels to make
    #[arg(long, value_name = "K", default_value_t = 1)]
    count: usize,
    /// The same seed gives the same levels everywhere
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Only levels with exactly one cheapest solution
    #[arg(long)]
    unique: bool,
    /// How to print results
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    /// [[case]] tables to append to the puzzle's file
    Toml,
}

fn cost_range(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let bound = |text: &str, open| if text.is_empty() { Ok(open) } else { text.trim().parse() };
    let bounds = match text.split_once("..") {
        Some((least, most)) => {
            bound(least, 0).and_then(|least| Ok(least..=bound(most.trim_start_matches('='), u64::MAX)?))
        }
        None => text.parse().map(|cost| cost..=cost),
    };
    bounds.ok().filter(|range| !range.is_empty()).ok_or("expected a cost such as 7, or a rising range such as 4..9")
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let titled = args.puzzle.load()?;
    let puzzle = titled.file.puzzle();
    let request = LevelRequest::new(args.count).seed(args.seed).unique(args.unique);
    let request = args.cost.clone().into_iter().fold(request, LevelRequest::cost);
    let levels =
        watching(&context.limits, "Generating", || request.generate(puzzle, titled.file.target(), &context.limits))?;

    // Numbered so that they can follow the file's own cases.
    let taken: std::collections::HashSet<&str> = titled.file.cases().iter().map(|case| case.name()).collect();
    let names = (1..).map(|number| format!("level {}-{number}", args.seed)).filter(|name| !taken.contains(&**name));
    let mut out = stdout();
    for (level, name) in levels.found().iter().zip(names) {
        let (start, cost) = (level.start(), level.cost());
        match args.format {
            Format::Text => writeln!(out, "{}", puzzle.format_state(start))?,
            Format::Json => out.write_all(&json::line(&level::Json { start: puzzle.format_state(start), cost }))?,
            Format::Toml => {
                let expect = cost.map_or("\"solvable\"".into(), |cost| cost.to_string());
                let start = toml::Value::from(level::in_rows(puzzle, start));
                writeln!(out, "\n[[case]]\nname = \"{name}\"\nstart = {start}\nexpect = {expect}")?;
                out.write_all(if args.unique { b"unique = true\n" } else { b"" })?;
            }
        }
    }
    out.flush()?;
    let found = words::counted(levels.found().len(), "such level");
    let (note, exit) = match levels.stopped() {
        Some(stop) => (format!("stopped after {found} of {}: {stop}; more may exist", args.count), Exit::Stopped),
        None if levels.found().is_empty() && args.count > 0 => ("the puzzle has no such level".into(), Exit::No),
        None if levels.found().len() < args.count => {
            (format!("too few: the puzzle has only {found}, not {}", args.count), Exit::No)
        }
        None => return Ok(Exit::Done),
    };
    messages::note(&note);
    Ok(exit)
}
