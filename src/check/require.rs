//! Decides `[require]`, by algebra where that is enough and from all least costs otherwise.

use std::cell::OnceCell;
use std::ops::Range;

use super::evidence;
use crate::analysis::{Costs, Effort, Survey, confirm_worst_case, quiet_basis, start_solved_by};
use crate::budget::{Budget, Limits, Stop};
use crate::diagnostic::{Diagnostic, Error};
use crate::file::PuzzleFile;
use crate::model::{Goal, Move, Order, Outcome, Puzzle, State, Target};
use crate::solve::Solver;
use crate::verify::why_unsolvable;

struct Judge<'a> {
    puzzle: &'a Puzzle,
    target: &'a Target,
    limits: &'a Limits,
    budget: &'a Budget,
    survey: OnceCell<Result<Survey<'a>, Stop>>,
    costs: OnceCell<Result<Costs, Stop>>,
}

/// Why a requirement fails, if it does.
type Ruling = Result<Option<Diagnostic>, Error>;

/// Refuses a requirement that means nothing for the file's target.
pub(crate) fn check_requirements_apply(file: &PuzzleFile) -> Result<(), Diagnostic> {
    match (&file.requirements.unique_solution, file.target().goal()) {
        (None, _) | (_, Goal::Positions(_) | Goal::Same) => Ok(()),
        (Some(span), Goal::Patterns(_) | Goal::Formulas(_)) => {
            let message = "`unique_solution` is about quiet patterns, which need a target that offers no choice";
            let fault = Diagnostic::error("conflict", message).advise("put `unique = true` on each case instead");
            Err(file.lines.locate(fault.at(span.clone())))
        }
    }
}

pub(super) fn decide(file: &PuzzleFile, limits: &Limits) -> Result<Vec<Diagnostic>, Error> {
    check_requirements_apply(file)?;
    let budget = Budget::new(limits);
    let judge = Judge {
        puzzle: file.puzzle(),
        target: file.target(),
        limits,
        budget: &budget,
        survey: OnceCell::new(),
        costs: OnceCell::new(),
    };
    let mut faults = Vec::new();
    let mut record = |key: &str, span: &Range<usize>, ruling: Ruling| {
        let fault = match ruling {
            Err(Error::Stopped(stop)) => Some(evidence::undecided(key, stop)),
            ruling => ruling?,
        };
        faults.extend(fault.map(|fault| fault.at(span.clone())));
        Ok::<(), Error>(())
    };
    let required = &file.requirements;
    if let Some(span) = &required.unique_solution {
        record("`unique_solution`", span, judge.unique_solution())?;
    }
    if let Some(span) = &required.always_solvable {
        record("`always_solvable`", span, judge.always_solvable())?;
    }
    if let Some((most, span)) = &required.worst_case {
        record("`worst_case`", span, judge.worst_case(*most))?;
    }
    Ok(faults)
}

impl Judge<'_> {
    fn survey(&self) -> Result<&Survey<'_>, Stop> {
        let survey = self.survey.get_or_init(|| Survey::new(self.puzzle, self.target, Effort::Full, self.budget));
        survey.as_ref().map_err(|&stop| stop)
    }

    fn costs(&self) -> Result<&Costs, Stop> {
        self.costs.get_or_init(|| self.survey()?.costs(0)).as_ref().map_err(|&stop| stop)
    }

    fn unique_solution(&self) -> Ruling {
        // A puzzle without equations has been refused by now, and must never pass.
        let Some(quiet) = self.survey()?.quiet() else {
            return Err(Error::Bug("`unique_solution` was asked of a puzzle that has no equations".into()));
        };
        let Some(counts) = quiet_basis(self.puzzle, quiet?, 1, self.budget)?.pop() else { return Ok(None) };
        let moves = counts.into_iter().enumerate().map(|(switch, times)| Move::new(switch, times));
        let help = format!("{} can be added to any solution", evidence::moves(self.puzzle, moves));
        let message = "solutions are not unique: the wiring has a quiet pattern";
        Ok(Some(Diagnostic::error("quiet-pattern", message).advise(help)))
    }

    fn always_solvable(&self) -> Ruling {
        let puzzle = self.puzzle;
        let equations = self.survey()?.equations.as_ref();
        let start = match equations.and_then(|equations| equations.some_invariant()) {
            // One step of a clock that an invariant weighs changes its sum.
            Some(invariant) => {
                let mut positions = start_solved_by(puzzle, self.target, &[], |_| 0).positions().to_vec();
                let clock = invariant.weights().iter().position(|&weight| weight != 0).unwrap_or(0);
                positions[clock] = (positions[clock] + 1) % puzzle.moduli()[clock];
                Some(State::new(positions))
            }
            // With no invariant the presses reach every state, unless a cap stands in the way.
            None if equations.is_some_and(|equations| !equations.problem.has_caps()) => None,
            None => self.costs()?.unsolvable.clone(),
        };
        let Some(start) = start else { return Ok(None) };
        let why = match Solver::new(puzzle).limits(self.limits).solve(&start, self.target)?.outcome() {
            Outcome::Unsolvable(proof) => why_unsolvable(puzzle, &start, self.target, proof.as_ref()),
            Outcome::Stopped(unproved) => return Err(unproved.reason().into()),
            solved @ Outcome::Solved(_) => {
                return Err(Error::Bug(format!("{start:?} is unsolvable by analysis, but gives {solved:?}")));
            }
        };
        let help = format!("the start {} can't. {why}", evidence::state(puzzle, &start));
        Ok(Some(Diagnostic::error("not-always-solvable", "not every state can reach the target").advise(help)))
    }

    fn worst_case(&self, most: u64) -> Ruling {
        let highest_total = match self.puzzle.order() {
            Order::Irrelevant => self.puzzle.rules().iter().map(|rule| rule.max_cost()).sum(),
            Order::Unreduced | Order::Matters => u64::MAX,
        };
        if highest_total <= most {
            return Ok(None);
        }
        let costs = self.costs()?;
        confirm_worst_case(self.puzzle, self.target, costs, self.limits)?;
        if costs.worst <= most {
            return Ok(None);
        }
        let message = format!("no start should cost more than {most}, but the worst case is {}", costs.worst);
        let help = format!("the start {} costs that much", evidence::state(self.puzzle, &costs.hardest));
        Ok(Some(Diagnostic::error("worst-case", message).advise(help)))
    }
}
