//! Puts switches, starts and solutions into a brief's text. Nothing is removed or moved, so comments and layout stay.

use toml::de::{DeTable, DeValue};
use toml::{Spanned, Value};

use crate::diagnostic::Error;
use crate::model::{Move, Puzzle, Solution, State, Wire};
use crate::sort;

/// Text to insert, and before which byte.
type Insertion = (usize, String);
/// Keys, each with its value as TOML.
type Keys = Vec<(String, String)>;

/// What one case gains.
#[derive(Clone, Default)]
pub(super) struct Addition {
    pub start: Option<State>,
    pub solution: Option<Solution>,
}

pub(super) struct Template<'t> {
    text: &'t str,
    root: DeTable<'t>,
}

/// How the brief lists its switches, which new ones must follow.
enum Form<'r, 't> {
    Tables,
    InlineTables(&'r Spanned<DeValue<'t>>),
    Lists(&'r Spanned<DeValue<'t>>),
    NamedLists(&'r Spanned<DeValue<'t>>),
    Matrix(&'r Spanned<DeValue<'t>>),
}

impl<'t> Template<'t> {
    /// For a text that has been read as a brief.
    pub fn new(text: &'t str) -> Result<Self, Error> {
        let root = DeTable::parse(text).map_err(|error| Error::Bug(error.to_string()))?;
        Ok(Template { text, root: root.into_inner() })
    }

    fn form(&self) -> Form<'_, 't> {
        match (self.root.get("switches"), self.root.get("matrix"), self.root.get_key_value("switch")) {
            (Some(switches), ..) if switches.get_ref().is_array() => Form::Lists(switches),
            (Some(switches), ..) => Form::NamedLists(switches),
            (_, Some(matrix), _) => Form::Matrix(matrix),
            (.., Some((key, list))) if follows_key(key, list) => Form::InlineTables(list),
            _ => Form::Tables,
        }
    }

    pub fn takes_steps(&self) -> bool {
        !matches!(self.form(), Form::Lists(_) | Form::NamedLists(_))
    }

    pub fn takes_names(&self) -> bool {
        !matches!(self.form(), Form::Lists(_) | Form::Matrix(_))
    }

    /// The last switches of `puzzle` are `wiring`, and there is one of `additions` for each case.
    pub fn filled(&self, puzzle: &Puzzle, wiring: &[Vec<Wire>], additions: &[Addition]) -> String {
        let cases = self.root.get("case").and_then(|cases| cases.get_ref().as_array());
        let mut insertions = Vec::new();
        for (case, addition) in cases.into_iter().flatten().zip(additions) {
            let start = addition.start.as_ref().map(|start| ("start", in_rows(puzzle, start)));
            let solution = addition.solution.as_ref().and_then(|solution| Some(("solution", moves(puzzle, solution)?)));
            let keys = start.into_iter().chain(solution).map(|(key, text)| (key.into(), Value::from(text).to_string()));
            insertions.extend(self.add_keys(case, "", keys.collect()));
        }
        insertions.extend(self.add_switches(puzzle, wiring));

        sort::by_key(&mut insertions, |&(at, _)| at);
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let (mut filled, mut copied) = (String::new(), 0);
        for (at, text) in insertions {
            filled += &self.text[copied..at];
            filled += &text.replace('\n', line_end);
            copied = at;
        }
        filled + &self.text[copied..]
    }

    fn add_switches(&self, puzzle: &Puzzle, wiring: &[Vec<Wire>]) -> Option<Insertion> {
        let first = puzzle.rules().len() - wiring.len();
        let name = |index: usize| puzzle.switches.name(&puzzle.clocks, first + index).into_owned();
        let keys = |(index, wires): (usize, &Vec<Wire>)| {
            let mut keys =
                vec![("name".into(), Value::from(name(index)).to_string()), ("clocks".into(), clocks(puzzle, wires))];
            if wires.iter().any(|wire| wire.step != 1) {
                keys.push(("step".into(), list(wires.iter().map(|wire| wire.step.to_string()))));
            }
            keys
        };
        let tables = wiring.iter().enumerate().map(keys);
        match self.form() {
            Form::Tables => {
                let tables: String = tables.map(|keys| format!("\n[[switch]]{}\n", as_lines(&keys, ""))).collect();
                let last_line_end = if self.text.ends_with('\n') { "" } else { "\n" };
                Some((self.text.len(), format!("{last_line_end}{tables}")))
            }
            Form::InlineTables(items) => {
                self.add_items(items, tables.map(|keys| format!("{{ {} }}", as_inline(&keys))))
            }
            Form::Lists(items) => self.add_items(items, wiring.iter().map(|wires| clocks(puzzle, wires))),
            Form::NamedLists(table) => {
                let entries = wiring.iter().enumerate().map(|(index, wires)| (name(index), clocks(puzzle, wires)));
                self.add_keys(table, "switches.", entries.collect())
            }
            Form::Matrix(rows) => self.add_items(rows, wiring.iter().map(|wires| row(puzzle, wires))),
        }
    }

    /// After the last item of a list, and on lines of their own if that is.
    fn add_items(&self, list: &Spanned<DeValue>, items: impl Iterator<Item = String>) -> Option<Insertion> {
        let Some(last) = list.get_ref().as_array()?.last().map(Spanned::span) else {
            return Some((list.span().start + 1, items.collect::<Vec<_>>().join(", ")));
        };
        let indent = self.text[..last.start].rsplit('\n').next()?;
        let line_end = self.line_end(last.end);
        let rest_of_line = self.text[last.end..line_end].trim_start().strip_prefix(',').map(str::trim_start);
        Some(match (indent.trim().is_empty(), rest_of_line) {
            // A comment stays with its item.
            (true, Some(rest)) if rest.is_empty() || rest.starts_with('#') => {
                (line_end, items.map(|item| format!("\n{indent}{item},")).collect())
            }
            (true, _) => (last.end, items.map(|item| format!(",\n{indent}{item}")).collect()),
            (false, _) => (last.end, items.map(|item| format!(", {item}")).collect()),
        })
    }

    /// After the last `key = value` of a table. If that is made of dotted keys, `path` leads to it.
    fn add_keys(&self, table: &Spanned<DeValue>, path: &str, keys: Keys) -> Option<Insertion> {
        keys.first()?;
        let (entries, begin) = (table.get_ref().as_table()?, table.span().start);
        let last =
            entries.iter().filter(|(key, value)| follows_key(key, value)).map(|(_, value)| value.span().end).max();
        Some(match (self.text[begin..].chars().next()?, last) {
            ('{', Some(last)) => (last, format!(", {}", as_inline(&keys))),
            ('{', None) => (begin + 1, format!(" {}{}", as_inline(&keys), if entries.is_empty() { " " } else { "," })),
            ('[', _) => (self.line_end(last.unwrap_or(begin)), as_lines(&keys, "")),
            _ => (self.line_end(last?), as_lines(&keys, path)),
        })
    }

    fn line_end(&self, from: usize) -> usize {
        self.text[from..].find(['\r', '\n']).map_or(self.text.len(), |length| from + length)
    }
}

/// Whether it is written as `key = value`. The place of a table with a header or dotted keys is around its key.
fn follows_key<K>(key: &Spanned<K>, value: &Spanned<DeValue>) -> bool {
    value.span().start >= key.span().end
}

/// Each begins with a line break.
fn as_lines(keys: &Keys, path: &str) -> String {
    keys.iter().map(|(key, value)| format!("\n{path}{key} = {value}")).collect()
}

fn as_inline(keys: &Keys) -> String {
    keys.iter().map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>().join(", ")
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

fn clocks(puzzle: &Puzzle, wires: &[Wire]) -> String {
    let clocks = &puzzle.clocks;
    list(wires.iter().map(|wire| wire.clock as usize).map(|clock| {
        let name = clocks.name(clock).into_owned();
        if clocks.names.is_empty() && clocks.cell_name(clock).is_none() { name } else { Value::from(name).to_string() }
    }))
}

fn row(puzzle: &Puzzle, wires: &[Wire]) -> String {
    let mut steps = vec![0; puzzle.clocks.count()];
    wires.iter().for_each(|wire| steps[wire.clock as usize] = wire.step);
    list(steps.iter().map(i32::to_string))
}

fn in_rows(puzzle: &Puzzle, state: &State) -> String {
    let faces: Vec<_> =
        puzzle.clocks().zip(state.positions()).map(|(clock, &at)| (clock.place().0, clock.face(at))).collect();
    let rows =
        faces.chunk_by(|a, b| a.0 == b.0).map(|row| row.iter().map(|(_, face)| &**face).collect::<Vec<_>>().join(" "));
    rows.collect::<Vec<_>>().join(" / ")
}

/// `None` if they can't be read back, as where a switch's name holds a comma.
fn moves(puzzle: &Puzzle, solution: &Solution) -> Option<String> {
    let moves: Vec<Move> = solution.moves();
    let text = moves.iter().map(|&step| puzzle.format_move(step)).collect::<Vec<_>>().join(", ");
    (puzzle.parse_moves(&text).ok()? == moves).then_some(text)
}
