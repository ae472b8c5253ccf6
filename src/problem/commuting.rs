//! The problem where every clock wraps and presses only add steps.

use std::sync::Arc;

use crate::model::{Puzzle, Rule, Wire};

/// Where the clocks of a [`Commuting`] problem are to end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    /// `None` leaves a clock free.
    Positions(Arc<[Option<u32>]>),
    /// All alike, on any face. They share a modulus.
    Same,
}

/// Cheap to clone. It shows nothing of a puzzle but what this kind of problem can have.
#[derive(Clone, Debug)]
pub(crate) struct Commuting {
    puzzle: Puzzle,
    aim: Aim,
}

impl Commuting {
    /// Order must be irrelevant in `puzzle`.
    pub fn new(puzzle: &Puzzle, aim: Aim) -> Self {
        Commuting { puzzle: puzzle.clone(), aim }
    }

    pub fn clock_count(&self) -> usize {
        self.puzzle.clocks.count()
    }

    pub fn wire_count(&self) -> usize {
        self.puzzle.switches.wire_count()
    }

    #[inline]
    pub fn moduli(&self) -> &[u32] {
        self.puzzle.moduli()
    }

    /// One for each switch.
    #[inline]
    pub fn rules(&self) -> &[Rule] {
        self.puzzle.rules()
    }

    #[inline]
    pub fn wires(&self, switch: usize) -> &[Wire] {
        self.puzzle.wires(switch)
    }

    /// A wire's step as a residue modulo its clock's modulus.
    #[inline]
    pub fn residue(&self, wire: Wire) -> u32 {
        self.puzzle.residue(wire)
    }

    /// Whether a cap forbids some count.
    pub fn has_caps(&self) -> bool {
        self.rules().iter().any(Rule::is_capped)
    }

    pub fn aim(&self) -> &Aim {
        &self.aim
    }

    #[inline]
    pub fn leaves_free(&self, clock: usize) -> bool {
        match &self.aim {
            Aim::Positions(positions) => positions[clock].is_none(),
            Aim::Same => false,
        }
    }

    /// The position that a clock must take; 0 where there is a choice.
    #[inline]
    pub fn position_or_zero(&self, clock: usize) -> u32 {
        match &self.aim {
            Aim::Positions(positions) => positions[clock].unwrap_or(0),
            Aim::Same => 0,
        }
    }

    /// Whether `wanted` fixes just the clocks that this problem does.
    pub fn has_shape_of(&self, wanted: &[Option<u32>]) -> bool {
        match &self.aim {
            Aim::Positions(own) => own.iter().zip(wanted).all(|(own, wanted)| own.is_some() == wanted.is_some()),
            Aim::Same => false,
        }
    }

    /// The start that is as far from this problem's aim as `start` is from `wanted`, which has its
    /// shape. The two have the same solutions, so one preparation serves all such targets.
    pub fn shift(&self, start: &[u32], wanted: &[Option<u32>]) -> Vec<u32> {
        let shifted = |clock: usize| {
            let modulus = u64::from(self.moduli()[clock]);
            let ahead = u64::from(start[clock]) + modulus - u64::from(wanted[clock].unwrap_or(0));
            ((ahead + u64::from(self.position_or_zero(clock))) % modulus) as u32
        };
        (0..start.len()).map(shifted).collect()
    }
}
