//! The cheapest solutions in lexicographic order, traced back through the tables.
//!
//! The entries that some cheapest solution passes through form a graph, in which an arc leads from
//! an entry to the one or two that it was made from. Fixing a switch's count strikes out its other
//! arcs, and then every arc that is left without a way up or down. The tables form a tree, so each
//! arc that remains still belongs to a solution: the listing never meets a dead end, and takes
//! time in proportion to the graph for each solution.

use rustc_hash::FxHashMap;

use super::cost::Cost;
use super::plan::{Added, EMPTY, Plan};
use super::step::Step;
use super::tables::{Tables, priced_residues};
use crate::budget::{Budget, Meter, Reservation, Stop};

struct Arc {
    entry: usize,
    sources: [Option<usize>; 2],
    is_struck: bool,
}

/// Arcs, and how many of them are not struck out.
#[derive(Default)]
struct Arcs {
    all: Vec<usize>,
    left: usize,
}

/// An entry's arcs down to its sources, and those that lead to it from above.
#[derive(Default)]
struct Entry {
    down: Arcs,
    up: Arcs,
}

/// One arc of a switch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Choice {
    count: i64,
    residue: u64,
    arc: usize,
}

pub(super) struct Cheapest {
    entries: Vec<Entry>,
    arcs: Vec<Arc>,
    /// For each switch, by rising count.
    choices: Vec<Vec<Choice>>,
    /// The arcs that are struck out, in that order.
    struck: Vec<usize>,
    /// For each switch that is fixed, its choice and the length that `struck` had before.
    fixed: Vec<(Choice, usize)>,
    memory: Reservation,
}

impl Cheapest {
    /// Unless it `lists`, only one solution is traced.
    pub fn new<C: Cost>(
        plan: &Plan,
        tables: &Tables<C>,
        lists: bool,
        budget: &Budget,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut graph = Cheapest {
            entries: vec![Entry::default()],
            arcs: Vec::new(),
            choices: vec![Vec::new(); plan.congruences.switch_count],
            struck: Vec::new(),
            fixed: Vec::new(),
            memory: budget.empty_reservation(),
        };
        // For each table, the indices that are needed, with their numbers in the graph.
        let mut needed = vec![FxHashMap::default(); plan.tables.len()];
        needed[plan.tables.len() - 1].insert(0, 0);
        let mut amounts = Vec::new();
        for (index, table) in plan.tables.iter().enumerate().skip(EMPTY + 1).rev() {
            let step = Step::new(plan, index, tables.wanted);
            for (at, entry) in std::mem::take(&mut needed[index]) {
                let least: u64 = tables.get(index)[at].into();
                let choices: Box<dyn Iterator<Item = (u64, u64)>> = match table.added {
                    // Prices rise, and a period may be far too long to go through.
                    Added::Column(column) => {
                        let residues = priced_residues(&plan.congruences.columns[column].rule);
                        Box::new(residues.take_while(|&(_, price)| price <= least))
                    }
                    Added::Table(other) => {
                        meter.tick(tables.get(other).len() / 64)?;
                        let entries = (0..).zip(tables.get(other).iter().map(|&cost| cost.into()));
                        Box::new(entries.filter(|&(_, price)| price <= least))
                    }
                };
                for (choice, price) in choices {
                    meter.tick(4)?;
                    step.amounts(choice, &mut amounts);
                    let is_cheapest = |&source: &usize| tables.get(table.base)[source].into() == least - price;
                    let Some(source) = step.source(at, &amounts).filter(is_cheapest) else { continue };
                    let mut sources = [graph.entry(&mut needed, table.base, source), None];
                    match table.added {
                        Added::Table(other) => sources[1] = graph.entry(&mut needed, other, choice as usize),
                        Added::Column(column) if column < graph.choices.len() => {
                            let count = plan.congruences.columns[column].rule.count(choice);
                            graph.choices[column].push(Choice { count, residue: choice, arc: graph.arcs.len() });
                        }
                        Added::Column(_helper) => {}
                    }
                    graph.add_arc(entry, sources)?;
                    if !lists {
                        break;
                    }
                }
            }
        }
        graph.choices.iter_mut().for_each(|choices| choices.sort_unstable());
        Ok(graph)
    }

    /// The number of a table's entry. The empty table's needs none, since it is never in doubt.
    fn entry(&mut self, needed: &mut [FxHashMap<usize, usize>], table: usize, at: usize) -> Option<usize> {
        let add = || {
            self.entries.push(Entry::default());
            self.entries.len() - 1
        };
        (table != EMPTY).then(|| *needed[table].entry(at).or_insert_with(add))
    }

    fn add_arc(&mut self, entry: usize, sources: [Option<usize>; 2]) -> Result<(), Stop> {
        let arc = self.arcs.len();
        if arc.is_multiple_of(1024) {
            self.memory.grow(1024 * 256)?;
        }
        self.arcs.push(Arc { entry, sources, is_struck: false });
        self.for_each_end(arc, |arcs| {
            arcs.all.push(arc);
            arcs.left += 1;
        });
        Ok(())
    }

    fn for_each_end(&mut self, arc: usize, mut change: impl FnMut(&mut Arcs)) {
        change(&mut self.entries[self.arcs[arc].entry].down);
        for source in self.arcs[arc].sources.into_iter().flatten() {
            change(&mut self.entries[source].up);
        }
    }

    /// The next solution, as residues. It must not be asked again after `None`.
    pub fn next(&mut self, meter: &mut Meter) -> Result<Option<Vec<u64>>, Stop> {
        let mut above = None;
        let mut must_go_back = !self.fixed.is_empty();
        while must_go_back || self.fixed.len() < self.choices.len() {
            if must_go_back {
                let Some((choice, struck_count)) = self.fixed.pop() else { return Ok(None) };
                self.restore(struck_count);
                above = Some(choice.count);
            }
            let choices = &self.choices[self.fixed.len()];
            meter.tick(choices.len())?;
            let is_open = |choice: &&Choice| !self.arcs[choice.arc].is_struck && Some(choice.count) > above;
            let lowest = choices.iter().find(is_open).copied();
            must_go_back = lowest.is_none();
            if let Some(lowest) = lowest {
                let others =
                    choices.iter().filter(|other| other.count != lowest.count).map(|other| other.arc).collect();
                self.fixed.push((lowest, self.struck.len()));
                self.strike(others);
                above = None;
            }
        }
        Ok(Some(self.fixed.iter().map(|(choice, _)| choice.residue).collect()))
    }

    fn strike(&mut self, mut doomed: Vec<usize>) {
        while let Some(arc) = doomed.pop() {
            if std::mem::replace(&mut self.arcs[arc].is_struck, true) {
                continue;
            }
            self.struck.push(arc);
            self.for_each_end(arc, |arcs| arcs.left -= 1);
            let entry = &self.entries[self.arcs[arc].entry];
            if entry.down.left == 0 {
                doomed.extend(&entry.up.all);
            }
            for source in self.arcs[arc].sources.into_iter().flatten() {
                if self.entries[source].up.left == 0 {
                    doomed.extend(&self.entries[source].down.all);
                }
            }
        }
    }

    fn restore(&mut self, struck_count: usize) {
        for arc in self.struck.split_off(struck_count) {
            self.arcs[arc].is_struck = false;
            self.for_each_end(arc, |arcs| arcs.left += 1);
        }
    }
}
