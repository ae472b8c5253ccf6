//! Loads the puzzle that a command names, and picks the starts to work on.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Context as _, Result, bail};
use clocksolve::{PuzzleFile, State, Target};

use super::args::{StartArgs, TargetArg};
use super::catalogue;
use super::context::Awaited;
use super::format::diagnostic::Located;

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
            None => Source::read(name),
        }
    }

    /// Standard input or a path.
    pub fn read(path: &Path) -> Result<Self> {
        let origin = origin_of(path);
        let too_large = || anyhow::anyhow!("{origin} is too large: a puzzle file can have at most 64 MiB");
        let input: Box<dyn Read> = match File::open(path) {
            _ if path == STDIN => Box::new(std::io::stdin()),
            Ok(file) if file.metadata()?.len() > PuzzleFile::MAX_BYTES as u64 => return Err(too_large()),
            Ok(file) => Box::new(file),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                bail!("there is no file {origin}; {}", catalogue::advice(path))
            }
            Err(error) => return Err(error).context(format!("can't open {origin}")),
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

/// A puzzle file that has been read.
pub struct Loaded {
    pub file: PuzzleFile,
    pub title: String,
}

/// One start and its target.
pub struct Level {
    /// Only a case has one.
    pub name: Option<String>,
    pub start: State,
    pub target: Target,
}

/// Parses the value of an option, so that an error can point into it.
pub fn parse_option<T>(
    option: &str,
    text: &str,
    parse: impl FnOnce(&str) -> Result<T, clocksolve::Error>,
) -> Result<T> {
    parse(text).map_err(|error| Located::wrap(error, option, Some(text.into())))
}

impl Loaded {
    pub fn new(name: &Path) -> Result<Self> {
        let Source { origin, text } = Source::find(name)?;
        let file = PuzzleFile::parse(&text).map_err(|error| Located::wrap(error, &origin, Some(text)))?;
        let stem = name
            .file_stem()
            .filter(|_| name != STDIN)
            .map(|stem| stem.to_string_lossy().replace(char::is_control, " "));
        Ok(Loaded { title: file.name().map(String::from).or(stem).unwrap_or("puzzle".into()), file })
    }

    /// `--target`, or else `default`.
    pub fn target(&self, args: &TargetArg, default: &Target) -> Result<Target> {
        let parse = |text: &String| parse_option("--target", text, |text| self.file.puzzle().parse_target(text));
        args.target.as_ref().map_or(Ok(default.clone()), parse)
    }

    /// `--start`, else `--case`, else the file's start, else every case. Never empty.
    pub fn levels(&self, args: &StartArgs) -> Result<Vec<Level>> {
        let mut levels = self.all_levels(args)?;
        if levels[0].name.is_none() {
            levels.truncate(1);
        }
        Ok(levels)
    }

    /// The same, but with the cases after the file's start too.
    pub fn all_levels(&self, args: &StartArgs) -> Result<Vec<Level>> {
        let file = &self.file;
        let chosen = args.case.as_ref().map(|name| file.case(name)).transpose()?;
        let level = |name: Option<&str>, start: &State, target| {
            Ok(Level { name: name.map(String::from), start: start.clone(), target: self.target(&args.target, target)? })
        };
        if let Some(text) = &args.start {
            let start = parse_option("--start", text, |text| file.puzzle().parse_state(text))?;
            return Ok(vec![level(None, &start, chosen.map_or(file.target(), |case| case.target()))?]);
        }
        let start = file.start().filter(|_| chosen.is_none()).map(|start| level(None, start, file.target()));
        let cases = chosen.map_or(file.cases(), std::slice::from_ref).iter();
        let levels: Vec<Level> = start
            .into_iter()
            .chain(cases.map(|case| level(Some(case.name()), case.start(), case.target())))
            .collect::<Result<_>>()?;
        if levels.is_empty() {
            bail!("{} has no `start` and no [[case]]; give a state with --start", self.title);
        }
        Ok(levels)
    }

    /// For commands that work on one start.
    pub fn one_level(&self, args: &StartArgs) -> Result<Level> {
        let mut levels = self.levels(args)?;
        if let [Level { name: Some(first), .. }, _, ..] = &levels[..] {
            bail!("{} has {} cases; choose one, as in --case {first:?}, or give --start", self.title, levels.len());
        }
        Ok(levels.remove(0))
    }
}
