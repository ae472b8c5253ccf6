//! The requirements on a wiring as a whole. Each tells by how much it is missed, so that the search can close in.

use std::cmp::Reverse;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Halt, Progress, Stage, Trial};
use crate::analysis::{Costs, Effort, Survey, product};
use crate::budget::Stop;
use crate::design::brief::Demand;
use crate::diagnostic::Error;
use crate::tuning::DESIGN_SURVEY_WORK;

impl Trial<'_> {
    /// The worst case if it is asked about, and the progress of a wiring that just fails to beat it.
    pub(super) fn whole_wiring(&mut self) -> Result<(u64, Progress), Halt> {
        let (required, maximises) = (&self.brief.file.requirements, self.brief.request.maximises_worst_case);
        let mut worst_case = 0;
        if required.unique_solution.is_some()
            || required.always_solvable.is_some()
            || required.worst_case.is_some()
            || maximises
        {
            self.charge_setup();
            let budget = self.brief.budget.allowing(DESIGN_SURVEY_WORK);
            let survey = Survey::new(self.puzzle, self.brief.file.target(), Effort::Full, &budget);
            let surveyed = survey.map_err(Halt::from).and_then(|survey| self.survey(&survey));
            *self.work = self.work.saturating_add(budget.spent().min(DESIGN_SURVEY_WORK));
            worst_case = match surveyed {
                Err(Halt::Error(Error::Stopped(Stop::Work | Stop::Memory))) => {
                    let demand = match (&required.always_solvable, &required.worst_case) {
                        (_, Some((_, span))) => Demand::new("`worst_case`", span.clone()),
                        (Some(span), None) if !maximises => Demand::new("`always_solvable`", span.clone()),
                        _ => Demand::new("the need for a known worst case", None),
                    };
                    return Err(self
                        .fail(demand, Stage::Solvable, u64::MAX, "its states are too many to go through")
                        .uncertain());
                }
                surveyed => surveyed?,
            };
        }
        let to_beat = Progress { passed: self.passed, stage: Stage::Solvable, gap: Reverse(1) };
        if let Some(gap) = self.terms.least_worst_case.checked_sub(worst_case).filter(|&gap| gap > 0) {
            return Err(self.fail(Demand::new("a higher worst case", None), Stage::Solvable, gap, ""));
        }
        self.passed += 1;
        Ok((worst_case, to_beat))
    }

    fn survey(&mut self, survey: &Survey) -> Result<u64, Halt> {
        let (puzzle, required) = (self.puzzle, &self.brief.file.requirements);
        if let Some((span, effects)) = required.unique_solution.clone().zip(survey.effects()) {
            let counts = product(puzzle.rules().iter().map(|rule| rule.period));
            if counts != effects {
                let demand = Demand::new("`unique_solution`", span);
                return Err(self.fail(
                    demand,
                    Stage::Solvable,
                    bits_between(&counts, &effects),
                    "it has a quiet pattern",
                ));
            }
            self.passed += 1;
        }
        let mut costs: Option<Costs> = None;
        if let Some(span) = &required.always_solvable {
            let solvable = match (&survey.equations, survey.effects()) {
                (Some(equations), Some(effects)) if equations.some_invariant().is_some() => Some(effects),
                (Some(equations), _) if !equations.problem.has_caps() => None,
                _ => {
                    let costs = costs.insert(survey.costs(0)?);
                    costs.unsolvable.is_some().then(|| costs.solvable.clone())
                }
            };
            if let Some(solvable) = solvable {
                let gap = bits_between(&product(puzzle.moduli().iter().copied()), &solvable);
                let demand = Demand::new("`always_solvable`", span.clone());
                return Err(self.fail(demand, Stage::Solvable, gap, "some states can't reach the target"));
            }
            self.passed += 1;
        }
        let ceiling = if puzzle.order_matters() || !puzzle.quotas().is_empty() {
            u64::MAX
        } else {
            puzzle.rules().iter().map(|rule| rule.max_cost()).sum()
        };
        let bound = required.worst_case.as_ref().filter(|(most, _)| *most < ceiling);
        let mut worst = 0;
        if bound.is_some() || self.brief.request.maximises_worst_case {
            worst = costs.map_or_else(|| survey.costs(0), Ok)?.worst;
        }
        if let Some((most, span)) = bound.filter(|(most, _)| *most < worst) {
            let demand = Demand::new("`worst_case`", span.clone());
            return Err(self.fail(demand, Stage::Solvable, worst - most, format!("the worst case is {worst}")));
        }
        self.passed += 1;
        Ok(worst)
    }
}

/// About the logarithm of `large / small`, in sixteenths of a bit.
fn bits_between(large: &BigUint, small: &BigUint) -> u64 {
    let sixteenths = |number: &BigUint| {
        let leading = ((number << 5_u8) >> number.bits()).to_u64().unwrap_or(0);
        16 * number.bits() + leading % 16
    };
    sixteenths(large).saturating_sub(sixteenths(small))
}
