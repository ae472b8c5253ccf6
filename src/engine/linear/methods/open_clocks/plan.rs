//! Which tables to make, and from what. A plan depends on the wiring alone.

use crate::engine::linear::system::Congruences;
use crate::sort;

/// A column with more choices than this is quicker to add by doubling.
const FEW_CHOICES: f64 = 8.0;
/// The table of no switches and no clocks, whose one entry is 0.
pub(super) const EMPTY: usize = 0;

pub(crate) struct Plan {
    pub(super) congruences: Congruences,
    /// Each is made from earlier ones, and the last covers every switch.
    pub(super) tables: Vec<Table>,
    /// The work of filling them.
    pub(super) work: f64,
}

pub(super) struct Table {
    /// The open clocks. They are the digits of an entry's index, the lowest first.
    pub clocks: Vec<usize>,
    /// The table that it grows from.
    pub base: usize,
    pub added: Added,
    /// Whether the column is added by doubling, not count by count. It must open and close no clock.
    pub is_doubled: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Added {
    Column(usize),
    Table(usize),
}

impl Plan {
    /// The number of entries in a table.
    pub(super) fn size(&self, table: usize) -> usize {
        self.tables[table].clocks.iter().map(|&clock| self.congruences.moduli[clock] as usize).product()
    }
}

/// A plan in the making, one clock after another.
pub(super) struct Planner<'a> {
    congruences: &'a Congruences,
    tables: Vec<Table>,
    work: f64,
    /// For each clock, the columns that turn it and are in no table yet.
    columns_of: Vec<Vec<usize>>,
    /// For each clock, the latest tables in which it is open.
    tables_of: Vec<Vec<usize>>,
    /// The table that covers the parts of the wiring that are finished.
    finished: usize,
    /// Scratch space for counting each clock once.
    marks: Vec<usize>,
    mark: usize,
}

impl<'a> Planner<'a> {
    pub fn new(congruences: &'a Congruences) -> Self {
        let count = congruences.moduli.len();
        let mut planner = Planner {
            congruences,
            tables: vec![Table { clocks: Vec::new(), base: EMPTY, added: Added::Table(EMPTY), is_doubled: false }],
            work: 0.0,
            columns_of: vec![Vec::new(); count],
            tables_of: vec![Vec::new(); count],
            finished: EMPTY,
            marks: vec![0; count],
            mark: 0,
        };
        for (index, column) in congruences.columns.iter().enumerate().rev() {
            column.wires.iter().for_each(|&(clock, _)| planner.columns_of[clock].push(index));
            if column.wires.is_empty() {
                planner.finished = planner.grow(planner.finished, Added::Column(index));
            }
        }
        planner
    }

    pub fn work(&self) -> f64 {
        self.work
    }

    pub fn is_closed(&self, clock: usize) -> bool {
        self.columns_of[clock].is_empty() && self.tables_of[clock].is_empty()
    }

    /// The number of entries in a table of all the clocks that closing this one involves. It is
    /// infinite once it passes `most`.
    pub fn size_around(&mut self, clock: usize, most: f64) -> f64 {
        self.mark += 1;
        let columns = self.columns_of[clock].iter().flat_map(|&column| &self.congruences.columns[column].wires);
        let tables = self.tables_of[clock].iter().flat_map(|&table| &self.tables[table].clocks);
        let mut size = 1.0;
        for &other in columns.map(|(other, _)| other).chain(tables) {
            if std::mem::replace(&mut self.marks[other], self.mark) != self.mark {
                size *= f64::from(self.congruences.moduli[other]);
                if size > most {
                    return f64::INFINITY;
                }
            }
        }
        size
    }

    /// Gathers everything that turns a clock into one table, and returns the clocks left open there.
    pub fn close(&mut self, clock: usize) -> Vec<usize> {
        let mut tables = self.tables_of[clock].clone();
        sort::by(&mut tables, |&a, &b| {
            self.size_of(&self.tables[a].clocks).total_cmp(&self.size_of(&self.tables[b].clocks))
        });
        // The small tables merge first, so that the largest is gone through only once.
        let mut table = tables.into_iter().reduce(|small, large| self.merge(large, small)).unwrap_or(EMPTY);
        // Columns that open new clocks come last, so that the table stays small for as long as it can.
        let mut columns = self.columns_of[clock].clone();
        let open = &self.tables[table].clocks;
        let opened =
            |column: usize| self.congruences.columns[column].wires.iter().filter(|wire| !open.contains(&wire.0));
        sort::by_key(&mut columns, |&column| opened(column).count());
        for column in columns {
            table = self.grow(table, Added::Column(column));
        }
        let open = self.tables[table].clocks.clone();
        if open.is_empty() {
            self.finished = if self.finished == EMPTY { table } else { self.merge(table, self.finished) };
        }
        open
    }

    /// Every clock must be closed.
    pub fn finish(self) -> Plan {
        Plan { congruences: self.congruences.clone(), tables: self.tables, work: self.work }
    }

    fn size_of(&self, clocks: &[usize]) -> f64 {
        clocks.iter().map(|&clock| f64::from(self.congruences.moduli[clock])).product()
    }

    fn merge(&mut self, base: usize, other: usize) -> usize {
        self.grow(base, Added::Table(other))
    }

    fn grow(&mut self, base: usize, added: Added) -> usize {
        let touched = self.take(added);
        self.take(Added::Table(base));
        let before = &self.tables[base].clocks;
        let kept: Vec<usize> = before.iter().copied().filter(|&clock| !self.is_closed(clock)).collect();
        let mut opened = touched.iter().copied().filter(|&clock| !self.is_closed(clock) && !before.contains(&clock));
        // A new clock takes the place of a closed one, or else the top, so most digits stay where they are.
        let place = |&clock: &usize| if self.is_closed(clock) { opened.next() } else { Some(clock) };
        let mut clocks: Vec<usize> = before.iter().filter_map(place).collect();
        clocks.extend(opened);

        let (choices, may_double) = match added {
            Added::Table(other) => (self.size_of(&self.tables[other].clocks), false),
            Added::Column(column) => {
                let keeps_clocks = clocks == *before && touched.iter().all(|clock| before.contains(clock));
                (self.congruences.columns[column].rule.choice_count() as f64, keeps_clocks)
            }
        };
        let is_doubled = may_double && choices > FEW_CHOICES;
        let passes = if is_doubled { 3.0 * choices.log2() } else { choices };
        self.work += 33.0 + passes * (100.0 + self.size_of(&kept)) / 37.5 + self.size_of(&clocks) / 25.0;
        let index = self.tables.len();
        clocks.iter().for_each(|&clock| self.tables_of[clock].push(index));
        self.tables.push(Table { clocks, base, added, is_doubled });
        index
    }

    /// Strikes a column or a table off the lists of its clocks, and returns those.
    fn take(&mut self, taken: Added) -> Vec<usize> {
        let (lists, index, clocks) = match taken {
            Added::Table(table) => (&mut self.tables_of, table, self.tables[table].clocks.clone()),
            Added::Column(column) => {
                let clocks = self.congruences.columns[column].wires.iter().map(|&(clock, _)| clock);
                (&mut self.columns_of, column, clocks.collect())
            }
        };
        for &clock in &clocks {
            if let Some(place) = lists[clock].iter().rposition(|&other| other == index) {
                lists[clock].swap_remove(place);
            }
        }
        clocks
    }
}
