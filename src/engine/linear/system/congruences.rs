//! Some switches and the clocks that they must set, numbered afresh, as sparse congruences.

use std::sync::OnceLock;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use crate::algebra::mul_mod;
use crate::model::{Rule, Turn};
use crate::problem::{Aim, Commuting};

/// Made when a method first has use for them, and kept from one start to the next.
pub(crate) type KeptCongruences = OnceLock<Box<Congruences>>;

/// One start's question: the cheapest residues of some switches that do what `offset` does.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub problem: &'a Commuting,
    pub switches: &'a [u32],
    pub offset: &'a [u64],
    pub wire_count: usize,
    pub kept: &'a KeptCongruences,
}

impl<'a> Task<'a> {
    pub fn congruences(&self) -> &'a Congruences {
        self.kept.get_or_init(|| Box::new(Congruences::new(self.problem, self.switches)))
    }
}

pub(crate) fn wire_count(problem: &Commuting, switches: &[u32]) -> usize {
    switches.iter().map(|&switch| problem.wires(switch as usize).len()).sum()
}

/// The solutions are the residues that have the same effect on these clocks as any one solution.
#[derive(Clone)]
pub(crate) struct Congruences {
    /// One for each clock.
    pub moduli: Vec<u32>,
    /// The switches, and after them any helpers, which cost nothing and follow from the switches.
    pub columns: Vec<Column>,
    pub switch_count: usize,
}

#[derive(Clone)]
pub(crate) struct Column {
    pub rule: Rule,
    /// Clocks with their steps, none of them zero.
    pub wires: Vec<(usize, u32)>,
}

impl Column {
    fn helper(period: u64, wires: Vec<(usize, u32)>) -> Self {
        Column { rule: Rule { cost: 0, period, ..Rule::new(Turn::Forward) }, wires }
    }
}

impl Congruences {
    pub fn new(problem: &Commuting, switches: &[u32]) -> Self {
        let mut numbers = FxHashMap::default();
        let mut columns = Vec::with_capacity(switches.len());
        for &switch in switches {
            let wires = problem.wires(switch as usize).iter().map(|&wire| (wire.clock as usize, problem.residue(wire)));
            let wires: Vec<_> = wires.filter(|&(clock, step)| step != 0 && !problem.leaves_free(clock)).collect();
            numbers.extend(wires.iter().map(|&(clock, _)| (clock, 0)));
            columns.push(Column { rule: problem.rules()[switch as usize], wires });
        }
        // The designer's numbering is kept, since it often runs along the wiring.
        let mut clocks: Vec<usize> = numbers.keys().copied().collect();
        clocks.sort_unstable();
        numbers.extend(clocks.iter().copied().zip(0..));
        for (clock, _) in columns.iter_mut().flat_map(|column| &mut column.wires) {
            *clock = numbers[clock];
        }
        let moduli: Vec<u32> = clocks.iter().map(|&clock| problem.moduli()[clock]).collect();
        match problem.aim() {
            // A helper moves the common face. A clock that none of the switches turns would pin it.
            Aim::Same if clocks.len() == problem.clock_count() => {
                let backwards = moduli.iter().map(|modulus| modulus - 1).enumerate().collect();
                columns.push(Column::helper(moduli[0].into(), backwards));
            }
            Aim::Same | Aim::Positions(_) => {}
        }
        Congruences { moduli, columns, switch_count: switches.len() }
    }

    /// How far the switches' residues turn each clock.
    pub fn effect(&self, residues: &[u64]) -> Vec<u32> {
        let mut effect = vec![0; self.moduli.len()];
        for (column, &residue) in self.columns.iter().zip(residues) {
            for &(clock, step) in &column.wires {
                effect[clock] = (effect[clock] + self.turned(clock, step, residue)) % self.moduli[clock];
            }
        }
        effect
    }

    /// How far so many presses of one step turn a clock.
    pub fn turned(&self, clock: usize, step: u32, presses: u64) -> u32 {
        let modulus = self.moduli[clock].into();
        mul_mod(presses % modulus, step.into(), modulus) as u32
    }

    /// The least number of presses that leaves all of a column's clocks as they were.
    pub fn order(&self, column: &Column) -> u64 {
        let order_on = |&(clock, step): &(usize, u32)| u64::from(self.moduli[clock] / self.moduli[clock].gcd(&step));
        column.wires.iter().map(order_on).fold(1, |order, own| order.lcm(&own))
    }

    /// The same solutions, with each column of more than `max_wires` replaced by a chain: a column
    /// for each wire, and between neighbours a new clock that makes them agree. `None` if there is none.
    /// Agreeing modulo the column's order is enough, since each wire's own order divides it.
    pub fn with_chains(&self, max_wires: usize) -> Option<Self> {
        let mut chained = self.clone();
        for (index, column) in self.columns.iter().enumerate().filter(|(_, column)| column.wires.len() > max_wires) {
            let Ok(order) = u32::try_from(self.order(column)) else { continue };
            chained.columns[index].wires.truncate(1);
            let mut previous = index;
            for &wire in &column.wires[1..] {
                let link = chained.moduli.len();
                chained.moduli.push(order);
                chained.columns[previous].wires.push((link, 1));
                previous = chained.columns.len();
                chained.columns.push(Column::helper(order.into(), vec![wire, (link, order - 1)]));
            }
        }
        (chained.columns.len() > self.columns.len()).then_some(chained)
    }
}
