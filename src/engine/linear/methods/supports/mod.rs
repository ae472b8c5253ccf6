//! For switches whose every nonzero count costs the same, as with `turn = "any"`: a search over
//! sets of switches, by rising total cost.
//!
//! Why it is right: the solutions are described by checks, each a weighted sum of counts that must
//! come to a given value. Choosing a switch eliminates its count from the checks, and the set is
//! enough when every check that is left asks for zero. A check that asks for anything else can only
//! be met by a switch that it weighs, so it is enough to branch on those, and the check with the
//! fewest is taken. Each branch rules out the switches of the earlier ones, so every minimal set is
//! met exactly once. A pass that has tried all sets up to some cost proves that bound.
//!
//! This is syndrome decoding by iterative deepening: R. E. Korf, "Depth-first iterative-deepening: an
//! optimal admissible tree search", Artificial Intelligence 27(1), 97–109, 1985.

mod checks;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::enumeration::{Enumeration, FinalColumns};
use crate::algebra::Subgroup;
use crate::budget::{Meter, Stop, UNLIMITED};
use crate::engine::linear::portfolio::{Account, Incumbent, Method, keep};
use crate::engine::linear::system::Block;
use checks::{BarrettRing, CheckMatrix, Checks, Entry, eliminate, shortest_unmet};

/// Bounds the depth of recursion.
const MAX_SWITCHES: usize = 2048;

/// How many bytes of checks a search gets through in a unit of work.
const BYTES_PER_WORK: f64 = 60.0;

pub(super) type KeptChecks = OnceLock<CheckMatrix>;

/// Whether it only matters which switches a solution presses, and not how often.
pub(super) fn has_flat_prices(block: &Block) -> bool {
    block.rules.iter().all(|rule| rule.max_cost() == rule.cost && !rule.is_capped())
}

/// Iterative deepening: each step is one pass.
pub(super) struct Supports<'a> {
    block: &'a Block,
    matrix: &'a KeptChecks,
    offset: &'a [u64],
    /// Every set cheaper than this has been tried.
    bound: u64,
    /// Zero before the first pass.
    last_pass_work: f64,
    /// What the next pass is expected to take.
    next_pass_work: f64,
}

impl<'a> Supports<'a> {
    pub fn new(block: &'a Block, matrix: &'a KeptChecks, offset: &'a [u64]) -> Option<Self> {
        let count = block.rules.len();
        if count > MAX_SWITCHES || !has_flat_prices(block) || block.rules.iter().any(|rule| rule.period >= 1 << 31) {
            return None;
        }
        let check_count = count.saturating_sub(block.group.generators.len()) as f64;
        let next_pass_work = 6600.0 + 2.0 * check_count * check_count * count as f64;
        Some(Supports { block, matrix, offset, bound: 0, last_pass_work: 0.0, next_pass_work })
    }

    fn deepen<E: Entry>(&mut self, matrix: &CheckMatrix, incumbent: &Incumbent) -> Result<(), Stop> {
        let mut costs: Vec<u64> = self.block.rules.iter().map(|rule| rule.cost).collect();
        costs.sort_unstable();
        let pass = Pass {
            block: self.block,
            offset: self.offset,
            incumbent,
            arithmetics: &matrix.arithmetics,
            cheapest: costs[0],
            ceiling: self.bound.saturating_add(costs[costs.len() / 2]),
            least_pruned: AtomicU64::new(u64::MAX),
            bytes_handled: AtomicU64::new(0),
        };
        pass.run(matrix.met_by::<E>(self.offset))?;
        // Threads only change what is pruned once the incumbent is below the pass's ceiling, and
        // then this bound settles it. So the work of a pass that matters is always the same.
        self.bound = pass.least_pruned.into_inner();
        incumbent.raise(self.bound);
        let work = 66.0 + pass.bytes_handled.into_inner() as f64 / BYTES_PER_WORK;
        let growth = (work / self.last_pass_work).min(costs.len() as f64).max(2.0);
        self.last_pass_work = work;
        self.next_pass_work = work * growth;
        Ok(())
    }
}

impl Method for Supports<'_> {
    fn name(&self) -> &'static str {
        "supports"
    }

    fn work_left(&mut self, incumbent: &Incumbent) -> f64 {
        let count = self.block.rules.len();
        let best = incumbent.best().unwrap_or_default();
        let pressed = best.iter().filter(|&&residue| residue != 0).count();
        let ratios =
            (0..pressed.saturating_sub(1).min(count / 2)).map(|taken| (count - taken) as f64 / (taken + 1) as f64);
        // Measured: branching on the shortest check visits about this share of the sets.
        self.next_pass_work + count as f64 / 3.75 * ratios.product::<f64>().powf(0.8)
    }

    fn take_turn(&mut self, account: &mut Account, incumbent: &Incumbent) -> Result<(), Stop> {
        while !incumbent.is_settled() && self.next_pass_work <= account.left() as f64 {
            if self.last_pass_work == 0.0 {
                account.charge(self.next_pass_work as u64);
            }
            let matrix = keep(self.matrix, || CheckMatrix::new(&self.block.group, incumbent.budget))?;
            if matrix.has_small_moduli() {
                self.deepen::<u16>(matrix, incumbent)?;
            } else {
                self.deepen::<u32>(matrix, incumbent)?;
            }
            account.charge(self.last_pass_work as u64);
        }
        Ok(())
    }
}

/// A search of all sets that are cheaper than `ceiling`.
struct Pass<'a> {
    block: &'a Block,
    offset: &'a [u64],
    incumbent: &'a Incumbent<'a>,
    arithmetics: &'a [BarrettRing],
    /// The least cost of a switch.
    cheapest: u64,
    ceiling: u64,
    /// No solution in a pruned branch costs less.
    least_pruned: AtomicU64,
    bytes_handled: AtomicU64,
}

/// A subtree that is put aside as a task.
struct Subtree<E> {
    checks: Checks<E>,
    chosen: Vec<usize>,
    cost: u64,
}

/// The state of one thread's depth-first search.
struct Worker<'a, E> {
    task: usize,
    chosen: Vec<usize>,
    spare: Vec<Checks<E>>,
    /// Subtrees at this depth are put aside instead of searched.
    split_depth: Option<usize>,
    subtrees: Vec<Subtree<E>>,
    least_pruned: u64,
    bytes_handled: u64,
    meter: Meter<'a>,
}

impl Pass<'_> {
    fn run<E: Entry>(&self, root: Checks<E>) -> Result<(), Stop> {
        let count = self.offset.len();
        let split_depth = if count <= 64 { 2 } else { 1 };
        let _memory =
            self.incumbent.budget.reserve((count.pow(split_depth as u32) + 64).saturating_mul(root.bytes()))?;
        self.incumbent.begin_round();
        let subtrees = self.search(&Subtree { checks: root, chosen: Vec::new(), cost: 0 }, 0, Some(split_depth))?;
        self.incumbent.run_tasks(subtrees.len(), |index, task| self.search(&subtrees[index], task, None).map(drop))
    }

    /// Returns the subtrees that it put aside.
    fn search<E: Entry>(
        &self,
        top: &Subtree<E>,
        task: usize,
        split_depth: Option<usize>,
    ) -> Result<Vec<Subtree<E>>, Stop> {
        let mut worker = Worker {
            task,
            chosen: top.chosen.clone(),
            spare: Vec::new(),
            split_depth,
            subtrees: Vec::new(),
            least_pruned: u64::MAX,
            bytes_handled: 0,
            meter: self.incumbent.budget.meter(),
        };
        self.descend(&mut top.checks.clone(), top.cost, &mut worker)?;
        self.least_pruned.fetch_min(worker.least_pruned, Relaxed);
        self.bytes_handled.fetch_add(worker.bytes_handled, Relaxed);
        Ok(worker.subtrees)
    }

    fn descend<E: Entry>(&self, checks: &mut Checks<E>, cost: u64, worker: &mut Worker<E>) -> Result<(), Stop> {
        if worker.split_depth == Some(worker.chosen.len()) {
            worker.subtrees.push(Subtree { checks: checks.clone(), chosen: worker.chosen.clone(), cost });
            return Ok(());
        }
        worker.meter.tick(checks.bytes() / 32)?;
        worker.meter.visit(1);
        worker.bytes_handled += (12 * self.offset.len() + checks.bytes()) as u64;
        let Some(unmet) = shortest_unmet(checks) else {
            return offer_pressing_only(&worker.chosen, self.block, self.offset, self.incumbent, worker.task);
        };
        if self.incumbent.is_futile(worker.task) {
            return Ok(());
        }
        let ceiling = self.ceiling.min(self.incumbent.ceiling(worker.task));
        let has_room_for_two = cost.saturating_add(2 * self.cheapest) < ceiling;
        let mut child = worker.spare.pop().unwrap_or_default();
        for (column, rule) in self.block.rules.iter().enumerate() {
            if checks.weight(unmet, column) == 0 {
                continue;
            }
            let mut least = cost + rule.cost;
            // Where there is no room for a further switch, this one has to be the last.
            let has_to_finish = least < ceiling && least + self.cheapest >= ceiling;
            if has_to_finish && !checks.may_finish_with(self.arithmetics, unmet, column) {
                least += self.cheapest;
            }
            if least < ceiling {
                eliminate(checks, self.arithmetics, column, &mut child);
                worker.chosen.push(column);
                self.descend(&mut child, cost + rule.cost, worker)?;
                worker.chosen.pop();
            } else {
                worker.least_pruned = worker.least_pruned.min(least);
            }
            // Pruned or not, so that the tree's order doesn't depend on when the ceiling fell.
            if has_room_for_two {
                checks.rule_out(column);
            }
        }
        worker.spare.push(child);
        Ok(())
    }
}

/// Offers the solutions that press no switch outside `support`, of which there must be one.
pub(super) fn offer_pressing_only(
    support: &[usize],
    block: &Block,
    offset: &[u64],
    incumbent: &Incumbent,
    task: usize,
) -> Result<(), Stop> {
    let moduli = &block.group.moduli;
    let (inside, outside): (Vec<usize>, Vec<usize>) = (0..offset.len()).partition(|column| support.contains(column));
    // With the outside switches as the first pivots, their generators can clear them all.
    let order = outside.into_iter().chain(inside);
    let mut group = Subgroup::new(moduli.clone(), block.group.rows(), order, &mut incumbent.budget.meter())?;
    let mut residues = offset.to_vec();
    for generator in group.generators.extract_if(.., |generator| !support.contains(&generator.column)) {
        generator.reduce(&mut residues, moduli);
    }
    if incumbent.listed.is_none() {
        return incumbent.offer(&residues, task);
    }
    let account = &mut Account::granting(UNLIMITED);
    Enumeration::new(&group, &FinalColumns::new(&group), &residues).advance(account, incumbent, task).map(drop)
}
