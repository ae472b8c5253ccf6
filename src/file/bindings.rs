//! Reads the `for` of a table, and names the switches that it makes.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use super::document::{Document, Kind, Spot};
use super::field::{Field, Key};
use super::formulas::after_sign;
use super::scope::Scope;
use super::shape;
use crate::diagnostic::{Diagnostic, escaped, quoted};
use crate::formula::Parsed;
use crate::model::{Clocks, Constant, Formula, Source};

/// The most switches that one table makes.
const MAX_BINDINGS: usize = 500_000;

/// A message shows so many characters of a key.
const MAX_WRITTEN: usize = 200;

/// The `name` or the `description` of a table with `for`.
pub(super) struct NameTemplate {
    /// Each value, with the text before it.
    values: Vec<(String, Arc<Source>)>,
    end: String,
    span: Range<usize>,
}

impl Scope<'_> {
    /// Begins a table: reads its `for` and its `let`. Gives the values of each binding, if it has a `for`.
    pub fn bindings(&self, table: &shape::Switch) -> Option<Option<Vec<Box<[Constant]>>>> {
        let Scope { reader, formulas, clocks, .. } = *self;
        let Some(field) = table.r#for else {
            return table.r#let.map_or(Some(()), |lets| self.define(lets)).map(|()| None);
        };
        self.notation?;
        let whole = reader.read(field)?;
        let text = after_sign(&whole).unwrap_or(&whole);
        let place = formulas.place(reader, reader.document.anchors(field.spot)).after(whole.len() - text.len());
        let (parsed, names) = reader.keep(Parsed::binding_clauses(text, place))?;
        formulas.pay_for_tree(reader, field.spot)?;
        formulas.begin_table(names.into());
        table.r#let.map_or(Some(()), |lets| self.define(lets))?;

        let clauses = Formula { source: formulas.resolve(reader, clocks, parsed, &[])?, binding: Arc::default() };
        self.refuse_reading_state(&clauses, "for")?;
        if let Some(definition) = clauses.source.lets.iter().find(|definition| definition.source.uses_binding) {
            let message = format!("`for` can't use {}, which depends on it", quoted(&definition.name));
            let help = "bind that name in `for` instead: … for name in [value]";
            return reader.refuse(Diagnostic::error("bad-formula", message).advise(help).at(field.span()));
        }
        let mut bindings = Vec::new();
        let mut add = |values| {
            bindings.push(values);
            bindings.len() <= MAX_BINDINGS
        };
        reader.keep(formulas.without_state(|evaluation| evaluation.bindings(&clauses, &mut add)))?;
        if bindings.len() > MAX_BINDINGS {
            let fault = Diagnostic::error("limit", format!("a table can make at most {MAX_BINDINGS} switches"));
            return reader.refuse(fault.advise("go over fewer values").at(field.span()));
        }
        Some(Some(bindings))
    }

    pub fn name_template(&self, name: Key<String>, r#for: Field<String>) -> Option<NameTemplate> {
        let Scope { reader, formulas, clocks, .. } = *self;
        let Some(field) = name else {
            return Some(NameTemplate { values: Vec::new(), end: String::new(), span: r#for.span() });
        };
        let mut template = NameTemplate { values: Vec::new(), end: String::new(), span: field.span() };
        let (text, place) = (reader.read(field)?, formulas.place(reader, reader.document.anchors(field.spot)));
        formulas.pay_for_tree(reader, field.spot)?;
        let bound = formulas.table.borrow().binding.names.clone();
        let mut done = 0;
        while let Some(offset) = text[done..].find(['{', '}']) {
            let at = done + offset;
            template.end += &text[done..at];
            if text[at..].starts_with("{{") || text[at..].starts_with("}}") {
                template.end += &text[at..=at];
                done = at + 2;
                continue;
            }
            let Some(length) = length_in_braces(&text[at..]) else {
                let fault = Diagnostic::error("bad-name", "this brace has no partner");
                return reader
                    .refuse(fault.advise("write {value}, or double a brace to keep it").at(place.of(&(at..at + 1))));
            };
            done = at + length;
            formulas.spend(reader, place.anchors.len() as u64, field.span())?;
            let parsed = reader.keep(Parsed::formula(&text[at + 1..done - 1], place.after(at + 1)))?;
            let source = formulas.resolve(reader, clocks, parsed, &bound)?;
            self.refuse_reading_state(&Formula { source: source.clone(), binding: Arc::default() }, "name")?;
            template.values.push((std::mem::take(&mut template.end), source));
        }
        template.end += &text[done..];
        Some(template)
    }

    /// The keys of a table but its name and description, for messages.
    pub fn keys_as_written(&self, table: Field<shape::Switch>) -> String {
        let document = self.reader.document;
        let key = |value: Spot| {
            let mut text = format!("{} = ", document.text(document.key(value)));
            write_as_toml(&mut text, document, value);
            format!("`{text:.MAX_WRITTEN$}{}`", if text.chars().nth(MAX_WRITTEN).is_some() { "…" } else { "" })
        };
        let rules = document
            .values(table.spot)
            .filter(|&value| !["name", "description"].contains(&document.text(document.key(value))));
        escaped(&rules.map(key).collect::<Vec<_>>().join(", "))
    }

    /// The text for the present binding.
    pub fn filled_in(&self, template: &NameTemplate) -> Option<String> {
        let Scope { reader, formulas, .. } = *self;
        let binding = formulas.table.borrow().binding.clone();
        let mut name = String::new();
        for (before, source) in &template.values {
            let formula = Formula { source: source.clone(), binding: binding.clone() };
            let value =
                formulas.without_state(|evaluation| evaluation.convert(&formula, |store, value| store.constant(value)));
            name += before;
            write_value(&mut name, &reader.keep(value)?);
            formulas.spend(reader, 0, template.span.clone())?;
        }
        Some(name + &template.end)
    }

    /// The name for the present binding.
    pub fn made_name(&self, template: &NameTemplate) -> Option<String> {
        let Scope { reader, formulas, .. } = *self;
        let binding = formulas.table.borrow().binding.clone();
        let mut name = self.filled_in(template)?;
        for value in binding.values.iter().filter(|_| template.values.is_empty()) {
            if !name.is_empty() {
                name.push(' ');
            }
            write_value(&mut name, value);
        }
        if name.contains(',') || name.trim() != name {
            let message = format!("moves with the name {} couldn't be read back", quoted(&name));
            let help = "give a `name` with no comma, and no space at either end";
            return reader.refuse(Diagnostic::error("bad-name", message).advise(help).at(template.span.clone()));
        }
        Some(name)
    }
}

/// `self` in a formula: on a grid the cell, and on a graph the clock.
pub(super) fn home_as_value(clocks: &Clocks, home: usize) -> Constant {
    match clocks.board.as_ref().filter(|board| board.is_grid).map(|board| board.places[home]) {
        Some((row, column)) => {
            Constant::Cell((row as usize + clocks.first_id) as i32, (column as usize + clocks.first_id) as i32)
        }
        None if clocks.names.is_empty() => Constant::Int((home + clocks.first_id) as i64),
        None => Constant::Text(clocks.name(home).into()),
    }
}

/// On one line. It stops soon after the text has grown too long.
fn write_as_toml(text: &mut String, document: &Document, value: Spot) {
    let (open, close) = match document.kind(value) {
        Kind::Integer | Kind::Bare => return text.push_str(document.text(value)),
        Kind::Text => {
            let words: Vec<&str> = document.text(value).split_whitespace().take(MAX_WRITTEN).collect();
            return text.push_str(&format!("\"{}\"", words.join(" ")));
        }
        Kind::List | Kind::Lists => ("[", "]"),
        Kind::Table => ("{ ", " }"),
    };
    text.push_str(open);
    for (index, item) in document.values(value).enumerate() {
        if text.len() > 4 * MAX_WRITTEN {
            break;
        }
        text.push_str(if index == 0 { "" } else { ", " });
        if document.kind(value) == Kind::Table {
            text.extend([document.text(document.key(item)), " = "]);
        }
        write_as_toml(text, document, item);
    }
    text.push_str(close);
}

/// The length of the `{…}` that `text` begins with.
fn length_in_braces(text: &str) -> Option<usize> {
    let (mut depth, mut quote) = (0_usize, None);
    for (at, character) in text.char_indices() {
        match (character, quote) {
            ('\'' | '"', None) => quote = Some(character),
            (_, Some(open)) => quote = quote.filter(|_| character != open),
            ('{', None) => depth += 1,
            ('}', None) if depth == 1 => return Some(at + 1),
            ('}', None) => depth = depth.checked_sub(1)?,
            (_, None) => {}
        }
    }
    None
}

/// With no quotes, brackets or commas, so that a move can name it.
fn write_value(name: &mut String, value: &Constant) {
    // Writing to a string can't fail.
    let _ = match value {
        Constant::None | Constant::Bool(_) | Constant::Int(_) => write!(name, "{value}"),
        Constant::Text(text) => write!(name, "{text}"),
        Constant::Cell(row, column) => write!(name, "r{row}c{column}"),
        Constant::Range(range) => {
            let [first, step, length] = range.map(i128::from);
            write!(name, "{first}..{}", first + step * (length - 1))
        }
        Constant::List(items) | Constant::Tuple(items) | Constant::Dict(items) if items.is_empty() => {
            write!(name, "none")
        }
        Constant::List(items) | Constant::Tuple(items) | Constant::Dict(items) => {
            for (index, item) in items.iter().enumerate() {
                name.push_str(if index == 0 { "" } else { " " });
                write_value(name, item);
            }
            Ok(())
        }
    };
}
