//! The engines as prepared for one shape of target, each when it is first needed.

use std::borrow::Cow;
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::answer::Engine;
use super::estimate::Graph;
use super::findings::Question;
use super::runs::RunMinimiser;
use crate::budget::{Budget, Stop};
use crate::diagnostic::{Diagnostic, Error};
use crate::engine::Report;
use crate::engine::bfs::Bfs;
use crate::engine::exhaustive::Exhaustive;
use crate::engine::linear::Linear;
use crate::group::Group;
use crate::model::{Goal, Outcome, Puzzle, Solution, Target};
use crate::problem::{Ordered, Problem};
use crate::tuning::{ENGINE_FIRST_ROUND, ENGINE_GROWTH};
use crate::verify::{Checker, check_periods};

pub(super) struct Engines {
    pub puzzle: Puzzle,
    pub target: Target,
    pub problem: Problem,
    /// The problem of reaching a formula that fails, where the engines would pass those over, and its search.
    failures: Option<(Problem, OnceLock<Result<Exhaustive, Stop>>)>,
    /// Whether order matters by the rules, though no press is ever in the way of another.
    pub never_blocks: bool,
    linear_obstacle: Option<&'static str>,
    /// The work that the linear engine has spent in its turns, on all starts so far.
    pub linear_work: AtomicU64,
    /// The same for BFS.
    pub bfs_work: AtomicU64,
    linear: OnceLock<Result<Option<Linear>, Stop>>,
    exhaustive: OnceLock<Result<Exhaustive, Stop>>,
    bfs: Mutex<Option<Bfs>>,
    graph: OnceLock<Option<Graph>>,
    group: OnceLock<Option<Group>>,
    run_minimiser: OnceLock<Option<RunMinimiser>>,
}

impl Engines {
    pub fn new(puzzle: &Puzzle, target: &Target) -> Result<Self, Error> {
        let problem = Problem::new(puzzle, target);
        match problem {
            Problem::Commuting(_) | Problem::Choice(_) => {
                check_periods(puzzle).map_err(|reason| Error::Bug(reason.into()))?;
            }
            Problem::Additive(_) | Problem::Stateful(_) => {}
        }
        let failures = problem.ordered().and_then(Ordered::of_failures_under_quotas);
        Ok(Engines {
            puzzle: puzzle.clone(),
            target: target.clone(),
            never_blocks: matches!(&problem, Problem::Additive(ordered) if ordered.never_blocks()),
            linear_obstacle: Linear::obstacle(&problem).map(|key| puzzle.written_key(key)),
            failures: failures.map(|own| (Problem::Stateful(own.into()), OnceLock::new())),
            problem,
            linear_work: AtomicU64::new(0),
            bfs_work: AtomicU64::new(0),
            linear: OnceLock::new(),
            exhaustive: OnceLock::new(),
            bfs: Mutex::new(None),
            graph: OnceLock::new(),
            group: OnceLock::new(),
            run_minimiser: OnceLock::new(),
        })
    }

    pub fn serve(&self, target: &Target) -> bool {
        match (&self.problem, target.goal()) {
            (Problem::Commuting(problem), Goal::Positions(wanted)) => problem.has_shape_of(wanted),
            (Problem::Commuting(_), Goal::Same | Goal::Patterns(_) | Goal::Formulas(_))
            | (Problem::Choice(_) | Problem::Additive(_) | Problem::Stateful(_), _) => self.target == *target,
        }
    }

    /// The start that has the same solutions under the prepared target as the question's has.
    fn start_for<'q>(&self, Question { start, target }: Question<'q>) -> Cow<'q, [u32]> {
        match (&self.problem, target.goal()) {
            (Problem::Commuting(problem), Goal::Positions(wanted)) if *target != self.target => {
                problem.shift(start, wanted).into()
            }
            (Problem::Commuting(_) | Problem::Choice(_) | Problem::Additive(_) | Problem::Stateful(_), _) => {
                start.into()
            }
        }
    }

    /// The key of the puzzle's file that rules an engine out.
    pub fn obstacle(&self, engine: Engine) -> Option<&'static str> {
        match engine {
            Engine::Linear => self.linear_obstacle,
            Engine::Exhaustive | Engine::Bfs => None,
        }
    }

    pub fn check_applies(&self, engine: Engine) -> Result<(), Diagnostic> {
        let Some(key) = self.obstacle(engine) else { return Ok(()) };
        let name = engine.name();
        let reason = if key == "uses" { "in this puzzle" } else { "where a press does more than add steps" };
        let message = format!("the {name} engine doesn't apply to `{key}`, {reason}");
        Err(Diagnostic::error("usage", message).advise("choose auto, bfs or exhaustive"))
    }

    /// Elimination uses threads itself, so this must first be called outside any parallel loop.
    /// Preparing serves every start, so it is charged to no allowance.
    pub fn linear(&self, budget: &Budget) -> Result<Option<&Linear>, Stop> {
        match self.linear.get_or_init(|| Linear::new(&self.problem, &budget.without_allowance())) {
            Ok(linear) => Ok(linear.as_ref()),
            Err(stop) => Err(*stop),
        }
    }

    pub fn exhaustive(&self, budget: &Budget) -> Result<&Exhaustive, Stop> {
        self.exhaustive
            .get_or_init(|| Exhaustive::new(&self.problem, &budget.without_allowance()))
            .as_ref()
            .map_err(|&stop| stop)
    }

    /// `None` where the wiring is too large for a search to be worth setting up.
    pub fn graph(&self) -> Option<Graph> {
        *self.graph.get_or_init(|| Graph::of(&self.puzzle, &self.problem))
    }

    /// `None` unless presses move tiles.
    pub fn group(&self) -> Option<&Group> {
        self.group.get_or_init(|| Group::of(&self.problem)).as_ref()
    }

    /// `None` where order is irrelevant.
    pub fn run_minimiser(&self) -> Option<&RunMinimiser> {
        self.run_minimiser.get_or_init(|| RunMinimiser::new(&self.problem)).as_ref()
    }

    /// Looks for a failing formula that the engines would pass over, since presses are still owed there. Only one that
    /// costs less than `reach` to get to matters. If a limit cuts the search short, it returns that and how far it got.
    pub fn look_for_failure(
        &self,
        question: Question,
        reach: u64,
        budget: &Budget,
    ) -> Result<Option<(Stop, u64)>, Diagnostic> {
        let Some((problem, search)) = &self.failures else { return Ok(None) };
        let search = match search.get_or_init(|| Exhaustive::new(problem, &budget.without_allowance())) {
            Ok(search) => search,
            Err(stop) => return Ok(Some((*stop, 0))),
        };
        let mut work = ENGINE_FIRST_ROUND;
        loop {
            match budget.take_turn(work, |turn| search.solve(question.start, None, false, turn).0) {
                Outcome::Solved(way) if way.cost() <= reach => {
                    let checker = Checker::new(&self.puzzle, question.target);
                    return checker.failure(question.start, &way).map_or(Ok(None), Err);
                }
                Outcome::Solved(_) | Outcome::Unsolvable(_) => return Ok(None),
                Outcome::Stopped(unproved) if unproved.lower_bound() >= reach => return Ok(None),
                Outcome::Stopped(unproved) if unproved.reason() == Stop::Work && !budget.is_spent() => {
                    work = work.saturating_mul(ENGINE_GROWTH);
                }
                Outcome::Stopped(unproved) => return Ok(Some((unproved.reason(), unproved.lower_bound()))),
            }
        }
    }

    /// Frees the tables of a BFS that will get no more starts.
    pub fn drop_bfs(&self) {
        *self.bfs.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    pub fn run(
        &self,
        engine: Engine,
        question: Question,
        listed: Option<usize>,
        is_solvable: bool,
        budget: &Budget,
    ) -> Result<Report, Error> {
        let start = self.start_for(question);
        match budget.measure(engine.name(), || self.try_run(engine, &start, listed, is_solvable, budget)) {
            Ok(Some((outcome @ Outcome::Unsolvable(_), _))) if self.rests_on_lowering(question, &outcome) => {
                Ok((Outcome::Unsolvable(None), Vec::new()))
            }
            Ok(Some((outcome, solutions))) => Ok((self.as_written(outcome), solutions)),
            Ok(None) => Err(Error::Bug(format!("the {} engine was run where it doesn't apply", engine.name()))),
            Err(stop) => Ok((Outcome::stopped(stop, None, 0), Vec::new())),
        }
    }

    /// Whether a certificate can't be checked against formulas as written. It is then not shown.
    fn rests_on_lowering(&self, question: Question, outcome: &Outcome) -> bool {
        (self.puzzle.has_formulas() || question.target.formulas().is_some())
            && Checker::new(&self.puzzle, question.target).check(question.start, outcome).is_err()
    }

    /// `None` if the engine has an [`Engines::obstacle`].
    fn try_run(
        &self,
        engine: Engine,
        start: &[u32],
        listed: Option<usize>,
        is_solvable: bool,
        budget: &Budget,
    ) -> Result<Option<Report>, Stop> {
        budget.check()?;
        match engine {
            Engine::Linear => Ok(self.linear(budget)?.map(|linear| linear.solve(start, listed, budget))),
            Engine::Exhaustive => Ok(Some(self.exhaustive(budget)?.solve(start, listed, is_solvable, budget))),
            Engine::Bfs => {
                let slot = &mut *self.bfs.lock().unwrap_or_else(PoisonError::into_inner);
                let bfs = match slot {
                    Some(bfs) => bfs,
                    None => slot.insert(Bfs::new(&self.problem, budget)?),
                };
                Ok(Some((bfs.solve(start, budget), Vec::new())))
            }
        }
    }

    /// Where order is irrelevant, a sequence is written as counts within each switch's period. Under
    /// quotas they stay as pressed, switch by switch.
    fn as_written(&self, outcome: Outcome) -> Outcome {
        match &self.problem {
            Problem::Choice(_) => outcome.map_solution(|solution| {
                let nets = solution.presses().iter().zip(self.puzzle.rules());
                let counts: Vec<i64> = nets.map(|(&net, rule)| rule.count(rule.residue(net))).collect();
                let prices =
                    counts.iter().zip(self.puzzle.rules()).map(|(&count, rule)| rule.price(rule.residue(count)));
                // Reducing a count can only make it cheaper, so a cheapest solution keeps its cost.
                let cost = prices.sum::<Option<u64>>().unwrap_or(solution.cost());
                Solution::from_counts(cost, counts)
            }),
            Problem::Additive(_) if !self.puzzle.order_matters() => outcome.map_solution(|solution| {
                let mut moves = solution.moves();
                crate::sort::by_key(&mut moves, |step| (step.switch, step.times < 0));
                Solution::from_sequence(solution.cost(), solution.presses().len(), &moves)
            }),
            Problem::Commuting(_) | Problem::Additive(_) | Problem::Stateful(_) => outcome,
        }
    }
}
