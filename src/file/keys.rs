//! Which keys a table may hold: unknown ones, ones that it needs, and ones that exclude each other.

use super::decode::{Field, keys_of};
use super::document::Spot;
use super::reader::{Reader, conflict};
use super::shape::{Case, ClockList, File, Graph, Grid, Require, Switch};
use crate::diagnostic::{Diagnostic, nearest, quoted};

type Keys = &'static [&'static str];

/// A table, by its name in the declaration, needs one of some keys.
pub(super) struct Need {
    pub table: &'static str,
    /// Only if this key is there.
    pub given: Option<&'static str>,
    pub any_of: Keys,
    message: &'static str,
    help: &'static str,
}

const fn need(table: &'static str, any_of: Keys, message: &'static str, help: &'static str) -> Need {
    Need { table, given: None, any_of, message, help }
}

#[rustfmt::skip]
pub(super) const NEEDS: &[Need] = &[
    need("File", &["clocks", "matrix", "grid"], "the file doesn't say how many clocks there are",
        "add `clocks = 4`, or name them: `clocks = [\"left\", \"right\"]`"),
    need("File", &["modulus", "faces"], "the file doesn't say how many positions a clock has",
        "add `modulus = 4`, or name them: `faces = [12, 3, 6, 9]`"),
    need("File", &["switches", "matrix", "switch", "grid", "graph"], "the file has no switches",
        "add `switches = [[0, 1], [1, 2]]`, a `matrix`, [[switch]] tables, a [grid] or a [graph]"),
    Need { given: Some("faces"), ..need("File", &["target", "targets"], "`target` is required when `faces` is set",
        "add the face that all clocks should end on, a whole state, or \"same\"") },
    need("Switch", &["clocks", "seen", "cycle", "set", "also"], "this switch has no `clocks`",
        "list those that it turns: `clocks = [0, 1]`"),
    Need { given: Some("step"), ..need("Switch", &["clocks", "seen"], "this switch has no `clocks`",
        "list those that it turns: `clocks = [0, 1]`") },
    need("Part", &["clocks", "cycle", "set"], "this part of a press does nothing", "add `clocks`, `cycle` or `set`"),
    Need { given: Some("step"), ..need("Part", &["clocks"], "`step` has no `clocks` to turn", "add `clocks = [0, 1]`") },
    Need { given: Some("tiles"), ..need("Grid", &["shape"], "[grid.tiles] has no `shape` to stand in",
        "draw the board with their marks: shape = \"#x# / ###\"") },
    need("Graph", &["edges"], "[graph] has no `edges`", "add `edges = [[0, 1], [1, 2]]`"),
    need("Case", &["start"], "this case has no `start`", "add the state that it begins in"),
];

/// A table holds at most one key of each list.
pub(super) const EXCLUSIONS: &[(&str, &[Keys])] = &[
    ("File", &[&["grid", "graph"], &["switches", "matrix", "switch"], &["target", "targets"]]),
    ("Switch", &[&["seen", "clocks"], &["seen", "step"], &["seen", "cycle"], &["seen", "set"], &["seen", "also"]]),
    ("Grid", &[&["pattern", "stencil"], &["columns", "cols"]]),
    ("Tile", &[&["pattern", "stencil"]]),
    ("Case", &[&["target", "targets"]]),
];

/// Top-level keys that came after files could name switches like them, and so are still such names.
pub(super) const ALSO_SWITCH_NAMES: Keys = &["layout", "targets", "avoid"];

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

/// How messages call a table of the declaration.
fn header(table: &str) -> &'static str {
    match table {
        "Switch" => "[[switch]]",
        "Part" => "`also`",
        "Grid" => "[grid]",
        "Tile" => "[grid.tiles]",
        "Graph" => "[graph]",
        "Case" => "[[case]]",
        "Require" => "[require]",
        "CostRange" => "`expect`",
        "FaceRange" => "a range",
        _ => "",
    }
}

impl Reader<'_> {
    pub fn check_keys(&self, table: Spot, name: &str, declared: Keys) {
        let mut present = Vec::new();
        for value in self.document.values(table).take_while(|_| !self.has_given_up()) {
            let key = self.document.key(value);
            match self.document.text(key) {
                text if declared.contains(&text) => present.push((text, key)),
                text => self.report(self.unknown(text, header(name), declared).at(key.span())),
            }
        }
        present.sort_by_key(|(_, key)| key.span().start);
        let among = |keys: Keys| present.iter().filter(move |(text, _)| keys.contains(text));

        for need in NEEDS.iter().filter(|need| need.table == name && among(need.any_of).next().is_none()) {
            let given = present.iter().find(|(text, _)| Some(*text) == need.given);
            if given.is_some() || need.given.is_none() {
                let place = given.filter(|_| name == "File").map_or(table, |&(_, key)| key);
                let fault = Diagnostic::error("missing-key", need.message).advise(need.help);
                self.report_unless_strayed(need.any_of, fault.at(place.span()));
            }
        }
        for keys in EXCLUSIONS.iter().filter(|(table, _)| *table == name).flat_map(|(_, lists)| *lists) {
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
            ("Switch", keys_of::<Switch>()),
            ("Grid", keys_of::<Grid>()),
            ("Graph", keys_of::<Graph>()),
            ("Case", keys_of::<Case>()),
            ("Require", keys_of::<Require>()),
        ];
        if let Some((home, _)) = homes.iter().find(|(_, keys)| within.is_empty() && keys.contains(&key)) {
            return fault.advise(format!("`{key}` belongs under a {} header", header(home)));
        }
        let is_meant =
            |(meant, synonyms): &&(&str, Keys)| declared.contains(meant) && synonyms.contains(&&*key.to_lowercase());
        let meant = SYNONYMS.iter().find(is_meant).map(|(meant, _)| meant).or_else(|| nearest(key, declared));
        self.strayed.borrow_mut().extend(meant);
        fault.suggest(meant.unwrap_or(&key), declared)
    }
}
