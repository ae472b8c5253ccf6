//! Questions about a wiring as a whole.

mod blocks;
mod chance;
mod classes;
mod costs;
mod count;
mod covering;
mod dead_ends;
mod failures;
mod greed;
mod likeness;
mod mirror_set;
mod mirrors;
mod start;
mod structure;
#[cfg(feature = "render")]
pub(crate) mod sums;
mod survey;

use num_traits::Zero;

use crate::budget::{Budget, Limits, Stop};
use crate::diagnostic::{Diagnostic, Error};
use crate::group::Group;
use crate::model::{Certificate, Puzzle, Rule, State, Target};
use crate::problem::Problem;
use crate::tuning::{QUICK_COUNT_WORK, QUICK_FAILURE_WORK};
use crate::wiring::Parts;
pub use chance::Chance;
pub(crate) use costs::confirm_worst_case;
pub use count::Count;
pub(crate) use count::product;
pub use dead_ends::{DeadEnd, DeadEnds, Reach};
use failures::check_all_states;
pub(crate) use failures::check_states_quickly;
pub(crate) use greed::{Measure, greedy_win};
pub(crate) use mirror_set::Mirrors;
pub(crate) use mirrors::{Symmetry, symmetries};
pub(crate) use start::start_solved_by;
use structure::Structure;
pub(crate) use structure::quiet_basis;
pub use survey::Effort;
pub(crate) use survey::{Costs, Survey};

/// A longer histogram takes [`Effort::Full`].
const LONGEST_HISTOGRAM: u64 = 1000;
/// A census of more solvable states than this is not begun without [`Effort::Full`].
const MAX_BITS_OF_QUICK_CENSUS: u64 = 40;
/// Working out a longer number and its digits takes many seconds, and can't be interrupted.
const MAX_BITS_OF_STATES: f64 = (1 << 23) as f64;

/// What is known about all starts of a puzzle. `None` means not determined, unless it says otherwise.
#[derive(Clone, Debug)]
pub struct Analysis {
    states: Count,
    solvable_states: Option<Count>,
    always_solvable: Option<bool>,
    rank: Option<usize>,
    nullity: Option<usize>,
    quiet_patterns: Option<Count>,
    quiet_basis: Option<Vec<Vec<i64>>>,
    invariants: Option<Vec<Certificate>>,
    parts: usize,
    worst_case: Option<u64>,
    hardest_start: Option<State>,
    histogram: Option<Vec<Count>>,
    stopped: Option<Stop>,
    enough_memory: Option<f64>,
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

    /// The rank of the switches' steps on the clocks that the target fixes, or for `"same"` on their
    /// differences. `None` unless all clocks have one prime modulus and the order of presses is irrelevant.
    pub fn rank(&self) -> Option<usize> {
        self.rank
    }

    /// The dimension of the null space: the number of switches less the [`Analysis::rank`].
    pub fn nullity(&self) -> Option<usize> {
        self.nullity
    }

    /// The number of quiet patterns, the empty one included. `None` where the order of presses matters.
    pub fn quiet_patterns(&self) -> Option<&Count> {
        self.quiet_patterns.as_ref()
    }

    /// Lists of counts that generate the quiet patterns. `None` where the order of presses matters.
    pub fn quiet_basis(&self) -> Option<&[Vec<i64>]> {
        self.quiet_basis.as_deref()
    }

    /// Sums that generate all that no press changes. `None` where the order of presses matters.
    pub fn invariants(&self) -> Option<&[Certificate]> {
        self.invariants.as_deref()
    }

    /// The number of groups of clocks that no switch connects.
    pub fn parts(&self) -> usize {
        self.parts
    }

    /// The highest least cost of any solvable start. `None` too if no start is solvable.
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

    /// About the memory limit, in bytes, under which the steps that ran out of memory would have
    /// finished, if that is known. It may be infinite.
    pub fn enough_memory(&self) -> Option<f64> {
        self.enough_memory
    }

    /// Analyses `puzzle` for one target.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the target doesn't fit the puzzle, or the number of states has over
    /// 2^23 bits. [`Error::Bug`] if solving the hardest start doesn't confirm the worst case.
    pub fn new(puzzle: &Puzzle, target: &Target, effort: Effort, limits: &Limits) -> Result<Self, Error> {
        puzzle.check_target(target)?;
        let bits_of_states: f64 = puzzle.moduli().iter().map(|&modulus| f64::from(modulus).log2()).sum();
        if bits_of_states > MAX_BITS_OF_STATES {
            let message = "the number of states has too many digits to analyse: over 2.5 million";
            return Err(Diagnostic::error("limit", message).into());
        }
        let problem = Problem::new(puzzle, target);
        let mut analysis = Analysis {
            states: Count(product(puzzle.moduli().iter().copied())),
            solvable_states: None,
            always_solvable: None,
            rank: None,
            nullity: None,
            quiet_patterns: None,
            quiet_basis: None,
            invariants: None,
            parts: Parts::new(&problem).clocks.count(),
            worst_case: None,
            hardest_start: None,
            histogram: None,
            stopped: None,
            enough_memory: None,
        };
        let budget = Budget::new(limits);
        match effort.within(QUICK_FAILURE_WORK, &budget, |budget| check_all_states(puzzle, target, &problem, budget)) {
            Err(Error::Stopped(stop)) => {
                // With no limit on work, it is a table of so many states that there is no room for.
                let stop = if (stop, effort) == (Stop::Work, Effort::Full) { Stop::Memory } else { stop };
                analysis.unless_stopped::<()>(Err(stop), effort);
                return Ok(analysis);
            }
            checked => checked?,
        }
        let Some(survey) = analysis.unless_stopped(Survey::of(puzzle, target, problem, effort, &budget), effort) else {
            return Ok(analysis);
        };
        if let Some(Some(structure)) = analysis.unless_stopped(survey.structure(), effort) {
            analysis.add_structure(puzzle, structure, effort);
        }
        let count = |group: Group| effort.within(QUICK_COUNT_WORK, &budget, |budget| group.solvable_states(budget));
        let by_group = Group::of(&survey.problem).and_then(|group| analysis.unless_stopped(count(group), effort)?);
        if let Some(solvable) = &by_group {
            analysis.set_solvable(Count(solvable.clone()));
            if effort == Effort::Quick && solvable.bits() > MAX_BITS_OF_QUICK_CENSUS {
                return Ok(analysis);
            }
        }
        let costs = survey.costs(match effort {
            Effort::Quick => LONGEST_HISTOGRAM,
            Effort::Full => u64::MAX,
        });
        analysis.enough_memory = survey.shortfall.get().map(|missing| limits.memory_limit() as f64 + missing);
        // The confirming solve may need the survey's memory.
        drop(survey);
        if let Some(costs) = analysis.unless_stopped(costs, effort) {
            if let Some(solvable) = by_group.filter(|solvable| *solvable != costs.solvable) {
                let census = &costs.solvable;
                return Err(Error::Bug(format!(
                    "{solvable} states are solvable by group theory, but {census} by a census"
                )));
            }
            confirm_worst_case(puzzle, target, &costs, limits)?;
            analysis.add_costs(costs, effort);
        }
        Ok(analysis)
    }

    /// Notes the first stop that is due to a limit.
    fn unless_stopped<T>(&mut self, result: Result<T, Stop>, effort: Effort) -> Option<T> {
        match (result, effort) {
            (Ok(value), _) => return Some(value),
            (Err(Stop::Work), Effort::Quick) => {}
            (Err(stop), Effort::Quick | Effort::Full) => self.stopped = self.stopped.or(Some(stop)),
        }
        None
    }

    fn add_structure(&mut self, puzzle: &Puzzle, structure: Structure, effort: Effort) {
        self.rank = structure.rank;
        self.nullity = structure.rank.map(|rank| puzzle.rules().len() - rank);
        self.quiet_patterns = Some(Count(structure.quiet_patterns));
        self.quiet_basis = self.unless_stopped(structure.quiet_basis, effort);
        self.invariants = self.unless_stopped(structure.invariants, effort);
        let Some(solvable) = self.unless_stopped(structure.solvable, effort).map(Count) else { return };
        if !puzzle.rules().iter().any(Rule::is_capped) {
            self.set_solvable(solvable);
        } else if solvable != self.states {
            // Caps can only leave fewer.
            self.always_solvable = Some(false);
        }
    }

    fn add_costs(&mut self, costs: Costs, effort: Effort) {
        if !costs.solvable.is_zero() {
            self.worst_case = Some(costs.worst);
            self.hardest_start = Some(costs.hardest);
        }
        self.set_solvable(Count(costs.solvable));
        let histogram = self.unless_stopped(costs.histogram, effort);
        self.histogram = histogram.map(|counts| counts.into_iter().map(Count).collect());
    }

    fn set_solvable(&mut self, solvable: Count) {
        self.always_solvable = Some(solvable == self.states);
        self.solvable_states = Some(solvable);
    }
}
