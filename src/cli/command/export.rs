//! `export`: pictures and models.

use std::path::PathBuf;

use anyhow::bail;
use clap::ValueEnum;
use clocksolve::unstable::render::{Challenge, lp, page, picture};
use clocksolve::{Error, Outcome};

use crate::cli::args::{EngineArg, PuzzleArg, StartArgs};
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::output::print;
use crate::cli::progress::watching;
use crate::cli::save;

/// Make a picture, a playable page, a graph or a model for another solver
#[derive(clap::Args)]
#[command(after_help = "Examples:
  clocksolve export lights-out --to html -o play.html
  clocksolve export clocksync --to wiring-dot | dot -Tpng -o wiring.png")]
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
    let titled = args.puzzle.load()?;
    let puzzle = titled.file.puzzle();
    let output = args.output.as_deref().filter(|&path| path != "-");
    if output
        .and_then(|path| path.canonicalize().ok())
        .is_some_and(|path| args.puzzle.puzzle.canonicalize().is_ok_and(|own| own == path))
    {
        bail!("-o names the puzzle file itself; choose another name");
    }
    let (mut solver, mut stopped) = (context.solver(puzzle, args.engine.strategy()), None);
    let mut solve = |level: Challenge| {
        let outcome =
            watching(&context.limits, "Solving", || solver.solve(&level.start, &level.target))?.outcome().clone();
        if let Outcome::Stopped(unproved) = &outcome {
            stopped = Some(unproved.reason());
        }
        Ok::<_, Error>((level, Some(outcome)))
    };
    let mut solve_all =
        |levels: Vec<Challenge>| anyhow::Ok(levels.into_iter().map(&mut solve).collect::<Result<Vec<_>, _>>()?);
    let text = match args.to {
        Kind::WiringDot => puzzle.wiring_dot(),
        Kind::StatesDot => {
            let level = args.starts.one(&titled)?;
            // A graph that is too big is refused before a long search for its path.
            puzzle.states_dot(&level.start, &level.target, None)?;
            let (level, outcome) = solve(level)?;
            puzzle.states_dot(&level.start, &level.target, outcome.as_ref().and_then(Outcome::best))?
        }
        Kind::Svg => {
            picture::check_size(puzzle)?;
            picture::svg(&titled, &solve_all(args.starts.chosen(&titled)?)?)
        }
        Kind::Html => {
            picture::check_size(puzzle)?;
            let levels = solve_all(args.starts.all(&titled)?)?;
            page::html(&titled.title.clone(), &[(titled, levels)])
        }
        Kind::Lp => {
            lp::check_applies(puzzle)?;
            lp::model(&titled, &args.starts.one(&titled)?)
        }
    };
    match output {
        // What was there is worth more than the result of a run that was called off.
        Some(_) if context.is_interrupted() => {}
        Some(path) => save::write(path, text.as_bytes())?,
        None => print(&text)?,
    }
    stopped.map_or(Ok(Exit::Done), |stop| Err(Error::Stopped(stop).into()))
}
