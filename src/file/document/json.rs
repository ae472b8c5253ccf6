//! Makes a [`Document`] of a JSON value. serde_json has checked its syntax, but tells no places, so one
//! more pass finds where each value begins and ends.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::skim;
use super::tree::{Document, Kind, Node};
use crate::diagnostic::{Diagnostic, quoted};
use crate::file::notation::whole_number;

/// Deeper than any puzzle.
const MAX_LEVELS: usize = 16;

struct Walk<'d, 's> {
    document: &'d mut Document<'s>,
    source: &'s str,
    at: usize,
    /// The keys so far, each after the place of its object.
    keys: FxHashSet<(usize, Cow<'s, str>)>,
}

impl<'s> Document<'s> {
    pub fn from_json(source: &'s str) -> Result<Self, Diagnostic> {
        Document::build(source, |document| {
            // A small puzzle is read in microseconds, so growing the lists would take a good part of that.
            let room = source.len().min(4096);
            document.reserve(room / 4, room);
            let keys = FxHashSet::with_capacity_and_hasher(room / 16, Default::default());
            Walk { document, source, at: 0, keys }.value(0)
        })
    }
}

impl<'s> Walk<'_, 's> {
    /// Goes to the next value, key or closing bracket, and returns its first byte.
    fn next_byte(&mut self) -> u8 {
        loop {
            match self.source.as_bytes()[self.at] {
                b' ' | b'\t' | b'\n' | b'\r' | b',' | b':' => self.at += 1,
                byte => return byte,
            }
        }
    }

    fn value(&mut self, level: usize) -> Result<Node, Diagnostic> {
        let first = self.next_byte();
        let start = self.at;
        match first {
            _ if level > MAX_LEVELS => {
                Err(Diagnostic::error("syntax", "this is nested too deeply").at(start..start + 1))
            }
            b'[' => self.list(level),
            b'{' => self.object(level),
            b'"' => {
                let (text, span) = self.string()?;
                Ok(self.document.single(Kind::Text, &text, span))
            }
            _ => {
                let typed = self.word();
                Ok(self.add_word(typed, start..self.at))
            }
        }
    }

    fn list(&mut self, level: usize) -> Result<Node, Diagnostic> {
        let start = self.at;
        if let Some(end) = skim::list_end(self.source.as_bytes(), start) {
            self.at = end;
            return Ok(Node::skimmed(start..end));
        }
        self.at += 1;
        let mut items = Vec::with_capacity(16);
        while self.next_byte() != b']' {
            items.push(self.value(level + 1)?);
        }
        self.at += 1;
        Ok(self.document.list(items, start..self.at))
    }

    fn object(&mut self, level: usize) -> Result<Node, Diagnostic> {
        let start = self.at;
        self.at += 1;
        let mut entries = Vec::with_capacity(8);
        while self.next_byte() != b'}' {
            let (name, place) = self.string()?;
            // Scripts write `null` for a key that they have no use for.
            if self.next_byte() == b'n' {
                self.word();
                continue;
            }
            if !self.keys.insert((start, name.clone())) {
                return Err(Diagnostic::error("syntax", format!("duplicate key {}", quoted(&name))).at(place));
            }
            entries.push([self.document.single(Kind::Text, &name, place), self.value(level + 1)?]);
        }
        self.at += 1;
        Ok(self.document.table(entries, start..self.at))
    }

    fn string(&mut self) -> Result<(Cow<'s, str>, Range<usize>), Diagnostic> {
        let (start, bytes) = (self.at, self.source.as_bytes());
        let mut end = start + 1;
        let mut has_escapes = false;
        while bytes[end] != b'"' {
            let is_escape = bytes[end] == b'\\';
            has_escapes |= is_escape;
            end += 1 + usize::from(is_escape);
        }
        self.at = end + 1;
        if !has_escapes {
            return Ok((self.source[start + 1..end].into(), start..self.at));
        }
        // Half of a surrogate pair shows only now.
        let text: String = serde_json::from_str(&self.source[start..self.at]).map_err(|error| {
            let at = start + error.column().saturating_sub(1);
            Diagnostic::not_json(&error).at(at..at + 1)
        })?;
        Ok((text.into(), start..self.at))
    }

    /// A number, `true`, `false` or `null`.
    fn word(&mut self) -> &'s str {
        let rest = &self.source[self.at..];
        let length = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        self.at += length;
        &rest[..length]
    }

    fn add_word(&mut self, typed: &str, span: Range<usize>) -> Node {
        match typed {
            _ if typed.parse::<i64>().is_ok() => self.document.single(Kind::Integer, typed, span),
            // In a list, scripts write it for a clock that a target leaves free.
            "null" => self.document.single(Kind::Text, "?", span),
            // JSON has just one kind of number, so `4.0` is an integer too.
            _ => match whole_number(typed) {
                Some(number) => self.document.single(Kind::Integer, &number.to_string(), span),
                None => self.document.single(Kind::Bare, typed, span),
            },
        }
    }
}
