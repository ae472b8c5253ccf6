//! Reads the states and faces that a file writes as strings, numbers or lists.

use std::cell::OnceCell;

use serde_json::value::RawValue;

use super::document::{Document, Kind};
use super::field::Field;
use super::formulas::{Formulas, after_sign};
use super::memory::Allowance;
use super::notation::{Notation, Word, Written};
use super::reader::Reader;
use super::scope::{Reach, Scope};
use super::shape::{self, Face, OneOrList};
use super::state::{Phrase, bad_state};
use crate::diagnostic::{Diagnostic, Error, counted, quoted};
use crate::model::{Puzzle, State, Target, Vocabulary};

impl Puzzle {
    /// Reads a target: a state in which `?` leaves a clock free, `"same"`, a table such as
    /// `{ door = "open" }`, or a formula such as `= sum(x) == 3`.
    ///
    /// # Errors
    /// [`Error::Invalid`], with a span in `text`.
    pub fn parse_target(&self, text: &str) -> Result<Target, Error> {
        match Notation::new(&self.clocks).parse_target(text) {
            Err(_) if after_sign(text).is_some() => self.read_target(&Document::from_text(text)),
            Err(_) if text.contains('=') && (text.contains('{') || text.trim_start().starts_with('[')) => {
                self.read_target(&Document::from_toml_value(text).map_err(Error::Invalid)?)
            }
            target => Ok(target?),
        }
    }

    /// Reads what a file's `start` may be, written in JSON.
    ///
    /// # Errors
    /// [`Error::Invalid`], with spans in `value`.
    pub fn state_from_json(&self, value: &RawValue) -> Result<State, Error> {
        let document = Document::from_json(value.get())?;
        self.read(&document, |scope| scope.state(Field::new(document.root())))
    }

    /// Reads what a file's `target` may be, or a list of tables of which any will do, written in JSON. Null in a
    /// list leaves a clock free.
    ///
    /// # Errors
    /// [`Error::Invalid`], with spans in `value`.
    pub fn target_from_json(&self, value: &RawValue) -> Result<Target, Error> {
        let document = Document::from_json(value.get())?;
        self.read(&document, |scope| {
            let (reader, list) = (scope.reader, Field::<Vec<shape::Pattern>>::new(document.root()));
            match reader.kind(list).is_list() && reader.items(list).any(|item| reader.kind(item) == Kind::Table) {
                true => scope.goal(None, Some(list)),
                false => scope.goal(Some(Field::new(document.root())), None),
            }
        })
    }

    /// A pattern or a formula, or a list of them, as a file would write it.
    fn read_target(&self, document: &Document) -> Result<Target, Error> {
        self.read(document, |scope| scope.any_target(Field::new(document.root())))
    }

    /// Reads a value that stands in no file.
    fn read<T>(&self, document: &Document, value: impl FnOnce(&Scope) -> Option<T>) -> Result<T, Error> {
        let reader = Reader::new(document, Allowance::new(None), false);
        let scope = Scope {
            reader: &reader,
            clocks: &self.clocks,
            overflows: &self.switches.overflows,
            notation: Some(&Notation::new(&self.clocks)),
            by_name: &OnceCell::new(),
            home: None,
            formulas: &Formulas::new(Vocabulary::clone(&self.vocabulary), None),
            reach: Reach::Always,
        };
        let value = value(&scope);
        scope.formulas.end_table(&reader);
        reader
            .finish(value)
            .map_err(|faults| Error::Invalid(faults.into_iter().map(Diagnostic::with_own_line).collect()))
    }
}

impl Scope<'_> {
    pub fn state(&self, field: Field<shape::State>) -> Option<State> {
        let notation = self.notation?;
        if let Some(positions) = self.plain_positions(field) {
            return Some(State::new(positions));
        }
        self.if_faces_are_known(notation.of_field(self.reader, field).and_then(|phrase| notation.state(&phrase)))
    }

    pub fn target(&self, field: Field<shape::State>) -> Option<Target> {
        let notation = self.notation?;
        self.reader.claim(self.clocks.count() * size_of::<Option<u32>>(), field.span())?;
        if let Some(positions) = self.plain_positions(field) {
            return Some(Target::new(positions));
        }
        self.if_faces_are_known(notation.of_field(self.reader, field).and_then(|phrase| notation.target(&phrase)))
    }

    /// A flat list with a position for each clock is read all at once. Only an error needs the place of each.
    fn plain_positions(&self, field: Field<shape::State>) -> Option<impl ExactSizeIterator<Item = u32>> {
        let is_plain = self.clocks.faces.is_empty() && self.reader.kind(field) == Kind::List;
        let numbers = is_plain.then(|| self.reader.document.skimmed_integers(field.spot)).flatten()?;
        let is_position = |(number, &modulus): (&i64, &u32)| (0..i64::from(modulus)).contains(number);
        let is_state = numbers.len() == self.clocks.count() && numbers.iter().zip(&self.clocks.moduli).all(is_position);
        is_state.then(|| numbers.into_iter().map(|number| number as u32))
    }

    pub fn position(&self, clock: usize, field: Field<Face>) -> Option<u32> {
        let notation = self.notation?;
        let word = Word { text: notation.spelling(self.reader, &self.reader.read(field)?), span: field.span() };
        self.if_faces_are_known(notation.read_face(clock, &word))
    }

    /// Where `faces` is misspelt or misplaced, it is no news that states can't be read.
    fn if_faces_are_known<T>(&self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|fault| self.reader.report_unless_strayed(&["faces"], fault)).ok()
    }
}

impl Notation<'_> {
    /// The rows and columns of a state that is written in rows.
    pub(super) fn size_of(&self, reader: &Reader, field: Field<shape::State>) -> Option<(usize, usize)> {
        let Written { words, row_ends } = reader.keep(self.of_field(reader, field))?.written;
        let &[columns, _, ..] = &row_ends[..] else { return None };
        // Past the most words that are read, the last row is cut short, and the size is refused anyway.
        let is_ragged = |&(_, ends): &(usize, &[usize])| ends[1] - ends[0] != columns && ends[1] < self.max_words();
        if let Some((row, ends)) = (2..).zip(row_ends.windows(2)).find(is_ragged) {
            let message = format!("row {row} has {}, but the first has {columns}", counted(ends[1] - ends[0], "face"));
            return reader.refuse(bad_state(message, words[ends[0]].span.start..words[ends[1] - 1].span.end));
        }
        Some((row_ends.len(), columns))
    }

    /// How many faces a state has, and its width if it is in several rows of one width. One face on its own
    /// stands for any number of clocks.
    pub(super) fn extent_of(&self, reader: &Reader, field: Field<shape::State>) -> Option<(usize, Option<usize>)> {
        let Phrase { written: Written { words, row_ends }, may_spread, .. } =
            reader.keep(self.of_field(reader, field))?;
        let &width = row_ends.first().filter(|_| words.len() > 1 || !may_spread)?;
        let is_board = row_ends.len() > 1 && row_ends.windows(2).all(|ends| ends[1] - ends[0] == width);
        Some((words.len(), is_board.then_some(width)))
    }

    fn of_field<'d>(&self, reader: &Reader<'d>, field: Field<shape::State>) -> Result<Phrase<'d>, Diagnostic> {
        let mut written = Written::default();
        let rows = match reader.try_read(field)? {
            OneOrList::One(face) => return self.of_lone_value(reader, Field::new(face.spot)),
            OneOrList::List(rows) => rows,
        };
        for row in reader.items(rows) {
            match reader.try_read(row)? {
                OneOrList::One(face) => self.gather(reader, face, true, &mut written)?,
                OneOrList::List(faces) => {
                    written.end_row();
                    reader.items(faces).try_for_each(|face| self.gather(reader, face, false, &mut written))?;
                    written.end_row();
                }
            }
        }
        written.end_row();
        Ok(Phrase { written, span: field.span(), may_spread: false, is_same: false })
    }

    fn of_lone_value<'d>(&self, reader: &Reader<'d>, field: Field<Face>) -> Result<Phrase<'d>, Diagnostic> {
        let span = field.span();
        let face = reader.try_read(field).map_err(|_| reader.expected(field, "a state"))?;
        let text = self.spelling(reader, &face);
        if let Face::Text(_) = face {
            let mut phrase = self.of_text(text);
            let locate = reader.document.locator(field.spot);
            phrase.written.words.iter_mut().for_each(|word| word.span = locate(word.span.clone()));
            return Ok(Phrase { span, ..phrase });
        }
        if self.runs_together && text.len() > 1 && text.bytes().all(|digit| digit.is_ascii_digit()) {
            let fault = bad_state(format!("{} is read as one number, which is not a face", quoted(text)), span);
            return Err(fault.advise(format!("if these are faces run together, put them in quotes: \"{text:.60}\"")));
        }
        let written = Written { words: vec![Word { text, span: span.clone() }], row_ends: vec![1] };
        Ok(Phrase { written, span, may_spread: true, is_same: false })
    }

    /// Adds an item of a list. A string may hold several faces, which are a row if it `may_be_row`.
    fn gather<'d>(
        &self,
        reader: &Reader<'d>,
        field: Field<Face>,
        may_be_row: bool,
        written: &mut Written<'d>,
    ) -> Result<(), Diagnostic> {
        let Some(room) = self.max_words().checked_sub(written.words.len() + 1) else { return Ok(()) };
        let face = reader.try_read(field)?;
        let text = self.spelling(reader, &face);
        let Face::Text(_) = face else {
            written.words.push(Word { text, span: field.span() });
            return Ok(());
        };
        let words = self.spell_out_up_to(self.separate_up_to(text, room + 1), room + 1).words;
        let is_row = may_be_row && words.len() > 1;
        if is_row {
            written.end_row();
        }
        let locate = reader.document.locator(field.spot);
        written.words.extend(words.into_iter().map(|word| Word { span: locate(word.span), ..word }));
        if is_row {
            written.end_row();
        }
        Ok(())
    }

    /// An integer goes by its value, unless a face is spelt as it was typed: `+1`, say.
    fn spelling<'d>(&self, reader: &Reader<'d>, face: &Face) -> &'d str {
        let document = reader.document;
        match face {
            Face::Text(Field { spot, .. }) | Face::Bare(Field { spot, .. }) => document.text(*spot),
            Face::Integer(field) => {
                let typed = &document.source[field.span()];
                let decimal = document.text(field.spot);
                if typed != decimal && self.is_face(typed) { typed } else { decimal }
            }
        }
    }
}
