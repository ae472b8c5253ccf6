//! Whether one start will do for one case.

use std::cell::Cell;
use std::ops::RangeInclusive;

use super::{Halt, Stage, Trial};
use crate::budget::Stop;
use crate::check;
use crate::design::brief::{Demand, subject};
use crate::diagnostic::Error;
use crate::file::Case;
use crate::model::{Outcome, Solution, State};
use crate::tuning::{DESIGN_SOLVE_ROUNDS, GREED_WORK_PER_START};

impl Trial<'_> {
    /// A cheapest solution of `case`, whose cost is within `costs`; or `None`, where those are.
    pub(super) fn assess(&mut self, case: &Case, costs: Option<RangeInclusive<u64>>) -> Result<Option<Solution>, Halt> {
        let outcome = self.solve(case)?;
        self.judge(case, costs, outcome)
    }

    /// Only one that is proved.
    pub(super) fn solve(&mut self, case: &Case) -> Result<Outcome, Halt> {
        self.charge_setup();
        self.solver.set_listed(0);
        let rounds = Cell::new(0);
        let is_enough = |_: &Outcome| rounds.replace(rounds.get() + 1) >= DESIGN_SOLVE_ROUNDS;
        let outcome = self.solver.solve_briefly(&case.start, &case.target, &is_enough)?;
        match outcome.stop() {
            None => Ok(outcome),
            Some(Stop::Work | Stop::Memory) => {
                let evidence = format!("{} takes too much work or memory to solve", subject(case));
                Err(self.fail(Demand::expect(case), Stage::Solvable, 0, evidence).uncertain())
            }
            Some(stop @ (Stop::Time | Stop::Interrupted)) => Err(stop.into()),
        }
    }

    /// As [`Trial::assess`], from what [`Trial::solve`] gave.
    pub(super) fn judge(
        &mut self,
        case: &Case,
        costs: Option<RangeInclusive<u64>>,
        outcome: Outcome,
    ) -> Result<Option<Solution>, Halt> {
        let (solution, costs) = match (outcome.best(), costs) {
            (None, None) => return Ok(None),
            (Some(solution), Some(costs)) => (solution, costs),
            (found, _) => {
                let evidence = format!("{} is {}solvable", subject(case), if found.is_some() { "" } else { "un" });
                return Err(self.fail(Demand::expect(case), Stage::Solvable, 0, evidence));
            }
        };
        if !costs.contains(&solution.cost()) {
            return Err(self.wrong_cost(case, &costs, solution.cost()));
        }
        if case.solution.is_some() || case.is_unique() || case.needs_every_switch() {
            self.judge_presses(case)?;
        }
        if let Some(span) = self.brief.file.requirements.not_greedy.clone().filter(|_| !case.name.is_empty()) {
            let (puzzle, subject) = (self.puzzle, subject(case));
            let demand = || Demand::for_case("not_greedy", case, span);
            match self.within(GREED_WORK_PER_START, |budget| check::greedy(puzzle, &subject, case, &outcome, budget)) {
                Ok(None) => {}
                Ok(Some(fault)) => return Err(self.fail_with(demand(), Stage::Greed, &fault)),
                Err(Error::Stopped(Stop::Work | Stop::Memory)) => {
                    return Err(self.fail(demand(), Stage::Greed, 0, "there are too many ties to tell").uncertain());
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(Some(solution.clone()))
    }

    /// `costs` are narrower than what the case expects only for the sake of `rising`.
    pub(super) fn wrong_cost(&self, case: &Case, costs: &RangeInclusive<u64>, cost: u64) -> Halt {
        let gap = costs.start().saturating_sub(cost).max(cost.saturating_sub(*costs.end()));
        let demand = match case.expect.as_ref().is_some_and(|expected| expected.contains(&cost)) {
            true => Demand::for_case("rising", case, self.brief.file.requirements.rising.clone()),
            false => Demand::expect(case),
        };
        self.fail(demand, Stage::Cost, gap, format!("{} costs {cost}", subject(case)))
    }

    /// Asks `check` about `solution`, `unique` and `needs_every_switch`.
    fn judge_presses(&mut self, case: &Case) -> Result<(), Halt> {
        self.charge_setup();
        let attempt = check::solve_case(&mut self.solver, case, true)?;
        if case.needs_every_switch() && attempt.solutions().len() != 1 {
            self.puzzle.rules().iter().for_each(|_| self.charge_setup());
        }
        let faults = check::case_faults(self.puzzle, &subject(case), case, &attempt, self.brief.limits)?;
        let keys = [
            ("wrong-solution", "solution", Stage::Solution),
            ("not-unique", "unique", Stage::Unique),
            ("spare-switch", "needs_every_switch", Stage::EverySwitch),
        ];
        for (code, key, stage) in keys {
            if let Some(fault) = faults.iter().find(|fault| fault.code() == code) {
                return Err(self.fail_with(Demand::of_case(key, case, fault.span()), stage, fault));
            }
        }
        // What is left is undecided.
        self.brief.budget.check()?;
        faults.first().map_or(Ok(()), |fault| Err(self.fail_with(Demand::expect(case), Stage::Cost, fault).uncertain()))
    }

    /// Fails if the brief forbids `start` beside the cases so far. Else returns whether it repeats one.
    pub(super) fn check_distinct(&mut self, case: &Case, start: &State) -> Result<bool, Halt> {
        let required = &self.brief.file.requirements;
        let is_repeat = self.levels.contains(&(start.clone(), case.target.goal()));
        let (key, span, relation) = if is_repeat && required.distinct_cases.is_some() {
            ("distinct_cases", &required.distinct_cases, "the same as")
        } else if self.compares_mirrors(case) && self.mirrors.find(start, &case.target)?.is_some() {
            ("no_mirrors", &required.no_mirrors, "the same as or a mirror image of")
        } else {
            return Ok(is_repeat);
        };
        let evidence = format!("{} is {relation} another", subject(case));
        Err(self.fail(Demand::for_case(key, case, span.clone()), Stage::Distinct, 0, evidence))
    }

    /// Makes `start` that of the case with this index.
    pub(super) fn keep(&mut self, index: usize, start: &State, solution: Option<Solution>) -> Result<(), Stop> {
        let case = &self.brief.file.cases()[index];
        if self.compares_mirrors(case) {
            self.mirrors.insert(start, &case.target, ())?;
        }
        self.levels.insert((start.clone(), case.target.goal()));
        self.solutions[index] = solution;
        self.passed += 1;
        Ok(())
    }

    fn compares_mirrors(&self, case: &Case) -> bool {
        self.brief.file.requirements.no_mirrors.is_some() && case.expect.is_some()
    }
}
