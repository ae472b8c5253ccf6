//! The quiet patterns of a wiring, split into blocks of switches that no pattern joins.

use petgraph::unionfind::UnionFind;

use super::equations::Equations;
use super::piece::Piece;
use crate::algebra::Subgroup;
use crate::budget::{Budget, Reservation, Stop};
use crate::model::Rule;
use crate::problem::Commuting;
use crate::wiring::group_by_root;

/// Every quiet pattern is a sum of one from each block, so blocks can be minimised apart.
pub(crate) struct Quiet {
    /// Smallest first, so that a limit cuts short only the hard ones.
    pub blocks: Vec<Block>,
    pub memory: Reservation,
}

pub(crate) struct Block {
    /// Rising.
    pub switches: Vec<u32>,
    pub rules: Vec<Rule>,
    /// The quiet patterns, as residues of these switches.
    pub group: Subgroup,
}

impl Quiet {
    /// About the nanoseconds that [`Quiet::new`] takes, if each piece's patterns form one block.
    pub fn work(equations: &Equations) -> f64 {
        let work_of = |piece: &Piece| {
            let patterns = piece.factored.kernel_size() as f64;
            let finding = 4.0 * piece.factored.size() as f64;
            let reducing = (10.0 + patterns / 4.0) * piece.switches.len() as f64;
            patterns * (finding + reducing)
        };
        equations.pieces.iter().map(work_of).sum()
    }

    pub fn new(problem: &Commuting, equations: &Equations, budget: &Budget) -> Result<Self, Stop> {
        let rules = problem.rules();
        let mut pattern_memory = budget.empty_reservation();
        let mut patterns: Vec<Vec<(usize, u64)>> = Vec::new();
        for piece in &equations.pieces {
            for values in piece.factored.kernel() {
                budget.spend(piece.factored.size() as u64)?;
                let mut pattern: Vec<_> = equations.lift(piece, &values).filter(|&(_, count)| count != 0).collect();
                pattern.shrink_to_fit();
                pattern_memory.grow(size_of_val(&pattern[..]))?;
                patterns.extend((!pattern.is_empty()).then_some(pattern));
            }
        }
        // A switch may bring the fixed clocks full circle before the free ones.
        let early =
            equations.periods.iter().copied().enumerate().filter(|&(switch, period)| period < rules[switch].period);
        patterns.extend(early.map(|press| vec![press]));
        if patterns.is_empty() {
            return Ok(Quiet { blocks: Vec::new(), memory: pattern_memory });
        }

        let mut sets = UnionFind::new(rules.len());
        let mut is_pressed = vec![false; rules.len()];
        for pattern in &patterns {
            for &(switch, _) in pattern {
                sets.union(pattern[0].0 as u32, switch as u32);
                is_pressed[switch] = true;
            }
        }
        let (members, labels) = group_by_root(sets, |switch| is_pressed[switch]);
        patterns.sort_by_key(|pattern| labels[pattern[0].0]);
        let (mut blocks, mut memory, mut meter) = (Vec::new(), budget.empty_reservation(), budget.meter());
        let mut column_of = vec![0; rules.len()];
        for (label, patterns) in patterns.chunk_by(|a, b| labels[a[0].0] == labels[b[0].0]).enumerate() {
            let switches = members.get(label).to_vec();
            memory.grow(512 + 8 * switches.len() * (patterns.len() + 8))?;
            switches.iter().enumerate().for_each(|(column, &switch)| column_of[switch as usize] = column);
            let dense = |pattern: &Vec<(usize, u64)>| {
                let mut row = vec![0; switches.len()];
                pattern.iter().for_each(|&(switch, count)| row[column_of[switch]] = count);
                meter.tick(row.len() / 8).map(|()| row)
            };
            let rows = patterns.iter().map(dense).collect::<Result<_, _>>()?;
            let rules: Vec<Rule> = switches.iter().map(|&switch| rules[switch as usize]).collect();
            let periods = rules.iter().map(|rule| rule.period).collect();
            let group = Subgroup::new(periods, rows, 0..switches.len(), &mut meter)?;
            blocks.push(Block { switches, rules, group });
        }
        blocks.sort_by(|a, b| a.group.size().total_cmp(&b.group.size()));
        Ok(Quiet { blocks, memory })
    }
}

impl Block {
    /// The cost of residues, or `None` if they break a cap.
    pub fn price(&self, residues: &[u64]) -> Option<u64> {
        self.rules.iter().zip(residues).map(|(rule, &residue)| rule.price(residue)).sum()
    }

    /// Lists of the columns that agree in every quiet pattern and have the same rule.
    pub fn classes(&self) -> Vec<Vec<usize>> {
        let mut index_of = rustc_hash::FxHashMap::default();
        let mut classes: Vec<Vec<usize>> = Vec::new();
        for (column, rule) in self.rules.iter().enumerate() {
            let values: Vec<u64> = self.group.generators.iter().map(|generator| generator.values[column]).collect();
            let index = *index_of.entry((rule, values)).or_insert(classes.len());
            classes.resize(classes.len().max(index + 1), Vec::new());
            classes[index].push(column);
        }
        classes
    }
}
