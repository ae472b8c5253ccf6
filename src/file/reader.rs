//! Reads fields, and gathers the errors so that independent ones are reported together.
//!
//! Throughout the reading of a file, `None` means that a value is absent or that its error has been
//! reported here.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::str::FromStr;

use super::document::{Document, Kind};
use super::field::{AtLeast, Entries, Field, Key};
use super::memory::Allowance;
use crate::diagnostic::{Diagnostic, MAX_FAULTS, quoted};
use crate::sort;

/// Keys whose being misspelt or misplaced would explain an error.
type Excuses = &'static [&'static str];

pub(super) struct Reader<'d> {
    pub document: &'d Document<'d>,
    pub memory: Allowance,
    /// Whether switches and the starts of cases may be missing, for `design` to fill in.
    pub is_brief: bool,
    faults: RefCell<Vec<(Diagnostic, Excuses)>>,
    has_given_up: Cell<bool>,
    /// Keys that seem to be in the file, but misspelt or misplaced.
    pub strayed: RefCell<Vec<&'static str>>,
}

impl<'d> Reader<'d> {
    pub fn new(document: &'d Document<'d>, memory: Allowance, is_brief: bool) -> Self {
        Reader {
            document,
            memory,
            is_brief,
            faults: RefCell::default(),
            has_given_up: false.into(),
            strayed: RefCell::default(),
        }
    }

    /// What was read, unless anything was wrong.
    pub fn finish<T>(self, value: Option<T>) -> Result<T, Vec<Diagnostic>> {
        let strayed = self.strayed.into_inner();
        let mut faults = self.faults.into_inner();
        faults.retain(|(_, excuses)| !excuses.iter().any(|key| strayed.contains(key)));
        sort::by_key(&mut faults, |(fault, _)| fault.span().map(|span| span.start));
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
            self.has_given_up.set(faults.len() == MAX_FAULTS);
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

    /// Reports an error after which nothing more is read.
    pub fn give_up(&self, fault: Diagnostic) {
        self.report(fault);
        self.has_given_up.set(true);
    }

    /// Claims memory for what the text at `span` stands for.
    pub fn claim(&self, bytes: usize, span: Range<usize>) -> Option<()> {
        let claimed = self.keep(self.memory.claim(bytes as u64).map_err(|fault| fault.at(span.start..span.start)));
        self.has_given_up.set(self.has_given_up() || claimed.is_none());
        claimed
    }

    #[inline]
    pub fn try_read<T: Shape>(&self, field: Field<T>) -> Result<T, Diagnostic> {
        T::read(self, field)
    }

    #[inline]
    pub fn read<T: Shape>(&self, field: Field<T>) -> Option<T> {
        self.keep(self.try_read(field))
    }

    pub fn optional<T: Shape>(&self, key: Key<T>) -> Option<T> {
        self.read(key?)
    }

    pub fn integers(&self, list: Field<Vec<i64>>) -> Option<Vec<i64>> {
        self.document.skimmed_integers(list.spot).or_else(|| self.items(list).map(|item| self.read(item)).collect())
    }

    #[inline]
    pub fn kind<T>(&self, field: Field<T>) -> Kind {
        self.document.kind(field.spot)
    }

    /// The error for a value that is not `what`.
    pub fn expected<T>(&self, field: Field<T>, what: &str) -> Diagnostic {
        let text = self.document.text(field.spot);
        let found = match self.kind(field) {
            Kind::List | Kind::Lists => "a list".into(),
            Kind::Table => "a table".into(),
            Kind::Text => format!("the text {}", quoted(text)),
            Kind::Bare if text.parse::<i128>().is_ok() => "a number past 64 bits".into(),
            Kind::Integer | Kind::Bare => quoted(&self.document.source[field.span()]),
        };
        Diagnostic::error("bad-value", format!("expected {what}, found {found}")).at(field.span())
    }

    /// A value that needs no quotes, read from its text if it is of this `kind`.
    #[inline]
    fn unquoted<T: FromStr>(&self, field: Field<T>, kind: Kind, what: &str) -> Result<T, Diagnostic> {
        match self.document.text(field.spot).parse() {
            Ok(value) if self.kind(field) == kind => Ok(value),
            Ok(_) => Err(self.expected(field, what).advise("remove the quotes")),
            Err(_) => Err(self.expected(field, what)),
        }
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
        if self.kind(list).is_list() { Some(self.items(list)) } else { self.refuse(self.expected(list, what)) }
    }

    /// The rows of a list of lists. A flat list or a list of tables is one slip, not one for each item.
    pub fn rows<T>(&self, list: Field<Vec<T>>, what: &str) -> impl Iterator<Item = Field<T>> + use<'_, 'd, T> {
        let rows = self.list(list, what).filter(|rows| {
            let Some(first) = rows.clone().next() else { return true };
            let help = match self.kind(first) {
                Kind::List | Kind::Lists => return true,
                Kind::Table => "for one table per switch, write [[switch]]",
                Kind::Integer | Kind::Text | Kind::Bare => "give each its own brackets",
            };
            self.report(self.expected(first, what).advise(help));
            false
        });
        rows.into_iter().flatten()
    }

    /// The keys and values of what should be a table, as `what` describes it.
    pub fn entries<T>(
        &self,
        table: Field<Entries<T>>,
        what: &str,
    ) -> Option<impl Iterator<Item = (&'d str, Field<T>)> + use<'_, 'd, T>> {
        if self.kind(table) != Kind::Table {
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

/// A type that a value of the file can be read as.
pub(super) trait Shape: Sized {
    fn read(reader: &Reader, field: Field<Self>) -> Result<Self, Diagnostic>;
}

impl Shape for i64 {
    #[inline]
    fn read(reader: &Reader, field: Field<Self>) -> Result<Self, Diagnostic> {
        reader.unquoted(field, Kind::Integer, "an integer")
    }
}

impl Shape for bool {
    fn read(reader: &Reader, field: Field<Self>) -> Result<Self, Diagnostic> {
        reader.unquoted(field, Kind::Bare, "`true` or `false`")
    }
}

impl Shape for String {
    fn read(reader: &Reader, field: Field<Self>) -> Result<Self, Diagnostic> {
        match reader.kind(field) {
            Kind::Text => Ok(reader.document.text(field.spot).into()),
            _ => Err(reader.expected(field, "text in quotes")),
        }
    }
}

impl<const MIN: u64> Shape for AtLeast<MIN> {
    fn read(reader: &Reader, field: Field<Self>) -> Result<Self, Diagnostic> {
        match u64::try_from(i64::read(reader, Field::new(field.spot))?) {
            Ok(number) if number >= MIN => Ok(AtLeast(number)),
            _ => Err(reader.expected(field, &format!("an integer of at least {MIN}"))),
        }
    }
}

/// A field is left for later.
impl<T> Shape for Field<T> {
    fn read(_: &Reader, field: Field<Self>) -> Result<Self, Diagnostic> {
        Ok(Field::new(field.spot))
    }
}

/// The error for two values that can't both be right.
pub(super) fn conflict(message: impl Into<String>, help: impl Into<String>, span: Range<usize>) -> Diagnostic {
    Diagnostic::error("conflict", message).advise(help).at(span)
}
