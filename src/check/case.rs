//! Decides one case.

use std::ops::RangeInclusive;

use super::report::Verdict;
use super::{evidence, pinned};
use crate::budget::Limits;
use crate::diagnostic::{Diagnostic, Error};
use crate::file::Case;
use crate::model::{Order, Outcome, Puzzle, Solution};
use crate::solve::Solver;
use crate::verify::why_unsolvable;

/// What solving a case came to.
pub(crate) struct Attempt {
    outcome: Outcome,
    /// The first two, if they were needed.
    solutions: Vec<Solution>,
}

impl Attempt {
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    pub fn solutions(&self) -> &[Solution] {
        &self.solutions
    }

    pub fn into_outcome(self) -> Outcome {
        self.outcome
    }
}

/// Where any solution that is cheap enough will do, proving the minimum isn't worth a long wait, unless the caller
/// `needs_least` itself.
pub(crate) fn solve(solver: &mut Solver, case: &Case, needs_least: bool) -> Result<Attempt, Error> {
    // A lone solution settles `needs_every_switch`, and where presses commute the list comes cheap.
    let lists = case.is_unique() || (case.needs_every_switch() && solver.puzzle().order() == Order::Irrelevant);
    solver.set_listed(if lists { 2 } else { 0 });
    let pins_presses = case.is_unique() || case.needs_every_switch() || case.solution.is_some();
    let has_least = case.expect.as_ref().is_some_and(|costs| *costs.start() > 0);
    if needs_least || has_least || case.is_cost_written || pins_presses {
        let answer = solver.solve(&case.start, &case.target)?;
        return Ok(Attempt { solutions: answer.solutions().to_vec(), outcome: answer.into_outcome() });
    }
    let puzzle = &solver.puzzle().clone();
    let is_decided = |outcome: &Outcome| {
        let fault = judge(puzzle, "", case, &Attempt { outcome: outcome.clone(), solutions: Vec::new() });
        fault.is_none_or(|fault| Verdict::of(&fault) != Verdict::Undecided)
    };
    Ok(Attempt { outcome: solver.solve_briefly(&case.start, &case.target, &is_decided)?, solutions: Vec::new() })
}

/// Each of a case's own assertions that doesn't pass.
pub(crate) fn faults(
    puzzle: &Puzzle,
    subject: &str,
    case: &Case,
    attempt: &Attempt,
    limits: &Limits,
) -> Result<Vec<Diagnostic>, Error> {
    let mut faults = Vec::from_iter(judge(puzzle, subject, case, attempt));
    faults.extend(pinned::wrong_solution(puzzle, subject, case, attempt.outcome())?);
    faults.extend(pinned::spare_switch(puzzle, subject, case, attempt.outcome(), attempt.solutions(), limits)?);
    Ok(faults)
}

/// Why a case's `expect` or `unique` doesn't pass. Even a stopped search may have proved enough, either way.
pub(super) fn judge(puzzle: &Puzzle, subject: &str, case: &Case, attempt: &Attempt) -> Option<Diagnostic> {
    let outcome = attempt.outcome();
    let failure = |code, problem: &str, help: String| {
        Some(Diagnostic::error(code, format!("{subject} {problem}")).advise(help).at(case.span.clone()))
    };
    let lower_bound = match (outcome, &case.expect) {
        (Outcome::Solved(solution), _) => solution.cost(),
        (Outcome::Stopped(unproved), _) => unproved.lower_bound(),
        (Outcome::Unsolvable(_), None) => return None,
        (Outcome::Unsolvable(proof), Some(_)) => {
            let why = why_unsolvable(puzzle, &case.start, &case.target, proof.as_ref());
            return failure("unsolvable", "is unsolvable", why);
        }
    };
    let undecided = outcome.stop().map(|stop| evidence::undecided(subject, stop).at(case.span.clone()));
    let Some(best) = outcome.best() else { return undecided };
    let cost = best.cost();
    let presses = || evidence::moves(puzzle, best.moves());
    let Some(expected) = &case.expect else {
        let problem = format!("should be unsolvable, but has a solution of cost {cost}");
        return failure("solvable", &problem, format!("{} solves it", presses()));
    };
    if cost < *expected.start() {
        let problem = format!("should cost {}, but has a solution of cost {cost}", in_words(expected));
        return failure("wrong-cost", &problem, format!("{} solves it", presses()));
    }
    if lower_bound > *expected.end() {
        let problem = format!("should cost {}, but no solution costs less than {lower_bound}", in_words(expected));
        return failure("wrong-cost", &problem, format!("the cheapest solution found costs {cost}: {}", presses()));
    }
    if let (Some(span), [first, second, ..]) = (&case.unique, &attempt.solutions[..]) {
        let [first, second] = [first, second].map(|solution| evidence::moves(puzzle, solution.moves()));
        let problem = format!("has more than one cheapest solution, of cost {cost}");
        let fault = failure("not-unique", &problem, format!("{first} solves it, and so does {second}"));
        return fault.map(|fault| fault.at(span.clone()));
    }
    // The least cost lies between these two, so it is in range if both are.
    let is_proved = expected.contains(&lower_bound) && expected.contains(&cost) && case.unique.is_none();
    undecided.filter(|_| !is_proved)
}

fn in_words(costs: &RangeInclusive<u64>) -> String {
    match (*costs.start(), *costs.end()) {
        (least, most) if least == most => least.to_string(),
        (least, u64::MAX) => format!("at least {least}"),
        (0, most) => format!("at most {most}"),
        (least, most) => format!("{least} to {most}"),
    }
}
