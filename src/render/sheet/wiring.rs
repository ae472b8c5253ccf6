//! The clocks, the target, and what each switch does.

use std::collections::BTreeMap;
use std::ops::Range;

use maud::{Markup, html};

use super::board::{Board, Cell, signed};
use super::levels;
use crate::model::{Rule, listed};
use crate::render::words::{self, counted};
use crate::{Overflow, Puzzle, Target, Turn};

/// Longer lists are cut short.
const MAX_ITEMS: usize = 64;
/// The wires of a board's switches are drawn, if those drawings have at most so many cells in all.
const MAX_DRAWN_CELLS: usize = 2500;
/// With more columns than this, a switch's notes stand below its row.
const MAX_CLOCKS_BESIDE_NOTES: usize = 8;

pub fn section(board: &Board, target: &Target) -> Markup {
    let puzzle = board.puzzle;
    let stencil = Stencil::find(puzzle).filter(|_| !board.is_list());
    let tables = formula_tables(puzzle);
    let is_shown = |&switch: &usize| {
        puzzle.switches.stamp_of(switch).is_none()
            && !tables.iter().any(|(made, _)| made.contains(&switch))
            && !stencil.as_ref().is_some_and(|stencil| stencil.fits(puzzle, switch))
    };
    let switches = Vec::from_iter((0..puzzle.rules().len()).filter(is_shown));
    let has_steps = switches.iter().any(|&switch| !puzzle.wires(switch).is_empty());
    let is_drawn = switches.len() * puzzle.clocks.count() <= MAX_DRAWN_CELLS
        && switches.iter().all(|&switch| puzzle.behaviour(switch).first_key().is_none());
    let common = common_terms(puzzle);
    let notes = |switch: usize| [behaviour(puzzle, switch), terms(puzzle, switch, &common)].concat().join(" ");
    html! {
        section.wiring {
            h2 { "Wiring" }
            p { (facts(puzzle, &common).join(" ")) }
            (levels::target(board, target))
            @if let Some(stencil) = &stencil {
                div.stencil {
                    (drawing(board, stencil.example))
                    p {
                        @if switches.iter().any(|&switch| switch < puzzle.switches.homes.len()) {
                            "Each cell that isn't shown below turns"
                        } @else {
                            "Each cell with a switch turns"
                        }
                        " the cells around it as the ringed one does"
                        @if stencil.wraps { ", round the edges too." } @else { ", as far as the board goes." }
                        " " (notes(stencil.example))
                    }
                }
            }
            @if switches.is_empty() {
            } @else if board.is_list() && has_steps {
                (matrix(puzzle, &switches, &notes))
            } @else if is_drawn {
                div.drawings { @for &switch in &switches { div { (drawing(board, switch)) p.note { (notes(switch)) } } } }
            } @else {
                (list(puzzle, &switches, &notes))
            }
            @for (made, keys) in tables {
                @let names = made.clone().map(|switch| words::switch_label(puzzle, switch));
                p { strong { (listed(names, MAX_ITEMS, ", ", " and ")) } ": " (keys) "." }
            }
            (stamps(puzzle, &common))
        }
    }
}

/// The tables whose switches all follow a formula that reads the state, and have no description. Each is told once, by its keys.
fn formula_tables(puzzle: &Puzzle) -> Vec<&(Range<usize>, String)> {
    let is_bare_formula =
        |switch: usize| puzzle.behaviour(switch).has_formula() && description(puzzle, switch).is_none();
    let tables = puzzle.switches.formula_tables.iter();
    tables.filter(|(made, _)| made.len() > 1 && made.clone().all(is_bare_formula)).collect()
}

/// Sentences on the clocks, and on what holds for all switches.
fn facts(puzzle: &Puzzle, common: &[String]) -> Vec<String> {
    let clocks = &puzzle.clocks;
    let mut kinds: Vec<(String, Vec<usize>)> = Vec::new();
    let mut places = BTreeMap::new();
    for clock in 0..clocks.count() {
        let modulus = clocks.moduli[clock];
        let faces = match clocks.faces_of(clock) {
            Some(faces) => listed(faces.names.iter().cloned(), MAX_ITEMS, ", ", ", "),
            None if modulus == 2 => "0, 1".into(),
            None => format!("0 to {}", modulus - 1),
        };
        let ends = match puzzle.overflow_of(clock) {
            Overflow::Wrap => ", and round again",
            Overflow::Block => ", and no press may push one past either end",
            Overflow::Clamp => ", and one that is pushed past an end stays there",
        };
        let is_turned = !puzzle.order_matters() || puzzle.switches.wire_count() > 0;
        let words = format!("{faces}{}", if is_turned { ends } else { "" });
        let place = *places.entry(words.clone()).or_insert(kinds.len());
        if place == kinds.len() {
            kinds.push((words, Vec::new()));
        }
        kinds[place].1.push(clock);
    }
    let mut facts = Vec::from_iter(kinds.iter().map(|(words, own)| {
        let names = listed(own.iter().map(|&clock| clocks.name(clock).into()), MAX_ITEMS, ", ", " and ");
        match (kinds.len(), own.len()) {
            (1, _) => format!("Each clock shows {words}."),
            (_, 1) => format!("Clock {names} shows {words}."),
            _ => format!("Clocks {names} show {words}."),
        }
    }));
    if clocks.board.as_ref().is_some_and(|board| board.wraps) {
        facts.push("The edges of the board join up.".into());
    }
    if !common.is_empty() {
        facts.push(format!("For every switch: {}", common.join(" ")));
    }
    let directions = puzzle.switches.directions.as_ref();
    facts.extend(
        directions.map(|[forwards, backwards]| format!("Forwards is {forwards}, and backwards is {backwards}.")),
    );
    facts.extend(puzzle.avoid().map(|avoid| format!("It may never be that {}.", clocks.describe_condition(avoid))));
    for quota in puzzle.quotas() {
        facts.push(format!("A solution has {} of {}.", quota.presses(), puzzle.switches.quota_title(clocks, quota)));
    }
    facts
}

fn all_terms(rule: &Rule) -> Vec<String> {
    let turn = match rule.turn {
        Turn::Forward => None,
        Turn::Both => Some("It also goes backwards.".into()),
        Turn::Any => Some("Any amount, either way, is one move.".into()),
    };
    let cost = (rule.cost != 1).then(|| format!("A move costs {}.", rule.cost));
    let cap = rule.max_presses().map(|cap| format!("At most {}.", counted(cap, "press")));
    [turn, cost, cap].into_iter().flatten().collect()
}

fn common_terms(puzzle: &Puzzle) -> Vec<String> {
    let mut common = puzzle.rules().first().map(all_terms).unwrap_or_default();
    common.retain(|term| puzzle.rules().iter().all(|rule| all_terms(rule).contains(term)));
    common
}

/// Sentences on a switch's turn, cost and cap, but for those that are `common` to all.
fn terms(puzzle: &Puzzle, switch: usize, common: &[String]) -> Vec<String> {
    all_terms(&puzzle.rules()[switch]).into_iter().filter(|term| !common.contains(term)).collect()
}

/// How to work a switch on the real thing, as a sentence.
fn description(puzzle: &Puzzle, switch: usize) -> Option<String> {
    let text = puzzle.switches.descriptions.get(&switch)?.trim();
    Some(format!("{text}{}", if text.ends_with(['.', '!', '?']) { "" } else { "." }))
}

/// Sentences on how to press a switch, and on all that it does beside its steps.
fn behaviour(puzzle: &Puzzle, switch: usize) -> Vec<String> {
    let own = puzzle.behaviour(switch);
    let sentences = [
        description(puzzle, switch),
        own.condition.as_ref().map(|own| format!("Only if {}.", puzzle.clocks.describe_condition(own))),
        own.effects.first().map(|_| format!("It will {}.", puzzle.describe_effects(&own.effects, MAX_ITEMS))),
        own.also.first().map(|_| format!("Also: {}.", puzzle.describe_parts(&own.also, MAX_ITEMS))),
    ];
    sentences.into_iter().flatten().collect()
}

/// A row for each switch, and a column for each clock.
fn matrix(puzzle: &Puzzle, switches: &[usize], notes: &dyn Fn(usize) -> String) -> Markup {
    let is_wide = puzzle.clocks.count() > MAX_CLOCKS_BESIDE_NOTES;
    let has_notes = !is_wide && switches.iter().any(|&switch| !notes(switch).is_empty());
    html! {
        table.matrix {
            thead { tr {
                th { "One press of" }
                @for clock in puzzle.clocks() { th.step { (clock.name()) } }
                @if has_notes { th {} }
            } }
            tbody { @for &switch in switches {
                @let steps = BTreeMap::from_iter(puzzle.shortest_steps(switch));
                tr {
                    th { (words::switch_label(puzzle, switch)) }
                    @for clock in 0..puzzle.clocks.count() {
                        @match steps.get(&clock) {
                            Some(&step) => td.step.shaded { (signed(step)) },
                            None => td.step {},
                        }
                    }
                    @if has_notes { td.note { (notes(switch)) } }
                }
                @if is_wide && !notes(switch).is_empty() {
                    tr.below { td.note colspan=(puzzle.clocks.count() + 1) { (notes(switch)) } }
                }
            } }
        }
    }
}

fn list(puzzle: &Puzzle, switches: &[usize], notes: &dyn Fn(usize) -> String) -> Markup {
    html! {
        dl.switches { @for &switch in switches {
            @let steps = puzzle.shortest_steps(switch);
            div {
                dt { (words::switch_label(puzzle, switch)) }
                dd { (notes(switch)) @if !steps.is_empty() { " It turns " (puzzle.describe_steps(&steps, usize::MAX)) "." } }
            }
        } }
    }
}

/// A stamp is told once, as it was drawn.
fn stamps(puzzle: &Puzzle, common: &[String]) -> Markup {
    let stamps = puzzle.switches.stamps.iter().filter(|stamp| !stamp.switches.is_empty());
    html! {
        @for stamp in stamps {
            @let first = stamp.switches.start;
            @let last = stamp.switches.end - 1;
            @let name = |switch| puzzle.switches.name(&puzzle.clocks, switch);
            p.stamp {
                @if let Some(name) = &stamp.name { strong { (name) } " " }
                code { (stamp.drawing.trim_matches('`')) }
                @if stamp.is_rewrite { " rewrites the cells under it" } @else { " turns the cells under it" }
                @if first == last { ", as the switch " (name(first)) "." } @else {
                    ", in any of " (stamp.switches.len()) " places, from " (name(first)) " to " (name(last)) "."
                    " Each is named after the cell under the drawing's first."
                }
                @if let Some(condition) = &stamp.condition { " Only if " (puzzle.clocks.describe_condition(condition)) "." }
                @if let Some(description) = description(puzzle, first) { " " (description) }
                " " (terms(puzzle, first, common).join(" "))
            }
        }
    }
}

fn drawing(board: &Board, switch: usize) -> Markup {
    let puzzle = board.puzzle;
    let steps = BTreeMap::from_iter(puzzle.shortest_steps(switch));
    let home = puzzle.switches.homes.get(switch).map(|&home| home as usize);
    let cell = |clock: usize| {
        let step = steps.get(&clock).copied().unwrap_or(0);
        Cell { is_ringed: home == Some(clock), ..Cell::number(step, signed(step)) }
    };
    board.figure(&words::switch_label(puzzle, switch), &cell)
}

/// The shape that most switches of a grid share, so that one drawing stands for them all.
struct Stencil {
    example: usize,
    /// Rows down, columns to the right, and the step.
    offsets: Vec<(i64, i64, i64)>,
    wraps: bool,
}

impl Stencil {
    fn find(puzzle: &Puzzle) -> Option<Self> {
        let board = puzzle.clocks.board.as_ref().filter(|board| board.is_grid)?;
        let homes = &puzzle.switches.homes;
        let middle = |switch: usize| (2 * switch).abs_diff(homes.len().saturating_sub(1));
        let example =
            (0..homes.len()).max_by_key(|&switch| (puzzle.wires(switch).len(), std::cmp::Reverse(middle(switch))))?;
        let (row, column) = board.places[homes[example] as usize];
        let offset = |(clock, step): (usize, i64)| {
            let place = board.places[clock];
            (i64::from(place.0) - i64::from(row), i64::from(place.1) - i64::from(column), step)
        };
        let stencil = Stencil {
            example,
            offsets: puzzle.shortest_steps(example).into_iter().map(offset).collect(),
            wraps: board.wraps,
        };
        let fitting = (0..homes.len()).filter(|&switch| stencil.fits(puzzle, switch)).count();
        (fitting > 1 && 2 * fitting >= homes.len()).then_some(stencil)
    }

    fn fits(&self, puzzle: &Puzzle, switch: usize) -> bool {
        let Some(&home) = puzzle.switches.homes.get(switch) else { return false };
        let setting = puzzle.vocabulary.setting(&puzzle.clocks);
        let (row, column) = setting.place(home as usize);
        let wire = |&(down, right, step): &(i64, i64, i64)| {
            Some((setting.clock_at(i64::from(row) + down, i64::from(column) + right)?, step))
        };
        let mut steps = Vec::from_iter(self.offsets.iter().filter_map(wire));
        steps.sort_unstable();
        let [own, example] = [switch, self.example].map(|own| Rule { period: 0, ..puzzle.rules()[own] });
        steps == puzzle.shortest_steps(switch) && own == example && puzzle.behaviour(switch).first_key().is_none()
    }
}
