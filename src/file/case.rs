//! Reads the assertions: `[[case]]` and `[require]`.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashSet;

use super::faults::Faults;
use super::node::{Node, Table};
use super::notation::Notation;
use crate::diagnostic::Diagnostic;
use crate::model::{State, Target, name_fault, too_many};

/// More than a file could spell out, but one face can stand for millions of clocks.
const MOST_POSITIONS: usize = 100_000_000;

/// A level: one `[[case]]` of a [`PuzzleFile`](crate::PuzzleFile).
#[derive(Clone, Debug)]
pub struct Case {
    pub(crate) name: String,
    pub(crate) start: State,
    pub(crate) target: Target,
    /// The least costs that pass; `None` if it should be unsolvable.
    pub(crate) expect: Option<RangeInclusive<u64>>,
    /// Where `expect` stands, or else `start`.
    pub(crate) span: Range<usize>,
    /// Where `unique = true` stands, if it does.
    pub(crate) unique: Option<Range<usize>>,
}

impl Case {
    /// Its name, or else `case 1`, `case 2` and so on.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the clocks begin.
    pub fn start(&self) -> &State {
        &self.start
    }

    /// Its own target, or else the file's.
    pub fn target(&self) -> &Target {
        &self.target
    }
}

/// Each requirement that is made, with its place.
#[derive(Clone, Debug, Default)]
pub(crate) struct Requirements {
    pub always_solvable: Option<Range<usize>>,
    pub unique_solution: Option<Range<usize>>,
    pub worst_case: Option<(u64, Range<usize>)>,
}

fn flag(table: &Table, key: &str, faults: &mut Faults) -> Option<Range<usize>> {
    faults.read(table, key, |node| Ok(node.boolean()?.then(|| table.key_span(key).start..node.span().end)))?
}

pub(super) fn requirements(top: &Table, blocks: bool, faults: &mut Faults) -> Requirements {
    let Some(table) = faults.table(top, "require") else { return Requirements::default() };
    let unique_solution = flag(&table, "unique_solution", faults);
    if let Some(span) = unique_solution.clone().filter(|_| blocks) {
        let fault =
            Diagnostic::error("conflict", "`unique_solution` is about quiet patterns, which need clocks that wrap");
        faults.add(fault.advise("with `overflow = \"block\"`, put `unique = true` on each case").at(span));
    }
    Requirements {
        always_solvable: flag(&table, "always_solvable", faults),
        unique_solution,
        worst_case: faults.read(&table, "worst_case", |node| Ok((node.at_least(0)?, node.span()))),
    }
}

/// Without `notation`, states can't be read, but all else is still checked.
pub(super) fn cases(
    top: &Table,
    notation: Option<&Notation>,
    target: Option<&Target>,
    faults: &mut Faults,
) -> Vec<Case> {
    let mut names = FxHashSet::default();
    let tables = faults.tables(top, "case");
    if notation.is_some_and(|notation| tables.len().saturating_mul(notation.clocks.count()) > MOST_POSITIONS) {
        faults.add(too_many("positions in all its cases", MOST_POSITIONS).at(top.key_span("case")));
        return Vec::new();
    }
    let case = |(index, table): (usize, &Table)| {
        let name = faults.read(table, "name", name).unwrap_or_else(|| format!("case {}", index + 1));
        if let Some(fault) = name_fault(&name, "case", !names.insert(name.clone())) {
            faults.add(fault.at(table.get("name").map_or(table.header.clone(), |node| node.span())));
        }
        let expect = table.get("expect").map_or(Some(0..=u64::MAX), |node| expectation(node, faults));
        let unique = flag(table, "unique", faults);
        if let (None, Some(span)) = (&expect, &unique) {
            faults
                .add(Diagnostic::error("conflict", "an unsolvable case has no solution to be unique").at(span.clone()));
        }
        if table.get("start").is_none() {
            faults.missing(
                &["start"],
                "this case has no `start`",
                "add the state that it begins in",
                table.header.clone(),
            );
        }
        let notation = notation.filter(|_| !faults.is_full())?;
        let start = faults.read(table, "start", |node| notation.state(&notation.of_node(node)?));
        let own_target = faults.read(table, "target", |node| notation.target(&notation.of_node(node)?));
        let span = table.get("expect").or(table.get("start"))?.span();
        Some(Case { name, start: start?, target: own_target.or(target.cloned())?, expect, span, unique })
    };
    tables.iter().enumerate().filter_map(case).collect()
}

/// Levels are often just numbered.
fn name(node: Node) -> Result<String, Diagnostic> {
    node.as_integer().map_or_else(|| node.text().map(String::from), |number| Ok(number.to_string()))
}

fn expectation(node: Node, faults: &mut Faults) -> Option<RangeInclusive<u64>> {
    let any_cost = Some(0..=u64::MAX);
    let read = if let Some(table) = node.as_table() {
        faults.check_keys(&table, "`expect`", &["min", "max"]);
        let [min, max] = ["min", "max"].map(|key| faults.read(&table, key, |node| node.at_least(0)));
        let range = min.unwrap_or(0)..=max.unwrap_or(u64::MAX);
        if range.is_empty() {
            Err(Diagnostic::error("conflict", "`min` is above `max`").at(node.span()))
        } else {
            Ok(Some(range))
        }
    } else if node.as_integer().is_some() {
        node.at_least(0)
            .map(|cost| Some(cost..=cost))
            .map_err(|fault| fault.advise("for no solution, write \"unsolvable\""))
    } else {
        let solvable = node.keyword(&[("solvable", true), ("unsolvable", false)]).map_err(|fault| {
            let wider = node.expected("a cost, { min = 4, max = 9 }, \"solvable\" or \"unsolvable\"");
            fault.help().map_or(wider.clone(), |help| wider.advise(help))
        });
        solvable.map(|is_solvable| any_cost.clone().filter(|_| is_solvable))
    };
    faults.keep(read).unwrap_or(any_cost)
}
