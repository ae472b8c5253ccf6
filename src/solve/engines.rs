//! The engines as prepared for one shape of target, each when it is first needed.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::answer::Engine;
use super::cross_check::{Question, Report};
use super::estimate::Size;
use crate::budget::{Budget, Stop};
use crate::engine::bfs::{self, Bfs};
use crate::engine::exhaustive::{CountSearch, SequenceSearch};
use crate::engine::linear::Linear;
use crate::model::{Outcome, Puzzle, Target};

/// The work that one search may be expected to take for one start, to be tried as a cross-check.
const WORK_PER_START: f64 = (1 << 20) as f64;
/// The same for BFS near the start, which hashes every node.
const BFS_WORK_PER_START: f64 = (1 << 16) as f64;
/// BFS over a whole graph serves every start, so it may take more.
const BFS_WORK_FOR_ALL: f64 = (1 << 24) as f64;
/// Beyond this, even setting a search up is too much.
const MOST_WIRES: usize = 1 << 16;

pub(super) struct Engines<'a> {
    puzzle: &'a Puzzle,
    target: Target,
    linear: OnceLock<Result<Linear<'a>, Stop>>,
    counts: OnceLock<Result<CountSearch<'a>, Stop>>,
    bfs: Mutex<Option<Bfs<'a>>>,
    graph_size: OnceLock<(Size, f64, usize)>,
}

impl<'a> Engines<'a> {
    pub fn new(puzzle: &'a Puzzle, target: &Target) -> Self {
        let (linear, counts, graph_size) = (OnceLock::new(), OnceLock::new(), OnceLock::new());
        Engines { puzzle, target: target.clone(), linear, counts, bfs: Mutex::new(None), graph_size }
    }

    pub fn serves(&self, target: &Target) -> bool {
        if self.puzzle.wraps() { self.target.has_shape_of(target) } else { self.target == *target }
    }

    /// Elimination uses threads itself, so this must first be called outside any parallel loop.
    pub fn linear(&self, budget: &Budget) -> Result<&Linear<'a>, Stop> {
        self.linear.get_or_init(|| Linear::new(self.puzzle, &self.target, budget)).as_ref().map_err(|&stop| stop)
    }

    fn counts(&self, budget: &Budget) -> Result<&CountSearch<'a>, Stop> {
        self.counts.get_or_init(|| CountSearch::new(self.puzzle, &self.target, budget)).as_ref().map_err(|&stop| stop)
    }

    /// Only `linear` lists solutions where clocks wrap, and only `exhaustive` where they block.
    #[inline]
    pub fn run(
        &self,
        engine: Engine,
        Question { start, target }: Question,
        listed: Option<usize>,
        budget: &Budget,
    ) -> Report {
        let report = budget.check().and_then(|()| match engine {
            Engine::Linear => Ok(self.linear(budget)?.solve(start, target, listed, budget)),
            Engine::Exhaustive if self.puzzle.wraps() => {
                Ok((self.counts(budget)?.solve(start, target, budget), Vec::new()))
            }
            Engine::Exhaustive => Ok(self.search_sequences(start, target, listed, budget)),
            Engine::Bfs => {
                let slot = &mut *self.bfs.lock().unwrap_or_else(PoisonError::into_inner);
                let bfs = match slot {
                    Some(bfs) => bfs,
                    None => slot.insert(Bfs::new(self.puzzle, &self.target, budget)?),
                };
                Ok((bfs.solve(start, target, budget), Vec::new()))
            }
        });
        report.unwrap_or_else(|stop| (Outcome::stopped(stop, None, 0), Vec::new()))
    }

    fn search_sequences(&self, start: &[u32], target: &Target, listed: Option<usize>, budget: &Budget) -> Report {
        let mut search = SequenceSearch::new(self.puzzle, start, target, budget);
        let outcome = search.solve(budget);
        match outcome.cost().zip(listed).map(|(least, most)| (least, search.all_cheapest(least, most, budget))) {
            None => (outcome, Vec::new()),
            Some((_, Ok(all))) => (outcome, all),
            Some((least, Err(stop))) => (Outcome::stopped(stop, outcome.best().cloned(), least), Vec::new()),
        }
    }

    /// Whether a search has a fair chance of confirming a least cost, or that there is none, within
    /// the budget for cross-checks. The cost only sizes the job; the search never sees it.
    pub fn can_check(&self, engine: Engine, cost: Option<u64>, budget: &Budget) -> bool {
        if self.puzzle.switches.wire_count() + self.puzzle.clocks.count() > MOST_WIRES {
            return false;
        }
        let &(size, nodes, words) = self.graph_size.get_or_init(|| {
            let (nodes, words) = Bfs::size(self.puzzle, &self.target);
            (Size::of(self.puzzle), nodes, words)
        });
        let within = |cost: Option<u64>| cost.map_or(f64::INFINITY, |cost| size.nodes_within(cost));
        if engine == Engine::Bfs {
            let edge_work = (words * if size.has_equal_costs { 1 } else { bfs::SLOWDOWN }) as f64;
            let radius = if size.has_equal_costs && !size.has_caps { cost.map(|cost| cost.div_ceil(2)) } else { cost };
            let is_quick_to_set_up = size.moves * self.puzzle.clocks.count() as f64 <= WORK_PER_START;
            is_quick_to_set_up
                && (nodes * size.moves * edge_work <= BFS_WORK_FOR_ALL
                    || within(radius) * edge_work <= BFS_WORK_PER_START)
        } else if self.puzzle.wraps() {
            let tree = self.counts(budget).map_or(f64::INFINITY, |search| search.most_work(&self.target));
            tree.min(within(cost) * self.puzzle.rules().len() as f64) <= WORK_PER_START
        } else {
            nodes.min(within(cost)) * size.moves <= WORK_PER_START
        }
    }
}
