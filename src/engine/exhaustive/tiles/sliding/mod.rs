//! The heuristic where each move swaps the gap with one tile: additive pattern databases.
//!
//! The tiles are split into groups, and a database counts only the moves of its own group. Each move
//! belongs to one group, so the counts add up. Groups of one give the Manhattan distance.
//!
//! Korf and Felner, "Disjoint Pattern Database Heuristics", Artificial Intelligence 134, 2002.

mod database;
mod groups;
mod walker;

use super::board::{Board, Layout, Step, identity};
use super::costs::Costs;
use super::heuristic::{Effort, Heuristic, Scene, build, is_paid_for};
use super::symmetry;
use super::task::{Progress, Task};
use crate::budget::{Budget, Stop, UNLIMITED};
use crate::platform::threads;

use database::{Demands, MAX_GROUP, MAX_PLACES};
use walker::{Slider, View};

#[derive(Default)]
pub(super) struct Sliding {
    databases: Vec<Costs>,
    /// The state as it is, and perhaps its mirror image. The higher sum counts.
    views: Vec<View>,
    /// The largest size of group that was tried.
    group_size: usize,
    symmetries: Vec<Layout>,
}

impl Sliding {
    /// Whether each move swaps the gap with one tile, and does nothing else.
    pub fn suits(board: &Board) -> bool {
        let count = board.sites.len();
        let is_slide = |step: &Step| {
            let moved = (0..count).filter(|&place| step.apply(place) != place).count();
            moved == 2 && step.gap_at.is_some_and(|gap| step.image[usize::from(gap)] != gap)
        };
        let is_plain = board.sites.iter().all(|site| site.place.len() == 1 && site.orbit.len() == count);
        count <= MAX_PLACES && is_plain && board.steps.iter().all(is_slide)
    }

    /// The largest size of group that `work` pays for and that fits, if it is a new one, and whether
    /// there is room to build the databases side by side.
    fn affordable_size(&self, scene: Scene, work: u64, budget: &Budget) -> Option<(usize, bool)> {
        let tile_count = scene.goal.homes.len() - 1;
        let afford = |size: usize| {
            let each = Demands::new(scene.board.sites.len(), size)?;
            let count = (tile_count / size) as u64;
            let (in_turn, at_once) = (count * each.table + each.scratch, count * (each.table + each.scratch));
            let is_due = size == 1 || is_paid_for(count * each.work, in_turn, false, work);
            (is_due && in_turn <= budget.memory_left()).then_some((size, at_once <= budget.memory_left()))
        };
        (self.group_size + 1..=MAX_GROUP.min(tile_count)).map_while(afford).last()
    }
}

impl Heuristic for Sliding {
    fn estimate(&self, scene: Scene, state: &Layout) -> u64 {
        let units = |view| Slider::new(scene, &self.databases, [view], state).units();
        self.views.iter().map(units).max().unwrap_or(0) * scene.board.unit
    }

    fn run(&self, scene: Scene, root: &Layout, task: &mut Task, bound: u64, work: u64) -> Progress {
        let (board, databases) = (scene.board, &self.databases);
        match &self.views[..] {
            [] => task.run(Slider::new(scene, databases, [], root), board, bound, work),
            [view] => task.run(Slider::new(scene, databases, [view], root), board, bound, work),
            [view, mirror, ..] => task.run(Slider::new(scene, databases, [view, mirror], root), board, bound, work),
        }
    }

    fn grow(&mut self, scene: Scene, _: &Layout, effort: &Effort, budget: &Budget) -> Result<(), Stop> {
        let Scene { board, goal, .. } = scene;
        let size = self.affordable_size(scene, effort.work, budget).filter(|_| budget.allows("pattern-databases"));
        let (Some((size, has_room)), Some(gap)) = (size, goal.gap) else { return Ok(()) };
        self.group_size = size;
        let groups = groups::partition(board, goal, gap, size);
        let build_all = |budget: &Budget| {
            let build_one = |group: &Vec<usize>| database::build(board, goal, gap, group, budget);

            threads::map(has_room && size > 2, groups.iter(), build_one)
                .into_iter()
                .collect::<Result<Vec<Costs>, Stop>>()
        };
        let Some(databases) = build("pattern-databases", budget, build_all)? else { return Ok(()) };
        self.databases = databases;
        self.views = vec![View::new(board, &groups, identity())];
        if size > 1 && budget.allows("symmetric-lookups") {
            if self.symmetries.is_empty() {
                self.symmetries = symmetry::find(board, UNLIMITED, budget)?.0;
            }
            let view =
                |symmetry| Some(View::new(board, &groups::mirrored(board, goal, gap, &groups, symmetry)?, *symmetry));
            self.views.extend(self.symmetries.iter().find_map(view));
        }
        Ok(())
    }
}
