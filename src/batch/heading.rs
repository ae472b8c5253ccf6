//! What may stand before the first state: titles, a header, and the judge's count.
//!
//! Skipping a state would shift every answer, and skipping a header would mix up the clocks. So only
//! a line that can be neither is a title.

use rustc_hash::FxHashSet;

use super::assembler::SIZE_LINES;
use crate::diagnostic::{Diagnostic, quoted};
use crate::file::{Notation, Word, Written, whole_number};
use crate::table::{MAX_TITLES, bad_input, filled_cells, is_misspelt};
use crate::text::advise_encoding;

/// A line of more words is no sentence.
const MAX_TITLE_WORDS: usize = 30;

/// The lines that have been read before the first state.
pub(super) struct Heading<'a> {
    notation: &'a Notation<'a>,
    /// The last few, each with its number.
    lines: Vec<(String, usize)>,
    /// The number of the header's line.
    header_line: Option<usize>,
    /// The fault of a line such as "Level 1", which a header below it would show to be a title.
    held: Option<Diagnostic>,
    lines_held: usize,
}

impl<'a> Heading<'a> {
    pub fn new(notation: &'a Notation<'a>) -> Self {
        Heading { notation, lines: Vec::new(), header_line: None, held: None, lines_held: 0 }
    }

    pub fn add_title(&mut self, text: &str, line: usize) {
        if self.lines.len() > MAX_TITLES {
            self.lines.remove(0);
        }
        self.lines.push((text.into(), line));
    }

    pub fn add_header(&mut self, text: &str, line: usize) {
        self.add_title(text, line);
        self.header_line = Some(line);
        self.held = None;
    }

    /// What was taken for the header is a title.
    pub fn drop_header(&mut self) {
        self.header_line = None;
    }

    /// Takes a line that can't be read. Fails at once, unless it may be a title above a header.
    pub fn hold(&mut self, text: &str, line: usize, fault: Diagnostic) -> Result<(), Diagnostic> {
        self.add_title(text, line);
        let first = self.held.get_or_insert(fault);
        self.lines_held += 1;
        if has_prose(self.notation, text) && self.lines_held < MAX_TITLES { Ok(()) } else { Err(first.clone()) }
    }

    /// Fails unless the states can begin with `first_line`. Only then is it sure which lines are skipped,
    /// and a warning for each is returned.
    pub fn end(&self, first_line: &str) -> Result<Vec<Diagnostic>, Diagnostic> {
        self.held.clone().or_else(|| self.doubtful_title(first_line)).map_or(Ok(()), Err)?;
        let titles = self.lines.iter().filter(|&&(_, line)| Some(line) != self.header_line);
        Ok(titles.map(|(title, line)| skipped_title(title).on_line(*line, 1)).collect())
    }

    /// The fault of a title that may well be meant as the header of `line_below`, which has no other.
    pub fn doubtful_title(&self, line_below: &str) -> Option<Diagnostic> {
        let is_doubtful = |title| self.header_line.is_none() && may_be_header(self.notation, title, line_below);
        let (title, line) = self.lines.iter().rfind(|(title, _)| is_doubtful(title))?;
        let message = format!("{} may be a header or a state, but can't be read as either", quoted(title.trim()));
        let help = "name each column after its clock, or c1, c2 and so on; mend it if it is a state, or else remove it";
        Some(advise_encoding(bad_input(message).advise(help)).on_line(*line, 1))
    }

    /// For input that ends before any state.
    pub fn finish(&self) -> Result<(), Diagnostic> {
        self.held.clone().map_or(Ok(()), Err)?;
        let Some(&(_, line)) = self.lines.last() else { return Ok(()) };
        Err(bad_input("no line holds a state of this puzzle").on_line(line, 1))
    }
}

fn skipped_title(title: &str) -> Diagnostic {
    Diagnostic::warning("skipped-line", format!("skipped {} as a title", quoted(title.trim())))
}

/// Whether `title` has a label for each clock, or for each cell of the line below.
fn may_be_header(notation: &Notation, title: &str, first_line: &str) -> bool {
    let clocks = notation.clocks;
    let title = title.trim_start_matches('#');
    let (cells, cells_below) = (filled_cells(title, 0), filled_cells(first_line, 0).len());
    let mut labels: Vec<&str> = cells.iter().map(|cell| &*cell.text).collect();
    let has_enough = if let [only] = labels[..] {
        labels = only.split_whitespace().collect();
        labels.len() == clocks.count() && cells_below == 1 && !is_sentence(&clocks.names, &labels)
    } else {
        labels.len() >= clocks.count() || labels.len() == cells_below
    };
    // `A,B,C` leaves no doubt of the order, unless the clocks have other names.
    let are_consecutive = labels.windows(2).all(|pair| follows(pair[0], pair[1]));
    let fit_names = labels.iter().zip(&clocks.names).all(|(label, name)| label.ends_with(name));
    has_enough && labels.len() > 1 && !(are_consecutive && fit_names)
}

/// Whether `words` read as a sentence, and most could stand for none of the clocks with these `names`.
fn is_sentence(names: &[String], words: &[&str]) -> bool {
    let is_label = |word: &&&str| {
        let lower = word.to_lowercase();
        let is_near = |name: &String| {
            // Many a word begins or ends with the letter of a clock.
            let (word, name) = if name.len() == 1 { (**word, name.clone()) } else { (&*lower, name.to_lowercase()) };
            word.starts_with(&name) || word.ends_with(&name) || name.starts_with(word) || is_misspelt(word, &name)
        };
        word.chars().count() == 1
            || word.contains(|letter: char| letter == '_' || letter.is_numeric())
            || names.iter().any(is_near)
    };
    // Labels are all written alike, and none is a word such as "the".
    let is_capital = |word: &&str| word.starts_with(char::is_uppercase);
    let has_sentence_case = words.first().is_some_and(is_capital) && !words.iter().all(is_capital);
    let has_small_word = words.iter().any(|word| ["the", "of", "for", "and", "my"].contains(&&*word.to_lowercase()));
    (has_sentence_case || has_small_word)
        && words.len() <= MAX_TITLE_WORDS
        && 2 * words.iter().filter(is_label).count() < words.len()
}

/// Whether two labels differ just in that the last character of `next` is one higher.
fn follows(label: &str, next: &str) -> bool {
    match (label.as_bytes().split_last(), next.as_bytes().split_last()) {
        (Some((last, stem)), Some((next_last, next_stem))) => stem == next_stem && last.wrapping_add(1) == *next_last,
        _ => false,
    }
}

/// Whether a line holds no face, and can't be a state that was mistyped.
pub(super) fn is_title(notation: &Notation, text: &str) -> bool {
    let is_number = |Word { text, .. }: &Word| {
        text.parse::<f64>().is_ok_and(f64::is_finite) || text.bytes().all(|byte| byte.is_ascii_digit())
    };
    let words = notation.separate(text).words;
    if words.iter().any(|word| notation.holds_faces(word.text)) || words.iter().all(is_number) {
        return false;
    }
    let first_width = notation.clocks.board.as_ref().map(|board| board.row_widths[0]);
    let fits = |length: usize| length == notation.clocks.count() || Some(length) == first_width;
    let characters = words.iter().map(|word| word.text.chars().count()).sum();
    let has_shape = fits(words.len()) || (notation.runs_together && fits(characters));
    // Faces under other names, such as `yes no no`, repeat as the words of a title don't.
    let distinct: FxHashSet<String> = words.iter().map(|word| word.text.to_lowercase()).collect();
    let are_booleans = distinct.iter().all(|word| word.parse::<bool>().is_ok());
    if are_booleans || (has_shape && 3 * distinct.len() <= 2 * words.len()) {
        return false;
    }
    has_prose(notation, text) || !(has_shape || has_letters_for_digits(notation, text))
}

/// Whether a line has a word of some language: one with two letters that no state would have.
fn has_prose(notation: &Notation, text: &str) -> bool {
    let is_prose = |word: &Word| {
        let letters = word.text.chars().filter(|&letter| letter.is_alphabetic() && !"OoIl".contains(letter));
        !notation.holds_faces(word.text) && letters.collect::<FxHashSet<char>>().len() > 1
    };
    notation.separate(text).words.iter().any(is_prose)
}

/// Whether a word that is no face would be faces, with 0 for O and 1 for I and l.
fn has_letters_for_digits(notation: &Notation, text: &str) -> bool {
    notation.separate(text).words.iter().any(|word| {
        let digits = word.text.replace(['O', 'o'], "0").replace(['I', 'l'], "1");
        let is_number = digits != word.text && digits.bytes().all(|digit| digit.is_ascii_digit());
        is_number && !notation.is_face(word.text) && notation.holds_faces(&digits)
    })
}

/// Adds the likely cause to the fault of a line, where the whole line shows one.
pub(super) fn advise(notation: &Notation, text: &str, fault: Diagnostic) -> Diagnostic {
    let sides: Vec<&str> = text.split([' ', '\t', ',', ';', 'x', '×']).filter(|side| !side.is_empty()).collect();
    let is_side = |side: &&str| side.len() <= 2 && whole_number(side).is_some_and(|length| length > 1);
    let is_grid = notation.clocks.board.as_ref().is_some_and(|board| board.is_grid);
    if is_grid && matches!(sides.len(), 1 | 2) && sides.iter().all(is_side) {
        fault.advise(SIZE_LINES)
    } else if fault.code() == "bad-state" && has_letters_for_digits(notation, text) {
        fault.advise("this line has a letter in place of a digit: O for 0, or I or l for 1")
    } else {
        advise_encoding(fault)
    }
}

/// The judge's count, if the line begins with it, and the faces that follow on the line.
pub(super) fn count<'t>(notation: &Notation, text: &'t str, expects_count: bool) -> Option<(u64, Written<'t>)> {
    let words = notation.separate(text).words;
    let first = words.first()?.text;
    let count = u64::try_from(whole_number(first)?).ok()?;
    let mut rest = Written { words: words[1..].to_vec(), row_ends: Vec::new() };
    rest.end_row();
    let rest = notation.spell_out(rest);
    let faces = rest.words.len();
    // Where faces run together, `0110` is a row with a face missing.
    let is_run = notation.runs_together && first.len() > 2 && first.starts_with('0');
    if !rest.words.iter().all(|word| notation.is_face(word.text)) || (is_run && !expects_count) {
        return None;
    }
    if expects_count || faces == 0 {
        return Some((count, rest));
    }

    // With faces after it, the number could also be a slip in a state: a face too many, or a wrong one.
    let clocks = notation.clocks;
    let could_be_face = notation.holds_faces(first);
    let holds_all_states = count.checked_mul(clocks.count() as u64) == Some(faces as u64);
    let first_width = clocks.board.as_ref().map(|board| board.row_widths[0]);
    let has_length_of_state = faces + 1 == clocks.count() || Some(faces + 1) == first_width;
    let is_count = if could_be_face { holds_all_states && count > 1 } else { holds_all_states || !has_length_of_state };
    is_count.then_some((count, rest))
}
