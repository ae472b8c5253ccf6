//! Lowers every form of wiring to one list of switches.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::faults::{Faults, is_top_key};
use super::grid::Grid;
use super::node::{Node, Table};
use crate::diagnostic::{Diagnostic, counted, quoted};
use crate::model::{Clocks, MAX_COUNT, Overflow, Rule, SwitchFault, Switches, Turn, too_many};

const TURNS: &[(&str, Turn)] = &[("forward", Turn::Forward), ("both", Turn::Both), ("any", Turn::Any)];

/// Where the switches stand in the file.
#[derive(Clone, Debug, Default)]
pub(crate) struct SwitchSpans {
    generated: (usize, Range<usize>),
    listed: Vec<Range<usize>>,
}

impl SwitchSpans {
    pub fn of(&self, switch: usize) -> Range<usize> {
        switch.checked_sub(self.generated.0).map_or(&self.generated.1, |listed| &self.listed[listed]).clone()
    }
}

struct Wiring<'a, 'f> {
    clocks: &'f Clocks,
    faults: &'f mut Faults,
    rule: Rule,
    switches: Switches,
    spans: SwitchSpans,
    /// Each listed switch's list of clocks.
    lists: Vec<Node<'a>>,
    name_spans: FxHashMap<usize, Range<usize>>,
    clock_by_name: OnceCell<FxHashMap<String, usize>>,
}

pub(super) fn read(
    top: &Table,
    clocks: Option<&Clocks>,
    grid: Option<&Grid>,
    faults: &mut Faults,
) -> Option<(Switches, SwitchSpans)> {
    let rule = Rule::new(faults.read(top, "turn", |node| node.keyword(TURNS)).unwrap_or_default());
    let overflow =
        faults.read(top, "overflow", |node| node.keyword(&[("wrap", Overflow::Wrap), ("block", Overflow::Block)]));
    let generator = faults.at_most_one(top, &["grid", "graph"]);
    let listing = faults.at_most_one(top, &["switches", "matrix", "switch"]);
    if generator.is_none() && listing.is_none() {
        let help = "add `switches = [[0, 1], [1, 2]]`, a `matrix`, [[switch]] tables, a [grid] or a [graph]";
        faults.missing(&["switches", "matrix", "switch", "grid", "graph"], "the file has no switches", help, 0..0);
    }
    let mut wiring = Wiring {
        clocks: clocks?,
        faults,
        rule,
        switches: Switches::new(overflow.unwrap_or_default()),
        spans: SwitchSpans::default(),
        lists: Vec::new(),
        name_spans: FxHashMap::default(),
        clock_by_name: OnceCell::new(),
    };
    if let Some(grid) = grid {
        grid.add_switches(wiring.clocks, rule, &mut wiring.switches);
    } else if let Some(graph) = wiring.faults.table(top, "graph") {
        wiring.add_graph(&graph);
    }
    wiring.spans.generated = (wiring.switches.count(), generator.map_or(0..0, |(_, node)| node.span()));
    if let Some((key, node)) = listing {
        if wiring.switches.count() + node.as_list().map_or(0, Iterator::count) > MAX_COUNT {
            wiring.faults.add(too_many("switches", MAX_COUNT).at(top.key_span(key)));
            return None;
        }
        match key {
            "switches" => wiring.add_lists(node),
            "matrix" => wiring.add_matrix(node),
            _ => wiring.faults.tables(top, "switch").iter().for_each(|table| wiring.add_table(table)),
        }
    }
    wiring.finish()
}

impl<'a> Wiring<'a, '_> {
    fn clock(&self, node: Node) -> Result<usize, Diagnostic> {
        let (first, count) = (self.clocks.first_id, self.clocks.count());
        let unknown = |message: String| Diagnostic::error("unknown-clock", message).at(node.span());
        if let Some(name) = node.as_text() {
            let by_name = self
                .clock_by_name
                .get_or_init(|| (0..count).map(|clock| (self.clocks.name(clock).into(), clock)).collect());
            return by_name.get(name).copied().ok_or_else(|| {
                let names: Vec<_> = (0..count.min(10_000)).map(|clock| self.clocks.name(clock)).collect();
                unknown(format!("no clock is called {}", quoted(name))).suggest(name, &names)
            });
        }
        let number = node.as_integer().ok_or_else(|| node.expected("a clock's number or name"))?;
        let clock = usize::try_from(number).ok().and_then(|number| number.checked_sub(first));
        clock.filter(|&clock| clock < count).ok_or_else(|| {
            let fault =
                unknown(format!("there is no clock {number}: they are numbered {first} to {}", first + count - 1));
            match (first, number) {
                (0, number) if number == count as i64 => {
                    fault.advise("if you counted from 1, add `first_id = 1` at the top")
                }
                (1, 0) => fault.advise("if you counted from 0, remove `first_id = 1`"),
                _ => fault,
            }
        })
    }

    /// Empty if any is wrong.
    fn clock_list(&mut self, node: Node) -> Vec<usize> {
        let (mut clocks, mut is_whole) = (Vec::new(), true);
        for item in self.faults.keep(node.list("a list of clocks, such as [0, 1]")).into_iter().flatten() {
            match (!self.faults.is_full()).then(|| self.faults.keep(self.clock(item))).flatten() {
                Some(clock) => clocks.push(clock),
                None => is_whole = false,
            }
        }
        if is_whole { clocks } else { Vec::new() }
    }

    fn push(&mut self, span: Range<usize>, list: Node<'a>, wires: impl IntoIterator<Item = (usize, i64)>, rule: Rule) {
        self.switches.push(self.clocks, wires, rule);
        self.spans.listed.push(span);
        self.lists.push(list);
    }

    /// Names the switch that is pushed next.
    fn name_next(&mut self, name: &str, span: Range<usize>) {
        self.switches.names.insert(self.switches.count(), name.into());
        self.name_spans.insert(self.switches.count(), span);
    }

    fn add_lists(&mut self, node: Node<'a>) {
        let add = |wiring: &mut Self, list: Node<'a>| {
            let clocks = wiring.clock_list(list);
            wiring.push(list.span(), list, clocks.into_iter().map(|clock| (clock, 1)), wiring.rule);
        };
        if let Some(table) = node.as_table() {
            for (name, span, list) in table.iter().filter(|(name, ..)| !is_top_key(name)) {
                self.name_next(name, span);
                add(self, list);
            }
        } else if let Some(lists) =
            self.faults.keep(self.rows(node, "the clocks of each switch, such as [[0, 1], [1, 2]]"))
        {
            lists.for_each(|list| add(self, list));
        }
    }

    /// A list of lists. A flat list or a list of tables is one slip, not one for each element.
    fn rows(&self, node: Node<'a>, what: &str) -> Result<super::node::Items<'a>, Diagnostic> {
        let rows = node.list(what)?;
        match rows.clone().next() {
            Some(first) if first.as_table().is_some() => {
                Err(first.expected(what).advise("for one table per switch, write [[switch]]"))
            }
            Some(first) if first.as_list().is_none() => Err(first.expected(what).advise("give each its own brackets")),
            _ => Ok(rows),
        }
    }

    fn add_matrix(&mut self, node: Node<'a>) {
        let rows = self.rows(node, "a row of steps for each switch, such as [[1, 0], [1, 1]]");
        for row in self.faults.keep(rows).into_iter().flatten() {
            let steps = row.integers("a row of steps").and_then(|steps| {
                if steps.len() == self.clocks.count() {
                    return Ok(steps);
                }
                let message =
                    format!("expected {} in this row, found {}", counted(self.clocks.count(), "step"), steps.len());
                Err(Diagnostic::error("conflict", message)
                    .advise("a matrix has one row per switch, and one step per clock")
                    .at(row.span()))
            });
            let steps = self.faults.keep(steps).unwrap_or_default();
            self.push(row.span(), row, steps.into_iter().enumerate().filter(|&(_, step)| step != 0), self.rule);
        }
    }

    fn add_table(&mut self, table: &Table<'a>) {
        let rule = Rule {
            turn: self.faults.read(table, "turn", |node| node.keyword(TURNS)).unwrap_or(self.rule.turn),
            cost: self.faults.read(table, "cost", |node| node.at_least(1)).unwrap_or(1),
            max_presses: self.faults.read(table, "max_presses", |node| node.at_least(0)),
            ..self.rule
        };
        let Some(list) = table.get("clocks") else {
            let help = "list those that it turns: `clocks = [0, 1]`";
            return self.faults.missing(&["clocks"], "this switch has no `clocks`", help, table.header.clone());
        };
        if let Some((name, span)) = self.faults.read(table, "name", |node| Ok((node.text()?, node.span()))) {
            self.name_next(name, span);
        }
        let (clocks, count) = (self.clock_list(list), list.as_list().map_or(0, Iterator::count));
        let steps = self.faults.read(table, "step", |node| {
            let steps = if node.as_list().is_some() { node.integers("steps")? } else { vec![node.integer()?; count] };
            let message = format!("this switch lists {} but {}", counted(count, "clock"), counted(steps.len(), "step"));
            let fault = Diagnostic::error("conflict", message).advise("give one step for all, or one for each");
            if steps.len() == count { Ok(steps) } else { Err(fault.at(node.span())) }
        });
        let steps = steps.into_iter().flatten().chain(std::iter::repeat(1));
        self.push(table.header.clone(), list, clocks.into_iter().zip(steps), rule);
    }

    fn add_graph(&mut self, table: &Table<'a>) {
        let count = self.clocks.count() as u32;
        let turns_self = self.faults.read(table, "self", Node::boolean).unwrap_or(true);
        let mut arcs: Vec<(u32, u32)> = (0..count).filter(|_| turns_self).map(|clock| (clock, clock)).collect();
        let edges = table
            .get("edges")
            .and_then(|node| self.faults.keep(self.rows(node, "pairs of clocks, such as [[0, 1], [1, 2]]")));
        if table.get("edges").is_none() {
            self.faults.missing(
                &["edges"],
                "[graph] has no `edges`",
                "add `edges = [[0, 1], [1, 2]]`",
                table.header.clone(),
            );
        }
        for edge in edges.into_iter().flatten() {
            let fault = match self.clock_list(edge)[..] {
                [a, b] if a != b => {
                    arcs.extend([(a as u32, b as u32), (b as u32, a as u32)]);
                    continue;
                }
                [_, _] => Diagnostic::error("bad-value", "an edge can't join a clock to itself")
                    .advise("`self` says whether a switch turns its own clock"),
                [] if edge.as_list().is_none_or(|mut ends| ends.next().is_some()) => continue,
                _ => Diagnostic::error("bad-value", "an edge joins exactly two clocks"),
            };
            self.faults.add(fault.at(edge.span()));
        }
        arcs.sort_unstable();
        arcs.dedup();
        let mut arcs = arcs.into_iter().peekable();
        for clock in 0..count {
            let turned = std::iter::from_fn(|| arcs.next_if(|arc| arc.0 == clock));
            self.switches.homes.push(clock);
            self.switches.push(self.clocks, turned.map(|arc| (arc.1 as usize, 1)), self.rule);
        }
    }

    fn finish(self) -> Option<(Switches, SwitchSpans)> {
        for (place, fault) in self.switches.faults(self.clocks) {
            if self.faults.is_full() {
                return None;
            }
            let span = match place {
                SwitchFault::Whole(switch) => self.spans.of(switch),
                SwitchFault::Name(switch) => self.name_spans.get(&switch).cloned().unwrap_or(self.spans.of(switch)),
                SwitchFault::Wire { switch, index } => {
                    let item =
                        self.lists[switch - self.spans.generated.0].as_list().and_then(|mut items| items.nth(index));
                    item.map_or(self.spans.of(switch), |item| item.span())
                }
            };
            self.faults.add(fault.at(span));
        }
        Some((self.switches, self.spans))
    }
}
