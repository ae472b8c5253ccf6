//! A problem whose presses move tiles about, recognised by what its rules do.
//!
//! A *place* holds one tile, and a tile has a *face* and a *twist*. A move carries tiles from place
//! to place and adds to their twists, whatever the tiles are. Either all moves are always allowed,
//! or some need the *gap*, a tile with a face of its own, at a certain place.

mod flows;
mod moves;
mod orbits;
mod press;
mod recognise;
mod targets;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Debug)]
pub(crate) struct Tiles {
    /// Every clock belongs to one place. A clock that no move touches is an orbit of its own.
    pub orbits: Vec<Orbit>,
    /// Orbit after orbit, and within each by rising clock.
    pub places: Vec<Place>,
    /// Every single move that changes something, by rising switch. One switch has no move twice.
    pub moves: Vec<TileMove>,
    /// `None` if every move is always allowed.
    pub gap: Option<Gap>,
    /// The target is any of these, each with an entry for every place. `None` if it takes too many.
    pub targets: Option<Vec<Vec<Wanted>>>,
}

/// Places that moves join. A tile never leaves its orbit.
#[derive(Clone, Debug)]
pub(crate) struct Orbit {
    pub places: Range<usize>,
    /// Faces are below this. It is 1 in an orbit of twists alone.
    pub faces: u32,
    /// Twists are added modulo this. It is 1 where tiles have no twist.
    pub twists: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub orbit: usize,
    /// The clock that shows its face, and its twist too unless another clock does.
    pub clock: usize,
    pub twist_clock: Option<usize>,
    /// What each position of `clock` means.
    pub tiles: Vec<Tile>,
    /// The twist that each position of `twist_clock` means.
    pub twists: Vec<u32>,
}

/// Several tiles may have the same face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Tile {
    pub face: u32,
    pub twist: u32,
}

/// The tiles of one face in one orbit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Kind {
    pub orbit: usize,
    pub face: u32,
    pub count: usize,
}

/// What a target asks of one place. `None` is any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Wanted {
    pub face: Option<u32>,
    pub twist: Option<u32>,
}

/// One press in one direction, or one amount of a switch with `turn = "any"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TileMove {
    pub switch: usize,
    /// How often the switch is pressed, negative for backwards.
    pub times: i64,
    pub cost: u64,
    /// It is allowed only while the gap is at this place.
    pub gap_at: Option<usize>,
    /// By rising `to`, and only for the places that change.
    pub shifts: Vec<Shift>,
}

/// The tile at `from` goes to `to`, which may be the same place, and its twist rises by `twist`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shift {
    pub from: usize,
    pub to: usize,
    pub twist: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gap {
    pub orbit: usize,
    pub face: u32,
    /// Whether the moves are also right for a state with no gap or several: each that needs the gap
    /// just swaps it with one tile.
    pub allows_any_number: bool,
}

impl Tiles {
    /// The tile at each place. `None` if the moves don't describe this state, for its number of gaps.
    pub fn arrangement(&self, positions: &[u32]) -> Option<Vec<Tile>> {
        let tiles: Vec<Tile> = self.places.iter().map(|place| place.tile(positions)).collect();
        let is_described = self.gap.is_none_or(|gap| gap.allows_any_number) || self.only_gap(&tiles).is_some();
        is_described.then_some(tiles)
    }

    /// The position of each clock: the inverse of [`Tiles::arrangement`].
    pub fn positions(&self, tiles: &[Tile]) -> Vec<u32> {
        let paired = self.places.iter().filter(|place| place.twist_clock.is_some()).count();
        let mut positions = vec![0; self.places.len() + paired];
        for (place, &tile) in self.places.iter().zip(tiles) {
            let mut shown = tile;
            if let Some(clock) = place.twist_clock {
                positions[clock] = place.twists.iter().position(|&twist| twist == tile.twist).unwrap_or(0) as u32;
                shown.twist = 0;
            }
            positions[place.clock] = place.tiles.iter().position(|&other| other == shown).unwrap_or(0) as u32;
        }
        positions
    }

    /// The place of the gap, if there is exactly one.
    pub fn only_gap(&self, tiles: &[Tile]) -> Option<usize> {
        let gap = self.gap?;
        let mut gaps = self.orbits[gap.orbit].places.clone().filter(|&place| tiles[place].face == gap.face);
        gaps.next().filter(|_| gaps.next().is_none())
    }

    /// The tiles that an arrangement has, by rising orbit and face. No move changes that.
    pub fn stock(&self, arrangement: &[Tile]) -> Vec<Kind> {
        let mut counts = BTreeMap::new();
        for (place, tile) in self.places.iter().zip(arrangement) {
            *counts.entry((place.orbit, tile.face)).or_default() += 1;
        }
        counts.into_iter().map(|((orbit, face), count)| Kind { orbit, face, count }).collect()
    }

    /// The ways to arrange and twist some tiles among their own places, whatever the moves allow.
    pub fn ways(&self, kinds: &[Kind]) -> f64 {
        let mut placed = vec![0.0; self.orbits.len()];
        let mut ways = 1.0;
        for kind in kinds {
            for copy in 1..=kind.count {
                placed[kind.orbit] += 1.0;
                ways *= placed[kind.orbit] / copy as f64 * f64::from(self.orbits[kind.orbit].twists);
            }
        }
        ways
    }

    /// The modulus of the twists at a place.
    pub fn twists_at(&self, place: usize) -> u32 {
        self.orbits[self.places[place].orbit].twists
    }
}

impl Place {
    pub fn tile(&self, positions: &[u32]) -> Tile {
        let tile = self.tiles[positions[self.clock] as usize];
        match self.twist_clock {
            Some(clock) => Tile { twist: self.twists[positions[clock] as usize], ..tile },
            None => tile,
        }
    }
}

impl Wanted {
    pub fn accepts(self, tile: Tile) -> bool {
        self.face.is_none_or(|face| face == tile.face) && self.twist.is_none_or(|twist| twist == tile.twist)
    }
}

impl TileMove {
    /// Where it carries the tile at `place`.
    pub fn destination(&self, place: usize) -> usize {
        self.shifts.iter().find(|shift| shift.from == place).map_or(place, |shift| shift.to)
    }
}
