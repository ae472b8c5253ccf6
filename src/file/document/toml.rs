//! Joins what the TOML parser makes of each piece of a text into one [`Document`].

use std::num::IntErrorKind;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::pieces::{PIECE_BYTES, Piece, Pieces};
use super::{Content, Document, Kind, Spot, syntax};
use crate::diagnostic::{Diagnostic, quoted};
use crate::file::memory::Allowance;

/// The most that the parser takes for a token, as when each is an error.
const TOKEN_BYTES: usize = 400;
/// Only tables of switches or clocks have more keys, and a repeat in those is found by its name.
const MOST_KEYS_COMPARED: usize = 64;

impl<'s> Document<'s> {
    pub fn from_toml(source: &'s str, memory: &Allowance) -> Result<Self, Vec<Diagnostic>> {
        Self::from_pieces(source, PIECE_BYTES, memory)
    }

    fn from_pieces(source: &'s str, piece_bytes: usize, memory: &Allowance) -> Result<Self, Vec<Diagnostic>> {
        let mut document = Document::new(source);
        let root = document.push_empty(Kind::Table, 0..0);
        let mut pieces = Pieces::new(source, piece_bytes);
        while let Some(piece) = pieces.next(memory.left() / TOKEN_BYTES) {
            let bytes = document.bytes_used().saturating_add(piece.tokens.saturating_mul(TOKEN_BYTES));
            memory.check(bytes).map_err(|fault| vec![fault])?;
            let (table, errors) = DeTable::parse_recoverable(&piece.text);
            if !errors.is_empty() {
                return Err(syntax::faults(source, &piece, &errors));
            }
            document.fill_table(root, table.get_ref(), &piece).map_err(|fault| vec![fault])?;
        }
        document.nodes.shrink_to_fit();
        Ok(document)
    }

    /// One value on its own, as in an option.
    pub fn from_toml_value(source: &'s str) -> Result<Self, Vec<Diagnostic>> {
        let mut piece = Piece::default();
        let start = source.len() - source.trim_start().len();
        piece.copy(source, start..start + source.trim().len());
        let value = DeValue::parse(&piece.text).map_err(|error| syntax::faults(source, &piece, &[error]))?;
        let mut document = Document::new(source);
        document.add(&value, &piece).map_err(|fault| vec![fault])?;
        Ok(document)
    }

    fn add(&mut self, value: &Spanned<DeValue>, piece: &Piece) -> Result<u32, Diagnostic> {
        let span = piece.origin(value.span());
        let typed = &piece.text[value.span()];
        let id = match value.get_ref() {
            DeValue::String(text) => self.push_single(Kind::Text, text, span),
            DeValue::Integer(integer) => match i64::from_str_radix(integer.as_str(), integer.radix()) {
                Ok(_) if integer.radix() == 10 && !typed.starts_with('+') => {
                    self.push_single(Kind::Integer, integer.as_str(), span)
                }
                Ok(number) => self.push_single(Kind::Integer, &number.to_string(), span),
                // The parser leaves the digits after an underscore unchecked.
                Err(error) if *error.kind() == IntErrorKind::InvalidDigit => return Err(no_number(typed, span)),
                Err(_) => self.push_single(Kind::Bare, typed, span),
            },
            DeValue::Float(float) if float.as_str().parse::<f64>().is_err() => return Err(no_number(typed, span)),
            DeValue::Float(_) | DeValue::Boolean(_) | DeValue::Datetime(_) => self.push_single(Kind::Bare, typed, span),
            DeValue::Array(_) if piece.skimmed.binary_search(&span.start).is_ok() => self.push(Content::Skimmed, span),
            DeValue::Array(_) => self.push_empty(Kind::List, span),
            DeValue::Table(_) => self.push_empty(Kind::Table, span),
        };
        self.fill(id, value.get_ref(), piece)?;
        Ok(id)
    }

    /// Adds to a list or a table, which an earlier piece may have begun.
    fn fill(&mut self, id: u32, value: &DeValue, piece: &Piece) -> Result<(), Diagnostic> {
        if let Some(table) = value.as_table() {
            return self.fill_table(id, table, piece);
        }
        let last_known = self.last_value(id);
        for item in value.as_array().into_iter().flatten() {
            let start = piece.origin(item.span()).start;
            match last_known {
                Some(last) if start == last.span().start => self.resume(last, item, piece)?,
                Some(last) if start < last.span().start => {}
                _ => {
                    let child = self.add(item, piece)?;
                    self.append(id, child);
                }
            }
        }
        Ok(())
    }

    fn fill_table(&mut self, id: u32, table: &DeTable, piece: &Piece) -> Result<(), Diagnostic> {
        let first_values = self.values(Spot(id, 0, 0)).take(MOST_KEYS_COMPARED);
        let known: Vec<Spot> = first_values.chain(self.last_value(id)).collect();
        for (key, value) in table {
            let key_span = piece.origin(key.span());
            let Some(&old) = known.iter().find(|&&old| self.text(self.key(old)) == key.get_ref()) else {
                self.push_single(Kind::Text, key.get_ref(), key_span);
                let child = self.add(value, piece)?;
                self.append(id, child);
                continue;
            };
            // What follows `=` is complete. Only headers and dotted keys make something to add to.
            let start = piece.origin(value.span()).start;
            let both_grow = start <= key_span.start && old.span().start <= self.key(old).span().start;
            let is_alike = (self.kind(old) == Kind::Table) == value.get_ref().is_table();
            if !(start == old.span().start || (both_grow && is_alike)) {
                return Err(Diagnostic::error("syntax", "duplicate key").at(key_span));
            }
            self.resume(old, value, piece)?;
        }
        Ok(())
    }

    fn resume(&mut self, old: Spot, value: &Spanned<DeValue>, piece: &Piece) -> Result<(), Diagnostic> {
        let span = piece.origin(value.span());
        if span.start == old.span().start {
            self.nodes[old.0 as usize].end = span.end as u32;
        }
        self.fill(old.0, value.get_ref(), piece)
    }

    fn last_value(&self, id: u32) -> Option<Spot> {
        let Content::Chain(_, _, last) = self.nodes[id as usize].content else { return None };
        self.spot(last)
    }
}

fn no_number(typed: &str, span: Range<usize>) -> Diagnostic {
    Diagnostic::error("syntax", format!("{} is not a number", quoted(typed))).advise("text needs quotes").at(span)
}

#[cfg(test)]
mod tests;
