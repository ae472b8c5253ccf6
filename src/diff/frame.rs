//! Matches the clocks of two puzzles, and their positions. The new puzzle's numbers then serve for both.

use super::change::{Change, ChangeKind, Detail};
use super::pairing::{NEW, OLD, Pairing, SIDES};
use crate::model::{Clocks, Overflow, Puzzle, State};
use crate::tuning::MAX_DETAILED_CHANGES;

/// How the faces of a clock in one file relate to those in the other.
#[derive(Clone, Copy, PartialEq)]
enum Faces {
    /// The same in the same order, though one list may go on further.
    InPlace,
    /// The same circle, begun at another face.
    Rotated,
    /// One list has all faces of the other, in other places. Positions are matched by their faces.
    Moved,
    /// Positions are matched by their numbers.
    Renamed,
}

pub(super) struct Frame<'a> {
    pub puzzles: [&'a Puzzle; 2],
    pub pairs: Pairing,
    /// Whether some clock differs, so that the puzzles do whatever else is found.
    pub has_changes: bool,
    /// By new clock.
    faces: Vec<Faces>,
}

impl<'a> Frame<'a> {
    /// With the clocks that differ.
    pub fn new(puzzles: [&'a Puzzle; 2]) -> (Self, Vec<Change>) {
        let clocks = puzzles.map(|puzzle| &*puzzle.clocks);
        let pairs = pair(clocks);
        let mut faces = vec![Faces::InPlace; clocks[NEW].count()];
        let shares_lists = clocks.iter().all(|clocks| clocks.faces.len() <= 1);
        let mut latest = None;
        for pair in pairs.pairs() {
            let moduli = SIDES.map(|side| clocks[side].moduli[pair[side]]);
            faces[pair[NEW]] = match latest {
                Some((known, faces)) if shares_lists && known == moduli => faces,
                _ => relate(clocks, pair),
            };
            latest = Some((moduli, faces[pair[NEW]]));
        }
        let frame = Frame { puzzles, pairs, has_changes: false, faces };
        let changes = frame.changes();
        (Frame { has_changes: !changes.is_empty(), ..frame }, changes)
    }

    pub fn clocks(&self, side: usize) -> &'a Clocks {
        &self.puzzles[side].clocks
    }

    /// A clock's number for both puzzles. Those that were removed come after the new ones.
    pub fn clock(&self, side: usize, clock: usize) -> usize {
        match side {
            OLD => self.pairs.partner(OLD, clock).unwrap_or(self.faces.len() + clock),
            _ => clock,
        }
    }

    /// Whether the positions of a clock have other numbers on this side than for both.
    pub fn renumbers(&self, side: usize, clock: usize) -> bool {
        side == OLD && matches!(self.faces.get(self.clock(OLD, clock)), Some(Faces::Rotated | Faces::Moved))
    }

    /// A position's number for both puzzles. Those that were removed come after the new ones.
    pub fn position(&self, side: usize, clock: usize, position: u32) -> u32 {
        if !self.renumbers(side, clock) {
            return position;
        }
        let (clocks, new) = (self.clocks(NEW), self.clock(OLD, clock));
        position_of(clocks, new, &self.clocks(OLD).face(clock, position)).unwrap_or(clocks.moduli[new] + position)
    }

    /// The old clock and position for new ones. The clock must turn alike.
    pub fn in_old(&self, clock: usize, position: u32) -> Option<(usize, u32)> {
        let old = self.pairs.partner(NEW, clock)?;
        if !self.renumbers(OLD, old) {
            return Some((old, position));
        }
        Some((old, position_of(self.clocks(OLD), old, &self.clocks(NEW).face(clock, position))?))
    }

    /// Whether both puzzles have this clock, and a step does the same to it in each.
    pub fn turns_alike(&self, clock: usize) -> bool {
        let Some(old) = self.faces.get(clock).and_then(|_| self.pairs.partner(NEW, clock)) else { return false };
        let [before, after] = self.puzzles;
        before.moduli()[old] == after.moduli()[clock]
            && before.overflow_of(old) == after.overflow_of(clock)
            && !self.has_other_order([old, clock])
    }

    fn has_other_order(&self, pair: [usize; 2]) -> bool {
        match self.faces[pair[NEW]] {
            Faces::InPlace | Faces::Renamed => false,
            Faces::Rotated => SIDES.iter().any(|&side| self.puzzles[side].overflow_of(pair[side]) != Overflow::Wrap),
            Faces::Moved => true,
        }
    }

    /// The positions of the clocks that both puzzles have.
    pub fn state(&self, side: usize, state: &State) -> Vec<u32> {
        self.pairs.pairs().map(|pair| self.position(side, pair[side], state.positions()[pair[side]])).collect()
    }

    fn changes(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        let clocks = SIDES.map(|side| self.clocks(side));
        let are_named = clocks.iter().all(|clocks| !clocks.names.is_empty());
        let has_faces = clocks.iter().any(|clocks| !clocks.faces.is_empty());
        for pair @ [old, new] in self.pairs.pairs() {
            let is_renamed = are_named && clocks[OLD].names[old] != clocks[NEW].names[new];
            let has_other_faces = self.faces[new] == Faces::Renamed || self.has_other_order(pair);
            if self.turns_alike(new) && !has_other_faces && !is_renamed {
                continue;
            }
            let mut details = Vec::new();
            if changes.len() < MAX_DETAILED_CHANGES {
                let moduli = SIDES.map(|side| clocks[side].moduli[pair[side]]);
                details.extend(Detail::of("modulus", moduli, |modulus| modulus.to_string()));
                if has_other_faces || (has_faces && moduli[OLD] != moduli[NEW]) {
                    details.push(Detail::new("faces", faces_in_words(clocks, pair)));
                }
                let overflows = SIDES.map(|side| self.puzzles[side].overflow_of(pair[side]).keyword());
                details.extend(Detail::of("overflow", overflows, String::from));
            }
            let kind =
                if is_renamed { ChangeKind::RenamedFrom(clocks[OLD].name(old).into()) } else { ChangeKind::Changed };
            changes.push(Change::new(clocks[NEW].name(new), kind, details));
        }
        for (side, clock, kind) in self.pairs.unpaired() {
            let modulus = || Detail::lone("modulus", clocks[side].moduli[clock].to_string(), &kind);
            let details = Vec::from_iter((changes.len() < MAX_DETAILED_CHANGES).then(modulus));
            changes.push(Change::new(clocks[side].name(clock), kind, details));
        }
        changes
    }
}

/// By name. Clocks without one go by their cell or their place in the list, whatever `first_id` is.
fn pair(clocks: [&Clocks; 2]) -> Pairing {
    let mut pairs = Pairing::new(clocks.map(Clocks::count));
    let named = clocks.iter().filter(|clocks| !clocks.names.is_empty()).count();
    if named == 0 && clocks.iter().all(|clocks| clocks.board.as_ref().is_some_and(|board| board.is_grid)) {
        pairs.join_in_place(|clock| clocks[OLD].cell(clock) == clocks[NEW].cell(clock));
        pairs.join_by(|side, clock| Some(clocks[side].cell(clock)));
        return pairs;
    }
    if named > 0 {
        pairs.join_by(|side, clock| Some(clocks[side].name(clock)));
    }
    // A new name in the place of an old one is taken for the same clock, or all its switches would seem changed.
    pairs.join_in_place(|clock| named < 2 || clocks[OLD].moduli[clock] == clocks[NEW].moduli[clock]);
    pairs
}

/// The position that has exactly this face.
fn position_of(clocks: &Clocks, clock: usize, face: &str) -> Option<u32> {
    let position = match clocks.faces_of(clock) {
        Some(faces) => faces.position(face)?,
        None => face.parse().ok()?,
    };
    (position < clocks.moduli[clock] && clocks.face(clock, position) == face).then_some(position)
}

fn relate(clocks: [&Clocks; 2], pair: [usize; 2]) -> Faces {
    if clocks.iter().all(|clocks| clocks.faces.is_empty()) {
        return Faces::InPlace;
    }
    let moduli = SIDES.map(|side| clocks[side].moduli[pair[side]]);
    let (short, long) = if moduli[OLD] <= moduli[NEW] { (OLD, NEW) } else { (NEW, OLD) };
    let place = |position| position_of(clocks[long], pair[long], &clocks[short].face(pair[short], position));
    let Some(places) = (0..moduli[short]).map(place).collect::<Option<Vec<u32>>>() else { return Faces::Renamed };
    if places.iter().copied().eq(0..moduli[short]) {
        Faces::InPlace
    } else if moduli[OLD] == moduli[NEW] && places.windows(2).all(|next| (next[0] + 1) % moduli[OLD] == next[1]) {
        Faces::Rotated
    } else {
        Faces::Moved
    }
}

/// Long lists begin where they differ.
fn faces_in_words(clocks: [&Clocks; 2], pair: [usize; 2]) -> [String; 2] {
    const MAX_FACES: u32 = 12;
    let moduli = SIDES.map(|side| clocks[side].moduli[pair[side]]);
    let face = |side: usize, position: u32| clocks[side].face(pair[side], position).into_owned();
    let shorter = moduli[OLD].min(moduli[NEW]);
    let agreeing = (0..shorter - 1).take_while(|&position| face(OLD, position) == face(NEW, position)).count() as u32;
    let first = if agreeing < MAX_FACES - 1 { 0 } else { agreeing };
    SIDES.map(|side| {
        let end = moduli[side].min(first + MAX_FACES);
        let faces = Vec::from_iter((first..end).map(|position| face(side, position))).join(" ");
        format!("{}{faces}{}", if first > 0 { "… " } else { "" }, if end < moduli[side] { " …" } else { "" })
    })
}
