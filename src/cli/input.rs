//! Reads the text of a puzzle, and the values of options that are written in its terms.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Context as _, Result, bail};
use clocksolve::PuzzleFile;
use clocksolve::unstable::catalogue;

use super::folder;
use super::interrupt::{Awaited, awaiting};
use super::messages::Located;

pub const STDIN: &str = "-";

/// A puzzle file's text, and what to call it in messages.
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

    /// Standard input or a path.
    pub fn read(path: &Path) -> Result<Self> {
        let origin = origin_of(path);
        let too_large = || anyhow::anyhow!("{origin} is too large: a puzzle file can have at most 64 MiB");
        let input: Box<dyn Read> = if path == STDIN {
            Box::new(std::io::stdin())
        } else {
            match awaiting(|| File::open(path)) {
                Ok(file) if file.metadata()?.len() > PuzzleFile::MAX_BYTES as u64 => return Err(too_large()),
                Ok(file) => Box::new(file),
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    bail!("there is no file {origin}; {}", catalogue::advice(path))
                }
                Err(error) => return Err(error).context(format!("can't open {origin}")),
            }
        };
        let mut bytes = Vec::new();
        Awaited(input)
            .take(PuzzleFile::MAX_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .with_context(|| format!("can't read {origin}"))?;
        if bytes.len() > PuzzleFile::MAX_BYTES {
            return Err(too_large());
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
            bail!("line {line} of {origin} is not valid text; save the file as UTF-8");
        }
        Ok(Source { origin, text: text.into_owned() })
    }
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
