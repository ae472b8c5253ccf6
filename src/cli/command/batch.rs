//! `batch`: one cost per state or puzzle of a stream.

use std::io::{IsTerminal, Read};
use std::path::PathBuf;

use anyhow::bail;
use clocksolve::PuzzleBatch;
use clocksolve::render::json;
use clocksolve::{Answer, Batch, Puzzle};

use crate::cli::args::{EngineArg, FormatArg, PuzzleArg, TargetArg};
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::input::{STDIN, open, origin_of};
use crate::cli::messages::{self, Located};
use crate::cli::output::raw_stdout;
use crate::cli::progress::watching;

/// Read states from standard input, and print the least cost of each
#[derive(clap::Args)]
#[command(after_help = "Prints -1 for an unsolvable state, and ? for one that a limit stopped.

Examples:
  clocksolve batch clocksync < judge-input.txt
  clocksolve batch --puzzles --input machines.jsonl")]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArg,
    /// Read states from this file instead
    #[arg(long, value_name = "FILE", default_value = STDIN, hide_default_value = true)]
    input: PathBuf,
    /// The input is whole puzzles: JSON objects with a file's keys and a `start`
    #[arg(long, conflicts_with_all = ["puzzle", "target", "count_line", "size", "modulus", "faces"])]
    puzzles: bool,
    /// Take the first number for the count of states, even if it looks like a state or a row
    #[arg(long)]
    count_line: bool,
    #[command(flatten)]
    target: TargetArg,
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    format: FormatArg,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let origin = origin_of(&args.input);
    let on_warning = |warning| messages::print(&warning, Some(&origin), None);
    let strategy = args.engine.strategy();
    let is_json = args.format.is_json();
    let ended = if args.puzzles {
        let mut batch = PuzzleBatch::new(strategy, &context.limits);
        if is_json {
            batch = batch.render(&append_json);
        }
        args.with_input(context, |input| batch.run(input, raw_stdout(), on_warning))?
    } else {
        if args.input == *STDIN && args.puzzle.puzzle == *STDIN {
            bail!("the puzzle and the states can't both come from standard input; name the states with --input");
        }
        let file = args.puzzle.load_for(&args.target)?;
        let puzzle = file.puzzle();
        let target = args.target.or(puzzle, file.target())?;
        let batch = Batch::new(&target)
            .puzzle_file(&file)
            .count_line(args.count_line)
            .override_targets(args.target.target.is_some())
            .on_note(on_warning);
        let mut solver = context.solver(puzzle, strategy);
        args.with_input(context, |input| match is_json {
            true => batch.run(&mut solver, input, raw_stdout(), |answer, text| append_json(puzzle, answer, text)),
            false => batch.write_costs(solver, input, raw_stdout()),
        })?
    };
    ended.map_err(|error| Located::wrap(error, &origin, None))?;
    Ok(Exit::Done)
}

fn append_json(puzzle: &Puzzle, answer: &Answer, text: &mut Vec<u8>) {
    json::append(&json::Answer::new(puzzle, answer, None, false), text);
}

impl Args {
    /// Opens the input, and runs `work` on it.
    fn with_input<T>(&self, context: &Context, work: impl FnOnce(&mut dyn Read) -> T) -> anyhow::Result<T> {
        let reads_stdin = self.input == *STDIN;
        let mut input = open(&self.input)?;
        let work = || work(&mut input);
        // A bar would get in the way of answers or typing on the same terminal.
        let shares_terminal = std::io::stdout().is_terminal() || (reads_stdin && std::io::stdin().is_terminal());
        Ok(if shares_terminal { work() } else { watching(&context.limits, "Solving", work) })
    }
}
