//! How an export differs from the files that it was made of.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::collect::Collector;
use super::export;
use super::object::{Object, cell, items};
use crate::diagnostic::{Diagnostic, counted, quoted, span_in};
use crate::file::PuzzleFile;
use crate::model::{Move, Puzzle, State, Target};
use crate::table::{Cell, files_called};
use crate::verify::Replay;

/// The fields of clocks and switches that are only for show, or follow from the others.
const NOT_RULES: [&str; 3] = ["picture", "period", "description"];
const MAX_DIFFERENCES: usize = 10;

#[derive(Deserialize)]
struct Level {
    #[serde(default)]
    name: String,
    start: Vec<u32>,
    #[serde(alias = "targets")]
    target: Value,
    formulas: Option<Box<RawValue>>,
    cost: Option<u64>,
    sequence: Option<Vec<Press>>,
}

#[derive(Deserialize)]
struct Press {
    switch: String,
    times: i64,
}

/// The export of a puzzle today. Trees stay text, since they may nest deeper than a [`Value`] can be read.
#[derive(Default, Deserialize)]
struct Now {
    clocks: Value,
    switches: Value,
    avoid: Value,
    uses: Value,
    formulas: Option<Box<RawValue>>,
    /// Empty unless some target has a formula.
    levels: Vec<Level>,
}

/// Whether two values of `formulas` are the same, however they are laid out.
fn have_same_trees(old: Option<&RawValue>, new: Option<&RawValue>) -> bool {
    let [old, new] = [old, new].map(|trees| trees.map_or("null", RawValue::get));
    let read = |text| serde_json::from_str::<Value>(text).ok();
    old == new || read(old).is_some_and(|old| Some(old) == read(new))
}

impl Level {
    /// One that isn't valid is refused when the level is read.
    fn target(&self, puzzle: &Puzzle) -> Option<Target> {
        export::target(puzzle, &self.target.to_string()).ok()
    }
}

pub(super) fn stale(problem: String) -> Diagnostic {
    Diagnostic::error("stale-export", problem).advise("export it again")
}

/// The index of an export's puzzle, unless that is skipped, and the levels to be proved. Each difference from
/// the puzzle's file is a finding.
pub(super) fn compare<'t>(
    text: &'t str,
    export: &Object<'t>,
    is_alone: bool,
    export_now: &dyn Fn(&PuzzleFile) -> Vec<u8>,
    collector: &mut Collector,
) -> Result<Option<(usize, Vec<&'t RawValue>)>, Diagnostic> {
    let written = export.field("levels")?.and_then(items).unwrap_or_default();
    let name = export.get("name").and_then(|name| cell(text, name)).unwrap_or(Cell { text: String::new(), span: 0..0 });
    let index = if let ([file], true) = (collector.files, is_alone) {
        if files_called(collector.files, &name.text).is_empty() {
            let problem = format!("this is an export of {}, not of {}", quoted(&name.text), quoted(&file.title()));
            collector.findings.push(stale(problem).at(name.span.clone()));
        }
        Some(0)
    } else {
        collector.find_puzzle(&name, written.len())?
    };
    let Some(index) = index else { return Ok(None) };
    let file = &collector.files[index];
    let now: Now = serde_json::from_slice(&export_now(file)).unwrap_or_default();
    let mut differences = rule_differences(export, &now);
    let levels: Result<Vec<Level>, _> = written.iter().map(|level| serde_json::from_str(level.get())).collect();
    match &levels {
        _ if !differences.is_empty() => {}
        Ok(levels) => differences = level_differences(export, levels, file, &now),
        Err(_) => differences.push("a level is not as `export` writes it".into()),
    }
    for difference in differences.iter().take(MAX_DIFFERENCES) {
        let problem = format!("this export differs from {}: {difference}", quoted(file.stem()));
        collector.findings.push(stale(problem).at(name.span.clone()));
    }
    // Levels in the terms of another file prove nothing about this one.
    let (Ok(levels), true) = (levels, differences.is_empty()) else { return Ok(Some((index, Vec::new()))) };

    let puzzle = file.puzzle();
    let switches = puzzle.switches().enumerate().map(|(index, switch)| (switch.name().into_owned(), index)).collect();
    let faults = levels.iter().zip(&written).filter_map(|(level, written)| {
        let problem = format!("the sequence of level {} {}", quoted(&level.name), replay(puzzle, &switches, level)?);
        Some(stale(problem).at(span_in(text, Object::new(text, written)?.get("sequence")?.get())))
    });
    collector.findings.extend(faults.take(MAX_DIFFERENCES));
    Ok(Some((index, written)))
}

/// What is wrong with a level's stored sequence, if it has one.
fn replay(puzzle: &Puzzle, switches: &FxHashMap<String, usize>, level: &Level) -> Option<String> {
    let mut replay = Replay::new(puzzle, &State::new(level.start.iter().copied())).ok()?;
    for Press { switch: name, times } in level.sequence.as_ref()? {
        if switches.get(name).is_none_or(|&switch| replay.press(Move { switch, times: *times }).is_err()) {
            return Some(format!("has a press of {} that is not allowed", quoted(name)));
        }
    }
    if !replay.has_reached(&level.target(puzzle)?) {
        return Some("misses the target".into());
    }
    level.cost.filter(|&cost| cost != replay.cost()).map(|cost| format!("costs {}, not {cost}", replay.cost()))
}

/// How the levels differ from the file's, but for what the options of `export` chose.
fn level_differences(export: &Object, levels: &[Level], file: &PuzzleFile, now: &Now) -> Vec<String> {
    let options = export.get("options").and_then(items).unwrap_or_default();
    let was_given = |option: &str| options.iter().any(|given| given.get().trim_matches('"') == option);
    if was_given("start") {
        return Vec::new();
    }
    let mut challenges: Vec<_> = file.challenges().into_iter().enumerate().collect();
    if was_given("case") {
        challenges.retain(|(_, challenge)| levels.first().map(|level| &level.name) == challenge.name.as_ref());
    }
    let mut found = Vec::new();
    if levels.len() != challenges.len() {
        found.push(format!("it has {}, but the file has {}", counted(levels.len(), "level"), challenges.len()));
    }
    let compares_targets = !was_given("target");
    for (level, (index, challenge)) in levels.iter().zip(&challenges) {
        let has_other_target = || match now.levels.get(*index).filter(|_| challenge.target.formulas().is_some()) {
            Some(new) => {
                level.target != new.target || !have_same_trees(level.formulas.as_deref(), new.formulas.as_deref())
            }
            None => level.target(file.puzzle()).is_some_and(|old| old.goal() != challenge.target.goal()),
        };
        let (name, own_name) = (quoted(&level.name), challenge.name.as_deref().unwrap_or("start"));
        if level.name != own_name {
            found.push(format!("it has level {name} where the file has {}", quoted(own_name)));
            // The rest may just have moved up or down.
            break;
        } else if level.start != challenge.start.positions() {
            found.push(format!("level {name} has another start"));
        } else if compares_targets && has_other_target() {
            found.push(format!("level {name} has another target"));
        }
    }
    found
}

/// How the rules in an export differ from those in `now`, the export of the same puzzle today.
fn rule_differences(export: &Object, now: &Now) -> Vec<String> {
    let old =
        |key| export.get(key).and_then(|value| serde_json::from_str::<Value>(value.get()).ok()).unwrap_or_default();
    let mut found = Vec::new();
    for (key, noun, new) in [("clocks", "clock", &now.clocks), ("switches", "switch", &now.switches)] {
        let old = old(key);
        let [old, new] = [&old, new].map(|list| list.as_array().map_or(&[][..], Vec::as_slice));
        if old.len() != new.len() {
            found.push(format!("it has {}, but the file has {}", counted(old.len(), noun), new.len()));
            continue;
        }
        for (old, new) in old.iter().zip(new) {
            let subject = format!("{noun} {}", quoted(new["name"].as_str().unwrap_or_default()));
            let fields = new.as_object().into_iter().flatten().filter(|(field, _)| !NOT_RULES.contains(&&***field));
            found.extend(fields.filter_map(|(field, new)| difference(&subject, field, &old[field], new)).take(1));
        }
    }
    found.extend(difference("it", "avoid", &old("avoid"), &now.avoid));
    found.extend(difference("it", "uses", &old("uses"), &now.uses));
    if !have_same_trees(export.get("formulas"), now.formulas.as_deref()) {
        found.push("it has other formulas".into());
    }
    found
}

/// A field that an earlier release didn't write is the same as an empty one.
fn difference(subject: &str, field: &str, old: &Value, new: &Value) -> Option<String> {
    let is_same = old == new || (old.is_null() && new.as_array().is_some_and(Vec::is_empty));
    let [old, new] = [old, new].map(|value| move || quoted(&value.to_string()));
    (!is_same).then(|| format!("{subject} has {} as its `{field}`, but the file has {}", old(), new()))
}
