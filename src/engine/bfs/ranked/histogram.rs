//! How many starts each least cost has, without a list of them.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::ranker::recognise;
use super::space::Space;
use super::table::{Purpose, Table};
use crate::budget::{Budget, Stop};
use crate::engine::bfs::histogram::Histogram;
use crate::model::State;
use crate::problem::Problem;
use crate::problem::tiles::{Tile, Tiles};

/// The most states that a target may stand for.
const MAX_GOALS: usize = 1 << 16;
/// Goals with different tiles each need a table. There may be so many.
const MAX_TABLES: usize = 64;

impl Histogram {
    /// `None` unless presses move tiles that can be ranked, in about `max_states` ways at most.
    pub fn of_tiles(problem: &Problem, max_states: u64, budget: &Budget) -> Result<Option<Self>, Stop> {
        let problem = match problem {
            Problem::Stateful(problem) => problem,
            Problem::Commuting(_) | Problem::Choice(_) | Problem::Additive(_) => return Ok(None),
        };
        let Some(tiles) = recognise(problem) else { return Ok(None) };
        let Some(goal_lists) = goals_by_stock(&tiles) else { return Ok(None) };
        let mut meter = budget.meter();
        let unit = tiles.moves.iter().fold(0, |unit: u64, step| unit.gcd(&step.cost)).max(1);
        let mut tables = Vec::new();
        for goals in goal_lists {
            let max_states = max_states.min(budget.memory_left().saturating_mul(4));
            let Some(space) = Space::new(&tiles, &goals, unit, max_states, budget)? else { return Ok(None) };
            let mut table = Table::new(space, Purpose::Counting, budget)?;
            while table.floor().is_some() {
                meter.tick(table.advance(budget)? as usize)?;
            }
            tables.push(table);
        }

        let mut levels: BTreeMap<u64, u64> = BTreeMap::new();
        let mut hardest = None;
        for table in &tables {
            for (cost, &count) in table.counts().iter().enumerate().filter(|&(_, &count)| count > 0) {
                let cost = (cost as u64).saturating_mul(unit);
                if levels.last_key_value().is_none_or(|(&highest, _)| cost > highest) {
                    hardest = Some(table);
                }
                *levels.entry(cost).or_default() += count;
            }
        }
        let Some(hardest) = hardest.map(|table| State::new(table.space.positions(table.hardest))) else {
            return Ok(None);
        };
        let unsolvable = first_unsolvable(&tables, &problem.moduli, budget)?;
        Ok(Some(Histogram { levels: levels.into_iter().collect(), hidden_clocks: Vec::new(), hardest, unsolvable }))
    }
}

/// All goals, in one list for each stock of tiles. `None` if they are too many.
fn goals_by_stock(tiles: &Tiles) -> Option<Vec<Vec<Vec<Tile>>>> {
    let mut lists: BTreeMap<_, Vec<Vec<Tile>>> = BTreeMap::new();
    let mut room = MAX_GOALS;
    for target in tiles.targets.as_ref()? {
        let mut choices = Vec::new();
        for (place, wanted) in tiles.places.iter().zip(target) {
            let orbit = &tiles.orbits[place.orbit];
            let faces = wanted.face.map_or(0..orbit.faces, |face| face..face + 1);
            choices.push((faces, wanted.twist.map_or(0..orbit.twists, |twist| twist..twist + 1)));
        }
        let sizes = choices.iter().flat_map(|(faces, twists)| [faces.len(), twists.len()]);
        let count = sizes.fold(1, usize::saturating_mul);
        room = room.checked_sub(count)?;
        for mut number in 0..count {
            let mut pick = |values: &std::ops::Range<u32>| {
                let value = values.start + (number % values.len()) as u32;
                number /= values.len();
                value
            };
            let goal: Vec<Tile> =
                choices.iter().map(|(faces, twists)| Tile { face: pick(faces), twist: pick(twists) }).collect();
            lists.entry(tiles.stock(&goal)).or_default().push(goal);
            if lists.len() > MAX_TABLES {
                return None;
            }
        }
    }
    Some(lists.into_values().collect())
}

/// In counting order, with the first clock changing fastest.
fn first_unsolvable(tables: &[Table], moduli: &[u32], budget: &Budget) -> Result<Option<State>, Stop> {
    let mut meter = budget.meter();
    let mut positions = vec![0; moduli.len()];
    while tables.iter().any(|table| table.space.rank(&positions).is_some_and(|rank| table.knows(rank))) {
        meter.tick(tables.len() * moduli.len())?;
        let Some(clock) = (0..moduli.len()).find(|&clock| positions[clock] + 1 < moduli[clock]) else {
            return Ok(None);
        };
        positions[..clock].fill(0);
        positions[clock] += 1;
    }
    Ok(Some(State::new(positions)))
}
