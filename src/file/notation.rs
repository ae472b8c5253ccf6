//! Splits a written state into faces and rows.

use std::borrow::Cow;
use std::ops::Range;

use crate::model::{Clocks, FaceList, MAX_COUNT, is_separator};

/// Keyboards add this invisible mark to some emoji.
const EMOJI_MARK: char = '\u{fe0f}';
/// What spreadsheets and editors put around values. They separate too, unless a face has one.
const STRAYS: [char; 8] = ['"', '\'', '“', '”', '‘', '’', '\u{feff}', '\u{200b}'];

/// What should be one face, and its place.
#[derive(Clone)]
pub(crate) struct Word<'t> {
    pub text: &'t str,
    pub span: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Written<'t> {
    pub words: Vec<Word<'t>>,
    /// The number of words up to the end of each row. No row is empty.
    pub row_ends: Vec<usize>,
}

impl Written<'_> {
    pub fn end_row(&mut self) {
        if self.words.len() > self.row_ends.last().copied().unwrap_or(0) {
            self.row_ends.push(self.words.len());
        }
    }
}

/// How the states of one puzzle are written.
pub(crate) struct Notation<'a> {
    pub clocks: &'a Clocks,
    /// How many faces a state has.
    pub(super) count: usize,
    /// Whether every face is one character, so that they need no separators.
    pub runs_together: bool,
    /// The faces of all clocks, if they have names.
    all_faces: Option<Cow<'a, FaceList>>,
    pub largest_modulus: u32,
    strays: Vec<char>,
}

/// A whole number, also as spreadsheets write it: `03`, `+3`, `3.0` or `3.0E+00`.
pub(crate) fn whole_number(text: &str) -> Option<i64> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    // Without the sign, `0E1` could be three faces. A larger number may have been rounded to fit its cell.
    if text.contains("E+") || text.contains("e+") {
        let number: f64 = text.parse().ok()?;
        return (number.fract() == 0.0 && number.abs() < 1e5).then_some(number as i64);
    }
    let (whole, zeros) = text.split_once('.')?;
    whole.parse().ok().filter(|_| !zeros.is_empty() && zeros.bytes().all(|digit| digit == b'0'))
}

impl<'a> Notation<'a> {
    pub fn new(clocks: &'a Clocks) -> Self {
        let all_faces = match &clocks.faces[..] {
            [] => None,
            [shared] => Some(Cow::Borrowed(shared)),
            lists => {
                let names: std::collections::BTreeSet<&String> = lists.iter().flat_map(|list| &list.names).collect();
                Some(Cow::Owned(FaceList::new(names.into_iter().cloned().collect())))
            }
        };
        let largest_modulus = clocks.moduli.iter().copied().max().unwrap_or(0);
        let names = || all_faces.iter().flat_map(|faces| &faces.names);
        let runs_together = match all_faces {
            None => largest_modulus <= 10,
            Some(_) => names().all(|name| name.trim_end_matches(EMOJI_MARK).chars().count() == 1),
        };
        let strays = STRAYS.into_iter().filter(|&stray| !names().any(|name| name.contains(stray))).collect();
        Notation { clocks, count: clocks.count(), runs_together, all_faces, largest_modulus, strays }
    }

    /// For a state of a size that is yet to be found.
    pub(super) fn for_any_count(clocks: &'a Clocks) -> Self {
        Notation { count: MAX_COUNT + 1, ..Notation::new(clocks) }
    }

    fn position_among(faces: Option<&FaceList>, modulus: u32, text: &str) -> Option<u32> {
        match faces {
            Some(faces) => faces.position(text).or_else(|| faces.position(&whole_number(text)?.to_string())),
            None => u32::try_from(whole_number(text)?).ok().filter(|&position| position < modulus),
        }
    }

    pub fn position(&self, clock: usize, text: &str) -> Option<u32> {
        Self::position_among(self.clocks.faces_of(clock), self.clocks.moduli[clock], text)
    }

    /// Whether `text` is a face of some clock.
    pub fn is_face(&self, text: &str) -> bool {
        self.all_faces.as_ref().is_some_and(|faces| faces.has_in_some_case(text))
            || Self::position_among(self.all_faces.as_deref(), self.largest_modulus, text).is_some()
    }

    /// Splits `text` at its separators only.
    pub fn separate<'t>(&self, text: &'t str) -> Written<'t> {
        self.separate_up_to(text, usize::MAX)
    }

    pub(super) fn separate_up_to<'t>(&self, text: &'t str, max_words: usize) -> Written<'t> {
        let mut written = Written::default();
        let (mut start, mut depth) = (0, 0_usize);
        let separators = text.match_indices(|character| is_separator(character) || self.strays.contains(&character));
        for (at, separator) in separators.chain([(text.len(), "\n")]) {
            if start < at && written.words.len() < max_words {
                written.words.push(Word { text: &text[start..at], span: start..at });
            }
            start = at + separator.len();
            match separator {
                "\n" | "\r" | "/" => written.end_row(),
                "[" | "(" | "{" => depth += 1,
                "]" | ")" | "}" => {
                    // The end of an inner list.
                    if depth == 2 {
                        written.end_row();
                    }
                    depth = depth.saturating_sub(1);
                }
                _ => {}
            }
        }
        written
    }

    /// Takes apart the faces that are run together, unless there is a word for each clock as it is.
    pub fn spell_out<'t>(&self, written: Written<'t>) -> Written<'t> {
        self.spell_out_up_to(written, usize::MAX)
    }

    pub(super) fn spell_out_up_to<'t>(&self, written: Written<'t>, max_words: usize) -> Written<'t> {
        if !self.runs_together || written.words.len() == self.count {
            return written;
        }
        let mut spelt = Written::default();
        let mut row_ends = written.row_ends.iter().peekable();
        for (index, word) in written.words.into_iter().enumerate() {
            if self.is_run(word.text) {
                let room = max_words.saturating_sub(spelt.words.len());
                for (at, text) in characters(word.text).take(room) {
                    let start = word.span.start + at;
                    spelt.words.push(Word { text, span: start..start + text.len() });
                }
            } else {
                spelt.words.push(word);
            }
            if row_ends.next_if(|&&end| end == index + 1).is_some() {
                spelt.end_row();
            }
        }
        spelt
    }

    /// A word that doesn't even begin with a face stays whole, so that an error can quote it.
    fn is_run(&self, word: &str) -> bool {
        let first = characters(word).next().map_or("", |(_, first)| first);
        let is_decimal = || word.contains('.') && !self.is_face(".") && word.parse::<f64>().is_ok();
        first.len() < word.len() && (first == "?" || self.is_face(first)) && !is_decimal()
    }

    /// Whether a word is a face, or faces run together. A run may have a slip or two in it, and
    /// must not pass for a title then.
    pub fn holds_faces(&self, word: &str) -> bool {
        let faces = || characters(word).filter(|(_, face)| self.is_face(face)).count();
        self.is_face(word) || (self.runs_together && 3 * faces() >= 2 * characters(word).count() && !is_label(word))
    }
}

/// A column's heading, such as `c10`.
fn is_label(word: &str) -> bool {
    let number = word.trim_start_matches(|first: char| first.is_ascii_alphabetic());
    (1..word.len().min(4)).contains(&number.len()) && number.bytes().all(|digit| digit.is_ascii_digit())
}

fn characters(word: &str) -> impl Iterator<Item = (usize, &str)> {
    word.match_indices(|character| character != EMOJI_MARK)
}
