//! The puzzle files of a folder.

use std::path::{Path, PathBuf};

use anyhow::anyhow;

/// Each `.toml` file in a folder and those below it, in order of their names, with the reason if it
/// can't be reached. Any other path stands for itself. Never empty.
pub fn files_under(path: &Path) -> Vec<(PathBuf, anyhow::Result<()>)> {
    if !path.is_dir() {
        return vec![(path.into(), Ok(()))];
    }
    let is_toml = |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) if !entry.file_type().is_dir() && is_toml(entry.path()) => {
                files.push((entry.into_path(), Ok(())))
            }
            Ok(_) => {}
            Err(error) if error.loop_ancestor().is_some() => {}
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
