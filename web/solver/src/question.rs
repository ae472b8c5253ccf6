//! A puzzle file, and what was tapped in on top of it.

use clocksolve::Challenge;
use clocksolve::render::picture;
use clocksolve::{Puzzle, PuzzleFile, ReadOptions, State, Target};
use serde::Deserialize;

use crate::reply::Failure;

#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Question {
    pub toml: String,
    /// Among the file's start, if it has one, and then its cases.
    pub level: usize,
    /// In place of the level's.
    pub start: Option<Vec<u32>>,
    pub target: Option<TappedTarget>,
    /// Switches, and the presses that a game has taken from their caps and quotas.
    pub spent: Vec<(usize, u64)>,
}

#[derive(Clone, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum TappedTarget {
    Same,
    #[serde(untagged)]
    Positions(Vec<Option<u32>>),
}

impl Question {
    pub fn file(&self) -> Result<PuzzleFile, Failure> {
        let mut options = ReadOptions::default();
        options.stem = Some("Puzzle".into());
        let file =
            PuzzleFile::parse_with(&self.toml, &options).map_err(|error| Failure::in_text(&error, &self.toml))?;
        picture::check_size(file.puzzle())?;
        Ok(file)
    }

    /// The level, with what was tapped in.
    pub fn challenge(&self, file: &PuzzleFile) -> Result<Challenge, Failure> {
        let puzzle = file.puzzle();
        let mut challenge = levels(file).into_iter().nth(self.level).ok_or_else(|| misfit("level"))?;
        if let Some(start) = &self.start {
            if !fits(puzzle, start.iter().copied()) {
                return Err(misfit("board"));
            }
            challenge.start = State::new(start.iter().copied());
        }
        match &self.target {
            None => {}
            Some(TappedTarget::Same) => challenge.target = puzzle.parse_target("same")?,
            Some(TappedTarget::Positions(wanted)) => {
                if !fits(puzzle, wanted.iter().map(|position| position.unwrap_or(0))) {
                    return Err(misfit("target"));
                }
                challenge.target = Target::new(wanted.iter().copied());
            }
        }
        Ok(challenge)
    }
}

/// The file's start and its cases. With neither, a blank board to tap on.
pub fn levels(file: &PuzzleFile) -> Vec<Challenge> {
    let mut levels = file.challenges();
    if levels.is_empty() {
        levels.push(Challenge::new(State::new(file.puzzle().clocks().map(|_| 0)), file.target().clone()));
    }
    levels
}

fn fits(puzzle: &Puzzle, positions: impl ExactSizeIterator<Item = u32>) -> bool {
    positions.len() == puzzle.clocks().len()
        && positions.zip(puzzle.clocks()).all(|(position, clock)| position < clock.modulus())
}

fn misfit(part: &str) -> Failure {
    Failure::plain("damaged-link", format!("its {part} doesn't fit its puzzle"))
}
