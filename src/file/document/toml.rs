//! Makes a [`Document`] of a TOML text, with the `toml` crate.

use std::num::IntErrorKind;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::skim::{self, Excerpt};
use super::syntax;
use super::tree::{Document, Kind, Node};
use crate::diagnostic::{Diagnostic, quoted, span_in};
use crate::file::memory::Allowance;

/// In a longer text the parser keeps only its first error, since each token may have several.
const MAX_BYTES_RECOVERED: usize = 1 << 18;

impl<'s> Document<'s> {
    pub fn from_toml(source: &'s str, memory: &Allowance) -> Result<Self, Vec<Diagnostic>> {
        let (excerpt, parser_bytes) = survey(source);
        memory.check(parser_bytes).map_err(|fault| vec![fault])?;
        let (table, errors) = if excerpt.text.len() <= MAX_BYTES_RECOVERED {
            DeTable::parse_recoverable(&excerpt.text)
        } else {
            (DeTable::parse(&excerpt.text).map_err(|error| syntax::faults(source, &excerpt, &[error]))?, Vec::new())
        };
        if !errors.is_empty() {
            return Err(syntax::faults(source, &excerpt, &errors));
        }
        let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        Document::build(source, |document| document.add_toml(root, &excerpt)).map_err(|fault| vec![fault])
    }

    /// One value on its own, as in an option.
    pub fn from_toml_value(source: &'s str) -> Result<Self, Vec<Diagnostic>> {
        let mut excerpt = Excerpt::default();
        excerpt.copy(source, span_in(source, source.trim()));
        let root = DeValue::parse(&excerpt.text).map_err(|error| syntax::faults(source, &excerpt, &[error]))?;
        Document::build(source, |document| document.add_toml(root, &excerpt)).map_err(|fault| vec![fault])
    }

    fn add_toml(&mut self, value: Spanned<DeValue>, excerpt: &Excerpt) -> Result<Node, Diagnostic> {
        let span = excerpt.origin(value.span());
        let is_shortened = value.span().len() < span.len();
        let typed = &self.source[span.clone()];
        Ok(match value.into_inner() {
            DeValue::String(text) => self.single(Kind::Text, &text, span),
            DeValue::Integer(integer) => match i64::from_str_radix(integer.as_str(), integer.radix()) {
                Ok(number) => self.single(Kind::Integer, itoa::Buffer::new().format(number), span),
                // The parser leaves the digits after an underscore unchecked.
                Err(error) if *error.kind() == IntErrorKind::InvalidDigit => return Err(no_number(typed, span)),
                Err(_) => self.single(Kind::Bare, typed, span),
            },
            DeValue::Float(float) if float.as_str().parse::<f64>().is_err() => return Err(no_number(typed, span)),
            DeValue::Float(_) | DeValue::Boolean(_) | DeValue::Datetime(_) => self.single(Kind::Bare, typed, span),
            DeValue::Array(items) if items.is_empty() && is_shortened => Node::skimmed(span),
            DeValue::Array(items) => {
                let items: Result<_, _> = items.into_iter().map(|item| self.add_toml(item, excerpt)).collect();
                self.list(items?, span)
            }
            DeValue::Table(table) => {
                let mut entries = Vec::with_capacity(table.len());
                for (key, value) in table {
                    let key = self.single(Kind::Text, key.get_ref(), excerpt.origin(key.span()));
                    entries.push([key, self.add_toml(value, excerpt)?]);
                }
                self.table(entries, span)
            }
        })
    }
}

/// Leaves the lists that are skimmed empty, and bounds the memory that parsing the rest will take.
fn survey(source: &str) -> (Excerpt, u64) {
    use TokenKind::{Comma, Comment, Equals, LeftSquareBracket, Newline, Whitespace};
    let mut excerpt = Excerpt::default();
    let mut bytes = 0;
    let mut lexed_from = 0;
    let mut tokens = Source::new(source).lex();
    // Elsewhere a bracket may open a table's header.
    let mut follows_separator = false;
    while let Some(token) = tokens.next() {
        bytes += parser_bytes(token.kind());
        let start = lexed_from + token.span().start();
        if token.kind() == LeftSquareBracket
            && follows_separator
            && let Some(end) = skim::list_end(source.as_bytes(), start)
        {
            excerpt.copy(source, lexed_from..start + 1);
            lexed_from = end - 1;
            tokens = Source::new(&source[lexed_from..]).lex();
        }
        if !matches!(token.kind(), Whitespace | Newline | Comment) {
            follows_separator = matches!(token.kind(), Equals | Comma);
        }
    }
    excerpt.copy(source, lexed_from..source.len());
    // The text is copied too: into the excerpt, an error, the strings that have escapes, and the tree.
    bytes += 4 * excerpt.text.len() as u64;
    (excerpt, bytes)
}

/// The most that a token makes the parser allocate, from the sizes of its types and the peaks measured.
fn parser_bytes(token: TokenKind) -> u64 {
    use TokenKind::*;
    let for_values = match token {
        // A new list or table has room for its first few values.
        LeftSquareBracket | LeftCurlyBracket | Dot => 560,
        // A key or a value takes a place in one that may be half empty.
        Atom | BasicString | LiteralString | MlBasicString | MlLiteralString | Equals => 160,
        RightSquareBracket | RightCurlyBracket | Comma | Whitespace | Comment | Newline | Eof => 0,
    };
    // It also keeps every token, and an event or two for each.
    for_values + 72
}

fn no_number(typed: &str, span: Range<usize>) -> Diagnostic {
    Diagnostic::error("syntax", format!("{} is not a number", quoted(typed))).advise("text needs quotes").at(span)
}
