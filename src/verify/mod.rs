//! Naive checks of answers against the puzzle as written. Nothing here is shared with an engine.

mod certificate;
mod condition;
mod group;
mod pieces;
mod player;
mod press;
mod reason;
mod replay;
mod scramble;

use crate::diagnostic::Diagnostic;
use crate::model::{Certificate, Goal, Order, Outcome, PieceProof, Puzzle, Solution, Statement, Target, Turn};
pub(crate) use certificate::Invariant;
use certificate::residue;
pub(crate) use condition::{check_target_formulas, holds, is_forbidden, met_alternative};
pub(crate) use group::GroupChecker;
#[cfg(feature = "render")]
pub(crate) use pieces::working;
use pieces::{Checked, Refutation};
pub(crate) use player::{Player, Situation};
pub(crate) use press::{Refusal, after_press};
#[cfg(feature = "render")]
pub(crate) use reason::forbidden_start;
pub(crate) use reason::why_unsolvable;
pub use replay::Replay;
use replay::is_reached;

/// Checks engines' answers for one target. It keeps its scratch space from one to the next.
pub(crate) struct Checker<'a> {
    puzzle: &'a Puzzle,
    target: &'a Target,
    has_formulas: bool,
    totals: Vec<i64>,
    checked: Checked,
}

impl<'a> Checker<'a> {
    pub fn new(puzzle: &'a Puzzle, target: &'a Target) -> Self {
        Checker { puzzle, target, has_formulas: puzzle.has_formulas(), totals: Vec::new(), checked: Checked::default() }
    }

    /// Checks a proof, and puts it into words. `None` for a target that is a formula, whose states
    /// only a search could list.
    pub fn certify(&mut self, start: &[u32], proof: PieceProof) -> Result<Option<Certificate>, &'static str> {
        match self.target.goal() {
            Goal::Formulas(_) => return Ok(None),
            Goal::Positions(_) | Goal::Same | Goal::Patterns(_) => {}
        }
        let state = |refutation: &Refutation| Statement {
            kind: refutation.kind(),
            text: refutation.sentence(self.puzzle, &proof.pieces),
        };
        let statements = self.checked.refute(self.puzzle, &proof, start, self.target)?.iter().map(state).collect();
        Ok(Some(Certificate { modulus: 1, weights: vec![0; start.len()], pieces: Some(Box::new((proof, statements))) }))
    }

    /// Checks all that an outcome shows: its solution, its cost or its certificate.
    #[inline]
    pub fn check(&mut self, start: &[u32], outcome: &Outcome) -> Result<(), &'static str> {
        match outcome {
            Outcome::Solved(solution) => self.check_solution(start, solution),
            Outcome::Unsolvable(Some(proof)) => match proof.pieces.as_deref() {
                Some((proof, _)) => self.checked.refute(self.puzzle, proof, start, self.target).map(drop),
                None => Invariant::new(self.puzzle, proof, self.target)?.refute(start).map(drop),
            },
            Outcome::Unsolvable(None) => Ok(()),
            Outcome::Stopped(unproved) => match outcome.best() {
                Some(best) if unproved.lower_bound() > best.cost() => {
                    Err("the lower bound is above the cost of a solution")
                }
                Some(best) => self.check_solution(start, best),
                None => Ok(()),
            },
        }
    }

    pub fn check_solution(&mut self, start: &[u32], solution: &Solution) -> Result<(), &'static str> {
        if solution.presses().len() != self.puzzle.rules().len() {
            return Err("there is not one count per switch");
        }
        let (cost, arrives) = match self.puzzle.order() {
            Order::Irrelevant => self.add_counts(start, solution.presses())?,
            Order::Unreduced | Order::Matters => self.follow_sequence(start, solution)?,
        };
        if !arrives {
            Err("the presses miss the target")
        } else if cost != solution.cost() {
            Err("the presses don't cost what was claimed")
        } else {
            Ok(())
        }
    }

    /// A start in which a formula fails is never called unsolvable, even where that would hold whatever it meant.
    #[inline]
    pub fn check_start(&self, start: &[u32]) -> Result<(), Diagnostic> {
        if self.has_formulas { check_formulas(self.puzzle, self.target, start) } else { Ok(()) }
    }

    /// The formula that fails on the way of a solution, or at its end. The engines take such states for goals.
    #[cold]
    pub fn failure(&self, start: &[u32], solution: &Solution) -> Option<Diagnostic> {
        let mut replay = Replay::unchecked(self.puzzle, start);
        for step in solution.moves() {
            match replay.try_press(step, u64::MAX) {
                Ok(()) => {}
                Err(Refusal::Failure(fault)) => return Some(fault),
                Err(_) => return None,
            }
        }
        check_formulas(self.puzzle, self.target, replay.state().positions()).err()
    }

    /// The cost, and whether the target is reached.
    fn add_counts(&mut self, start: &[u32], counts: &[i64]) -> Result<(u64, bool), &'static str> {
        let moduli = self.puzzle.moduli();
        self.totals.clear();
        self.totals.extend(start.iter().map(|&position| i64::from(position)));
        let totals = &mut self.totals[..];
        let mut cost = 0_u64;
        for (switch, (&count, rule)) in counts.iter().zip(self.puzzle.rules()).enumerate() {
            let presses = count.unsigned_abs();
            if (rule.turn == Turn::Forward && count < 0) || presses > rule.cap {
                return Err("a count is not allowed");
            }
            let moves = if rule.turn == Turn::Any { presses.min(1) } else { presses };
            cost = cost.saturating_add(moves.saturating_mul(rule.cost));
            let wires = self.puzzle.wires(switch);
            // Two million switches, each adding under 2^10 × 2^31, stay within 63 bits.
            if presses < 1 << 10 {
                for wire in wires {
                    totals[wire.clock as usize] += count * i64::from(wire.step);
                }
            } else {
                for wire in wires {
                    let modulus = i64::from(moduli[wire.clock as usize]);
                    totals[wire.clock as usize] += count % modulus * i64::from(wire.step) % modulus;
                }
            }
        }
        let positions = totals.iter().zip(moduli).map(|(&total, &modulus)| residue(total, modulus));
        Ok((cost, is_reached(self.target, positions)))
    }

    fn follow_sequence(&self, start: &[u32], solution: &Solution) -> Result<(u64, bool), &'static str> {
        let mut replay = Replay::unchecked(self.puzzle, start);
        let mut net = vec![0; solution.presses().len()];
        for &step in solution.borrowed_moves().iter() {
            replay.try_press(step, u64::MAX).or(Err("a move is not allowed"))?;
            net[step.switch] += step.times;
        }
        if net != solution.presses() {
            return Err("the counts are not those of the moves");
        }
        Ok((replay.cost(), replay.has_reached(self.target)))
    }
}

/// Works out every formula that a player would meet in a state.
pub(crate) fn check_formulas(puzzle: &Puzzle, target: &Target, positions: &[u32]) -> Result<(), Diagnostic> {
    check_target_formulas(puzzle, target, positions)?;
    press::check_switch_formulas(puzzle, positions)
}

/// Checks that each switch's period really brings all its clocks full circle. Every engine stops
/// counting there, so their agreement would say nothing about a period that is too short.
pub(crate) fn check_periods(puzzle: &Puzzle) -> Result<(), &'static str> {
    for (switch, rule) in puzzle.rules().iter().enumerate() {
        for wire in puzzle.wires(switch) {
            let modulus = u64::from(puzzle.moduli()[wire.clock as usize]);
            if rule.period != modulus
                && !(rule.period % modulus * u64::from(wire.step.unsigned_abs())).is_multiple_of(modulus)
            {
                return Err("a switch's period doesn't bring its clocks full circle");
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::SwitchBuilder;

    fn check(start: [u32; 2], target: &Target, outcome: Outcome) -> Result<(), &'static str> {
        let switch = SwitchBuilder::new([0, 1]).max_presses(5);
        let puzzle = Puzzle::builder([4, 4]).switch(switch).build().unwrap();
        Checker::new(&puzzle, target).check(&start, &outcome)
    }

    #[test]
    fn a_solution_must_be_legal_arrive_and_cost_what_it_claims() {
        let solved = |cost, count| Outcome::Solved(Solution::from_counts(cost, vec![count]));
        let target = Target::new([0, 0]);
        assert_eq!(check([1, 1], &target, solved(3, 3)), Ok(()));
        for wrong in [solved(2, 2), solved(2, 3), solved(1, -1), solved(7, 7)] {
            assert!(check([1, 1], &target, wrong).is_err());
        }
    }

    #[test]
    fn a_certificate_must_meet_every_condition() {
        let proof = |modulus, weights: [u32; 2]| Outcome::Unsolvable(Some(Certificate::sum(modulus, weights.into())));
        let target = Target::new([0, 0]);
        assert_eq!(check([1, 0], &target, proof(4, [1, 3])), Ok(()));
        assert!(check([1, 1], &target, proof(4, [1, 3])).is_err(), "the sums are equal");
        assert!(check([1, 0], &target, proof(4, [1, 1])).is_err(), "the switch changes the sum");
        assert!(check([1, 0], &target, proof(3, [1, 2])).is_err(), "wrapping changes the sum");
        assert!(check([1, 0], &Target::new([Some(0), None]), proof(4, [1, 3])).is_err());
    }
}
