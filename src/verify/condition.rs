//! Conditions and targets as written, and the failures of formulas.

use crate::diagnostic::Diagnostic;
use crate::formula::{Evaluation, Evaluator};
use crate::model::{Alternative, Clocks, Condition, Formula, Goal, Pattern, Puzzle, Target, Term};

/// The item of a condition that holds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Met<'a> {
    Pattern(&'a Pattern),
    Formula(&'a Formula),
}

impl Met<'_> {
    pub fn describe(self, clocks: &Clocks) -> String {
        match self {
            Met::Pattern(pattern) => clocks.describe_pattern(pattern),
            Met::Formula(formula) => formula.describe(),
        }
    }
}

/// The first item that holds. This is not the test of patterns that the engines use.
pub(super) fn met<'a>(condition: &'a Condition, state: &mut Evaluation<'_, 'a>) -> Result<Option<Met<'a>>, Diagnostic> {
    match condition {
        Condition::AnyOf(patterns) => Ok(matching_pattern(patterns, state.positions()).map(Met::Pattern)),
        Condition::Formulas(alternatives) => first_met(alternatives, state),
        Condition::Both(both) if met(&both[0], state)?.is_some() => met(&both[1], state),
        Condition::Both(_) => Ok(None),
    }
}

fn first_met<'a>(all: &'a [Alternative], state: &mut Evaluation<'_, 'a>) -> Result<Option<Met<'a>>, Diagnostic> {
    for alternative in all {
        match alternative {
            Alternative::Pattern(pattern) if unmet_term(pattern, state.positions()).is_none() => {
                return Ok(Some(Met::Pattern(pattern)));
            }
            Alternative::Formula(formula) if state.holds(formula)? => return Ok(Some(Met::Formula(formula))),
            Alternative::Pattern(_) | Alternative::Formula(_) => {}
        }
    }
    Ok(None)
}

#[inline(always)]
pub(crate) fn holds(condition: &Condition, positions: &[u32]) -> Result<bool, Diagnostic> {
    match condition {
        // Setting up an evaluation would take longer than the test.
        Condition::AnyOf(patterns) => match &patterns[..] {
            [pattern] => Ok(unmet_term(pattern, positions).is_none()),
            _ => Ok(matching_pattern(patterns, positions).is_some()),
        },
        Condition::Formulas(_) | Condition::Both(_) => evaluates_true(condition, positions),
    }
}

fn evaluates_true(condition: &Condition, positions: &[u32]) -> Result<bool, Diagnostic> {
    Ok(Evaluator::once(positions, |state| met(condition, state))?.is_some())
}

pub(crate) fn met_alternative<'a>(all: &'a [Alternative], positions: &[u32]) -> Result<Option<Met<'a>>, Diagnostic> {
    Evaluator::once(positions, |state| first_met(all, state))
}

/// The item of `avoid` that forbids a state.
pub(super) fn forbidding<'a>(puzzle: &'a Puzzle, positions: &[u32]) -> Result<Option<Met<'a>>, Diagnostic> {
    puzzle.avoid().map_or(Ok(None), |avoid| Evaluator::once(positions, |state| met(avoid, state)))
}

/// Not where `avoid` fails.
pub(crate) fn is_forbidden(puzzle: &Puzzle, positions: &[u32]) -> bool {
    matches!(forbidding(puzzle, positions), Ok(Some(_)))
}

pub(super) fn matching_pattern<'a>(patterns: &'a [Pattern], positions: &[u32]) -> Option<&'a Pattern> {
    patterns.iter().find(|pattern| unmet_term(pattern, positions).is_none())
}

#[inline(always)]
pub(super) fn unmet_term<'a>(pattern: &'a Pattern, positions: &[u32]) -> Option<&'a Term> {
    // A solution can have millions of moves, and only as loops is this inlined.
    'terms: for term in pattern.terms() {
        let position = positions[term.clock as usize];
        for range in term.allowed.ranges() {
            if range.contains(&position) {
                continue 'terms;
            }
        }
        return Some(term);
    }
    None
}

/// Works out `avoid` in a state and, unless that forbids it, the target.
pub(crate) fn check_target_formulas(puzzle: &Puzzle, target: &Target, positions: &[u32]) -> Result<(), Diagnostic> {
    let is_allowed = forbidding(puzzle, positions)?.is_none();
    match target.goal() {
        Goal::Formulas(alternatives) if is_allowed => met_alternative(alternatives, positions).map(drop),
        Goal::Positions(_) | Goal::Same | Goal::Patterns(_) | Goal::Formulas(_) => Ok(()),
    }
}
