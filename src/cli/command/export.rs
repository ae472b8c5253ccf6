//! `export`: pictures and models.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};
use clap::ValueEnum;
use clocksolve::{Error, Outcome};

use crate::cli::args::{EngineArg, PuzzleArg, StartArgs};
use crate::cli::context::{Context, print};
use crate::cli::exit::Exit;
use crate::cli::export::{dial, html, lp, svg};
use crate::cli::input::{Level, Loaded};
use crate::cli::progress::watching;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArg,
    /// What to make
    #[arg(long, value_name = "KIND", ignore_case = true)]
    to: Kind,
    /// Write to this file, whole or not at all [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    starts: StartArgs,
    #[command(flatten)]
    engine: EngineArg,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// Which switch turns which clock, for Graphviz
    WiringDot,
    /// The state graph with the solution's path, for Graphviz
    StatesDot,
    /// The start and the presses to make, as a picture
    Svg,
    /// A self-contained page to play on
    Html,
    /// An integer program, for solvers such as HiGHS
    Lp,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let loaded = Loaded::new(&args.puzzle.puzzle)?;
    let puzzle = loaded.file.puzzle();
    let output = args.output.as_deref().filter(|&path| path != "-");
    if output
        .and_then(|path| path.canonicalize().ok())
        .is_some_and(|path| args.puzzle.puzzle.canonicalize().is_ok_and(|own| own == path))
    {
        bail!("-o names the puzzle file itself; choose another name");
    }
    let (mut solver, mut stopped) = (context.solver(puzzle, args.engine.strategy()), None);
    let mut solve = |level: Level| {
        let outcome =
            watching(&context.limits, "Solving", || solver.solve(&level.start, &level.target))?.outcome().clone();
        if let Outcome::Stopped(unproved) = &outcome {
            stopped = Some(unproved.reason());
        }
        Ok::<_, Error>((level, outcome))
    };
    let mut solve_all =
        |levels: Vec<Level>| anyhow::Ok(levels.into_iter().map(&mut solve).collect::<Result<Vec<_>, _>>()?);
    let text = match args.to {
        Kind::WiringDot => puzzle.wiring_dot(),
        Kind::StatesDot => {
            let level = loaded.one_level(&args.starts)?;
            // A graph that is too big is refused before a long search for its path.
            puzzle.states_dot(&level.start, &level.target, None)?;
            let (level, outcome) = solve(level)?;
            puzzle.states_dot(&level.start, &level.target, outcome.best())?
        }
        Kind::Svg => {
            dial::check_size(puzzle)?;
            svg::picture(&loaded, &solve_all(loaded.levels(&args.starts)?)?)
        }
        Kind::Html => {
            dial::check_size(puzzle)?;
            html::page(&loaded, &solve_all(loaded.all_levels(&args.starts)?)?)
        }
        Kind::Lp => {
            lp::check_applies(puzzle)?;
            lp::model(&loaded, &loaded.one_level(&args.starts)?)
        }
    };
    match output {
        // What was there is worth more than the result of a run that was called off.
        Some(_) if context.is_interrupted() => {}
        Some(path) => write_whole(path, &text).with_context(|| format!("can't write {}", path.display()))?,
        None => print(&text)?,
    }
    stopped.map_or(Ok(Exit::Done), |stop| Err(Error::Stopped(stop).into()))
}

fn write_whole(path: &Path, text: &str) -> std::io::Result<()> {
    let existing = path.metadata().ok();
    // A device or a pipe must be written to, not replaced.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return std::fs::write(path, text);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let mut file =
        tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |path| std::fs::File::create_new(path))?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.persist(path)?;
    Ok(())
}
