//! Draws levels from a list of all that exist.

use rand::RngExt;

use super::Maker;
use crate::diagnostic::Error;
use crate::engine::bfs::Census;
use crate::problem::Problem;

impl Maker<'_> {
    /// Ends with enough levels, or with every one there is.
    pub(super) fn draw_from_census(&mut self) -> Result<(), Error> {
        let census =
            Census::take(&Problem::new(self.puzzle, self.target), *self.costs.end(), i32::MAX as usize, self.budget)?;
        let moduli = census.hidden_clocks().into_iter().map(|clock| u64::from(self.puzzle.moduli()[clock]));
        let starts_per_node = moduli.fold(1, u64::saturating_mul);
        let nodes_below =
            |cost: u64| census.levels.iter().filter(|level| level.0 < cost).map(|level| level.1).sum::<usize>() as u32;
        let in_range = nodes_below(*self.costs.start())..nodes_below(self.costs.end().saturating_add(1));
        let _memory = self.budget.reserve(4 * in_range.len())?;
        // Nothing is built on a solution here, so it doesn't matter which is found.
        self.solver.set_listed(if self.unique { 2 } else { 0 });
        let mut open: Vec<u32> = in_range.collect();
        let (mut drawn, mut drawn_of_node) = (rustc_hash::FxHashSet::default(), rustc_hash::FxHashMap::default());
        while !self.is_done() && !open.is_empty() {
            let index = self.random.random_range(0..open.len());
            let start = census.start(open[index] as usize, |modulus| self.random.random_range(0..modulus));
            if starts_per_node > 1 && !drawn.insert(start.clone()) {
                continue;
            }
            // The starts behind one node have the same solutions, so one speaks for all.
            let trial = self.solve(&start)?;
            let times_drawn: &mut u64 = drawn_of_node.entry(open[index]).or_default();
            *times_drawn += 1;
            if !trial.fits || *times_drawn == starts_per_node {
                drawn_of_node.remove(&open.swap_remove(index));
            }
            if trial.fits {
                self.take(start, trial.cheapest.map(|solution| solution.cost()))?;
            }
        }
        Ok(())
    }
}
