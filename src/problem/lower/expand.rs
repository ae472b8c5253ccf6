//! Formulas written out as plain rules, for exports and comparisons.

use super::formulas::{Formulas, plain_press};
use crate::model::{self, Behaviour, Pattern, Puzzle};
use crate::problem::rules::{Condition, Effect, Part};

/// It gives `None` for a rule that has no formula, that takes too many patterns and parts, or that can fail, which
/// plain rules have no way to say.
pub(crate) struct Expander<'a> {
    puzzle: &'a Puzzle,
    formulas: Formulas<'a>,
    max_size: u64,
}

impl<'a> Expander<'a> {
    pub fn new(puzzle: &'a Puzzle, max_size: u64) -> Self {
        Expander { puzzle, formulas: Formulas::new(puzzle), max_size }
    }

    pub fn condition(&mut self, written: &model::Condition) -> Option<model::Condition> {
        if written.patterns().is_some() {
            return None;
        }
        let lowered = self.formulas.condition(written);
        let mut room = self.room()?;
        patterns(&lowered, &mut room).map(model::Condition::AnyOf)
    }

    /// Any condition as the engines get it, of any size, unless it can fail.
    pub fn states(&mut self, written: &model::Condition) -> Option<Condition> {
        let lowered = self.formulas.condition(written);
        self.room().map(|_| lowered)
    }

    /// All that a switch does beside its wires.
    pub fn behaviour(&mut self, switch: usize) -> Option<Behaviour> {
        let written = Some(self.puzzle.behaviour(switch)).filter(|written| written.has_formula())?;
        let (condition, parts) =
            self.formulas.press(switch).unwrap_or_else(|| plain_press(written, &mut self.formulas));
        let mut room = self.room()?;
        let condition = plain_part(&Part { condition, effects: Vec::new() }, &mut room)?.condition;
        let mut also: Vec<_> = parts.iter().map(|part| plain_part(part, &mut room)).collect::<Option<_>>()?;
        also.retain(|part| !part.effects.is_empty());
        let is_first_own = also.first().is_some_and(|first| first.condition.is_none());
        let effects = if is_first_own { also.remove(0).effects } else { Vec::new() };
        Some(Behaviour { condition, effects, also })
    }

    /// How large the rule that was just lowered may be, unless it can fail.
    fn room(&mut self) -> Option<u64> {
        (self.formulas.take_failures(&Condition::NEVER) == Condition::NEVER).then_some(self.max_size)
    }
}

fn patterns(condition: &Condition, room: &mut u64) -> Option<Vec<Pattern>> {
    let patterns = condition.to_patterns(*room)?;
    *room = room.checked_sub(patterns.len() as u64)?;
    Some(patterns)
}

fn plain_part(part: &Part, room: &mut u64) -> Option<model::Part> {
    *room = room.checked_sub(1)?;
    let patterns = match &part.condition {
        Some(condition) => Some(patterns(condition, room)?),
        None => None,
    };
    let effect = |effect: &Effect| match *effect {
        Effect::Cycle(ref clocks) => Some(model::Effect::Cycle(clocks.clone())),
        Effect::Set { clock, position } => Some(model::Effect::Set { clock, position }),
        Effect::Step { clock, step } => Some(model::Effect::Step { clock, step }),
        Effect::Computed(_) => None,
    };
    Some(model::Part {
        condition: patterns.filter(|patterns| *patterns != [Pattern::default()]).map(model::Condition::AnyOf),
        effects: part.effects.iter().map(effect).collect::<Option<_>>()?,
    })
}
