//! Phrases that several outputs share.

use std::borrow::Borrow;

use super::style::STRONG;
pub use crate::diagnostic::{counted, escaped};
use crate::diagnostic::{replace_unfit, spelt_out, steers_terminal};
use crate::model::{Move, Outcome, Puzzle, Quota, Solution, Turn};
use crate::verify::why_unsolvable;
use crate::{Challenge, PuzzleFile};

/// `a, b and c`, with the conjunction given.
pub(super) fn series(items: &[impl Borrow<str>], conjunction: &str) -> String {
    match items {
        [] | [_] => items.concat(),
        [others @ .., last] => format!("{} {conjunction} {}", others.join(", "), last.borrow()),
    }
}

/// Escapes what could steer a terminal in finished output. Line ends, tabs and styles are the output's
/// own, so users' text that may hold those must be [`escaped`] before it goes in.
pub fn fit_for_terminal(text: &str) -> String {
    let is_unfit = |character| steers_terminal(character) && !matches!(character, '\n' | '\t' | '\x1b');
    replace_unfit(&text.replace("\r\n", "\n"), is_unfit, spelt_out)
}

/// Makes output [`fit_for_terminal`], and keeps users' text from posing as a command to the GitHub
/// Actions runner, which looks for `##[` anywhere in a log and for `::` at the start of a line.
pub fn defused(text: &str) -> String {
    let defuse = |line: &str| {
        let is_command = past_styles(line).trim_start().starts_with("::");
        if is_command { line.replacen("::", ": :", 1) } else { line.into() }
    };
    fit_for_terminal(text).replace("##[", "## [").split_inclusive('\n').map(defuse).collect()
}

/// A line without the styles that it begins with, which a log may or may not get.
fn past_styles(mut line: &str) -> &str {
    while let Some((_, rest)) = line.trim_start().strip_prefix("\x1b[").and_then(|styled| styled.split_once('m')) {
        line = rest;
    }
    line
}

/// The first line of a command's text: the puzzle's title and size.
pub fn heading(file: &PuzzleFile) -> String {
    let puzzle = file.puzzle();
    let clocks = counted(puzzle.clocks().len(), "clock");
    let switches = counted(puzzle.switches().len(), "switch");
    let edges = if puzzle.clocks.board.as_ref().is_some_and(|board| board.wraps) { "; the edges join up" } else { "" };
    format!("{STRONG}{}{STRONG:#}: {clocks}, {switches}{edges}", file.title())
}

/// A name that is only a number needs saying what it numbers.
pub(super) fn switch_label(puzzle: &Puzzle, switch: usize) -> String {
    let name = puzzle.switch(switch).map(|switch| switch.name()).unwrap_or_default();
    if name.bytes().all(|byte| byte.is_ascii_digit()) { format!("switch {name}") } else { name.into() }
}

fn is_one_move(puzzle: &Puzzle, step: Move) -> bool {
    puzzle.switch(step.switch).is_some_and(|switch| switch.turn() == Turn::Any)
}

/// `×2`, `×2 backwards`, or for a switch that turns by any amount `by +2`.
pub(super) fn amount(puzzle: &Puzzle, step: Move) -> String {
    match step.times {
        times if is_one_move(puzzle, step) => format!("by {times:+}"),
        times @ 0.. => format!("×{times}"),
        times => format!("×{} backwards", times.unsigned_abs()),
    }
}

/// How to make a move on the real thing, by the file's `description` and `directions`. Empty if it has neither.
pub(super) fn instruction(puzzle: &Puzzle, step: Move) -> String {
    let description = puzzle.switches.descriptions.get(&step.switch).map(|text| escaped(text));
    let can_reverse = puzzle.switch(step.switch).is_some_and(|switch| switch.turn() != Turn::Forward);
    let directions = puzzle.switches.directions.as_ref().filter(|_| can_reverse);
    let way =
        directions.map(|ways| format!("{} {}", step.times.unsigned_abs(), escaped(&ways[usize::from(step.times < 0)])));
    description.into_iter().chain(way).collect::<Vec<_>>().join(": ")
}

/// A move with its switch: `switch 3 ×2`.
pub(super) fn describe(puzzle: &Puzzle, step: Move) -> String {
    format!("{} {}", switch_label(puzzle, step.switch), amount(puzzle, step))
}

/// XML has no way to write these two characters.
pub(super) fn fit_for_xml(text: &str) -> String {
    fit_for_html(&text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
}

/// Finished markup, with a character reference for all that could steer a terminal but its layout.
pub fn fit_for_html(text: &str) -> String {
    let is_unfit = |character: char| steers_terminal(character) && !character.is_ascii_whitespace();
    replace_unfit(text, is_unfit, |code| format!("&#{code};"))
}

/// `9 presses`, or `cost 14 in 9 presses` where that differs.
pub(super) fn total(puzzle: &Puzzle, solution: &Solution) -> String {
    let moves = solution.moves();
    let count: u64 =
        moves.iter().map(|&step| if is_one_move(puzzle, step) { 1 } else { step.times.unsigned_abs() }).sum();
    let made = counted(count, if moves.iter().any(|&step| is_one_move(puzzle, step)) { "move" } else { "press" });
    if count == solution.cost() { made } else { format!("cost {} in {made}", solution.cost()) }
}

/// What a quota asks for, as a clause.
pub(super) fn demand(puzzle: &Puzzle, quota: &Quota) -> String {
    format!("`uses` asks for {} of {}", quota.presses(), puzzle.switches.quota_title(&puzzle.clocks, quota))
}

/// That the order of presses matters and which key is the cause, if it does.
pub fn why_order_matters(puzzle: &Puzzle) -> Option<String> {
    Some(format!("with `{}` the order of presses matters", puzzle.order_key()?))
}

/// The verdict in a word or two, and the rest of its sentence.
pub fn verdict(puzzle: &Puzzle, Challenge { start, target, .. }: &Challenge, outcome: &Outcome) -> (String, String) {
    match outcome {
        Outcome::Solved(solution) => (format!("Total: {}", total(puzzle, solution)), ", proved cheapest.".into()),
        Outcome::Stopped(unproved) => {
            let bound = unproved.lower_bound();
            let best = match outcome.best() {
                // As when only the list of all cheapest solutions was cut short.
                Some(best) if best.cost() == bound => format!("No solution is cheaper than {}.", total(puzzle, best)),
                Some(best) => format!("The best solution so far is unproved: {}.", total(puzzle, best)),
                None => "No solution was found so far.".into(),
            };
            ("Stopped".into(), format!(": {}. {best} The lower bound on the cost is {bound}.", unproved.reason()))
        }
        Outcome::Unsolvable(certificate) => {
            let proof = why_unsolvable(puzzle, start, target, certificate.as_ref());
            ("Unsolvable".into(), format!(". {proof}"))
        }
    }
}
