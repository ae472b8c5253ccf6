//! Generated levels, and why there are no more.

use serde::Serialize;
use toml::Value;

use crate::generate::{Level, LevelKind, LevelRequest, LevelSummary, Shortfall};
use crate::render::words::counted;
use crate::{Puzzle, State};

#[derive(Serialize)]
pub struct Json {
    start: String,
    cost: Option<u64>,
    /// Only where some levels aren't.
    #[serde(skip_serializing_if = "Option::is_none")]
    solvable: Option<bool>,
}

impl Json {
    pub fn new(puzzle: &Puzzle, request: &LevelRequest, level: &Level) -> Self {
        let solvable = (request.unsolvable > 0).then_some(level.is_solvable());
        Json { start: puzzle.format_state(level.start()), cost: level.cost(), solvable }
    }
}

/// A level as a `[[case]]` table.
pub struct CaseTable<'a> {
    pub name: &'a str,
    pub level: &'a Level,
    /// As it was typed, if it isn't the file's.
    pub target: Option<&'a str>,
    pub unique: bool,
}

impl CaseTable<'_> {
    /// It begins with a blank line, so it can follow any file.
    pub fn to_toml(&self, puzzle: &Puzzle) -> String {
        let mut text = format!("\n[[case]]\nname = {}\n", Value::from(self.name));
        text += &format!("start = {}\n", Value::from(in_rows(puzzle, self.level.start())));
        if let Some(target) = self.target {
            text += &target_line(target);
        }
        match self.level.cost() {
            Some(cost) if self.unique => text + &format!("expect = {cost}\nunique = true\n"),
            Some(cost) => text + &format!("expect = {cost}\n"),
            None if self.level.is_solvable() => text + "expect = \"solvable\"\n",
            None => text + "expect = \"unsolvable\"\n",
        }
    }
}

/// `--target` reads a table, or a list that has one, as TOML. A file would misread those in quotes.
fn target_line(typed: &str) -> String {
    match typed.parse() {
        Ok(table @ Value::Table(_)) => format!("target = {table}\n"),
        Ok(Value::Array(list)) if list.iter().any(Value::is_table) => format!("targets = {}\n", Value::Array(list)),
        _ => format!("target = {}\n", Value::from(typed)),
    }
}

fn in_rows(puzzle: &Puzzle, state: &State) -> String {
    let mut text = String::new();
    let mut last_row = None;
    for (clock, &position) in puzzle.clocks().zip(state.positions()) {
        let (row, _) = clock.place();
        match last_row.replace(row) {
            None => {}
            Some(last_row) if last_row == row => text += " ",
            Some(_) => text += " / ",
        }
        text += &clock.face(position);
    }
    text
}

/// One note for each reason why fewer levels were made than were asked for.
pub fn notes(request: &LevelRequest, summary: &LevelSummary) -> Vec<String> {
    let wanted = request.count;
    let mut notes: Vec<String> = summary.shortfalls().iter().map(|shortfall| explain(request, shortfall)).collect();
    if let Some(stop) = summary.stopped() {
        let made = counted(summary.made(), "such level");
        notes.push(format!("stopped after {made} of {wanted}: {stop}; more may exist"));
    } else if !notes.is_empty() && (request.ramp || request.unsolvable > 0) {
        notes.push(format!("made {} of {}", summary.made(), counted(wanted, "level")));
    }
    notes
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
        ("--not-greedy", ruled_out.greedy),
        ("--no-mirrors", ruled_out.mirrors),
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
        LevelKind::Solvable if request.costs.is_some() => note + "; --cost ruled out the other solvable starts",
        LevelKind::OfCost(_) => note + "; --ramp allows no other cost there",
        LevelKind::Unsolvable if options.iter().all(|&(_, count)| count == 0) => {
            note + "; every other start is solvable"
        }
        LevelKind::Solvable | LevelKind::Unsolvable => note,
    }
}
