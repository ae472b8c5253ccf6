//! What a press does, read straight from the puzzle as written.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::condition::{Met, forbidding, holds, met, unmet_term};
use crate::diagnostic::Diagnostic;
use crate::formula::{Change, Evaluator};
use crate::model::{Behaviour, Condition, Effect, Move, Overflow, Puzzle, Quota, Stamp, Wire, listed};

/// Why a move is not allowed.
#[derive(Clone, Debug)]
pub(crate) enum Refusal<'a> {
    Backwards,
    Cap(u64),
    /// The press would pass the `max` of this quota.
    Quota(&'a Quota),
    /// The left side of a rewrite doesn't match these clocks and positions.
    Stamp(&'a Stamp, Vec<(usize, u32)>),
    PastEnd {
        clock: usize,
    },
    /// The switch's `if` failed, with the clock and position that a lone pattern stumbled on.
    Condition(&'a Condition, Option<(usize, u32)>),
    /// The press would show a state in which this item of `avoid` holds.
    Avoid(Met<'a>),
    /// The state before the press is one that `avoid` forbids.
    ForbiddenStart(Met<'a>),
    /// No rule: the move has too many presses to play one by one.
    TooLong(u64),
    /// No rule either: a formula has failed.
    Failure(Diagnostic),
}

impl From<Diagnostic> for Refusal<'_> {
    fn from(failure: Diagnostic) -> Self {
        Refusal::Failure(failure)
    }
}

impl Refusal<'_> {
    pub fn explain(&self, puzzle: &Puzzle, switch: usize) -> Diagnostic {
        let clocks = &puzzle.clocks;
        let problem = match *self {
            Refusal::Failure(ref failure) => return failure.clone(),
            Refusal::Backwards => "can't go backwards".into(),
            Refusal::Cap(cap) => format!("would be pressed more than its cap of {cap}"),
            Refusal::Quota(quota) => {
                let title = puzzle.switches.quota_title(clocks, quota);
                format!("would be pressed too often: `uses` allows {title} {}", quota.presses())
            }
            Refusal::Stamp(stamp, ref shown) => {
                let shows = |&(clock, at): &(usize, u32)| {
                    format!("{} shows {}", clocks.cell_label(clock), clocks.face(clock, at))
                };
                format!(
                    "doesn't match its stamp {}: {}",
                    stamp.drawing,
                    listed(shown.iter().map(shows), 9, ", ", " and ")
                )
            }
            Refusal::PastEnd { clock } => format!("would push clock {} past its end", clocks.name(clock)),
            Refusal::Condition(condition, None) => {
                format!("can be pressed only if {}", clocks.describe_condition(condition))
            }
            Refusal::Condition(condition, Some((clock, position))) => format!(
                "can be pressed only if {}, but {} shows {}",
                clocks.describe_condition(condition),
                clocks.subject(clock),
                clocks.face(clock, position)
            ),
            Refusal::Avoid(item) => {
                format!("would lead to a state that `avoid` forbids: {}", item.describe(clocks))
            }
            Refusal::ForbiddenStart(item) => {
                format!("can't be pressed, since `avoid` forbids the start: {}", item.describe(clocks))
            }
            Refusal::TooLong(most) => format!("is pressed too often to replay: over {most} times with no state twice"),
        };
        let code = if matches!(self, Refusal::TooLong(_)) { "limit" } else { "illegal-press" };
        Diagnostic::error(code, format!("switch {} {problem}", puzzle.switches.name(clocks, switch)))
    }
}

/// The refusal for an `if` that doesn't hold.
fn unmet<'a>(condition: &'a Condition, positions: &[u32]) -> Refusal<'a> {
    let term = match condition.patterns() {
        Some([pattern]) => unmet_term(pattern, positions),
        _ => None,
    };
    Refusal::Condition(condition, term.map(|term| (term.clock as usize, positions[term.clock as usize])))
}

/// Why a rewrite whose condition fails is refused: for the `if` beside it, or for its left side.
fn as_written<'a>(puzzle: &'a Puzzle, switch: usize, positions: &[u32]) -> Option<Refusal<'a>> {
    let stamp = puzzle.switches.rewrite_of(switch)?;
    if let Some(condition) = stamp.condition.as_ref().filter(|condition| holds(condition, positions) == Ok(false)) {
        return Some(unmet(condition, positions));
    }
    let left_side = match puzzle.behaviour(switch).condition.as_ref()? {
        Condition::Both(both) => &both[1],
        condition @ (Condition::AnyOf(_) | Condition::Formulas(_)) => condition,
    };
    let read: BTreeSet<usize> = left_side.reads().collect();
    Some(Refusal::Stamp(stamp, read.into_iter().map(|clock| (clock, positions[clock])).collect()))
}

/// Why a switch whose `if` doesn't hold is refused.
#[cold]
fn unmet_if<'a>(puzzle: &'a Puzzle, switch: usize, positions: &[u32]) -> Refusal<'a> {
    let unmet = puzzle.behaviour(switch).condition.as_ref().map(|condition| unmet(condition, positions));
    as_written(puzzle, switch, positions).or(unmet).expect("the switch has an `if`")
}

/// Space that one press after another works in. A solution may have many millions.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch<'a> {
    after: Vec<u32>,
    effects: Vec<Cow<'a, Effect>>,
    steps: Vec<(usize, i64)>,
}

/// Plays all presses of a move, or else leaves `positions` as they were.
#[inline(always)]
pub(super) fn make_move<'a>(
    puzzle: &'a Puzzle,
    behaviour: &'a Behaviour,
    positions: &mut Vec<u32>,
    step: Move,
    patience: u64,
    scratch: &mut Scratch<'a>,
) -> Result<(), Refusal<'a>> {
    let (Behaviour { condition, effects, also }, is_single) = (behaviour, step.times.unsigned_abs() == 1);
    if effects.is_empty() && also.is_empty() && puzzle.avoid().is_none() && (condition.is_none() || is_single) {
        if let Some(condition) = condition
            && !holds(condition, positions)?
        {
            return Err(unmet_if(puzzle, step.switch, positions));
        }
        // A clock moves one way throughout such a move, so it is enough to look at where it ends.
        let wires = puzzle.wires(step.switch);
        for wire in wires {
            let clock = wire.clock as usize;
            if puzzle.overflow_of(clock) == Overflow::Block && end_of(puzzle, wire, step, positions).is_none() {
                return Err(Refusal::PastEnd { clock });
            }
        }
        for wire in wires {
            if let Some(position) = end_of(puzzle, wire, step, positions) {
                positions[wire.clock as usize] = position;
            }
        }
        return Ok(());
    }
    make_any_move(puzzle, behaviour, positions, step, patience, scratch)
}

#[inline(always)]
fn end_of(puzzle: &Puzzle, wire: &Wire, step: Move, positions: &[u32]) -> Option<u32> {
    let clock = wire.clock as usize;
    turned(puzzle, clock, positions[clock], i128::from(step.times) * i128::from(wire.step))
}

/// [`make_move`] under every rule.
fn make_any_move<'a>(
    puzzle: &'a Puzzle,
    behaviour: &'a Behaviour,
    positions: &mut Vec<u32>,
    step: Move,
    patience: u64,
    scratch: &mut Scratch<'a>,
) -> Result<(), Refusal<'a>> {
    if let Some(item) = forbidding(puzzle, positions)? {
        return Err(Refusal::ForbiddenStart(item));
    }
    if step.times.unsigned_abs() == 1 {
        press_once(puzzle, behaviour, positions, step, scratch)
    } else {
        *positions = press_one_by_one(puzzle, behaviour, positions, step, patience, scratch)?;
        Ok(())
    }
}

/// Where a move of one press leads, whatever caps and `uses` say. `None` if it is not allowed.
pub(crate) fn after_press(puzzle: &Puzzle, before: &[u32], step: Move) -> Result<Option<Vec<u32>>, Diagnostic> {
    let mut positions = before.to_vec();
    match make_move(puzzle, puzzle.behaviour(step.switch), &mut positions, step, 1, &mut Scratch::default()) {
        Ok(()) => Ok(Some(positions)),
        Err(Refusal::Failure(fault)) => Err(fault),
        Err(_) => Ok(None),
    }
}

/// Once a state comes round again, so do all after it, and whole rounds can be skipped. Brent's
/// method finds that with one earlier state to compare to.
fn press_one_by_one<'a>(
    puzzle: &'a Puzzle,
    behaviour: &'a Behaviour,
    start: &[u32],
    step: Move,
    patience: u64,
    scratch: &mut Scratch<'a>,
) -> Result<Vec<u32>, Refusal<'a>> {
    let mut positions = start.to_vec();
    let mut earlier = start.to_vec();
    let mut played_at_earlier = 0;
    let mut played = 0_u64;
    let mut left = step.times.unsigned_abs();
    while left > 0 {
        if played == patience {
            return Err(Refusal::TooLong(patience));
        }
        press_once(puzzle, behaviour, &mut positions, step, scratch)?;
        played += 1;
        left -= 1;
        if positions == earlier {
            left %= played - played_at_earlier;
        } else if played.is_power_of_two() {
            earlier.clone_from(&positions);
            played_at_earlier = played;
        }
    }
    Ok(positions)
}

/// One press in the direction of a move. If it is refused, `positions` stay as they were.
fn press_once<'a>(
    puzzle: &'a Puzzle,
    behaviour: &'a Behaviour,
    positions: &mut Vec<u32>,
    Move { switch, times }: Move,
    Scratch { after, effects, steps }: &mut Scratch<'a>,
) -> Result<(), Refusal<'a>> {
    let (before, is_backwards) = (&positions[..], times < 0);
    if !list_effects(puzzle, behaviour, before, effects)? {
        return Err(unmet_if(puzzle, switch, before));
    }

    steps.clear();
    steps.extend(puzzle.wires(switch).iter().map(|wire| (wire.clock as usize, i64::from(wire.step))));
    after.clone_from(positions);
    let mut cycles_to_undo = Vec::new();
    for effect in effects.iter().map(|effect| &**effect) {
        match effect {
            Effect::Formula(_) => unreachable!("it has been worked out"),
            Effect::Cycle(cycle) if is_backwards => cycles_to_undo.push(cycle),
            Effect::Cycle(cycle) => pass_along(cycle.iter(), after),
            Effect::Set { .. } if is_backwards => return Err(Refusal::Backwards),
            &Effect::Set { clock, position } => after[clock] = position,
            &Effect::Step { clock, step } => steps.push((clock, step.into())),
        }
    }
    steps.sort_unstable();
    for of_clock in steps.chunk_by(|a, b| a.0 == b.0) {
        let (clock, sum) = (of_clock[0].0, of_clock.iter().map(|&(_, step)| i128::from(step)).sum::<i128>());
        after[clock] = turned(puzzle, clock, after[clock], if is_backwards { -sum } else { sum })
            .ok_or(Refusal::PastEnd { clock })?;
    }
    for cycle in cycles_to_undo.iter().rev() {
        pass_along(cycle.iter().rev(), after);
    }
    if let Some(item) = forbidding(puzzle, after)? {
        return Err(Refusal::Avoid(item));
    }
    std::mem::swap(positions, after);
    Ok(())
}

/// Leaves in `plain` the effects of a press in order, with every formula worked out. Returns whether its `if` holds.
fn list_effects<'a>(
    puzzle: &'a Puzzle,
    Behaviour { condition, effects, also }: &'a Behaviour,
    before: &[u32],
    plain: &mut Vec<Cow<'a, Effect>>,
) -> Result<bool, Diagnostic> {
    let parts = also.iter().map(|part| (&part.condition, &part.effects));
    // All formulas of a press share their `let`s and their limit on work.
    Evaluator::once(before, |state| {
        plain.clear();
        if let Some(condition) = condition
            && met(condition, state)?.is_none()
        {
            return Ok(false);
        }
        for (condition, effects) in std::iter::once((&None, effects)).chain(parts) {
            if let Some(condition) = condition
                && met(condition, state)?.is_none()
            {
                continue;
            }
            for effect in effects {
                let mut add = |change: Change| {
                    plain.push(Cow::Owned(change.to_effect(&puzzle.clocks, &puzzle.switches.overflows)))
                };
                match effect.formula() {
                    Some(formula) => state.changes(formula, &mut add)?,
                    None => plain.push(Cow::Borrowed(effect)),
                }
            }
        }
        Ok(true)
    })
}

/// Works out `avoid` in a state and, unless that forbids it, the formulas of every switch that a press would.
pub(crate) fn check_switch_formulas(puzzle: &Puzzle, positions: &[u32]) -> Result<(), Diagnostic> {
    if forbidding(puzzle, positions)?.is_some() {
        return Ok(());
    }
    for behaviour in puzzle.switches.behaviours.values().filter(|behaviour| behaviour.has_formula()) {
        list_effects(puzzle, behaviour, positions, &mut Vec::new())?;
    }
    Ok(())
}

/// Each clock's position goes to the next clock, and the last one's to the first.
fn pass_along<'c>(mut clocks: impl Iterator<Item = &'c usize>, positions: &mut [u32]) {
    let Some(&first) = clocks.next() else { return };
    let mut carried = positions[first];
    for &clock in clocks {
        std::mem::swap(&mut carried, &mut positions[clock]);
    }
    positions[first] = carried;
}

/// Where a clock ends when it is pushed by `amount`. `None` if it blocks.
#[inline(always)]
fn turned(puzzle: &Puzzle, clock: usize, position: u32, amount: i128) -> Option<u32> {
    let modulus = i128::from(puzzle.moduli()[clock]);
    let arrival = i128::from(position) + amount;
    match puzzle.overflow_of(clock) {
        // The usual case. A division would take longer than all the rest of a press.
        Overflow::Wrap if (0..2 * modulus).contains(&arrival) => {
            Some(if arrival < modulus { arrival } else { arrival - modulus } as u32)
        }
        Overflow::Wrap => Some(arrival.rem_euclid(modulus) as u32),
        Overflow::Block => (0..modulus).contains(&arrival).then_some(arrival as u32),
        Overflow::Clamp => Some(arrival.clamp(0, modulus - 1) as u32),
    }
}
