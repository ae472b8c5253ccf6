//! Fits sections of text onto one screen.

use std::io;

use unicode_width::UnicodeWidthChar;

use crate::analysis::Count;

/// Leaves room for a label before it on a line of 100 columns.
const LONGEST_PHRASE: usize = 80;
/// A longer number is too long to take in.
const MAX_DIGITS: usize = 24;

/// The forms that one section can take, from the fullest to the briefest.
#[derive(Default)]
pub(super) struct Section {
    forms: Vec<Vec<u8>>,
}

impl Section {
    /// Adds a form that is no longer than those before it.
    pub fn add(&mut self, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<()> {
        let mut form = Vec::new();
        write(&mut form)?;
        self.forms.push(form);
        Ok(())
    }

    /// The same for a paragraph of one line.
    pub fn add_remark(&mut self, text: &str) {
        self.forms.push(format!("{text}\n\n").into());
    }

    pub fn drop_forms_over(&mut self, max_lines: usize) {
        self.forms.retain(|form| line_count(form) <= max_lines);
    }

    fn least_lines(&self) -> usize {
        self.forms.last().map_or(0, |form| line_count(form))
    }
}

fn line_count(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// Gives each section in turn the fullest form that leaves room for the briefest of the later ones.
pub(super) fn fit<const N: usize>(sections: [Section; N], lines: usize) -> [Vec<u8>; N] {
    let mut spare = lines.saturating_sub(sections.iter().map(Section::least_lines).sum());
    sections.map(|section| {
        let room = spare + section.least_lines();
        let form = section.forms.into_iter().find(|form| line_count(form) <= room).unwrap_or_default();
        spare = room - line_count(&form);
        form
    })
}

/// Cuts plain text short, so that it stays on its line.
pub(super) fn clipped(text: &str) -> String {
    let mut width = 0;
    for (index, character) in text.char_indices() {
        width += character.width().unwrap_or(0);
        if width > LONGEST_PHRASE {
            // Half a name or half a number would mislead.
            let words = text[..index].rsplit_once(' ').map_or(&text[..index], |(words, _)| words);
            return format!("{words} …");
        }
    }
    text.into()
}

/// Exact, or in scientific form if it is too long to take in.
pub(in crate::render) fn number(count: &Count) -> String {
    let digits = count.to_string();
    if digits.len() <= MAX_DIGITS {
        return digits;
    }
    format!("{}.{}…e{}", &digits[..1], &digits[1..6], digits.len() - 1)
}
