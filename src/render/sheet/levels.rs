//! Each level and its solution.

use maud::{Markup, html};

use super::board::{Board, Cell};
use crate::model::Order;
use crate::render::picture::goal;
use crate::render::words;
use crate::{Challenge, Outcome, Solution, Target};

/// `target` is shown once, with the wiring.
pub fn section(board: &Board, target: &Target, levels: &[(Challenge, Option<Outcome>)]) -> Markup {
    html! {
        @if !levels.is_empty() {
            section.levels {
                h2 { @if levels.len() == 1 { "Level" } @else { "Levels" } }
                div.cards { @for (level, outcome) in levels { (card(board, target, level, outcome.as_ref())) "\n" } }
            }
        }
    }
}

pub fn name(level: &Challenge) -> &str {
    level.name.as_deref().unwrap_or("Start")
}

/// A sentence where one will do, and else a drawing.
pub fn target(board: &Board, target: &Target) -> Markup {
    match (goal::sentence(board.puzzle, target), target.positions()) {
        (None, Some(wanted)) => {
            let free = || Cell { text: "?".into(), ..Cell::default() };
            board.figure("Target", &|clock| wanted[clock].map_or_else(free, |position| board.face(clock, position)))
        }
        (sentence, _) => html! { p.target { (sentence.unwrap_or_default()) } },
    }
}

fn card(board: &Board, usual: &Target, level: &Challenge, outcome: Option<&Outcome>) -> Markup {
    let total = match outcome {
        Some(Outcome::Solved(solution)) => Some(words::total(board.puzzle, solution)),
        Some(Outcome::Unsolvable(_) | Outcome::Stopped(_)) | None => None,
    };
    html! {
        div.card {
            h3 { (name(level)) @if let Some(total) = &total { " " span.total { (total) } } }
            @if let Some(description) = &level.description { p.description { (description) } }
            div.panels {
                (board.state("Set to", &level.start))
                @if level.target != *usual { (target(board, &level.target)) }
                @if let Some(best) = outcome.and_then(Outcome::best) { (presses(board, best)) }
            }
            @if let Some(outcome) = outcome.filter(|_| total.is_none()) {
                @let (verdict, rest) = words::verdict(board.puzzle, level, outcome);
                p.verdict { strong { (verdict) } (rest) }
            }
        }
    }
}

/// On the board where every switch sits on a cell, and else as a list.
fn presses(board: &Board, solution: &Solution) -> Markup {
    let (puzzle, moves) = (board.puzzle, solution.moves());
    let homes = &puzzle.switches.homes;
    if moves.is_empty() {
        return html! { p { "Nothing to press." } };
    }
    if puzzle.order() == Order::Irrelevant && !board.is_list() && moves.iter().all(|step| step.switch < homes.len()) {
        let mut counts = vec![0; puzzle.clocks.count()];
        moves.iter().for_each(|step| counts[homes[step.switch] as usize] = step.times);
        let cell = |clock: usize| Cell::number(counts[clock], counts[clock].to_string().replace('-', "−"));
        return board.figure("Press, in any order", &cell);
    }
    let items = html! {
        @for &step in &moves {
            li { span { (words::switch_label(puzzle, step.switch)) } " " strong { (words::amount(puzzle, step)) } }
        }
    };
    html! {
        figure.moves {
            @if puzzle.order_matters() {
                figcaption { "Press, in this order" } ol { (items) }
            } @else {
                figcaption { "Press, in any order" } ul { (items) }
            }
        }
    }
}
