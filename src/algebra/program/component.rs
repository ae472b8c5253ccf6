//! One connected program, searched in its own variables and over a lattice basis by turns.

use super::lattice::{self, Lattice, Rewritten};
use super::model::{Estimate, Point, Program};
use super::tree::Tree;
use crate::budget::{Budget, Stop};
use crate::tuning::{LEADING_TREE_HEAD_START, LEADING_TREE_SHARES};

/// With up to so many more variables than equations, the lattice has few dimensions, and leads.
const FEW_DIMENSIONS: usize = 4;

pub(super) struct Component {
    program: Program,
    plain: Tree,
    over_lattice: OverLattice,
    lattice_leads: bool,
    pub best: Option<Point>,
    /// No point costs less.
    pub lower_bound: i128,
}

enum OverLattice {
    /// With about the work of making it.
    Unmade(u64),
    Made(Lattice, Box<Tree>),
    Unavailable,
}

impl Component {
    pub fn new(program: Program, budget: &Budget) -> Self {
        let plain = Tree::new(program.clone(), budget);
        let equation_count = program.rows.iter().filter(|row| row.is_equation()).count();
        Component {
            over_lattice: lattice::foreseen_work(&program).map_or(OverLattice::Unavailable, OverLattice::Unmade),
            lattice_leads: program.costs.len() <= equation_count + FEW_DIMENSIONS,
            best: None,
            lower_bound: plain.lower_bound(),
            plain,
            program,
        }
    }

    pub fn estimates(&self) -> Option<Vec<Estimate>> {
        let from_best = || Some(self.best.as_ref()?.values.iter().map(|&value| Estimate::certain(value)).collect());
        self.plain.estimates().filter(|_| !self.is_solved()).or_else(from_best)
    }

    pub fn is_solved(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.cost <= self.lower_bound)
    }

    /// About the work of the next step, where that may be much.
    pub fn next_work(&self) -> u64 {
        match &self.over_lattice {
            _ if !self.is_turn_of_lattice() => self.plain.first_work(),
            OverLattice::Unmade(work) => *work,
            OverLattice::Made(_, tree) => tree.first_work(),
            OverLattice::Unavailable => 0,
        }
    }

    fn is_turn_of_lattice(&self) -> bool {
        let spent = match &self.over_lattice {
            OverLattice::Unmade(work) => *work,
            OverLattice::Made(_, tree) => tree.spent,
            OverLattice::Unavailable => return false,
        };
        if self.lattice_leads {
            spent <= LEADING_TREE_SHARES * (self.plain.spent + LEADING_TREE_HEAD_START)
        } else {
            self.plain.spent > LEADING_TREE_SHARES * (spent + LEADING_TREE_HEAD_START)
        }
    }

    /// Takes one step in the search for points below `ceiling`, and returns its work. Once there is
    /// none, the lower bound is at least `ceiling`. That must never rise, since the trees prune by it.
    pub fn step(&mut self, ceiling: i128, budget: &Budget) -> Result<u64, Stop> {
        let wanted = self.best.as_ref().map_or(ceiling, |best| best.cost.min(ceiling));
        let is_turn_of_lattice = self.is_turn_of_lattice();
        let (lattice, tree) = match &mut self.over_lattice {
            OverLattice::Unmade(_) if is_turn_of_lattice => return Ok(self.make_lattice(wanted, budget)),
            OverLattice::Made(lattice, tree) if is_turn_of_lattice => (Some(&*lattice), &mut **tree),
            _ => (None, &mut self.plain),
        };
        let before = tree.spent;
        tree.ceiling = tree.ceiling.min(wanted);
        tree.step(budget)?;
        let work = tree.spent - before;
        let found = tree.found.take();
        let wanted = found.as_ref().map_or(wanted, |point| point.cost);
        // A tree's own ceiling may be lower than what is wanted, where it knows that no point is that expensive.
        let is_exhausted = tree.lower_bound() == tree.ceiling;
        self.lower_bound = self.lower_bound.max(if is_exhausted { wanted } else { tree.lower_bound() });
        let point = match lattice {
            Some(lattice) => found.and_then(|multiples| lattice.point(&self.program, &multiples.values)),
            None => found,
        };
        // A tree finds only points below what is wanted, so this one is the best.
        if point.is_some() {
            self.best = point;
        }
        Ok(work)
    }

    fn make_lattice(&mut self, wanted: i128, budget: &Budget) -> u64 {
        let mut work = 0;
        self.over_lattice = match lattice::rewrite(&self.program, &mut work) {
            Some(Rewritten::Program(lattice, program)) => {
                OverLattice::Made(lattice, Box::new(Tree::new(program, budget)))
            }
            Some(Rewritten::Infeasible) => {
                self.lower_bound = self.lower_bound.max(wanted);
                OverLattice::Unavailable
            }
            None => OverLattice::Unavailable,
        };
        work
    }
}
