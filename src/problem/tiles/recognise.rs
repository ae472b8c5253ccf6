//! From the rules to the tiles.

use super::flows::{ClockMove, Trials, gates};
use super::press::Allowance;
use super::{Gap, Tiles, orbits};
use crate::problem::ordered::{Action, Ordered};
use crate::problem::rules::Condition;

/// Trials of one clock each. Recognition gives up after so many, which take some tens of milliseconds.
const MAX_WORK: u64 = 1 << 24;
const MAX_CLOCKS: usize = 1 << 12;
const MAX_MODULUS: u32 = 1 << 12;

impl Tiles {
    /// `None` if presses do anything else than move and twist tiles, or if no tile changes its place.
    pub fn recognise(problem: &Ordered) -> Option<Tiles> {
        let Ordered { moduli, overflows: _, switches, avoid, finish, failures: _, quotas } = problem;
        let has_cap = |action: &Action| {
            let Action { turn: _, cost: _, max_presses, condition: _, steps: _, parts: _ } = action;
            max_presses.is_some()
        };
        let is_too_large = moduli.len() > MAX_CLOCKS || moduli.iter().any(|&modulus| modulus > MAX_MODULUS);
        let only_adds = switches.iter().all(|action| action.parts.is_empty());
        let is_rationed = !quotas.is_empty() || switches.iter().any(has_cap);
        if is_too_large || only_adds || is_rationed || *avoid != Condition::NEVER {
            return None;
        }

        let mut trials = Trials::new(problem, Allowance(MAX_WORK));
        let (presses, gap) = presses(&mut trials, problem)?;
        if presses.iter().flat_map(|press| &press.flows).all(|flow| flow.from == flow.to) {
            return None;
        }
        let (orbits, places) = orbits::find(moduli, &presses, &mut trials.allowance)?;
        let mut place_of = vec![0; moduli.len()];
        for (index, place) in places.iter().enumerate() {
            std::iter::once(place.clock).chain(place.twist_clock).for_each(|clock| place_of[clock] = index);
        }
        let mut tiles = Tiles { orbits, places, moves: Vec::new(), gap: None, targets: None };
        for of_switch in presses.chunk_by(|a, b| a.switch == b.switch) {
            tiles.add_moves(&switches[of_switch[0].switch], of_switch, &place_of, &mut trials.allowance)?;
        }
        if let Some((position, gated)) = gap {
            tiles.gap = Some(tiles.find_gap(position, &gated, &place_of, &mut trials, problem)?);
        }
        tiles.targets = tiles.targets_of(finish, moduli, &mut trials.allowance);
        Some(tiles)
    }

    /// The cases of the `gated` switches took for granted that at most one gate shows `position`.
    /// That holds if all gates are places of one orbit, in which the position is a face with one tile.
    fn find_gap(
        &self,
        position: u32,
        gated: &[usize],
        place_of: &[usize],
        trials: &mut Trials,
        problem: &Ordered,
    ) -> Option<Gap> {
        let gates: Vec<usize> = gated.iter().flat_map(|&switch| gates(&problem.switches[switch])).collect();
        let first = &self.places[place_of[*gates.first()?]];
        let (orbit, tile) = (first.orbit, *first.tiles.get(position as usize)?);
        let shows_gap = |&clock: &usize| {
            let place = &self.places[place_of[clock]];
            let has_plain_faces = place.tiles.len() == self.orbits[orbit].faces as usize;
            place.orbit == orbit && place.clock == clock && has_plain_faces && place.tiles[position as usize] == tile
        };
        if !gates.iter().all(shows_gap) {
            return None;
        }
        let mut allows_any_number = self.orbits[orbit].twists == 1;
        for step in &self.moves {
            allows_any_number &= step.gap_at.is_none_or(|place| step.destination(place) != place);
        }
        for &switch in gated {
            allows_any_number = allows_any_number && trials.ignores_two_gaps(switch, position) == Some(true);
        }
        Some(Gap { orbit, face: tile.face, allows_any_number })
    }
}

/// The position that is the gap, and the switches that look for it.
type Gated = (u32, Vec<usize>);

/// The single presses of all switches, by rising switch.
fn presses(trials: &mut Trials, problem: &Ordered) -> Option<(Vec<ClockMove>, Option<Gated>)> {
    let mut by_switch = Vec::new();
    let mut gated = Vec::new();
    let mut possible_gaps = Vec::new();
    for switch in 0..problem.switches.len() {
        let free = trials.free_moves(switch);
        if free.is_none() {
            if gated.is_empty() {
                possible_gaps = trials.possible_gaps(switch)?;
            }
            possible_gaps.retain(|&gap| trials.gap_moves(switch, gap).is_some());
            possible_gaps.first()?;
            gated.push(switch);
        }
        by_switch.push(free.unwrap_or_default());
    }
    let gap = possible_gaps.first().copied();
    for &switch in &gated {
        by_switch[switch] = trials.gap_moves(switch, gap?)?;
    }
    Some((by_switch.into_iter().flatten().collect(), gap.map(|gap| (gap, gated))))
}
