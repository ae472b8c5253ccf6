//! What may stand before the first state: titles, a header, and the judge's count.

use super::columns::Columns;
use crate::diagnostic::Diagnostic;
use crate::file::{Notation, Word, Written, whole_number};

pub(super) enum Heading {
    Title,
    Header(Box<Columns>),
    /// The line's first word. Any others are faces.
    Count(u64),
}

/// What a line is that can't be read as a state or a row, or that must be the count.
pub(super) fn classify(notation: &Notation, line: &str, expects_count: bool) -> Result<Option<Heading>, Diagnostic> {
    let separated = notation.separate(line);
    if let Some(count) = count(notation, &separated, expects_count) {
        return Ok(Some(Heading::Count(count)));
    }
    if let Some(columns) = Columns::of_header(notation.clocks, line)? {
        return Ok(Some(Heading::Header(Box::new(columns))));
    }
    Ok(is_title(notation, &separated).then_some(Heading::Title))
}

fn is_title(notation: &Notation, separated: &Written) -> bool {
    let is_number = |Word { text, .. }: &Word| {
        text.parse::<f64>().is_ok_and(f64::is_finite) || text.bytes().all(|byte| byte.is_ascii_digit())
    };
    !separated.words.iter().any(|word| notation.holds_faces(word.text)) && !separated.words.iter().all(is_number)
}

fn count(notation: &Notation, separated: &Written, expects_count: bool) -> Option<u64> {
    let first = separated.words.first()?.text;
    let count = u64::try_from(whole_number(first)?).ok()?;
    // Where faces run together, `0110` is a row with a face missing.
    let is_run = notation.runs_together && first.len() > 2 && first.starts_with('0');
    let faces = after_first_word(notation, separated).words;
    if !faces.iter().all(|word| notation.is_face(word.text)) || (is_run && !expects_count) {
        return None;
    }
    if expects_count || faces.is_empty() {
        return Some(count);
    }

    // With faces after it, the number could also be a slip in a state: a face too many, or a wrong one.
    let clocks = notation.clocks;
    let could_be_face = notation.holds_faces(first);
    let holds_all_states = count.checked_mul(clocks.count() as u64) == Some(faces.len() as u64);
    let first_width = clocks.board.as_ref().map(|board| board.row_widths[0]);
    let has_length_of_state = faces.len() + 1 == clocks.count() || Some(faces.len() + 1) == first_width;
    let is_count = if could_be_face { holds_all_states && count > 1 } else { holds_all_states || !has_length_of_state };
    is_count.then_some(count)
}

/// The faces that follow a count on its line.
pub(super) fn after_first_word<'t>(notation: &Notation, separated: &Written<'t>) -> Written<'t> {
    let mut rest = Written { words: separated.words[1..].to_vec(), row_ends: Vec::new() };
    rest.end_row();
    notation.spell_out(rest)
}
