//! Whether a rearrangement of the clocks keeps rules that are formulas, which only play can compare.
//!
//! A small puzzle is played in every state. A larger one is played in a fixed sample, which never
//! loses a symmetry, but may pass one that fails only in rare states.

use std::hash::{DefaultHasher, Hash, Hasher};

use rand::{RngExt, SeedableRng};

use crate::budget::{Budget, Stop};
use crate::model::{Move, Puzzle, Quota, State, Target};
use crate::verify::{Replay, is_forbidden};

/// In positions and counts copied, for each rearrangement: some tenths of a second.
const MAX_WORK: usize = 1 << 25;
const MIN_STATES: usize = 8;

/// Whether `image` maps goals to goals, forbidden states to forbidden ones, and each switch to one like it.
pub(super) fn plays_alike(
    puzzle: &Puzzle,
    target: &Target,
    image: &dyn Fn(&State) -> State,
    budget: &Budget,
) -> Result<bool, Stop> {
    let work_per_state = puzzle.rules().len().max(1).saturating_mul(64 + puzzle.clocks.count() + puzzle.rules().len());
    // For each switch, a hash of the images of its presses, and one of its presses in the images.
    let mut hashers: Vec<_> =
        (0..puzzle.rules().len()).map(|switch| [0, 1].map(|_| hash_of_rule(puzzle, switch))).collect();
    for state in states(puzzle.moduli(), MIN_STATES.max(MAX_WORK / work_per_state)) {
        let pair = [state.clone(), image(&state)];
        let [ours, theirs] = pair.each_ref().map(|state| Replay::unchecked(puzzle, state.positions()));
        let [is_avoided, is_image_avoided] = pair.each_ref().map(|state| is_forbidden(puzzle, state.positions()));
        if ours.shows(target) != theirs.shows(target) || is_avoided != is_image_avoided {
            return Ok(false);
        }
        for (switch, [of_images, in_images]) in hashers.iter_mut().enumerate() {
            budget.check()?;
            arrivals(puzzle, &ours, switch, image).hash(of_images);
            arrivals(puzzle, &theirs, switch, &State::clone).hash(in_images);
        }
    }
    let [ours, theirs] = [0, 1].map(|side| {
        let mut hashes: Vec<u64> = hashers.iter().map(|pair| pair[side].finish()).collect();
        hashes.sort_unstable();
        hashes
    });
    Ok(ours == theirs)
}

fn hash_of_rule(puzzle: &Puzzle, switch: usize) -> DefaultHasher {
    let (mut hasher, rule) = (DefaultHasher::new(), &puzzle.rules()[switch]);
    let quota = Quota::index_of(puzzle.quotas(), switch).map(|index| &puzzle.quotas()[index]);
    (rule.turn, rule.cost, rule.cap, quota.map(|quota| (quota.min, quota.max))).hash(&mut hasher);
    hasher
}

/// Where one press leads. A switch that goes both ways is the same as its opposite, so the two are in no order.
fn arrivals(puzzle: &Puzzle, from: &Replay, switch: usize, image: &dyn Fn(&State) -> State) -> [Option<State>; 2] {
    let mut arrivals = [None, None];
    for (arrival, &direction) in arrivals.iter_mut().zip(puzzle.rules()[switch].turn.directions()) {
        let mut replay = from.clone();
        *arrival = replay.try_press(Move::new(switch, direction), 1).ok().map(|()| image(&replay.state()));
    }
    if arrivals[0] > arrivals[1] {
        arrivals.reverse();
    }
    arrivals
}

/// All states, or `count` drawn ones. In most of those one position is common, since rules often ask for that.
fn states(moduli: &[u32], count: usize) -> impl Iterator<Item = State> {
    let all =
        moduli.iter().try_fold(1_usize, |all, &modulus| all.checked_mul(modulus as usize)).filter(|&all| all <= count);
    let mut random = rand_pcg::Pcg64::seed_from_u64(0);
    (0..all.unwrap_or(count)).map(move |mut rank| {
        let (common, share) = (random.random_range(0..moduli[0]), random.random());
        State::new(moduli.iter().map(|&modulus| match all {
            Some(_) => {
                let position = rank % modulus as usize;
                rank /= modulus as usize;
                position as u32
            }
            None if random.random_bool(share) => common % modulus,
            None => random.random_range(0..modulus),
        }))
    })
}
