//! Decides what a case pins of its presses: `solution` and `needs_every_switch`.

use super::evidence;
use crate::budget::{Limits, Stop};
use crate::diagnostic::{Diagnostic, Error};
use crate::file::Case;
use crate::model::{Outcome, Puzzle, Solution};
use crate::solve::Solver;
use crate::verify::Replay;

/// Why the case's `solution` doesn't reach the target at the least cost.
pub(super) fn wrong_solution(
    puzzle: &Puzzle,
    subject: &str,
    case: &Case,
    outcome: &Outcome,
) -> Result<Option<Diagnostic>, Error> {
    let Some((text, span)) = &case.solution else { return Ok(None) };
    let subject = format!("the solution of {subject}");
    let wrong = |problem: &str, mut help: Vec<String>| {
        help.extend(outcome.best().map(|best| format!("{} solves it", evidence::moves(puzzle, best.moves()))));
        let fault = Diagnostic::error("wrong-solution", format!("{subject} {problem}")).at(span.clone());
        Ok(Some(if help.is_empty() { fault } else { fault.advise(help.join("; ")) }))
    };
    let undecided = |stop| Ok(Some(evidence::undecided(&subject, stop).at(span.clone())));

    let moves = match puzzle.parse_moves(text) {
        Err(Error::Invalid(faults)) => return wrong(&format!("can't be played: {}", faults[0].message()), Vec::new()),
        moves => moves?,
    };
    let mut replay = Replay::new(puzzle, &case.start)?;
    for (number, step) in (1..).zip(moves) {
        match replay.press(step) {
            Err(Error::Invalid(faults)) if faults[0].code() == "illegal-press" => {
                return wrong(&format!("can't be played: at move {number}, {}", faults[0].message()), Vec::new());
            }
            Err(Error::Invalid(faults)) if faults[0].code() == "limit" => return undecided(Stop::Work),
            pressed => pressed?,
        }
    }
    replay.check_formulas(&case.target)?;
    if !replay.shows(&case.target) {
        return wrong("misses the target", vec![format!("it ends in {}", evidence::state(puzzle, &replay.state()))]);
    }
    if let Some((quota, used)) = replay.unmet_quota() {
        let title = puzzle.switches.quota_title(&puzzle.clocks, quota);
        return wrong("has too few presses", vec![format!("{title} needs {}, and has {used}", quota.presses())]);
    }
    let cost = replay.cost();
    if let Some(best) = outcome.best().filter(|best| best.cost() < cost) {
        return wrong(&format!("costs {cost}, but one of cost {} exists", best.cost()), Vec::new());
    }
    match outcome {
        Outcome::Solved(solution) if solution.cost() == cost => Ok(None),
        Outcome::Stopped(unproved) if unproved.lower_bound() == cost => Ok(None),
        Outcome::Stopped(unproved) if unproved.lower_bound() < cost => undecided(unproved.reason()),
        Outcome::Solved(_) | Outcome::Stopped(_) | Outcome::Unsolvable(_) => {
            Err(Error::Bug(format!("{subject} works at a cost of {cost}, but the engines give {outcome:?}")))
        }
    }
}

/// Why `needs_every_switch` doesn't hold. An unsolvable case has failed already.
pub(super) fn spare_switch(
    puzzle: &Puzzle,
    subject: &str,
    case: &Case,
    outcome: &Outcome,
    solutions: &[Solution],
    limits: &Limits,
) -> Result<Option<Diagnostic>, Error> {
    let Some(span) = &case.needs_every_switch else { return Ok(None) };
    let found = match outcome {
        Outcome::Solved(solution) => cheapest_with_spare(puzzle, case, solution, solutions, limits),
        Outcome::Stopped(unproved) => Err(unproved.reason().into()),
        Outcome::Unsolvable(_) => Ok(None),
    };
    let fault = match found {
        Ok(None) => return Ok(None),
        Ok(Some((switch, solution))) => {
            let (name, moves) = (puzzle.switches.name(&puzzle.clocks, switch), solution.moves());
            Diagnostic::error("spare-switch", format!("{subject} doesn't need switch {name}")).advise(format!(
                "{} solves it at the least cost, {}",
                evidence::moves(puzzle, moves),
                solution.cost()
            ))
        }
        Err(Error::Stopped(stop)) => evidence::undecided(&format!("`needs_every_switch` of {subject}"), stop),
        Err(error) => return Err(error),
    };
    Ok(Some(fault.at(span.clone())))
}

/// A switch, and a cheapest solution that doesn't press it. `listed` are the first two, if any were asked for.
fn cheapest_with_spare(
    puzzle: &Puzzle,
    case: &Case,
    cheapest: &Solution,
    listed: &[Solution],
    limits: &Limits,
) -> Result<Option<(usize, Solution)>, Error> {
    for solution in listed.iter().chain([cheapest]) {
        // A net count of 0 may hide presses that take one another back.
        let mut is_pressed = vec![false; puzzle.rules().len()];
        solution.moves().iter().for_each(|step| is_pressed[step.switch] |= step.times != 0);
        if let Some(switch) = is_pressed.iter().position(|&is_pressed| !is_pressed) {
            return Ok(Some((switch, solution.clone())));
        }
    }
    if listed.len() == 1 {
        return Ok(None);
    }
    let least = cheapest.cost();
    let is_decided =
        |outcome: &Outcome| outcome.lower_bound() > least || outcome.best().is_some_and(|best| best.cost() == least);
    let mut stopped = None;
    for switch in 0..puzzle.rules().len() {
        let mut solver = Solver::new(&puzzle.without_presses_of(switch)).limits(limits);
        let outcome = solver.solve_briefly(&case.start, &case.target, &is_decided)?;
        match outcome.best() {
            Some(best) if best.cost() < least => {
                return Err(Error::Bug(format!("{best:?} has one switch less, but is cheaper than {cheapest:?}")));
            }
            Some(best) if best.cost() == least => return Ok(Some((switch, best.clone()))),
            _ if is_decided(&outcome) => {}
            _ => stopped = outcome.stop(),
        }
    }
    stopped.map_or(Ok(None), |stop| Err(stop.into()))
}
