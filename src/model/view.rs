//! Read-only views of one clock or switch.

use std::borrow::Cow;

use super::effects::{Condition, Effect, Part};
use super::outcome::Move;
use super::overflow::{Order, Overflow};
use super::puzzle::Puzzle;
use super::quota::Quota;
use super::rule::Turn;
use super::state::State;

impl Puzzle {
    /// The clocks, in order.
    pub fn clocks(&self) -> impl ExactSizeIterator<Item = Clock<'_>> + Clone {
        (0..self.clocks.count()).map(|index| Clock { puzzle: self, index })
    }

    /// The clock with this index.
    pub fn clock(&self, index: usize) -> Option<Clock<'_>> {
        (index < self.clocks.count()).then_some(Clock { puzzle: self, index })
    }

    /// The switch with this index.
    pub fn switch(&self, index: usize) -> Option<Switch<'_>> {
        (index < self.switches.count()).then_some(Switch { puzzle: self, index })
    }

    /// The switches, in order.
    pub fn switches(&self) -> impl ExactSizeIterator<Item = Switch<'_>> + Clone {
        (0..self.switches.count()).map(|index| Switch { puzzle: self, index })
    }

    /// A state as its faces, separated by spaces. [`Puzzle::parse_state`] reads it back.
    pub fn format_state(&self, state: &State) -> String {
        let faces: Vec<_> =
            self.clocks().zip(state.positions()).map(|(clock, &position)| clock.face(position)).collect();
        faces.join(" ")
    }

    /// A move as [`Puzzle::parse_moves`] reads it.
    pub(crate) fn format_move(&self, Move { switch, times }: Move) -> String {
        let name = self.switches.name(&self.clocks, switch);
        if times == 1 { name.into_owned() } else { format!("{name}*{times}") }
    }
}

/// One clock of a [`Puzzle`].
#[derive(Clone, Copy, Debug)]
pub struct Clock<'a> {
    puzzle: &'a Puzzle,
    index: usize,
}

impl<'a> Clock<'a> {
    /// Its name, or else its number as the puzzle's file counts.
    pub fn name(&self) -> Cow<'a, str> {
        self.puzzle.clocks.name(self.index)
    }

    /// How many positions it has.
    pub fn modulus(&self) -> u32 {
        self.puzzle.moduli()[self.index]
    }

    /// What happens at its ends.
    pub fn overflow(&self) -> Overflow {
        self.puzzle.overflow_of(self.index)
    }

    /// What a position is called.
    pub fn face(&self, position: u32) -> Cow<'a, str> {
        self.puzzle.clocks.face(self.index, position)
    }

    /// The position that is called `face`.
    pub fn position(&self, face: &str) -> Option<u32> {
        match self.puzzle.clocks.faces_of(self.index) {
            Some(faces) => faces.position(face),
            None if face.len() > 1 && face.starts_with(['0', '+']) => None,
            None => face.parse().ok().filter(|&position| position < self.modulus()),
        }
    }

    /// Its row and column, from 0. Without a board, all clocks are in row 0.
    pub fn place(&self) -> (usize, usize) {
        self.puzzle.clocks.cell(self.index)
    }
}

/// One switch of a [`Puzzle`].
#[derive(Clone, Copy, Debug)]
pub struct Switch<'a> {
    puzzle: &'a Puzzle,
    index: usize,
}

impl<'a> Switch<'a> {
    /// Its name, or else its number as the puzzle's file counts.
    pub fn name(&self) -> Cow<'a, str> {
        self.puzzle.switches.name(&self.puzzle.clocks, self.index)
    }

    /// The clocks that it turns, each with its step.
    pub fn wires(&self) -> impl ExactSizeIterator<Item = (usize, i64)> + use<'a> {
        self.puzzle.wires(self.index).iter().map(|wire| (wire.clock as usize, wire.step.into()))
    }

    /// What must hold for it to be pressed: its `if`.
    pub fn condition(&self) -> Option<&'a Condition> {
        self.puzzle.behaviour(self.index).condition.as_ref()
    }

    /// What each press does before the steps of [`Switch::wires`] are added: its `cycle` and `set`.
    pub fn effects(&self) -> &'a [Effect] {
        &self.puzzle.behaviour(self.index).effects
    }

    /// The further parts of each press.
    pub fn also(&self) -> &'a [Part] {
        &self.puzzle.behaviour(self.index).also
    }

    /// Which presses it allows.
    pub fn turn(&self) -> Turn {
        self.puzzle.rules()[self.index].turn
    }

    /// The cost of one move.
    pub fn cost(&self) -> u64 {
        self.puzzle.rules()[self.index].cost
    }

    /// The cap on its presses, counting both directions.
    pub fn max_presses(&self) -> Option<u64> {
        self.puzzle.rules()[self.index].max_presses()
    }

    /// The quota that its presses count towards: its table's `uses`.
    pub fn quota(&self) -> Option<&'a Quota> {
        let quotas = self.puzzle.quotas();
        Quota::index_of(quotas, self.index).map(|index| &quotas[index])
    }

    /// The number of presses that change nothing; `None` where the order of presses matters.
    pub fn period(&self) -> Option<u64> {
        match self.puzzle.order() {
            Order::Irrelevant | Order::Unreduced => Some(self.puzzle.rules()[self.index].period),
            Order::Matters => None,
        }
    }

    /// The clock that it sits on, if a grid or a graph made it.
    pub fn home(&self) -> Option<usize> {
        self.puzzle.switches.homes.get(self.index).map(|&clock| clock as usize)
    }
}
