//! States and targets as spreadsheets and scripts leave them in a cell.

use std::borrow::Cow;
use std::ops::Range;

use crate::diagnostic::{Diagnostic, Error, quoted};
use crate::file::Notation;
use crate::model::{Puzzle, State, Target};

/// The faces that `false` and `true` can stand for.
const LAMP_FACES: [[&str; 2]; 2] = [["0", "1"], ["off", "on"]];

/// A spreadsheet takes a cell that begins with one of these for a formula.
const FORMULA_SIGNS: [char; 4] = ['=', '+', '-', '@'];

fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(FORMULA_SIGNS)
}

/// With an apostrophe in front, if a spreadsheet would otherwise work it out. `Cell::unguarded` takes that off.
#[cfg(feature = "render")]
pub(crate) fn guarded(text: &str) -> String {
    if needs_guard(text) { format!("'{text}") } else { text.into() }
}

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    /// Without its quotes, and the white space around it.
    pub text: String,
    /// Where that stands.
    pub span: Range<usize>,
}

impl Cell {
    /// Without the apostrophe that keeps it from being a formula. Some spreadsheets save that, and others don't.
    pub fn unguarded(&self) -> Cell {
        let text = self.text.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(&self.text);
        Cell { text: text.into(), span: self.span.clone() }
    }

    pub fn state(&self, notation: &Notation) -> Result<State, Diagnostic> {
        let state = self.faces(notation).and_then(|faces| notation.parse_state(&faces));
        state.map_err(|fault| fault.at(self.span.clone()))
    }

    /// Whether it is a state with each face written out. A lone `0` is a state too, but could be anything.
    pub fn is_whole_state(&self, notation: &Notation) -> bool {
        self.text.len() >= notation.clocks.count() && self.state(notation).is_ok()
    }

    /// Whether it is a state, or would be but for a slip: mostly faces, and about as many as there are clocks.
    pub fn resembles_state(&self, notation: &Notation) -> bool {
        let (mut faces, mut others) = (0, 0);
        for word in notation.separate(&without_booleans(notation, &self.text)).words {
            if notation.runs_together && !word.text.ends_with(".0") {
                let found = word.text.matches(|letter: char| notation.is_face(letter.encode_utf8(&mut [0; 4]))).count();
                faces += found;
                others += word.text.chars().count() - found;
            } else if notation.is_face(word.text) {
                faces += 1;
            } else {
                others += 1;
            }
        }
        let clock_count = notation.clocks.count();
        let has_length = 2 * faces > clock_count && faces < 2 * clock_count;
        (has_length && (others < faces.min(2) || 4 * others < faces)) || self.is_whole_state(notation)
    }

    /// Any target that `--target` takes, unless a spreadsheet has damaged it.
    pub fn target(&self, puzzle: &Puzzle, notation: &Notation) -> Result<Target, Diagnostic> {
        let read = |cell: &Cell| cell.faces(notation).and_then(|faces| parse_target(puzzle, &faces));
        // A face may begin with an apostrophe too.
        let target = read(self).or_else(|_| read(&self.unguarded()));
        target.map_err(|fault| fault.at(self.span.clone()))
    }

    /// The text of a state or a target, unless a spreadsheet has damaged it.
    fn faces(&self, notation: &Notation) -> Result<Cow<'_, str>, Diagnostic> {
        // `="0110"` is how a spreadsheet is told to keep the zeros.
        let text = self.text.strip_prefix("=\"").unwrap_or(&self.text);
        Ok(match as_number(notation, text)? {
            Some(digits) => digits.into(),
            None => without_booleans(notation, text),
        })
    }
}

pub(crate) fn parse_target(puzzle: &Puzzle, text: &str) -> Result<Target, Diagnostic> {
    puzzle.parse_target(text).map_err(|error| match error {
        Error::Invalid(faults) if !faults.is_empty() => faults[0].clone(),
        other => bad_input(other.to_string()),
    })
}

/// The digits of a state that has been through being a number, if that left it whole.
fn as_number<'t>(notation: &Notation, text: &'t str) -> Result<Option<&'t str>, Diagnostic> {
    let clock_count = notation.clocks.count();
    if !notation.runs_together || clock_count == 1 || !text.starts_with(|first: char| first.is_ascii_digit()) {
        return Ok(None);
    }
    let digits = text.strip_suffix(".0").unwrap_or(text);
    let is_whole = digits.bytes().all(|digit| digit.is_ascii_digit());
    // Even `1` might be what is left of `0001`, so here it can't stand for every clock.
    let damage = if is_whole && digits.len() < clock_count && digits != "0" && notation.is_face("0") {
        format!(
            "has {} of {clock_count} digits: a spreadsheet may have cut it to a number and dropped its leading zeros",
            digits.len()
        )
    } else if text.contains("E+") || text.contains("e+") {
        "is no state: a spreadsheet has cut it to a number".into()
    } else {
        return Ok(is_whole.then_some(digits));
    };
    let fault = Diagnostic::error("bad-state", format!("{} {damage}", quoted(text)));
    Err(fault.advise("format the column as text and enter the state again, or put spaces between its faces"))
}

/// Writes `true` and `false` as the faces of a lamp, where it is plain which is lit.
pub(crate) fn without_booleans<'t>(notation: &Notation, text: &'t str) -> Cow<'t, str> {
    let are_faces = |faces: &[&str; 2]| faces.iter().all(|face| notation.is_face(face));
    // In a formula they are words of the language.
    if !text.contains(['e', 'E']) || text.trim_start().starts_with('=') || are_faces(&["false", "true"]) {
        return text.into();
    }
    let Some(faces) = LAMP_FACES.into_iter().find(are_faces) else { return text.into() };
    let mut written = String::new();
    let mut copied = 0;
    let words = notation.separate(text).words;
    let moduli = &notation.clocks.moduli;
    for (clock, word) in words.iter().enumerate() {
        let modulus = if words.len() == moduli.len() { moduli[clock] } else { notation.largest_modulus };
        if let (2, Ok(is_lit)) = (modulus, word.text.to_ascii_lowercase().parse::<bool>()) {
            written += &text[copied..word.span.start];
            written += faces[usize::from(is_lit)];
            copied = word.span.end;
        }
    }
    (written + &text[copied..]).into()
}

pub(crate) fn bad_input(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("bad-input", message)
}

pub(crate) fn span_of(cells: &[Cell]) -> Range<usize> {
    cells.first().zip(cells.last()).map_or(0..0, |(first, last)| first.span.start..last.span.end)
}
