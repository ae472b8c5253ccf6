//! Net counts that the target forces, by elimination instead of an integer program.
//!
//! If the switches' steps on the blocking clocks that the target fixes are linearly independent, all
//! sequences from one state to the target have the same net counts. Independence modulo a prime
//! implies that, and the counts are then congruent to the one solution modulo that prime.

use super::certificate::{LARGE_PRIME, fixed_positions};
use super::integer::{longest_run, totals};
use super::targets::{blocks, wrapping_puzzle};
use crate::budget::Budget;
use crate::engine::linear::system::Equations;
use crate::game::Game;
use crate::model::{Outcome, Solution, Turn};
use crate::problem::{Aim, Commuting, Ordered};

pub(crate) struct ForcedCounts {
    /// The target's position of each blocking clock that it fixes.
    wanted: Vec<Option<u32>>,
    /// For those clocks, modulo [`LARGE_PRIME`].
    equations: Equations,
}

impl ForcedCounts {
    /// `None` unless the counts are known to be forced.
    pub fn new(problem: &Ordered, budget: &Budget) -> Option<Self> {
        let [fixed] = <[_; 1]>::try_from(fixed_positions(problem)?).ok()?;
        let if_blocking = |(position, &overflow): (Option<u32>, _)| position.filter(|_| blocks(overflow));
        let wanted: Vec<Option<u32>> = fixed.into_iter().zip(&problem.overflows).map(if_blocking).collect();
        if wanted.iter().flatten().count() < problem.switches.len() {
            return None;
        }
        let puzzle = wrapping_puzzle(problem, problem.moduli.iter().map(|_| LARGE_PRIME))?;
        let aim = Aim::Positions(wanted.iter().map(|&position| Some(position? % LARGE_PRIME)).collect());
        // Factoring serves every start, so it is charged to none.
        let equations = Equations::new(&Commuting::new(&puzzle, aim), &budget.without_allowance()).ok()?;
        let rank = equations.image_orders().filter(|&order| order > 1).count();
        (rank == problem.switches.len()).then_some(ForcedCounts { wanted, equations })
    }

    /// The counts from `row`, or that there are none. `None` if the least residues don't solve the
    /// equations over the integers, since larger counts may.
    pub fn solve(&self, game: &Game, row: &[u32], budget: &Budget) -> Option<Outcome> {
        if let Err(stop) = budget.spend(64 + 2 * self.equations.problem.wire_count() as u64) {
            return Some(Outcome::stopped(stop, None, 0));
        }
        let problem = &game.problem;
        let start = &row[..problem.moduli.len()];
        let reduced: Vec<u32> = start.iter().map(|position| position % LARGE_PRIME).collect();
        let Ok(residues) = self.equations.solve(&reduced) else { return Some(Outcome::Unsolvable(None)) };
        let prime = i64::from(LARGE_PRIME);
        let counts: Vec<i64> =
            residues.iter().map(|&residue| (residue as i64 + prime / 2) % prime - prime / 2).collect();

        let totals = totals(problem, row, &counts);
        if self.wanted.iter().zip(&totals).any(|(wanted, &total)| wanted.is_some_and(|at| total != at.into())) {
            return None;
        }
        let cost = price(game, row, &counts).filter(|_| ends_on_target(game, &totals));
        Some(Outcome::exhausted(cost.map(|cost| Solution::from_counts(cost, counts))))
    }
}

fn ends_on_target(game: &Game, totals: &[i128]) -> bool {
    let position = |(clock, total): (usize, &i128)| {
        let wrapped = total.rem_euclid(game.problem.moduli[clock].into());
        (wrapped == *total || !blocks(game.problem.overflows[clock])).then_some(wrapped as u32)
    };
    totals.iter().enumerate().map(position).collect::<Option<Vec<u32>>>().is_some_and(|end| game.is_solved(&end))
}

/// The least that net counts cost, if the switches' directions and caps allow them from `row`.
pub(super) fn price(game: &Game, row: &[u32], counts: &[i64]) -> Option<u64> {
    let mut total: u64 = 0;
    for (switch, (&count, action)) in counts.iter().zip(&game.problem.switches).enumerate() {
        let presses = count.unsigned_abs();
        if game.presses_left(row, switch).is_some_and(|left| presses > left) {
            return None;
        }
        let moves = match action.turn {
            Turn::Forward if count < 0 => return None,
            Turn::Forward | Turn::Both => presses,
            Turn::Any => presses.div_ceil(longest_run(&game.problem, action).max(1) as u64),
        };
        total = total.saturating_add(moves.saturating_mul(action.cost));
    }
    Some(total)
}
