//! `analyze`: a wiring as a whole.

use std::io::Write;

use clocksolve::{Analysis, Effort, Error};

use crate::cli::args::{FormatArg, PuzzleArg, TargetArg};
use crate::cli::context::{Context, print, stdout};
use crate::cli::exit::Exit;
use crate::cli::format::{analysis, json, words};
use crate::cli::input::Loaded;
use crate::cli::progress::watching;

#[derive(clap::Args)]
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
    let loaded = Loaded::new(&args.puzzle.puzzle)?;
    let (puzzle, target) = (loaded.file.puzzle(), loaded.target(&args.target, loaded.file.target())?);
    let effort = if args.full { Effort::Full } else { Effort::Quick };
    let found = watching(&context.limits, "Analysing", || Analysis::new(puzzle, &target, effort, &context.limits))?;
    if args.format.is_json() {
        print(json::line(&json::Analysis::new(puzzle, &found)))?;
    } else {
        let mut out = stdout();
        writeln!(out, "{}\n", words::heading(&loaded))?;
        analysis::write(&mut out, puzzle, &found, effort)?;
        out.flush()?;
    }
    found.stopped().map_or(Ok(Exit::Done), |stop| Err(Error::Stopped(stop).into()))
}
