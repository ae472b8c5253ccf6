//! The way home from any position: for each switch, a sum of what the clocks show.

use std::collections::BTreeMap;

use maud::{Markup, html};
use num_bigint::BigUint;

use super::board::{Board, Cell};
use super::levels;
use crate::analysis::product;
use crate::analysis::sums::{Sum, sums};
use crate::model::{Goal, listed};
use crate::render::words::{self, series};
use crate::{Challenge, Error, Limits, Outcome, Puzzle, Target, Turn};

/// Nobody works out more sums by hand, or longer ones.
const MAX_SWITCHES: usize = 100;
const MAX_CLOCKS: usize = 144;
/// Levels with further targets have their solutions alone.
const MAX_TARGETS: usize = 4;

pub fn section(
    board: &Board,
    usual: &Target,
    levels: &[(Challenge, Option<Outcome>)],
    limits: &Limits,
) -> Result<Markup, Error> {
    let puzzle = board.puzzle;
    let mut sections = Vec::new();
    if !(1..=MAX_SWITCHES).contains(&puzzle.rules().len()) || puzzle.clocks.count() > MAX_CLOCKS {
        return Ok(html! {});
    }
    let mut targets = vec![usual];
    for (level, _) in levels {
        if targets.len() < MAX_TARGETS && !targets.contains(&&level.target) {
            targets.push(&level.target);
        }
    }
    let has_several = levels.iter().any(|(level, _)| level.target != *usual);
    for target in targets {
        let Some(sums) = sums(puzzle, target, limits)? else { continue };
        let served =
            Vec::from_iter(levels.iter().map(|own| &own.0).filter(|level| level.target == *target).map(levels::name));
        let served = has_several.then(|| listed(served.into_iter().map(String::from), 6, ", ", " and "));
        sections.push(Sums { board, target, sums, readings: Readings::new(puzzle) }.markup(served));
    }
    Ok(html! { @for section in sections { (section) } })
}

/// The number that a game master takes each face for.
struct Readings {
    /// For each clock whose faces are whole numbers that count up, the first. Others are read by their position.
    firsts: Vec<Option<i64>>,
}

impl Readings {
    fn new(puzzle: &Puzzle) -> Self {
        let first = |clock: usize| {
            let Some(faces) = puzzle.clocks.faces_of(clock) else { return Some(0) };
            let first = i64::from(faces.names[0].parse::<i32>().ok()?);
            faces.names.iter().zip(first..).all(|(face, number)| *face == number.to_string()).then_some(first)
        };
        Readings { firsts: (0..puzzle.clocks.count()).map(first).collect() }
    }

    /// What is added to a sum of readings.
    fn constant(&self, sum: &Sum) -> i64 {
        let excess = |&(clock, weight): &(usize, i64)| i128::from(weight) * i128::from(self.firsts[clock].unwrap_or(0));
        (i128::from(sum.constant) - sum.weights.iter().map(excess).sum::<i128>()).rem_euclid(sum.modulus.into()) as i64
    }

    /// A table for each list of faces that can't be read as they are.
    fn legends(&self, puzzle: &Puzzle) -> Markup {
        let clocks = &puzzle.clocks;
        let mut lists: Vec<(&[String], Vec<String>)> = Vec::new();
        for clock in (0..clocks.count()).filter(|&clock| self.firsts[clock].is_none()) {
            let faces = clocks.faces_of(clock).map_or(&[][..], |faces| &faces.names);
            match lists.iter_mut().find(|(known, _)| *known == faces) {
                Some((_, names)) => names.push(clocks.subject(clock)),
                None => lists.push((faces, vec![clocks.subject(clock)])),
            }
        }
        html! {
            @for (faces, names) in lists {
                p.legend {
                    @if names.len() == clocks.count() { "On every clock" } @else {
                        "On " @for (index, name) in names.iter().enumerate() { @if index > 0 { ", " } var { (name) } }
                    }
                    ", read "
                    @for (position, face) in faces.iter().enumerate() {
                        @if position > 0 { ", " }
                        span { strong { (face) } " as " (position) }
                    }
                    "."
                }
            }
        }
    }
}

struct Sums<'a> {
    board: &'a Board<'a>,
    target: &'a Target,
    sums: Vec<Sum>,
    readings: Readings,
}

impl Sums<'_> {
    /// `served` names the levels with this target, if some have another.
    fn markup(&self, served: Option<String>) -> Markup {
        let puzzle = self.board.puzzle;
        let moduli =
            Vec::from_iter(self.sums.iter().filter(|sum| sum.modulus > 1).map(|sum| (sum.modulus, sum.divisor)));
        let common = moduli.first().copied().filter(|first| moduli.iter().all(|own| own == first));
        let is_drawn = !self.board.is_list() && puzzle.clocks.board.is_some();
        html! {
            section.sums {
                div.intro {
                    h2 { "From any position" @if let Some(served) = served { ", for " (served) } }
                    p {
                        @if is_drawn {
                            "For each switch, multiply what each shaded clock shows by the number on it, and add up."
                        } @else {
                            "Put what each clock shows into the sums."
                        }
                        @match common {
                            Some((modulus, divisor)) => {
                                " Then " span.common { (reduction(modulus, divisor)) } "."
                            }
                            None => { " Then do as it says beside each." }
                        }
                        " Press the switch that many times. The switches may come in any order. "
                        (self.remarks().join(" "))
                    }
                    (self.readings.legends(puzzle))
                }
                @if is_drawn { (self.drawings(common.is_none())) } @else { (self.table(common.is_none())) }
            }
        }
    }

    fn remarks(&self) -> Vec<String> {
        let puzzle = self.board.puzzle;
        let mut remarks = Vec::new();
        let mut periods =
            Vec::from_iter(puzzle.rules().iter().filter(|rule| rule.turn != Turn::Forward).map(|rule| rule.period));
        periods.retain(|&period| period > 2);
        periods.sort_unstable();
        periods.dedup();
        match periods[..] {
            [] => {}
            [period] => remarks
                .push(format!("On a switch that goes both ways, {} forwards is 1 backwards, and so on.", period - 1)),
            _ => remarks
                .push("On a switch that goes both ways, the rest of a full round backwards does the same.".into()),
        }
        let is_capped = |&switch: &usize| puzzle.rules()[switch].is_capped();
        let capped = (0..self.sums.len()).filter(is_capped).map(|switch| words::switch_label(puzzle, switch));
        let capped = Vec::from_iter(capped);
        if !capped.is_empty() {
            let which = if capped.len() > 4 { "a switch".into() } else { series(&capped, "or") };
            remarks.push(format!("If {which} can't be pressed so often, there is no way to the target."));
        }
        if !self.reaches_all() {
            remarks.push("Not every position can be solved. If these presses miss the target, none reach it: a clock has slipped, or was set wrongly.".into());
        }
        remarks
    }

    /// No two lists of counts do the same, so they reach all positions if they are as many.
    fn reaches_all(&self) -> bool {
        let puzzle = self.board.puzzle;
        let counts: BigUint = product(puzzle.rules().iter().map(|rule| rule.period));
        let is_fixed = |clock: usize| match self.target.goal() {
            Goal::Positions(positions) => positions[clock].is_some(),
            Goal::Same | Goal::Patterns(_) | Goal::Formulas(_) => clock > 0,
        };
        counts
            == product((0..puzzle.clocks.count()).filter(|&clock| is_fixed(clock)).map(|clock| puzzle.moduli()[clock]))
    }

    fn table(&self, shows_reductions: bool) -> Markup {
        let puzzle = self.board.puzzle;
        html! {
            table.formulas { tbody { @for (switch, sum) in self.sums.iter().enumerate() {
                tr {
                    th { (words::switch_label(puzzle, switch)) }
                    td.sum { (self.formula(sum)) }
                    @if shows_reductions { td.reduction { @if sum.modulus > 1 { (reduction(sum.modulus, sum.divisor)) } } }
                    td.blank {}
                }
            } } }
        }
    }

    /// What is added comes first, so that the sum seldom begins below 0.
    fn formula(&self, sum: &Sum) -> Markup {
        let constant = self.readings.constant(sum);
        let (added, taken): (Vec<_>, Vec<_>) =
            sum.weights.iter().map(|&(clock, weight)| (Some(clock), weight)).partition(|term| term.1 > 0);
        let constant = Some((None, constant)).filter(|_| constant != 0 || sum.weights.is_empty());
        html! {
            @for (index, (clock, weight)) in constant.into_iter().chain(added).chain(taken).enumerate() {
                @if index > 0 { " " }
                span {
                    @if weight < 0 { "− " } @else if index > 0 { "+ " }
                    @match clock {
                        None => { (weight) }
                        Some(clock) => {
                            @if weight.abs() != 1 { (weight.abs()) " × " }
                            var { (self.board.puzzle.clocks.subject(clock)) }
                        }
                    }
                }
            }
        }
    }

    fn drawings(&self, shows_reductions: bool) -> Markup {
        html! {
            div.drawings { @for (switch, sum) in self.sums.iter().enumerate() {
                @let weights = BTreeMap::from_iter(sum.weights.iter().copied());
                @let constant = self.readings.constant(sum);
                @let cell = |clock: usize| {
                    let weight = weights.get(&clock).copied().unwrap_or(0);
                    Cell::number(weight, weight.to_string().replace('-', "−"))
                };
                div {
                    (self.board.figure(&words::switch_label(self.board.puzzle, switch), &cell))
                    @if constant != 0 { p.note.constant { "and add " (constant) } }
                    @if shows_reductions && sum.modulus > 1 { p.note.reduction { (reduction(sum.modulus, sum.divisor)) } }
                }
            } }
        }
    }
}

/// How a sum becomes a count.
fn reduction(modulus: u32, divisor: u32) -> String {
    let range = if modulus == 2 { "0 or 1".into() } else { format!("0 to {}", modulus - 1) };
    let division = if divisor == 1 { String::new() } else { format!(", and divide by {divisor}") };
    format!("add or subtract {modulus} until it is {range}{division}")
}
