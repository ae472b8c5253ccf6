//! One value of a TOML document, with its place in the text.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::skim::SHORTEST_BLANKED;
use crate::diagnostic::{Diagnostic, quoted};

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    /// The whole text, as it was before skimming.
    source: &'a str,
    start: u32,
    end: u32,
    /// `None` for a blanked list, and for all inside it.
    parsed: Option<&'a DeValue<'a>>,
}

/// A table, and the place of its header.
#[derive(Clone)]
pub(super) struct Table<'a> {
    pub source: &'a str,
    pub entries: &'a DeTable<'a>,
    pub header: Range<usize>,
}

impl<'a> Table<'a> {
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.entries.get(key).map(|value| Node::new(self.source, value))
    }

    /// Each key with its place and value, in file order.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, Range<usize>, Node<'a>)> + use<'a> {
        let source = self.source;
        self.entries.iter().map(move |(key, value)| (&**key.get_ref(), key.span(), Node::new(source, value)))
    }

    pub fn key_span(&self, key: &str) -> Range<usize> {
        self.entries.get_key_value(key).map_or(self.header.clone(), |(key, _)| key.span())
    }
}

impl<'a> Node<'a> {
    fn new(source: &'a str, value: &'a Spanned<DeValue<'a>>) -> Self {
        let span = value.span();
        let is_blanked = matches!(value.get_ref(), DeValue::Array(items) if items.is_empty())
            && span.len() >= SHORTEST_BLANKED
            && !source[span.clone()].contains('#');
        Node { source, start: span.start as u32, end: span.end as u32, parsed: (!is_blanked).then(|| value.get_ref()) }
    }

    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The value as it was typed.
    pub fn raw(&self) -> &'a str {
        &self.source[self.span()]
    }

    /// The place of `part` of a string's content; or of the whole string, where escapes get in the way.
    pub fn locator(&self) -> impl Fn(Range<usize>) -> Range<usize> + use<> {
        let found = self.as_text().and_then(|text| self.raw().get(1..)?.find(text));
        let (origin, whole) = (found.map(|offset| self.start as usize + 1 + offset), self.span());
        move |part| origin.map_or(whole.clone(), |origin| origin + part.start..origin + part.end)
    }

    #[inline]
    pub fn as_integer(&self) -> Option<i64> {
        match self.parsed {
            None => self.raw().parse().ok(),
            Some(DeValue::Integer(integer)) => i64::from_str_radix(integer.as_str(), integer.radix()).ok(),
            Some(_) => None,
        }
    }

    pub fn as_text(&self) -> Option<&'a str> {
        self.parsed?.as_str()
    }

    pub fn as_table(&self) -> Option<Table<'a>> {
        Some(Table { source: self.source, entries: self.parsed?.as_table()?, header: self.span() })
    }

    pub fn as_list(&self) -> Option<Items<'a>> {
        match self.parsed {
            Some(value) => Some(Items::Parsed(self.source, value.as_array()?.iter())),
            None => self.raw().starts_with('[').then(|| Items::Plain(self.source, self.start as usize + 1)),
        }
    }

    /// The error for a value that is not `what`.
    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.parsed {
            _ if self.as_list().is_some() => "a list".into(),
            Some(DeValue::Table(_)) => "a table".into(),
            Some(DeValue::String(text)) => format!("the text {}", quoted(text)),
            Some(DeValue::Integer(_)) if self.as_integer().is_none() => "a number past 64 bits".into(),
            _ => quoted(self.raw()),
        };
        Diagnostic::error("bad-value", format!("expected {what}, found {found}")).at(self.span())
    }

    /// As [`Node::expected`], with a hint if the value only has to lose its quotes.
    fn expected_bare(&self, what: &str) -> Diagnostic {
        match self.as_text().filter(|text| text.parse::<i64>().is_ok() || text.parse::<bool>().is_ok()) {
            Some(_) => self.expected(what).advise("remove the quotes"),
            None => self.expected(what),
        }
    }

    #[inline]
    pub fn integer(self) -> Result<i64, Diagnostic> {
        self.as_integer().ok_or_else(|| self.expected_bare("an integer"))
    }

    /// A list of integers. A blanked one is read in one pass, since a matrix has millions.
    pub fn integers(self, what: &str) -> Result<Vec<i64>, Diagnostic> {
        let items = self.list(what)?;
        let inside = &self.raw().as_bytes()[1..];
        if self.parsed.is_some() || memchr::memchr(b'[', inside).is_some() {
            return items.map(Node::integer).collect();
        }
        let (mut integers, mut sign, mut size) = (Vec::with_capacity(inside.len() / 2), 1, None);
        for &byte in inside {
            match byte {
                b'0'..=b'9' => size = Some(10 * size.unwrap_or(0) + i64::from(byte - b'0')),
                b'-' => sign = -1,
                _ => integers.extend(size.take().map(|size| std::mem::replace(&mut sign, 1) * size)),
            }
        }
        Ok(integers)
    }

    pub fn at_least(self, least: u64) -> Result<u64, Diagnostic> {
        let value = u64::try_from(self.integer()?).ok().filter(|&value| value >= least);
        value.ok_or_else(|| self.expected(&format!("an integer of at least {least}")))
    }

    pub fn boolean(self) -> Result<bool, Diagnostic> {
        self.parsed.and_then(DeValue::as_bool).ok_or_else(|| self.expected_bare("`true` or `false`"))
    }

    pub fn text(self) -> Result<&'a str, Diagnostic> {
        self.as_text().ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn list(self, what: &str) -> Result<Items<'a>, Diagnostic> {
        self.as_list().ok_or_else(|| self.expected(what))
    }

    /// One of `choices`, in any letter case.
    pub fn keyword<T: Copy>(self, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
        let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        let word = self.as_text().unwrap_or_default().trim().to_lowercase().replace(['_', ' '], "-");
        let chosen = choices.iter().find(|choice| choice.0 == word);
        chosen.map(|choice| choice.1).ok_or_else(|| {
            let listed: Vec<String> = names.iter().map(|name| format!("\"{name}\"")).collect();
            self.expected(&format!("one of {}", listed.join(", "))).suggest_nearest(&word, &names)
        })
    }
}

/// The elements of a list.
#[derive(Clone)]
pub(super) enum Items<'a> {
    Parsed(&'a str, std::slice::Iter<'a, Spanned<DeValue<'a>>>),
    /// The text, and how far it has been read. Skimming has checked its syntax.
    Plain(&'a str, usize),
}

impl<'a> Iterator for Items<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        match self {
            Items::Parsed(source, items) => items.next().map(|item| Node::new(source, item)),
            Items::Plain(source, at) => {
                let bytes = source.as_bytes();
                let start = *at + bytes[*at..].iter().position(|&byte| byte != b',' && byte > b' ')?;
                let length = match bytes[start] {
                    b']' => return None,
                    b'[' => memchr::memchr(b']', &bytes[start..])? + 1,
                    _ => 1 + bytes[start + 1..].iter().position(|byte| !byte.is_ascii_digit())?,
                };
                *at = start + length;
                Some(Node { source, start: start as u32, end: *at as u32, parsed: None })
            }
        }
    }
}
