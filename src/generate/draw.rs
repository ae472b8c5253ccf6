//! Draws levels from a list of all that exist.

use rand::RngExt;
use rustc_hash::{FxHashMap, FxHashSet};

use super::filter::{Rejection, bytes_to_keep};
use super::generator::{Generator, Sink};
use super::levels::RuledOut;
use crate::diagnostic::Error;
use crate::engine::bfs::Census;
use crate::model::State;

impl Generator<'_> {
    /// Ends with enough levels, or with every one there is.
    pub(super) fn draw(&mut self, census: &Census, sink: &mut Sink) -> Result<RuledOut, Error> {
        let hidden_moduli = census.hidden_clocks().into_iter().map(|clock| u64::from(self.puzzle.moduli()[clock]));
        let starts_per_node = hidden_moduli.fold(1, u64::saturating_mul);

        // Each cost in the census, with the number of nodes that cost no more.
        let mut layers: Vec<(u64, u32)> = Vec::new();
        for &(cost, nodes) in &census.levels {
            layers.push((cost, layers.last().map_or(0, |layer| layer.1) + nodes as u32));
        }
        let nodes_below = |cost: u64| layers.iter().rfind(|layer| layer.0 < cost).map_or(0, |layer| layer.1);
        let cost_of = |node: u32| layers[layers.partition_point(|layer| layer.1 <= node)].0;
        let in_range = nodes_below(*self.quota.costs.start())..nodes_below(self.quota.costs.end().saturating_add(1));
        let mut memory = self.budget.reserve(4 * in_range.len())?;

        let mut open: Vec<u32> = in_range.collect();
        let mut drawn = FxHashSet::default();
        let mut draws_of_node: FxHashMap<u32, u64> = FxHashMap::default();
        let mut ruled_out = RuledOut::default();
        while !self.is_done() && !open.is_empty() {
            let index = self.random.random_range(0..open.len());
            let node = open[index];
            let start = census.start(node as usize, |modulus| self.random.random_range(0..modulus));
            if starts_per_node > 1 {
                if !drawn.insert(start.clone()) {
                    continue;
                }
                memory.grow(bytes_to_keep(&start))?;
            }
            let draws = draws_of_node.entry(node).or_default();
            *draws += 1;
            match self.confirm_and_offer(&start, cost_of(node), sink)? {
                // The starts behind one node play alike, so one speaks for all.
                Some(rejection @ (Rejection::NotUnique | Rejection::Greedy)) => {
                    ruled_out.add(rejection, starts_per_node);
                    *draws = starts_per_node;
                }
                Some(rejection @ (Rejection::Taken | Rejection::Existing | Rejection::Mirror)) => {
                    ruled_out.add(rejection, 1);
                }
                None => {}
            }
            if *draws == starts_per_node {
                draws_of_node.remove(&node);
                open.swap_remove(index);
            }
        }
        Ok(ruled_out)
    }

    /// The census and the solver find a cost by different means, so each checks the other.
    fn confirm_and_offer(&mut self, start: &State, cost: u64, sink: &mut Sink) -> Result<Option<Rejection>, Error> {
        match self.solve(start)? {
            Some(trial) if trial.cheapest.cost() == cost && trial.is_unique_enough => {
                self.offer(start, Some(cost), sink)
            }
            Some(trial) if trial.cheapest.cost() == cost => Ok(Some(Rejection::NotUnique)),
            trial => Err(Error::Bug(format!(
                "the engines disagree\nstart: {start:?}\ntarget: {:?}\ncensus: cost {cost}\nsolver: {:?}",
                self.target,
                trial.map(|trial| trial.cheapest)
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use rand::SeedableRng;
    use rand_pcg::Pcg64;

    use super::super::filter::Filter;
    use super::super::request::LevelRequest;
    use super::*;
    use crate::budget::{Budget, Limits};
    use crate::model::{Puzzle, SwitchBuilder, Target};

    #[test]
    fn a_census_that_disagrees_with_the_solver_is_a_bug() {
        let puzzle = Puzzle::builder([4]).switch(SwitchBuilder::new([0])).build().unwrap();
        let (request, target, limits) = (LevelRequest::new(1), Target::new([0]), Limits::default());
        let budget = Budget::new(&limits);
        let filter = Filter::new(&request, &puzzle, &target, &budget).unwrap();
        let random = &mut Pcg64::seed_from_u64(0);
        let mut generator = Generator::new(&request, &puzzle, &target, &limits, filter, random).unwrap();
        let mut sink = |_: &State, _| Ok(ControlFlow::Break(()));
        let mut claim = |cost| generator.confirm_and_offer(&State::new([1]), cost, &mut sink);
        assert!(matches!(claim(2), Err(Error::Bug(_))));
        assert!(matches!(claim(3), Ok(None)));
    }
}
