//! Among the cheapest sequences, one with the fewest runs: a player at a real lock wants "A ×3,
//! B ×2". It works on whichever engine's answer, and ends after a fixed amount of work.

mod beam;
mod exact;
mod heuristic;
mod join;

use std::sync::OnceLock;

use crate::budget::{Budget, Stop};
use crate::engine::linear::ForcedCounts;
use crate::game::Subgame;
use crate::model::{Move, Overflow, Solution, Turn};
use crate::problem::{Action, Effect, Ordered, Problem};
use crate::tuning::{FEWEST_RUNS_BEAM_WORK, FEWEST_RUNS_BRIEF_WORK, FEWEST_RUNS_WORK};
use heuristic::{CostTable, Distances, Heuristic};

/// A lock with at most so many states is searched to the end. Seven plates of seven positions fit.
const SMALL_LOCK: f64 = (1 << 20) as f64;

/// The simple operations in a press from which on it is left to the quick methods.
const SLOW_PRESS: usize = 64;

pub(super) struct RunMinimiser {
    parts: Vec<Subproblem>,
    /// Each switch's part, and its number there.
    places: Vec<Option<(usize, usize)>>,
}

impl RunMinimiser {
    /// `None` where order is irrelevant.
    pub fn new(problem: &Problem) -> Option<Self> {
        let problem = match problem {
            Problem::Commuting(_) | Problem::Choice(_) => return None,
            Problem::Additive(problem) if problem.commutes() && !problem.quotas.is_empty() => return None,
            Problem::Additive(problem) | Problem::Stateful(problem) => problem,
        };
        let subgames = Subgame::split(problem);
        let mut places = vec![None; problem.switches.len()];
        for (part, subgame) in subgames.iter().enumerate() {
            for (index, &switch) in subgame.switches.iter().enumerate() {
                places[switch as usize] = Some((part, index));
            }
        }
        let mut parts: Vec<Subproblem> = subgames.into_iter().map(Subproblem::new).collect();
        // Other presses than the solution's own might break a quota.
        parts.iter_mut().for_each(|part| part.is_worth_searching &= problem.quotas.is_empty());
        Some(RunMinimiser { parts, places })
    }

    /// A sequence that costs what `cheapest` does. It plays the parts one after another.
    pub fn fewest_runs(&self, start: &[u32], cheapest: &Solution, budget: &Budget) -> Solution {
        let mut by_part: Vec<Vec<Move>> = vec![Vec::new(); self.parts.len()];
        for step in cheapest.moves() {
            // A switch that touches no clock is in no cheapest solution.
            let Some((part, switch)) = self.places[step.switch] else { return cheapest.clone() };
            by_part[part].push(Move::new(switch, step.times));
        }
        let budget = budget.allowing(FEWEST_RUNS_WORK);
        let mut sequence = Vec::new();
        for (part, moves) in self.parts.iter().zip(by_part) {
            let subgame = &part.subgame;
            let mut moves = Move::runs(&moves);
            if moves.len() > 1 {
                let row = subgame.first_row(start);
                moves = part.reorder(&row, moves, &budget);
                // What the work doesn't reach stays as it is.
                moves = part.search_exactly(&row, &moves, &budget).ok().flatten().unwrap_or(moves);
            }
            sequence.extend(moves.into_iter().map(|step| subgame.lift(step)));
        }
        Solution::from_sequence(cheapest.cost(), self.places.len(), &sequence)
    }
}

/// One independent part, with what its wiring says about the methods that suit it.
struct Subproblem {
    subgame: Subgame,
    only_adds_steps: bool,
    is_small_lock: bool,
    is_worth_searching: bool,
    has_forced_counts: OnceLock<bool>,
}

impl Subproblem {
    fn new(subgame: Subgame) -> Self {
        let problem = &subgame.game.problem;
        let max_rows = subgame.game.max_rows();
        let only_adds_steps = problem.stateful_key().is_none();
        let is_small_lock = only_adds_steps && !problem.has_conditions() && max_rows <= SMALL_LOCK;
        // Where nothing blocks, each switch has one run already, and only other counts could have fewer.
        let is_large_counter = max_rows > FEWEST_RUNS_BRIEF_WORK as f64 && problem.never_blocks();
        // The search counts every press as one unit of work, which a formula can take many times over.
        let (per_state, per_press) = problem.further_operations();
        let is_slow = per_state / problem.switches.len().max(1) + per_press > SLOW_PRESS;
        let is_worth_searching = !is_large_counter && !is_slow && !has_fixed_runs(problem);
        Subproblem { subgame, only_adds_steps, is_small_lock, is_worth_searching, has_forced_counts: OnceLock::new() }
    }

    fn reorder(&self, row: &[u32], mut moves: Vec<Move>, budget: &Budget) -> Vec<Move> {
        let game = &self.subgame.game;
        // Where presses only add steps, every legal order ends on the target. Elsewhere few do.
        if self.only_adds_steps {
            let better = budget.take_turn(4 * FEWEST_RUNS_BEAM_WORK, |turn| {
                beam::search(game, row, &moves, FEWEST_RUNS_BEAM_WORK, turn)
            });
            moves = better.ok().flatten().unwrap_or(moves);
        }
        // It keeps what it has gained when the work runs out.
        let _ = budget.take_turn(FEWEST_RUNS_BRIEF_WORK, |turn| join::join_runs(game, row, &mut moves, turn));
        moves
    }

    /// A sequence with the fewest runs, unless `moves` is one, or there is no chance of finding it.
    fn search_exactly(&self, row: &[u32], moves: &[Move], budget: &Budget) -> Result<Option<Vec<Move>>, Stop> {
        if moves.len() <= 1 || !self.is_worth_searching {
            return Ok(None);
        }
        let game = &self.subgame.game;
        let search = |heuristic, work| budget.take_turn(work, |turn| exact::search(game, row, moves, &heuristic, turn));
        let are_forced = || ForcedCounts::new(&game.problem, budget).is_some();
        if self.only_adds_steps && *self.has_forced_counts.get_or_init(are_forced) {
            return search(
                Heuristic::ForcedCounts,
                if self.is_small_lock { FEWEST_RUNS_WORK } else { FEWEST_RUNS_BRIEF_WORK },
            );
        }
        match search(Heuristic::Distances(Distances::new(game)), FEWEST_RUNS_BRIEF_WORK) {
            Err(Stop::Work) if self.is_small_lock && !budget.is_spent() => {
                budget.spend(game.max_rows() as u64 * 16)?;
                search(Heuristic::Table(CostTable::new(game, game.total_price(moves), budget)?), FEWEST_RUNS_WORK)
            }
            ended => ended,
        }
    }
}

/// Whether all cheapest sequences have equally many runs: so they do if they have equally many
/// moves, and none repeats a move.
fn has_fixed_runs(problem: &Ordered) -> bool {
    let undoes_itself = |action: &Action| {
        let flips = |clock: usize| match problem.overflows[clock] {
            Overflow::Wrap => problem.moduli[clock] == 2,
            Overflow::Block | Overflow::Clamp => false,
        };
        action.parts.is_empty() && action.steps.iter().all(|step| flips(step.clock as usize))
    };
    let only_swaps = |action: &Action| {
        let is_swap = |effect: &Effect| match effect {
            Effect::Cycle(clocks) => clocks.len() == 2,
            Effect::Set { .. } | Effect::Step { .. } | Effect::Computed(_) => false,
        };
        let mut clocks = action.effects().flat_map(Effect::clocks);
        let mut swapped = rustc_hash::FxHashSet::default();
        let is_plain = action.steps.is_empty() && action.parts.iter().all(|part| part.condition.is_none());
        is_plain && action.effects().all(is_swap) && clocks.all(|clock| swapped.insert(clock))
    };
    let is_never_repeated = |action: &Action| action.turn == Turn::Any || undoes_itself(action) || only_swaps(action);
    problem.switches.iter().all(|action| action.cost == problem.switches[0].cost && is_never_repeated(action))
}
