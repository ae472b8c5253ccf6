//! Bounded exhaustive search: over press counts where clocks wrap, over sequences where they block.

mod counts;
mod fields;
mod plan;
mod sequences;

use super::Report;
use crate::budget::{Budget, Stop};
use crate::model::{Outcome, Puzzle, Target};
use crate::problem::Problem;
use counts::CountSearch;
use sequences::SequenceSearch;

pub(crate) struct Exhaustive(Search);

enum Search {
    Counts(CountSearch, Target),
    Sequences(Puzzle, Target),
}

impl Exhaustive {
    /// It takes every kind of problem.
    pub fn new(problem: &Problem, budget: &Budget) -> Result<Self, Stop> {
        Ok(Exhaustive(match problem {
            Problem::Commuting(commuting) => {
                let (puzzle, target) = commuting.written();
                Search::Counts(CountSearch::new(puzzle, &target, budget)?, target)
            }
            Problem::Choice(ordered) | Problem::Additive(ordered) | Problem::Stateful(ordered) => {
                Search::Sequences(ordered.written.0.clone(), ordered.written.1.clone())
            }
        }))
    }

    /// An upper bound on the work for one start, where the search is over counts.
    pub fn most_work(&self) -> Option<f64> {
        match &self.0 {
            Search::Counts(search, target) => Some(search.most_work(target)),
            Search::Sequences(..) => None,
        }
    }

    /// Only the search over sequences heeds `listed`.
    pub fn solve(&self, start: &[u32], listed: Option<usize>, budget: &Budget) -> Report {
        match &self.0 {
            Search::Counts(search, target) => (search.solve(start, target, budget), Vec::new()),
            Search::Sequences(puzzle, target) => {
                let mut search = SequenceSearch::new(puzzle, start, target, budget);
                let outcome = search.solve(budget);
                match outcome.cost().zip(listed).map(|(least, most)| (least, search.all_cheapest(least, most, budget)))
                {
                    None => (outcome, Vec::new()),
                    Some((_, Ok(all))) => (outcome, all),
                    Some((least, Err(stop))) => (Outcome::stopped(stop, outcome.best().cloned(), least), Vec::new()),
                }
            }
        }
    }
}
