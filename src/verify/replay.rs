//! Plays moves one at a time, as a player would.

use super::is_reached;
use crate::diagnostic::{Diagnostic, Error};
use crate::model::{Move, Puzzle, State, Target, Turn};

/// A game in progress: the state, and what has been pressed and paid so far.
#[derive(Clone, Debug)]
pub struct Replay<'a> {
    puzzle: &'a Puzzle,
    positions: Vec<u32>,
    presses_used: Vec<u64>,
    cost: u64,
}

impl<'a> Replay<'a> {
    /// Begins at `start`.
    ///
    /// # Errors
    /// [`Error::Invalid`], if `start` is not a state of `puzzle`.
    pub fn new(puzzle: &'a Puzzle, start: &State) -> Result<Self, Error> {
        puzzle.check_state(start)?;
        Ok(Replay::unchecked(puzzle, start.positions()))
    }

    pub(crate) fn unchecked(puzzle: &'a Puzzle, start: &[u32]) -> Self {
        Replay { puzzle, positions: start.to_vec(), presses_used: vec![0; puzzle.rules().len()], cost: 0 }
    }

    /// Makes a move.
    ///
    /// # Errors
    /// [`Error::Invalid`] with the reason, if the rules forbid it. Nothing changes then.
    pub fn press(&mut self, Move { switch, times }: Move) -> Result<(), Error> {
        let puzzle = self.puzzle;
        let illegal = |message: String| Err(Diagnostic::error("illegal-press", message).into());
        let Some(rule) = puzzle.rules().get(switch) else {
            return illegal(format!("there is no switch with index {switch}"));
        };
        let name = || puzzle.switches.name(&puzzle.clocks, switch);
        if times < 0 && rule.turn == Turn::Forward {
            return illegal(format!("switch {} can't go backwards", name()));
        }
        let used = self.presses_used[switch].saturating_add(times.unsigned_abs());
        if let Some(cap) = rule.max_presses.filter(|&cap| used > cap) {
            return illegal(format!("switch {} would be pressed more than its cap of {cap}", name()));
        }
        let mut arrivals = Vec::with_capacity(puzzle.wires(switch).len());
        for wire in puzzle.wires(switch) {
            let clock = wire.clock as usize;
            let modulus = i128::from(puzzle.moduli()[clock]);
            // A clock moves one way throughout a move, so it is enough to look at where it ends.
            let arrival = i128::from(self.positions[clock]) + i128::from(times) * i128::from(wire.step);
            if !puzzle.wraps() && !(0..modulus).contains(&arrival) {
                let clock = puzzle.clocks.name(clock);
                return illegal(format!("switch {} would push clock {clock} past its end", name()));
            }
            arrivals.push((clock, arrival.rem_euclid(modulus) as u32));
        }
        for (clock, position) in arrivals {
            self.positions[clock] = position;
        }
        let moves = if rule.turn == Turn::Any { u64::from(times != 0) } else { times.unsigned_abs() };
        self.presses_used[switch] = used;
        self.cost = self.cost.saturating_add(moves.saturating_mul(rule.cost));
        Ok(())
    }

    /// Where the clocks stand now.
    pub fn state(&self) -> State {
        State::new(self.positions.iter().copied())
    }

    /// The cost so far. It saturates at `u64::MAX`.
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// Whether the clocks now meet `target`.
    pub fn has_reached(&self, target: &Target) -> bool {
        self.puzzle.check_target(target).is_ok() && is_reached(target, self.positions.iter().copied())
    }
}
