//! The heuristic where every move is always allowed, as on a cube or a stack of pancakes.
//!
//! No one bound suits all such puzzles. Each is set up once the search has done about as much work as
//! that takes, so none can cost much where it is useless.

mod cursor;
mod database;
mod distances;
mod gaps;
mod lookups;
mod neighbours;
mod perimeter;
mod plan;
mod rate;
mod sums;
mod walker;

use super::automaton::Automaton;
use super::board::{Board, Layout, Steps, identity};
use super::heuristic::{Effort, Heuristic, Scene, build, is_paid_for};
use super::symmetry;
use super::task::{Progress, TICKS_PER_WORK, Task};
use crate::budget::{Budget, Stop};
use crate::tuning::{FIRST_TILE_DATABASE_WORK, PERIMETER_PATIENCE};
use cursor::{Cursor, Grammar};
use distances::Distances;
use gaps::Gaps;
use lookups::Lookups;
use perimeter::Perimeter;
use plan::Plan;
use walker::{Bounds, Turner};

pub(super) struct Turning {
    commuting: Vec<Steps>,
    bounds: Bounds,
    /// The methods that were set up, or found not to apply.
    tried: Vec<&'static str>,
    /// The automaton for walking back from the goal, how many trials it was built with, and its
    /// [`perimeter::sequence_counts`].
    backwards: Option<(Automaton, usize, Vec<f64>)>,
    symmetries: Vec<Layout>,
    /// The work at which to look for them, or to look further.
    next_look: u64,
    /// The number of tiles in each of the next databases, and their plan if there can be any.
    next: (usize, Option<Plan>),
}

impl Turning {
    pub fn new(board: &Board, budget: &Budget) -> Self {
        let commuting = if budget.allows("move-pruning") {
            cursor::commuting(&board.steps, board.sites.len())
        } else {
            vec![Steps::EMPTY; board.steps.len()]
        };
        Turning {
            commuting,
            bounds: Bounds::default(),
            tried: Vec::new(),
            backwards: None,
            symmetries: Vec::new(),
            next_look: FIRST_TILE_DATABASE_WORK,
            next: (1, None),
        }
    }

    /// Whether to set a method up now, which takes `work`.
    fn is_due(&mut self, method: &'static str, work: u64, effort: &Effort, budget: &Budget) -> bool {
        let is_due = work <= effort.work && budget.allows(method) && !self.tried.contains(&method);
        self.tried.extend(is_due.then_some(method));
        is_due
    }

    /// The highest bound that needs no large table.
    fn direct_estimate(&self, state: &Layout) -> u64 {
        let by_gaps = self.bounds.gaps.as_ref().map_or(0, |gaps| gaps.estimate(state));
        by_gaps.max(self.bounds.distances.as_ref().map_or(0, |distances| distances.estimate(state)))
    }

    fn database_estimate(&self, board: &Board, state: &Layout) -> u64 {
        self.bounds.lookups.as_ref().map_or(0, |lookups| lookups.reader().units(state, u64::MAX) * board.unit)
    }

    /// A filter saves nearly all work on the nodes that have no more left than its radius. So it is
    /// built once that work has paid for it.
    fn widen_perimeter(&mut self, scene: Scene, effort: &Effort, budget: &Budget) -> Result<(), Stop> {
        let Some(perimeter) = &mut self.bounds.perimeter else { return Ok(()) };
        let (board, trials) = (scene.board, scene.automaton.trials());
        let steps = board.undoing_steps();
        let grammar = |automaton| Grammar { steps: &steps, automaton, commuting: &self.commuting };
        if self.backwards.as_ref().is_none_or(|&(_, known, _)| known < trials) {
            let automaton = Automaton::new(&steps, board.sites.len(), trials);
            let counts = perimeter::sequence_counts(Grammar { steps: &steps, automaton: &automaton, commuting: &[] });
            self.backwards = Some((automaton, trials, counts));
        }
        let Some((automaton, _, counts)) = &self.backwards else { return Ok(()) };
        let (mut saving, mut work, mut reach) = (0.0, 0.0, 0);
        for (radius, &count) in counts.iter().enumerate().skip(perimeter.reach()) {
            let Some(filter_work) = perimeter.filter_work(count) else { break };
            saving += (effort.ticks[radius] / TICKS_PER_WORK) as f64;
            work += filter_work;
            if PERIMETER_PATIENCE * work <= saving + 64.0 {
                reach = radius + 1;
            }
        }
        while perimeter.reach() < reach {
            if build("perimeter", budget, |budget| perimeter.widen(grammar(automaton), counts, budget))?.is_none() {
                break;
            }
        }
        Ok(())
    }

    /// Builds the largest databases that the work so far has paid for.
    fn enlarge_databases(&mut self, scene: Scene, root: &Layout, effort: &Effort, budget: &Budget) -> Result<(), Stop> {
        let Scene { board, goal, .. } = scene;
        if effort.work >= self.next_look && budget.allows("pattern-databases") {
            // Where symmetries are hard to find, a short search must not wait for them.
            let may_mirror = budget.allows("symmetric-lookups");
            let is_final;
            (self.symmetries, is_final) =
                if may_mirror { symmetry::find(board, effort.work / 4, budget)? } else { (vec![identity()], true) };
            self.next_look = if is_final { u64::MAX } else { 4 * effort.work };
            self.next.1 = Plan::new(board, goal, &self.symmetries, self.next.0);
        }
        // Databases that say no more than the other bounds seldom cut anything off.
        let reach = self.bounds.perimeter.as_ref().map_or(0, Perimeter::reach) as u64;
        let is_weak = self.bounds.lookups.as_ref().is_some_and(|lookups| {
            lookups.depth <= reach + 1
                || self.database_estimate(board, root) + board.min_price < self.direct_estimate(root)
        });

        let is_affordable = |plan: &mut Plan| {
            is_paid_for(plan.work, plan.memory, is_weak, effort.work) && plan.memory <= budget.memory_left()
        };
        let mut chosen = None;
        while let Some(plan) = self.next.1.take_if(is_affordable) {
            let size = self.next.0 + 1;
            self.next = (size, Plan::new(board, goal, &self.symmetries, size));
            chosen = Some(plan);
        }
        if let Some(plan) = chosen
            && let Some(lookups) =
                build("pattern-databases", budget, |budget| Lookups::new(board, goal, &plan, budget))?
        {
            self.bounds.lookups = Some(lookups);
        }
        Ok(())
    }
}

impl Heuristic for Turning {
    fn estimate(&self, scene: Scene, state: &Layout) -> u64 {
        self.direct_estimate(state).max(self.database_estimate(scene.board, state))
    }

    fn run(&self, scene: Scene, root: &Layout, task: &mut Task, bound: u64, work: u64) -> Progress {
        let grammar = Grammar { steps: &scene.board.steps, automaton: scene.automaton, commuting: &self.commuting };
        let cursor = Cursor::new(grammar, scene.goal.homes.len(), root);
        task.run(Turner::new(scene, &self.bounds, cursor), scene.board, bound, work)
    }

    fn grow(&mut self, scene: Scene, root: &Layout, effort: &Effort, budget: &Budget) -> Result<(), Stop> {
        let Scene { board, goal, .. } = scene;
        if self.is_due("distances", Distances::work(board, goal), effort, budget) {
            self.bounds.distances = build("distances", budget, |budget| Distances::new(board, goal, budget))?.flatten();
        }
        if self.is_due("gaps", neighbours::sweep_work(board), effort, budget) {
            self.bounds.gaps = build("gaps", budget, |budget| Gaps::new(board, goal, budget))?.flatten();
        }
        if self.is_due("perimeter", Perimeter::work(board, goal), effort, budget) {
            self.bounds.perimeter = build("perimeter", budget, |budget| Perimeter::new(board, goal, budget))?.flatten();
        }
        self.widen_perimeter(scene, effort, budget)?;
        self.enlarge_databases(scene, root, effort, budget)
    }
}
