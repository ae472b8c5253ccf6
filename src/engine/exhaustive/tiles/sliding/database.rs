//! The least number of moves of some tiles that takes them home, while all others slide for free.

use std::collections::VecDeque;

use crate::budget::{Budget, Stop};
use crate::engine::exhaustive::tiles::board::Board;
use crate::engine::exhaustive::tiles::costs::{Costs, Entry, FAR, table_len};
use crate::engine::exhaustive::tiles::goal::Goal;
use crate::platform::Pages;

pub(super) const MAX_GROUP: usize = 8;
/// A set of places is one word.
pub(super) const MAX_PLACES: usize = 64;
/// The work of one state of the search.
const STATE_WORK: usize = 5;
/// The tiles cut the other places into about so many regions, and each region makes a state.
const REGIONS: u64 = 2;
/// How many states are expanded together, so that the marks of their successors are fetched at once.
const BATCH: usize = 64;

/// About what a database takes.
pub(super) struct Demands {
    pub work: u64,
    /// The bytes of its table, and those that are needed only while it is built.
    pub table: u64,
    pub scratch: u64,
}

impl Demands {
    /// `None` if a table for so many tiles can't be indexed.
    pub fn new(place_count: usize, tile_count: usize) -> Option<Self> {
        let table = table_len(vec![place_count; tile_count])? as u64;
        let placings: u64 = (0..tile_count).map(|placed| (place_count - placed) as u64).product();
        let scratch = table * 2 * place_count.div_ceil(16) as u64 + 12 * placings;
        Some(Demands { work: placings * REGIONS * STATE_WORK as u64, table, scratch })
    }
}

/// Where the tiles are, a byte each, and a set of places for the gap.
#[derive(Clone, Copy)]
struct State {
    places: u64,
    gaps: u64,
}

/// The same with one place for the gap, and with its entry in the table.
#[derive(Clone, Copy, Default)]
struct Arrival {
    places: u64,
    index: u32,
    gap: u8,
}

/// The moves of one weight that add the same to the number of the gap's place. A grid has four such.
struct Direction {
    offset: i32,
    weight: u8,
    /// The places that the gap comes to.
    ends: u64,
}

impl Direction {
    fn all(board: &Board) -> Vec<Direction> {
        let mut directions: Vec<Direction> = Vec::new();
        for step in &board.steps {
            let from = usize::from(step.gap_at.unwrap_or(0));
            let (offset, ends) = (step.apply(from) as i32 - from as i32, 1 << step.apply(from));
            match directions.iter_mut().find(|known| (known.offset, known.weight) == (offset, step.weight)) {
                Some(known) => known.ends |= ends,
                None => directions.push(Direction { offset, weight: step.weight, ends }),
            }
        }
        directions
    }

    /// The places from which the gap comes to one of `gaps`.
    #[inline(always)]
    fn sources(&self, gaps: u64) -> u64 {
        (gaps & self.ends).rotate_right(self.offset as u32)
    }
}

/// Dijkstra's search back from the goal, with a list for each cost.
struct Dijkstra<'a> {
    directions: &'a [Direction],
    /// The value of each tile's digit.
    values: Vec<u32>,
    /// For each entry of the table, the places of the gap that were reached, in `words` of 16 bits.
    reached: &'a mut [u16],
    words: usize,
    entries: &'a mut [Entry],
}

/// The first tile has the lowest digit. The table has the least cost over all places of the gap.
pub(super) fn build(board: &Board, goal: &Goal, gap: usize, tiles: &[usize], budget: &Budget) -> Result<Costs, Stop> {
    let (place_count, words) = (board.sites.len(), board.sites.len().div_ceil(16));
    let len = table_len(vec![place_count; tiles.len()]).ok_or(Stop::Memory)?;
    let reached_bytes = len.checked_mul(2 * words).ok_or(Stop::Memory)?;
    let (_reached_memory, mut list_memory) = (budget.reserve(reached_bytes)?, budget.empty_reservation());
    let (mut costs, mut reached) = (Costs::new(len, budget)?, Pages::new(reached_bytes).ok_or(Stop::Memory)?);
    let directions = &Direction::all(board);
    let values = (0..tiles.len() as u32).map(|slot| (place_count as u32).pow(slot)).collect();
    let mut search = Dijkstra { directions, values, reached: reached.cells_mut(), words, entries: costs.entries_mut() };

    let (mut layer, mut next) = (Vec::new(), Vec::new());
    let mut meter = budget.meter();
    goal.for_each_ending(board, &[tiles, &[gap]].concat(), &mut |homes| {
        let places = homes[..tiles.len()].iter().rfold(0, |places, &home| places << 8 | home as u64);
        let ending = Arrival { places, index: search.index(places), gap: homes[tiles.len()] as u8 };
        search.admit(&mut [ending], 0, &mut layer);
        list_memory.cover(layer.capacity().saturating_mul(size_of::<State>()))?;
        meter.tick(2)
    })?;

    let mut arrivals = vec![Arrival::default(); BATCH * MAX_GROUP + 1];
    // Arrivals by moves of two units and more wait here, as a cheaper way may yet turn up.
    let mut delayed: VecDeque<Vec<Arrival>> = vec![Vec::new(); usize::from(board.max_weight) - 1].into();
    for cost in 1..FAR {
        if let Some(mut due) = delayed.pop_front() {
            search.admit(&mut due, cost, &mut next);
            delayed.push_back(Vec::new());
        }
        for states in layer.chunks(BATCH) {
            let indices: [u32; BATCH] =
                std::array::from_fn(|at| states.get(at).map_or(0, |state| search.index(state.places)));
            for direction in directions {
                let count = search.step_back(states, &indices, direction, &mut arrivals);
                match direction.weight.checked_sub(2) {
                    None => search.admit(&mut arrivals[..count], cost, &mut next),
                    Some(delay) => delayed[usize::from(delay)].extend(&arrivals[..count]),
                }
            }
            let listed = layer.capacity() + next.capacity() + delayed.iter().map(Vec::capacity).sum::<usize>();
            list_memory.cover(listed.saturating_mul(size_of::<State>()))?;
            meter.visit(states.len());
            meter.tick(STATE_WORK * states.len())?;
        }
        std::mem::swap(&mut layer, &mut next);
        next.clear();
        if layer.is_empty() && delayed.iter().all(Vec::is_empty) {
            break;
        }
    }
    Ok(costs)
}

impl Dijkstra<'_> {
    #[inline(always)]
    fn index(&self, places: u64) -> u32 {
        self.values.iter().zip(places.to_le_bytes()).map(|(value, place)| value * u32::from(place)).sum()
    }

    /// Writes the states from which a move of one of the tiles leads to `states`, and returns their number.
    fn step_back(&self, states: &[State], indices: &[u32], direction: &Direction, arrivals: &mut [Arrival]) -> usize {
        let mut count = 0;
        for (slot, &value) in self.values.iter().enumerate() {
            let places_change = (i64::from(direction.offset) << (8 * slot)) as u64;
            let index_change = value.wrapping_mul(direction.offset as u32);
            for (state, index) in states.iter().zip(indices) {
                // Before the move, the gap was where the tile is now.
                let gap = (state.places >> (8 * slot)) as u8;
                let places = state.places.wrapping_add(places_change);
                arrivals[count] = Arrival { places, index: index.wrapping_add(index_change), gap };
                count += (direction.sources(state.gaps) >> gap & 1) as usize;
            }
        }
        count
    }

    #[inline(always)]
    fn is_new(&self, Arrival { index, gap, .. }: Arrival) -> bool {
        self.reached[index as usize * self.words + usize::from(gap / 16)] >> (gap % 16) & 1 == 0
    }

    /// Adds the new arrivals to `layer`, each with all places from which the gap gets to its own for free.
    fn admit(&mut self, arrivals: &mut [Arrival], cost: u8, layer: &mut Vec<State>) {
        // A first pass has no branch, so that its reads are under way at once.
        let mut count = 0;
        for at in 0..arrivals.len() {
            let arrival = arrivals[at];
            arrivals[count] = arrival;
            count += usize::from(self.is_new(arrival));
        }
        for &arrival in &arrivals[..count] {
            if !self.is_new(arrival) {
                continue;
            }
            let Arrival { places, index, gap } = arrival;
            let taken = places.to_le_bytes()[..self.values.len()].iter().fold(0_u64, |taken, place| taken | 1 << place);
            let (mut gaps, mut before) = (1_u64 << gap, 0);
            while gaps != before {
                before = gaps;
                self.directions.iter().for_each(|direction| gaps |= direction.sources(gaps) & !taken);
            }
            let reached = &mut self.reached[index as usize * self.words..][..self.words];
            reached.iter_mut().enumerate().for_each(|(word, bits)| *bits |= (gaps >> (16 * word)) as u16);
            self.entries[index as usize].lower_to(cost);
            layer.push(State { places, gaps });
        }
    }
}
