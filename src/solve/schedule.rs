//! Which engines compete for an answer, and which are worth trying as a cross-check.

use std::sync::atomic::Ordering::Relaxed;

use super::answer::Engine::{self, Bfs, Exhaustive, Linear};
use super::engines::Engines;
use super::estimate::Graph;
use crate::problem::{Commuting, Problem};

/// The work that a search may be expected to take for one start, to be tried as a cross-check.
const WORK_PER_START: f64 = (1 << 20) as f64;
/// The same for BFS near the start, which hashes every node.
const BFS_WORK_PER_START: f64 = (1 << 16) as f64;
/// BFS over a whole graph serves every start, so it may take more.
const BFS_WORK_FOR_ALL: f64 = (1 << 24) as f64;
/// A graph that BFS covers in well under a millisecond.
const TINY_GRAPH: f64 = (1 << 16) as f64;
/// A graph that BFS is sure to cover in some seconds.
const FEASIBLE_GRAPH: f64 = (1_u64 << 30) as f64;
/// The same where order matters, and no other engine is sure to do better.
const FEASIBLE_GAME: f64 = (1_u64 << 33) as f64;
/// What a cross-check gets when nothing but a bound on all states speaks against it. Far fewer of
/// them may be reachable.
const PROBE: u64 = 1 << 19;

/// An engine, and its share of each round of turns.
pub(super) type Contender = (Engine, u64);

impl Engines {
    /// The engine that answers when all run to their ends.
    pub fn favourite(&self) -> Engine {
        match self.problem {
            Problem::Commuting(_) | Problem::Choice(_) | Problem::Additive(_) => Linear,
            Problem::Stateful(_) => Bfs,
        }
    }

    /// The engine that can list all cheapest solutions.
    pub fn lister(&self) -> Engine {
        match self.problem {
            Problem::Commuting(_) | Problem::Choice(_) => Linear,
            Problem::Additive(_) | Problem::Stateful(_) => Exhaustive,
        }
    }

    fn has_graph_within(&self, work: f64) -> bool {
        self.graph().is_some_and(|graph| graph.work <= work)
    }

    /// The engines that take turns under `auto`, in order.
    pub fn contenders(&self) -> &'static [Contender] {
        match &self.problem {
            Problem::Commuting(problem) if self.has_few_states(problem) => &[(Linear, 4), (Bfs, 1)],
            Problem::Commuting(_) => &[(Linear, 1)],
            Problem::Choice(_) => &[(Linear, 4), (Bfs, 1)],
            // BFS keeps its table for later starts. So it takes over once the linear engine has
            // spent as much on them as the whole table would have cost.
            Problem::Additive(_) if self.has_graph_within(TINY_GRAPH + self.linear_work.load(Relaxed) as f64) => {
                &[(Bfs, 1)]
            }
            Problem::Additive(_) if self.has_graph_within(FEASIBLE_GAME) => &[(Linear, 1), (Bfs, 16), (Exhaustive, 1)],
            Problem::Additive(_) => &[(Linear, 4), (Bfs, 1), (Exhaustive, 1)],
            Problem::Stateful(_) if self.has_graph_within(FEASIBLE_GAME) => &[(Bfs, 8), (Exhaustive, 1)],
            Problem::Stateful(_) => &[(Bfs, 1), (Exhaustive, 1)],
        }
    }

    /// Whether the contenders can change from one start to the next.
    pub fn may_change_contenders(&self) -> bool {
        match self.problem {
            Problem::Additive(_) => self.has_graph_within(FEASIBLE_GAME),
            Problem::Commuting(_) | Problem::Choice(_) | Problem::Stateful(_) => false,
        }
    }

    /// With many switches on few clocks, a start has more solutions than the whole graph has edges.
    fn has_few_states(&self, problem: &Commuting) -> bool {
        self.graph().filter(|graph| graph.work <= FEASIBLE_GRAPH).is_some_and(|graph| {
            let lists_of_counts: f64 = problem.rules().iter().map(|rule| rule.choice_count() as f64).product();
            lists_of_counts / graph.nodes > graph.work.max(BFS_WORK_FOR_ALL)
        })
    }

    /// The most work to give an engine for confirming a least cost, or that there is none; `None`
    /// if it has no fair chance. The cost only sizes the job, and the engine never sees it.
    pub fn cross_check_work(&self, engine: Engine, cost: Option<u64>) -> Option<u64> {
        let graph = self.graph()?;
        let Graph { size, nodes, .. } = graph;
        let near = cost.map_or(f64::INFINITY, |cost| size.nodes_within(cost));
        let fits = |work: f64, limit: f64| (work <= limit).then_some(u64::MAX);
        match (&self.problem, engine) {
            (Problem::Commuting(_) | Problem::Choice(_) | Problem::Additive(_) | Problem::Stateful(_), Linear) => {
                Some(WORK_PER_START as u64)
            }
            (Problem::Commuting(problem), Bfs) => bfs_fits(graph, cost, problem.has_caps()).then_some(u64::MAX),
            (Problem::Commuting(problem), Exhaustive) => {
                let tree = self.exhaustive().ok()?.most_work().unwrap_or(f64::INFINITY);
                fits(tree.min(near * problem.rules().len() as f64), WORK_PER_START)
            }
            // Such answers come by the thousand and take microseconds, which a search would dwarf.
            (Problem::Additive(problem), Bfs | Exhaustive) if problem.never_blocks() => {
                fits(nodes.min(near) * size.moves, TINY_GRAPH)
            }
            (Problem::Choice(problem) | Problem::Additive(problem), Bfs) => {
                let has_caps = problem.switches.iter().any(|action| action.max_presses.is_some());
                bfs_fits(graph, cost, has_caps).then_some(u64::MAX)
            }
            (Problem::Choice(_) | Problem::Additive(_), Exhaustive) => {
                fits(nodes.min(near) * size.moves, WORK_PER_START)
            }
            (Problem::Stateful(_), Bfs | Exhaustive) => {
                let sequences = cost.map_or(f64::INFINITY, |cost| size.moves.powf((cost / size.cheapest) as f64));
                fits(nodes.min(sequences) * size.moves, BFS_WORK_FOR_ALL).or(Some(PROBE))
            }
        }
    }
}

/// Where presses only add steps.
fn bfs_fits(graph: Graph, cost: Option<u64>, has_caps: bool) -> bool {
    let meets_halfway = graph.size.has_equal_costs && !has_caps;
    let radius = if meets_halfway { cost.map(|cost| cost.div_ceil(2)) } else { cost };
    let near = radius.map_or(f64::INFINITY, |radius| graph.size.nodes_within(radius));
    graph.work <= BFS_WORK_FOR_ALL || near * graph.edge_work <= BFS_WORK_PER_START
}
