//! One information set, packed for enumeration.

use super::lanes::Lanes;
use super::partition::Basis;
use crate::budget::{Budget, Reservation, Stop};
use crate::engine::linear::system::Block;

/// One generator: of a switch of the set, or of free patterns.
pub(super) struct Row<L: Lanes> {
    /// The switch, and its period.
    pub pivot: Option<(usize, u64)>,
    /// What each multiple does to the switches outside the set, one after another.
    multiples: Vec<L::Cell>,
    /// The nonzero multiples that the cap allows, each with its cost in levels, cheapest first.
    pub choices: Vec<(u32, usize)>,
}

pub(super) struct Set<L: Lanes> {
    pub rows: Vec<Row<L>>,
    /// The switches outside the set.
    pub others: Vec<usize>,
    pub lanes: L,
    /// Cells in a packed list of their counts.
    pub width: usize,
    /// No solution is in a higher level.
    pub last_level: u64,
    _memory: Reservation,
}

impl<L: Lanes> Set<L> {
    pub fn new(block: &Block, basis: &Basis, unit: u64, budget: &Budget) -> Result<Self, Stop> {
        let generators = &basis.group.generators;
        let mut is_other = vec![true; block.rules.len()];
        generators[..basis.size].iter().for_each(|generator| is_other[generator.column] = false);
        let others: Vec<usize> = (0..is_other.len()).filter(|&column| is_other[column]).collect();
        let lanes = L::new(others.iter().map(|&column| block.rules[column]), unit);
        let multiple_count: u64 = generators.iter().map(|generator| generator.order).sum();
        let memory = budget.reserve(multiple_count as usize * (16 + lanes.bytes()) + 24 * others.len())?;
        let (mut rows, mut last_level, mut width) = (Vec::new(), 0, 0);
        // Free rows come first: at the top of the search they make evenly sized tasks.
        for (index, generator) in generators.iter().enumerate().rev() {
            budget.spend(generator.order * others.len() as u64)?;
            let once = lanes.pack(others.iter().map(|&column| generator.values[column]));
            width = once.len();
            let mut multiples = vec![L::Cell::default(); width];
            for from in (0..generator.order as usize - 1).map(|multiple| multiple * width) {
                multiples.extend_from_within(from..);
                lanes.add(&mut multiples[from + width..], &once);
            }
            let rule = block.rules[generator.column];
            let pivot = (index < basis.size).then_some((generator.column, rule.period));
            let priced =
                |choice| Some((rule.choice(choice) as u32, (rule.price(rule.choice(choice))? / unit) as usize));
            let choices: Vec<(u32, usize)> = match pivot {
                Some(_) => (1..rule.choice_count()).filter_map(priced).collect(),
                None => (1..generator.order as u32).map(|multiple| (multiple, 0)).collect(),
            };
            last_level += choices.last().map_or(0, |costliest| costliest.1 as u64);
            rows.push(Row { pivot, multiples, choices });
        }
        Ok(Set { rows, others, lanes, width, last_level, _memory: memory })
    }

    #[inline]
    pub fn multiple(&self, row: usize, multiple: u32) -> &[L::Cell] {
        &self.rows[row].multiples[multiple as usize * self.width..][..self.width]
    }

    /// The counts outside the set in the solution that presses nothing inside it.
    pub fn base(&self, offset: &[u64]) -> Vec<L::Cell> {
        let mut base = self.lanes.pack(self.others.iter().map(|&column| offset[column]));
        for (index, row) in self.rows.iter().enumerate() {
            if let Some((column, period)) = row.pivot {
                self.lanes.add(&mut base, self.multiple(index, ((period - offset[column]) % period) as u32));
            }
        }
        base
    }
}

/// For each cost in levels, and each row: the number of ways to spend it on the rows from there on.
#[derive(Default)]
pub(super) struct Sizes(pub Vec<Vec<f64>>);

impl Sizes {
    /// The number of solutions in a level.
    pub fn of<L: Lanes>(&mut self, set: &Set<L>, level: usize) -> f64 {
        for cost in self.0.len()..=level {
            self.0.push(vec![f64::from(cost == 0); set.rows.len() + 1]);
            for (index, row) in set.rows.iter().enumerate().rev() {
                let affordable = row.choices.iter().take_while(|choice| choice.1 <= cost);
                let pressed: f64 = affordable.map(|choice| self.0[cost - choice.1][index + 1]).sum();
                self.0[cost][index] = self.0[cost][index + 1] + pressed;
            }
        }
        self.0[level][0]
    }
}
