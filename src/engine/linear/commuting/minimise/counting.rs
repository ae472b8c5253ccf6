//! A lower bound by counting, which takes a few passes over the wires and no elimination.
//!
//! Why it is right: a clock that is off target needs some least number of moves of the switches
//! that turn it. Let each switch share out its cost among its clocks, and let a clock's weight be
//! no more than any of its switches gives it. Then a move costs at least the weights of the clocks
//! that it turns, so a solution costs at least the sum of each weight times its clock's moves. This
//! is a feasible solution of the dual of the covering program. On a board where a press turns five
//! cells, it comes to at least a fifth of the cells that are wrong.

use crate::model::{Rule, Turn};
use crate::problem::{Aim, Commuting};

/// Each round shares out what the earlier ones left over.
const ROUNDS: usize = 3;
/// For `"same"` every face has to be tried, and this many wires may be looked at for that.
const MOST_WIRES_FOR_FACES: u64 = 1 << 24;

/// No solution of `start` costs less.
pub(crate) fn counting_bound(problem: &Commuting, start: &[u32]) -> u64 {
    let reach = reach(problem);
    let bound_for = |wanted: &dyn Fn(usize) -> Option<u32>| {
        let moves_of = |clock: usize| match wanted(clock) {
            Some(position) => reach[clock].fewest_moves(start[clock], position, problem.moduli()[clock]),
            None => 0,
        };
        let moves: Vec<u32> = (0..start.len()).map(moves_of).collect();
        let farthest_clock =
            moves.iter().zip(&reach).map(|(&moves, reach)| reach.least_cost.saturating_mul(moves.into()));
        farthest_clock.fold(shared_cost(problem, &moves), u64::max)
    };
    let bound = match problem.aim() {
        Aim::Positions(positions) => bound_for(&|clock| positions[clock]),
        Aim::Same => {
            let faces = problem.moduli().first().copied().unwrap_or(0);
            let size = (problem.wire_count() + start.len()) as u64;
            if faces > 2 && u64::from(faces) * size > MOST_WIRES_FOR_FACES {
                return 0;
            }
            (0..faces).map(|face| bound_for(&|_| Some(face))).min().unwrap_or(0)
        }
    };
    bound.min(i64::MAX as u64)
}

/// What one move can do to a clock.
#[derive(Clone, Copy)]
struct Reach {
    forwards: u32,
    backwards: u32,
    least_cost: u64,
}

impl Reach {
    /// The steps must add up to the distance one way round or the other, or to more. A clock that
    /// no switch turns is left to elimination.
    fn fewest_moves(self, from: u32, to: u32, modulus: u32) -> u32 {
        if from == to {
            return 0;
        }
        let ahead = if to > from { to - from } else { modulus - (from - to) };
        let ways = [(ahead, self.forwards), (modulus - ahead, self.backwards)];
        ways.into_iter()
            .filter(|&(_, step)| step > 0)
            .map(|(distance, step)| distance.div_ceil(step))
            .min()
            .unwrap_or(0)
    }
}

fn reach(problem: &Commuting) -> Vec<Reach> {
    let mut reach = vec![Reach { forwards: 0, backwards: 0, least_cost: u64::MAX }; problem.clock_count()];
    for (switch, rule) in problem.rules().iter().enumerate() {
        for &wire in problem.wires(switch) {
            let modulus = problem.moduli()[wire.clock as usize];
            let step = problem.residue(wire);
            if step == 0 {
                continue;
            }
            let shorter = step.min(modulus - step);
            let (forwards, backwards) = match rule.turn {
                Turn::Forward if step == shorter => (shorter, 0),
                Turn::Forward => (0, shorter),
                Turn::Both => (shorter, shorter),
                Turn::Any => (modulus, modulus),
            };
            let reach = &mut reach[wire.clock as usize];
            reach.forwards = reach.forwards.max(forwards);
            reach.backwards = reach.backwards.max(backwards);
            reach.least_cost = reach.least_cost.min(rule.cost);
        }
    }
    reach
}

/// The sum of weights times `moves`, rounded up. Weights are fixed-point numbers, rounded down.
fn shared_cost(problem: &Commuting, moves: &[u32]) -> u64 {
    let dearest = problem.rules().iter().map(|rule| rule.cost).max().unwrap_or(1);
    let scale = (u64::MAX / dearest).min(1 << 32);
    let wrong_clocks = |switch: usize| {
        let turning = problem.wires(switch).iter().filter(|&&wire| problem.residue(wire) != 0);
        turning.map(|wire| wire.clock as usize).filter(|&clock| moves[clock] > 0)
    };
    let mut weights = vec![0_u64; moves.len()];
    let mut may_rise = vec![true; moves.len()];
    for _ in 0..ROUNDS {
        let mut rises = vec![u64::MAX; moves.len()];
        for (switch, &Rule { cost, .. }) in problem.rules().iter().enumerate() {
            let left_over = cost * scale - wrong_clocks(switch).map(|clock| weights[clock]).sum::<u64>();
            let takers = wrong_clocks(switch).filter(|&clock| may_rise[clock]);
            let share = left_over / takers.clone().count().max(1) as u64;
            for clock in takers {
                rises[clock] = rises[clock].min(share);
            }
        }
        for (clock, rise) in rises.into_iter().enumerate().filter(|&(_, rise)| rise < u64::MAX) {
            weights[clock] += rise;
            may_rise[clock] = rise > 0;
        }
    }
    let total: u128 = weights.iter().zip(moves).map(|(&weight, &moves)| u128::from(weight) * u128::from(moves)).sum();
    u64::try_from(total.div_ceil(scale.into())).unwrap_or(u64::MAX)
}
