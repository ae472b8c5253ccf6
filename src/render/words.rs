//! Phrases that several outputs share.

use super::style::STRONG;
use crate::render::{Challenge, Titled};
use crate::{Move, Outcome, Puzzle, Solution, Turn};

/// `1 clock`, `2 clocks`, `2 switches`.
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    let is_sibilant = noun.ends_with("ch") || noun.ends_with('s');
    format!(
        "{count} {noun}{}",
        if count == "1" {
            ""
        } else if is_sibilant {
            "es"
        } else {
            "s"
        }
    )
}

pub fn heading(titled: &Titled) -> String {
    let puzzle = titled.file.puzzle();
    let (clocks, switches) = (counted(puzzle.clocks().len(), "clock"), counted(puzzle.switches().len(), "switch"));
    format!("{STRONG}{}{STRONG:#}: {clocks}, {switches}", titled.title)
}

/// A name that is only a number needs saying what it numbers.
pub fn switch_label(puzzle: &Puzzle, switch: usize) -> String {
    let name = puzzle.switch(switch).map(|switch| switch.name()).unwrap_or_default();
    if name.bytes().all(|byte| byte.is_ascii_digit()) { format!("switch {name}") } else { name.into() }
}

pub fn is_one_move(puzzle: &Puzzle, step: Move) -> bool {
    puzzle.switch(step.switch).is_some_and(|switch| switch.turn() == Turn::Any)
}

/// `×2`, `×2 backwards`, or for a switch that turns by any amount `by +2`.
pub fn amount(puzzle: &Puzzle, step: Move) -> String {
    match step.times {
        times if is_one_move(puzzle, step) => format!("by {times:+}"),
        times @ 0.. => format!("×{times}"),
        times => format!("×{} backwards", times.unsigned_abs()),
    }
}

/// A move with its switch: `switch 3 ×2`.
pub fn describe(puzzle: &Puzzle, step: Move) -> String {
    format!("{} {}", switch_label(puzzle, step.switch), amount(puzzle, step))
}

/// XML has no way to write these two characters.
pub fn fit_for_xml(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// `9 presses`, or `cost 14 in 9 presses` where that differs.
pub fn total(puzzle: &Puzzle, solution: &Solution) -> String {
    let moves = solution.moves();
    let count: u64 =
        moves.iter().map(|&step| if is_one_move(puzzle, step) { 1 } else { step.times.unsigned_abs() }).sum();
    let made = counted(count, if moves.iter().any(|&step| is_one_move(puzzle, step)) { "move" } else { "press" });
    if count == solution.cost() { made } else { format!("cost {} in {made}", solution.cost()) }
}

/// The verdict in a word or two, and the rest of its sentence.
pub fn verdict(puzzle: &Puzzle, level: &Challenge, outcome: &Outcome) -> (String, String) {
    match outcome {
        Outcome::Solved(solution) => (format!("Total: {}", total(puzzle, solution)), ", proved cheapest.".into()),
        Outcome::Stopped(unproved) => {
            let best = outcome.best().map_or("No solution was found so far.".into(), |best| {
                format!("The best solution so far is unproved: {}.", total(puzzle, best))
            });
            (
                "Stopped".into(),
                format!(": {}. {best} The lower bound on the cost is {}.", unproved.reason(), unproved.lower_bound()),
            )
        }
        _ => {
            let proof = if let Outcome::Unsolvable(Some(proof)) = outcome {
                proof.explain(puzzle, &level.start, &level.target)
            } else {
                None
            };
            (
                "Unsolvable".into(),
                format!(
                    ". {}",
                    proof.unwrap_or("Every way of pressing that the rules allow has been ruled out.".into())
                ),
            )
        }
    }
}
