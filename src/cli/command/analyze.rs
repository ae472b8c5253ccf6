//! `analyze`: a wiring as a whole.

use std::io::Write;

use clocksolve::unstable::render::{analysis, json, words};
use clocksolve::{Analysis, Effort, Error};

use crate::cli::args::{FormatArg, PuzzleArg, TargetArg};
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::output::{print, stdout};
use crate::cli::progress::watching;

/// Describe a wiring as a whole: solvable share, quiet patterns, worst case
#[derive(clap::Args)]
#[command(
    alias = "analyse",
    after_help = "Example:
  clocksolve analyze lights-out"
)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArg,
    /// Go past the default budget of work, until everything is known
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    target: TargetArg,
    #[command(flatten)]
    format: FormatArg,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let titled = args.puzzle.load()?;
    let (puzzle, target) = (titled.file.puzzle(), args.target.or(titled.file.puzzle(), titled.file.target())?);
    let effort = if args.full { Effort::Full } else { Effort::Quick };
    let found = watching(&context.limits, "Analysing", || Analysis::new(puzzle, &target, effort, &context.limits))?;
    if args.format.is_json() {
        print(json::line(&analysis::json::Analysis::new(puzzle, &found)))?;
    } else {
        let mut out = stdout();
        writeln!(out, "{}\n", words::heading(&titled))?;
        analysis::text::write(&mut out, puzzle, &found, effort)?;
        out.flush()?;
    }
    found.stopped().map_or(Ok(Exit::Done), |stop| Err(Error::Stopped(stop).into()))
}
