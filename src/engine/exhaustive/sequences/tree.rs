//! The sequences from one start, followed under a rising bound. This is A*.
//!
//! A sequence waits under the least that it can cost in the end: its cost so far plus an estimate of
//! the rest. No move lowers that sum, so a state is first expanded at its least cost. Under one bound
//! the latest sequences go first, which makes the search depth-first there.

use std::collections::BTreeMap;

use super::rules::{Rules, Walk};
use super::states::{States, tag};
use crate::budget::{Budget, Stop};
use crate::model::{Move, Solution, Turn};
use crate::platform::threads::prelude::*;

/// How many states one task expands.
const TASK_SIZE: usize = 128;
const LARGEST_ROUND: usize = 32 * TASK_SIZE;
/// The work of looking a state up, and of entering a new one.
const LOOKUP_WORK: usize = 2;
const ENTRY_WORK: usize = 6;

/// The cheapest known sequence to a state.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub cost: u64,
    parent: u32,
    pub is_expanded: bool,
}

/// A sequence that is one move longer than an entry's.
#[derive(Clone, Copy)]
struct Child {
    cost: u64,
    /// The least that it can cost in the end.
    bound: u64,
    parent: u32,
    tag: u32,
}

/// What one task found, with the children's states side by side.
#[derive(Default)]
struct Brood {
    children: Vec<Child>,
    words: Vec<u64>,
    work: usize,
}

pub(super) struct Tree {
    pub states: States,
    /// One for each state.
    pub entries: Vec<Entry>,
    waiting: BTreeMap<u64, Vec<u32>>,
    /// The cheapest goal so far.
    best: Option<u32>,
    /// No way from another state to a goal costs less than this.
    cheapest_price: u64,
}

impl Tree {
    pub fn new(rules: &Rules, root: &[u64], budget: &Budget) -> Result<Self, Stop> {
        let mut states = States::new(root.len(), 2 * size_of::<Entry>(), budget)?;
        states.insert(root, tag(root))?;
        Ok(Tree {
            states,
            entries: vec![Entry { cost: 0, parent: 0, is_expanded: false }],
            waiting: BTreeMap::from([(0, vec![0])]),
            best: rules.is_goal(root).then_some(0),
            cheapest_price: rules.switches.iter().map(|switch| switch.cost).min().unwrap_or(0),
        })
    }

    pub fn best_cost(&self) -> Option<u64> {
        self.best.map(|goal| self.entries[goal as usize].cost)
    }

    pub fn lower_bound(&self) -> u64 {
        self.waiting.keys().next().copied().into_iter().chain(self.best_cost()).min().unwrap_or(0)
    }

    /// Searches until the best goal is proved cheapest, or there is none. With `follows_ties` it goes
    /// on until every state on a cheapest sequence has its least cost. After [`Stop::Work`] it can be
    /// called again.
    pub fn grow(&mut self, rules: &Rules, follows_ties: bool, budget: &Budget) -> Result<(), Stop> {
        budget.check()?;
        let mut meter = budget.meter();
        let (mut round, mut brood, mut walk) = (Vec::new(), Brood::default(), rules.walk());
        while let Some((&bound, waiting)) = self.waiting.first_key_value() {
            if self.best_cost().is_some_and(|best| best < bound || (best == bound && !follows_ties)) {
                break;
            }
            // Rounds grow with the search, so a dive to the goal wastes only a share of the work.
            let size = (self.entries.len() / 64).clamp(1, LARGEST_ROUND).min(waiting.len());
            let staying = waiting.len() - size;
            round.clear();
            round.extend(waiting[staying..].iter().filter(|&&number| !self.entries[number as usize].is_expanded));
            let expanded = if round.len() <= TASK_SIZE {
                self.expand(rules, &round, &mut walk, &mut brood, budget).map(|()| Vec::new())
            } else {
                budget.report(None, bound);
                self.expand_in_tasks(rules, &round, budget)
            };
            let broods = match expanded {
                // A round that outgrew the allowance has used it up.
                Err(Stop::Work) => return budget.spend(budget.work_left()).and(Err(Stop::Work)),
                broods => broods?,
            };
            self.retire(&round, staying);
            let mut work = 0;
            for brood in if broods.is_empty() { std::slice::from_ref(&brood) } else { &broods } {
                self.adopt(rules, brood)?;
                work += brood.work;
            }
            meter.tick(work)?;
        }
        Ok(())
    }

    fn retire(&mut self, round: &[u32], staying: usize) {
        for &number in round {
            self.entries[number as usize].is_expanded = true;
        }
        if let Some(mut first) = self.waiting.first_entry() {
            first.get_mut().truncate(staying);
            if staying == 0 {
                first.remove();
            }
        }
    }

    fn expand_in_tasks(&self, rules: &Rules, round: &[u32], budget: &Budget) -> Result<Vec<Brood>, Stop> {
        let tasks = round.par_chunks(TASK_SIZE).map(|parents| {
            let mut brood = Brood::default();
            self.expand(rules, parents, &mut rules.walk(), &mut brood, budget).map(|()| brood)
        });
        tasks.collect()
    }

    /// Fills `brood` with the children of `parents` that are cheaper than the table's. It charges
    /// nothing, so that it ends alike on any thread, but stops if it alone outgrows the limits.
    fn expand(
        &self,
        rules: &Rules,
        parents: &[u32],
        walk: &mut Walk,
        brood: &mut Brood,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let Brood { children, words, work } = brood;
        children.clear();
        words.clear();
        let child_work = rules.press_work + LOOKUP_WORK;
        let mut memory = None;
        for &parent in parents {
            let paid = self.entries[parent as usize].cost;
            rules.for_each_move(self.states.get(parent), walk, |played, state| {
                let (switch, tag) = (&rules.switches[played.switch], tag(state));
                // A state that is no dearer than the parent makes the rest of this run itself.
                if switch.turn == Turn::Any && self.cost_of(state, tag).is_some_and(|known| known <= paid) {
                    return Ok(false);
                }
                children.push(Child { cost: paid.saturating_add(switch.cost), bound: 0, parent, tag });
                words.extend(state.iter().copied());
                if children.len() % 4096 == 0 || state.len() > 4096 {
                    budget.check()?;
                    let bytes = 2 * (size_of_val(&children[..]) + size_of_val(&words[..]));
                    memory.get_or_insert_with(|| budget.empty_reservation()).cover(bytes)?;
                    if (children.len() * child_work) as u64 > budget.work_left() {
                        return Err(Stop::Work);
                    }
                }
                Ok(true)
            })?;
        }
        *work = 4 + parents.len() * rules.state_work + children.len() * child_work;
        self.drop_known(rules, brood);
        Ok(())
    }

    #[inline(always)]
    fn cost_of(&self, state: &[u64], tag: u32) -> Option<u64> {
        self.states.find(state, tag).map(|number| self.entries[number as usize].cost)
    }

    /// Keeps the children that are news, and gives them their bounds.
    fn drop_known(&self, rules: &Rules, Brood { children, words, work }: &mut Brood) {
        let width = rules.places.width();
        self.states.prefetch(children.iter().map(|child| child.tag));
        let mut kept = 0;
        for index in 0..children.len() {
            let (child, state) = (children[index], &words[index * width..][..width]);
            if self.cost_of(state, child.tag).is_some_and(|known| known <= child.cost) {
                continue;
            }
            let rest = if rules.is_goal(state) { 0 } else { self.cheapest_price };
            children[kept] = Child { bound: child.cost.saturating_add(rest), ..child };
            for word in 0..width {
                words[kept * width + word] = words[index * width + word];
            }
            kept += 1;
        }
        children.truncate(kept);
        *work += kept * ENTRY_WORK;
    }

    fn adopt(&mut self, rules: &Rules, brood: &Brood) -> Result<(), Stop> {
        self.states.prefetch(brood.children.iter().map(|child| child.tag));
        for (child, state) in brood.children.iter().zip(brood.words.chunks_exact(rules.places.width())) {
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

    /// The moves from a state that keep a sequence cheapest, with the numbers of the states they lead
    /// to. Of the amounts of one switch that lead to one state, only the smallest counts, forwards
    /// on a tie.
    pub fn tight_moves(
        &self,
        rules: &Rules,
        from: u32,
        walk: &mut Walk,
        budget: &Budget,
    ) -> Result<Vec<(Move, u32)>, Stop> {
        let paid = self.entries[from as usize].cost;
        let mut meter = budget.meter();
        let mut moves = Vec::new();
        meter.tick(rules.state_work)?;
        rules.for_each_move(self.states.get(from), walk, |played, state| {
            meter.tick(rules.press_work + LOOKUP_WORK)?;
            let Some(next) = self.states.find(state, tag(state)) else { return Ok(true) };
            let known = self.entries[next as usize].cost;
            if known == paid.saturating_add(rules.switches[played.switch].cost) {
                moves.push((played, next));
            }
            // From a cheaper state, the rest of a run is cheaper too.
            Ok(known >= paid)
        })?;
        moves.sort_by_key(|&(played, next)| (played.switch, next, played.times.abs(), played.times < 0));
        moves.dedup_by(|later, kept| {
            let is_run = rules.switches[kept.0.switch].turn == Turn::Any;
            is_run && (later.0.switch, later.1) == (kept.0.switch, kept.1)
        });
        Ok(moves)
    }

    /// The sequence to the best goal.
    pub fn solution(&self, rules: &Rules, budget: &Budget) -> Result<Option<Solution>, Stop> {
        let Some(goal) = self.best else { return Ok(None) };
        // This repeats a small part of the search, and is not worth a pause.
        let unlimited = budget.allowing(u64::MAX);
        let mut walk = rules.walk();
        let mut moves = Vec::new();
        let mut number = goal;
        while number != 0 {
            let parent = self.entries[number as usize].parent;
            let ways = self.tight_moves(rules, parent, &mut walk, &unlimited)?;
            moves.extend(ways.into_iter().find(|way| way.1 == number).map(|way| way.0));
            number = parent;
        }
        moves.reverse();
        Ok(Some(Solution::from_sequence(self.entries[goal as usize].cost, rules.switches.len(), &moves)))
    }
}
