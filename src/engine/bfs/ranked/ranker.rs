//! Decides when a search should start over on ranks.

use std::sync::Arc;

use super::search::RankedSearch;
use super::space::{self, Space};
use super::table::{Purpose, Table};
use crate::budget::{Budget, Stop};
use crate::problem::Ordered;
use crate::problem::tiles::{Tile, Tiles};
use crate::tuning::BFS_WORK_BEFORE_RANKS;

/// Its name in the statistics.
pub(crate) const METHOD: &str = "ranks";

/// The tiles of a problem, if their moves are right for every state, however many gaps it has.
pub(super) fn recognise(problem: &Ordered) -> Option<Arc<Tiles>> {
    Tiles::recognise(problem).filter(|tiles| tiles.gap.is_none_or(|gap| gap.allows_any_number)).map(Arc::new)
}

/// Ranks are tried once the search has taken a quarter of what they are likely to take, and may take six times as much.
pub(crate) struct Ranker {
    next_try: u64,
    tiles: Option<Arc<Tiles>>,
}

impl Default for Ranker {
    fn default() -> Self {
        Ranker { next_try: BFS_WORK_BEFORE_RANKS, tiles: None }
    }
}

impl Ranker {
    pub fn is_due(&self, work: u64) -> bool {
        work > self.next_try
    }

    /// A search towards `goals`, if the `work` so far has earned it and the memory is there.
    /// It counts costs in `unit`, which divides all prices.
    pub fn begin(
        &mut self,
        problem: &Ordered,
        goals: &mut dyn Iterator<Item = Vec<u32>>,
        unit: u64,
        work: u64,
        budget: &Budget,
    ) -> Result<Option<RankedSearch>, Stop> {
        self.next_try = u64::MAX;
        if self.tiles.is_none() && budget.allows(METHOD) {
            self.tiles = recognise(problem);
        }
        let Some(tiles) = &self.tiles else { return Ok(None) };
        let mut arrangements = goals.filter_map(|goal| tiles.arrangement(&goal)).peekable();
        let Some(first) = arrangements.peek() else { return Ok(None) };
        let due = (space::estimate_work(tiles, first) / 4.0) as u64;
        if work < due {
            self.next_try = due;
            return Ok(None);
        }
        let goals: Vec<Vec<Tile>> = arrangements.collect();
        let allowance = budget.allowing(work.saturating_mul(6));
        let make = || {
            // With prices or one-way moves, labels grow to several bits.
            let space = Space::new(tiles, &goals, unit, budget.memory_left(), &allowance)?;
            space.map(|space| Table::new(space, Purpose::Solving, &allowance)).transpose()
        };
        let table = budget.measure(METHOD, make);
        budget.absorb(allowance.spent());
        match table {
            Err(Stop::Work) => {
                self.next_try = work.saturating_mul(4);
                Ok(None)
            }
            Err(Stop::Memory) => Ok(None),
            Ok(_) | Err(Stop::Time | Stop::Interrupted) => Ok(table?.map(RankedSearch::new)),
        }
    }
}
