//! The dense rest of a chase: its leftover equations in terms of its symbols.
//!
//! Every pivot's combination of symbols is needed on the way, but only until the last equation that
//! mentions it. So pivots take turns in a few slots, which on a board hold a few rows of cells and
//! stay in the cache. Where many slots are needed, a strip of symbols is done at a time, so that
//! memory stays linear in the size of the system.

use super::chase::Chase;
use super::matrix::Matrix;
use super::row::Cell;
use super::system::{System, Term};
use crate::budget::{Budget, Stop};

/// The most 256-bit vectors in all slots together, unless that leaves a slot fewer than four.
const MAX_VECTORS: usize = 1 << 20;
/// The place of an unknown that no leftover equation depends on.
const NOWHERE: u32 = u32::MAX;

/// Where each unknown's combination is found: symbols are numbered first, and then slots.
struct Places {
    of_unknown: Vec<u32>,
    symbol_count: usize,
    slot_count: usize,
}

impl Places {
    /// Goes backwards through the equations. A pivot takes a slot where it is last mentioned, and
    /// gives it back where it is worked out.
    fn new(system: &System, chase: &Chase) -> Self {
        let symbol_count = chase.symbols.len();
        let mut places = Places { of_unknown: vec![NOWHERE; system.orders.len()], symbol_count, slot_count: 0 };
        for (place, &unknown) in (0..).zip(&chase.symbols) {
            places.of_unknown[unknown as usize] = place;
        }
        let mut vacant = Vec::new();
        for &equation in &chase.leftovers {
            places.give_slots(system.unknowns(equation as usize), &mut vacant);
        }
        for pivot in chase.pivots.iter().rev() {
            let own = places.of_unknown[pivot.unknown as usize];
            if own != NOWHERE {
                places.give_slots(system.unknowns(pivot.equation as usize), &mut vacant);
                vacant.push(own);
            }
        }
        places
    }

    #[inline]
    fn give_slots(&mut self, unknowns: &[u32], vacant: &mut Vec<u32>) {
        for &unknown in unknowns {
            let place = &mut self.of_unknown[unknown as usize];
            if *place == NOWHERE {
                *place = vacant.pop().unwrap_or_else(|| {
                    self.slot_count += 1;
                    (self.symbol_count + self.slot_count - 1) as u32
                });
            }
        }
    }
}

/// The combinations of some of the symbols that are in the slots.
struct Strip<'a, C> {
    system: &'a System,
    places: &'a Places,
    first_symbol: usize,
    slots: Matrix<C>,
}

impl<C: Cell> Strip<'_, C> {
    /// Adds `factor` times `terms` to `row`.
    #[inline]
    fn add_terms(&self, row: &mut [C], terms: impl Iterator<Item = Term>, factor: u32) {
        let ring = self.system.ring;
        for term in terms {
            let factor = if factor == 1 { term.coefficient } else { ring.mul(factor, term.coefficient) };
            let place = self.places.of_unknown[term.unknown as usize] as usize;
            if let Some(slot) = place.checked_sub(self.places.symbol_count) {
                C::add_multiple(ring, row, self.slots.row(slot), factor);
            } else if let Some(column) = place.checked_sub(self.first_symbol)
                && column < row.len() * C::ENTRIES
            {
                let sum = C::get(row, column) + factor;
                C::set(row, column, sum.min(sum.wrapping_sub(ring.modulus)));
            }
        }
    }
}

pub(super) fn dense_rest<C: Cell>(system: &System, chase: &Chase, budget: &Budget) -> Result<Matrix<C>, Stop> {
    let mut rest = Matrix::<C>::zeros(chase.leftovers.len(), chase.symbols.len(), budget)?;
    if chase.leftovers.is_empty() {
        return Ok(rest);
    }
    let places = Places::new(system, chase);
    let vectors = (MAX_VECTORS / places.slot_count.max(1)).max(4);
    let width = (vectors * C::PER_VECTOR).min(rest.width);
    let slots = Matrix::<C>::zeros(places.slot_count, width * C::ENTRIES, budget)?;
    let mut strip = Strip { system, places: &places, first_symbol: 0, slots };
    let mut sum = vec![C::default(); width];
    let mut meter = budget.meter();
    let work_of = |equation: usize| system.unknowns(equation).len() * (1 + width / 256);
    for first_cell in (0..rest.width).step_by(width) {
        strip.first_symbol = first_cell * C::ENTRIES;
        for pivot in &chase.pivots {
            let place = places.of_unknown[pivot.unknown as usize];
            if place == NOWHERE {
                continue;
            }
            let equation = pivot.equation as usize;
            meter.tick(work_of(equation))?;
            sum.fill(C::default());
            let others = system.terms(equation).filter(|term| term.unknown != pivot.unknown);
            strip.add_terms(&mut sum, others, system.ring.neg(pivot.inverse));
            strip.slots.row_mut(place as usize - places.symbol_count).copy_from_slice(&sum);
        }
        let cells = first_cell..(first_cell + width).min(rest.width);
        for (row, &equation) in chase.leftovers.iter().enumerate() {
            let equation = equation as usize;
            meter.tick(work_of(equation))?;
            strip.add_terms(&mut rest.row_mut(row)[cells.clone()], system.terms(equation), system.scale(equation));
        }
    }
    Ok(rest)
}
