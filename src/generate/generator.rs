//! Picks the way to solvable starts of some costs, and proves each candidate.

use std::ops::{ControlFlow, RangeInclusive};

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::filter::{Filter, Rejection, RuledOut};
use super::plan::Plan;
use crate::analysis::{Effort, Survey, product, start_solved_by};
use crate::budget::{Budget, Limits, Stop};
use crate::diagnostic::Error;
use crate::engine::bfs::Census;
use crate::model::{Goal, Outcome, Overflow, Puzzle, Solution, State, Target};
use crate::problem::Problem;
use crate::solve::{Engine, Size, Solver, Strategy, costs_only};

/// A graph of at most this many nodes is listed at once.
const SMALL_GRAPH: f64 = (1 << 16) as f64;
/// A graph of more is listed only where nothing else is known to end.
const LARGE_GRAPH: f64 = (1 << 27) as f64;
/// The longest histogram that is worked out to learn how many levels exist.
const LONGEST_HISTOGRAM: u64 = 1 << 11;
/// How many candidates in a row may fail where each takes a search.
pub(super) const SEARCH_PATIENCE: usize = 200;

/// Takes each level with its least cost, and may call off the search.
pub(super) type Sink<'s> = dyn FnMut(&State, Option<u64>) -> Result<ControlFlow<()>, Error> + 's;

/// The levels that are being looked for.
pub(super) struct Quota {
    pub costs: RangeInclusive<u64>,
    pub missing: usize,
}

pub(super) struct Generator<'a> {
    plan: &'a Plan,
    pub puzzle: &'a Puzzle,
    pub target: &'a Target,
    pub problem: Problem,
    pub budget: &'a Budget,
    pub solver: Solver<'a>,
    pub random: Pcg64,
    pub quota: Quota,
    filter: Filter<'a>,
    /// At least the number of nodes in the state graph.
    nodes: f64,
    /// No start costs more.
    worst_cost: u64,
    /// The number of starts at each least cost, if that was quick to get.
    histogram: Option<Vec<BigUint>>,
    /// The census of a small graph, which serves all rungs of a ramp.
    small_census: Option<Census>,
}

/// What solving a candidate showed.
pub(super) struct Trial {
    pub cheapest: Solution,
    pub is_unique_enough: bool,
}

impl<'a> Generator<'a> {
    pub fn new(
        plan: &'a Plan,
        puzzle: &'a Puzzle,
        target: &'a Target,
        limits: &Limits,
        filter: Filter<'a>,
    ) -> Result<Self, Stop> {
        let budget = filter.budget();
        let survey = Survey::new(puzzle, target, Effort::Quick, budget)?;
        let nodes = survey.effects().unwrap_or_else(|| product(puzzle.moduli().iter().copied()));
        let mut generator = Generator {
            plan,
            puzzle,
            target,
            problem: survey.problem.clone(),
            budget,
            solver: costs_only(Solver::new(puzzle).limits(limits)),
            random: Pcg64::seed_from_u64(plan.seed),
            quota: Quota { costs: plan.cost_range(), missing: 0 },
            filter,
            nodes: nodes.to_f64().unwrap_or(f64::INFINITY),
            worst_cost: puzzle.rules().iter().map(|rule| rule.dearest()).sum(),
            histogram: None,
            small_census: None,
        };
        if generator.nodes > SMALL_GRAPH {
            generator = generator.for_large_graph(&survey);
        }
        Ok(generator)
    }

    fn for_large_graph(mut self, survey: &Survey) -> Self {
        match self.problem {
            Problem::Commuting(_) => {}
            Problem::Choice(_) | Problem::Additive(_) | Problem::Stateful(_) => return self,
        }
        if self.plan.costs.is_some()
            && !self.is_near_target()
            && let Ok(known) = survey.costs_by_classes(LONGEST_HISTOGRAM, 0.0)
        {
            self.worst_cost = known.worst;
            self.histogram = known.histogram.ok();
        }
        self.solver = self.solver.strategy(Strategy::Only(Engine::Linear));
        self
    }

    /// Hands `sink` the levels of `quota`. If it returns before that is met, no more exist.
    pub fn fill(&mut self, quota: Quota, sink: &mut Sink) -> Result<RuledOut, Error> {
        self.budget.check()?;
        self.quota = quota;
        self.list_solutions(0);
        if self.is_done() || self.quota.costs.is_empty() {
            return Ok(RuledOut::default());
        }
        if self.nodes <= SMALL_GRAPH {
            let census = match self.small_census.take() {
                Some(census) => census,
                None => self.take_census(*self.plan.cost_range().end(), usize::MAX)?,
            };
            let ended = self.draw(&census, sink);
            self.small_census = Some(census);
            return ended;
        }
        let most_nodes = match self.problem.clone() {
            Problem::Commuting(problem) => {
                self.fill_by_algebra(problem.has_caps(), sink)?;
                usize::MAX
            }
            Problem::Additive(_) if self.only_blocks() => {
                if self.plan.costs.is_none() {
                    self.sample_states(sink)?;
                }
                usize::MAX
            }
            Problem::Choice(problem) | Problem::Additive(problem) | Problem::Stateful(problem) => {
                if self.plan.costs.is_none() {
                    self.sample_states(sink)?;
                }
                // A walk is not uniform, so it gives way to a census that is sure to fit.
                if self.plan.costs.is_some() || self.nodes > LARGE_GRAPH {
                    self.walk(&problem, sink)?;
                }
                LARGE_GRAPH as usize
            }
        };
        if self.is_done() {
            return Ok(RuledOut::default());
        }
        let census = self.take_census(*self.quota.costs.end(), most_nodes)?;
        self.list_solutions(0);
        self.draw(&census, sink)
    }

    /// Gives up if levels are still missing and a census would be too large.
    fn fill_by_algebra(&mut self, has_caps: bool, sink: &mut Sink) -> Result<(), Error> {
        if self.is_near_target() {
            return Ok(());
        }
        if self.plan.costs.is_some() {
            self.narrow_to_what_exists();
            self.climb(sink)?;
        } else {
            self.sample_counts(has_caps, sink)?;
        }
        let nodes_in_range = self.nodes.min(Size::of(self.puzzle).nodes_within(*self.quota.costs.end()));
        if !self.is_done() && !has_caps && nodes_in_range > LARGE_GRAPH {
            return Err(Stop::Work.into());
        }
        Ok(())
    }

    /// Near the target even a vast graph is small, and only a list shows when it has no more.
    fn is_near_target(&self) -> bool {
        let nodes = Size::of(self.puzzle).nodes_within(*self.quota.costs.end());
        nodes * self.puzzle.clocks.count() as f64 <= 16.0 * SMALL_GRAPH
    }

    /// Release 1 drew the levels of such puzzles from a census of any size, and seeds keep their levels.
    fn only_blocks(&self) -> bool {
        let blocks = |clock| match self.puzzle.overflow_of(clock) {
            Overflow::Block => true,
            Overflow::Wrap | Overflow::Clamp => false,
        };
        let has_patterns = match self.target.goal() {
            Goal::Positions(_) | Goal::Same => false,
            Goal::Patterns(_) => true,
        };
        let has_conditions = self.puzzle.avoid().is_some() || !self.puzzle.switches.behaviours.is_empty();
        !has_patterns && !has_conditions && (0..self.puzzle.clocks.count()).all(blocks)
    }

    fn narrow_to_what_exists(&mut self) {
        let least = *self.quota.costs.start();
        let most = self.worst_cost.min(*self.quota.costs.end());
        self.quota.costs = least..=most;
        if least > most {
            self.quota.missing = 0;
        } else if let Some(histogram) = &self.histogram {
            let existing: BigUint = histogram[least as usize..=most as usize].iter().sum();
            self.quota.missing = self.quota.missing.min(existing.to_usize().unwrap_or(usize::MAX));
        }
    }

    fn take_census(&self, most_cost: u64, most_nodes: usize) -> Result<Census, Stop> {
        Census::take(&self.problem, most_cost, most_nodes.min(i32::MAX as usize), self.budget)
    }

    /// Where presses commute, every start that is solvable without caps comes from equally many
    /// lists of counts. Rejecting some starts leaves the rest equally likely.
    fn sample_counts(&mut self, has_caps: bool, sink: &mut Sink) -> Result<(), Error> {
        let mut failures = 0;
        while !self.is_done() && failures < self.patience() {
            let rules = self.puzzle.rules();
            let residues: Vec<u64> = rules.iter().map(|rule| self.random.random_range(0..rule.period)).collect();
            let start = self.start_solved_by(&residues);
            let is_taken = if has_caps || self.plan.unique {
                self.solve_and_offer(&start, sink)?
            } else {
                self.offer(&start, None, sink)?.is_none()
            };
            failures = if is_taken { 0 } else { failures + 1 };
        }
        Ok(())
    }

    fn sample_states(&mut self, sink: &mut Sink) -> Result<(), Error> {
        let mut failures = 0;
        while !self.is_done() && failures < SEARCH_PATIENCE {
            let start = State::new(self.puzzle.moduli().iter().map(|&modulus| self.random.random_range(0..modulus)));
            failures = if self.solve_and_offer(&start, sink)? { 0 } else { failures + 1 };
        }
        Ok(())
    }

    /// Returns whether the start became a level.
    fn solve_and_offer(&mut self, start: &State, sink: &mut Sink) -> Result<bool, Error> {
        match self.solve(start)? {
            Some(trial) if self.fits(&trial) => Ok(self.offer(start, Some(trial.cheapest.cost()), sink)?.is_none()),
            _ => Ok(false),
        }
    }

    pub fn is_done(&self) -> bool {
        self.quota.missing == 0
    }

    /// How many candidates in a row may fail where algebra solves them.
    pub fn patience(&self) -> usize {
        ((1 << 24) / (self.puzzle.switches.wire_count() + 64)).max(SEARCH_PATIENCE)
    }

    /// Has the solver list at least so many cheapest solutions, and enough to tell if one is unique.
    pub fn list_solutions(&mut self, least: usize) {
        self.solver.set_listed(if self.plan.unique { 2 } else { least });
    }

    pub fn start_solved_by(&mut self, residues: &[u64]) -> State {
        start_solved_by(self.puzzle, self.target, residues, |modulus| self.random.random_range(0..modulus))
    }

    /// `None` if the start is unsolvable.
    pub fn solve(&mut self, start: &State) -> Result<Option<Trial>, Error> {
        let answer = self.solver.solve(start, self.target)?;
        match answer.outcome() {
            Outcome::Solved(solution) => Ok(Some(Trial {
                cheapest: answer.solutions().first().unwrap_or(solution).clone(),
                is_unique_enough: !self.plan.unique || answer.solutions().len() == 1,
            })),
            Outcome::Unsolvable(_) => Ok(None),
            Outcome::Stopped(unproved) => Err(unproved.reason().into()),
        }
    }

    pub fn fits(&self, trial: &Trial) -> bool {
        trial.is_unique_enough && self.quota.costs.contains(&trial.cheapest.cost())
    }

    /// Makes a level of a start whose solutions fit, or else says why not.
    pub fn offer(&mut self, start: &State, cost: Option<u64>, sink: &mut Sink) -> Result<Option<Rejection>, Error> {
        let rejection = self.filter.admit_solvable(start)?;
        if rejection.is_none() {
            self.quota.missing = match sink(start, cost)? {
                ControlFlow::Continue(()) => self.quota.missing - 1,
                ControlFlow::Break(()) => 0,
            };
        }
        Ok(rejection)
    }
}
