//! All that a switch does beyond adding its own steps.
//!
//! Nothing matches an [`Effect`] or a [`Condition`] with a wildcard, so a new variant makes the
//! compiler list every place that must decide on it.

use super::pattern::Pattern;
use crate::sort;

/// One thing that a press does.
///
/// In each part of a press the cycles act first, and then the sets. The steps of the whole press are then summed, and added last.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effect {
    /// Each clock's position goes to the next clock, and the last one's to the first.
    Cycle(Vec<usize>),
    /// Puts a clock on a position.
    Set {
        /// The clock.
        clock: usize,
        /// Where it ends.
        position: u32,
    },
    /// Turns a clock.
    Step {
        /// The clock.
        clock: usize,
        /// By how many positions, negative for backwards.
        step: i32,
    },
}

impl Effect {
    /// The clocks whose positions have a say in its result.
    pub fn reads(&self) -> &[usize] {
        match self {
            Effect::Cycle(clocks) => clocks,
            Effect::Set { .. } => &[],
            Effect::Step { clock, .. } => std::slice::from_ref(clock),
        }
    }

    /// The clocks that it may change.
    pub fn writes(&self) -> &[usize] {
        match self {
            Effect::Cycle(clocks) => clocks,
            Effect::Step { step: 0, .. } => &[],
            Effect::Set { clock, .. } | Effect::Step { clock, .. } => std::slice::from_ref(clock),
        }
    }

    /// Whether the state after it tells the state before it, the ends of the clocks aside.
    pub fn can_be_undone(&self) -> bool {
        match self {
            Effect::Cycle(_) | Effect::Step { .. } => true,
            Effect::Set { .. } => false,
        }
    }

    /// The key that a file writes it with.
    pub(crate) fn key(&self) -> &'static str {
        match self {
            Effect::Cycle(_) => "cycle",
            Effect::Set { .. } => "set",
            Effect::Step { .. } => "step",
        }
    }
}

/// A question about a state: an `if`, or `avoid`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Condition {
    /// One of these patterns matches. With no pattern, it never holds.
    AnyOf(Vec<Pattern>),
}

impl From<Pattern> for Condition {
    fn from(pattern: Pattern) -> Self {
        Condition::AnyOf(vec![pattern])
    }
}

impl Condition {
    pub(crate) const NEVER: Condition = Condition::AnyOf(Vec::new());

    #[inline]
    pub(crate) fn holds(&self, positions: &[u32]) -> bool {
        match self {
            Condition::AnyOf(patterns) => patterns.iter().any(|pattern| pattern.matches(positions)),
        }
    }

    /// The clocks that it reads, some perhaps more than once.
    pub fn reads(&self) -> impl Iterator<Item = usize> {
        match self {
            Condition::AnyOf(patterns) => patterns.iter().flat_map(Pattern::clocks),
        }
    }
}

/// A part of a press: one entry of `also`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part {
    pub(crate) condition: Option<Condition>,
    /// Cycles, then sets, then steps.
    pub(crate) effects: Vec<Effect>,
}

impl Part {
    /// A part that always applies. As in a file, its cycles act before its sets.
    pub fn new(effects: impl IntoIterator<Item = Effect>) -> Self {
        let mut effects: Vec<Effect> = effects.into_iter().collect();
        sort::by_key(&mut effects, |effect| match effect {
            Effect::Cycle(_) => 0,
            Effect::Set { .. } => 1,
            Effect::Step { .. } => 2,
        });
        Part { condition: None, effects }
    }

    /// Makes it apply only if `condition` holds before the press.
    #[must_use]
    pub fn only_if(self, condition: impl Into<Condition>) -> Self {
        Part { condition: Some(condition.into()), ..self }
    }

    /// What must hold before the press for it to apply.
    pub fn condition(&self) -> Option<&Condition> {
        self.condition.as_ref()
    }

    /// What it does, in order.
    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }

    /// The clocks that it reads or changes, some perhaps more than once.
    pub(crate) fn clocks(&self) -> impl Iterator<Item = usize> {
        let of_effects = self.effects.iter().flat_map(|effect| effect.reads().iter().chain(effect.writes()));
        of_effects.copied().chain(self.condition.iter().flat_map(Condition::reads))
    }
}

/// A switch's `if`, `cycle`, `set` and `also`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Behaviour {
    /// The switch can be pressed only while this holds.
    pub condition: Option<Condition>,
    /// Its own cycles, then its own sets. Its own steps are its wires.
    pub effects: Vec<Effect>,
    pub also: Vec<Part>,
}

impl Behaviour {
    /// That of a switch that only adds its steps.
    pub const PLAIN: &Behaviour = &Behaviour { condition: None, effects: Vec::new(), also: Vec::new() };

    /// Its own `if`, and those of its parts.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.condition.iter().chain(self.also.iter().flat_map(|part| &part.condition))
    }

    /// Its own effects, and those of its parts.
    pub fn all_effects(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().chain(self.also.iter().flat_map(|part| &part.effects))
    }

    /// The clocks that they may change, some perhaps more than once.
    pub fn writes(&self) -> impl Iterator<Item = usize> {
        self.all_effects().flat_map(Effect::writes).copied()
    }

    /// The first of those keys that it uses.
    pub fn first_key(&self) -> Option<&'static str> {
        let Behaviour { condition, effects, also } = self;
        condition.as_ref().map(|_| "if").or(effects.first().map(Effect::key)).or(also.first().map(|_| "also"))
    }
}
