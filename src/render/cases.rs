//! Generated levels as the cases of a puzzle file.

use std::collections::HashSet;

use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table, Value};

use crate::diagnostic::escaped;
use crate::{Error, Level, LevelRequest, Puzzle, PuzzleFile, ReadOptions, State};

/// Names for new levels, such as `dials level 7-1`: the board, the seed and a number. So they differ from those of
/// the pack's other boards, and from the file's own cases.
#[derive(Clone)]
pub struct LevelNames<'a> {
    /// What a pack calls the puzzle: its file's stem or, if it has no file, its name.
    pub(super) board: Option<String>,
    /// All but the number.
    prefix: String,
    taken: HashSet<&'a str>,
    /// That of the latest name.
    number: u64,
}

impl<'a> LevelNames<'a> {
    /// `options` are those that the file was read with.
    pub fn new(file: &'a PuzzleFile, options: &ReadOptions, request: &LevelRequest) -> Self {
        let board = options.stem.as_deref().or(file.name()).map(String::from);
        let words = [
            board.as_deref().map(escaped),
            options.size.map(|(rows, columns)| format!("{rows}x{columns}")),
            options.modulus.map(|modulus| format!("mod {modulus}")),
            Some(format!("level {}", request.seed)),
        ];
        let prefix = Vec::from_iter(words.into_iter().flatten()).join(" ");
        LevelNames { board, prefix, taken: file.cases().iter().map(|case| case.name()).collect(), number: 0 }
    }

    pub(super) fn take(&mut self) -> String {
        loop {
            self.number += 1;
            let name = format!("{}-{}", self.prefix, self.number);
            if !self.taken.contains(name.as_str()) {
                return name;
            }
        }
    }
}

/// Writes levels as cases that can join those of one file.
pub struct CaseWriter<'a> {
    puzzle: &'a Puzzle,
    request: &'a LevelRequest,
    target: Option<&'a str>,
    names: LevelNames<'a>,
}

impl<'a> CaseWriter<'a> {
    /// `target` is the levels' target as it was typed, if it isn't the file's.
    pub fn new(
        file: &'a PuzzleFile,
        request: &'a LevelRequest,
        names: LevelNames<'a>,
        target: Option<&'a str>,
    ) -> Self {
        CaseWriter { puzzle: file.puzzle(), request, target, names }
    }

    /// A `[[case]]` table, after a blank line.
    pub fn table(&mut self, level: &Level) -> String {
        let lines: String = self.keys(level).iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
        format!("\n[[case]]\n{lines}")
    }

    /// The file's `text` with `levels` after its last case, in its style and with its line ends. Nothing is
    /// removed or moved, so comments and layout stay.
    ///
    /// # Errors
    /// [`Error::Bug`] if the text is not TOML, though the file was read from it.
    pub fn append(mut self, text: &str, levels: &[Level]) -> Result<String, Error> {
        let root = DeTable::parse(text).map_err(|error| Error::Bug(error.to_string()))?;
        let list = root.get_ref().get_key_value("case").and_then(|(key, value)| InlineList::of(text, key, value));
        let at = list.as_ref().map_or(text.len(), |list| list.end);

        let mut added = String::from(if text[..at].ends_with('\n') { "" } else { "\n" });
        for level in levels {
            added += &match &list {
                Some(list) => format!("{}{},\n", list.indent, Value::Table(self.keys(level))),
                None => self.table(level),
            };
        }
        if text.contains("\r\n") {
            added = added.replace('\n', "\r\n");
        }

        let mut text = text.to_owned();
        text.insert_str(at, &added);
        if let Some(at) = list.and_then(|list| list.missing_comma) {
            text.insert(at, ',');
        }
        Ok(text)
    }

    fn keys(&mut self, level: &Level) -> Table {
        let mut keys = Table::new();
        keys.insert("name".into(), self.names.take().into());
        keys.insert("start".into(), in_rows(self.puzzle, level.start()).into());
        keys.extend(self.target.map(target_key));
        let expect = match level.cost() {
            // Every cost is below 2^63.
            Some(cost) => Value::Integer(cost as i64),
            None if level.is_solvable() => "solvable".into(),
            None => "unsolvable".into(),
        };
        keys.insert("expect".into(), expect);
        if self.request.unique && level.is_solvable() {
            keys.insert("unique".into(), true.into());
        }
        keys
    }
}

/// The places in a `case = [...]`, which TOML forbids a `[[case]]` to extend.
struct InlineList<'t> {
    /// Before the closing bracket and the spaces in front of it.
    end: usize,
    /// After the last item, unless a comma follows that.
    missing_comma: Option<usize>,
    indent: &'t str,
}

impl<'t> InlineList<'t> {
    /// `None` for `[[case]]` tables, whose place is that of the header around the key.
    fn of<K>(text: &'t str, key: &Spanned<K>, value: &Spanned<DeValue>) -> Option<Self> {
        let items = value.get_ref().as_array().filter(|_| value.span().start > key.span().start)?;
        let end = text[..value.span().end - 1].trim_end_matches([' ', '\t']).len();
        let mut list = InlineList { end, missing_comma: None, indent: "  " };
        if let Some(last) = items.last().map(Spanned::span) {
            // Only a comma, white space and comments can follow the last item.
            let has_comma = text[last.end..end].lines().any(|line| line.trim_start().starts_with(','));
            list.missing_comma = (!has_comma).then_some(last.end);
            let before = text[..last.start].rsplit('\n').next().unwrap_or_default();
            if before.trim().is_empty() {
                list.indent = before;
            }
        }
        Some(list)
    }
}

/// `--target` reads a table, or a list that has one, as TOML. A file would misread those in quotes.
fn target_key(typed: &str) -> (String, Value) {
    match typed.trim().parse() {
        Ok(table @ Value::Table(_)) => ("target".into(), table),
        Ok(Value::Array(list)) if list.iter().any(Value::is_table) => ("targets".into(), list.into()),
        _ => ("target".into(), typed.into()),
    }
}

pub(super) fn in_rows(puzzle: &Puzzle, state: &State) -> String {
    let mut text = String::new();
    let mut last_row = None;
    for (clock, &position) in puzzle.clocks().zip(state.positions()) {
        let (row, _) = clock.place();
        match last_row.replace(row) {
            None => {}
            Some(last_row) if last_row == row => text += " ",
            Some(_) => text += " / ",
        }
        text += &clock.face(position);
    }
    text
}
