//! Exhaustive search under a rising bound on the cost: over press counts where presses commute, and
//! over sequences where they don't.

mod counts;
mod sequences;

use super::Report;
use crate::budget::{Budget, Stop};
use crate::problem::Problem;
use counts::CountSearch;
use sequences::{Counting, SequenceSearch};

pub(crate) struct Exhaustive(SearchOver);

enum SearchOver {
    Counts(CountSearch),
    Sequences(Box<SequenceSearch>),
}

impl Exhaustive {
    /// It takes every kind of problem.
    pub fn new(problem: &Problem, budget: &Budget) -> Result<Self, Stop> {
        let sequences = |problem, counts| SequenceSearch::new(problem, counts, budget).map(Box::new);
        Ok(Exhaustive(match problem {
            Problem::Commuting(problem) => SearchOver::Counts(CountSearch::new(problem, budget)?),
            Problem::Choice(problem) => SearchOver::Sequences(sequences(problem, Counting::Reduced)?),
            Problem::Additive(problem) | Problem::Stateful(problem) => {
                SearchOver::Sequences(sequences(problem, Counting::AsPressed)?)
            }
        }))
    }

    /// An upper bound on the work for one start, where the search is over counts.
    pub fn max_work(&self) -> Option<f64> {
        match &self.0 {
            SearchOver::Counts(search) => Some(search.max_work()),
            SearchOver::Sequences(_) => None,
        }
    }

    /// Only the search over sequences heeds `listed`. After [`Stop::Work`] it resumes if it is given
    /// the same start.
    pub fn solve(&self, start: &[u32], listed: Option<usize>, budget: &Budget) -> Report {
        match &self.0 {
            SearchOver::Counts(search) => (search.solve(start, budget), Vec::new()),
            SearchOver::Sequences(search) => search.solve(start, listed, budget),
        }
    }
}
