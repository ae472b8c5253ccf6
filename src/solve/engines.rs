//! The engines as prepared for one shape of target, each when it is first needed.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::answer::Engine;
use super::cross_check::{Question, Report};
use super::estimate::Size;
use crate::budget::{Budget, Stop};
use crate::engine::bfs::{self, Bfs};
use crate::engine::exhaustive::Exhaustive;
use crate::engine::linear::LinearSystem;
use crate::model::{Outcome, Puzzle, Target};
use crate::problem::Problem;

/// The work that one search may be expected to take for one start, to be tried as a cross-check.
const WORK_PER_START: f64 = (1 << 20) as f64;
/// The same for BFS near the start, which hashes every node.
const BFS_WORK_PER_START: f64 = (1 << 16) as f64;
/// BFS over a whole graph serves every start, so it may take more.
const BFS_WORK_FOR_ALL: f64 = (1 << 24) as f64;
/// Up to this, BFS over a whole graph takes some seconds, and may stand in for the linear engine.
const BFS_WORK_AS_FALLBACK: f64 = (1 << 30) as f64;
/// The linear engine needs no stand-in if it is sure to end within so many nanoseconds.
const QUICK_MINIMISING: f64 = 1e8;
/// With more switches on so few states, even listing the quiet patterns takes long.
const MANY_SWITCHES: usize = 1000;
/// Beyond this, even setting a search up is too much.
const MOST_WIRES: usize = 1 << 16;

pub(super) struct Engines<'a> {
    puzzle: &'a Puzzle,
    target: Target,
    pub problem: Problem,
    linear: OnceLock<Result<LinearSystem, Stop>>,
    counts: OnceLock<Result<Exhaustive, Stop>>,
    bfs: Mutex<Option<Bfs>>,
    graph: OnceLock<Option<Graph>>,
    has_fallback: OnceLock<bool>,
}

/// The state graph, as a job for BFS.
#[derive(Clone, Copy)]
struct Graph {
    size: Size,
    nodes: f64,
    edge_work: f64,
    /// For the whole graph.
    work: f64,
}

impl<'a> Engines<'a> {
    pub fn new(puzzle: &'a Puzzle, target: &Target) -> Self {
        Engines {
            puzzle,
            target: target.clone(),
            problem: Problem::new(puzzle, target),
            linear: OnceLock::new(),
            counts: OnceLock::new(),
            bfs: Mutex::new(None),
            graph: OnceLock::new(),
            has_fallback: OnceLock::new(),
        }
    }

    pub fn serves(&self, target: &Target) -> bool {
        self.target == *target
    }

    /// Elimination uses threads itself, so this must first be called outside any parallel loop.
    pub fn linear(&self, budget: &Budget) -> Result<&LinearSystem, Stop> {
        let Problem::Commuting(problem) = &self.problem else { return Err(Stop::Work) };
        self.linear.get_or_init(|| LinearSystem::new(problem, budget)).as_ref().map_err(|&stop| stop)
    }

    fn counts(&self, budget: &Budget) -> Result<&Exhaustive, Stop> {
        self.counts.get_or_init(|| Exhaustive::new(&self.problem, budget)).as_ref().map_err(|&stop| stop)
    }

    /// Only `linear` lists solutions where clocks wrap, and only `exhaustive` where they block.
    #[inline]
    pub fn run(
        &self,
        engine: Engine,
        Question { start, .. }: Question,
        listed: Option<usize>,
        budget: &Budget,
    ) -> Report {
        let report = budget.check().and_then(|()| match engine {
            Engine::Linear => Ok(self.linear(budget)?.solve(start, listed, budget)),
            Engine::Exhaustive => Ok(self.counts(budget)?.solve(start, listed, budget)),
            Engine::Bfs => {
                let slot = &mut *self.bfs.lock().unwrap_or_else(PoisonError::into_inner);
                let bfs = match slot {
                    Some(bfs) => bfs,
                    None => slot.insert(Bfs::new(&self.problem, budget)?),
                };
                Ok((bfs.solve(start, budget), Vec::new()))
            }
        });
        report.unwrap_or_else(|stop| (Outcome::stopped(stop, None, 0), Vec::new()))
    }

    /// `None` where the wiring is too large for a search to be worth setting up.
    fn graph(&self) -> Option<Graph> {
        *self.graph.get_or_init(|| {
            (self.puzzle.switches.wire_count() + self.puzzle.clocks.count() <= MOST_WIRES).then(|| {
                let (size, (nodes, words)) = (Size::of(self.puzzle), Bfs::size(&self.problem));
                let is_quick_to_set_up = size.moves * self.puzzle.clocks.count() as f64 <= WORK_PER_START;
                let slowdown = if size.has_equal_costs { 1 } else { bfs::SLOWDOWN };
                let edge_work = if is_quick_to_set_up { (words * slowdown) as f64 } else { f64::INFINITY };
                Graph { size, nodes, edge_work, work: nodes * size.moves * edge_work }
            })
        })
    }

    /// Whether BFS should take over a start on which the linear engine runs long. With many
    /// switches on few clocks, there can be far fewer states than solutions.
    pub fn has_fallback(&self, budget: &Budget) -> bool {
        *self.has_fallback.get_or_init(|| {
            self.graph().filter(|graph| graph.work <= BFS_WORK_AS_FALLBACK).is_some_and(|graph| {
                let minimising = || self.linear(budget).and_then(|linear| linear.most_work(budget));
                self.puzzle.rules().len() > MANY_SWITCHES
                    || minimising().is_ok_and(|work| work > QUICK_MINIMISING.max(8.0 * graph.work))
            })
        })
    }

    /// Whether a search has a fair chance of confirming a least cost, or that there is none, within
    /// the budget for cross-checks. The cost only sizes the job; the search never sees it.
    pub fn can_check(&self, engine: Engine, cost: Option<u64>, budget: &Budget) -> bool {
        let Some(Graph { size, nodes, edge_work, work }) = self.graph() else { return false };
        let within = |cost: Option<u64>| cost.map_or(f64::INFINITY, |cost| size.nodes_within(cost));
        if engine == Engine::Bfs {
            let meets_halfway = size.has_equal_costs && !self.puzzle.has_caps();
            let radius = if meets_halfway { cost.map(|cost| cost.div_ceil(2)) } else { cost };
            work <= BFS_WORK_FOR_ALL || within(radius) * edge_work <= BFS_WORK_PER_START
        } else if self.puzzle.wraps() {
            let tree = self.counts(budget).map_or(f64::INFINITY, |search| search.most_work().unwrap_or(f64::INFINITY));
            tree.min(within(cost) * self.puzzle.rules().len() as f64) <= WORK_PER_START
        } else {
            nodes.min(within(cost)) * size.moves <= WORK_PER_START
        }
    }
}
