//! What the two directions of search have in common: presses lead from nodes to nodes, and a move is
//! one press or a run of them.

use rustc_hash::FxHashSet;

use super::game::Game;
use super::layout::Node;
use crate::budget::{Budget, Reservation, Stop};
use crate::tuning::OPERATIONS_PER_UNIT;

/// What each word after the first adds to the operations of copying, hashing and filing a node.
const OPERATIONS_PER_WORD: usize = 12;

/// Counts the work and the scratch memory of one task in a round.
///
/// It never charges the budget: the round does, as a whole, so that no thread sees another's work.
/// It only ends a task that alone outgrows the limits, as one run along a huge dial can.
pub(super) struct TaskMeter<'a> {
    budget: &'a Budget,
    operations: u64,
    next_check: u64,
    nodes: usize,
    node_bytes: usize,
    memory: Option<Reservation>,
}

impl<'a> TaskMeter<'a> {
    const INTERVAL: u64 = 1 << 16;

    pub fn new(node_bytes: usize, budget: &'a Budget) -> Self {
        TaskMeter { budget, operations: 0, next_check: Self::INTERVAL, nodes: 0, node_bytes, memory: None }
    }

    pub fn work(&self) -> u64 {
        self.operations / OPERATIONS_PER_UNIT as u64
    }

    /// Notes that `operations` were made, and `nodes` were set aside.
    #[inline]
    pub fn count(&mut self, operations: usize, nodes: usize) -> Result<(), Stop> {
        self.operations += (operations + nodes * (2 + OPERATIONS_PER_WORD * (self.node_bytes / 8 - 1))) as u64;
        self.nodes += nodes;
        if self.operations < self.next_check { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Result<(), Stop> {
        self.next_check = self.operations + Self::INTERVAL;
        self.budget.check()?;
        if self.work() > self.budget.work_left() {
            return Err(Stop::Work);
        }
        // A node is copied to a few growing lists before it is filed.
        let bytes = self.nodes.saturating_mul(4 * (self.node_bytes + 8));
        self.memory.get_or_insert_with(|| self.budget.empty_reservation()).cover(bytes)
    }
}

/// The edges of the state graph, followed with the play or against it.
pub(super) trait Way: Sync {
    fn game(&self) -> &Game;

    /// A quick test. Where it fails, the press joins nothing to `node`.
    fn may_apply<N: Node>(&self, press: usize, node: &N) -> bool;

    /// Appends all that one press joins to any of `nodes`, but for the states to avoid.
    fn step<N: Node>(
        &self,
        press: usize,
        nodes: &[N],
        reached: &mut Vec<N>,
        task_meter: &mut TaskMeter,
    ) -> Result<(), Stop>;

    /// Appends all that one move of a press joins to any of `nodes`, by rising amount.
    ///
    /// A run ends before a node that `ends_run`. That must be true of `nodes` themselves, since a run
    /// may come full circle.
    fn follow<N: Node>(
        &self,
        press: usize,
        nodes: &[N],
        ends_run: &dyn Fn(&N) -> bool,
        reached: &mut Vec<N>,
        task_meter: &mut TaskMeter,
    ) -> Result<(), Stop> {
        let rule = &self.game().presses[press];
        if !rule.is_repeatable {
            return self.step(press, nodes, reached, task_meter);
        }
        // Without a clamp a press is one to one, so two runs can't merge.
        let mut passed = rule.clamps().then(FxHashSet::default);
        let mut wave = Vec::new();
        self.step(press, nodes, &mut wave, task_meter)?;
        while !wave.is_empty() {
            task_meter.count(4 * OPERATIONS_PER_UNIT * wave.len(), 0)?;
            wave.retain(|node| !ends_run(node) && passed.as_mut().is_none_or(|passed| passed.insert(node.clone())));
            let first = reached.len();
            reached.append(&mut wave);
            self.step(press, &reached[first..], &mut wave, task_meter)?;
        }
        Ok(())
    }
}
