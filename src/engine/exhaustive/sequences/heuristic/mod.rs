//! An admissible heuristic: lower bounds on the cost that is left, from pattern databases.
//!
//! A database holds the least costs of a smaller game, in which some clocks are forgotten or some
//! faces look alike. Every sequence of the real game is one of that game too, so its costs are lower
//! bounds. Each move is also charged to just one of the databases. Costs counted in that way add up.
//!
//! Culberson and Schaeffer, "Pattern Databases", Computational Intelligence 14(3), 1998. Felner, Korf
//! and Hanan, "Additive Pattern Database Heuristics", Journal of Artificial Intelligence Research 22,
//! 2004.

mod abstraction;
mod database;
mod projections;
mod relabellings;

use super::rules::Rules;
use crate::budget::{Budget, Stop};
use crate::platform::threads;
use crate::problem::Ordered;
use crate::tuning::MAX_CLOCKS_FOR_DATABASES;
use database::PatternDatabase;

/// The default knows nothing.
#[derive(Default)]
pub(super) struct Heuristic {
    databases: Vec<PatternDatabase>,
}

impl Heuristic {
    /// The largest databases for `start` that take about `work` to build, if there are any. It
    /// charges `budget` for them, and fails with [`Stop::Work`] if they turn out to take much more.
    pub fn build(problem: &Ordered, rules: &Rules, start: &[u32], work: u64, budget: &Budget) -> Result<Self, Stop> {
        if start.len() > MAX_CLOCKS_FOR_DATABASES {
            return Ok(Heuristic::default());
        }
        let max_states = work as f64 / database::work_per_state(rules, start) as f64;
        let abstractions = relabellings::choose(problem, start, max_states)
            .unwrap_or_else(|| projections::choose(problem, max_states));
        // Each has an allowance of its own, so threads can't change which of them get done.
        let builds = threads::map(true, abstractions.into_iter(), |abstraction| {
            let own = budget.allowing(2 * work);
            (PatternDatabase::build(abstraction, start, &own), own.spent())
        });
        let (databases, spent): (Vec<_>, Vec<u64>) = builds.into_iter().unzip();
        let databases = databases.into_iter().collect::<Result<_, Stop>>();
        // The databases are worth keeping even if this ends a turn. The search's next round notices.
        budget.absorb(spent.iter().sum());
        budget.check()?;
        Ok(Heuristic { databases: databases? })
    }

    /// No way from `state` to a goal costs less. `None` if there is no way.
    #[inline]
    pub fn estimate(&self, state: &[u64], scratch: &mut Vec<u64>) -> Option<u64> {
        let (mut highest, mut sum) = (0, 0);
        for database in &self.databases {
            let costs = database.costs(state, scratch)?;
            highest = costs.whole.max(highest);
            sum += u64::from(costs.charged);
        }
        Some(sum.max(highest.into()))
    }

    /// The work of one estimate.
    pub fn work(&self) -> usize {
        10 * self.databases.len()
    }
}
