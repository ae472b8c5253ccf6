//! Reads moves back out of the table, which keeps only costs and parents.

use super::expansion::LOOKUP_WORK;
use super::rules::{Rules, Walk};
use super::states::tag;
use super::tree::Tree;
use crate::budget::{Budget, Stop};
use crate::model::{Move, Solution, Turn};
use crate::sort;

impl Tree {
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
        sort::by_key(&mut moves, |&(played, next)| (played.switch, next, played.times.abs(), played.times < 0));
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
