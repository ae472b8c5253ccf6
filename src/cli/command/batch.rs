//! `batch`: one cost per state of a stream.

use std::io::{IsTerminal, Read};
use std::path::PathBuf;

use anyhow::{Context as _, bail};
use clocksolve::unstable::render::json;
use clocksolve::{Answer, Batch, Outcome};

use crate::cli::args::{EngineArg, FormatArg, PuzzleArg, TargetArg};
use crate::cli::context::{Awaited, Context};
use crate::cli::exit::Exit;
use crate::cli::input::{STDIN, origin_of};
use crate::cli::messages::{self, Located};
use crate::cli::progress::watching;

/// Read states from standard input, and print the least cost of each
#[derive(clap::Args)]
#[command(after_help = "Prints -1 for an unsolvable state, and ? for one that a limit stopped.

Example:
  clocksolve batch clocksync < judge-input.txt")]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArg,
    /// Read states from this file instead
    #[arg(long, value_name = "FILE", default_value = STDIN, hide_default_value = true)]
    input: PathBuf,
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
    let (origin, reads_stdin) = (origin_of(&args.input), args.input == *STDIN);
    if reads_stdin && args.puzzle.puzzle == *STDIN {
        bail!("the puzzle and the states can't both come from standard input; name the states with --input");
    }
    let titled = args.puzzle.load()?;
    let (puzzle, target) = (titled.file.puzzle(), args.target.or(titled.file.puzzle(), titled.file.target())?);
    let input: Box<dyn Read> = if reads_stdin {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(&args.input).with_context(|| format!("can't open {origin}"))?)
    };
    let is_json = args.format.is_json();
    let render = |answer: &Answer, text: &mut Vec<u8>| {
        if is_json {
            return json::append(&json::Answer::new(puzzle, answer, None, false), text);
        }
        match answer.outcome() {
            Outcome::Solved(solution) => text.extend_from_slice(itoa::Buffer::new().format(solution.cost()).as_bytes()),
            Outcome::Unsolvable(_) => text.extend_from_slice(b"-1"),
            _ => text.push(b'?'),
        }
        text.push(b'\n');
    };
    let batch =
        Batch::new(&target).count_line(args.count_line).on_note(|note| messages::print(&note, Some(&origin), None));
    let work =
        || batch.run(&mut context.solver(puzzle, args.engine.strategy()), Awaited(input), std::io::stdout(), render);
    // A bar would get in the way of answers or typing on the same terminal.
    let shares_terminal = std::io::stdout().is_terminal() || (reads_stdin && std::io::stdin().is_terminal());
    let ended = if shares_terminal { work() } else { watching(&context.limits, "Solving", work) };
    ended.map(|()| Exit::Done).map_err(|error| Located::wrap(error, &origin, None))
}
