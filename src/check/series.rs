//! Decides the requirements on a file's solvable cases, one case after another: `no_mirrors`, `not_greedy` and `rising`.

use super::evidence;
use crate::analysis::{Measure, Mirrors, greedy_win};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Error, quoted};
use crate::file::{Case, PuzzleFile};
use crate::model::{Outcome, Puzzle};

pub(super) struct Series<'a> {
    file: &'a PuzzleFile,
    budget: &'a Budget,
    mirrors: Mirrors<'a, &'a Case>,
    /// The last case that may be solvable.
    previous: Option<(&'a Case, Outcome)>,
}

impl<'a> Series<'a> {
    pub fn new(file: &'a PuzzleFile, budget: &'a Budget) -> Self {
        Series { file, budget, mirrors: Mirrors::new(file.puzzle(), budget), previous: None }
    }

    /// What the next case fails, or leaves undecided.
    pub fn add(&mut self, subject: &str, case: &'a Case, outcome: &Outcome) -> Result<Vec<Diagnostic>, Error> {
        let mut faults = Vec::new();
        // One that is not known to be solvable or unsolvable has been reported as undecided.
        if outcome.best().is_none() {
            self.previous.take_if(|_| outcome.stop().is_some());
            return Ok(faults);
        }
        let required = &self.file.requirements;
        let mut record = |key: &str, ruling: Result<Option<Diagnostic>, Error>| {
            let fault = match ruling {
                Err(Error::Stopped(stop)) => Some(evidence::undecided(&format!("{key} for {subject}"), stop)),
                ruling => ruling?,
            };
            faults.extend(fault);
            Ok::<(), Error>(())
        };
        if required.no_mirrors.is_some() {
            record("`no_mirrors`", self.mirror(subject, case))?;
        }
        if required.not_greedy.is_some() {
            record("`not_greedy`", greedy(self.file.puzzle(), subject, case, outcome, self.budget))?;
        }
        if required.rising.is_some() {
            record("`rising`", self.fall(subject, case, outcome))?;
        }
        let place =
            |fault: Diagnostic| if fault.code() == "not-rising" { case.span.clone() } else { case.start_span.clone() };
        Ok(faults.into_iter().map(|fault| fault.clone().at(place(fault))).collect())
    }

    fn mirror(&mut self, subject: &str, case: &'a Case) -> Result<Option<Diagnostic>, Error> {
        let Some(first) = self.mirrors.find(&case.start, &case.target)?.copied() else {
            self.mirrors.insert(&case.start, &case.target, case)?;
            return Ok(None);
        };
        let is_same = (&first.start, &first.target) == (&case.start, &case.target);
        let relation = if is_same { "the same as" } else { "a rotation or mirror image of" };
        let [own, other] = [case, first].map(|case| evidence::state(self.file.puzzle(), &case.start));
        let fault = Diagnostic::error("mirror-case", format!("{subject} is {relation} case {}", quoted(&first.name)));
        Ok(Some(fault.advise(format!("{own} plays just like {other}"))))
    }

    /// Even stopped searches may have proved enough, either way.
    fn fall(&mut self, subject: &str, case: &'a Case, outcome: &Outcome) -> Result<Option<Diagnostic>, Error> {
        let Some((previous, before)) = self.previous.replace((case, outcome.clone())) else { return Ok(None) };
        let (Some(best), Some(best_before)) = (outcome.best(), before.best()) else { return Ok(None) };
        if best.cost() < before.lower_bound() {
            let (name, moves) = (quoted(&previous.name), evidence::moves(self.file.puzzle(), best.moves()));
            let message = format!("{subject} costs less than case {name} before it");
            let help =
                format!("{moves} solves it at a cost of {}, and {name} takes {}", best.cost(), before.lower_bound());
            return Ok(Some(Diagnostic::error("not-rising", message).advise(help)));
        }
        match outcome.stop().or(before.stop()) {
            Some(stop) if outcome.lower_bound() < best_before.cost() => Err(stop.into()),
            _ => Ok(None),
        }
    }
}

/// How a case falls to greed, if it does.
pub(crate) fn greedy(
    puzzle: &Puzzle,
    subject: &str,
    case: &Case,
    outcome: &Outcome,
    budget: &Budget,
) -> Result<Option<Diagnostic>, Error> {
    let Some(win) = greedy_win(puzzle, &case.start, &case.target, outcome.lower_bound(), budget)? else {
        return Ok(None);
    };
    let aim = match win.measure {
        Measure::ClocksOff => "the fewest clocks off target",
        Measure::Distance => "the clocks nearest to their targets",
    };
    let help = format!("{} solves it, and each move leaves {aim}", evidence::moves(puzzle, win.moves));
    Ok(Some(Diagnostic::error("greedy", format!("{subject} falls to greed")).advise(help)))
}
