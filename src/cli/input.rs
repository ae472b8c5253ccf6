//! Reads the text of a puzzle or of level data, and the values of options that are written in its terms.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Context as _, Result, bail};
use clocksolve::PuzzleFile;
use clocksolve::{as_utf8, catalogue};

use super::folder;
use super::interrupt::{Awaited, awaiting};
use super::messages::Located;

pub const STDIN: &str = "-";

/// A file's text, and what to call it in messages.
pub struct Source {
    pub origin: String,
    pub text: String,
}

impl Source {
    /// A bundled name, standard input or a path.
    pub fn find(name: &Path) -> Result<Self> {
        match catalogue::find(name) {
            Some(text) => Ok(Source { origin: name.display().to_string(), text: text.into() }),
            None => folder::refuse(name).and_then(|()| Source::read(name)),
        }
    }

    /// A puzzle from standard input or a path.
    pub fn read(path: &Path) -> Result<Self> {
        let origin = origin_of(path);
        if path != STDIN && path.metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            bail!("there is no file {origin}; {}", catalogue::advice(path));
        }
        match String::from_utf8(read_as_utf8(path)?) {
            Ok(text) => Ok(Source { origin, text }),
            Err(error) => {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = valid.split(|&byte| byte == b'\n').count();
                bail!("line {line} of {origin} is not valid text; save the file as UTF-8")
            }
        }
    }

    /// Level data. Excel's plain CSV is not UTF-8, which matters only if a state or a field's name is hit.
    pub fn read_data(path: &Path) -> Result<Self> {
        Ok(Source { origin: origin_of(path), text: String::from_utf8_lossy(&read_as_utf8(path)?).into_owned() })
    }
}

fn read_as_utf8(path: &Path) -> Result<Vec<u8>> {
    let origin = origin_of(path);
    let too_large = || anyhow::anyhow!("{origin} is too large: a file can have at most 64 MiB");
    if path != STDIN && path.metadata().is_ok_and(|file| file.len() > PuzzleFile::MAX_BYTES as u64) {
        return Err(too_large());
    }
    let mut input = open(path)?.take(PuzzleFile::MAX_BYTES as u64 + 1);
    let mut bytes = Vec::new();
    as_utf8(&mut input).read_to_end(&mut bytes).with_context(|| format!("can't read {origin}"))?;
    if input.limit() == 0 { Err(too_large()) } else { Ok(bytes) }
}

/// Standard input or a path, such that Ctrl-C can end a wait for it.
pub fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == STDIN {
        return Ok(Box::new(Awaited(std::io::stdin())));
    }
    if path.is_dir() {
        bail!("{} is a folder; name one file in it", path.display());
    }
    let file = awaiting(|| File::open(path)).with_context(|| format!("can't open {}", path.display()))?;
    Ok(Box::new(Awaited(file)))
}

pub fn origin_of(path: &Path) -> String {
    if path == STDIN { "<stdin>".into() } else { path.display().to_string() }
}

/// Parses the value of an option, so that an error can point into it.
pub fn parse_option<T>(
    option: &str,
    text: &str,
    parse: impl FnOnce(&str) -> Result<T, clocksolve::Error>,
) -> Result<T> {
    parse(text).map_err(|error| Located::wrap(error, option, Some(text.into())))
}
