//! What a search for the cheapest solution can end in.

use std::borrow::Cow;

use super::pieces::{PieceProof, Statement};
use crate::budget::Stop;

/// How the search for a cheapest solution ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// A solution, proved cheapest.
    Solved(Solution),
    /// No solution exists. Without a certificate, the proof is a search that ran out of options.
    Unsolvable(Option<Certificate>),
    /// A limit ended the search first.
    Stopped(Unproved),
}

impl Outcome {
    /// The least cost, if it was proved.
    pub fn cost(&self) -> Option<u64> {
        match self {
            Outcome::Solved(solution) => Some(solution.cost),
            Outcome::Unsolvable(_) | Outcome::Stopped(_) => None,
        }
    }

    /// The best solution known, proved cheapest or not.
    pub fn best(&self) -> Option<&Solution> {
        match self {
            Outcome::Solved(solution) => Some(solution),
            Outcome::Unsolvable(_) => None,
            Outcome::Stopped(unproved) => unproved.best.as_ref(),
        }
    }

    /// No solution costs less than this. It is `u64::MAX` if there is none.
    pub(crate) fn lower_bound(&self) -> u64 {
        match self {
            Outcome::Solved(solution) => solution.cost,
            Outcome::Unsolvable(_) => u64::MAX,
            Outcome::Stopped(unproved) => unproved.lower_bound,
        }
    }

    /// The limit that left it unproved.
    pub(crate) fn stop(&self) -> Option<Stop> {
        match self {
            Outcome::Solved(_) | Outcome::Unsolvable(_) => None,
            Outcome::Stopped(unproved) => Some(unproved.reason),
        }
    }

    /// The same with its solution, if it has one, written another way.
    pub(crate) fn map_solution(self, rewrite: impl FnOnce(Solution) -> Solution) -> Self {
        match self {
            Outcome::Solved(solution) => Outcome::Solved(rewrite(solution)),
            Outcome::Unsolvable(proof) => Outcome::Unsolvable(proof),
            Outcome::Stopped(unproved) => Outcome::Stopped(Unproved { best: unproved.best.map(rewrite), ..unproved }),
        }
    }

    pub(crate) fn stopped(reason: Stop, best: Option<Solution>, lower_bound: u64) -> Self {
        Outcome::Stopped(Unproved { reason, best, lower_bound })
    }

    /// The outcome of a search that ran to its end.
    pub(crate) fn exhausted(best: Option<Solution>) -> Self {
        best.map_or(Outcome::Unsolvable(None), Outcome::Solved)
    }
}

/// Presses that take a start to its target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub(crate) cost: u64,
    pub(crate) presses: Vec<i64>,
    pub(crate) sequence: Option<Vec<Move>>,
}

impl Solution {
    pub(crate) fn from_counts(cost: u64, presses: Vec<i64>) -> Self {
        Solution { cost, presses, sequence: None }
    }

    pub(crate) fn from_sequence(cost: u64, switch_count: usize, moves: &[Move]) -> Self {
        Solution::from_runs(cost, switch_count, Move::runs(moves))
    }

    /// For moves that are joined already, as by [`Move::runs`].
    pub(crate) fn from_runs(cost: u64, switch_count: usize, runs: Vec<Move>) -> Self {
        let mut presses = vec![0; switch_count];
        runs.iter().for_each(|step| presses[step.switch] += step.times);
        Solution { cost, presses, sequence: Some(runs) }
    }

    /// The total cost.
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// The net count of each switch, negative for backwards.
    pub fn presses(&self) -> &[i64] {
        &self.presses
    }

    /// The moves in an order that works. Where presses only add steps to clocks that wrap, any other
    /// order does too.
    pub fn moves(&self) -> Vec<Move> {
        self.borrowed_moves().into_owned()
    }

    /// The same without a copy, since a sequence may take hundreds of megabytes.
    pub(crate) fn borrowed_moves(&self) -> Cow<'_, [Move]> {
        let Some(sequence) = &self.sequence else {
            let pressed = self.presses.iter().enumerate().filter(|(_, count)| **count != 0);
            return pressed.map(|(switch, &count)| Move::new(switch, count)).collect();
        };
        Cow::Borrowed(sequence)
    }
}

/// Presses of one switch in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The switch's index.
    pub switch: usize,
    /// How often it is pressed, negative for backwards.
    pub times: i64,
}

impl Move {
    /// `times` presses of `switch`.
    pub fn new(switch: usize, times: i64) -> Self {
        Move { switch, times }
    }

    /// Joins each run of presses of one switch in one direction into one move.
    pub(crate) fn runs(moves: &[Move]) -> Vec<Move> {
        let runs = moves.chunk_by(|a, b| a.switch == b.switch && a.times.signum() == b.times.signum());
        runs.map(|run| Move::new(run[0].switch, run.iter().map(|step| step.times).sum())).collect()
    }
}

/// A proof that there is no solution, which [`Certificate::explain`] puts into words.
///
/// Mostly it is a weighted sum of positions that no press changes, and that differs between start and
/// target. Where presses move tiles it is [another argument](Certificate::is_sum).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    pub(crate) modulus: u32,
    pub(crate) weights: Vec<u32>,
    /// With a statement for each pattern of the target.
    pub(crate) pieces: Option<Box<(PieceProof, Vec<Statement>)>>,
}

impl Certificate {
    pub(crate) fn sum(modulus: u32, weights: Vec<u32>) -> Self {
        Certificate { modulus, weights, pieces: None }
    }

    /// Whether it is a weighted sum of positions. Otherwise it speaks of tiles: faces that can't get to
    /// their places, a parity, a sum of twists or the group of the moves. Its weights are then all 0.
    pub fn is_sum(&self) -> bool {
        self.pieces.is_none()
    }

    /// The modulus of the sum.
    pub fn modulus(&self) -> u32 {
        self.modulus
    }

    /// The weight of each clock's position.
    pub fn weights(&self) -> &[u32] {
        &self.weights
    }
}

/// What was known when a limit ended the search. [`Outcome::best`] has the best solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unproved {
    reason: Stop,
    best: Option<Solution>,
    lower_bound: u64,
}

impl Unproved {
    /// With the better solution and bound of this and an earlier search of the same start.
    pub(crate) fn joined_with(self, earlier: &Unproved) -> Self {
        let best = earlier.best.iter().cloned().chain(self.best).min_by_key(Solution::cost);
        Unproved { reason: self.reason, best, lower_bound: self.lower_bound.max(earlier.lower_bound) }
    }

    /// Which limit it was.
    pub fn reason(&self) -> Stop {
        self.reason
    }

    /// No solution costs less than this.
    pub fn lower_bound(&self) -> u64 {
        self.lower_bound
    }
}
