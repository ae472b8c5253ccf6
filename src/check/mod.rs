//! Holds a file to its own assertions: lints, cases and requirements.

mod evidence;
mod report;
mod require;

use crate::budget::{Limits, Stop};
use crate::diagnostic::{Diagnostic, Error, Severity, quoted};
use crate::file::{Case, PuzzleFile};
use crate::model::{Outcome, Puzzle};
use crate::solve::{Answer, Solver, Strategy};
use crate::wiring::lints;
pub use report::{CaseReport, Report, Verdict};

fn verdict_of(diagnostic: &Diagnostic) -> Verdict {
    match diagnostic.severity() {
        Severity::Warning | Severity::Note => Verdict::Passed,
        Severity::Error if diagnostic.code() == evidence::UNDECIDED => Verdict::Undecided,
        Severity::Error => Verdict::Failed,
    }
}

impl PuzzleFile {
    /// Lints the wiring, solves the start and every case, and decides the requirements.
    ///
    /// # Errors
    /// [`Error::Invalid`] if `strategy` names an engine that doesn't apply, or [`Error::Bug`]. An
    /// assertion that fails is no error.
    pub fn check(&self, strategy: Strategy, limits: &Limits) -> Result<Report, Error> {
        let puzzle = self.puzzle();
        let mut solver = Solver::new(puzzle).strategy(strategy).limits(limits);
        solver.prepare(self.target())?;
        let mut diagnostics = lints::warnings(self);
        diagnostics.extend(lints::notes(self));
        if let Some((start, span)) = &self.start {
            let (name, start, target) = (String::new(), start.clone(), self.target().clone());
            let case = Case::new(name, start, target, Some(0..=u64::MAX), span.clone());
            diagnostics.extend(decide(&mut solver, "the start", &case)?.1);
        }
        let mut cases = Vec::new();
        for case in self.cases() {
            let (answer, diagnostic) = decide(&mut solver, &format!("case {}", quoted(&case.name)), case)?;
            let diagnostic = diagnostic.map(|fault| self.lines.locate(fault));
            diagnostics.extend(diagnostic.clone());
            let verdict = diagnostic.as_ref().map_or(Verdict::Passed, verdict_of);
            cases.push(CaseReport { name: case.name.clone(), verdict, outcome: answer.into_outcome(), diagnostic });
        }
        drop(solver);
        diagnostics.extend(require::decide(self, limits)?);
        diagnostics.sort_by_key(|diagnostic| diagnostic.span().map(|span| span.start));
        let occurs = |verdict: &Verdict| diagnostics.iter().any(|diagnostic| verdict_of(diagnostic) == *verdict);
        let verdict = [Verdict::Failed, Verdict::Undecided].into_iter().find(occurs).unwrap_or(Verdict::Passed);
        Ok(Report {
            verdict,
            diagnostics: diagnostics.into_iter().map(|diagnostic| self.lines.locate(diagnostic)).collect(),
            cases,
        })
    }
}

/// Where any solution that is cheap enough will do, proving the minimum isn't worth a long wait.
fn decide(solver: &mut Solver, subject: &str, case: &Case) -> Result<(Answer, Option<Diagnostic>), Error> {
    solver.set_listed(if case.unique.is_some() { 2 } else { 0 });
    let mut attempt = |is_hasty| {
        solver.set_hasty(is_hasty);
        let answer = solver.solve(&case.start, &case.target)?;
        let fault = judge(solver.puzzle(), subject, case, &answer);
        Ok((answer, fault))
    };
    let needs_minimum = case.unique.is_some() || case.expect.as_ref().is_some_and(|costs| *costs.start() > 0);
    let gave_up = |outcome: &Outcome| matches!(outcome, Outcome::Stopped(left) if left.reason() == Stop::Work);
    match attempt(!needs_minimum)? {
        (answer, Some(fault)) if verdict_of(&fault) == Verdict::Undecided && gave_up(answer.outcome()) => {
            attempt(false)
        }
        decided => Ok(decided),
    }
}

/// Why a case doesn't pass. Even a stopped search may have proved enough, either way.
fn judge(puzzle: &Puzzle, subject: &str, case: &Case, answer: &Answer) -> Option<Diagnostic> {
    let outcome = answer.outcome();
    let failure = |code, problem: String| Diagnostic::error(code, format!("{subject} {problem}")).at(case.span.clone());
    let (lower_bound, stop) = match outcome {
        Outcome::Solved(solution) => (solution.cost(), None),
        Outcome::Stopped(unproved) => (unproved.lower_bound(), Some(unproved.reason())),
        Outcome::Unsolvable(proof) => {
            let why = || evidence::why_unsolvable(puzzle, &case.start, &case.target, proof.as_ref());
            return case.expect.as_ref().map(|_| failure("unsolvable", "is unsolvable".into()).advise(why()));
        }
    };
    let undecided = stop.map(|stop| evidence::undecided(subject, stop).at(case.span.clone()));
    let Some(best) = outcome.best() else { return undecided };
    let (cost, presses) = (best.cost(), || evidence::moves(puzzle, best.moves()));
    let Some(expected) = &case.expect else {
        return Some(
            failure("solvable", format!("should be unsolvable, but has a solution of cost {cost}"))
                .advise(format!("{} solves it", presses())),
        );
    };
    let (&least, &most) = (expected.start(), expected.end());
    let wanted = match (least, most) {
        _ if least == most => least.to_string(),
        (_, u64::MAX) => format!("at least {least}"),
        (0, _) => format!("at most {most}"),
        _ => format!("{least} to {most}"),
    };
    if cost < least {
        Some(
            failure("wrong-cost", format!("should cost {wanted}, but has a solution of cost {cost}"))
                .advise(format!("{} solves it", presses())),
        )
    } else if lower_bound > most {
        let help = format!("the cheapest solution found costs {cost}: {}", presses());
        Some(
            failure("wrong-cost", format!("should cost {wanted}, but no solution costs less than {lower_bound}"))
                .advise(help),
        )
    } else if let (Some(span), [first, second, ..]) = (&case.unique, answer.solutions()) {
        let [first, second] = [first, second].map(|solution| evidence::moves(puzzle, solution.moves()));
        let fault = failure("not-unique", format!("has more than one cheapest solution, of cost {cost}"));
        Some(fault.advise(format!("{first} solves it, and so does {second}")).at(span.clone()))
    } else {
        undecided.filter(|_| lower_bound < least || cost > most || case.unique.is_some())
    }
}

/// For the project's own front ends.
pub mod unstable {}
