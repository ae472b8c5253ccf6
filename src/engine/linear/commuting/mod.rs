//! Where clocks wrap, presses commute, so the solutions are those of a linear system: any one of
//! them plus any quiet pattern. Elimination finds one, or proves that there is none. Then methods
//! take turns to find the cheapest: some over the quiet patterns, and some on the wiring itself.

mod descent;
mod listing;

use std::sync::OnceLock;

use super::lookup::Lookup;
use super::methods::{Direct, Minimiser};
use super::portfolio::{keep, take_turns};
use super::system::{Block, Equations, Quiet, wire_count};
use crate::budget::{Budget, Reservation, Stop};
use crate::model::{Outcome, Rule, Solution};
use crate::problem::Commuting;
use crate::sort;
use crate::tuning::{HEAD_START, MIN_HEAD_START_WHEN_LISTING, QUICK_PATTERNS_PER_WIRE};
use descent::{Descent, Halt};

/// A wiring factored once, for every start and every target of one shape.
pub(crate) struct LinearSystem {
    problem: Commuting,
    equations: Equations,
    /// One for each section of the equations.
    sections: Vec<SectionMethods>,
    lookup: OnceLock<Option<Lookup>>,
}

/// What is kept from start to start for some independent parts of the wiring.
struct SectionMethods {
    /// Where quiet patterns are slow to make, the direct methods first get this much work without them.
    head_start: Option<f64>,
    direct: Direct,
    /// Worked out when first needed: an unsolvable start has no use for them.
    blocks: OnceLock<Blocks>,
}

struct Blocks {
    all: Vec<(Minimiser, Direct)>,
    _memory: Reservation,
}

impl LinearSystem {
    pub fn new(problem: &Commuting, budget: &Budget) -> Result<Self, Stop> {
        let equations = budget.measure("elimination", || Equations::new(problem, budget))?;
        let section = |section| {
            let work = Quiet::work(&equations, section);
            let is_slow = work > 0.0 && work > QUICK_PATTERNS_PER_WIRE * wire_count(problem, &section.switches) as f64;
            SectionMethods {
                head_start: is_slow.then_some(HEAD_START * work),
                direct: Direct::default(),
                blocks: OnceLock::new(),
            }
        };
        let sections = equations.sections.iter().map(section).collect();
        Ok(LinearSystem { problem: problem.clone(), equations, sections, lookup: OnceLock::new() })
    }

    /// A quicker way to the cheapest solutions, which only many starts repay.
    pub fn lookup(&self) -> Option<&Lookup> {
        self.lookup.get_or_init(|| Lookup::new(&self.problem, &self.equations)).as_ref()
    }

    /// The cheapest solution. With `listed`, also the first so many of all the cheapest.
    pub fn solve(&self, start: &[u32], listed: Option<usize>, budget: &Budget) -> (Outcome, Vec<Solution>) {
        let residues = match self.equations.solve(start) {
            Ok(residues) => residues,
            Err(certificate) => return (Outcome::Unsolvable(Some(certificate)), Vec::new()),
        };
        let mut descent = Descent::new(self.problem.rules(), residues, listed, budget);
        let ended = if descent.is_free_of_cost() { Ok(()) } else { self.minimise(&mut descent) };
        let best = descent.take_best();
        let all = match (ended, &best) {
            (Ok(()), Some(best)) => descent.list(best).map_err(Halt::Stopped),
            (Ok(()), None) => Err(Halt::Unsolvable),
            (Err(halt), _) => Err(halt),
        };
        match all {
            Ok(all) => (Outcome::exhausted(best), all),
            Err(Halt::Unsolvable) => (Outcome::Unsolvable(None), Vec::new()),
            Err(Halt::Stopped(stop)) => (Outcome::stopped(stop, best, descent.lower_bound()), Vec::new()),
        }
    }

    fn minimise<'a>(&'a self, descent: &mut Descent<'a>) -> Result<(), Halt> {
        let mut blocks = Vec::new();
        for index in 0..self.sections.len() {
            blocks.extend(self.open_blocks(index, descent)?);
        }
        descent.settle_all_but(blocks.iter().map(|(minimiser, _)| &minimiser.block.switches[..]))?;
        // Smallest first, so that a limit cuts short only the hard ones.
        sort::by_key(&mut blocks, |(minimiser, _)| minimiser.block.group.size().to_bits());
        for (minimiser, direct) in blocks {
            let Block { switches, rules, .. } = &minimiser.block;
            descent.minimise(switches, rules, |offset, incumbent| {
                if minimiser.is_trivial() {
                    return minimiser.enumerate(offset, incumbent);
                }
                let mut methods = minimiser.methods(offset);
                methods.extend(direct.methods(&self.problem, switches, offset));
                take_turns(methods, f64::INFINITY, incumbent)
            })?;
        }
        Ok(())
    }

    /// A section's blocks, or none if the direct methods settle it without quiet patterns.
    fn open_blocks<'a>(&'a self, index: usize, descent: &mut Descent<'a>) -> Result<&'a [(Minimiser, Direct)], Halt> {
        let is_worthwhile = |&head_start: &f64| descent.listed.is_none() || head_start > MIN_HEAD_START_WHEN_LISTING;
        if let Some(head_start) = self.sections[index].head_start.filter(is_worthwhile) {
            match self.minimise_directly(index, head_start, descent) {
                Err(Halt::Stopped(Stop::Work | Stop::Memory)) => {}
                ended => return ended.map(|()| &[][..]),
            }
        }
        match self.blocks(index, descent.budget) {
            Err(Stop::Memory) => self.minimise_directly(index, f64::INFINITY, descent).map(|()| &[][..]),
            blocks => Ok(blocks?),
        }
    }

    fn minimise_directly<'a>(&'a self, index: usize, max_round: f64, descent: &mut Descent<'a>) -> Result<(), Halt> {
        let switches = &self.equations.sections[index].switches;
        let rules: Vec<Rule> = switches.iter().map(|&switch| self.problem.rules()[switch as usize]).collect();
        descent.minimise(switches, &rules, |offset, incumbent| {
            take_turns(self.sections[index].direct.methods(&self.problem, switches, offset), max_round, incumbent)
        })
    }

    fn blocks(&self, index: usize, budget: &Budget) -> Result<&[(Minimiser, Direct)], Stop> {
        let make = || {
            let section = &self.equations.sections[index];
            let Quiet { blocks, memory } = Quiet::of_section(&self.equations, section, budget)?;
            let all = blocks.into_iter().map(|block| (Minimiser::new(block), Direct::default())).collect();
            Ok(Blocks { all, _memory: memory })
        };
        Ok(&keep(&self.sections[index].blocks, || budget.measure("quiet-patterns", make))?.all)
    }
}
