//! From the rules as written to those that the engines get.
//!
//! | A formula that reads the state | Modules |
//! |---|---|
//! | is worked out in all states at once, on decision diagrams | `execute`, `symbolic`, `values` |
//! | and becomes patterns or a diagram, or cycles, sets and steps under such conditions | `formulas`, `effects` |
//! | or, if that takes too long, is worked out state by state | `fallback` |

mod effects;
mod execute;
mod expand;
mod failures;
mod fallback;
mod formulas;
mod symbolic;
mod values;

use super::ordered::{Action, Finish, Ordered, Step};
use super::rules::{Condition, Effect, Part};
use crate::model::{self, Goal, Pattern, Puzzle, Target, Turn};
pub(crate) use expand::Expander;
use formulas::{Formulas, plain_press};

impl Ordered {
    /// States in which a formula fails count as goals; [`failures`] says why.
    pub fn new(puzzle: &Puzzle, target: &Target) -> Self {
        let mut formulas = Formulas::new(puzzle);
        let mut problem = lower(puzzle, target, &mut formulas);
        if problem.failures != Condition::NEVER && !problem.keeps_clear_of_failures(puzzle) {
            let goals = match problem.finish {
                Finish::Matching(patterns) => Condition::AnyOf(patterns),
                Finish::Same => formulas.all_alike(),
                Finish::Test(test) => Condition::Test(test),
            };
            problem.finish = finish(formulas.union(vec![goals, problem.failures.clone()], &Condition::NEVER));
        }
        problem
    }

    /// Where a goal needs quotas to be met, a failure can't count as one. This is then the problem of reaching a failure.
    pub fn of_failures_under_quotas(&self) -> Option<Self> {
        if self.failures == Condition::NEVER || self.quotas.iter().all(|quota| quota.min == 0) {
            return None;
        }
        let mut problem = Ordered { finish: finish(self.failures.clone()), ..self.clone() };
        problem.quotas.iter_mut().for_each(|quota| quota.min = 0);
        Some(problem)
    }
}

fn lower(puzzle: &Puzzle, target: &Target, formulas: &mut Formulas) -> Ordered {
    let finish = match target.goal() {
        Goal::Positions(positions) => Finish::Matching(vec![Pattern::from_positions(positions)]),
        Goal::Patterns(patterns) => Finish::Matching(patterns.to_vec()),
        Goal::Same => Finish::Same,
        Goal::Formulas(alternatives) => finish(formulas.condition(&model::Condition::Formulas(alternatives.to_vec()))),
    };
    formulas.refill();
    let avoid = puzzle.avoid().map_or(Condition::NEVER, |avoid| formulas.condition(avoid));
    formulas.refill();
    let switches = (0..puzzle.rules().len()).map(|switch| action(puzzle, switch, formulas)).collect();
    Ordered {
        moduli: puzzle.moduli().to_vec(),
        overflows: (0..puzzle.clocks.count()).map(|clock| puzzle.overflow_of(clock)).collect(),
        switches,
        failures: formulas.take_failures(&avoid),
        avoid,
        finish,
        quotas: puzzle.quotas().to_vec(),
    }
}

fn finish(goals: Condition) -> Finish {
    match goals {
        Condition::AnyOf(patterns) => Finish::Matching(patterns),
        Condition::Test(test) => Finish::Test(test),
    }
}

fn action(puzzle: &Puzzle, switch: usize, formulas: &mut Formulas) -> Action {
    let rule = puzzle.rules()[switch];
    let mut turn = rule.turn;
    let (condition, mut parts) =
        formulas.press(switch).unwrap_or_else(|| plain_press(puzzle.behaviour(switch), formulas));

    // Steps are summed after all cycles and sets, so those that always apply can be summed now.
    let mut steps: Vec<Step> =
        puzzle.wires(switch).iter().map(|wire| Step { clock: wire.clock, step: wire.step.into() }).collect();
    parts.retain_mut(|Part { condition, effects }| {
        effects.retain(|effect| match *effect {
            Effect::Step { clock, step } if condition.is_none() => {
                steps.push(Step { clock: clock as u32, step: step.into() });
                false
            }
            Effect::Step { step, .. } => step != 0,
            Effect::Cycle(ref clocks) => !clocks.is_empty(),
            Effect::Set { .. } => true,
            Effect::Computed(_) => {
                // Only a formula that fails wherever it is reached can stand in a switch that goes backwards.
                turn = Turn::Forward;
                steps.clear();
                true
            }
        });
        !effects.is_empty()
    });
    steps.sort_unstable_by_key(|step| step.clock);
    steps.dedup_by(|later, kept| {
        if later.clock == kept.clock {
            kept.step += later.step;
        }
        later.clock == kept.clock
    });
    steps.retain(|step| step.step != 0);
    Action { turn, cost: rule.cost, max_presses: rule.max_presses(), condition, steps, parts }
}
