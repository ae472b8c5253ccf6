//! The cheapest values of one group. A value's *level* is its cost above the group's least, in
//! units and rounded down.

use std::cell::Cell;

use super::partition::Group;
use crate::budget::{Budget, Reservation, Stop};
use crate::engine::linear::methods::walsh::{Column, Transform};

/// More would not stay in the cache.
const MAX_SLOTS: u64 = 1 << 22;

pub(super) struct List {
    pub least_cost: u64,
    /// Every value below this level is listed.
    pub complete_levels: usize,
    /// Each value with its level, by rising level.
    values: Vec<(usize, u64)>,
    /// By a value's low bits: no value that has them is on a lower level.
    pub floors: Vec<u8>,
    /// For each level, the share of `floors` that are at it.
    pub floor_shares: Vec<f64>,
    _memory: Reservation,
}

impl List {
    /// How many values are listed after so many `extensions`. Listing pairs of them takes about as
    /// long as a transform once there are the square root of all.
    fn length(group: &Group, extensions: usize) -> u64 {
        let rank = group.basis.rank();
        1 << rank.min(rank / 2 + 3 + 2 * extensions)
    }

    pub fn work(group: &Group, extensions: usize) -> f64 {
        Transform::work(group.switches.len(), group.basis.rank()) + 8.0 * List::length(group, extensions) as f64
    }

    /// `columns` are those of the whole block.
    pub fn new(group: &Group, columns: &[Column], unit: u64, extensions: usize, budget: &Budget) -> Result<Self, Stop> {
        let rank = group.basis.rank();
        let length = List::length(group, extensions);
        let slot_count = (1 << rank).min(length.saturating_mul(32)).min(MAX_SLOTS) as usize;
        let length = usize::try_from(length).map_err(|_| Stop::Memory)?;
        let bytes = length.saturating_mul(size_of::<(u64, u64)>());
        let memory = budget.reserve(bytes.saturating_add(slot_count))?;
        let _scratch_memory = budget.reserve(bytes)?;

        let own = group.switches.iter().map(|&(column, generators)| Column { generators, ..columns[column] });
        let (mut cheapest, ceiling) = cheapest_values(&Transform::new(own, rank), rank, length, budget)?;
        cheapest.sort_unstable();
        let least_cost = cheapest.first().map_or(ceiling, |first| first.0);
        let level_of = |cost: u64| usize::try_from((cost - least_cost) / unit).unwrap_or(usize::MAX);
        let mut values: Vec<(usize, u64)> = cheapest.into_iter().map(|(cost, value)| (level_of(cost), value)).collect();
        values.shrink_to_fit();

        let complete_levels = if ceiling == u64::MAX { usize::MAX } else { level_of(ceiling) };
        let highest_floor = complete_levels.min(u8::MAX.into());
        let mut floors = vec![highest_floor as u8; slot_count];
        let mut floor_shares = vec![0.0; highest_floor + 1];
        for &(level, value) in values.iter().take_while(|listed| listed.0 < highest_floor) {
            // Levels rise, so the first value in a slot is its lowest.
            let floor = &mut floors[value as usize % slot_count];
            if usize::from(*floor) == highest_floor {
                *floor = level as u8;
                floor_shares[level] += 1.0 / slot_count as f64;
            }
        }
        floor_shares[highest_floor] = 1.0 - floor_shares.iter().sum::<f64>();
        Ok(List { least_cost, complete_levels, values, floors, floor_shares, _memory: memory })
    }

    pub fn values_at(&self, level: usize) -> impl ExactSizeIterator<Item = u64> {
        let first = self.values.partition_point(|listed| listed.0 < level);
        let end = self.values.partition_point(|listed| listed.0 <= level);
        self.values[first..end].iter().map(|listed| listed.1)
    }

    pub fn floor(&self, value: u64) -> u8 {
        self.floors[value as usize % self.floors.len()]
    }
}

/// A ceiling that at most `length` values stay below, and all that do, each after its cost.
fn cheapest_values(
    transform: &Transform,
    rank: usize,
    length: usize,
    budget: &Budget,
) -> Result<(Vec<(u64, u64)>, u64), Stop> {
    let ceiling = Cell::new(u64::MAX);
    let trim = |values: &mut Vec<(u64, u64)>| {
        if values.len() > length {
            ceiling.set(values.select_nth_unstable_by_key(length, |listed| listed.0).1.0);
            values.retain(|listed| listed.0 < ceiling.get());
        }
    };
    let mut values = Vec::with_capacity(2 * length);
    let keep = |value, cost| {
        values.push((cost, value));
        if values.len() == 2 * length {
            trim(&mut values);
        }
        Ok(())
    };
    transform.scan(0..Transform::table_count(rank), &mut budget.meter(), || ceiling.get(), keep)?;
    trim(&mut values);
    Ok((values, ceiling.get()))
}
