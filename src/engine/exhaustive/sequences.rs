//! Cost-bounded depth-first search over sequences of moves, for clocks that block.
//!
//! The future of a sequence depends only on the clocks and on the presses used of each capped
//! switch. So a sequence is dropped when a table shows a way to the same state that is no dearer.
//! There are finitely many states, so the search ends, and can prove a start unsolvable. Sequences
//! that pass the bound wait, and the next pass resumes them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::Fields;
use crate::budget::{Budget, Meter, Reservation, Stop};
use crate::model::{Goal, Move, Outcome, Puzzle, Solution, Target, Turn};

/// No search gets this deep, so a larger cap never acts.
const LARGEST_CAP: u64 = 1 << 40;

struct Entry {
    words: Rc<[u64]>,
    cost: u64,
    reached_by: Option<(usize, Move)>,
}

pub(crate) struct SequenceSearch<'a> {
    puzzle: &'a Puzzle,
    target: &'a Target,
    fields: Fields,
    /// For each capped switch, the field that counts its presses, and the cap.
    counters: Vec<Option<(usize, u64)>>,
    entries: Vec<Entry>,
    index: FxHashMap<Rc<[u64]>, usize>,
    memory: Reservation,
}

impl<'a> SequenceSearch<'a> {
    pub fn new(puzzle: &'a Puzzle, start: &[u32], target: &'a Target, budget: &Budget) -> Self {
        let mut sizes: Vec<u64> = puzzle.moduli().iter().map(|&modulus| modulus.into()).collect();
        let add_counter = |cap: Option<u64>| {
            let cap = cap.filter(|&cap| cap < LARGEST_CAP)?;
            sizes.push(cap + 1);
            Some((sizes.len() - 1, cap))
        };
        let counters = puzzle.rules().iter().map(|rule| rule.max_presses).map(add_counter).collect();
        let fields = Fields::new(&sizes);
        let words: Rc<[u64]> =
            fields.pack((0..sizes.len()).map(|field| start.get(field).map_or(0, |&at| at.into()))).into();
        let index = FxHashMap::from_iter([(Rc::clone(&words), 0)]);
        let entries = vec![Entry { words, cost: 0, reached_by: None }];
        SequenceSearch { puzzle, target, fields, counters, entries, index, memory: budget.empty_reservation() }
    }

    fn is_goal(&self, entry: usize) -> bool {
        let position = |clock| self.fields.get(&self.entries[entry].words, clock);
        (0..self.puzzle.clocks.count()).all(|clock| match self.target.goal() {
            Goal::Patterns(_) => false,
            Goal::Same => position(clock) == position(0),
            Goal::Positions(wanted) => wanted[clock].is_none_or(|wanted| position(clock) == u64::from(wanted)),
        })
    }

    /// One press on `words`. If it isn't allowed, they are left in disorder.
    fn press(&self, words: &mut [u64], switch: usize, direction: i64) -> bool {
        let steps = self.puzzle.wires(switch).iter().map(|wire| {
            (
                wire.clock as usize,
                direction * i64::from(wire.step),
                u64::from(self.puzzle.moduli()[wire.clock as usize]),
            )
        });
        steps.chain(self.counters[switch].map(|(field, cap)| (field, 1, cap + 1))).all(|(field, step, size)| {
            let arrival = self.fields.get(words, field).checked_add_signed(step).filter(|&arrival| arrival < size);
            arrival.map(|arrival| self.fields.set(words, field, arrival)).is_some()
        })
    }

    /// Calls `visit` with each legal move from `entry`, the cost after it, and the state it leads to.
    fn for_each_move(
        &mut self,
        entry: usize,
        meter: &mut Meter,
        mut visit: impl FnMut(&mut Self, Move, u64, &[u64]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (from, cost) = (Rc::clone(&self.entries[entry].words), self.entries[entry].cost);
        let mut words = from.to_vec();
        for (switch, rule) in self.puzzle.rules().iter().enumerate() {
            let longest = if rule.turn == Turn::Any { rule.period - 1 } else { (rule.period - 1).min(1) };
            for direction in [1, -1].into_iter().take(if rule.turn == Turn::Forward { 1 } else { 2 }) {
                words.copy_from_slice(&from);
                for times in 1..=longest as i64 {
                    meter.tick(words.len())?;
                    if !self.press(&mut words, switch, direction) {
                        break;
                    }
                    visit(self, Move::new(switch, times * direction), cost.saturating_add(rule.cost), &words)?;
                }
            }
        }
        Ok(())
    }

    /// Enters a way to a state, and returns its entry if it is the cheapest so far.
    fn record(&mut self, words: &[u64], cost: u64, reached_by: (usize, Move)) -> Result<Option<usize>, Stop> {
        let entry = self.index.get(words).copied().unwrap_or(self.entries.len());
        if entry == self.entries.len() {
            self.memory.grow(256 + size_of_val(words))?;
            self.entries.push(Entry { words: words.into(), cost, reached_by: None });
            self.index.insert(Rc::clone(&self.entries[entry].words), entry);
        } else if cost >= self.entries[entry].cost {
            return Ok(None);
        }
        (self.entries[entry].cost, self.entries[entry].reached_by) = (cost, Some(reached_by));
        Ok(Some(entry))
    }

    pub fn solve(&mut self, budget: &Budget) -> Outcome {
        // A wider pass would revisit more states that it first reached the long way round.
        let pass_width = self.puzzle.rules().iter().map(|rule| rule.cost).min().unwrap_or(1);
        let mut waiting = BinaryHeap::from([Reverse((0, 0))]);
        let mut best: Option<(u64, usize)> = None;
        let mut meter = budget.meter();
        while let Some(&Reverse((lower_bound, _))) = waiting.peek() {
            // Ties are followed too, so the table ends up exact as far as the least cost.
            if best.is_some_and(|(cost, _)| cost < lower_bound) {
                break;
            }
            budget.report(None, lower_bound);
            let bound = pass_width.saturating_add(lower_bound);
            let mut stack = Vec::new();
            let resume = |waiting: &mut BinaryHeap<Reverse<(u64, usize)>>| {
                waiting.peek().filter(|next| next.0.0 <= bound)?;
                waiting.pop().map(|next| next.0)
            };
            while let Some((cost, entry)) = stack.pop().or_else(|| resume(&mut waiting)) {
                if cost > self.entries[entry].cost || best.is_some_and(|(least, _)| cost >= least) {
                    continue;
                }
                if self.is_goal(entry) {
                    best = Some((cost, entry));
                    continue;
                }
                let expanded = self.for_each_move(entry, &mut meter, |search, step, cost, words| {
                    match search.record(words, cost, (entry, step))? {
                        Some(next) if cost <= bound => stack.push((cost, next)),
                        Some(next) => waiting.push(Reverse((cost, next))),
                        None => {}
                    }
                    Ok(())
                });
                if let Err(stop) = expanded {
                    return Outcome::stopped(stop, None, lower_bound);
                }
            }
        }
        Outcome::exhausted(best.map(|(cost, goal)| {
            let ways = std::iter::successors(self.entries[goal].reached_by, |way| self.entries[way.0].reached_by);
            let mut moves: Vec<Move> = ways.map(|way| way.1).collect();
            moves.reverse();
            Solution::from_sequence(cost, self.puzzle.rules().len(), &moves)
        }))
    }

    /// After [`SequenceSearch::solve`] found `least`: a sequence for each of the first `most` lists
    /// of net counts. A cheapest sequence reaches every state on its way at that state's best cost.
    pub fn all_cheapest(&mut self, least: u64, most: usize, budget: &Budget) -> Result<Vec<Solution>, Stop> {
        let mut meter = budget.meter();
        let mut order: Vec<usize> =
            (0..self.entries.len()).filter(|&entry| self.entries[entry].cost <= least).collect();
        order.sort_by_key(|&entry| Reverse(self.entries[entry].cost));
        // For each state on a cheapest sequence, the moves that stay on one.
        let mut onwards: FxHashMap<usize, Vec<(Move, usize)>> = FxHashMap::default();
        for entry in order {
            let mut moves = Vec::new();
            self.for_each_move(entry, &mut meter, |search, step, cost, words| {
                let next = search.index.get(words).filter(|next| onwards.contains_key(next));
                moves.extend(next.filter(|&&next| search.entries[next].cost == cost).map(|&next| (step, next)));
                Ok(())
            })?;
            if !moves.is_empty() || self.is_goal(entry) {
                self.memory.grow(64 + size_of_val(&moves[..]))?;
                onwards.insert(entry, moves);
            }
        }

        let switch_count = self.puzzle.rules().len();
        let (mut seen, mut found) = (FxHashSet::default(), BTreeSet::new());
        let mut trail: Vec<(Move, Option<usize>)> = Vec::new();
        let mut stack = vec![(0, vec![0_i64; switch_count], None)];
        while let Some((entry, net, last)) = stack.pop() {
            for &(step, next) in &onwards[&entry] {
                let mut net = net.clone();
                net[step.switch] += step.times;
                meter.tick(switch_count)?;
                if seen.insert((next, net.clone())) {
                    self.memory.grow(200 + 2 * size_of_val(&net[..]))?;
                    trail.push((step, last));
                    stack.push((next, net, Some(trail.len() - 1)));
                }
            }
            if self.is_goal(entry) {
                found.insert((net, last));
            }
        }
        let mut found: Vec<_> = found.into_iter().collect();
        found.dedup_by(|a, b| a.0 == b.0);
        let solutions = found.into_iter().take(most).map(|(_, last)| {
            let mut moves: Vec<Move> = std::iter::successors(last, |&at| trail[at].1).map(|at| trail[at].0).collect();
            moves.reverse();
            self.memory.grow(size_of_val(&moves[..]))?;
            Ok(Solution::from_sequence(least, switch_count, &moves))
        });
        solutions.collect()
    }
}
