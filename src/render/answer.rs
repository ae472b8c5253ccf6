//! An answer as text for people.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::board::{self, Layer};
use super::explanation::Reasoning;
use super::style::{BAD, FAINT, GOOD, PRESSED, STRONG, UNSETTLED};
use super::{json, stats, words};
use crate::Challenge;
use crate::diagnostic::Error;
use crate::diagnostic::escaped;
use crate::explain::is_off_target;
use crate::model::{Move, Order, Outcome, Puzzle, Solution};
use crate::solve::{Answer, EngineStatus, Skip};
use crate::verify::Replay;

/// More moves than this are not listed, or not beside a board that shows them.
const LONGEST_LIST: usize = 500;
const LONGEST_LIST_BESIDE_BOARD: usize = 30;

/// What to show beyond the solution. By default, nothing.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Extras<'a> {
    /// The board after each move.
    pub steps: bool,
    /// How many solutions were asked for.
    pub solutions: Option<usize>,
    /// Why the answer is right.
    pub reasoning: Option<&'a Reasoning>,
}

/// Writes the boards, the moves, the verdict and the engines that agreed.
pub fn write(
    out: &mut impl Write,
    puzzle: &Puzzle,
    challenge: &Challenge,
    answer: &Answer,
    extras: Extras,
) -> Result<(), Error> {
    let solution = answer.solution();
    writeln!(out)?;
    write_case(out, challenge)?;
    write_boards(out, puzzle, challenge, solution, extras.reasoning.is_some())?;
    if let Some(solution) = solution {
        write_moves(out, puzzle, solution)?;
        if extras.steps && board::is_drawable(puzzle) {
            write_steps(out, puzzle, challenge, solution)?;
        }
    }
    if let (Some(most), [_, ..]) = (extras.solutions, answer.solutions()) {
        write_solutions(out, puzzle, answer.solutions(), most)?;
    }
    if let Some(reasoning) = extras.reasoning {
        reasoning.write(out)?;
    }
    let (verdict, rest) = words::verdict(puzzle, challenge, answer.outcome());
    let (style, rest) = match answer.outcome() {
        Outcome::Solved(_) => (GOOD, rest),
        Outcome::Unsolvable(_) if extras.reasoning.is_some() => (BAD, ", as shown above.".into()),
        Outcome::Unsolvable(_) => (BAD, rest),
        Outcome::Stopped(_) => (UNSETTLED, rest),
    };
    writeln!(out, "{style}{verdict}{style:#}{rest}")?;
    writeln!(out, "{FAINT}{}{FAINT:#}", engines(answer))?;
    if !answer.stats().is_empty() {
        stats::write(out, puzzle, answer.stats())?;
    }
    Ok(())
}

fn write_case(out: &mut impl Write, challenge: &Challenge) -> io::Result<()> {
    let Some(name) = &challenge.name else { return Ok(()) };
    writeln!(out, "{STRONG}Case: {name}{STRONG:#}")?;
    for line in challenge.description.iter().flat_map(|description| description.lines()) {
        writeln!(out, "{}", escaped(&line.replace('\t', " ")))?;
    }
    writeln!(out)
}

fn write_boards(
    out: &mut impl Write,
    puzzle: &Puzzle,
    Challenge { start, target, .. }: &Challenge,
    solution: Option<&Solution>,
    is_explained: bool,
) -> io::Result<()> {
    if !board::is_drawable(puzzle) {
        let (rows, columns) = board::size(puzzle);
        write!(out, "The board, {rows} by {columns}, is too big to draw.")?;
        let is_wrong = |&(clock, &position): &(usize, &u32)| is_off_target(target, clock, position);
        let wrong = start.positions().iter().enumerate().filter(is_wrong).count();
        if wrong > 0 {
            write!(out, " It starts with {} off target.", words::counted(wrong, "clock"))?;
        }
        return writeln!(out, "\n");
    }
    let mut layers = vec![Layer::state("Start", puzzle, start, target)];
    layers.extend(Layer::targets(puzzle, target));
    if let Some(solution) = solution.filter(|_| board::has_cell_switches(puzzle)) {
        layers.push(Layer::presses("Presses", puzzle, solution.presses()));
    }
    // Reasoning speaks of clocks by name, and so does a list of switches that sit on them.
    if (is_explained || board::has_cell_switches(puzzle)) && !board::shows_names(puzzle) {
        layers.push(Layer::names(puzzle));
    }
    board::draw(out, puzzle, layers)
}

fn write_moves(out: &mut impl Write, puzzle: &Puzzle, solution: &Solution) -> io::Result<()> {
    let mut moves = solution.moves();
    let is_drawn = || board::has_cell_switches(puzzle) && board::is_drawable(puzzle);
    let title = match puzzle.order() {
        Order::Matters => "Press, in this order",
        Order::Irrelevant if moves.len() > LONGEST_LIST_BESIDE_BOARD && is_drawn() => {
            moves.retain(|step| step.switch >= puzzle.switches.homes.len());
            "Also press"
        }
        Order::Irrelevant | Order::Unreduced => "Press, in any order",
    };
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
        write!(out, "  {label}{gap}  {PRESSED}{}{PRESSED:#}", words::amount(puzzle, step))?;
        match words::instruction(puzzle, step).as_str() {
            "" => writeln!(out)?,
            instruction => writeln!(out, "  {FAINT}{instruction}{FAINT:#}")?,
        }
    }
    writeln!(out)
}

fn write_steps(out: &mut impl Write, puzzle: &Puzzle, challenge: &Challenge, solution: &Solution) -> Result<(), Error> {
    let mut replay = Replay::new(puzzle, &challenge.start)?;
    let moves = solution.moves();
    let after = |(number, &step): (usize, &Move)| {
        replay.try_press(step, u64::MAX).ok()?;
        let title = format!("{number}. {}", words::describe(puzzle, step));
        Some(Layer::state(&title, puzzle, &replay.state(), &challenge.target))
    };
    board::draw(out, puzzle, (1..).zip(&moves).take(LONGEST_LIST).map_while(after))?;
    if moves.len() > LONGEST_LIST {
        writeln!(out, "Only the first {LONGEST_LIST} moves are drawn.\n")?;
    }
    Ok(())
}

fn write_solutions(out: &mut impl Write, puzzle: &Puzzle, solutions: &[Solution], most: usize) -> io::Result<()> {
    let count = words::counted(solutions.len(), "cheapest solution");
    let title = if solutions.len() < most { format!("{count} in all") } else { format!("The first {count}") };
    writeln!(out, "{STRONG}{title}{STRONG:#}")?;
    let numbered = (1..).zip(solutions);
    let counts_suffice = match puzzle.order() {
        Order::Irrelevant => board::shows_all_presses(puzzle),
        Order::Unreduced | Order::Matters => false,
    };
    if counts_suffice {
        let layers =
            numbered.map(|(number, solution)| Layer::presses(&format!("{number}."), puzzle, solution.presses()));
        return board::draw(out, puzzle, layers);
    }
    for (number, solution) in numbered {
        let moves: Vec<String> = solution.moves().into_iter().map(|step| words::describe(puzzle, step)).collect();
        writeln!(out, "  {number}. {}", if moves.is_empty() { "no presses".into() } else { moves.join(", ") })?;
    }
    writeln!(out)
}

/// Which engines agreed, and what became of the others.
fn engines(answer: &Answer) -> String {
    let mut agreed = Vec::new();
    let mut parts = Vec::new();
    for (engine, status) in answer.engines() {
        match status {
            EngineStatus::Agreed => agreed.push(engine.name()),
            EngineStatus::Skipped(Skip::NotChosen) => parts.push(format!("{} {status}", engine.name())),
            EngineStatus::Skipped(_) | EngineStatus::Stopped(_) => {
                parts.push(format!("{} {} ({status})", engine.name(), json::status_name(status)));
            }
        }
    }
    match agreed[..] {
        [] => {}
        [only] => parts.insert(0, format!("{only} answered")),
        _ => parts.insert(0, format!("{} agreed", words::series(&agreed, "and"))),
    }
    format!("Engines: {}.", parts.join("; "))
}
