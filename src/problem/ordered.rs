//! The problem as a game of states and presses, under any rule.

use std::borrow::Cow;

use super::computed::Computed;
use super::rules::{Condition, Effect, Part, Test};
use crate::model::{Overflow, Pattern, Quota, Turn};

/// What one press adds to one clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub clock: u32,
    /// Never 0, and never reduced.
    pub step: i64,
}

/// One switch.
#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub turn: Turn,
    pub cost: u64,
    pub max_presses: Option<u64>,
    /// It can be pressed only while this holds.
    pub condition: Option<Condition>,
    /// The steps that every press adds, by rising clock: the switch's own, and those of each part
    /// that has no condition.
    pub steps: Vec<Step>,
    /// The rest, in the order in which it acts. Only a part with a condition has steps.
    pub parts: Vec<Part>,
}

/// The states that count as solved.
#[derive(Clone, Debug)]
pub(crate) enum Finish {
    /// Any of these.
    Matching(Vec<Pattern>),
    /// All clocks alike, on any face. They share a modulus.
    Same,
    /// Those that pass this.
    Test(Test),
}

impl Finish {
    /// Patterns that every goal matches. Only for a test do other states match them too. `None` for `"same"`.
    pub fn outlines(&self) -> Option<Cow<'_, [Pattern]>> {
        match self {
            Finish::Matching(patterns) => Some(patterns.into()),
            Finish::Same => None,
            Finish::Test(test) => Some(vec![test.outline()].into()),
        }
    }

    pub fn test(&self) -> Option<&Test> {
        match self {
            Finish::Test(test) => Some(test),
            Finish::Matching(_) | Finish::Same => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Ordered {
    pub moduli: Vec<u32>,
    pub overflows: Vec<Overflow>,
    pub switches: Vec<Action>,
    /// The states that may never show, not even as the start. It may be [`Condition::NEVER`].
    pub avoid: Condition,
    pub finish: Finish,
    /// The states that `avoid` allows in which a formula fails. Engines needn't look: `finish` has those that matter.
    pub failures: Condition,
    /// A solution keeps within each, and a press that would pass a `max` is not allowed. They rise by their
    /// switches, and don't overlap. None has a switch that turns by any amount.
    pub quotas: Vec<Quota>,
}

impl Ordered {
    /// Whether all clocks wrap and presses only add steps, so that any order of some moves does as well as another.
    pub fn commutes(&self) -> bool {
        let only_adds = !self.has_conditions() && self.stateful_key().is_none();
        only_adds && self.overflows.iter().all(|&overflow| overflow == Overflow::Wrap)
    }

    /// The index of the quota that counts a switch.
    pub fn quota_of(&self, switch: usize) -> Option<usize> {
        Quota::index_of(&self.quotas, switch)
    }

    /// Whether `if` or `avoid` can forbid a press.
    pub fn has_conditions(&self) -> bool {
        self.avoid != Condition::NEVER || self.switches.iter().any(|action| action.condition.is_some())
    }

    /// The simple operations that tests and computed presses add to each state, and on average to each press.
    pub fn further_operations(&self) -> (usize, usize) {
        let of_conditions =
            self.switches.iter().flat_map(|action| &action.condition).map(Condition::further_operations);
        let computed: usize = self.switches.iter().filter_map(Action::computed).map(|press| press.operations).sum();
        let per_press = self.avoid.further_operations() + self.finish.test().map_or(0, Test::operations);
        (of_conditions.sum(), per_press + computed / self.switches.len().max(1))
    }

    /// For each clock, whether it blocks and all steps on it go the same way, as on a counter.
    pub fn one_way_clocks(&self) -> Vec<bool> {
        const RISES: u8 = 1;
        const FALLS: u8 = 2;
        let mut ways = vec![0; self.moduli.len()];
        for action in &self.switches {
            let backwards = if action.turn == Turn::Forward { 0 } else { RISES | FALLS };
            for step in &action.steps {
                ways[step.clock as usize] |= backwards | if step.step > 0 { RISES } else { FALLS };
            }
        }
        let is_one_way = |(ways, overflow): (u8, &Overflow)| match overflow {
            Overflow::Block => ways != RISES | FALLS,
            Overflow::Wrap | Overflow::Clamp => false,
        };
        ways.into_iter().zip(&self.overflows).map(is_one_way).collect()
    }

    /// Whether every press only moves positions between clocks, as in a puzzle of tiles.
    pub fn only_cycles(&self) -> bool {
        let is_cycle = |effect: &Effect| match effect {
            Effect::Cycle(_) => true,
            Effect::Set { .. } | Effect::Step { .. } | Effect::Computed(_) => false,
        };
        self.switches.iter().all(|action| action.steps.is_empty() && action.effects().all(is_cycle))
    }

    /// Whether presses that end within the clocks' ends are allowed in every order.
    pub fn never_blocks(&self) -> bool {
        let is_harmless = |(overflow, is_one_way): (&Overflow, bool)| match overflow {
            Overflow::Wrap => true,
            Overflow::Block | Overflow::Clamp => is_one_way,
        };
        let only_adds = !self.has_conditions() && self.stateful_key().is_none() && self.quotas.is_empty();
        only_adds && self.overflows.iter().zip(self.one_way_clocks()).all(is_harmless)
    }

    /// The key, as a file writes it, that makes what a press does depend on the state.
    pub fn stateful_key(&self) -> Option<&'static str> {
        let of_clock = |overflow: &Overflow| match overflow {
            Overflow::Wrap | Overflow::Block => None,
            Overflow::Clamp => Some("overflow = \"clamp\""),
        };
        let of_part = |part: &Part| match (&part.condition, part.effects.first()) {
            (None, Some(effect)) => effect.key(),
            (Some(_), _) | (None, None) => "also",
        };
        let first_part = self.switches.iter().flat_map(|action| &action.parts).next();
        self.overflows.iter().find_map(of_clock).or(first_part.map(of_part))
    }
}

impl Action {
    /// The clocks that it reads or changes, some perhaps more than once.
    pub fn clocks(&self) -> impl Iterator<Item = usize> {
        let turned = self.steps.iter().map(|step| step.clock as usize);
        turned.chain(self.condition.iter().flat_map(Condition::reads)).chain(self.parts.iter().flat_map(Part::clocks))
    }

    /// Those of all its parts, in order.
    pub fn effects(&self) -> impl DoubleEndedIterator<Item = &Effect> {
        self.parts.iter().flat_map(|part| &part.effects)
    }

    /// The whole press, if that is worked out state by state.
    pub fn computed(&self) -> Option<&Computed> {
        match self.effects().next()? {
            Effect::Computed(computed) => Some(computed),
            Effect::Cycle(_) | Effect::Set { .. } | Effect::Step { .. } => None,
        }
    }
}
