//! `verify`: replays somebody's presses.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context as _, bail};
use clocksolve::unstable::render::board::{self, Layer};
use clocksolve::unstable::render::style::{BAD, GOOD};
use clocksolve::unstable::render::{json, words};
use clocksolve::{Move, Outcome, Overflow, Puzzle, Replay, Solver};

use crate::cli::args::{EngineArg, FormatArg, PuzzleArg, StartArgs};
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::input::parse_option;
use crate::cli::output::{print, stdout};
use crate::cli::progress::watching;

/// The least cost is only a remark here, so it must not hold the verdict up for ever.
const PATIENCE: Duration = Duration::from_secs(10);

/// Replay somebody's presses, and say whether they reach the target
#[derive(clap::Args)]
#[command(after_help = "Examples:
  clocksolve verify ioi-clocks --sequence \"4 5 8 9\"
  clocksolve verify clocksync --case \"two presses\" --counts 0,0,0,0,0,0,0,0,2,0")]
#[command(group = clap::ArgGroup::new("presses").required(true))]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArg,
    /// How often each switch is pressed, in order; negative for backwards
    #[arg(long, value_name = "LIST", group = "presses", allow_hyphen_values = true)]
    counts: Option<String>,
    /// Moves in order, each NAME or NAME*TIMES, separated by commas or else by spaces
    #[arg(long, value_name = "MOVES", group = "presses", allow_hyphen_values = true)]
    sequence: Option<String>,
    #[command(flatten)]
    starts: StartArgs,
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    format: FormatArg,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let titled = args.puzzle.load()?;
    let puzzle = titled.file.puzzle();
    let moves = match &args.counts {
        Some(counts) => parse_counts(puzzle, counts)?,
        None => {
            parse_option("--sequence", args.sequence.as_deref().unwrap_or_default(), |text| puzzle.parse_moves(text))?
        }
    };
    let level = args.starts.one(&titled)?;
    let mut replay = Replay::new(puzzle, &level.start)?;
    let illegal = moves.iter().zip(1..).find_map(|(&step, number)| {
        let reason = replay.press(step).err()?;
        Some(if args.counts.is_some() { reason.to_string() } else { format!("at move {number}, {reason}") })
    });
    if replay.cost() == u64::MAX {
        bail!("these presses cost too much: the total doesn't fit 64 bits");
    }
    let reaches_target = illegal.is_none() && replay.has_reached(&level.target);

    let limits = if context.has_time_limit {
        context.limits.clone()
    } else {
        context.limits.clone().deadline(Instant::now() + PATIENCE)
    };
    let mut solver = Solver::new(puzzle).strategy(args.engine.strategy()).limits(&limits);
    let answer = watching(&limits, "Solving", || solver.solve(&level.start, &level.target))?;
    let (state, cost) = (replay.state(), replay.cost());
    if args.format.is_json() {
        let (state, least_cost) = (puzzle.format_state(&state), answer.outcome().cost());
        print(json::line(&json::Verification {
            state,
            legal: illegal.is_none(),
            reaches_target,
            cost,
            least_cost,
            reason: illegal,
        }))?;
    } else {
        let mut out = stdout();
        writeln!(out, "{}\n", words::heading(&titled))?;
        let states = [("Start", &level.start), ("After", &state)]
            .map(|(title, state)| Layer::state(title, puzzle, state, &level.target));
        board::draw(&mut out, puzzle, states.into_iter().chain([Layer::target(puzzle, &level.target)]))?;
        match illegal {
            Some(reason) => writeln!(out, "{BAD}Not allowed{BAD:#}: {reason}.")?,
            None if reaches_target => {
                writeln!(out, "{GOOD}The presses reach the target{GOOD:#}, at a cost of {cost}.")?
            }
            None => writeln!(out, "{BAD}The presses miss the target{BAD:#}, at a cost of {cost}.")?,
        }
        match answer.outcome() {
            Outcome::Solved(best) if reaches_target && best.cost() == cost => {
                writeln!(out, "That is the least possible.")?
            }
            Outcome::Solved(best) => writeln!(out, "The least possible cost is {}.", best.cost())?,
            Outcome::Stopped(unproved) => {
                writeln!(out, "The least possible cost was not determined: {}.", unproved.reason())?
            }
            _ => writeln!(out, "This start is unsolvable.")?,
        }
        out.flush()?;
    }
    Ok(if reaches_target { Exit::Done } else { Exit::No })
}

fn parse_counts(puzzle: &Puzzle, text: &str) -> anyhow::Result<Vec<Move>> {
    if puzzle.overflow() == Overflow::Block {
        bail!("with `overflow = \"block\"` the order of presses matters; give them with --sequence");
    }
    let switch_count = puzzle.switches().len();
    let mut counts: Vec<&str> = text
        .split(|character: char| character.is_whitespace() || ",;/|[]()".contains(character))
        .filter(|word| !word.is_empty())
        .collect();
    let found = counts.len();
    // A board's presses are often drawn as rows of digits. With longer periods, 12 might be one count.
    if found < switch_count && puzzle.switches().all(|switch| switch.period() <= Some(10)) {
        counts =
            counts.iter().flat_map(|word| word.split_inclusive(|character: char| character.is_ascii_digit())).collect();
    }
    if counts.len() != switch_count {
        bail!("--counts needs {}, one for each switch, but has {found}", words::counted(switch_count, "count"));
    }
    let parse = |(switch, word): (usize, &str)| {
        Ok(Move::new(switch, word.parse().ok().with_context(|| format!("{word:?} in --counts is not a whole number"))?))
    };
    counts.into_iter().enumerate().map(parse).collect()
}
