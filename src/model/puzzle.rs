//! A puzzle: clocks and the switches that turn them.

use super::clocks::Clocks;
use super::rule::{Overflow, Rule};
use super::state::{Goal, State, Target};
use super::switches::{Switches, Wire};
use crate::diagnostic::{Diagnostic, counted};

/// Clocks and the switches that turn them. Always valid.
///
/// Make one with [`Puzzle::builder`], or read a [`PuzzleFile`](crate::PuzzleFile). In this library
/// clocks, switches and positions are numbered from 0, whatever a file's `first_id` and `faces`.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) clocks: Clocks,
    pub(crate) switches: Switches,
}

impl Puzzle {
    /// What happens at the ends of the clocks.
    pub fn overflow(&self) -> Overflow {
        self.switches.overflow
    }

    pub(crate) fn wraps(&self) -> bool {
        self.overflow() == Overflow::Wrap
    }

    /// Whether some switch has a [`Rule::binding_cap`].
    pub(crate) fn has_caps(&self) -> bool {
        self.rules().iter().any(|rule| rule.binding_cap(self.wraps()).is_some())
    }

    pub(crate) fn moduli(&self) -> &[u32] {
        &self.clocks.moduli
    }

    pub(crate) fn rules(&self) -> &[Rule] {
        &self.switches.rules
    }

    #[inline]
    pub(crate) fn wires(&self, switch: usize) -> &[Wire] {
        self.switches.wires(switch)
    }

    /// A wire's step as a residue modulo its clock's modulus.
    #[inline]
    pub(crate) fn residue(&self, wire: Wire) -> u32 {
        let modulus = self.moduli()[wire.clock as usize];
        match u32::try_from(wire.step) {
            Ok(step) if step < modulus => step,
            _ => wire.step.rem_euclid(modulus as i32) as u32,
        }
    }

    pub(crate) fn check_state(&self, state: &State) -> Result<(), Diagnostic> {
        self.check_positions(state.positions().iter().copied())
    }

    pub(crate) fn check_target(&self, target: &Target) -> Result<(), Diagnostic> {
        match target.goal() {
            Goal::Positions(positions) => self.check_positions(positions.iter().map(|position| position.unwrap_or(0))),
            Goal::Same => self.clocks.check_same(),
        }
    }

    fn check_positions(&self, positions: impl ExactSizeIterator<Item = u32>) -> Result<(), Diagnostic> {
        if positions.len() != self.clocks.count() {
            let expected = counted(self.clocks.count(), "position");
            let message = format!("expected {expected}, found {}", positions.len());
            return Err(Diagnostic::error("bad-state", message));
        }
        match positions.zip(self.moduli()).position(|(position, &modulus)| position >= modulus) {
            None => Ok(()),
            Some(clock) => Err(Diagnostic::error(
                "bad-state",
                format!("the position of clock {clock} must be below {}", self.moduli()[clock]),
            )),
        }
    }
}
