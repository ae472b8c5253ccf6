//! Makes a [`Document`] of a JSON text.

use std::fmt;

use rustc_hash::FxHashSet;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::skim;
use super::tree::{Document, Kind, Node};
use crate::diagnostic::{Diagnostic, quoted, span_in};
use crate::file::notation::whole_number;

/// Deeper than any puzzle. Each level reads its text once more.
const MAX_LEVELS: usize = 16;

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
        Document::build(source, |document| document.add_json(document.parse(source.trim_start_matches('\u{feff}'))?, 0))
    }

    fn parse<T: Deserialize<'s>>(&self, part: &'s str) -> Result<T, Diagnostic> {
        serde_json::from_str(part).map_err(|error| {
            let line_start: usize = part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let at = span_in(self.source, part).start + line_start + error.column().saturating_sub(1);
            Diagnostic::not_json(&error).at(at..at + 1)
        })
    }

    fn add_json(&mut self, value: &'s RawValue, level: usize) -> Result<Node, Diagnostic> {
        let typed = value.get();
        let span = span_in(self.source, typed);
        Ok(match typed.as_bytes()[0] {
            _ if level > MAX_LEVELS => return Err(Diagnostic::error("syntax", "this is nested too deeply").at(span)),
            b'[' if skim::list_end(typed.as_bytes(), 0).is_some() => Node::skimmed(span),
            b'[' => {
                let items: Vec<&RawValue> = self.parse(typed)?;
                let items: Result<_, _> = items.into_iter().map(|item| self.add_json(item, level + 1)).collect();
                self.list(items?, span)
            }
            b'{' => {
                let Entries(written) = self.parse(typed)?;
                let (mut entries, mut keys) = (Vec::new(), FxHashSet::default());
                // Scripts write `null` for a key that they have no use for.
                for (key, value) in written.into_iter().filter(|(_, value)| value.get() != "null") {
                    let (name, place): (String, _) = (self.parse(key.get())?, span_in(self.source, key.get()));
                    if keys.contains(&name) {
                        return Err(Diagnostic::error("syntax", format!("duplicate key {}", quoted(&name))).at(place));
                    }
                    entries.push([self.single(Kind::Text, &name, place), self.add_json(value, level + 1)?]);
                    keys.insert(name);
                }
                self.table(entries, span)
            }
            b'"' => self.single(Kind::Text, &self.parse::<String>(typed)?, span),
            _ if typed.parse::<i64>().is_ok() => self.single(Kind::Integer, typed, span),
            // In a list, scripts write it for a clock that a target leaves free.
            b'n' => self.single(Kind::Text, "?", span),
            // JSON has just one kind of number, so `4.0` is an integer too.
            _ => match whole_number(typed) {
                Some(number) => self.single(Kind::Integer, &number.to_string(), span),
                None => self.single(Kind::Bare, typed, span),
            },
        })
    }
}
