//! The states in which a formula fails.
//!
//! They count as goals. So a search that ends on a real goal has shown that no failure is nearer, and its
//! answer holds whatever a failing press was meant to do. One that ends on a failure has the moves that
//! lead there, and their replay reports it.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rustc_hash::FxHashMap;

use crate::budget::{Budget, Stop};
use crate::model::{Behaviour, Effect, EffectFormula, Pattern, Puzzle};
use crate::problem::{Condition, Finish, Ordered, Test};
use crate::tuning::{FAILURE_SAMPLES, MAX_PATHS_TO_COVER, OPERATIONS_PER_UNIT};

/// No table holds more states, so no command can look at all of them.
const MAX_STATES: f64 = (1_u64 << 31) as f64;

impl Ordered {
    /// Whether presses as written only cycle clocks, and no failing state has the faces of the one goal. A start that can reach
    /// a failure is then unsolvable in any case, so the puzzle is best left as one of tiles.
    pub(super) fn keeps_clear_of_failures(&self, puzzle: &Puzzle) -> bool {
        let is_cycle = |effect: &Effect| matches!(effect, Effect::Cycle(_) | Effect::Formula(EffectFormula::Cycle(_)));
        let mut effects = puzzle.switches.behaviours.values().flat_map(Behaviour::all_effects);
        let only_cycles = self.only_cycles() && effects.all(is_cycle);
        let goal = match &self.finish {
            Finish::Matching(patterns) if patterns.len() == 1 && only_cycles => patterns[0].to_positions(&self.moduli),
            Finish::Matching(_) | Finish::Same | Finish::Test(_) => None,
        };
        let Some(goal) = goal.and_then(|goal| goal.into_iter().collect::<Option<Vec<u32>>>()) else { return false };
        let mut copies: FxHashMap<u32, usize> = FxHashMap::default();
        goal.iter().for_each(|&position| *copies.entry(position).or_default() += 1);
        let is_out_of_reach = |pattern: &Pattern| {
            copies.iter().any(|(&position, &count)| {
                let barred = pattern.terms().iter().filter(|term| !term.allowed.contains(position)).count();
                let forced = pattern.terms().iter().filter(|term| term.allowed.only() == Some(position)).count();
                goal.len() - barred < count || forced > count
            })
        };
        self.failures.to_patterns(MAX_PATHS_TO_COVER).is_some_and(|patterns| patterns.iter().all(is_out_of_reach))
    }

    /// One of the `failures`. [`Stop::Work`] if there are too many states to try.
    pub fn failing_state(&self, budget: &Budget) -> Result<Option<Vec<u32>>, Stop> {
        let pattern = match &self.failures {
            Condition::AnyOf(patterns) => patterns.first().cloned(),
            Condition::Test(Test::Diagram(diagram)) => diagram.paths().next(),
            Condition::Test(test @ Test::Computed(_)) => return try_states(test, &self.moduli, budget),
        };
        let lowest = |pattern: &Pattern, clock| pattern.allowed(clock).and_then(|allowed| allowed.nth(0)).unwrap_or(0);
        Ok(pattern.map(|pattern| (0..self.moduli.len()).map(|clock| lowest(&pattern, clock)).collect()))
    }
}

fn try_states(test: &Test, moduli: &[u32], budget: &Budget) -> Result<Option<Vec<u32>>, Stop> {
    let (mut meter, work) = (budget.meter(), 1 + test.operations() / OPERATIONS_PER_UNIT);
    let count: f64 = moduli.iter().map(|&modulus| f64::from(modulus)).product();
    let tries_all = count <= MAX_STATES && count * work as f64 <= budget.work_left() as f64;
    let (mut state, mut random) = (vec![0; moduli.len()], Pcg32::seed_from_u64(0));
    for mut number in 0..if tries_all { count as u32 } else { FAILURE_SAMPLES } {
        for (position, &modulus) in state.iter_mut().zip(moduli) {
            *position = if tries_all { number % modulus } else { random.random_range(0..modulus) };
            number /= modulus;
        }
        meter.tick(work)?;
        if test.holds(|clock| state[clock]) {
            return Ok(Some(state));
        }
    }
    if tries_all { Ok(None) } else { Err(Stop::Work) }
}
