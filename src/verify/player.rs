//! Single presses from any point of a game, for searches that follow a player through the rules as written.

use super::condition::{check_target_formulas, is_forbidden};
use super::press::{Refusal, Scratch, make_move};
use super::replay::is_reached;
use crate::diagnostic::Diagnostic;
use crate::model::{Behaviour, Move, Puzzle, Quota, Target};

/// All of a game so far that its future depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Situation {
    pub positions: Vec<u32>,
    /// The presses of each quota, as far as they matter, and then those of each switch with a cap.
    used: Vec<u64>,
}

impl Situation {
    /// About what one takes in a list or a hash table.
    pub fn bytes(&self) -> usize {
        128 + size_of_val(&self.positions[..]) + size_of_val(&self.used[..])
    }

    /// As `clone_from`, within one game and without allocating.
    pub fn copy_from(&mut self, other: &Situation) {
        self.positions.copy_from_slice(&other.positions);
        self.used.copy_from_slice(&other.used);
    }

    /// The work of copying or hashing one.
    pub fn work(&self) -> usize {
        self.bytes() / 32
    }
}

pub(crate) struct Player<'a> {
    puzzle: &'a Puzzle,
    target: &'a Target,
    behaviours: Vec<&'a Behaviour>,
    /// For each switch, the places in [`Situation::used`] of its quota and of its cap.
    counters: Vec<(Option<usize>, Option<usize>)>,
    counter_count: usize,
    scratch: Scratch<'a>,
}

impl<'a> Player<'a> {
    /// `target` must have passed [`Puzzle::check_target`].
    pub fn new(puzzle: &'a Puzzle, target: &'a Target) -> Self {
        let mut counter_count = puzzle.quotas().len();
        let mut counters = Vec::with_capacity(puzzle.rules().len());
        for (switch, rule) in puzzle.rules().iter().enumerate() {
            counters.push((Quota::index_of(puzzle.quotas(), switch), rule.has_cap.then_some(counter_count)));
            counter_count += usize::from(rule.has_cap);
        }
        let behaviours = (0..counters.len()).map(|switch| puzzle.behaviour(switch)).collect();
        Player { puzzle, target, behaviours, counters, counter_count, scratch: Scratch::default() }
    }

    pub fn begin(&self, start: &[u32]) -> Situation {
        Situation { positions: start.to_vec(), used: vec![0; self.counter_count] }
    }

    /// One press of each switch, in each direction that its `turn` allows.
    pub fn presses(&self) -> Vec<Move> {
        let rules = self.puzzle.rules().iter().enumerate();
        rules.flat_map(|(switch, rule)| rule.turn.directions().iter().map(move |&way| Move::new(switch, way))).collect()
    }

    /// Whether its cap and its quota leave a switch another press.
    pub fn has_press_left(&self, situation: &Situation, switch: usize) -> bool {
        let (quota, cap) = self.counters[switch];
        quota.is_none_or(|quota| self.puzzle.quotas()[quota].has_room(situation.used[quota]))
            && cap.is_none_or(|cap| situation.used[cap] < self.puzzle.rules()[switch].cap)
    }

    /// Makes a move and returns `true`, or leaves `situation` as it was if the rules refuse it. The switch's `turn` is
    /// the caller's to heed: only with `"any"`, which has no cap or quota, may it be several presses.
    pub fn press(&mut self, situation: &mut Situation, step: Move) -> Result<bool, Diagnostic> {
        if !self.has_press_left(situation, step.switch) {
            return Ok(false);
        }
        let behaviour = self.behaviours[step.switch];
        match make_move(self.puzzle, behaviour, &mut situation.positions, step, u64::MAX, &mut self.scratch) {
            Ok(()) => {}
            Err(Refusal::Failure(fault)) => return Err(fault),
            Err(_) => return Ok(false),
        }
        let (quota, cap) = self.counters[step.switch];
        if let Some(quota) = quota {
            situation.used[quota] = (situation.used[quota] + 1).min(self.puzzle.quotas()[quota].highest_count());
        }
        if let Some(cap) = cap {
            situation.used[cap] += 1;
        }
        Ok(true)
    }

    /// As [`Replay::has_reached`](super::Replay::has_reached), but a formula that fails is an error.
    pub fn has_won(&self, situation: &Situation) -> Result<bool, Diagnostic> {
        let positions = &situation.positions[..];
        if self.target.formulas().is_some() || self.puzzle.avoid().is_some_and(|avoid| avoid.patterns().is_none()) {
            check_target_formulas(self.puzzle, self.target, positions)?;
        }
        Ok(is_reached(self.target, positions.iter().copied())
            && self.puzzle.quotas().iter().zip(&situation.used).all(|(quota, &used)| used >= quota.min)
            && !is_forbidden(self.puzzle, positions))
    }
}
