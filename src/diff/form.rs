//! Rules in a normal form, in the numbers of a [`Frame`]. Equal forms mean the same.

use std::collections::BTreeMap;

use super::formulas::{FormulaKey, FormulaKeys};
use super::frame::Frame;
use super::pairing::{NEW, SIDES};
use crate::model::{
    Alternative, Behaviour, Condition, Effect, EffectFormula, Goal, Overflow, Pattern, PositionSet, Target, Term,
};
use crate::sort;

/// Rising clocks, each with ranges of its positions: some, but not all.
pub(super) type Terms = Vec<(usize, Vec<(u32, u32)>)>;
/// Rising clocks, each with a step that does something.
pub(super) type Steps = Vec<(usize, i64)>;

/// A set of states.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum States {
    All,
    /// Sorted, and each once.
    AnyOf(Vec<Terms>),
    Alike,
    Formula(FormulaKey),
    /// They are tried in order, since a formula may fail.
    Either(Vec<States>),
    Both(Vec<States>),
}

/// Where a clock's next position comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Clock(usize),
    Position(u32),
    /// A cycle through clocks whose positions are numbered differently in this puzzle. Only play can compare it.
    Renumbered(usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Act {
    /// Cycles and sets, composed into one.
    Move(BTreeMap<usize, Origin>),
    /// Its key, the clock that it sets if it is just one, and its formulas.
    Formula(&'static str, Option<usize>, Vec<FormulaKey>),
}

/// All that a press does.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Press {
    pub condition: States,
    pub steps: Steps,
    pub effects: Effects,
}

/// What a press does beyond the steps that it always adds.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Effects {
    acts: Vec<(States, Act)>,
    /// Steps are summed, so the order of these doesn't count.
    steps: Vec<(States, Steps)>,
}

pub(super) struct Forms<'a> {
    pub frame: &'a Frame<'a>,
    formulas: FormulaKeys,
}

impl<'a> Forms<'a> {
    pub fn new(frame: &'a Frame<'a>) -> Self {
        Forms { frame, formulas: FormulaKeys::default() }
    }

    pub fn target(&self, side: usize, target: &Target) -> States {
        match target.goal() {
            Goal::Positions(positions) => self.patterns(side, &[Pattern::from_positions(positions)]),
            Goal::Same => States::Alike,
            Goal::Patterns(patterns) => self.patterns(side, patterns),
            Goal::Formulas(alternatives) => self.alternatives(side, alternatives),
        }
    }

    /// No condition always holds.
    pub fn condition(&self, side: usize, condition: Option<&Condition>) -> States {
        match condition {
            None => States::All,
            Some(Condition::AnyOf(patterns)) => self.patterns(side, patterns),
            Some(Condition::Formulas(alternatives)) => self.alternatives(side, alternatives),
            Some(Condition::Both(both)) => {
                States::Both(both.iter().map(|own| self.condition(side, Some(own))).collect())
            }
        }
    }

    fn alternatives(&self, side: usize, alternatives: &[Alternative]) -> States {
        let form = |alternative: &Alternative| match alternative {
            Alternative::Pattern(pattern) => self.patterns(side, std::slice::from_ref(pattern)),
            Alternative::Formula(formula) => States::Formula(self.formulas.key(self.frame, side, formula)),
        };
        States::Either(alternatives.iter().map(form).collect())
    }

    fn patterns(&self, side: usize, patterns: &[Pattern]) -> States {
        let can_match = |pattern: &&Pattern| pattern.terms().iter().all(|term| term.allowed.count() > 0);
        let mut forms: Vec<Terms> = patterns.iter().filter(can_match).map(|own| self.terms(side, own)).collect();
        sort::by(&mut forms, Ord::cmp);
        forms.dedup();
        if forms.first().is_some_and(Vec::is_empty) { States::All } else { States::AnyOf(forms) }
    }

    fn terms(&self, side: usize, pattern: &Pattern) -> Terms {
        let frame = self.frame;
        let mut terms = Terms::new();
        for Term { clock, allowed } in pattern.terms() {
            let clock = *clock as usize;
            if allowed.count() == u64::from(frame.clocks(side).moduli[clock]) {
                continue;
            }
            let renumbered = frame.renumbers(side, clock).then(|| {
                PositionSet::new(allowed.positions().map(|at| frame.position(side, clock, at)).map(|at| at..=at))
            });
            let ranges = renumbered.as_ref().unwrap_or(allowed).ranges().iter();
            terms.push((frame.clock(side, clock), ranges.map(|range| (*range.start(), *range.end())).collect()));
        }
        sort::by_key(&mut terms, |term| term.0);
        terms
    }

    /// `behaviour` is that of the switch, as it is written or with its formulas written out.
    pub fn press(&self, side: usize, switch: usize, behaviour: &Behaviour) -> Press {
        let wires = self.frame.puzzles[side].wires(switch);
        let mut always: Steps = wires.iter().map(|wire| (wire.clock as usize, wire.step.into())).collect();
        let mut effects = Effects::default();
        let parts = behaviour.also.iter().map(|part| (part.condition(), part.effects()));
        for (condition, written) in std::iter::once((None, &behaviour.effects[..])).chain(parts) {
            let condition = self.condition(side, condition);
            let mut steps = Steps::new();
            for effect in written {
                match effect {
                    &Effect::Step { clock, step } => steps.push((clock, step.into())),
                    Effect::Cycle(cycle) => self.add_cycle(side, cycle, effects.moves_under(&condition)),
                    &Effect::Set { clock, position } => {
                        let origin = Origin::Position(self.frame.position(side, clock, position));
                        effects.moves_under(&condition).insert(self.frame.clock(side, clock), origin);
                    }
                    Effect::Formula(formula) => effects.acts.push((condition.clone(), self.computed(side, formula))),
                }
            }
            match condition {
                States::All => always.extend(steps),
                _ => effects.steps.push((condition, self.steps(side, steps))),
            }
        }
        for (_, act) in &mut effects.acts {
            if let Act::Move(moves) = act {
                moves.retain(|&clock, origin| *origin != Origin::Clock(clock));
            }
        }
        effects.acts.retain(|(_, act)| *act != Act::Move(BTreeMap::new()));
        effects.steps.retain(|(_, steps)| !steps.is_empty());
        sort::by(&mut effects.steps, |a, b| a.1.cmp(&b.1));
        Press {
            condition: self.condition(side, behaviour.condition.as_ref()),
            steps: self.steps(side, always),
            effects,
        }
    }

    fn add_cycle(&self, side: usize, cycle: &[usize], moves: &mut BTreeMap<usize, Origin>) {
        let frame = self.frame;
        // Where all clocks share their faces, a cycle moves those however they are numbered.
        let has_own_faces = SIDES.iter().any(|&side| frame.clocks(side).faces.len() > 1);
        let origin = |&own: &usize| {
            let clock = frame.clock(side, own);
            if has_own_faces && frame.renumbers(side, own) {
                return Origin::Renumbered(clock);
            }
            moves.get(&clock).copied().unwrap_or(Origin::Clock(clock))
        };
        let origins: Vec<Origin> = cycle.iter().map(origin).collect();
        moves.extend(cycle.iter().cycle().skip(1).map(|&next| frame.clock(side, next)).zip(origins));
    }

    fn computed(&self, side: usize, effect: &EffectFormula) -> Act {
        let (key, clock) = match effect {
            EffectFormula::Cycle(_) => ("cycle", None),
            EffectFormula::Set(_) => ("set", None),
            EffectFormula::Face { clock, .. } => ("set", Some(self.frame.clock(side, *clock))),
            EffectFormula::Steps { .. } => ("step", None),
        };
        Act::Formula(key, clock, effect.formulas().map(|own| self.formulas.key(self.frame, side, own)).collect())
    }

    /// Sums the steps of each clock. They are reduced only where both puzzles would do that alike.
    fn steps(&self, side: usize, mut steps: Steps) -> Steps {
        let (frame, new) = (self.frame, self.frame.puzzles[NEW]);
        steps.iter_mut().for_each(|(clock, _)| *clock = frame.clock(side, *clock));
        steps.sort_unstable();
        let summed = |of_clock: &[(usize, i64)]| {
            let (clock, sum) = (of_clock[0].0, of_clock.iter().map(|step| step.1).sum::<i64>());
            let wraps = frame.turns_alike(clock) && new.overflow_of(clock) == Overflow::Wrap;
            (clock, if wraps { sum.rem_euclid(new.moduli()[clock].into()) } else { sum })
        };
        steps.chunk_by(|a, b| a.0 == b.0).map(summed).filter(|step| step.1 != 0).collect()
    }
}

impl Effects {
    /// The cycles and sets that come last, to add to. Conditions read the state before the press, so parts with the
    /// same one apply together.
    fn moves_under(&mut self, condition: &States) -> &mut BTreeMap<usize, Origin> {
        if !matches!(self.acts.last(), Some((own, Act::Move(_))) if own == condition) {
            self.acts.push((condition.clone(), Act::Move(BTreeMap::new())));
        }
        match self.acts.last_mut() {
            Some((_, Act::Move(moves))) => moves,
            _ => unreachable!("one was just added"),
        }
    }

    /// Whether they are cycles and sets that always apply, or nothing. Their form then follows from what they do.
    pub fn are_fixed(&self) -> bool {
        let is_fixed = |(condition, act): &(States, Act)| match act {
            Act::Move(moves) => {
                *condition == States::All && !moves.values().any(|origin| matches!(origin, Origin::Renumbered(_)))
            }
            Act::Formula(..) => false,
        };
        self.steps.is_empty() && self.acts.iter().all(is_fixed)
    }

    /// Whether they put some clock on a position.
    pub fn set_a_clock(&self) -> bool {
        let is_set = |origin: &Origin| matches!(origin, Origin::Position(_));
        self.acts.iter().any(|(_, act)| matches!(act, Act::Move(moves) if moves.values().any(is_set)))
    }
}
