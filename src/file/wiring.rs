//! Lowers every form of wiring to one list of switches.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::bindings::home_as_value;
use super::document::{Kind, Spot};
use super::field::{Entries, Field, spot};
use super::grid::Grid;
use super::keys::ALSO_SWITCH_NAMES;
use super::lets::Strings;
use super::made_names::MadeNames;
use super::press::Press;
use super::reader::{Reader, conflict};
use super::scope::{Reach, Scope};
use super::shape::{self, ClockList, File, Graph, Part, Tile, Uses};
use super::stamp::Stamper;
use crate::diagnostic::{Diagnostic, counted};
use crate::model::{
    Condition, Constant, MAX_COUNT, MAX_WIRES, Pattern, Quota, Rule, SwitchFault, Switches, Turn, too_many,
};

/// What a switch that `for` makes takes beside its name and its effects: in bytes, and in steps of a formula.
const SWITCH_BYTES: usize = 160;
const BINDING_WORK: u64 = 20;
/// Filling so many bytes takes about as long as a step.
const BYTES_PER_STEP: u64 = 10;

/// Where the switches stand in the file.
#[derive(Clone, Debug, Default)]
pub(crate) struct SwitchSpans {
    /// How many switches a grid or a graph made. They come first.
    generated_count: usize,
    /// The header of that table.
    generator: Range<usize>,
    /// The switches that one table makes share its span.
    listed: Vec<Range<usize>>,
    /// The drawing of each stamp.
    pub stamps: Vec<Range<usize>>,
    /// Each `for` that has no binding.
    pub empty_fors: Vec<Range<usize>>,
}

impl SwitchSpans {
    pub fn of(&self, switch: usize) -> Range<usize> {
        match switch.checked_sub(self.generated_count) {
            Some(listed) => self.listed[listed].clone(),
            None => self.generator.clone(),
        }
    }

    /// A switch, and those after it that the same `[[switch]]` made.
    pub fn table_from(&self, switch: usize) -> Range<usize> {
        let Some(listed) = switch.checked_sub(self.generated_count) else { return switch..switch + 1 };
        switch..switch + self.listed[listed..].iter().take_while(|&span| *span == self.listed[listed]).count()
    }
}

struct Wiring<'a> {
    scope: Scope<'a>,
    reader: &'a Reader<'a>,
    turn: Turn,
    switches: Switches,
    spans: SwitchSpans,
    name_spans: FxHashMap<usize, Range<usize>>,
    /// What is wrong with one switch of a grid or a graph is wrong with most, and is reported once.
    has_generated_fault: bool,
    made: MadeNames,
    /// Only a file with a stamp has one.
    stamper: Option<Stamper<'a>>,
}

/// Whether some `[[switch]]` has a `stamp`.
pub(super) fn has_stamp(reader: &Reader, file: &File) -> bool {
    let document = reader.document;
    let has_key = |table| document.values(table).any(|value| document.text(document.key(value)) == "stamp");
    let mut tables = file.switch.into_iter().flat_map(|list| document.values(list.spot));
    tables.any(|table| document.kind(table) == Kind::Table && has_key(table))
}

pub(super) fn read(scope: Scope, file: &File, grid: Option<&Grid>) -> Option<(Switches, SwitchSpans)> {
    let reader = scope.reader;
    let mut wiring = Wiring {
        scope,
        reader,
        turn: reader.turn(file.turn).unwrap_or_default(),
        switches: Switches::new(scope.overflows.clone()),
        spans: SwitchSpans::default(),
        name_spans: FxHashMap::default(),
        has_generated_fault: false,
        made: MadeNames::default(),
        stamper: None,
    };
    if has_stamp(reader, file) {
        if grid.is_some_and(Grid::has_default_pattern) {
            let fault = Diagnostic::error("missing-key", "beside a stamp, [grid] must state its `pattern`").advise(
                "`pattern = \"none\"` makes the board alone; `pattern = \"plus\"` also gives each cell a switch",
            );
            reader.report_unless_strayed(&["pattern", "stencil"], fault.at(file.grid?.span()));
        }
        wiring.stamper = Stamper::new(scope, grid.map(Grid::size));
    }
    wiring.switches.directions = file.directions.and_then(|list| directions(reader, list));
    let avoid = file.avoid.map(|field| scope.guard(Some(field))).filter(|avoid| !avoid.is_false);
    let avoid = avoid.map(|avoid| avoid.condition.unwrap_or(Pattern::default().into()));
    wiring.switches.avoid = avoid.filter(|avoid| *avoid != Condition::NEVER);
    scope.formulas.end_table(reader);

    scope.formulas.begin_table(["self".into()].into());
    if let Some(grid) = grid {
        wiring.add_grid(grid);
    } else if let Some(graph) = reader.optional(file.graph) {
        wiring.add_graph(&graph);
    }
    scope.formulas.end_table(reader);
    wiring.spans.generated_count = wiring.switches.count();
    wiring.spans.generator = file.grid.map(Field::span).or(file.graph.map(Field::span)).unwrap_or_default();

    if let Some(listing) = spot(file.switches).or(spot(file.matrix)).or(spot(file.switch)) {
        let count = reader.document.values(listing).count();
        if wiring.switches.count() + count > MAX_COUNT {
            return reader.refuse(too_many("switches", MAX_COUNT).at(reader.document.key(listing).span()));
        }
        // A small puzzle is read in microseconds, so growing the lists would take a good part of that.
        let room = count.min(32);
        wiring.switches.reserve(room, 8 * room);
        wiring.spans.listed.reserve(room);
    }
    match (reader.optional(file.switches), file.matrix, file.switch) {
        (Some(shape::Switches::Numbered(lists)), ..) => wiring.add_lists(lists),
        (Some(shape::Switches::Named(table)), ..) => wiring.add_named_lists(table),
        (None, Some(matrix), _) => wiring.add_matrix(matrix),
        (None, None, Some(tables)) => {
            reader.tables(tables)?.enumerate().for_each(|(number, table)| wiring.add_table(number, table));
        }
        (None, None, None) if reader.is_brief => {}
        (None, None, None) if wiring.switches.count() == 0 && grid.is_some_and(|grid| grid.has_no_pattern(reader)) => {
            let fault = Diagnostic::error("missing-key", "with `pattern = \"none\"` the file has no switches")
                .advise("add a [[switch]] table, such as one with `stamp = \"##\"`");
            reader.report_unless_strayed(&["switch", "switches", "matrix"], fault.at(file.grid?.span()));
        }
        (None, None, None) => {}
    }
    Some(wiring.finish())
}

fn directions(reader: &Reader, list: Field<Vec<String>>) -> Option<[String; 2]> {
    const WHAT: &str = "two words, for forwards and backwards, such as [\"right\", \"left\"]";
    let words = reader.all(reader.list(list, WHAT)?.map(|word| reader.read(word)))?;
    words.try_into().ok().or_else(|| reader.refuse(reader.expected(list, WHAT)))
}

impl Wiring<'_> {
    fn push(&mut self, span: Range<usize>, steps: impl IntoIterator<Item = (usize, i64)>, rule: Rule) {
        self.switches.push(self.scope.clocks, steps, rule);
        self.spans.listed.push(span);
    }

    /// Names the switch that is pushed next.
    fn name_next(&mut self, name: String, span: Range<usize>) {
        self.switches.names.insert(self.switches.count(), name);
        self.name_spans.insert(self.switches.count(), span);
    }

    /// Gives the switch that is pushed next its `if`, `cycle`, `set` and `also`.
    fn add_effects_of_next(&mut self, press: &mut Press) {
        let next = self.switches.count();
        self.switches.behaviours.extend(press.behaviour.take().map(|behaviour| (next, behaviour)));
        self.switches.disabled.extend(press.disabled.take().map(|condition| (next, condition)));
    }

    fn add_list(&mut self, list: Field<ClockList>) {
        let clocks = self.scope.turned_clocks(list).unwrap_or_default();
        self.push(list.span(), clocks.into_iter().map(|clock| (clock, 1)), Rule::new(self.turn));
    }

    fn add_lists(&mut self, lists: Field<Vec<ClockList>>) {
        for list in self.reader.rows(lists, "the clocks of each switch, such as [[0, 1], [1, 2]]") {
            self.add_list(list);
        }
    }

    fn add_named_lists(&mut self, table: Field<Entries<ClockList>>) {
        let (reader, scope) = (self.reader, self.scope);
        let lists_clocks = |list: Field<ClockList>| {
            reader.kind(list).is_list() && reader.items(list).all(|item| scope.try_clock(item).is_ok())
        };
        for (name, list) in reader.entries(table, "a table").into_iter().flatten() {
            let is_switch = ALSO_SWITCH_NAMES.contains(&name) && lists_clocks(list);
            if !is_switch && let Some(fault) = reader.slipped_switch(name, list) {
                reader.report(fault);
                continue;
            }
            self.name_next(name.into(), reader.key_span(list));
            self.add_list(list);
        }
    }

    fn add_matrix(&mut self, matrix: Field<Vec<Vec<i64>>>) {
        let reader = self.reader;
        let count = self.scope.clocks.count();
        for row in self.reader.rows(matrix, "a row of steps for each switch, such as [[1, 0], [1, 1]]") {
            let steps = match reader.list(row, "a row of steps").and_then(|_| reader.integers(row)) {
                Some(steps) if steps.len() != count => {
                    let message = format!("expected {} in this row, found {}", counted(count, "step"), steps.len());
                    let help = "a matrix has one row per switch, and one step per clock";
                    reader.refuse(conflict(message, help, row.span()))
                }
                steps => steps,
            };
            let steps = steps.unwrap_or_default().into_iter().enumerate().filter(|&(_, step)| step != 0);
            self.push(row.span(), steps, Rule::new(self.turn));
        }
    }

    /// `number` is the table's index among the tables.
    fn add_table(&mut self, number: usize, field: Field<shape::Switch>) {
        let Some(table) = self.reader.read(field) else { return };
        let first = self.switches.count();
        match self.scope.bindings(&table) {
            None => {}
            Some(_) if table.stamp.is_some() => self.add_stamp(number, field, &table),
            Some(Some(bindings)) => {
                self.add_each_binding(field, &table, bindings);
                if table.name.is_none() {
                    self.made.note(number, first..self.switches.count());
                }
            }
            Some(None) => {
                if let Some((name, field)) = self.reader.optional(table.name).zip(table.name) {
                    self.name_next(name, field.span());
                }
                self.add_switch(field, &table);
            }
        }
        if table.r#for.is_none()
            && let Some(text) = self.reader.optional(table.description)
        {
            (first..self.switches.count()).try_for_each(|switch| self.describe(switch, text.clone(), field.span()));
        }
        if table.stamp.is_none() && self.scope.formulas.has_any_in_table() {
            let keys = self.scope.keys_as_written(field);
            self.switches.formula_tables.push((first..self.switches.count(), keys));
        }
        self.scope.formulas.end_table(self.reader);
        self.add_quota(first, &table);
    }

    fn describe(&mut self, switch: usize, text: String, span: Range<usize>) -> Option<()> {
        self.reader.claim(size_of::<(usize, String)>() + text.len(), span)?;
        self.switches.descriptions.insert(switch, text);
        Some(())
    }

    fn add_stamp(&mut self, number: usize, field: Field<shape::Switch>, table: &shape::Switch) {
        let reader = self.reader;
        let guard = self.scope.guard(table.r#if);
        let scope = Scope { reach: guard.reach, ..self.scope };
        let mut rule = scope.rule(reader.turn(table.turn).unwrap_or(self.turn), table.cost, table.max_presses);
        if guard.is_false {
            rule = Rule::new(Turn::Forward).with_max_presses(0);
        }
        let condition = guard.condition.clone().filter(|_| !guard.is_false);
        let first = self.switches.count();
        if self.stamper.as_mut().and_then(|stamper| stamper.add(table, condition, rule, &mut self.switches)).is_some() {
            self.spans.stamps.extend(table.stamp.map(Field::span));
        }
        if let Some(condition) = guard.condition.filter(|_| guard.is_false) {
            self.switches.disabled.extend((first..self.switches.count()).map(|switch| (switch, condition.clone())));
        }
        self.spans.listed.resize(self.switches.count() - self.spans.generated_count, field.span());
        if table.name.is_none() {
            self.made.note(number, first..self.switches.count());
        }
    }

    /// Reads the `uses` of a table that has made the switches from `first` on.
    fn add_quota(&mut self, first: usize, table: &shape::Switch) {
        let reader = self.reader;
        let Some(field) = table.uses else { return };
        let (min, max) = match reader.read(field) {
            Some(Uses::Exactly(uses)) => (uses.0, Some(uses.0)),
            Some(Uses::Range(range)) => {
                (reader.optional(range.min).map_or(0, |min| min.0), reader.optional(range.max).map(|max| max.0))
            }
            None => return,
        };
        let quota = Quota { switches: first..self.switches.count(), min, max };
        reader.keep(quota.check().map_err(|fault| fault.at(field.span())));
        self.switches.quotas.push(quota);
    }

    /// What is wrong for one binding is likely wrong for most, so the first fault ends the table.
    fn add_each_binding(
        &mut self,
        field: Field<shape::Switch>,
        table: &shape::Switch,
        bindings: Vec<Box<[Constant]>>,
    ) -> Option<()> {
        let Scope { reader, formulas, .. } = self.scope;
        let (clauses, faults_before) = (table.r#for?, reader.fault_count());
        let template = self.scope.name_template(table.name, clauses)?;
        let description = self.scope.name_template(table.description, clauses)?;
        if bindings.is_empty() {
            self.spans.empty_fors.push(clauses.span());
            self.read_press(Reach::Never, table);
        }
        // The keys that are no formulas are read anew for each binding.
        let size = |key: Option<Spot>| key.map_or(0, |value| reader.document.size(value) as u64);
        let work_each = BINDING_WORK + 4 * (size(Some(field.spot)) - size(spot(table.r#let)));
        formulas.spend(reader, work_each.saturating_mul(bindings.len() as u64), clauses.span())?;
        self.switches.names.reserve(bindings.len());
        for values in bindings {
            let claimed = reader.memory.claimed();
            formulas.bind(values);
            let name = self.scope.made_name(&template)?;
            reader.claim(SWITCH_BYTES + name.len(), clauses.span())?;
            self.switches.names.insert(self.switches.count(), name);
            if table.description.is_some() {
                self.describe(self.switches.count(), self.scope.filled_in(&description)?, clauses.span())?;
            }
            self.add_switch(field, table);
            formulas.spend(reader, (reader.memory.claimed() - claimed) / BYTES_PER_STEP, clauses.span())?;
            if reader.fault_count() > faults_before || reader.has_given_up() {
                return None;
            }
        }
        Some(())
    }

    fn read_press(&self, reach: Reach, table: &shape::Switch) -> Press {
        let &shape::Switch { r#if, cycle, set, clocks, step, also, cost, max_presses, .. } = table;
        let turn = self.reader.turn(table.turn).unwrap_or(self.turn);
        let keys = Tile { also, cost, max_presses, ..Tile::default() };
        Scope { reach, ..self.scope }.press(&Part { r#if, cycle, set, clocks, step }, &keys, turn)
    }

    fn add_switch(&mut self, field: Field<shape::Switch>, table: &shape::Switch) {
        let mut press = self.read_press(Reach::Always, table);
        if let Some(seen) = table.seen.filter(|_| press.disabled.is_none()) {
            let is_guarded = table.r#if.is_some() || self.switches.avoid.is_some();
            press.steps = self.scope.observed_steps(seen, is_guarded).unwrap_or_default();
        }
        self.add_effects_of_next(&mut press);
        self.push(field.span(), press.steps, press.rule);
    }

    /// The rule of all switches of a tile, unless they have to be read one by one, since `self` differs.
    fn common_rule(&self, tile: &Tile) -> Option<Rule> {
        let is_formula = |spot| self.scope.has_formula(spot, Strings::Text);
        let has_formula = spot(tile.cost).is_some_and(is_formula) || spot(tile.max_presses).is_some_and(is_formula);
        let rule = (!has_formula).then(|| self.scope.rule(self.turn, tile.cost, tile.max_presses));
        rule.filter(|_| tile.r#if.is_none() && tile.also.is_none())
    }

    /// Adds the switch of a grid or a graph that sits on the clock `home`. If `count` switches like it
    /// won't fit the memory, that is said at once, with what they all need.
    #[inline]
    fn add_generated(
        &mut self,
        home: usize,
        tile: &Tile,
        count: usize,
        common_rule: Option<Rule>,
        steps: impl Iterator<Item = (usize, i64)>,
    ) {
        let Scope { reader, formulas, clocks, .. } = self.scope;
        let (mut rule, mut turns) = (common_rule.unwrap_or(Rule::new(self.turn)), true);
        if common_rule.is_none() && !self.has_generated_fault {
            let (faults_before, bytes_before) = (reader.fault_count(), reader.memory.claimed());
            formulas.bind([home_as_value(clocks, home)].into());
            let own = Part { r#if: tile.r#if, cycle: None, set: None, clocks: None, step: None };
            let mut press = Scope { home: Some(home), ..self.scope }.press(&own, tile, self.turn);
            (rule, turns) = (press.rule, press.disabled.is_none());
            self.add_effects_of_next(&mut press);
            let bytes_each = reader.memory.claimed() - bytes_before;
            reader.keep(reader.memory.check(bytes_each.saturating_mul(count.saturating_sub(1) as u64)));
            self.has_generated_fault = reader.fault_count() > faults_before || reader.has_given_up();
        }
        self.switches.homes.push(home as u32);
        self.switches.push(clocks, steps.filter(|_| turns), rule);
    }

    fn add_grid(&mut self, grid: &Grid) {
        let rules: Vec<_> = grid.tiles.iter().map(|tile| self.common_rule(tile)).collect();
        self.switches.reserve(self.scope.clocks.count(), grid.max_wires().min(MAX_WIRES));
        let mut cells_left: Vec<usize> = (0..rules.len()).map(|tile| grid.cells_of_tile(tile)).collect();
        grid.each_switch(|home, tile, steps| {
            self.add_generated(home, &grid.tiles[tile], cells_left[tile], rules[tile], steps.iter().copied());
            cells_left[tile] -= 1;
        });
    }

    fn add_graph(&mut self, graph: &Graph) {
        let reader = self.reader;
        let count = self.scope.clocks.count() as u32;
        let mut arcs: Vec<(u32, u32)> = Vec::new();
        if reader.optional(graph.turns_self).unwrap_or(true) {
            arcs.extend((0..count).map(|clock| (clock, clock)));
        }
        arcs.extend(self.scope.formulas.vocabulary.borrow().details.arcs.iter().flatten());
        arcs.sort_unstable();

        let tile = Tile {
            r#if: graph.r#if,
            also: graph.also,
            cost: graph.cost,
            max_presses: graph.max_presses,
            ..Tile::default()
        };
        let rule = self.common_rule(&tile);
        let mut arcs = arcs.into_iter().peekable();
        for home in 0..count {
            let turned = std::iter::from_fn(|| arcs.next_if(|arc| arc.0 == home));
            let switches_left = (count - home) as usize;
            self.add_generated(home as usize, &tile, switches_left, rule, turned.map(|arc| (arc.1 as usize, 1)));
        }
    }

    fn finish(mut self) -> (Switches, SwitchSpans) {
        self.made.separate(self.scope.clocks, &mut self.switches);
        let mut last = None;
        for (place, fault) in self.switches.faults(self.scope.clocks) {
            let span = match place {
                SwitchFault::Whole(switch) => self.spans.of(switch),
                SwitchFault::Name(switch) => self.name_spans.get(&switch).cloned().unwrap_or(self.spans.of(switch)),
            };
            // What is wrong with one switch of a table is likely wrong with all.
            let kind = (span.clone(), fault.code().to_owned());
            if last.replace(kind.clone()) == Some(kind) {
                continue;
            }
            if span != self.spans.generator || !std::mem::replace(&mut self.has_generated_fault, true) {
                self.reader.report(fault.at(span));
            }
        }
        (self.switches, self.spans)
    }
}
