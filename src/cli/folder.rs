//! The puzzle files of a folder.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};

/// Each `.toml` file in a folder and those below it, in order of their names, with the reason if it
/// can't be reached. Hidden files and folders are passed over. Any other path stands for itself. Never empty.
pub fn files_under(path: &Path) -> Vec<(PathBuf, anyhow::Result<()>)> {
    if !path.is_dir() {
        return vec![(path.into(), Ok(()))];
    }
    let mut files = Vec::new();
    let entries = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
        match entry {
            Ok(entry) if !entry.file_type().is_dir() && is_toml(entry.path()) => {
                files.push((entry.into_path(), Ok(())))
            }
            Ok(_) => {}
            Err(error) if error.loop_ancestor().is_some() => {}
            // Errors bypass the filter, and an editor's hidden lock file may be a dangling link.
            Err(error) if error.depth() > 0 && error.path().is_some_and(is_hidden) => {}
            Err(error) => {
                let at = error.path().unwrap_or(path).to_owned();
                if is_toml(&at) || at.is_dir() {
                    files.push((at, Err(error.into())));
                }
            }
        }
    }
    if files.is_empty() {
        files.push((path.into(), Err(anyhow!("there is no .toml file under {}", path.display()))));
    }
    files
}

/// Fails if `path`, which should name one file, is a folder.
pub fn refuse(path: &Path) -> anyhow::Result<()> {
    if !path.is_dir() {
        return Ok(());
    }
    match files_under(path).into_iter().find(|(_, reached)| reached.is_ok()) {
        Some((file, _)) => bail!("{} is a folder; name one file in it, such as {}", path.display(), file.display()),
        None => bail!("{} is a folder with no .toml file in it; name a puzzle file", path.display()),
    }
}

pub fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// Such as `.git`, or the `._a.toml` that macOS writes beside `a.toml`.
fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
