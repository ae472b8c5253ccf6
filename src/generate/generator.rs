//! What the ways to a solvable level share: they propose starts, and this proves each and hands it on.

use std::ops::{ControlFlow, RangeInclusive};

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::filter::{Filter, Rejection};
use super::request::LevelRequest;
use crate::analysis::{Effort, Survey, product, start_solved_by};
use crate::budget::{Budget, Limits, Stop};
use crate::diagnostic::Error;
use crate::engine::bfs::Census;
use crate::model::{Outcome, Puzzle, Solution, State, Target};
use crate::problem::Problem;
use crate::solve::{Engine, Size, Solver, Strategy};
use crate::tuning::{GENERATE_MAX_HISTOGRAM, GENERATE_SMALL_GRAPH, MAX_FAILED_SEARCHES};

/// Takes each level with its least cost, and may call off the search.
pub(super) type Sink<'s> = dyn FnMut(&State, Option<u64>) -> Result<ControlFlow<()>, Error> + 's;

/// The levels that are being looked for.
pub(super) struct Quota {
    pub costs: RangeInclusive<u64>,
    pub missing: usize,
}

pub(super) struct Generator<'a> {
    pub request: &'a LevelRequest,
    pub puzzle: &'a Puzzle,
    pub target: &'a Target,
    pub problem: Problem,
    pub budget: &'a Budget,
    pub solver: Solver,
    pub random: Pcg64,
    pub quota: Quota,
    pub filter: Filter<'a>,
    /// At least the number of nodes in the state graph.
    pub nodes: f64,
    /// No start costs more.
    pub worst_cost: u64,
    /// The number of starts at each least cost, if that was quick to get.
    pub histogram: Option<Vec<BigUint>>,
    /// The census of a small graph, which serves all rungs of a ramp.
    pub small_census: Option<Census>,
}

/// What solving a candidate showed.
pub(super) struct Trial {
    pub cheapest: Solution,
    pub is_unique_enough: bool,
}

impl<'a> Generator<'a> {
    pub fn new(
        request: &'a LevelRequest,
        puzzle: &'a Puzzle,
        target: &'a Target,
        limits: &Limits,
        filter: Filter<'a>,
        random: &mut Pcg64,
    ) -> Result<Self, Stop> {
        let budget = filter.budget();
        let survey = Survey::new(puzzle, target, Effort::Quick, budget)?;
        let nodes = survey.effects().unwrap_or_else(|| product(puzzle.moduli().iter().copied()));
        let counts: f64 = puzzle.quotas().iter().map(|quota| quota.highest_count() as f64 + 1.0).product();
        let mut generator = Generator {
            request,
            puzzle,
            target,
            problem: survey.problem.clone(),
            budget,
            solver: Solver::new(puzzle).limits(limits).fewest_runs(false),
            random: Pcg64::from_rng(random),
            quota: Quota { costs: request.cost_range(), missing: 0 },
            filter,
            nodes: nodes.to_f64().unwrap_or(f64::INFINITY) * counts,
            worst_cost: puzzle.rules().iter().map(|rule| rule.max_cost()).sum(),
            histogram: None,
            small_census: None,
        };
        if generator.nodes > GENERATE_SMALL_GRAPH {
            generator = generator.for_large_graph(&survey);
        }
        Ok(generator)
    }

    fn for_large_graph(mut self, survey: &Survey) -> Self {
        match self.problem {
            Problem::Commuting(_) => {}
            Problem::Choice(_) | Problem::Additive(_) | Problem::Stateful(_) => return self,
        }
        if self.request.costs.is_some()
            && !self.is_near_target()
            && let Ok(known) = survey.costs_by_classes(GENERATE_MAX_HISTOGRAM, 0.0)
        {
            self.worst_cost = known.worst;
            self.histogram = known.histogram.ok();
        }
        self.solver = self.solver.strategy(Strategy::Only(Engine::Linear));
        self
    }

    /// Near the target even a vast graph is small, and only a list shows when it has no more.
    pub fn is_near_target(&self) -> bool {
        let nodes = Size::of(self.puzzle).nodes_within(*self.quota.costs.end());
        nodes * self.puzzle.clocks.count() as f64 <= 16.0 * GENERATE_SMALL_GRAPH
    }

    pub fn is_done(&self) -> bool {
        self.quota.missing == 0
    }

    /// How many candidates in a row may fail where algebra solves them.
    pub fn patience(&self) -> usize {
        ((1 << 24) / (self.puzzle.switches.wire_count() + 64)).max(MAX_FAILED_SEARCHES)
    }

    /// Has the solver list at least so many cheapest solutions, and enough to tell if one is unique.
    pub fn list_solutions(&mut self, least: usize) {
        self.solver.set_listed(if self.request.unique { 2 } else { least });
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
                is_unique_enough: !self.request.unique || answer.solutions().len() == 1,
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
        let lower_bound = match cost {
            // On a large board, only a bound shows in good time that greed fails.
            None if self.request.rejects_greedy() => {
                self.solver.solve_briefly(start, self.target, &|_| true)?.lower_bound()
            }
            cost => cost.unwrap_or(0),
        };
        let rejection = self.filter.admit_solvable(start, lower_bound)?;
        if rejection.is_none() {
            self.quota.missing = match sink(start, cost)? {
                ControlFlow::Continue(()) => self.quota.missing - 1,
                ControlFlow::Break(()) => 0,
            };
        }
        Ok(rejection)
    }
}
