//! The arguments that several commands share, and what they come to.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use clocksolve::Challenge;
use clocksolve::ReadOptions;
use clocksolve::{Case, Engine, Puzzle, PuzzleFile, Strategy, Target};

use super::input::{STDIN, Source, origin_of, parse_option};
use super::messages::{self, Located};

#[derive(Args)]
pub struct PuzzleArg {
    /// A bundled puzzle's name, a file, or - for standard input
    #[arg(default_value = "clocksync")]
    pub puzzle: PathBuf,
    #[command(flatten)]
    pub reading: ReadingArgs,
}

impl PuzzleArg {
    /// Reads the puzzle. With a `--target`, the file's own needn't fit a new size or modulus.
    pub fn load_for(&self, target: &TargetArg) -> Result<PuzzleFile> {
        self.parse(&self.puzzle, &Source::find(&self.puzzle)?, target)
    }

    /// The puzzle that `source` describes. It was read from `path`.
    pub fn parse(&self, path: &Path, source: &Source, target: &TargetArg) -> Result<PuzzleFile> {
        let mut options = self.reading.options(path);
        options.has_target = target.target.is_some();
        let located = |error| Located::wrap(error, &source.origin, Some(source.text.clone()));
        let file = PuzzleFile::parse_with(&source.text, &options).map_err(located)?;
        messages::warn_of_slips(&file, &source.origin, &source.text);
        Ok(file)
    }
}

/// How a puzzle file is read.
#[derive(Args)]
pub struct ReadingArgs {
    /// Resize a rectangular [grid], rows first, setting the file's start and cases aside
    #[arg(long, value_name = "ROWSxCOLUMNS", value_parser = board_size)]
    size: Option<(usize, usize)>,
    /// Give every clock this many positions, setting the file's start and cases aside
    #[arg(long, value_name = "N")]
    modulus: Option<u32>,
    /// Rename the positions of every clock, as in "-,x"
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    faces: Option<String>,
    #[arg(from_global)]
    memory_limit: u64,
}

fn board_size(text: &str) -> Result<(usize, usize), &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×', '*']).and_then(|(rows, columns)| side(rows).zip(side(columns)));
    sides.ok_or("expected rows and columns, such as 6x8")
}

impl ReadingArgs {
    /// For the file at `path`.
    pub fn options(&self, path: &Path) -> ReadOptions {
        let mut options = as_written(path, self.memory_limit);
        options.size = self.size;
        options.modulus = self.modulus;
        options.faces = self.faces.clone();
        options
    }
}

/// For reading the file at `path` with no change.
pub fn as_written(path: &Path, memory_limit: u64) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.stem = path.file_stem().filter(|_| path != STDIN).map(|stem| stem.to_string_lossy().into());
    options.origin = Some(origin_of(path));
    options.memory = Some(memory_limit);
    options
}

/// `7`, `4..9`, `4..` or `..9`, with both bounds included.
pub fn rising_range(text: &str) -> Option<RangeInclusive<u64>> {
    let bound = |text: &str, open: u64| if text.is_empty() { Some(open) } else { text.trim().parse().ok() };
    let (least, most) = match text.split_once("..") {
        Some((least, most)) => bound(least, 0).zip(bound(most.trim_start_matches('='), u64::MAX)),
        None => text.parse().ok().map(|number| (number, number)),
    }?;
    (least <= most).then_some(least..=most)
}

#[derive(Args)]
pub struct TargetArg {
    /// The state to reach, with ? for a free clock; or "same"
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    pub target: Option<String>,
}

impl TargetArg {
    /// `--target`, or else `default`.
    pub fn or(&self, puzzle: &Puzzle, default: &Target) -> Result<Target> {
        Ok(self.parse(puzzle)?.unwrap_or_else(|| default.clone()))
    }

    fn parse(&self, puzzle: &Puzzle) -> Result<Option<Target>> {
        self.target.as_ref().map(|text| parse_option("--target", text, |text| puzzle.parse_target(text))).transpose()
    }
}

/// Which starts to work on.
#[derive(Args)]
pub struct StartArgs {
    /// The state to begin in, such as "12 9 3 12" or 0110/1001
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    start: Option<String>,
    /// Begin in the target after these moves, such as "R U2 F'"
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true, conflicts_with = "start")]
    scramble: Option<String>,
    #[command(flatten)]
    pub target: TargetArg,
    /// Use this [[case]] of the file
    #[arg(long, value_name = "NAME", conflicts_with_all = ["size", "modulus"])]
    pub case: Option<String>,
}

impl StartArgs {
    /// Whether `--start` or `--scramble` replaces the file's starts.
    pub fn has_own_start(&self) -> bool {
        self.start.is_some() || self.scramble.is_some()
    }

    /// `--start` or `--scramble`, else `--case`, else the file's start, else every case. Never empty.
    pub fn chosen(&self, file: &PuzzleFile) -> Result<Vec<Challenge>> {
        let mut challenges = self.all(file)?;
        if challenges[0].name.is_none() {
            challenges.truncate(1);
        }
        Ok(challenges)
    }

    /// The same, but with the cases after the file's start too.
    pub fn all(&self, file: &PuzzleFile) -> Result<Vec<Challenge>> {
        let challenges = self.all_or_none(file)?;
        if challenges.is_empty() {
            bail!("{} has no `start` and no [[case]] to work on; give a state with --start", file.title());
        }
        Ok(challenges)
    }

    /// The same, but a file may have nothing to work on.
    pub fn all_or_none(&self, file: &PuzzleFile) -> Result<Vec<Challenge>> {
        let case = self.case.as_ref().map(|name| file.case(name)).transpose()?;
        if let Some(text) = &self.scramble {
            let puzzle = file.puzzle();
            let target = self.target.or(puzzle, case.map_or(file.target(), Case::target))?;
            let moves = parse_option("--scramble", text, |text| puzzle.parse_moves(text))?;
            return Ok(vec![Challenge::new(puzzle.scramble(&target, &moves)?, target)]);
        }
        let mut challenges = match (&self.start, case) {
            (Some(text), _) => {
                let start = parse_option("--start", text, |text| file.puzzle().parse_state(text))?;
                vec![Challenge::new(start, case.map_or(file.target(), Case::target).clone())]
            }
            (None, Some(case)) => vec![case.into()],
            (None, None) => file.challenges(),
        };
        if let Some(target) = self.target.parse(file.puzzle())? {
            challenges.iter_mut().for_each(|challenge| challenge.target = target.clone());
        }
        Ok(challenges)
    }

    /// For commands that work on one start.
    pub fn one(&self, file: &PuzzleFile) -> Result<Challenge> {
        let mut challenges = self.chosen(file)?;
        if let [Challenge { name: Some(first), .. }, _, ..] = &challenges[..] {
            let (title, count) = (file.title(), challenges.len());
            bail!("{title} has {count} cases; choose one, as in --case {first:?}, or give --start");
        }
        Ok(challenges.remove(0))
    }
}

#[derive(Args)]
pub struct EngineArg {
    /// Which engines run
    #[arg(long, default_value = "auto", ignore_case = true)]
    engine: EngineChoice,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineChoice {
    /// The best one, cross-checked by the others within a small budget
    Auto,
    /// Bounded search over press counts
    Exhaustive,
    /// Search over the state graph
    Bfs,
    /// Linear algebra
    Linear,
    /// Every one that applies, to its end
    All,
}

impl EngineArg {
    pub fn strategy(&self) -> Strategy {
        match self.engine {
            EngineChoice::Auto => Strategy::Auto,
            EngineChoice::Exhaustive => Strategy::Only(Engine::Exhaustive),
            EngineChoice::Bfs => Strategy::Only(Engine::Bfs),
            EngineChoice::Linear => Strategy::Only(Engine::Linear),
            EngineChoice::All => Strategy::All,
        }
    }
}

#[derive(Args)]
pub struct FormatArg {
    /// How to print results
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl FormatArg {
    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }
}
