//! Reads the assertions: `[[case]]` and `[require]`.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashSet;

use super::field::{Field, Key};
use super::reader::{Reader, conflict};
use super::scope::Scope;
use super::shape::{self, CostRange, Expect, Label, Require, Solvability};
use crate::diagnostic::Diagnostic;
use crate::model::{Order, State, Target, name_fault, too_many};

/// More than a file could spell out, but one face can stand for millions of clocks.
pub(crate) const MAX_POSITIONS: usize = 100_000_000;
/// What a case takes, beside its positions.
const CASE_BYTES: usize = 440;
const ANY_COST: RangeInclusive<u64> = 0..=u64::MAX;

/// A level: one `[[case]]` of a [`PuzzleFile`](crate::PuzzleFile).
#[derive(Clone, Debug)]
pub struct Case {
    pub(crate) name: String,
    description: Option<Box<str>>,
    pub(crate) start: State,
    pub(crate) target: Target,
    pub(crate) expect: Option<RangeInclusive<u64>>,
    /// Where the value of `expect` stands, or else that of `start`.
    pub(crate) span: Range<usize>,
    /// Whether `expect` is one whole number, which is then all that `span` holds.
    pub(crate) is_cost_written: bool,
    /// Where its own `target` or `targets` stands.
    pub(crate) target_span: Option<Range<usize>>,
    /// Where `unique = true` stands, if it does.
    pub(crate) unique: Option<Range<usize>>,
    /// The same for `needs_every_switch = true`.
    pub(crate) needs_every_switch: Option<Range<usize>>,
    /// As written, with its place. A file whose switches have changed under it must still open.
    pub(crate) solution: Option<(Box<str>, Range<usize>)>,
    /// Where the value of `start` stands.
    pub(crate) start_span: Range<usize>,
    /// Only in a brief may it have none. `start` is then a stand-in, and its place is the table's header.
    pub(crate) has_start: bool,
}

impl Case {
    /// A case that need only be solvable.
    pub(crate) fn new(name: String, start: State, target: Target, span: Range<usize>) -> Self {
        let expect = Some(ANY_COST);
        Case {
            name,
            description: None,
            start,
            target,
            expect,
            start_span: span.clone(),
            has_start: true,
            span,
            is_cost_written: false,
            target_span: None,
            unique: None,
            needs_every_switch: None,
            solution: None,
        }
    }

    /// Its name, or else `case 1`, `case 2` and so on.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its `description`.
    pub fn description(&self) -> Option<&str> {
        self.description.as_deref()
    }

    /// Where the clocks begin.
    pub fn start(&self) -> &State {
        &self.start
    }

    /// The least costs that pass `check`; `None` if it should be unsolvable.
    pub fn expect(&self) -> Option<RangeInclusive<u64>> {
        self.expect.clone()
    }

    /// Whether it must have exactly one cheapest solution.
    pub fn is_unique(&self) -> bool {
        self.unique.is_some()
    }

    /// Whether every cheapest solution must press every switch.
    pub fn needs_every_switch(&self) -> bool {
        self.needs_every_switch.is_some()
    }

    /// The moves that must solve it at the least cost, for [`Puzzle::parse_moves`](crate::Puzzle::parse_moves).
    /// Only `check` finds out whether they name switches that exist.
    pub fn solution(&self) -> Option<&str> {
        self.solution.as_ref().map(|(moves, _)| &**moves)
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
    pub distinct_cases: Option<Range<usize>>,
    pub no_mirrors: Option<Range<usize>>,
    pub not_greedy: Option<Range<usize>>,
    pub rising: Option<Range<usize>>,
    pub worst_case: Option<(u64, Range<usize>)>,
}

/// Where a key and its value stand, if that is `true`.
fn flag(reader: &Reader, key: Key<bool>) -> Option<Range<usize>> {
    let field = key?;
    reader.read(field)?.then(|| reader.key_span(field).start..field.span().end)
}

pub(super) fn requirements(reader: &Reader, table: &Require, order: Order) -> Requirements {
    let unique_solution = flag(reader, table.unique_solution);
    let obstacle = match order {
        Order::Irrelevant => None,
        Order::Unreduced => Some("`uses` counts presses"),
        Order::Matters => Some("the order of presses matters"),
    };
    if let Some((obstacle, span)) = obstacle.zip(unique_solution.clone()) {
        let message = format!("`unique_solution` is about quiet patterns, and there are none where {obstacle}");
        reader.report(conflict(message, "put `unique = true` on each case instead", span));
    }
    Requirements {
        always_solvable: flag(reader, table.always_solvable),
        unique_solution,
        distinct_cases: flag(reader, table.distinct_cases),
        no_mirrors: flag(reader, table.no_mirrors),
        not_greedy: flag(reader, table.not_greedy),
        rising: flag(reader, table.rising),
        worst_case: table.worst_case.and_then(|field| Some((reader.read(field)?.0, field.span()))),
    }
}

pub(super) fn cases(scope: Scope, list: Field<Vec<shape::Case>>, target: &Target) -> Option<Vec<Case>> {
    let reader = scope.reader;
    let tables = reader.tables(list)?;
    let count = tables.clone().count();
    let positions = count.saturating_mul(scope.clocks.count());
    if positions > MAX_POSITIONS {
        return reader.refuse(too_many("positions in all its cases", MAX_POSITIONS).at(reader.key_span(list)));
    }
    reader.claim(count.saturating_mul(CASE_BYTES).saturating_add(positions * size_of::<u32>()), list.span())?;

    let mut names = FxHashSet::default();
    let mut cases = Vec::with_capacity(count);
    for (index, field) in tables.enumerate() {
        let table = reader.read(field)?;
        let name = reader.optional(table.name).map_or_else(|| format!("case {}", index + 1), Label::into_text);
        if let Some(fault) = name_fault(&name, "case", !names.insert(name.clone())) {
            reader.report(fault.at(table.name.map_or(field.span(), Field::span)));
        }
        cases.extend(case(scope, &table, field.span(), name, target));
    }
    Some(cases)
}

fn case(
    scope: Scope,
    table: &shape::Case,
    header: Range<usize>,
    name: String,
    default_target: &Target,
) -> Option<Case> {
    let reader = scope.reader;
    let written = reader.optional(table.expect);
    let is_cost_written = matches!(written, Some(Expect::Cost(_)));
    let expect =
        table.expect.zip(written).and_then(|(field, written)| reader.keep(costs(reader, written, field.span())));
    let expect = expect.unwrap_or(Some(ANY_COST));
    let unique = flag(reader, table.unique);
    let needs_every_switch = flag(reader, table.needs_every_switch);
    let solution = table.solution.and_then(|field| Some((reader.read(field)?.into(), field.span())));
    let pinned = solution.as_ref().map(|(_, span)| span.clone());
    for (span, what) in [(&unique, "to be unique"), (&needs_every_switch, "to press every switch"), (&pinned, "to pin")]
    {
        if let (None, Some(span)) = (&expect, span) {
            let fault = Diagnostic::error("conflict", format!("an unsolvable case has no solution {what}"));
            reader.report(fault.at(span.clone()));
        }
    }
    let description = reader.optional(table.description).map(Box::from);
    let start = match table.start {
        Some(field) => scope.state(field),
        None => reader.is_brief.then(|| State::new(std::iter::repeat_n(0, scope.clocks.count()))),
    };
    let target = scope.goal(table.target, table.targets).unwrap_or_else(|| default_target.clone());
    let start_span = table.start.map_or(header, Field::span);
    let span = table.expect.map_or(start_span.clone(), Field::span);
    let target_span = table.target.map(Field::span).or(table.targets.map(Field::span));
    Some(Case {
        name,
        description,
        start: start?,
        target,
        expect,
        span,
        is_cost_written,
        target_span,
        unique,
        needs_every_switch,
        solution,
        start_span,
        has_start: table.start.is_some(),
    })
}

/// The value of [`Case::expect`].
fn costs(reader: &Reader, expect: Expect, span: Range<usize>) -> Result<Option<RangeInclusive<u64>>, Diagnostic> {
    match expect {
        Expect::Cost(field) => match reader.try_read(field) {
            Ok(cost) => Ok(Some(cost.0..=cost.0)),
            Err(fault) => Err(fault.advise("for no solution, write \"unsolvable\"")),
        },
        Expect::Range(CostRange { min, max }) => {
            let [min, max] = [min, max].map(|end| reader.optional(end).map(|cost| cost.0));
            let range = min.unwrap_or(0)..=max.unwrap_or(u64::MAX);
            if range.is_empty() {
                Err(Diagnostic::error("conflict", "`min` is above `max`").at(span))
            } else {
                Ok(Some(range))
            }
        }
        Expect::Keyword(field) => match reader.try_read(field) {
            Ok(Solvability::Solvable) => Ok(Some(ANY_COST)),
            Ok(Solvability::Unsolvable) => Ok(None),
            Err(fault) => {
                let wider = reader.expected(field, "a cost, { min = 4, max = 9 }, \"solvable\" or \"unsolvable\"");
                Err(fault.help().map_or(wider.clone(), |help| wider.advise(help)))
            }
        },
    }
}
