//! Generated levels, and why there are no more.

use serde::Serialize;

use crate::generate::{Level, LevelKind, LevelRequest, LevelSummary, Shortfall};
use crate::render::words::counted;
use crate::{Puzzle, Target};

/// The fields of `generate`.
#[derive(Serialize)]
pub struct Json<'a> {
    start: String,
    /// Only where it isn't the puzzle's.
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<&'a str>,
    cost: Option<u64>,
    /// Only where some levels aren't.
    #[serde(skip_serializing_if = "Option::is_none")]
    solvable: Option<bool>,
}

impl<'a> Json<'a> {
    /// `target` is the level's, as text, if it isn't the puzzle's.
    pub fn new(puzzle: &Puzzle, request: &LevelRequest, level: &Level, target: Option<&'a str>) -> Self {
        let solvable = (request.unsolvable > 0).then_some(level.is_solvable());
        Json { start: puzzle.format_state(level.start()), target, cost: level.cost(), solvable }
    }
}

/// A target that was `typed`, as level data holds it. There one face never stands for all clocks.
pub fn target_in_full(puzzle: &Puzzle, target: &Target, typed: &str) -> String {
    let Some(positions) = target.positions() else { return typed.into() };
    let mut faces = Vec::new();
    for (clock, position) in puzzle.clocks().zip(positions) {
        faces.push(position.map_or("?".into(), |position| clock.face(position)));
    }
    faces.join(" ")
}

/// One note for each reason why fewer levels were made than were asked for.
pub fn notes(request: &LevelRequest, summary: &LevelSummary) -> Vec<String> {
    let wanted = request.count;
    let mut notes: Vec<String> = summary.shortfalls().iter().map(|shortfall| explain(request, shortfall)).collect();
    notes.extend(summary.abandoned().iter().map(|&kind| giving_up(kind)));
    if let Some(stop) = summary.stopped() {
        let made = counted(summary.made(), "such level");
        // Giving up has its own note, above.
        let reason = stop.limit().map_or(String::new(), |_| format!(": {stop}"));
        notes.push(format!("stopped after {made} of {wanted}{reason}; more may exist"));
    } else if !notes.is_empty() && (request.ramp || request.unsolvable > 0) {
        notes.push(format!("made {} of {}", summary.made(), counted(wanted, "level")));
    }
    notes
}

fn giving_up(kind: LevelKind) -> String {
    let sought = match kind {
        LevelKind::Solvable => "solvable levels".into(),
        LevelKind::OfCost(cost) => format!("levels of cost {cost}"),
        LevelKind::Unsolvable => "unsolvable levels".into(),
    };
    format!("gave up on {sought}: a long run of tries found none, and the puzzle has too many states to try them all")
}

fn explain(request: &LevelRequest, shortfall: &Shortfall) -> String {
    let Shortfall { kind, found, wanted, ruled_out } = *shortfall;
    let (noun, qualifier) = match kind {
        LevelKind::Solvable => ("such level", String::new()),
        LevelKind::OfCost(cost) => ("such level", format!(" of cost {cost}")),
        LevelKind::Unsolvable => ("unsolvable level", String::new()),
    };
    let mut note = match found {
        0 => format!("the puzzle has no {noun}{qualifier}"),
        _ => format!("too few: the puzzle has only {}{qualifier}, not {wanted}", counted(found, noun)),
    };
    let options = [
        ("--unique", ruled_out.not_unique),
        (if request.required.not_greedy { "the file's `not_greedy`" } else { "--not-greedy" }, ruled_out.greedy),
        (if request.required.no_mirrors { "the file's `no_mirrors`" } else { "--no-mirrors" }, ruled_out.mirrors),
        ("the file's own cases", ruled_out.existing),
    ];
    for (option, count) in options {
        match count {
            0 => {}
            u64::MAX => note += &format!("; {option} ruled out too many to count"),
            _ => note += &format!("; {option} ruled out {count}"),
        }
    }
    match kind {
        LevelKind::Solvable if request.required.rising && !request.earlier.is_empty() => {
            let cost = if request.costs.is_some() { "--cost and " } else { "" };
            format!("{note}; {cost}the file's `rising` ruled out any other solvable starts")
        }
        LevelKind::Solvable if request.costs.is_some() => note + "; --cost ruled out the other solvable starts",
        LevelKind::OfCost(_) => note + "; --ramp allows no other cost there",
        LevelKind::Unsolvable if options.iter().all(|&(_, count)| count == 0) => {
            note + "; every other start is solvable"
        }
        LevelKind::Solvable | LevelKind::Unsolvable => note,
    }
}
