//! Reads what a press does and costs: `clocks`, `step`, `if`, `cycle`, `set`, `also` and its rule.

use super::field::{AtLeast, Field, Key};
use super::reader::{Reader, conflict};
use super::scope::Scope;
use super::shape::{self, ClockList, Cycles, OneOrList};
use crate::diagnostic::{Diagnostic, counted};
use crate::model::{Behaviour, Clocks, Effect, Part, Rule, Turn, Wire};

/// What a part of a press takes, beside its clocks.
const PART_BYTES: usize = 320;
/// The same for a cycle.
const CYCLE_BYTES: usize = 96;

impl Reader<'_> {
    pub fn turn(&self, key: Key<shape::Turn>) -> Option<Turn> {
        Some(match self.optional(key)? {
            shape::Turn::Forward => Turn::Forward,
            shape::Turn::Both => Turn::Both,
            shape::Turn::Any => Turn::Any,
        })
    }

    pub fn rule(&self, turn: Turn, cost: Key<AtLeast<1>>, max_presses: Key<AtLeast<0>>) -> Rule {
        let cost = self.optional(cost).map_or(1, |cost| cost.0);
        let rule = Rule { cost, ..Rule::new(turn) };
        self.optional(max_presses).map_or(rule, |cap| rule.with_max_presses(cap.0))
    }
}

impl Scope<'_> {
    /// Each of `clocks` with its step.
    pub fn steps(&self, clocks: Key<ClockList>, step: Key<OneOrList<i64>>) -> Option<Vec<(usize, i64)>> {
        let reader = self.reader;
        let turned = self.turned_clocks(clocks?);
        let count = reader.items(clocks?).count();
        let steps = match reader.optional(step) {
            None => vec![1; count],
            Some(OneOrList::One(step)) => vec![reader.read(step)?; count],
            Some(OneOrList::List(steps)) => reader.integers(steps)?,
        };
        if steps.len() != count {
            let message = format!("this switch lists {} but {}", counted(count, "clock"), counted(steps.len(), "step"));
            return reader.refuse(conflict(message, "give one step for all, or one for each", step?.span()));
        }
        Some(turned?.into_iter().zip(steps).collect())
    }

    /// All that a switch does beyond its own steps, if there is any such thing.
    pub fn behaviour(&self, own: &shape::Part, also: Key<Vec<shape::Part>>, turn: Turn) -> Option<Behaviour> {
        let reader = self.reader;
        let parts = also.and_then(|also| reader.list(also, "a list of parts, such as [{ clocks = [2] }]"));
        let behaviour = Behaviour {
            condition: own.r#if.and_then(|condition| self.condition(condition)),
            effects: self.cycles_and_sets(own),
            also: parts.into_iter().flatten().filter_map(|part| self.part(part)).collect(),
        };
        let written_with = |effect: &Effect| match effect {
            Effect::Cycle(_) => own.cycle.map(|field| reader.key_span(field)),
            Effect::Set { .. } => own.set.map(|field| reader.key_span(field)),
            Effect::Step { .. } => own.clocks.map(|field| reader.key_span(field)),
        };
        let lasting = behaviour.effects.iter().find(|effect| !effect.can_be_undone());
        let of_effect = lasting.and_then(|effect| Some((effect.key(), written_with(effect)?)));
        let of_parts = also.map(|also| ("also", reader.key_span(also)));
        for (key, span) in of_effect.into_iter().chain(of_parts).filter(|_| turn != Turn::Forward) {
            let message = format!("a switch with `{key}` can't go backwards");
            reader.report(conflict(message, "it needs `turn = \"forward\"`", span));
        }
        if behaviour == *Behaviour::PLAIN {
            return None;
        }
        reader.claim(PART_BYTES, 0..0)?;
        Some(behaviour)
    }

    fn part(&self, field: Field<shape::Part>) -> Option<Part> {
        let part = self.reader.read(field)?;
        let mut steps = self.steps(part.clocks, part.step).unwrap_or_default();
        self.reader.claim(PART_BYTES + steps.len() * size_of::<Effect>(), field.span())?;
        // Where `self` is also named, its two steps add up.
        if self.home.is_some() {
            steps.sort_by_key(|&(clock, _)| clock);
            steps.dedup_by(|later, kept| {
                if later.0 == kept.0 {
                    kept.1 = kept.1.saturating_add(later.1);
                }
                later.0 == kept.0
            });
        }
        let condition = part.r#if.and_then(|condition| self.condition(condition));
        let mut effects = self.cycles_and_sets(&part);
        for (clock, step) in steps {
            effects.push(Effect::Step { clock, step: Wire::new(self.clocks, self.overflows, clock, step).step });
        }
        Some(Part { condition, effects })
    }

    fn cycles_and_sets(&self, part: &shape::Part) -> Vec<Effect> {
        let mut effects = match self.reader.optional(part.cycle) {
            None => Vec::new(),
            Some(Cycles::One(list)) if self.reader.items(list).next().is_none() => Vec::new(),
            Some(Cycles::One(list)) => self.cycle(list).into_iter().collect(),
            Some(Cycles::Several(lists)) => self.reader.items(lists).filter_map(|list| self.cycle(list)).collect(),
        };
        let set = |clock, face| Some(Effect::Set { clock, position: self.position(clock, face)? });
        effects.extend(part.set.and_then(|table| self.by_clock(table, set)).unwrap_or_default());
        effects
    }

    fn cycle(&self, list: Field<ClockList>) -> Option<Effect> {
        let reader = self.reader;
        let repeated = |clocks: &Clocks, clock| {
            Diagnostic::error("repeated-clock", format!("clock {} is twice in one cycle", clocks.name(clock)))
                .advise("list it once: the last clock passes its position to the first")
        };
        let mut clocks = self.distinct_clocks(list, repeated)?;
        if clocks.len() < 2 {
            return reader.refuse(Diagnostic::error("bad-value", "a cycle needs two clocks or more").at(list.span()));
        }
        let modulus = |clock: usize| self.clocks.moduli[clock];
        if let Some((&odd, item)) =
            clocks.iter().zip(reader.items(list)).find(|&(&clock, _)| modulus(clock) != modulus(clocks[0]))
        {
            let [first, odd] =
                [clocks[0], odd].map(|clock| format!("clock {} has {}", self.clocks.name(clock), modulus(clock)));
            let help = format!("{first} positions, but {odd}");
            return reader.refuse(conflict("the clocks of a cycle must share a modulus", help, item.span()));
        }
        // Where `self` is also named, it keeps the first of its two places.
        let mut has_home = false;
        clocks.retain(|&clock| Some(clock) != self.home || !std::mem::replace(&mut has_home, true));
        reader.claim(CYCLE_BYTES + clocks.len() * size_of::<usize>(), list.span())?;
        Some(Effect::Cycle(clocks))
    }
}
