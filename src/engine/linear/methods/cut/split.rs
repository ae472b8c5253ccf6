//! Finds two sides of a wiring that share few clocks.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::lanes::{LANES, LARGEST_MODULUS, Modulus};
use super::tree::Tree;
use crate::engine::linear::system::Block;

/// Sets of switches are bits of a word.
pub(super) const MAX_SWITCHES: usize = 64;

pub(crate) struct Split {
    pub(super) trees: [Tree; 2],
}

/// A clock that the target fixes.
#[derive(Default)]
struct Clock {
    switches: u64,
    /// Each switch's column in the block, and its step, scaled to the common modulus.
    steps: Vec<(usize, u8)>,
}

impl Split {
    pub(super) fn work(block: &Block) -> f64 {
        1300.0 + 33.0 * block.rules.len() as f64
    }

    pub(super) fn new(block: &Block) -> Option<Self> {
        let (modulus, clocks) = clocks_of(block)?;
        let left = best_left_side(&clocks, modulus)?;
        let right = !left & (u64::MAX >> (MAX_SWITCHES - block.rules.len()));
        let shared: Vec<&Clock> =
            clocks.iter().filter(|clock| clock.switches & left != 0 && clock.switches & right != 0).collect();
        let tree = |side: u64| {
            let private = clocks.iter().filter(|clock| clock.switches & !side == 0);
            let lanes: Vec<&Clock> = shared.iter().copied().chain(private).collect();
            let mut effects = vec![[0; LANES]; block.rules.len()];
            for (lane, clock) in lanes.iter().enumerate() {
                for &(column, step) in &clock.steps {
                    // The two sides' effects on the cut must cancel. With one negated, they must be equal.
                    effects[column][lane] = if side == left { step } else { modulus - step };
                }
            }
            let switches = effects.into_iter().enumerate().filter(|(column, _)| side >> column & 1 == 1);
            Tree::new(Modulus::new(modulus), shared.len(), lanes.len(), switches.collect(), block)
        };
        Some(Split { trees: [tree(left), tree(right)] })
    }
}

/// The common modulus and the clocks that the block turns, unless they can't fit two sides' lanes.
fn clocks_of(block: &Block) -> Option<(u8, Vec<Clock>)> {
    let problem = &block.problem;
    let mut wires = Vec::new();
    let mut modulus = 1;
    for (column, &switch) in block.switches.iter().enumerate() {
        for &wire in problem.wires(switch as usize) {
            let clock = wire.clock as usize;
            if problem.residue(wire) == 0 || problem.leaves_free(clock) {
                continue;
            }
            modulus = u64::from(problem.moduli()[clock]).lcm(&modulus);
            wires.push((column, clock, problem.residue(wire)));
            if modulus > LARGEST_MODULUS || wires.len() > LANES * block.switches.len() {
                return None;
            }
        }
    }
    let mut clocks: BTreeMap<usize, Clock> = BTreeMap::new();
    for (column, clock, step) in wires {
        let scale = modulus as u32 / problem.moduli()[clock];
        let clock = clocks.entry(clock).or_default();
        clock.switches |= 1 << column;
        clock.steps.push((column, (step * scale) as u8));
    }
    (clocks.len() <= 2 * LANES).then(|| (modulus as u8, clocks.into_values().collect()))
}

/// Grows a side from each clock in turn, always taking in the clock that brings the fewest new
/// switches, and keeps the best side that it passes.
fn best_left_side(clocks: &[Clock], modulus: u8) -> Option<u64> {
    let mut best: Option<(f64, u64)> = None;
    for seed in clocks {
        let mut left = seed.switches;
        while let Some(next) =
            clocks.iter().map(|clock| clock.switches & !left).filter(|&new| new != 0).min_by_key(|new| new.count_ones())
        {
            if let Some(work) = work_of(left, clocks, modulus)
                && best.is_none_or(|best| work < best.0)
            {
                best = Some((work, left));
            }
            left |= next;
        }
    }
    best.map(|best| best.1)
}

/// Roughly: every set of the larger side's switches, each reaching up to the square root of the cut.
fn work_of(left: u64, clocks: &[Clock], modulus: u8) -> Option<f64> {
    let on_left = clocks.iter().filter(|clock| clock.switches & left != 0).count();
    let on_right = clocks.iter().filter(|clock| clock.switches & !left != 0).count();
    let shared = on_left + on_right - clocks.len();
    let all = clocks.iter().fold(0, |all, clock| all | clock.switches);
    let larger_side = left.count_ones().max((all & !left).count_ones());
    let is_useful = shared < on_left.min(on_right) && on_left.max(on_right) <= LANES;
    is_useful.then(|| (1_u128 << larger_side) as f64 * (0..shared).map(|_| f64::from(modulus).sqrt()).product::<f64>())
}
