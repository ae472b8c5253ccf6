//! The names of fields and puzzles, as people write them.

use crate::diagnostic::{Diagnostic, quoted};
use crate::file::{PuzzleFile, matching};

/// Whether `name` is one slip away from `field`.
pub(crate) fn is_misspelt(name: &str, field: &str) -> bool {
    name.len().abs_diff(field.len()) <= 1 && strsim::osa_distance(&name.to_lowercase(), &field.to_lowercase()) == 1
}

/// An optional `field` that is missing must not be among the `unread` ones under a slip of its name.
pub(crate) fn check_spelling(field: &str, unread: &[&str]) -> Result<(), Diagnostic> {
    let Some(name) = unread.iter().find(|name| is_misspelt(name, field)) else { return Ok(()) };
    Err(missing_field(field, name).advise("mend its spelling or, if it means something else, rename it"))
}

/// Where there is no target, none of the `unread` fields may sound like one.
pub(crate) fn check_no_target(unread: &[&str]) -> Result<(), Diagnostic> {
    let is_target = |name: &&&str| ["target", "goal"].iter().any(|word| name.to_lowercase().starts_with(word));
    unread.iter().find(is_target).map_or(Ok(()), |name| Err(missing_field("target", name)))
}

fn missing_field(field: &str, found: &str) -> Diagnostic {
    Diagnostic::error("missing-field", format!("there is no field {}, but there is {}", quoted(field), quoted(found)))
}

/// The indices of the files that are called `name`: by their stem, or else by their `name`.
pub(crate) fn files_called(files: &[PuzzleFile], name: &str) -> Vec<usize> {
    let file_name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let stem = file_name.strip_suffix(".toml").unwrap_or(file_name);
    let by_stem = |stem| matching(files.iter().map(PuzzleFile::stem), stem);
    let by_name = matching(files.iter().map(|file| file.name().unwrap_or_default()), name);
    let unguarded = stem.strip_prefix('\'').map(by_stem).unwrap_or_default();
    [by_stem(name), by_name, by_stem(stem), unguarded].into_iter().find(|found| !found.is_empty()).unwrap_or_default()
}
