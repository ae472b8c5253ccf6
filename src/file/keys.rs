//! Which keys a table may hold: unknown ones, ones that it needs, and ones that exclude each other.

use serde::de::DeserializeOwned;

use super::decode::{self, keys_of};
use super::document::{Kind, Spot};
use super::field::Field;
use super::reader::{Reader, Shape, conflict};
use super::shape::{Case, ClockList, CostRange, FaceRange, File, Graph, Grid, Part, Require, Switch, Tile, UsesRange};
use crate::diagnostic::{Diagnostic, nearest, quoted};
use crate::sort;

type Keys = &'static [&'static str];

/// A struct of [`shape`](super::shape), with what its fields can't say.
pub(super) trait Table: DeserializeOwned {
    /// What messages call it. Empty for the file itself.
    const NAME: &str;
    /// What an error expects in place of another value. Without it, `NAME` is the header to write.
    const EXPECTED: Option<&str> = None;
    const NEEDS: &[Need] = &[];
    /// It holds at most one key of each list.
    const EXCLUSIONS: &[Keys] = &[];
}

/// A table needs one of some keys.
pub(super) struct Need {
    /// Only if this key is there.
    pub given: Option<&'static str>,
    pub any_of: Keys,
    /// Whether a brief may leave them to `design`.
    is_designed: bool,
    message: &'static str,
    help: &'static str,
}

const fn need(any_of: Keys, message: &'static str, help: &'static str) -> Need {
    Need { given: None, any_of, is_designed: false, message, help }
}

#[rustfmt::skip]
impl Table for File {
    const NAME: &str = "";
    const EXPECTED: Option<&str> = Some("a puzzle: an object with the keys of a puzzle file");
    const NEEDS: &[Need] = &[
        need(&["modulus", "faces"], "the file doesn't say how many positions a clock has",
            "add `modulus = 4`, or name them: `faces = [12, 3, 6, 9]`"),
        Need { is_designed: true, ..need(&["switches", "matrix", "switch", "grid", "graph"], "the file has no switches",
            "add `switches = [[0, 1], [1, 2]]`, a `matrix`, [[switch]] tables, a [grid] or a [graph]") },
        Need { given: Some("faces"), ..need(&["target", "targets"], "`target` is required when `faces` is set",
            "add the face that all clocks should end on, a whole state, or \"same\"") },
    ];
    const EXCLUSIONS: &[Keys] = &[&["grid", "graph"], &["switches", "matrix", "switch"], &["target", "targets"]];
}

#[rustfmt::skip]
impl Table for Switch {
    const NAME: &str = "[[switch]]";
    const NEEDS: &[Need] = &[
        need(&["clocks", "seen", "cycle", "set", "also", "stamp"], "this switch has no `clocks`",
            "list those that it turns: `clocks = [0, 1]`"),
        Need { given: Some("step"), ..need(&["clocks", "seen", "stamp"], "this switch has no `clocks`",
            "list those that it turns: `clocks = [0, 1]`") },
        Need { given: Some("rotate"), ..need(&["stamp"], "`rotate` has no `stamp` to turn", "draw one, or leave it out") },
        Need { given: Some("mirror"), ..need(&["stamp"], "`mirror` has no `stamp` to flip", "draw one, or leave it out") },
    ];
    const EXCLUSIONS: &[Keys] = &[
        &["seen", "clocks"], &["seen", "step"], &["seen", "cycle"], &["seen", "set"], &["seen", "also"],
        &["stamp", "clocks"], &["stamp", "step"], &["stamp", "cycle"], &["stamp", "set"], &["stamp", "also"],
        &["stamp", "seen"], &["stamp", "for"],
    ];
}

impl Table for Part {
    const NAME: &str = "`also`";
    const EXPECTED: Option<&str> = Some("a part of a press, such as { if = { 0 = 1 }, clocks = [2] }");
    const NEEDS: &[Need] = &[
        need(&["clocks", "cycle", "set"], "this part of a press does nothing", "add `clocks`, `cycle` or `set`"),
        Need { given: Some("step"), ..need(&["clocks"], "`step` has no `clocks` to turn", "add `clocks = [0, 1]`") },
    ];
}

#[rustfmt::skip]
impl Table for Grid {
    const NAME: &str = "[grid]";
    const NEEDS: &[Need] = &[
        Need { given: Some("tiles"), ..need(&["shape"], "[grid.tiles] has no `shape` to stand in",
            "draw the board with their marks: shape = \"#x# / ###\"") },
    ];
    const EXCLUSIONS: &[Keys] = &[&["pattern", "stencil"], &["columns", "cols"]];
}

impl Table for Tile {
    const NAME: &str = "[grid.tiles]";
    const EXPECTED: Option<&str> = Some("a tile, such as { pattern = \"diagonal\", cost = 2 }");
    const EXCLUSIONS: &[Keys] = &[&["pattern", "stencil"]];
}

impl Table for Graph {
    const NAME: &str = "[graph]";
    const NEEDS: &[Need] = &[need(&["edges"], "[graph] has no `edges`", "add `edges = [[0, 1], [1, 2]]`")];
}

impl Table for Case {
    const NAME: &str = "[[case]]";
    const NEEDS: &[Need] = &[Need {
        is_designed: true,
        ..need(&["start"], "this case has no `start`", "add the state that it begins in")
    }];
    const EXCLUSIONS: &[Keys] = &[&["target", "targets"]];
}

impl Table for Require {
    const NAME: &str = "[require]";
}

impl Table for CostRange {
    const NAME: &str = "`expect`";
}

impl Table for UsesRange {
    const NAME: &str = "`uses`";
}

impl Table for FaceRange {
    const NAME: &str = "a range";
}

/// Top-level keys that came after files could name switches like them, and so are still such names.
pub(super) const ALSO_SWITCH_NAMES: Keys = &["layout", "targets", "avoid", "let", "captions", "directions"];

/// What people call things before they have read the manual.
const SYNONYMS: &[(&str, Keys)] = &[
    ("clocks", &["dials", "dial", "lights", "lamps", "wheels", "knobs"]),
    ("switches", &["buttons", "levers", "moves"]),
    ("switch", &["button", "lever", "move"]),
    ("modulus", &["positions", "states", "colors", "colours"]),
    ("start", &["initial", "state"]),
    ("target", &["goal"]),
    ("if", &["when", "condition"]),
];

impl<T: Table> Shape for T {
    fn read(reader: &Reader, field: Field<Self>) -> Result<Self, Diagnostic> {
        if reader.kind(field) != Kind::Table {
            return Err(match T::EXPECTED {
                Some(what) => reader.expected(field, what),
                None => reader.expected(field, "a table").advise(how_to_begin(T::NAME)),
            });
        }
        let declared = keys_of::<T>();
        reader.check_keys(field.spot, T::NAME, declared, T::NEEDS, T::EXCLUSIONS);
        decode::table(reader.document, field.spot, declared)
    }
}

fn how_to_begin(header: &str) -> String {
    if header.starts_with("[[") {
        format!("begin each with the line {header}, in double brackets")
    } else {
        format!("begin it with the line {header}")
    }
}

impl Reader<'_> {
    /// The items of what should be a list of tables.
    pub fn tables<T: Table>(&self, list: Field<Vec<T>>) -> Option<impl Iterator<Item = Field<T>> + Clone> {
        if !self.kind(list).is_list() {
            return self.refuse(self.expected(list, "a list of tables").advise(how_to_begin(T::NAME)));
        }
        Some(self.items(list))
    }

    fn check_keys(&self, table: Spot, name: &str, declared: Keys, needs: &[Need], exclusions: &[Keys]) {
        let mut present = Vec::with_capacity(declared.len());
        for value in self.document.values(table).take_while(|_| !self.has_given_up()) {
            let key = self.document.key(value);
            match self.document.text(key) {
                text if declared.contains(&text) => present.push((text, key)),
                text => self.report(self.unknown(text, name, declared).at(key.span())),
            }
        }
        sort::by_key(&mut present, |(_, key)| key.span().start);
        let among = |keys: Keys| present.iter().filter(move |(text, _)| keys.contains(text));

        let needs = needs.iter().filter(|need| !(self.is_brief && need.is_designed));
        for need in needs.filter(|need| among(need.any_of).next().is_none()) {
            let given = present.iter().find(|(text, _)| Some(*text) == need.given);
            if given.is_some() || need.given.is_none() {
                let place = given.filter(|_| name == File::NAME).map_or(table, |&(_, key)| key);
                let fault = Diagnostic::error("missing-key", need.message).advise(need.help);
                self.report_unless_strayed(need.any_of, fault.at(place.span()));
            }
        }
        for keys in exclusions {
            let mut rivals = among(keys);
            let Some((first, _)) = rivals.next() else { continue };
            for (text, key) in rivals.filter(|(text, _)| text != first) {
                let message = format!("`{text}` can't be used together with `{first}`");
                self.report(conflict(message, "keep one of them", key.span()));
            }
        }
    }

    /// The error for a top-level key that was written below a table's header.
    pub fn slipped(&self, key: &str, header: &str) -> Option<Diagnostic> {
        let top_key = keys_of::<File>().iter().find(|&&top_key| top_key == key)?;
        self.strayed.borrow_mut().push(top_key);
        let message = format!("`{key}` is a top-level key, but here it falls under {header}");
        let help = "move it to the top of the file, above the first table header";
        Some(Diagnostic::error("misplaced-key", message).advise(help))
    }

    /// The same for a key of `[switches]`.
    pub fn slipped_switch(&self, name: &str, list: Field<ClockList>) -> Option<Diagnostic> {
        let fault = self.slipped(name, "[switches]")?;
        let help = format!("{}; a [[switch]] table can give a switch this name", fault.help()?);
        Some(fault.advise(help).at(self.key_span(list)))
    }

    fn unknown(&self, key: &str, within: &str, declared: Keys) -> Diagnostic {
        if within.starts_with('[')
            && let Some(fault) = self.slipped(key, within)
        {
            return fault;
        }
        let place = if within.is_empty() { String::new() } else { format!(" in {within}") };
        let fault = Diagnostic::error("unknown-key", format!("unknown key {}{place}", quoted(key)));
        let homes = [
            (Switch::NAME, keys_of::<Switch>()),
            (Grid::NAME, keys_of::<Grid>()),
            (Graph::NAME, keys_of::<Graph>()),
            (Case::NAME, keys_of::<Case>()),
            (Require::NAME, keys_of::<Require>()),
        ];
        if let Some((home, _)) = homes.iter().find(|(_, keys)| within.is_empty() && keys.contains(&key)) {
            return fault.advise(format!("`{key}` belongs under a {home} header"));
        }
        let is_meant =
            |(meant, synonyms): &&(&str, Keys)| declared.contains(meant) && synonyms.contains(&&*key.to_lowercase());
        let meant = SYNONYMS.iter().find(is_meant).map(|(meant, _)| meant).or_else(|| nearest(key, declared));
        self.strayed.borrow_mut().extend(meant);
        fault.suggest(meant.unwrap_or(&key), declared)
    }
}
