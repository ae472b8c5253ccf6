//! The quiet patterns of a wiring, split into blocks of switches that no pattern joins.

use petgraph::unionfind::UnionFind;

use super::equations::{Equations, Section};
use super::piece::Piece;
use crate::algebra::Subgroup;
use crate::budget::{Budget, Reservation, Stop};
use crate::model::Rule;
use crate::problem::Commuting;
use crate::sort;
use crate::wiring::group_by_root;

/// Every quiet pattern is a sum of one from each block, so blocks can be minimised apart.
pub(crate) struct Quiet {
    /// Smallest first.
    pub blocks: Vec<Block>,
    pub memory: Reservation,
}

pub(crate) struct Block {
    /// The whole wiring, in which some methods look for structure.
    pub problem: Commuting,
    /// Rising.
    pub switches: Vec<u32>,
    pub rules: Vec<Rule>,
    /// The quiet patterns, as residues of these switches.
    pub group: Subgroup,
}

/// The nonzero counts of a quiet pattern, each after its switch's place in the section.
type SparsePattern = Vec<(usize, u64)>;

impl Quiet {
    /// About the work of [`Quiet::of_section`], if the patterns form one block.
    pub fn work(equations: &Equations, section: &Section) -> f64 {
        let work_of = |piece: &Piece| {
            let patterns = piece.factored.kernel_size() as f64;
            let finding = 4.0 * piece.factored.size() as f64;
            let reducing = (10.0 + patterns / 4.0) * piece.switches.len() as f64;
            patterns * (finding + reducing) / 15.0
        };
        equations.pieces[section.pieces.clone()].iter().map(work_of).sum()
    }

    pub fn new(equations: &Equations, budget: &Budget) -> Result<Self, Stop> {
        Quiet::of_sections(equations, &equations.sections, budget)
    }

    pub fn of_section(equations: &Equations, section: &Section, budget: &Budget) -> Result<Self, Stop> {
        Quiet::of_sections(equations, std::slice::from_ref(section), budget)
    }

    fn of_sections(equations: &Equations, sections: &[Section], budget: &Budget) -> Result<Self, Stop> {
        let mut quiet = Quiet { blocks: Vec::new(), memory: budget.empty_reservation() };
        for section in sections {
            let mut pattern_memory = budget.empty_reservation();
            let patterns = generators(equations, section, &mut pattern_memory, budget)?;
            if !patterns.is_empty() {
                quiet.add_blocks(&equations.problem, &section.switches, patterns, budget)?;
            }
        }
        sort::by(&mut quiet.blocks, |a, b| a.group.size().total_cmp(&b.group.size()));
        Ok(quiet)
    }

    fn add_blocks(
        &mut self,
        problem: &Commuting,
        section: &[u32],
        mut patterns: Vec<SparsePattern>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut sets = UnionFind::new(section.len());
        let mut is_pressed = vec![false; section.len()];
        for pattern in &patterns {
            for &(place, _) in pattern {
                sets.union(pattern[0].0 as u32, place as u32);
                is_pressed[place] = true;
            }
        }
        let (members, labels) = group_by_root(sets, |place| is_pressed[place]);
        let label_of = |pattern: &SparsePattern| labels[pattern[0].0];
        sort::by_key(&mut patterns, label_of);
        let mut meter = budget.meter();
        let mut column_of = vec![0; section.len()];
        for (label, patterns) in patterns.chunk_by(|a, b| label_of(a) == label_of(b)).enumerate() {
            let places = members.get(label);
            self.memory.grow((8 * places.len()).saturating_mul(patterns.len() + 8).saturating_add(512))?;
            for (column, &place) in places.iter().enumerate() {
                column_of[place as usize] = column;
            }
            let dense = |pattern: &SparsePattern| {
                let mut row = vec![0; places.len()];
                pattern.iter().for_each(|&(place, count)| row[column_of[place]] = count);
                meter.tick(row.len() / 8).map(|()| row)
            };
            let rows = patterns.iter().map(dense).collect::<Result<_, _>>()?;
            let switches: Vec<u32> = places.iter().map(|&place| section[place as usize]).collect();
            let rules: Vec<Rule> = switches.iter().map(|&switch| problem.rules()[switch as usize]).collect();
            let periods = rules.iter().map(|rule| rule.period).collect();
            let group = Subgroup::new(periods, rows, 0..switches.len(), &mut meter)?;
            self.blocks.push(Block { problem: problem.clone(), switches, rules, group });
        }
        Ok(())
    }
}

/// Nonzero patterns that generate all of a section's.
fn generators(
    equations: &Equations,
    section: &Section,
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<Vec<SparsePattern>, Stop> {
    let mut patterns = Vec::new();
    for piece in equations.pieces[section.pieces.clone()].iter().filter(|piece| piece.factored.kernel_size() > 0) {
        let place_of = |switch: u32| section.switches.partition_point(|&other| other < switch);
        let places: Vec<usize> = piece.switches.indices().map(place_of).collect();
        for values in piece.factored.kernel() {
            budget.spend(piece.factored.size() as u64)?;
            let counts = equations.lift(piece, &values).map(|(_, count)| count);
            let mut pattern: SparsePattern =
                places.iter().copied().zip(counts).filter(|&(_, count)| count != 0).collect();
            pattern.shrink_to_fit();
            memory.grow(size_of_val(&pattern[..]))?;
            if !pattern.is_empty() {
                patterns.push(pattern);
            }
        }
    }
    // A switch may bring the fixed clocks full circle before the free ones.
    for (place, &switch) in section.switches.iter().enumerate() {
        let period = equations.periods[switch as usize];
        if period < equations.problem.rules()[switch as usize].period {
            patterns.push(vec![(place, period)]);
        }
    }
    Ok(patterns)
}

impl Block {
    /// Lists of the columns that agree in every quiet pattern and have the same rule.
    pub fn classes(&self) -> Vec<Vec<usize>> {
        let mut index_of = rustc_hash::FxHashMap::default();
        let mut classes: Vec<Vec<usize>> = Vec::new();
        for (column, rule) in self.rules.iter().enumerate() {
            let values: Vec<u64> = self.group.generators.iter().map(|generator| generator.values[column]).collect();
            let index = *index_of.entry((rule, values)).or_insert(classes.len());
            if index == classes.len() {
                classes.push(Vec::new());
            }
            classes[index].push(column);
        }
        classes
    }
}
