//! `solve`: the cheapest solution of each chosen start.

use std::io::Write;

use crate::cli::args::{EngineArg, FormatArg, PuzzleArg, StartArgs};
use crate::cli::context::{Context, is_output_closed, print, stdout};
use crate::cli::exit::Exit;
use crate::cli::format::{answer, json, words};
use crate::cli::input::Loaded;
use crate::cli::progress::watching;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArg,
    #[command(flatten)]
    starts: StartArgs,
    /// Show the board after each move
    #[arg(long)]
    steps: bool,
    /// List the first N cheapest solutions, or all
    #[arg(long, value_name = "N|all", value_parser = solution_count)]
    solutions: Option<usize>,
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    format: FormatArg,
}

fn solution_count(text: &str) -> Result<usize, &'static str> {
    let count = if text.eq_ignore_ascii_case("all") { Some(usize::MAX) } else { text.parse().ok() };
    count.filter(|&count| count > 0).ok_or("expected a number from 1 up, or `all`")
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let loaded = Loaded::new(&args.puzzle.puzzle)?;
    let puzzle = loaded.file.puzzle();
    let mut solver = context.solver(puzzle, args.engine.strategy()).list_solutions(args.solutions.unwrap_or(0));
    let (mut exit, mut out) = (Exit::Done, stdout());
    for (index, level) in loaded.levels(&args.starts)?.iter().enumerate() {
        let answer = watching(&context.limits, "Solving", || solver.solve(&level.start, &level.target))?;
        if args.format.is_json() {
            print(json::line(&json::Answer::new(puzzle, &answer, level.name.as_deref(), args.solutions.is_some())))?;
        } else {
            if index == 0 {
                writeln!(out, "{}", words::heading(&loaded))?;
            }
            answer::write(
                &mut out,
                puzzle,
                level,
                &answer,
                answer::Extras { steps: args.steps, solutions: args.solutions },
            )?;
            out.flush()?;
        }
        exit = exit.max(Exit::of(answer.outcome()));
        if context.is_interrupted() || is_output_closed() {
            break;
        }
    }
    Ok(exit)
}
