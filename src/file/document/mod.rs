//! The values of a TOML or JSON text, each with its place, in a tree of 24 bytes to a value.

mod json;
mod pieces;
mod skim;
mod syntax;
mod toml;

use std::ops::Range;

use serde::Deserialize;

use crate::diagnostic::{Diagnostic, quoted};

/// No node: the end of a chain, or an item of a skimmed list.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Integer,
    Text,
    /// Any other single value: a Boolean, a float, a date, an integer past 64 bits.
    Bare,
    List,
    Table,
}

/// One value of a [`Document`]: its node, and the start and end of its span. It is a tuple, so that
/// the decoder can tell it from a table of the file.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Spot(pub u32, pub u32, pub u32);

impl Spot {
    pub fn span(self) -> Range<usize> {
        self.1 as usize..self.2 as usize
    }
}

#[derive(Clone, Copy)]
enum Content {
    /// The bounds of its text in [`Document::texts`].
    Single(Kind, u32, u32),
    /// The first and last of its values. In a table, the node before each value is its key.
    Chain(Kind, u32, u32),
    /// It is read straight from the source.
    Skimmed,
}

struct Node {
    start: u32,
    end: u32,
    content: Content,
    next: u32,
}

pub(super) struct Document<'s> {
    pub source: &'s str,
    nodes: Vec<Node>,
    texts: String,
}

impl<'s> Document<'s> {
    fn new(source: &'s str) -> Self {
        Document { source, nodes: Vec::new(), texts: String::new() }
    }

    fn push(&mut self, content: Content, span: Range<usize>) -> u32 {
        self.nodes.push(Node { start: span.start as u32, end: span.end as u32, content, next: NONE });
        self.nodes.len() as u32 - 1
    }

    fn push_single(&mut self, kind: Kind, text: &str, span: Range<usize>) -> u32 {
        let from = self.texts.len() as u32;
        self.texts.push_str(text);
        self.push(Content::Single(kind, from, self.texts.len() as u32), span)
    }

    fn push_empty(&mut self, kind: Kind, span: Range<usize>) -> u32 {
        self.push(Content::Chain(kind, NONE, NONE), span)
    }

    fn append(&mut self, parent: u32, child: u32) {
        let Content::Chain(_, first, last) = &mut self.nodes[parent as usize].content else { return };
        match std::mem::replace(last, child) {
            NONE => *first = child,
            previous => self.nodes[previous as usize].next = child,
        }
    }

    fn spot(&self, id: u32) -> Option<Spot> {
        self.nodes.get(id as usize).map(|node| Spot(id, node.start, node.end))
    }

    #[inline]
    fn content(&self, spot: Spot) -> Content {
        self.nodes.get(spot.0 as usize).map_or(Content::Skimmed, |node| node.content)
    }

    pub fn bytes_used(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>() + self.texts.capacity()
    }

    pub fn root(&self) -> Spot {
        Spot(0, self.nodes[0].start, self.nodes[0].end)
    }

    #[inline]
    pub fn kind(&self, spot: Spot) -> Kind {
        match self.content(spot) {
            Content::Single(kind, ..) | Content::Chain(kind, ..) => kind,
            Content::Skimmed if self.source.as_bytes()[spot.1 as usize] == b'[' => Kind::List,
            Content::Skimmed => Kind::Integer,
        }
    }

    /// A string's content, an integer in decimal, or else the value as it was typed.
    #[inline]
    pub fn text(&self, spot: Spot) -> &str {
        match self.content(spot) {
            Content::Single(_, from, to) => &self.texts[from as usize..to as usize],
            Content::Chain(..) | Content::Skimmed => &self.source[spot.span()],
        }
    }

    /// The items of a list, or the values of a table, in file order.
    pub fn values(&self, spot: Spot) -> Values<'_> {
        match self.content(spot) {
            Content::Chain(_, first, _) => Values::Chained(self, first),
            Content::Skimmed if self.kind(spot) == Kind::List => Values::Skimmed(self.source, spot.1 as usize + 1),
            Content::Skimmed | Content::Single(..) => Values::Chained(self, NONE),
        }
    }

    /// All items of a list at once, if it was skimmed and is flat. A matrix has millions.
    pub fn skimmed_integers(&self, list: Spot) -> Option<Vec<i64>> {
        match self.content(list) {
            Content::Skimmed => skim::integers(&self.source.as_bytes()[list.span()]),
            Content::Single(..) | Content::Chain(..) => None,
        }
    }

    /// The key of a value in a table.
    pub fn key(&self, value: Spot) -> Spot {
        self.spot(value.0 - 1).unwrap_or(value)
    }

    /// Finds the place of a part of a string's content; or of the whole string, where escapes get
    /// in the way.
    pub fn locator(&self, string: Spot) -> impl Fn(Range<usize>) -> Range<usize> + use<> {
        let whole = string.span();
        let offset = self.source.get(whole.start + 1..whole.end).and_then(|typed| typed.find(self.text(string)));
        let origin = offset.map(|offset| whole.start + 1 + offset);
        move |part| origin.map_or(whole.clone(), |origin| origin + part.start..origin + part.end)
    }

    /// The error for a value that is not `what`. A hint may follow in it, after a semicolon.
    pub fn expected(&self, spot: Spot, what: &str) -> Diagnostic {
        let text = self.text(spot);
        let found = match self.kind(spot) {
            Kind::List => "a list".into(),
            Kind::Table => "a table".into(),
            Kind::Text => format!("the text {}", quoted(text)),
            Kind::Bare if text.parse::<i128>().is_ok() => "a number past 64 bits".into(),
            Kind::Integer | Kind::Bare => quoted(&self.source[spot.span()]),
        };
        let fault = |what| Diagnostic::error("bad-value", format!("expected {what}, found {found}")).at(spot.span());
        match what.split_once("; ") {
            Some((what, hint)) => fault(what).advise(hint),
            None => fault(what),
        }
    }
}

#[derive(Clone)]
pub(super) enum Values<'d> {
    Chained(&'d Document<'d>, u32),
    /// The source, and how far it has been read.
    Skimmed(&'d str, usize),
}

impl Iterator for Values<'_> {
    type Item = Spot;

    #[inline]
    fn next(&mut self) -> Option<Spot> {
        match self {
            Values::Chained(document, id) => {
                let spot = document.spot(*id)?;
                *id = document.nodes[*id as usize].next;
                Some(spot)
            }
            Values::Skimmed(source, at) => {
                let item = skim::next_item(source.as_bytes(), *at)?;
                *at = item.end;
                Some(Spot(NONE, item.start as u32, item.end as u32))
            }
        }
    }
}
