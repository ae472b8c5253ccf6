//! Levels for a file that requires `rising`.

use std::borrow::Cow;

use super::levels::Level;
use super::request::LevelRequest;
use crate::budget::Limits;
use crate::diagnostic::{Diagnostic, Error};
use crate::model::{Outcome, Puzzle};
use crate::solve::Solver;

/// The request without the costs below that of the last earlier case. It always has a range, so each level gets a cost.
pub(super) fn narrowed<'r>(
    request: &'r LevelRequest,
    puzzle: &Puzzle,
    limits: &Limits,
) -> Result<Cow<'r, LevelRequest>, Error> {
    if !request.required.rising || request.count == request.unsolvable {
        return Ok(Cow::Borrowed(request));
    }
    let (least, most) = request.cost_range().into_inner();
    let before = last_cost(request, puzzle, limits)?;
    if before > most {
        let message =
            format!("the file requires `rising`, and its last solvable case costs {before}, which is above {most}");
        return Err(Diagnostic::error("usage", message).into());
    }
    Ok(Cow::Owned(request.clone().cost(least.max(before)..=most)))
}

fn last_cost(request: &LevelRequest, puzzle: &Puzzle, limits: &Limits) -> Result<u64, Error> {
    let mut solver = Solver::new(puzzle).limits(limits).fewest_runs(false);
    for (start, target) in request.earlier.iter().rev() {
        match solver.solve(start, target)?.outcome() {
            Outcome::Solved(solution) => return Ok(solution.cost()),
            Outcome::Stopped(unproved) => return Err(unproved.reason().into()),
            Outcome::Unsolvable(_) => {}
        }
    }
    Ok(0)
}

/// By cost. The unsolvable levels keep their random places.
pub(super) fn sort(levels: &mut [Level]) {
    let mut solvable = Vec::from_iter(levels.iter().filter(|level| level.is_solvable).cloned());
    crate::sort::by_key(&mut solvable, |level| level.cost);
    levels.iter_mut().filter(|level| level.is_solvable).zip(solvable).for_each(|(place, level)| *place = level);
}
