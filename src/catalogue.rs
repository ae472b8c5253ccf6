//! The bundled puzzles: every file of the `puzzles` folder.

use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::sort;

static PUZZLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/puzzles");

/// Each name and its file's text, by name.
pub fn all() -> Vec<(&'static str, &'static str)> {
    let entry =
        |file: &'static include_dir::File| Some((file.path().to_str()?.strip_suffix(".toml")?, file.contents_utf8()?));
    let mut all: Vec<_> = PUZZLES.files().filter_map(entry).collect();
    sort::by(&mut all, Ord::cmp);
    all
}

/// The text of the bundled puzzle with this name.
pub fn find(name: &Path) -> Option<&'static str> {
    all().into_iter().find(|(own, _)| name.as_os_str() == *own).map(|(_, text)| text)
}

/// Advice for a name that is neither bundled nor a file.
pub fn advice(name: &Path) -> String {
    let stem = name.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let likeness = |own: &str| strsim::jaro_winkler(&stem, own);
    let nearest = all().into_iter().map(|(own, _)| own).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest.filter(|own| likeness(own) > 0.8) {
        Some(own) => format!("did you mean the bundled puzzle `{own}`?"),
        None => "`clocksolve list` shows the bundled puzzles".into(),
    }
}
