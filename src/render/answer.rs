//! An answer as text for people.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::board::{self, Layer};
use super::style::{BAD, FAINT, GOOD, PRESSED, STRONG, UNSETTLED};
use super::words;
use crate::render::Challenge;
use crate::{Answer, EngineStatus, Error, Outcome, Overflow, Puzzle, Replay, Skip, Solution};

/// More moves than this are not listed, or not beside a board that shows them.
const LONGEST_LIST: usize = 500;
const LONGEST_LIST_BESIDE_BOARD: usize = 30;

pub struct Extras {
    pub steps: bool,
    /// How many solutions were asked for.
    pub solutions: Option<usize>,
}

pub fn write(
    out: &mut impl Write,
    puzzle: &Puzzle,
    level: &Challenge,
    answer: &Answer,
    extras: Extras,
) -> Result<(), Error> {
    writeln!(out)?;
    if let Some(name) = &level.name {
        writeln!(out, "{STRONG}Case: {name}{STRONG:#}\n")?;
    }
    let outcome = answer.outcome();
    let shown = answer.solutions().first().or(outcome.best());
    let presses = shown
        .filter(|_| board::has_cell_switches(puzzle))
        .map(|best| Layer::presses("Presses", puzzle, best.presses()));
    let states = [Layer::state("Start", puzzle, &level.start, &level.target), Layer::target(puzzle, &level.target)];
    board::draw(out, puzzle, states.into_iter().chain(presses))?;
    if !board::is_drawable(puzzle) {
        write_summary(out, puzzle, level)?;
    }
    if let Some(solution) = shown {
        write_moves(out, puzzle, solution)?;
        if extras.steps && board::is_drawable(puzzle) {
            write_steps(out, puzzle, level, solution)?;
        }
    }
    if let (Some(most), [_, ..]) = (extras.solutions, answer.solutions()) {
        write_solutions(out, puzzle, answer.solutions(), most)?;
    }
    let style = match outcome {
        Outcome::Solved(_) => GOOD,
        Outcome::Unsolvable(_) => BAD,
        Outcome::Stopped(_) => UNSETTLED,
    };
    let (verdict, rest) = words::verdict(puzzle, level, outcome);
    writeln!(out, "{style}{verdict}{style:#}{rest}")?;
    Ok(writeln!(out, "{FAINT}{}{FAINT:#}", engines(answer))?)
}

fn write_summary(out: &mut impl Write, puzzle: &Puzzle, level: &Challenge) -> io::Result<()> {
    let (rows, columns) = board::size(puzzle);
    write!(out, "The board, {rows} by {columns}, is too big to draw.")?;
    if let Some(wanted) = level.target.positions() {
        let is_wrong = |&(wanted, &position): &(&Option<u32>, &u32)| wanted.is_some_and(|wanted| wanted != position);
        write!(
            out,
            " It starts with {} off target.",
            words::counted(wanted.iter().zip(level.start.positions()).filter(is_wrong).count(), "clock")
        )?;
    }
    writeln!(out, "\n")
}

fn write_moves(out: &mut impl Write, puzzle: &Puzzle, solution: &Solution) -> io::Result<()> {
    let (mut moves, is_ordered) = (solution.moves(), puzzle.overflow() == Overflow::Block);
    let mut title = if is_ordered { "Press, in this order" } else { "Press, in any order" };
    if moves.len() > LONGEST_LIST_BESIDE_BOARD
        && !is_ordered
        && board::has_cell_switches(puzzle)
        && board::is_drawable(puzzle)
    {
        moves.retain(|step| puzzle.switch(step.switch).is_some_and(|switch| switch.home().is_none()));
        title = "Also press";
    }
    if moves.len() > LONGEST_LIST {
        return writeln!(out, "There are {} moves to make; --format json lists them.\n", moves.len());
    }
    if moves.is_empty() {
        return Ok(());
    }
    writeln!(out, "{STRONG}{title}{STRONG:#}")?;
    let labels: Vec<String> = moves.iter().map(|step| words::switch_label(puzzle, step.switch)).collect();
    let width = labels.iter().map(|label| label.width()).max().unwrap_or(0);
    for (label, &step) in labels.iter().zip(&moves) {
        let gap = " ".repeat(width - label.width());
        writeln!(out, "  {label}{gap}  {PRESSED}{}{PRESSED:#}", words::amount(puzzle, step))?;
    }
    writeln!(out)
}

fn write_steps(out: &mut impl Write, puzzle: &Puzzle, level: &Challenge, solution: &Solution) -> Result<(), Error> {
    let mut replay = Replay::new(puzzle, &level.start)?;
    let moves = solution.moves();
    let layers = (1..).zip(&moves).take(LONGEST_LIST).map_while(|(number, &step)| {
        replay.press(step).ok()?;
        Some(Layer::state(
            &format!("{number}. {}", words::describe(puzzle, step)),
            puzzle,
            &replay.state(),
            &level.target,
        ))
    });
    board::draw(out, puzzle, layers)?;
    if moves.len() > LONGEST_LIST {
        writeln!(out, "Only the first {LONGEST_LIST} moves are drawn.\n")?;
    }
    Ok(())
}

fn write_solutions(out: &mut impl Write, puzzle: &Puzzle, solutions: &[Solution], most: usize) -> io::Result<()> {
    let count = words::counted(solutions.len(), "cheapest solution");
    writeln!(
        out,
        "{STRONG}{}{STRONG:#}",
        if solutions.len() < most { format!("{count} in all") } else { format!("The first {count}") }
    )?;
    if puzzle.overflow() == Overflow::Wrap && board::shows_all_presses(puzzle) {
        let layers = (1..)
            .zip(solutions)
            .map(|(number, solution)| Layer::presses(&format!("{number}."), puzzle, solution.presses()));
        return board::draw(out, puzzle, layers);
    }
    for (number, solution) in (1..).zip(solutions) {
        let moves: Vec<String> = solution.moves().into_iter().map(|step| words::describe(puzzle, step)).collect();
        writeln!(out, "  {number}. {}", if moves.is_empty() { "no presses".into() } else { moves.join(", ") })?;
    }
    writeln!(out)
}

/// Which engines agreed, and what became of the others.
fn engines(answer: &Answer) -> String {
    let agreed: Vec<&str> = answer
        .engines()
        .filter(|(_, status)| *status == EngineStatus::Agreed)
        .map(|(engine, _)| engine.name())
        .collect();
    let mut parts = match agreed.split_last() {
        None => Vec::new(),
        Some((only, [])) => vec![format!("{only} answered")],
        Some((last, others)) => vec![format!("{} and {last} agreed", others.join(", "))],
    };
    parts.extend(answer.engines().filter_map(|(engine, status)| match status {
        EngineStatus::Agreed => None,
        EngineStatus::Skipped(Skip::NotChosen) => Some(format!("{} {status}", engine.name())),
        _ => Some(format!("{} {} ({status})", engine.name(), super::json::status_name(status))),
    }));
    format!("Engines: {}.", parts.join("; "))
}
