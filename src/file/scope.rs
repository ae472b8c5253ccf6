//! Finds the clocks that a file names or numbers.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::field::Field;
use super::formulas::Formulas;
use super::notation::Notation;
use super::reader::Reader;
use super::shape::{ClockId, ClockList};
use crate::diagnostic::{Diagnostic, MAX_SUGGESTED, quoted};
use crate::model::{Clocks, Overflows, repeated_clock};

const CLOCK_LIST: &str = "a list of clocks, such as [0, 1]";

/// All that it takes to read what a file says about its clocks.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub reader: &'a Reader<'a>,
    pub clocks: &'a Clocks,
    pub overflows: &'a Overflows,
    /// Without it the faces are in doubt, and states go unread.
    pub notation: Option<&'a Notation<'a>>,
    /// Filled when the first name is looked up.
    pub by_name: &'a OnceCell<FxHashMap<String, usize>>,
    /// The clock that is called `self`, in the rules of a grid or a graph.
    pub home: Option<usize>,
    pub formulas: &'a Formulas,
    pub reach: Reach,
}

/// When a press comes to what is being read, going by the formulas in the `if`s before it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Always,
    /// In some states, or perhaps in none.
    Guarded,
    /// It is read for its errors alone, and nothing is worked out.
    Never,
}

impl Scope<'_> {
    pub fn is_home(&self, name: &str) -> bool {
        self.home.is_some() && name == "self"
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        if self.is_home(name) {
            return self.home;
        }
        let all = || (0..self.clocks.count()).map(|clock| (self.clocks.name(clock).into(), clock)).collect();
        self.by_name.get_or_init(all).get(name).copied()
    }

    fn named(&self, name: &str) -> Result<usize, Diagnostic> {
        self.find(name).ok_or_else(|| {
            let fault = Diagnostic::error("unknown-clock", format!("no clock is called {}", quoted(name)));
            if name == "self" {
                return fault.advise("`self` is the pressed clock only in [grid] and [graph]");
            }
            let names: Vec<_> =
                (0..self.clocks.count().min(MAX_SUGGESTED)).map(|clock| self.clocks.name(clock)).collect();
            fault.suggest(name, &names)
        })
    }

    #[inline]
    fn numbered(&self, number: i64) -> Result<usize, Diagnostic> {
        let first = self.clocks.first_id as i64;
        let last = first + self.clocks.count() as i64 - 1;
        if (first..=last).contains(&number) {
            return Ok((number - first) as usize);
        }
        let message = format!("there is no clock {number}: they are numbered {first} to {last}");
        let fault = Diagnostic::error("unknown-clock", message);
        Err(match (first, number) {
            (0, _) if number == last + 1 => fault.advise("if you counted from 1, add `first_id = 1` at the top"),
            (1, 0) => fault.advise("if you counted from 0, remove `first_id = 1`"),
            _ => fault,
        })
    }

    #[inline]
    pub fn try_clock(&self, field: Field<ClockId>) -> Result<usize, Diagnostic> {
        let clock = match self.reader.try_read(field)? {
            ClockId::Number(number) => self.numbered(number),
            ClockId::Name(name) => self.named(&name),
        };
        clock.map_err(|fault| fault.at(field.span()))
    }

    /// Where there are no quotes to tell: a clock's name or, if no clock has that name, its number.
    pub fn clock_by_key(&self, key: &str, span: Range<usize>) -> Option<usize> {
        let clock = match key.parse() {
            Ok(number) if self.clocks.names.is_empty() || self.find(key).is_none() => self.numbered(number),
            _ => self.named(key),
        };
        self.reader.keep(clock.map_err(|fault| fault.at(span)))
    }

    pub fn clock_list(&self, list: Field<ClockList>) -> Option<Vec<usize>> {
        let items = self.reader.list(list, CLOCK_LIST)?;
        let first = self.clocks.first_id as i64;
        // Plain numbers are read all at once. Only an error needs the place of each.
        if let Some(numbers) = self.reader.document.skimmed_integers(list.spot)
            && numbers.iter().all(|number| (first..first + self.clocks.count() as i64).contains(number))
        {
            let clocks = numbers.into_iter().map(|number| (number - first) as usize).collect();
            return (!self.reader.has_given_up()).then_some(clocks);
        }
        self.reader.all(items.map(|item| self.reader.keep(self.try_clock(item))))
    }

    /// A list in which no clock is written twice. `self` may still turn out to be one of the others.
    pub fn distinct_clocks(
        &self,
        list: Field<ClockList>,
        repeated: fn(&Clocks, usize) -> Diagnostic,
    ) -> Option<Vec<usize>> {
        let clocks = self.clock_list(list)?;
        if clocks.is_sorted_by(|a, b| a < b) {
            return Some(clocks);
        }
        let mut written = FxHashSet::default();
        for (&clock, item) in clocks.iter().zip(self.reader.items(list)) {
            if !written.insert((clock, self.is_home(self.reader.document.text(item.spot)))) {
                return self.reader.refuse(repeated(self.clocks, clock).at(item.span()));
            }
        }
        Some(clocks)
    }

    /// The clocks that a switch, or a part of one, turns.
    pub fn turned_clocks(&self, list: Field<ClockList>) -> Option<Vec<usize>> {
        self.distinct_clocks(list, repeated_clock)
    }
}
