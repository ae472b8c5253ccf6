//! Splits a block's switches into disjoint information sets.

use rand::SeedableRng;
use rand::seq::SliceRandom;

use crate::algebra::Subgroup;
use crate::budget::{Budget, Stop};
use crate::engine::linear::system::Block;
use num_integer::Integer;

/// A set that leaves more patterns free than this could never be enumerated.
const MAX_FREE_PATTERNS: f64 = 1e12;

/// The quiet patterns, in a form that shows one information set.
pub(super) struct Basis {
    pub group: Subgroup,
    /// The first so many generators each press one switch of the set once, and no other of it. The
    /// rest press none: they generate the free patterns.
    pub size: usize,
}

impl Basis {
    /// Takes each of `candidates` whose count can still be chosen at will.
    fn new(block: &Block, candidates: &[usize], budget: &Budget) -> Result<Self, Stop> {
        let (mut rows, mut meter) = (block.group.rows(), budget.meter());
        let mut group = Subgroup { moduli: block.group.moduli.clone(), generators: Vec::new() };
        for &column in candidates {
            if rows.iter().fold(group.moduli[column], |common, row| common.gcd(&row[column])) == 1 {
                group.take_pivot(&mut rows, column, &mut meter)?;
            }
        }
        let size = group.generators.len();
        let free = Subgroup::new(group.moduli.clone(), rows, 0..group.moduli.len(), &mut meter)?;
        group.clear_above_pivots(&mut meter)?;
        group.generators.extend(free.generators);
        Ok(Basis { group, size })
    }

    fn columns(&self) -> Vec<usize> {
        self.group.generators[..self.size].iter().map(|generator| generator.column).collect()
    }

    fn free_patterns(&self) -> f64 {
        self.group.generators[self.size..].iter().map(|generator| generator.order as f64).product()
    }

    /// `columns` without those of this set.
    fn remove_from(&self, mut columns: Vec<usize>) -> Vec<usize> {
        let mut own = self.columns();
        own.sort_unstable();
        columns.retain(|column| own.binary_search(column).is_err());
        columns
    }
}

#[derive(Default)]
pub(super) struct Partition {
    /// The switches in no set yet; `None` before the first.
    unused: Option<Vec<usize>>,
    /// The second set, which is chosen together with the first.
    waiting: Option<Basis>,
}

impl Partition {
    /// The work of making one set: elimination, and then every multiple of every generator.
    pub fn work(block: &Block) -> f64 {
        let generators = block.group.generators.len() as f64;
        let multiples: f64 = block.group.generators.iter().map(|generator| generator.order as f64).sum();
        ((generators + 16.0) * generators / 2.0 + multiples) * block.rules.len() as f64 / 15.0
    }

    /// The first set is chosen together with the second. Trading between them mostly ends early.
    pub fn work_of_first(block: &Block) -> f64 {
        // Multiples of a row take a division for each entry.
        let slowdown = if block.rules.iter().all(|rule| rule.period == 2) { 1.0 } else { 4.0 };
        slowdown * Self::work(block) * (2 + max_trades(block) / 2) as f64
    }

    pub fn next(&mut self, block: &Block, budget: &Budget) -> Result<Option<Basis>, Stop> {
        let _memory = budget.reserve(32 * block.rules.len() * block.group.generators.len())?;
        let basis = match (self.waiting.take(), &self.unused) {
            (Some(second), _) => second,
            (None, Some(unused)) => Basis::new(block, unused, budget)?,
            (None, None) => {
                let (first, second) = first_two(block, budget)?;
                self.waiting = Some(second);
                first
            }
        };
        let unused = self.unused.take().unwrap_or_else(|| (0..block.rules.len()).collect());
        let is_useful = basis.size > 0 && basis.free_patterns() <= MAX_FREE_PATTERNS;
        self.unused = Some(if is_useful { basis.remove_from(unused) } else { Vec::new() });
        Ok(is_useful.then_some(basis))
    }
}

/// Trading should take far less than the search that it speeds up.
fn max_trades(block: &Block) -> usize {
    let affordable = block.group.size().sqrt().min(1e7) / (15.0 * Partition::work(block));
    (affordable as usize).min(32)
}

/// Each free pattern multiplies a set's work, so the first two sets trade switches to have few. The
/// first takes in those that the second can't use, which releases others that the second may.
fn first_two(block: &Block, budget: &Budget) -> Result<(Basis, Basis), Stop> {
    let mut random = rand_pcg::Pcg32::seed_from_u64(0);
    let pair = |order: Vec<usize>| {
        let first = Basis::new(block, &order, budget)?;
        let mut rest = first.remove_from(order);
        rest.reverse();
        Basis::new(block, &rest, budget).map(|second| (first, second))
    };
    let handicap = |pair: &(Basis, Basis)| (pair.0.free_patterns(), pair.1.free_patterns());
    let mut all: Vec<usize> = (0..block.rules.len()).collect();
    all.shuffle(&mut random);
    let mut best = pair(all.clone())?;
    for _ in 0..max_trades(block) {
        let mut spare = best.1.remove_from(best.0.remove_from(all.clone()));
        if handicap(&best) == (1.0, 1.0) || spare.is_empty() {
            break;
        }
        let mut own = best.0.columns();
        own.shuffle(&mut random);
        spare.shuffle(&mut random);
        let traded = pair([spare, own, best.1.columns()].concat())?;
        if handicap(&traded) <= handicap(&best) {
            best = traded;
        }
    }
    Ok(best)
}
