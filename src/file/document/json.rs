//! Makes a [`Document`] of a JSON text.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Content, Document, Kind, skim};
use crate::diagnostic::{Diagnostic, span_in};

/// Deeper than any puzzle. Each level reads its text once more.
const MOST_LEVELS: usize = 16;

/// An object's keys and values as they were typed, in order.
struct Entries<'s>(Vec<(&'s RawValue, &'s RawValue)>);

impl<'s> Deserialize<'s> for Entries<'s> {
    fn deserialize<D: Deserializer<'s>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Vec::new()))
    }
}

impl<'s> Visitor<'s> for Entries<'s> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'s>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

impl<'s> Document<'s> {
    pub fn from_json(source: &'s str) -> Result<Self, Diagnostic> {
        let mut document = Document::new(source);
        let root = document.parse(source.trim_start_matches('\u{feff}'))?;
        document.add_json(root, 0)?;
        Ok(document)
    }

    fn parse<T: Deserialize<'s>>(&self, part: &'s str) -> Result<T, Diagnostic> {
        serde_json::from_str(part).map_err(|error| {
            let line_start: usize = part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let at = span_in(self.source, part).start + line_start + error.column().saturating_sub(1);
            Diagnostic::not_json(&error).at(at..at + 1)
        })
    }

    fn add_json(&mut self, value: &'s RawValue, level: usize) -> Result<u32, Diagnostic> {
        let typed = value.get();
        let span = span_in(self.source, typed);
        Ok(match typed.as_bytes()[0] {
            _ if level > MOST_LEVELS => return Err(Diagnostic::error("syntax", "this is nested too deeply").at(span)),
            b'[' if skim::list_end(typed.as_bytes(), 0).is_some() => self.push(Content::Skimmed, span),
            b'[' => {
                let list = self.push_empty(Kind::List, span);
                for item in self.parse::<Vec<&RawValue>>(typed)? {
                    let child = self.add_json(item, level + 1)?;
                    self.append(list, child);
                }
                list
            }
            b'{' => {
                let table = self.push_empty(Kind::Table, span);
                let Entries(entries) = self.parse(typed)?;
                // Scripts write `null` for a key that they have no use for.
                for (key, value) in entries.into_iter().filter(|(_, value)| value.get() != "null") {
                    self.add_json(key, level + 1)?;
                    let child = self.add_json(value, level + 1)?;
                    self.append(table, child);
                }
                table
            }
            b'"' => self.push_single(Kind::Text, &self.parse::<String>(typed)?, span),
            _ if typed.parse::<i64>().is_ok() => self.push_single(Kind::Integer, typed, span),
            _ => self.push_single(Kind::Bare, typed, span),
        })
    }
}
