//! Gathers a file's errors, so that independent ones are reported together.

use std::ops::Range;

use super::node::{Node, Table};
use crate::diagnostic::{Diagnostic, nearest, quoted};

/// More errors than this are of no help.
const MOST_FAULTS: usize = 50;

const TOP_KEYS: &[&str] = &[
    "format",
    "name",
    "description",
    "clocks",
    "modulus",
    "faces",
    "first_id",
    "columns",
    "start",
    "target",
    "turn",
    "overflow",
    "switches",
    "matrix",
    "switch",
    "grid",
    "graph",
    "case",
    "require",
];

/// The keys of each table below the top, with its header.
const TABLES: &[(&str, &str, &[&str])] = &[
    ("grid", "[grid]", &["rows", "columns", "cols", "shape", "pattern", "stencil", "wrap", "self"]),
    ("graph", "[graph]", &["edges", "self"]),
    ("switch", "[[switch]]", &["name", "clocks", "step", "turn", "cost", "max_presses"]),
    ("case", "[[case]]", &["name", "start", "target", "expect", "unique"]),
    ("require", "[require]", &["always_solvable", "unique_solution", "worst_case"]),
];

#[derive(Default)]
pub(super) struct Faults {
    pub found: Vec<Diagnostic>,
    /// Keys that seem to be in the file, but misspelt or misplaced. Their absence is no news.
    strayed: Vec<&'static str>,
}

impl Faults {
    pub fn add(&mut self, fault: Diagnostic) {
        if !self.is_full() {
            self.found.push(fault);
        }
    }

    pub fn is_full(&self) -> bool {
        self.found.len() >= MOST_FAULTS
    }

    #[inline]
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|fault| self.add(fault)).ok()
    }

    /// The value of an optional key; `None` also if it is wrong.
    pub fn read<'a, T>(
        &mut self,
        table: &Table<'a>,
        key: &str,
        read: impl FnOnce(Node<'a>) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        self.keep(read(table.get(key)?))
    }

    pub fn has_strayed(&self, key: &str) -> bool {
        self.strayed.contains(&key)
    }

    /// Reports that none of `keys` is there.
    pub fn missing(&mut self, keys: &[&str], message: &str, help: &str, place: Range<usize>) {
        if !keys.iter().any(|key| self.has_strayed(key)) {
            self.add(Diagnostic::error("missing-key", message).advise(help).at(place));
        }
    }

    /// The first of `keys` that is there. Any other is a conflict.
    pub fn at_most_one<'a, 'k>(&mut self, table: &Table<'a>, keys: &[&'k str]) -> Option<(&'k str, Node<'a>)> {
        let mut present: Vec<_> = keys.iter().filter_map(|&key| Some((key, table.get(key)?))).collect();
        present.sort_by_key(|(key, _)| table.key_span(key).start);
        for (key, _) in present.iter().skip(1) {
            let message = format!("`{key}` can't be used together with `{}`", present[0].0);
            self.add(Diagnostic::error("conflict", message).advise("keep one of them").at(table.key_span(key)));
        }
        present.first().copied()
    }

    /// The table under `[key]`.
    pub fn table<'a>(&mut self, top: &Table<'a>, key: &str) -> Option<Table<'a>> {
        self.read(top, key, |node| {
            node.as_table().ok_or_else(|| node.expected("a table").advise(format!("begin it with the line [{key}]")))
        })
    }

    /// The tables under `[[key]]`.
    pub fn tables<'a>(&mut self, top: &Table<'a>, key: &str) -> Vec<Table<'a>> {
        let tables = self.read(top, key, |node| {
            let tables = node.as_list().and_then(|items| items.map(|item| item.as_table()).collect());
            let help = format!("begin each with the line [[{key}]], in double brackets");
            tables.ok_or_else(|| node.expected("a list of tables").advise(help))
        });
        tables.unwrap_or_default()
    }

    /// Looks for unknown keys in the whole file.
    pub fn check_all_keys(&mut self, top: &Table) {
        self.check_keys(top, "", TOP_KEYS);
        for &(key, header, known) in TABLES {
            let Some(node) = top.get(key) else { continue };
            for table in node.as_list().into_iter().flatten().chain([node]).filter_map(|node| node.as_table()) {
                self.check_keys(&table, header, known);
            }
        }
        for (key, span, _) in top.get("switches").and_then(|node| node.as_table()).iter().flat_map(Table::iter) {
            if let Some(fault) = self.slipped(key, "[switches]") {
                let help =
                    format!("{}; a [[switch]] table can give a switch this name", fault.help().unwrap_or_default());
                self.add(fault.advise(help).at(span));
            }
        }
    }

    /// `header` is empty for the top level.
    pub fn check_keys(&mut self, table: &Table, header: &str, known: &[&'static str]) {
        for (key, span, _) in table.iter().filter(|(key, ..)| !known.contains(key)) {
            if self.is_full() {
                return;
            }
            let fault = self.slipped(key, header).unwrap_or_else(|| self.unknown(key, header, known));
            self.add(fault.at(span));
        }
    }

    fn slipped(&mut self, key: &str, header: &str) -> Option<Diagnostic> {
        self.strayed.push(TOP_KEYS.iter().find(|&&top_key| top_key == key)?);
        let message = format!("`{key}` is a top-level key, but here it falls under {header}");
        Some(
            Diagnostic::error("misplaced-key", message)
                .advise("move it to the top of the file, above the first table header"),
        )
    }

    fn unknown(&mut self, key: &str, header: &str, known: &[&'static str]) -> Diagnostic {
        let place = if header.is_empty() { String::new() } else { format!(" in {header}") };
        let fault = Diagnostic::error("unknown-key", format!("unknown key {}{place}", quoted(key)));
        let home = TABLES.iter().find(|table| header.is_empty() && table.2.contains(&key));
        match home {
            Some((_, home, _)) => fault.advise(format!("`{key}` belongs under a {home} header")),
            None => {
                self.strayed.extend(nearest(key, known).copied());
                fault.suggest(key, known)
            }
        }
    }
}

/// Whether a key of `[switches]` was reported as slipped, and so is no switch.
pub(super) fn is_top_key(key: &str) -> bool {
    TOP_KEYS.contains(&key)
}
