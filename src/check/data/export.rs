//! What `export --to json` writes: rules, and levels whose starts and targets are in positions, not faces.

use serde::Deserialize;
use serde_json::Value;

use super::object::Object;
use crate::diagnostic::{Diagnostic, counted, quoted};
use crate::model::{Clocks, Pattern, PositionSet, Puzzle, Target, Term};
use crate::table::bad_input;

/// The fields of clocks and switches that are only for show, or follow from the others.
const NOT_RULES: [&str; 2] = ["picture", "period"];
const MAX_DIFFERENCES: usize = 10;

/// The value of `target` or of `targets`.
#[derive(Deserialize)]
#[serde(untagged)]
enum ExportedTarget {
    Positions(Vec<Option<u32>>),
    Keyword(String),
    Patterns(Vec<Vec<ExportedTerm>>),
}

#[derive(Deserialize)]
struct ExportedTerm {
    clock: u32,
    ranges: Vec<[u32; 2]>,
}

/// What is no position of its clock becomes a word that is no face.
pub(super) fn start_as_faces(clocks: &Clocks, list: &str) -> String {
    let face = |(clock, word): (usize, &str)| match word.parse() {
        Ok(position) if clocks.moduli.get(clock).is_some_and(|&modulus| position < modulus) => {
            clocks.face(clock, position).into_owned()
        }
        _ => format!("position:{word}"),
    };
    let faces: Vec<String> = list.trim_matches(['[', ']']).split(' ').enumerate().map(face).collect();
    format!("[{}]", faces.join(" "))
}

pub(super) fn target(puzzle: &Puzzle, json: &str) -> Result<Target, Diagnostic> {
    let not_exported = || bad_input("this is not a target as `export` writes it");
    let target = match serde_json::from_str(json).map_err(|_| not_exported())? {
        ExportedTarget::Positions(positions) => Target::new(positions),
        ExportedTarget::Keyword(keyword) if keyword == "same" => Target::same(),
        ExportedTarget::Keyword(_) => return Err(not_exported()),
        ExportedTarget::Patterns(patterns) => {
            let patterns: Vec<Pattern> = patterns.iter().map(|terms| pattern(terms)).collect();
            if patterns.iter().flat_map(Pattern::terms).any(|term| term.allowed.count() == 0) {
                return Err(not_exported());
            }
            puzzle.check_patterns(&patterns)?;
            Target::any_of(patterns, puzzle.moduli())
        }
    };
    puzzle.check_target(&target)?;
    Ok(target)
}

fn pattern(terms: &[ExportedTerm]) -> Pattern {
    Pattern::new(terms.iter().map(|term| {
        let ranges = term.ranges.iter().map(|&[first, last]| first..=last);
        Term { clock: term.clock, allowed: PositionSet::new(ranges) }
    }))
}

/// How the rules in an export differ from those in `now`, the export of the same puzzle today.
pub(super) fn differences(export: &Object, now: &[u8]) -> Vec<String> {
    let now: Value = serde_json::from_slice(now).unwrap_or_default();
    let old =
        |key| export.get(key).and_then(|value| serde_json::from_str::<Value>(value.get()).ok()).unwrap_or_default();
    let mut found = Vec::new();
    for (key, noun) in [("clocks", "clock"), ("switches", "switch")] {
        let old = old(key);
        let [old, new] = [&old, &now[key]].map(|list| list.as_array().map_or(&[][..], Vec::as_slice));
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
    found.extend(difference("it", "avoid", &old("avoid"), &now["avoid"]));
    found.truncate(MAX_DIFFERENCES);
    found
}

/// A field that an earlier release didn't write is the same as an empty one.
fn difference(subject: &str, field: &str, old: &Value, new: &Value) -> Option<String> {
    let is_same = old == new || (old.is_null() && new.as_array().is_some_and(Vec::is_empty));
    let [old, new] = [old, new].map(|value| move || quoted(&value.to_string()));
    (!is_same).then(|| format!("{subject} has {} as its `{field}`, but the file has {}", old(), new()))
}
