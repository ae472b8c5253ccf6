//! Lets serde match a table's keys to the fields of a struct, and a keyword to a variant of an enum.

use std::fmt::Display;

use serde::de::value::{MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

use super::document::{Document, Kind, Spot};
use super::field::Field;
use super::reader::Reader;
use crate::diagnostic::Diagnostic;

/// Reads the keys that `T` declares, and passes over the others.
pub(super) fn table<T: DeserializeOwned>(document: &Document, table: Spot, declared: &[&str]) -> Result<T, Diagnostic> {
    let entries = document.values(table).map(|value| (document.text(document.key(value)), value));
    T::deserialize(MapDeserializer::new(entries.filter(|(key, _)| declared.contains(key))))
        .map_err(|error| Diagnostic::error("bad-value", error.to_string()).at(table.span()))
}

/// Keywords match in any letter case, and with `_` or a space for `-`.
pub(super) fn keyword<T: DeserializeOwned>(reader: &Reader, field: Field<T>) -> Result<T, Diagnostic> {
    let text = if reader.kind(field) == Kind::Text { reader.document.text(field.spot) } else { "" };
    let word = text.trim().to_lowercase().replace(['_', ' '], "-");
    T::deserialize(StrDeserializer::new(&word)).map_err(|Mismatch { choices, .. }| {
        reader.expected(field, &format!("one of \"{}\"", choices.join("\", \""))).suggest_nearest(&word, choices)
    })
}

/// The keys that a table declares. serde lists them when it meets another.
pub(super) fn keys_of<T: DeserializeOwned>() -> &'static [&'static str] {
    match T::deserialize(MapDeserializer::new([("", ())].into_iter())) {
        Err(Mismatch { choices, .. }) => choices,
        Ok(_) => &[],
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Mismatch {
    message: String,
    /// For an unknown key or keyword, the known ones.
    choices: &'static [&'static str],
}

impl de::Error for Mismatch {
    fn custom<T: Display>(message: T) -> Self {
        Mismatch { message: message.to_string(), choices: &[] }
    }

    fn unknown_field(key: &str, choices: &'static [&'static str]) -> Self {
        Mismatch { message: key.into(), choices }
    }

    fn unknown_variant(keyword: &str, choices: &'static [&'static str]) -> Self {
        Mismatch { message: keyword.into(), choices }
    }
}

/// A key's value is handed to serde as its place alone, which is all that a [`Field`] holds.
impl<'de> Deserializer<'de> for Spot {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_seq(SeqDeserializer::new([self.node, self.start, self.end].into_iter()))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_some(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct seq
        tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl IntoDeserializer<'_, Mismatch> for Spot {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
