//! Writes what was tapped in into the puzzle's file, and leaves the rest of its text alone.

use clocksolve::Puzzle;
use toml_edit::{DocumentMut, Item, TableLike, value};

use crate::question::{Question, TappedTarget};
use crate::reply::Failure;

/// A key that gives a target, and its value.
type TargetEntry = (&'static str, Item);

/// The file for which `clocksolve solve` answers the question.
pub fn file_text(question: &Question) -> Result<String, Failure> {
    if question.level == 0 && question.start.is_none() && question.target.is_none() {
        return Ok(question.toml.clone());
    }
    let file = question.file()?;
    let puzzle = file.puzzle();
    let challenge = question.challenge(&file)?;
    let mut document =
        question.toml.parse::<DocumentMut>().map_err(|error| Failure::plain("syntax", error.message()))?;

    document["start"] = value(in_rows(puzzle, challenge.start.positions().iter().copied().map(Some)));
    if challenge.target != *file.target() {
        let entry = match &question.target {
            Some(TappedTarget::Same) => Some(("target", value("same"))),
            Some(TappedTarget::Positions(wanted)) => Some(("target", value(in_rows(puzzle, wanted.iter().copied())))),
            None => {
                let case = question.level - usize::from(file.start().is_some());
                document["case"].get(case).and_then(Item::as_table_like).and_then(target_of)
            }
        };
        if let Some(entry) = entry {
            replace_target(&mut document, file.cases().len(), entry);
        }
    }
    Ok(document.to_string())
}

/// Cases that relied on the old target get it as their own, so that they keep their meaning.
fn replace_target(document: &mut DocumentMut, case_count: usize, (key, target): TargetEntry) {
    let (old_key, old_target) = target_of(document.as_table()).unwrap_or(("target", value(0)));
    for index in 0..case_count {
        if let Some(case) = document["case"][index].as_table_like_mut()
            && target_of(case).is_none()
        {
            case.insert(old_key, old_target.clone());
        }
    }
    if old_key != key {
        document.remove(old_key);
    }
    document[key] = target;
}

fn target_of(table: &dyn TableLike) -> Option<TargetEntry> {
    ["target", "targets"].into_iter().find_map(|key| {
        // A table with a header has its place in the file, which a copy must not take along.
        let inline = table.get(key)?.clone().into_value().ok()?;
        Some((key, value(inline)))
    })
}

/// Faces separated by spaces and rows by slashes, with `?` for a free clock.
fn in_rows(puzzle: &Puzzle, positions: impl Iterator<Item = Option<u32>>) -> String {
    let mut text = String::new();
    let mut last_row = None;
    for (clock, position) in puzzle.clocks().zip(positions) {
        let (row, _) = clock.place();
        if let Some(last_row) = last_row.replace(row) {
            text += if last_row == row { " " } else { " / " };
        }
        text += &position.map_or("?".into(), |position| clock.face(position));
    }
    text
}
