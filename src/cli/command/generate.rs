//! `generate`: new levels.

use std::collections::HashSet;
use std::io::Write;
use std::ops::RangeInclusive;

use clap::ValueEnum;
use clocksolve::unstable::reads_as_faces;
use clocksolve::unstable::render::json;
use clocksolve::unstable::render::levels::{self, CaseTable};
use clocksolve::{Level, LevelRequest, PuzzleFile, Target};

use crate::cli::args::{PuzzleArg, TargetArg};
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::messages;
use crate::cli::output::{print, raw_stdout};
use crate::cli::progress::watching;

/// Make levels: distinct starts of a wanted cost
#[derive(clap::Args)]
#[command(after_help = "Examples:
  clocksolve generate lights-out --cost 6..9 --count 20 --seed 7
  clocksolve generate pack.toml --cost 3..12 --ramp --count 10 --no-mirrors --not-greedy --format toml >> pack.toml
  clocksolve generate --count 30 --unsolvable 5 --format judge | clocksolve batch")]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArg,
    /// The least cost of each level, or a range that includes its bounds [default: any]
    #[arg(long, value_name = "N|A..B", value_parser = cost_range)]
    cost: Option<RangeInclusive<u64>>,
    /// Let the costs rise evenly from A to B, in order
    #[arg(long, requires = "cost")]
    ramp: bool,
    /// How many levels to make [default: 1, or as many as --unsolvable]
    #[arg(long, value_name = "K")]
    count: Option<usize>,
    /// The same seed gives the same levels on every platform, within one release
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Only levels with exactly one cheapest solution
    #[arg(long)]
    unique: bool,
    /// No level is a rotation or mirror image of another
    #[arg(long)]
    no_mirrors: bool,
    /// No level is solved by always making the move that leaves the fewest clocks off target
    #[arg(long)]
    not_greedy: bool,
    /// Make this many of the levels unsolvable, each one clock away from a solvable start
    #[arg(long, value_name = "K", default_value_t = 0, hide_default_value = true)]
    unsolvable: usize,
    #[command(flatten)]
    target: TargetArg,
    /// How to print results
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    /// [[case]] tables to append to the puzzle's file, none of which it has yet
    Toml,
    /// A line with their number, and then the states, as `batch` reads them
    Judge,
}

fn cost_range(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let bound = |text: &str, open: u64| if text.is_empty() { Some(open) } else { text.trim().parse().ok() };
    let bounds = match text.split_once("..") {
        Some((least, most)) => bound(least, 0).zip(bound(most.trim_start_matches('='), u64::MAX)),
        None => text.parse().ok().map(|cost| (cost, cost)),
    };
    match bounds {
        Some((least, most)) if least <= most => Ok(least..=most),
        _ => Err("expected a cost such as 7, or a rising range such as 4..9"),
    }
}

impl Args {
    fn request(&self, file: &PuzzleFile, target: &Target) -> LevelRequest {
        // Only these tables are meant to join the file's own.
        let joined = if self.format == Format::Toml { file.cases() } else { &[] };
        let request = LevelRequest::new(self.count.unwrap_or(self.unsolvable.max(1)))
            .unsolvable(self.unsolvable)
            .ramp(self.ramp)
            .unique(self.unique)
            .no_mirrors(self.no_mirrors)
            .not_greedy(self.not_greedy)
            .existing(joined.iter().filter(|case| case.target() == target).map(|case| case.start().clone()))
            .seed(self.seed);
        match &self.cost {
            Some(costs) => request.cost(costs.clone()),
            None => request,
        }
    }
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let titled = args.puzzle.load_for(&args.target)?;
    let puzzle = titled.file.puzzle();
    let target = args.target.or(puzzle, titled.file.target())?;
    let request = args.request(&titled.file, &target);

    // Numbered so that they can follow the file's own cases.
    let taken: HashSet<&str> = titled.file.cases().iter().map(|case| case.name()).collect();
    let mut names =
        (1_u64..).map(|number| format!("level {}-{number}", args.seed)).filter(|name| !taken.contains(&**name));
    // The judge's count comes first, and is known only at the end.
    let mut held_back = String::new();
    let mut out = raw_stdout();
    let write_level = |level: Level| {
        match args.format {
            Format::Text => out.write_all((puzzle.format_state(level.start()) + "\n").as_bytes())?,
            Format::Json => out.write_all(&json::line(&levels::Json::new(puzzle, &request, &level)))?,
            Format::Toml => {
                let name = &names.next().unwrap_or_default();
                let target = args.target.target.as_deref();
                let table = CaseTable { name, level: &level, target, unique: args.unique };
                out.write_all(table.to_toml(puzzle).as_bytes())?;
            }
            Format::Judge => held_back += &(puzzle.format_state(level.start()) + "\n"),
        }
        Ok(out.flush()?)
    };
    let summary =
        watching(&context.limits, "Generating", || request.stream(puzzle, &target, &context.limits, write_level))?;
    if args.format == Format::Judge {
        print(format!("{}\n{held_back}", summary.made()))?;
        if reads_as_faces(puzzle, summary.made()) {
            messages::note("this count looks like faces of the puzzle, so read it with `batch --count-line`");
        }
    }
    for note in levels::notes(&request, &summary) {
        messages::note(&note);
    }
    Ok(match (summary.shortfalls().is_empty(), summary.stopped()) {
        (true, None) => Exit::Done,
        (true, Some(_)) => Exit::Stopped,
        (false, _) => Exit::No,
    })
}
