//! Lowers the formulas of one puzzle within a budget of work, and gathers the states in which they fail.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::effects::PressLowering;
use super::execute::Executor;
use super::fallback::{Fallback, Fallible};
use crate::formula::Value;
use crate::model::{self, Alternative, Behaviour, EffectFormula, Formula, Puzzle, Source};
use crate::problem::computed::Computed;
use crate::problem::forest::{Forest, GaveUp, Id};
use crate::problem::rules::{Condition, Effect, Part, Test};
use crate::tuning::{LOWERING_TRIES, LOWERING_WORK, LOWERING_WORK_PER_RULE};

/// Gives a lowered rule, and the states in which it fails.
type Lowering<'f, 'a, T> = dyn FnMut(&mut Executor<'a>) -> Result<(T, Id), GaveUp> + 'f;

pub(super) struct Formulas<'a> {
    puzzle: &'a Puzzle,
    executor: Option<Executor<'a>>,
    /// The work that is left for rules that need more than their own share.
    pool: usize,
    /// How often the switches of each table have been given up on.
    defeats: FxHashMap<*const Source, u32>,
    fallback: Option<Fallback<'a>>,
    /// In each of these some formula fails.
    failures: Vec<Condition>,
}

impl<'a> Formulas<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let defeats = FxHashMap::default();
        Formulas { puzzle, executor: None, pool: LOWERING_WORK, defeats, fallback: None, failures: Vec::new() }
    }

    /// Gives the next rule all the work that any can have.
    pub fn refill(&mut self) {
        self.pool = LOWERING_WORK;
    }

    pub fn condition(&mut self, written: &model::Condition) -> Condition {
        self.lowered(written).unwrap_or_else(|| {
            let rule = Fallible::condition(written);
            self.note_failures(&rule);
            Condition::Test(Test::Computed(self.fallback().result(&rule)))
        })
    }

    fn lowered(&mut self, written: &model::Condition) -> Option<Condition> {
        match written {
            model::Condition::AnyOf(patterns) => Some(Condition::AnyOf(patterns.clone())),
            model::Condition::Formulas(_) | model::Condition::Both(_) => {
                self.attempt(formula_of(written)?, &mut |executor| {
                    let (set, failed) = states(executor, written)?;
                    Ok((executor.values.forest.condition(set)?, failed))
                })
            }
        }
    }

    /// A switch's `if` and its parts, where those have formulas. A part that is computed covers the switch's wires too.
    pub fn press(&mut self, switch: usize) -> Option<(Option<Condition>, Vec<Part>)> {
        let (puzzle, behaviour) = (self.puzzle, self.puzzle.behaviour(switch));
        let formula = formula_of_press(behaviour)?;
        let lowered = self.attempt(formula, &mut |executor| {
            let (enabled, mut failed) =
                behaviour.condition.as_ref().map_or(Ok((Id::YES, Id::NO)), |own| states(executor, own))?;
            let mut written = vec![(Id::YES, &behaviour.effects[..])];
            for part in &behaviour.also {
                let (set, own) = part.condition.as_ref().map_or(Ok((Id::YES, Id::NO)), |own| states(executor, own))?;
                let met = executor.values.forest.and(own, enabled)?;
                failed = executor.values.forest.or(met, failed)?;
                written.push((set, &part.effects));
            }
            let (parts, of_effects) = PressLowering::run(executor, puzzle, enabled, &written)?;
            let forest = &mut executor.values.forest;
            let condition = match &behaviour.condition {
                Some(model::Condition::AnyOf(patterns)) => Some(Condition::AnyOf(patterns.clone())),
                Some(model::Condition::Formulas(_) | model::Condition::Both(_)) => Some(forest.condition(enabled)?),
                None => None,
            };
            Ok(((condition, parts), forest.or(failed, of_effects)?))
        });
        Some(lowered.unwrap_or_else(|| {
            // The `if` may have a diagram, and be far quicker for it. If not, the press works it out.
            let condition = behaviour.condition.as_ref().and_then(|condition| self.lowered(condition));
            self.note_failures(&Fallible::press(puzzle, switch, true));
            let effect =
                Effect::Computed(self.fallback().result(&Fallible::press(puzzle, switch, condition.is_none())));
            (condition, vec![Part { condition: None, effects: vec![effect] }])
        }))
    }

    /// Runs `lower`, which also gives the states in which it fails, unless that takes too long.
    fn attempt<T>(&mut self, formula: &Formula, lower: &mut Lowering<'_, 'a, T>) -> Option<T> {
        let defeats = self.defeats.entry(Arc::as_ptr(&formula.source)).or_default();
        if *defeats >= LOWERING_TRIES {
            return None;
        }
        let setting = &formula.source.setting;
        let kept = self
            .executor
            .take()
            .filter(|kept| Arc::ptr_eq(&kept.setting, setting) && kept.values.size() < LOWERING_WORK);
        let executor = self.executor.insert(kept.unwrap_or_else(|| Executor::new(setting, self.puzzle.moduli())));
        // Half of the pool stays, so that one rule can't starve the others.
        let allowed = LOWERING_WORK_PER_RULE + self.pool / 2;
        executor.values.allow(allowed);
        let result = lower(executor).and_then(|(own, failed)| Ok((own, executor.values.forest.condition(failed)?)));
        self.pool -= (allowed - executor.values.work_left()).saturating_sub(LOWERING_WORK_PER_RULE);
        *defeats += u32::from(result.is_err());
        let (own, failures) = result.ok()?;
        self.failures.extend(Some(failures).filter(|failures| *failures != Condition::NEVER));
        Some(own)
    }

    fn fallback(&mut self) -> &mut Fallback<'a> {
        self.fallback.get_or_insert_with(|| Fallback::new(self.puzzle.moduli()))
    }

    fn note_failures(&mut self, rule: &Fallible) {
        let failures = self.fallback().failures(rule);
        self.failures.push(Condition::Test(Test::Computed(failures)));
    }

    /// The states that `avoid` allows in which a formula so far fails.
    pub fn take_failures(&mut self, avoid: &Condition) -> Condition {
        let failures = std::mem::take(&mut self.failures);
        if failures.is_empty() { Condition::NEVER } else { self.union(failures, avoid) }
    }

    pub fn all_alike(&mut self) -> Condition {
        let holds = |state: &[u32], _: &mut [u32]| state.iter().all(|&position| position == state[0]);
        Condition::Test(Test::Computed(Computed::new(&self.fallback().all_clocks, 0, Arc::new(holds))))
    }

    /// The states that meet any of `conditions`, less those of `excluded`.
    pub fn union(&mut self, conditions: Vec<Condition>, excluded: &Condition) -> Condition {
        let mut forest = Forest::new(self.puzzle.moduli(), LOWERING_WORK / 2);
        let mut in_one_diagram = || {
            let set = conditions
                .iter()
                .try_fold(Id::NO, |others, own| forest.of_condition(own).and_then(|own| forest.or(own, others)))?;
            let excluded = forest.of_condition(excluded)?;
            forest.without(set, excluded).and_then(|set| forest.condition(set))
        };
        if let Ok(condition) = in_one_diagram() {
            return condition;
        }
        let of_condition = |condition: &Condition| condition.further_operations() + condition.reads().count();
        let (operations, excluded) = (conditions.iter().map(of_condition).sum(), excluded.clone());
        let holds =
            move |state: &[u32], _: &mut [u32]| conditions.iter().any(|own| own.holds(state)) && !excluded.holds(state);
        Condition::Test(Test::Computed(Computed::new(&self.fallback().all_clocks, operations, Arc::new(holds))))
    }
}

/// The states in which a condition holds, and those in which it fails.
fn states(executor: &mut Executor, condition: &model::Condition) -> Result<(Id, Id), GaveUp> {
    let alternatives = match condition {
        model::Condition::AnyOf(patterns) => return Ok((executor.values.forest.of_patterns(patterns)?, Id::NO)),
        model::Condition::Formulas(alternatives) => alternatives,
        model::Condition::Both(both) => {
            let ((first, failed), (second, failed_later)) = (states(executor, &both[0])?, states(executor, &both[1])?);
            let forest = &mut executor.values.forest;
            return Ok((forest.and(first, second)?, forest.choose(first, failed_later, failed)?));
        }
    };
    let mut verdicts = Vec::new();
    for alternative in alternatives {
        verdicts.push(match alternative {
            Alternative::Pattern(pattern) => executor.values.forest.of_pattern(pattern)?,
            Alternative::Formula(formula) => {
                let value = executor.run(formula)?;
                let value = executor.values.whole(&value)?;
                executor.values.map(&[value], &mut |store, [value, _, _]| store.holds(value).map(Value::Bool))?
            }
        });
    }
    let verdict = executor.values.finds(&verdicts, true)?;
    Ok((executor.values.forest.same(verdict, Id::YES)?, executor.values.failures(verdict)?))
}

fn formula_of(condition: &model::Condition) -> Option<&Formula> {
    match condition {
        model::Condition::AnyOf(_) => None,
        model::Condition::Both(both) => both.iter().find_map(formula_of),
        model::Condition::Formulas(alternatives) => alternatives.iter().find_map(|alternative| match alternative {
            Alternative::Pattern(_) => None,
            Alternative::Formula(formula) => Some(formula),
        }),
    }
}

/// The first of a press, its own `if` aside.
fn formula_of_press(behaviour: &Behaviour) -> Option<&Formula> {
    let of_effects = behaviour.all_effects().find_map(|effect| match effect {
        model::Effect::Cycle(_) | model::Effect::Set { .. } | model::Effect::Step { .. } => None,
        model::Effect::Formula(EffectFormula::Cycle(formula) | EffectFormula::Set(formula)) => Some(formula),
        model::Effect::Formula(EffectFormula::Face { face, .. }) => Some(face),
        model::Effect::Formula(EffectFormula::Steps { clocks, .. }) => Some(clocks),
    });
    of_effects.or_else(|| behaviour.also.iter().flat_map(|part| &part.condition).find_map(formula_of))
}

/// For a press that has no formula but its `if`.
pub(super) fn plain_press(behaviour: &model::Behaviour, formulas: &mut Formulas) -> (Option<Condition>, Vec<Part>) {
    let mut part = |condition: Option<&model::Condition>, effects: &[model::Effect]| {
        let effect = |written: &model::Effect| match *written {
            model::Effect::Cycle(ref clocks) => Some(Effect::Cycle(clocks.clone())),
            model::Effect::Set { clock, position } => Some(Effect::Set { clock, position }),
            model::Effect::Step { clock, step } => Some(Effect::Step { clock, step }),
            model::Effect::Formula(_) => None,
        };
        Part {
            condition: condition.map(|own| formulas.condition(own)),
            effects: effects.iter().filter_map(effect).collect(),
        }
    };
    let mut parts = Vec::new();
    if !behaviour.effects.is_empty() {
        parts.push(part(None, &behaviour.effects));
    }
    parts.extend(behaviour.also.iter().map(|also| part(also.condition.as_ref(), &also.effects)));
    (behaviour.condition.as_ref().map(|own| formulas.condition(own)), parts)
}
