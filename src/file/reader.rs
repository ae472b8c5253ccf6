//! Reads fields, and gathers the errors so that independent ones are reported together.
//!
//! Throughout the reading of a file, `None` means that a value is absent or that its error has been
//! reported here.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use serde::de::DeserializeOwned;

use super::decode::{Decoder, Field, Mismatch};
use super::document::{Document, Kind};
use super::memory::Allowance;
use super::shape::{Entries, Key, OneOrList};
use crate::diagnostic::{Diagnostic, MOST_FAULTS};

/// Keys whose being misspelt or misplaced would explain an error.
type Excuses = &'static [&'static str];

pub(super) struct Reader<'d> {
    pub document: &'d Document<'d>,
    memory: Allowance,
    faults: RefCell<Vec<(Diagnostic, Excuses)>>,
    has_given_up: Cell<bool>,
    /// Keys that seem to be in the file, but misspelt or misplaced.
    pub strayed: RefCell<Vec<&'static str>>,
}

impl<'d> Reader<'d> {
    pub fn new(document: &'d Document<'d>, memory: Allowance) -> Self {
        let reader = Reader {
            document,
            memory,
            faults: RefCell::default(),
            has_given_up: false.into(),
            strayed: RefCell::default(),
        };
        reader.claim(document.bytes_used(), 0..0);
        reader
    }

    /// What was read, unless anything was wrong.
    pub fn finish<T>(self, value: Option<T>) -> Result<T, Vec<Diagnostic>> {
        let strayed = self.strayed.into_inner();
        let mut faults = self.faults.into_inner();
        faults.retain(|(_, excuses)| !excuses.iter().any(|key| strayed.contains(key)));
        faults.sort_by_key(|(fault, _)| fault.span().map(|span| span.start));
        match value {
            Some(value) if faults.is_empty() => Ok(value),
            _ => Err(faults.into_iter().map(|(fault, _)| fault).collect()),
        }
    }

    pub fn report(&self, fault: Diagnostic) {
        self.report_unless_strayed(&[], fault);
    }

    pub fn report_unless_strayed(&self, keys: Excuses, fault: Diagnostic) {
        let mut faults = self.faults.borrow_mut();
        if !self.has_given_up() && !faults.iter().any(|(known, _)| *known == fault) {
            faults.push((fault, keys));
            self.has_given_up.set(faults.len() == MOST_FAULTS);
        }
    }

    /// Replaces the hints of the errors that lie within `span`.
    pub fn advise_within(&self, span: &Range<usize>, help: &str) {
        for (fault, _) in self.faults.borrow_mut().iter_mut() {
            if fault.span().is_some_and(|place| span.contains(&place.start)) {
                *fault = fault.clone().advise(help);
            }
        }
    }

    /// Reports an error in place of a value.
    pub fn refuse<T>(&self, fault: Diagnostic) -> Option<T> {
        self.report(fault);
        None
    }

    pub fn keep<T>(&self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|fault| self.report(fault)).ok()
    }

    pub fn fault_count(&self) -> usize {
        self.faults.borrow().len()
    }

    /// After too many errors, or with no memory left, every list ends and nothing more is reported.
    pub fn has_given_up(&self) -> bool {
        self.has_given_up.get()
    }

    /// Claims memory for what the text at `span` stands for.
    pub fn claim(&self, bytes: usize, span: Range<usize>) -> Option<()> {
        let claimed = self.keep(self.memory.claim(bytes).map_err(|fault| fault.at(span.start..span.start)));
        self.has_given_up.set(self.has_given_up() || claimed.is_none());
        claimed
    }

    #[inline]
    pub fn try_read<T: DeserializeOwned>(&self, field: Field<T>) -> Result<T, Diagnostic> {
        T::deserialize(Decoder { reader: self, spot: field.spot }).map_err(|mismatch| match mismatch {
            Mismatch::Fault(fault) if fault.span().is_some() => fault,
            Mismatch::Fault(fault) => fault.at(field.span()),
            Mismatch::Expected(what) => self.expected(field, &what),
            Mismatch::Key(keys) => self.expected(field, &keys.join(", ")),
        })
    }

    #[inline]
    pub fn read<T: DeserializeOwned>(&self, field: Field<T>) -> Option<T> {
        self.keep(self.try_read(field))
    }

    pub fn optional<T: DeserializeOwned>(&self, key: Key<T>) -> Option<T> {
        self.read(key?)
    }

    pub fn integers(&self, list: Field<Vec<i64>>) -> Option<Vec<i64>> {
        self.document.skimmed_integers(list.spot).or_else(|| self.items(list).map(|item| self.read(item)).collect())
    }

    /// A string's content, without a copy.
    pub fn text(&self, field: Field<String>) -> Option<&'d str> {
        let is_text = self.document.kind(field.spot) == Kind::Text;
        if is_text { Some(self.document.text(field.spot)) } else { self.refuse(self.expected(field, "text in quotes")) }
    }

    /// The error for a value that is not `what`. A hint may follow in it, after a semicolon.
    pub fn expected<T>(&self, field: Field<T>, what: &str) -> Diagnostic {
        self.document.expected(field.spot, what)
    }

    pub fn key_span<T>(&self, field: Field<T>) -> Range<usize> {
        self.document.key(field.spot).span()
    }

    /// The items of what is known to be a list.
    pub fn items<T>(&self, list: Field<Vec<T>>) -> impl Iterator<Item = Field<T>> + Clone {
        self.document.values(list.spot).take_while(|_| !self.has_given_up()).map(Field::new)
    }

    /// The items of what should be a list, as `what` describes it.
    pub fn list<T>(
        &self,
        list: Field<Vec<T>>,
        what: &str,
    ) -> Option<impl Iterator<Item = Field<T>> + Clone + use<'_, 'd, T>> {
        let is_list = self.document.kind(list.spot) == Kind::List;
        if is_list { Some(self.items(list)) } else { self.refuse(self.expected(list, what)) }
    }

    /// The lone value, or else each item.
    pub fn one_or_list<T>(&self, field: Field<OneOrList<T>>) -> impl Iterator<Item = Field<T>> + Clone {
        let is_list = self.document.kind(field.spot) == Kind::List;
        let items = is_list.then(|| self.items(Field::new(field.spot)));
        items.into_iter().flatten().chain((!is_list).then_some(Field::new(field.spot)))
    }

    /// The keys and values of what should be a table, as `what` describes it.
    pub fn entries<T>(
        &self,
        table: Field<Entries<T>>,
        what: &str,
    ) -> Option<impl Iterator<Item = (&'d str, Field<T>)> + use<'_, 'd, T>> {
        if self.document.kind(table.spot) != Kind::Table {
            return self.refuse(self.expected(table, what));
        }
        let values = self.items(Field::new(table.spot));
        Some(values.map(|value| (self.document.text(self.document.key(value.spot)), value)))
    }

    /// All of the values, if none is missing. Unlike `collect`, it goes on to find every error.
    pub fn all<T>(&self, values: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
        let mut is_whole = true;
        let mut found = Vec::new();
        for value in values {
            match value {
                Some(value) => found.push(value),
                None => is_whole = false,
            }
        }
        (is_whole && !self.has_given_up()).then_some(found)
    }
}

/// The error for two values that can't both be right.
pub(super) fn conflict(message: impl Into<String>, help: impl Into<String>, span: Range<usize>) -> Diagnostic {
    Diagnostic::error("conflict", message).advise(help).at(span)
}
