//! What a switch does, in a puzzle's own names and faces.

use super::clocks::Clocks;
use super::effects::{Effect, Part};
use super::overflow::Overflow;
use super::puzzle::Puzzle;
use super::words::listed;

impl Puzzle {
    /// A step as people would say it. On a clock that wraps it is the shorter way round, forwards on a tie.
    pub(crate) fn shortest_step(&self, clock: usize, step: i64) -> i64 {
        let modulus = i64::from(self.moduli()[clock]);
        match self.overflow_of(clock) {
            Overflow::Wrap if 2 * step.rem_euclid(modulus) > modulus => step.rem_euclid(modulus) - modulus,
            Overflow::Wrap => step.rem_euclid(modulus),
            Overflow::Block | Overflow::Clamp => step,
        }
    }

    /// The clocks that a switch's own steps turn, rising, each with its [`Puzzle::shortest_step`].
    pub(crate) fn shortest_steps(&self, switch: usize) -> Vec<(usize, i64)> {
        let wires = self.wires(switch).iter().map(|wire| (wire.clock as usize, i64::from(wire.step)));
        let mut steps: Vec<_> = wires.map(|(clock, step)| (clock, self.shortest_step(clock, step))).collect();
        steps.retain(|&(_, step)| step != 0);
        steps.sort_unstable();
        steps
    }

    /// Such as `outer +1, inner -2`. This and the others here cut their lists at `max` items.
    pub(crate) fn describe_steps(&self, steps: &[(usize, i64)], max: usize) -> String {
        let step = |&(clock, step): &(usize, i64)| format!("{} {step:+}", self.clocks.subject(clock));
        if steps.is_empty() { "nothing".into() } else { listed(steps.iter().map(step), max, ", ", ", ") }
    }

    /// Such as `move a to b to c to a, set door to open`.
    pub(crate) fn describe_effects(&self, effects: &[Effect], max: usize) -> String {
        let clocks: &Clocks = &self.clocks;
        let describe = |effect: &Effect| match *effect {
            Effect::Cycle(ref cycle) => match cycle[..] {
                [first, second] => format!("swap {} and {}", clocks.subject(first), clocks.subject(second)),
                _ => {
                    let round = Vec::from_iter(cycle.iter().chain(cycle.first()));
                    format!("move {}", listed(round.iter().map(|&&own| clocks.subject(own)), max, " to ", " to "))
                }
            },
            Effect::Set { clock, position } => {
                format!("set {} to {}", clocks.subject(clock), clocks.face(clock, position))
            }
            Effect::Step { clock, step } => {
                format!("turn {} {:+}", clocks.subject(clock), self.shortest_step(clock, step.into()))
            }
            Effect::Formula(ref formula) => formula.describe(clocks),
        };
        if effects.is_empty() { "nothing".into() } else { listed(effects.iter().map(describe), max, ", ", ", ") }
    }

    /// Such as `if water shows 7, set lamp to 1`.
    pub(crate) fn describe_parts(&self, parts: &[Part], max: usize) -> String {
        let describe = |part: &Part| {
            let effects = self.describe_effects(part.effects(), max);
            match part.condition() {
                Some(condition) => format!("if {}, {effects}", self.clocks.describe_condition(condition)),
                None => effects,
            }
        };
        if parts.is_empty() { "nothing".into() } else { listed(parts.iter().map(describe), max, "; ", "; ") }
    }
}
