//! Generated levels as CSV that a spreadsheet keeps as it is, and `check --levels` reads back.

use csv::{QuoteStyle, WriterBuilder};

use super::cases::{LevelNames, in_rows};
use super::levels::target_in_full;
use crate::table::guarded;
use crate::{Level, Puzzle, PuzzleFile, Target};

/// A spreadsheet may take fewer faces for a number, a fraction or a date.
const FEWEST_PLAIN_FACES: usize = 4;
const MONTHS: &str = "january february march april may june july august september october november december";

/// Writes the rows `name,puzzle,start,expect`, and perhaps `target`.
pub struct RowWriter<'a> {
    puzzle: &'a Puzzle,
    names: LevelNames<'a>,
    stem: String,
    target: Option<String>,
    needs_brackets: bool,
}

impl<'a> RowWriter<'a> {
    /// `target` is the levels' target, and that as it was typed, if it isn't the file's.
    pub fn new(file: &'a PuzzleFile, names: LevelNames<'a>, target: Option<(&Target, &str)>) -> Self {
        let puzzle = file.puzzle();
        // Spaces keep a state from being one number, but not `-1 0` from being a formula, or `1 200` from being 1200.
        let is_plain = |face: &String| match face.parse::<u32>() {
            Ok(_) => face.len() <= 2 && !face.starts_with('+'),
            Err(_) => !face.contains(|letter: char| letter.is_ascii_punctuation() || letter.is_ascii_digit()),
        };
        let clocks = &puzzle.clocks;
        let needs_brackets = clocks.count() < FEWEST_PLAIN_FACES
            || clocks.moduli.iter().any(|&modulus| modulus > 100)
            || !clocks.faces.iter().flat_map(|faces| &faces.names).all(is_plain);
        let target = target.map(|(target, typed)| match target.positions() {
            Some(_) => bracketed(target_in_full(puzzle, target, typed), needs_brackets),
            None => guarded(typed.trim()),
        });
        let stem = names.board.clone().unwrap_or_default();
        let stem = if may_be_a_value(&stem) { format!("{stem}.toml") } else { stem };
        RowWriter { puzzle, names, stem: guarded(&stem), target, needs_brackets }
    }

    /// The first line. Where there is more than ASCII it has a byte order mark, without which Excel misreads that.
    pub fn header(&self) -> Vec<u8> {
        let faces = self.puzzle.clocks.faces.iter().flat_map(|faces| &faces.names);
        let is_ascii = faces.chain([&self.stem]).chain(&self.target).all(|text| text.is_ascii());
        let (mark, target) = (if is_ascii { "" } else { "\u{feff}" }, self.target.as_ref().map_or("", |_| ",target"));
        format!("{mark}name,puzzle,start,expect{target}\n").into_bytes()
    }

    /// The line of the next level.
    pub fn row(&mut self, level: &Level) -> Vec<u8> {
        let expect = match level.cost() {
            Some(cost) => cost.to_string(),
            None if level.is_solvable() => "solvable".into(),
            None => "unsolvable".into(),
        };
        let start = bracketed(in_rows(self.puzzle, level.start()), self.needs_brackets);
        let cells = [guarded(&self.names.take()), self.stem.clone(), start, expect];
        let cells = Vec::from_iter(cells.iter().chain(&self.target));
        // Some spreadsheets split at semicolons and tabs too, unless those stand in quotes.
        let has_separator = cells.iter().any(|cell| cell.contains([';', '\t']));
        let quotes = if has_separator { QuoteStyle::Always } else { QuoteStyle::Necessary };
        let mut writer = WriterBuilder::new().quote_style(quotes).from_writer(Vec::new());
        writer.write_record(cells).expect("a vector takes any bytes");
        writer.into_inner().expect("a vector takes any bytes")
    }
}

/// In brackets a state is text to any spreadsheet, and the same state to every command.
fn bracketed(faces: String, needs_brackets: bool) -> String {
    if needs_brackets { format!("[{faces}]") } else { faces }
}

/// Whether a spreadsheet may take a name such as `007`, `1-2`, `may3` or `true` for a value, and save it as another.
fn may_be_a_value(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_of_value = |word: &str| {
        ["", "e", "t", "a", "p", "am", "pm"].contains(&word)
            || (word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word)))
    };
    let has_digit = name.contains(|letter: char| letter.is_ascii_digit());
    ["true", "false"].contains(&&*name)
        || (has_digit && name.split(|letter: char| !letter.is_alphabetic()).all(is_of_value))
}
