//! Lets serde read the values of a [`Document`](super::document::Document).
//!
//! serde stops at its first error, and a file's errors should arrive together. So a table is read
//! into [`Field`]s, which only say where their values are, and each of those is read on its own.

use std::fmt::Display;
use std::marker::PhantomData;
use std::ops::Range;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, Expected, IntoDeserializer, Visitor};

use super::document::{Kind, Spot};
use super::reader::Reader;
use crate::diagnostic::Diagnostic;

/// A value that should be a `T`, and is yet to be read.
#[derive(serde::Deserialize)]
#[serde(transparent, bound = "")]
pub(super) struct Field<T> {
    pub spot: Spot,
    #[serde(skip)]
    declared: PhantomData<T>,
}

impl<T> Clone for Field<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Field<T> {}

impl<T> Field<T> {
    pub fn new(spot: Spot) -> Self {
        Field { spot, declared: PhantomData }
    }

    pub fn span(self) -> Range<usize> {
        self.spot.span()
    }
}

/// Where the value of a key is, whatever its type.
pub(super) fn spot<T>(key: Option<Field<T>>) -> Option<Spot> {
    key.map(|field| field.spot)
}

/// An integer from `LEAST` up.
#[derive(Clone, Copy)]
pub(super) struct AtLeast<const LEAST: u64>(pub u64);

impl<'de, const LEAST: u64> Deserialize<'de> for AtLeast<LEAST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u64::try_from(i64::deserialize(deserializer)?) {
            Ok(number) if number >= LEAST => Ok(AtLeast(number)),
            _ => Err(de::Error::custom(format_args!("an integer of at least {LEAST}"))),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{self:?}")]
pub(super) enum Mismatch {
    Fault(Diagnostic),
    /// What the value as a whole should have been.
    Expected(Box<str>),
    /// A key that is not among these.
    Key(&'static [&'static str]),
}

impl de::Error for Mismatch {
    fn custom<T: Display>(expected: T) -> Self {
        Mismatch::Expected(expected.to_string().into())
    }

    fn unknown_field(_: &str, keys: &'static [&'static str]) -> Self {
        Mismatch::Key(keys)
    }

    fn duplicate_field(key: &'static str) -> Self {
        Mismatch::Fault(Diagnostic::error("syntax", format!("duplicate key `{key}`")))
    }
}

/// The keys that a table declares. serde lists them when it meets another.
pub(super) fn keys_of<T: DeserializeOwned>() -> &'static [&'static str] {
    match T::deserialize(MapDeserializer::new([("", ())].into_iter())) {
        Err(Mismatch::Key(keys)) => keys,
        _ => &[],
    }
}

#[derive(Clone, Copy)]
pub(super) struct Decoder<'d> {
    pub reader: &'d Reader<'d>,
    pub spot: Spot,
}

impl<'d> Decoder<'d> {
    #[inline]
    fn kind(self) -> Kind {
        self.reader.document.kind(self.spot)
    }

    #[inline]
    fn text(self) -> &'d str {
        self.reader.document.text(self.spot)
    }

    fn values(self) -> impl Iterator<Item = Self> {
        self.reader.document.values(self.spot).map(move |spot| Decoder { spot, ..self })
    }

    #[cold]
    fn expected(self, what: impl Display) -> Mismatch {
        Mismatch::Fault(self.reader.document.expected(self.spot, &what.to_string()))
    }

    /// A value that needs no quotes, read from its text if it is of this `kind`.
    #[inline]
    fn bare<T: std::str::FromStr>(self, kind: Kind, what: &str) -> Result<T, Mismatch> {
        match self.text().parse() {
            Ok(value) if self.kind() == kind => Ok(value),
            Ok(_) => Err(self.expected(format_args!("{what}; remove the quotes"))),
            Err(_) => Err(self.expected(what)),
        }
    }

    /// Keywords match in any letter case, and with `_` or a space for `-`.
    fn keyword(self, keywords: &'static [&'static str]) -> Result<&'static str, Mismatch> {
        let text = if self.kind() == Kind::Text { self.text() } else { "" };
        let word = text.trim().to_lowercase().replace(['_', ' '], "-");
        keywords.iter().copied().find(|&keyword| keyword == word).ok_or_else(|| {
            let fault = self.reader.document.expected(self.spot, &format!("one of \"{}\"", keywords.join("\", \"")));
            Mismatch::Fault(fault.suggest_nearest(&word, keywords))
        })
    }

    /// The variant of a choice that this kind of value selects.
    fn variant(self, variants: &[&str]) -> Option<&'static str> {
        let candidates: &[&'static str] = match self.kind() {
            Kind::Integer => &["Integer", "One"],
            Kind::Text => &["Text", "One"],
            Kind::Bare => &["Bare", "One"],
            Kind::Table => &["Table", "One"],
            Kind::List => match self.values().next().map(Decoder::kind) {
                Some(Kind::List) => &["Lists", "List", "One"],
                _ => &["List", "One"],
            },
        };
        candidates.iter().copied().find(|candidate| variants.contains(candidate))
    }
}

impl<'de> IntoDeserializer<'de, Mismatch> for Decoder<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Decoder<'_> {
    type Error = Mismatch;

    /// Text is all that the methods below leave over.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if self.kind() == Kind::Text { visitor.visit_str(self.text()) } else { Err(self.expected("text in quotes")) }
    }

    #[inline]
    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_i64(self.bare(Kind::Integer, "an integer")?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_bool(self.bare(Kind::Bare, "`true` or `false`")?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_some(self)
    }

    /// The only tuple is the [`Spot`] of a [`Field`].
    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, _: usize, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_seq(SeqDeserializer::new([self.spot.0, self.spot.1, self.spot.2].into_iter()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        if self.kind() != Kind::Table {
            return Err(self.expected(&visitor as &dyn Expected));
        }
        self.reader.check_keys(self.spot, name, keys);
        let document = self.reader.document;
        let entries = self.values().map(|value| (document.text(document.key(value.spot)), value));
        visitor.visit_map(MapDeserializer::new(entries.filter(|(key, _)| keys.contains(key))))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        if variants[0].starts_with(char::is_lowercase) {
            return visitor.visit_enum(StrDeserializer::new(self.keyword(variants)?));
        }
        match self.variant(variants) {
            Some(name) => {
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new([(name, self)].into_iter())))
            }
            None => Err(self.expected(&visitor as &dyn Expected)),
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct seq tuple map
        identifier ignored_any
    }
}
