//! What looks at all states must first know that no formula fails in any.

use crate::budget::Budget;
use crate::diagnostic::Error;
use crate::model::{Puzzle, Target};
use crate::problem::Problem;
use crate::tuning::QUICK_FAILURE_WORK;
use crate::verify::check_formulas;

/// [`Error::Invalid`] at a formula that fails in some state; [`Error::Stopped`] if the states are too many to tell.
pub(super) fn check_all_states(
    puzzle: &Puzzle,
    target: &Target,
    problem: &Problem,
    budget: &Budget,
) -> Result<(), Error> {
    let Some(ordered) = problem.ordered() else { return Ok(()) };
    let Some(state) = ordered.failing_state(budget)? else { return Ok(()) };
    match check_formulas(puzzle, target, &state) {
        Err(fault) => {
            Err(fault.advise("this command looks at all states; rule out those that can't occur with `avoid`").into())
        }
        Ok(()) => Err(Error::Bug(format!("a formula fails in {state:?} as lowered, but not as written"))),
    }
}

/// The same for a command that solves each start it makes, which reports any failure that is in its way.
/// So it may pass where the states are too many to tell quickly.
pub(crate) fn check_states_quickly(puzzle: &Puzzle, target: &Target, budget: &Budget) -> Result<(), Error> {
    if !puzzle.has_formulas() && target.formulas().is_none() {
        return Ok(());
    }
    match check_all_states(puzzle, target, &Problem::new(puzzle, target), &budget.allowing(QUICK_FAILURE_WORK)) {
        Err(Error::Stopped(_)) => Ok(()),
        checked => checked,
    }
}
