//! `analyze`: a wiring as a whole.

use std::io::Write;

use bytesize::ByteSize;
use clocksolve::DeadEnds;
use clocksolve::render::analysis::{self, Findings};
use clocksolve::render::{json, words};
use clocksolve::{Analysis, Chance, Effort, Stop};

use crate::cli::args::{FormatArg, PuzzleArg, StartArgs};
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::messages;
use crate::cli::output::{print, stdout};
use crate::cli::progress::watching;

/// A figure beyond this many bytes is of no use to anybody.
const MAX_MEMORY: f64 = (1_u64 << 60) as f64;

/// Describe a wiring as a whole: solvable share, quiet patterns, worst case, dead ends
#[derive(clap::Args)]
#[command(
    alias = "analyse",
    after_help = "Dead ends are sought, and random presses made, from the file's start and cases, or from --start or --case.

Examples:
  clocksolve analyze lights-out
  clocksolve analyze geared-lock --random-presses 200"
)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArg,
    /// Go past the default budget of work, until everything is known
    #[arg(long)]
    full: bool,
    /// Give each start's chance of reaching the target within this many random presses
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=Chance::MAX_PRESSES))]
    random_presses: Option<u64>,
    #[command(flatten)]
    starts: StartArgs,
    #[command(flatten)]
    format: FormatArg,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let file = args.puzzle.load_for(&args.starts.target)?;
    let puzzle = file.puzzle();
    let starts =
        if args.random_presses.is_some() { args.starts.all(&file)? } else { args.starts.all_or_none(&file)? };
    let target = match (&args.starts.case, starts.first()) {
        (Some(_), Some(chosen)) => chosen.target.clone(),
        _ => args.starts.target.or(puzzle, file.target())?,
    };
    let effort = if args.full { Effort::Full } else { Effort::Quick };
    let limits = &context.limits;
    let origins: Vec<_> = starts.iter().map(|challenge| (&challenge.start, &challenge.target)).collect();
    // What was asked for by name comes first, in case the time runs out.
    let play =
        |presses| watching(limits, "Playing", || Chance::of_random_play(puzzle, &origins, presses, effort, limits));
    let chances = args.random_presses.map(play).transpose()?.unwrap_or_default();
    let found = watching(limits, "Analysing", || Analysis::new(puzzle, &target, effort, limits))?;
    let dead_ends =
        watching(limits, "Seeking dead ends", || DeadEnds::find(puzzle, &target, &origins, effort, limits))?;

    let random_play = args.random_presses.map(|presses| (presses, &chances[..]));
    let findings = Findings { puzzle, effort, analysis: &found, starts: &starts, dead_ends: &dead_ends, random_play };
    if args.format.is_json() {
        print(json::line(&analysis::json::Report::new(&findings)))?;
    } else {
        let mut out = stdout();
        writeln!(out, "{}\n", words::heading(&file))?;
        analysis::text::write(&mut out, &findings)?;
        out.flush()?;
    }
    let Some(stop) = found.stopped().or(chances.iter().find_map(|chance| chance.err())) else { return Ok(Exit::Done) };
    match found.enough_memory().filter(|_| stop == Stop::Memory) {
        Some(bytes) => messages::note(&format!("stopped: {stop}; {}", memory_advice(bytes))),
        None => messages::note(&format!("stopped: {stop}")),
    }
    Ok(Exit::Stopped)
}

/// Names a limit that can be passed as it is printed: rounded up, to two digits of its unit or more.
fn memory_advice(bytes: f64) -> String {
    if bytes > MAX_MEMORY {
        return format!("it would take over {}", ByteSize::b(MAX_MEMORY as u64));
    }
    let units = [("PiB", 50), ("TiB", 40), ("GiB", 30), ("MiB", 20)];
    let (unit, bits) = units.into_iter().find(|&(_, bits)| bytes >= 10.0 * 2_f64.powi(bits)).unwrap_or(("KiB", 10));
    format!("--memory-limit {}{unit} would do", (bytes / 2_f64.powi(bits)).ceil())
}
