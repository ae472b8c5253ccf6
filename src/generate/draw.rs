//! Draws levels from a list of all that exist.

use rand::RngExt;
use rustc_hash::{FxHashMap, FxHashSet};

use super::filter::{Rejection, bytes_to_keep};
use super::generator::{Generator, Sink};
use super::levels::RuledOut;
use crate::budget::Stop;
use crate::diagnostic::Error;
use crate::engine::bfs::Census;
use crate::model::{Solution, State, Target};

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
                Some(rejection @ (Rejection::NotUnique | Rejection::Greedy | Rejection::Undecided)) => {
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
        if !self.is_done() && self.filter.has_doubts {
            return Err(Stop::Work.into());
        }
        Ok(ruled_out)
    }

    /// The census and the solver find a cost by different means, so each checks the other.
    fn confirm_and_offer(&mut self, start: &State, cost: u64, sink: &mut Sink) -> Result<Option<Rejection>, Error> {
        let trial = self.solve(start)?;
        check_cost(start, self.target, cost, trial.as_ref().map(|trial| &trial.cheapest))?;
        if trial.is_some_and(|trial| trial.is_unique_enough) {
            self.offer(start, Some(cost), sink)
        } else {
            Ok(Some(Rejection::NotUnique))
        }
    }
}

fn check_cost(start: &State, target: &Target, in_census: u64, solved: Option<&Solution>) -> Result<(), Error> {
    if solved.map(Solution::cost) == Some(in_census) {
        return Ok(());
    }
    Err(Error::Bug(format!(
        "the engines disagree\nstart: {start:?}\ntarget: {target:?}\ncensus: cost {in_census}\nsolver: {solved:?}"
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_census_that_disagrees_with_the_solver_is_a_bug() {
        let solution = Solution::from_counts(3, vec![3]);
        let claim = |cost, solved| check_cost(&State::new([1]), &Target::new([0]), cost, solved);
        assert!(matches!(claim(2, Some(&solution)), Err(Error::Bug(_))));
        assert!(matches!(claim(3, None), Err(Error::Bug(_))));
        assert!(claim(3, Some(&solution)).is_ok());
    }
}
