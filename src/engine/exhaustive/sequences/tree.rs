//! The sequences from one start, followed under a rising bound. This is A*.
//!
//! A sequence waits under the least that it can cost in the end: its cost so far plus the heuristic.
//! That is consistent: no move lowers the sum, so a state is first expanded at its least cost. Under
//! one bound the latest sequences go first, which makes the search depth-first there.
//!
//! Hart, Nilsson and Raphael, "A Formal Basis for the Heuristic Determination of Minimum Cost Paths",
//! IEEE Transactions on Systems Science and Cybernetics 4(2), 1968.

use std::collections::BTreeMap;

use super::expansion::{Entry, Expander, Successors, Table};
use super::rules::Rules;
use super::states::{States, tag};
use crate::budget::{Budget, Stop};
use crate::platform::threads;

/// How many states one task expands.
const TASK_SIZE: usize = 128;
const LARGEST_ROUND: usize = 32 * TASK_SIZE;

pub(super) struct Tree {
    pub states: States,
    /// One for each state.
    pub entries: Vec<Entry>,
    /// The cheapest goal so far.
    pub best: Option<u32>,
    waiting: BTreeMap<u64, Vec<u32>>,
    /// The highest bound that was reached.
    bound: u64,
    round: Vec<u32>,
    /// One for each task of a round.
    batches: Vec<Successors>,
}

impl Tree {
    pub fn new(rules: &Rules, root: &[u64], budget: &Budget) -> Result<Self, Stop> {
        let mut states = States::new(root.len(), 2 * size_of::<Entry>(), budget)?;
        states.insert(root, tag(root))?;
        Ok(Tree {
            states,
            entries: vec![Entry { cost: 0, parent: 0, is_expanded: false }],
            best: rules.is_goal(root).then_some(0),
            waiting: BTreeMap::from([(0, vec![0])]),
            bound: 0,
            round: Vec::new(),
            batches: Vec::new(),
        })
    }

    pub fn best_cost(&self) -> Option<u64> {
        self.best.map(|goal| self.entries[goal as usize].cost)
    }

    pub fn lower_bound(&self) -> u64 {
        let bound = self.waiting.keys().next().map_or(u64::MAX, |&next| next.max(self.bound));
        bound.min(self.best_cost().unwrap_or(u64::MAX))
    }

    /// Whether the best goal is proved cheapest, or there is none. With `follows_ties`, every state
    /// on a cheapest sequence must also have its least cost.
    pub fn is_done(&self, follows_ties: bool) -> bool {
        let Some(&bound) = self.waiting.keys().next() else { return true };
        self.best_cost().is_some_and(|best| best < bound || (best == bound && !follows_ties))
    }

    /// Expands some states under the lowest bound, and returns the work that it took. After
    /// [`Stop::Work`] the tree is as it was.
    pub fn grow(&mut self, expander: Expander, budget: &Budget) -> Result<usize, Stop> {
        let Some((&bound, waiting)) = self.waiting.first_key_value() else { return Ok(0) };
        if bound > self.bound && self.entries.len() > LARGEST_ROUND {
            budget.report(None, bound);
        }
        self.bound = self.bound.max(bound);
        // Rounds grow with the search, so a dive to the goal wastes only a small share of the work.
        let staying = waiting.len().saturating_sub((self.entries.len() / 256).clamp(1, LARGEST_ROUND));
        self.round.clear();
        self.round.extend(waiting[staying..].iter().filter(|&&number| !self.entries[number as usize].is_expanded));

        let task_count = self.round.len().div_ceil(TASK_SIZE);
        let mut batches = std::mem::take(&mut self.batches);
        batches.resize_with(batches.len().max(task_count), || Successors::new(expander.rules, budget));
        let table = Table { states: &self.states, entries: &self.entries };
        let expand = |(parents, batch)| expander.expand(table, parents, batch, budget);
        let tasks = self.round.chunks(TASK_SIZE).zip(&mut batches);
        threads::map(true, tasks, expand).into_iter().collect::<Result<(), Stop>>()?;

        budget.visit(self.round.len() as u64);
        self.retire_round(staying);
        let mut work = 1;
        for batch in &batches[..task_count] {
            self.adopt(expander.rules, batch)?;
            work += batch.work;
        }
        self.batches = batches;
        Ok(work)
    }

    fn retire_round(&mut self, staying: usize) {
        for &number in &self.round {
            self.entries[number as usize].is_expanded = true;
        }
        if let Some(mut first) = self.waiting.first_entry() {
            first.get_mut().truncate(staying);
            if staying == 0 {
                first.remove();
            }
        }
    }

    fn adopt(&mut self, rules: &Rules, batch: &Successors) -> Result<(), Stop> {
        self.states.prefetch(batch.children.iter().map(|child| child.tag));
        for (child, state) in batch.children.iter().zip(batch.words.chunks_exact(rules.places.width())) {
            let number = self.states.insert(state, child.tag)?;
            let entry = Entry { cost: child.cost, parent: child.parent, is_expanded: false };
            match self.entries.get_mut(number as usize) {
                None => self.entries.push(entry),
                Some(known) if child.cost < known.cost => *known = entry,
                Some(_) => continue,
            }
            if child.bound > child.cost || !rules.is_goal(state) {
                self.waiting.entry(child.bound).or_default().push(number);
            } else if self.best_cost().is_none_or(|best| child.cost < best) {
                self.best = Some(number);
            }
        }
        Ok(())
    }

    /// Files the waiting sequences under the bounds of a new heuristic. The expanded states have
    /// their least costs whichever heuristic led to them.
    pub fn reconsider(&mut self, expander: Expander, budget: &Budget) -> Result<(), Stop> {
        let mut waiting: BTreeMap<u64, Vec<u32>> = BTreeMap::new();
        for numbers in self.waiting.values().flat_map(|numbers| numbers.chunks(16 * LARGEST_ROUND)) {
            budget.check()?;
            let bounds = threads::map(true, numbers.chunks(LARGEST_ROUND), |numbers| {
                let mut scratch = Vec::new();
                let bound = |&number: &u32| {
                    let entry = Some(self.entries[number as usize]).filter(|entry| !entry.is_expanded)?;
                    Some((entry.cost.saturating_add(expander.rest(self.states.get(number), &mut scratch)?), number))
                };
                numbers.iter().filter_map(bound).collect::<Vec<_>>()
            });
            for (bound, number) in bounds.into_iter().flatten() {
                waiting.entry(bound).or_default().push(number);
            }
        }
        self.waiting = waiting;
        Ok(())
    }
}
