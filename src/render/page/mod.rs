//! A self-contained page on which to play.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::{Value, json};

use super::picture::dial;
use crate::render::{Challenge, Titled};
use crate::render::{board, words};
use crate::{Outcome, Overflow, Puzzle, Turn};

/// The browser itself then holds the page to its promise of no network use.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
/// Up to this many presses of a move are stepped through one by one.
const MOST_SINGLE_PRESSES: i64 = 12;

/// `levels` is not empty.
pub fn page(titled: &Titled, levels: &[(Challenge, Outcome)]) -> String {
    let puzzle = titled.file.puzzle();
    let can_reverse = puzzle.switches().any(|switch| switch.turn() != Turn::Forward);
    let is_long = puzzle.switches().any(|switch| switch.turn() == Turn::Any || switch.period() > Some(24));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (titled.title) }
                style { (PreEscaped(include_str!("play.css"))) }
            }
            body {
                // As an attribute, the data is escaped like any other text.
                main #game data-puzzle=(data(puzzle, levels)) {
                    header {
                        h1 { (titled.title) }
                        @if let Some(description) = titled.file.description() { p.faint { (description) } }
                        label hidden[levels.len() == 1] {
                            "Level "
                            select #level { @for (level, _) in levels { option { (level.name.as_deref().unwrap_or("start")) } } }
                        }
                    }
                    (clocks(puzzle, &levels[0].0))
                    section #panel {
                        p #score { "Cost " strong #cost { "0" } " " span #least {} }
                        p #status role="status" {}
                        (switches(puzzle))
                        div.row {
                            label hidden[!can_reverse] { input #backwards type="checkbox"; " Backwards" }
                            label hidden[!is_long] { "Presses at a time " input #times type="number" min="1" value="1"; }
                        }
                        div.row {
                            button #undo { "Undo" }
                            button #reset { "Reset" }
                            button #step { "Next move of the solution" }
                        }
                        p.faint {
                            "Point at a switch to see which clocks it turns. Tab or the arrow keys choose one, and Enter presses it"
                            @if can_reverse { "; with Shift it goes backwards" }
                            ". U undoes, R resets, and N makes the next move of the solution."
                        }
                    }
                }
                script { (PreEscaped(include_str!("play.js"))) }
            }
        }
        "\n"
    };
    page.0
}

fn clocks(puzzle: &Puzzle, first: &Challenge) -> Markup {
    let (rows, columns) = board::size(puzzle);
    let shows_names = dial::shows_names(puzzle);
    let mut switch_on = vec![None; puzzle.clocks().len()];
    puzzle
        .switches()
        .map_while(|switch| switch.home())
        .enumerate()
        .for_each(|(switch, home)| switch_on[home] = Some(switch));
    html! {
        section #board .folded[rows == 1] style={ "--columns:" (columns) } aria-label="Clocks" {
            @for (index, clock) in puzzle.clocks().enumerate() {
                @let place = (rows > 1).then(|| format!("grid-area:{}/{}", clock.place().0 + 1, clock.place().1 + 1));
                @let inside = html! {
                    svg viewBox="-36 -36 72 72" aria-hidden="true" { (dial::draw(puzzle, clock, first.start.positions()[index], None)) }
                    span.name hidden[!shows_names] { (clock.name()) }
                    span.wanted {}
                    span.badge {}
                };
                @if let Some(switch) = switch_on[index] {
                    button.clock data-switch=(switch) style=[place] { (inside) }
                } @else {
                    div.clock role="img" style=[place] { (inside) }
                }
            }
        }
    }
}

/// The switches that sit on no clock.
fn switches(puzzle: &Puzzle) -> Markup {
    html! {
        div #switches role="group" aria-label="Switches" {
            @for (index, switch) in puzzle.switches().enumerate().filter(|(_, switch)| switch.home().is_none()) {
                div.switch {
                    button data-switch=(index) {
                        (words::switch_label(puzzle, index))
                        @if switch.cost() != 1 { small { "costs " (switch.cost()) } }
                        small.used {}
                    }
                    @if switch.turn() != Turn::Forward {
                        button data-switch=(index) data-backwards aria-label={ (words::switch_label(puzzle, index)) " backwards" } { "↺" }
                    }
                }
            }
        }
    }
}

/// Costs and caps are strings, since they may not fit a JavaScript number.
fn data(puzzle: &Puzzle, levels: &[(Challenge, Outcome)]) -> Value {
    let clocks = puzzle.clocks().map(|clock| {
        let mut positions = 0..clock.modulus();
        let has_names = positions.clone().take(4096).any(|position| clock.face(position) != position.to_string());
        let faces = has_names.then(|| positions.by_ref().map(|position| clock.face(position)).collect::<Vec<_>>());
        json!({ "name": clock.name(), "modulus": clock.modulus(), "faces": faces, "scale": dial::scale(puzzle, clock) })
    });
    let switches = puzzle.switches().enumerate().map(|(index, switch)| {
        json!({
            "label": words::switch_label(puzzle, index),
            "wires": switch.wires().collect::<Vec<_>>(),
            "reverses": switch.turn() != Turn::Forward,
            "anyAmount": switch.turn() == Turn::Any,
            "cost": switch.cost().to_string(),
            "cap": switch.max_presses().map(|cap| cap.to_string()),
        })
    });
    let levels = levels.iter().map(|(level, outcome)| {
        let moves = outcome.best().into_iter().flat_map(|best| best.moves()).flat_map(|step| {
            let repeats = if words::is_one_move(puzzle, step) || step.times.abs() > MOST_SINGLE_PRESSES {
                1
            } else {
                step.times.abs()
            };
            std::iter::repeat_n((step.switch, step.times / repeats), repeats as usize)
        });
        let (verdict, rest) = words::verdict(puzzle, level, outcome);
        json!({
            "start": level.start.positions(),
            "target": level.target.positions(),
            "least": outcome.cost().map(|cost| cost.to_string()),
            "remark": outcome.cost().is_none().then(|| verdict + &rest),
            "solution": moves.collect::<Vec<_>>(),
        })
    });
    json!({
        "blocks": puzzle.overflow() == Overflow::Block,
        "clocks": clocks.collect::<Vec<_>>(),
        "switches": switches.collect::<Vec<_>>(),
        "levels": levels.collect::<Vec<_>>(),
    })
}
