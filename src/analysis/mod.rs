//! Questions about a wiring as a whole.

mod classes;
mod count;
mod survey;

use crate::budget::{Budget, Limits, Stop};
use crate::diagnostic::{Diagnostic, Error};
use crate::engine::linear::Quiet;
use crate::model::{Certificate, Outcome, Puzzle, State, Target};
use crate::problem::Problem;
use crate::solve::Solver;
use crate::wiring::Parts;
pub use count::Count;
pub(crate) use count::product;
pub use survey::Effort;
pub(crate) use survey::{Costs, Survey, start_solved_by};

/// A longer histogram takes [`Effort::Full`].
const LONGEST_HISTOGRAM: u64 = 1000;
/// Working out a longer number and its digits takes many seconds, and can't be interrupted.
const MOST_BITS_OF_STATES: f64 = (1 << 23) as f64;

/// What is known about all starts of a puzzle. `None` means not determined, unless it says otherwise.
#[derive(Clone, Debug)]
pub struct Analysis {
    states: Count,
    solvable_states: Option<Count>,
    always_solvable: Option<bool>,
    quiet_patterns: Option<Count>,
    quiet_basis: Option<Vec<Vec<i64>>>,
    invariants: Option<Vec<Certificate>>,
    parts: usize,
    worst_case: Option<u64>,
    hardest_start: Option<State>,
    histogram: Option<Vec<Count>>,
    stopped: Option<Stop>,
}

impl Analysis {
    /// The number of states.
    pub fn states(&self) -> &Count {
        &self.states
    }

    /// The number of starts that can reach the target.
    pub fn solvable_states(&self) -> Option<&Count> {
        self.solvable_states.as_ref()
    }

    /// Whether every start can.
    pub fn always_solvable(&self) -> Option<bool> {
        self.always_solvable
    }

    /// The number of quiet patterns, the empty one included. `None` where clocks block.
    pub fn quiet_patterns(&self) -> Option<&Count> {
        self.quiet_patterns.as_ref()
    }

    /// Lists of counts that generate the quiet patterns. `None` where clocks block.
    pub fn quiet_basis(&self) -> Option<&[Vec<i64>]> {
        self.quiet_basis.as_deref()
    }

    /// Sums that generate all that no press changes. `None` where clocks block.
    pub fn invariants(&self) -> Option<&[Certificate]> {
        self.invariants.as_deref()
    }

    /// The number of groups of clocks that no switch connects.
    pub fn parts(&self) -> usize {
        self.parts
    }

    /// The highest least cost of any solvable start.
    pub fn worst_case(&self) -> Option<u64> {
        self.worst_case
    }

    /// A start that costs that much.
    pub fn hardest_start(&self) -> Option<&State> {
        self.hardest_start.as_ref()
    }

    /// Entry `c` is the number of starts whose least cost is `c`.
    pub fn histogram(&self) -> Option<&[Count]> {
        self.histogram.as_deref()
    }

    /// The limit that left something undetermined, if any did. The budget of [`Effort::Quick`] is
    /// not a limit.
    pub fn stopped(&self) -> Option<Stop> {
        self.stopped
    }

    /// Analyses `puzzle` for one target.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the target doesn't fit the puzzle, or the number of states has over
    /// 2^23 bits. [`Error::Bug`] if solving the hardest start doesn't confirm the worst case.
    pub fn new(puzzle: &Puzzle, target: &Target, effort: Effort, limits: &Limits) -> Result<Self, Error> {
        puzzle.check_target(target)?;
        if puzzle.moduli().iter().map(|&modulus| f64::from(modulus).log2()).sum::<f64>() > MOST_BITS_OF_STATES {
            return Err(Diagnostic::error(
                "limit",
                "the number of states has too many digits to analyse: over 2.5 million",
            )
            .into());
        }
        let mut analysis = Analysis {
            states: Count(product(puzzle.moduli().iter().copied())),
            solvable_states: None,
            always_solvable: None,
            quiet_patterns: None,
            quiet_basis: None,
            invariants: None,
            parts: Parts::new(&Problem::new(puzzle, target)).clocks.count(),
            worst_case: None,
            hardest_start: None,
            histogram: None,
            stopped: None,
        };
        let budget = Budget::new(limits);
        if let Some(survey) = analysis.unless_stopped(Survey::new(puzzle, target, effort, &budget), effort) {
            analysis.add_algebra(puzzle, &survey, effort);
            let longest = if effort == Effort::Full { u64::MAX } else { LONGEST_HISTOGRAM };
            if let Some(costs) = analysis.unless_stopped(survey.costs(longest), effort) {
                drop(survey);
                confirm_worst_case(puzzle, target, &costs, limits)?;
                analysis.add_costs(costs, effort);
            }
        }
        Ok(analysis)
    }

    fn unless_stopped<T>(&mut self, result: Result<T, Stop>, effort: Effort) -> Option<T> {
        let stop = result.as_ref().err().filter(|&&stop| stop != Stop::Work || effort == Effort::Full);
        self.stopped = self.stopped.or(stop.copied());
        result.ok()
    }

    fn add_algebra(&mut self, puzzle: &Puzzle, survey: &Survey, effort: Effort) {
        let (Some(equations), Some(effects), Some(solvable), Some(quiet)) =
            (&survey.equations, survey.effects(), survey.solvable_without_caps(), survey.quiet())
        else {
            return;
        };
        self.quiet_patterns = Some(Count(product(puzzle.rules().iter().map(|rule| rule.period)) / effects));
        let (is_all, has_caps) = (solvable == self.states.0, puzzle.has_caps());
        self.always_solvable = (!is_all || !has_caps).then_some(is_all);
        self.solvable_states = (!has_caps).then_some(Count(solvable));
        let basis = quiet.and_then(|quiet| {
            survey.within(survey::DEFAULT_BASIS_WORK, |budget| quiet_basis(puzzle, quiet, usize::MAX, budget))
        });
        self.quiet_basis = self.unless_stopped(basis, effort);
        self.invariants = self
            .unless_stopped(survey.within(survey::DEFAULT_BASIS_WORK, |budget| equations.invariants(budget)), effort);
    }

    fn add_costs(&mut self, costs: Costs, effort: Effort) {
        self.always_solvable = Some(costs.solvable == self.states.0);
        self.solvable_states = Some(Count(costs.solvable));
        self.worst_case = Some(costs.worst);
        self.hardest_start = Some(costs.hardest);
        self.histogram =
            self.unless_stopped(costs.histogram, effort).map(|counts| counts.into_iter().map(Count).collect());
    }
}

/// The first `most` generators of the quiet patterns, as counts of all switches.
pub(crate) fn quiet_basis(puzzle: &Puzzle, quiet: &Quiet, most: usize, budget: &Budget) -> Result<Vec<Vec<i64>>, Stop> {
    let (rules, mut memory) = (puzzle.rules(), budget.empty_reservation());
    let generators =
        quiet.blocks.iter().flat_map(|block| block.group.generators.iter().map(move |generator| (block, generator)));
    let spread = generators.take(most).map(|(block, generator)| {
        budget.spend(rules.len() as u64)?;
        memory.grow(8 * rules.len())?;
        let mut counts = vec![0; rules.len()];
        for (&switch, &residue) in block.switches.iter().zip(&generator.values) {
            counts[switch as usize] = rules[switch as usize].count(residue);
        }
        Ok(counts)
    });
    spread.collect()
}

/// Solves the hardest start, as a check on the analysis. Too much work only leaves it unchecked.
pub(crate) fn confirm_worst_case(
    puzzle: &Puzzle,
    target: &Target,
    costs: &Costs,
    limits: &Limits,
) -> Result<(), Error> {
    let mut solver = Solver::new(puzzle).limits(limits);
    solver.set_hasty(true);
    let answer = solver.solve(&costs.hardest, target)?;
    match answer.outcome() {
        Outcome::Stopped(_) => Ok(()),
        outcome if outcome.cost() == Some(costs.worst) => Ok(()),
        outcome => Err(Error::Bug(format!(
            "the worst case is {} by analysis, but {:?} gives {outcome:?}",
            costs.worst, costs.hardest
        ))),
    }
}

/// For the project's own front ends.
pub mod unstable {}
