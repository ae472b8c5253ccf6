//! A first pass over a file, which keeps big wirings away from the TOML parser.
//!
//! The parser takes some 200 bytes for each number, so a large matrix or list of edges would need
//! gigabytes before any limit could be checked. Long lists of plain integers are blanked out here,
//! and [`Node`](super::node::Node) reads them straight from the text.

use std::borrow::Cow;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::tally::Tally;
use crate::diagnostic::Diagnostic;

/// A shorter list is left to the parser.
pub(super) const SHORTEST_BLANKED: usize = 128;

/// `text` with the same length and spans, but with nothing inside its long plain lists.
pub(super) fn skim(text: &str) -> Result<Cow<'_, str>, Diagnostic> {
    let mut blanked = String::new();
    let (mut from, mut tally) = (0, Tally::default());
    'resume: loop {
        for token in Source::new(&text[from..]).lex() {
            let (start, end) = (from + token.span().start(), from + token.span().end());
            tally.count(token.kind(), &text[start..end]).map_err(|fault| fault.at(start..end))?;
            if token.kind() == TokenKind::LeftSquareBracket
                && let Some(after) = plain_list_end(text.as_bytes(), start, true)
                && after - start >= SHORTEST_BLANKED
            {
                blanked.push_str(&text[blanked.len()..end]);
                blanked.push_str(&" ".repeat(after - 1 - end));
                from = after - 1;
                continue 'resume;
            }
        }
        let rest = &text[blanked.len()..];
        return Ok(if blanked.is_empty() { text.into() } else { (blanked + rest).into() });
    }
}

/// The end of the list that opens at `start`, if it is valid TOML and holds only short decimal
/// integers or, if it `may_nest`, lists of them.
fn plain_list_end(bytes: &[u8], start: usize, may_nest: bool) -> Option<usize> {
    let (mut at, mut expects_value) = (start + 1, true);
    loop {
        // Most of a matrix is single digits, and these need none of the checks below.
        while expects_value && let Some([b'0'..=b'9', b',', after]) = bytes.get(at..at + 3) {
            at += 2 + usize::from(*after == b' ');
        }
        match *bytes.get(at)? {
            b' ' | b'\t' | b'\n' => at += 1,
            b'\r' if bytes.get(at + 1) == Some(&b'\n') => at += 2,
            b']' => return Some(at + 1),
            b',' if !expects_value => (at, expects_value) = (at + 1, true),
            b'[' if expects_value && may_nest => (at, expects_value) = (plain_list_end(bytes, at, false)?, false),
            first if expects_value => {
                at += usize::from(first == b'-');
                let digits = bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                if !(1..=18).contains(&digits) || (digits > 1 && bytes[at] == b'0') {
                    return None;
                }
                (at, expects_value) = (at + digits, false);
            }
            _ => return None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_long_lists_of_valid_integers_are_blanked() {
        let row = "1, -20, 0, ".repeat(20);
        let text = format!("a = [[{row}], [3]]\nb = [1, 2]\n");
        let skimmed = skim(&text).unwrap();
        assert_eq!(skimmed.len(), text.len());
        assert_eq!(skimmed.replace(' ', ""), "a=[]\nb=[1,2]\n");
        let odd_ones = ["01", "1 2", ",", "1.5", "'x'", "# 1\n"].map(|odd| format!("a = [{row}{odd}]"));
        for kept in odd_ones.into_iter().chain([format!("a = '[{row}]'"), format!("# [{row}]")]) {
            assert_eq!(skim(&kept).unwrap(), kept);
        }
    }
}
