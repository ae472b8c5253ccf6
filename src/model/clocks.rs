//! The clocks of a puzzle: their moduli, names, faces and places on a board.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::layout::Layout;
use crate::diagnostic::{Diagnostic, quoted};

/// The most clocks, and the most switches, in a puzzle.
pub(crate) const MAX_COUNT: usize = 2_000_000;

/// Whether a character separates the faces of a written state.
pub(crate) fn is_separator(character: char) -> bool {
    character.is_whitespace() || ",;/|[](){}".contains(character)
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Clocks {
    pub moduli: Vec<u32>,
    /// Empty where clocks go by number or by cell.
    pub names: Vec<String>,
    /// Empty for plain positions; else one list for all clocks, or one each.
    pub faces: Vec<FaceList>,
    pub board: Option<Board>,
    pub layout: Option<Layout>,
    /// For pictures: lines of text, each over some clocks.
    pub captions: Vec<(String, Vec<usize>)>,
    pub first_id: usize,
    /// Whether the rules take a puzzle that is no board for one row, so that a start in rows is a mistake.
    pub is_one_row: bool,
}

/// Where clocks lie, in reading order.
#[derive(Clone, Debug)]
pub(crate) struct Board {
    /// Row and column of each clock.
    pub places: Vec<(u32, u32)>,
    /// Clocks in each row that has any.
    pub row_widths: Vec<usize>,
    /// A grid names its clocks after their cells.
    pub is_grid: bool,
    /// Whether the edges join up.
    pub wraps: bool,
    /// Whether it is a grid of plain cells alone, which could have any size.
    pub is_rectangle: bool,
}

impl Board {
    pub fn new(places: Vec<(u32, u32)>) -> Self {
        let row_widths = places.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).collect();
        Board { places, row_widths, is_grid: false, wraps: false, is_rectangle: false }
    }

    pub fn in_rows(clock_count: usize, columns: usize) -> Self {
        let place = |clock| ((clock / columns) as u32, (clock % columns) as u32);
        Board::new((0..clock_count).map(place).collect())
    }
}

/// What a clock's positions are called.
#[derive(Clone, Debug)]
pub(crate) struct FaceList {
    pub names: Vec<String>,
    exact: FxHashMap<String, u32>,
    /// Only the faces that folding changes. `None` where two of them differ only in letter case.
    folded: FxHashMap<String, Option<u32>>,
}

impl FaceList {
    pub fn new(names: Vec<String>) -> Self {
        let (mut exact, mut folded) = (FxHashMap::default(), FxHashMap::default());
        exact.reserve(names.len());
        for (position, name) in (0..).zip(&names) {
            exact.entry(name.clone()).or_insert(position);
            let plain = Self::fold(name);
            if plain != *name {
                folded.entry(plain).and_modify(|seen| *seen = None).or_insert(Some(position));
            }
        }
        FaceList { names, exact, folded }
    }

    /// Drops letter case, and the invisible mark that keyboards add to some emoji.
    fn fold(text: &str) -> String {
        text.to_lowercase().replace('\u{fe0f}', "")
    }

    pub fn position(&self, text: &str) -> Option<u32> {
        self.exact.get(text).copied().or_else(|| {
            let plain = Self::fold(text);
            match (self.exact.get(&plain), self.folded.get(&plain)) {
                (Some(&position), None) | (None, Some(&Some(position))) => Some(position),
                _ => None,
            }
        })
    }

    pub fn has_in_some_case(&self, text: &str) -> bool {
        self.exact.contains_key(text) || {
            let plain = Self::fold(text);
            self.exact.contains_key(&plain) || self.folded.contains_key(&plain)
        }
    }

    /// Why a position can't have its name.
    pub fn fault(&self, position: usize) -> Option<Diagnostic> {
        let name = &self.names[position];
        let reason = if name.is_empty() {
            "a face can't be empty"
        } else if name.chars().any(char::is_control) {
            "it holds a control character"
        } else if name.chars().any(is_separator) {
            "white space, brackets and , ; / | separate the faces of a state"
        } else if name == "?" || name.eq_ignore_ascii_case("same") {
            "`?` and `same` belong to targets"
        } else if self.exact[name] as usize != position {
            "it is listed twice"
        } else {
            return None;
        };
        let message = format!("{} can't be a face: {reason}", quoted(name));
        Some(Diagnostic::error("bad-face", message).advise("give this position another name"))
    }
}

/// Why `name` can't name a `kind` of thing, given whether it is taken.
pub(crate) fn name_fault(name: &str, kind: &str, is_taken: bool) -> Option<Diagnostic> {
    Some(if name.trim().is_empty() {
        Diagnostic::error("bad-name", format!("the name of a {kind} can't be empty"))
    } else if name.chars().any(char::is_control) {
        Diagnostic::error("bad-name", format!("the name {} holds a control character", quoted(name)))
    } else if is_taken {
        Diagnostic::error("duplicate-name", format!("another {kind} is already called {}", quoted(name)))
            .advise("names must be unique")
    } else {
        return None;
    })
}

impl Clocks {
    pub fn check_modulus(modulus: i64) -> Result<u32, Diagnostic> {
        match i32::try_from(modulus) {
            Ok(2..) => Ok(modulus as u32),
            _ if modulus < 2 => {
                Err(Diagnostic::error("bad-modulus", format!("a clock needs at least 2 positions, not {modulus}")))
            }
            _ => Err(Diagnostic::error("limit", format!("a modulus must be below 2^31, not {modulus}"))),
        }
    }

    pub fn count(&self) -> usize {
        self.moduli.len()
    }

    pub fn faces_of(&self, clock: usize) -> Option<&FaceList> {
        self.faces.get(clock).or(self.faces.first())
    }

    pub fn face(&self, clock: usize, position: u32) -> Cow<'_, str> {
        match self.faces_of(clock).and_then(|faces| faces.names.get(position as usize)) {
            Some(name) => name.into(),
            None => position.to_string().into(),
        }
    }

    /// The name of a clock's cell, on a grid.
    pub fn cell_name(&self, clock: usize) -> Option<String> {
        self.board.as_ref().filter(|board| board.is_grid).map(|_| self.cell_label(clock))
    }

    /// A clock's row and column, from 0. Without a board, all clocks are in row 0.
    pub fn cell(&self, clock: usize) -> (usize, usize) {
        let place = self.board.as_ref().map(|board| board.places[clock]);
        place.map_or((0, clock), |(row, column)| (row as usize, column as usize))
    }

    /// Such as `r0c1`.
    pub fn cell_label(&self, clock: usize) -> String {
        let (row, column) = self.cell(clock);
        format!("r{}c{}", row + self.first_id, column + self.first_id)
    }

    pub fn name(&self, clock: usize) -> Cow<'_, str> {
        match self.names.get(clock) {
            Some(name) => name.into(),
            None => self.cell_name(clock).unwrap_or_else(|| (clock + self.first_id).to_string()).into(),
        }
    }

    /// Whether all clocks have the same faces.
    pub fn are_alike(&self) -> bool {
        self.moduli.iter().all(|&modulus| modulus == self.moduli[0])
            && self.faces.windows(2).all(|pair| pair[0].names == pair[1].names)
    }

    /// The target `"same"` means something only if all clocks are alike.
    pub fn check_same(&self) -> Result<(), Diagnostic> {
        let message = "the target `same` needs all clocks to have the same faces";
        if self.are_alike() { Ok(()) } else { Err(Diagnostic::error("bad-state", message)) }
    }
}
