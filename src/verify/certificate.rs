//! Checks a proof that a start is unsolvable, and puts it into words.

use super::residue;
use crate::model::{Certificate, Puzzle, State, Target};

/// Σ weight × value, modulo the certificate's modulus.
fn weighted_sum(certificate: &Certificate, terms: impl Iterator<Item = (u32, i64)>) -> u32 {
    let sum: i128 = terms.map(|(weight, value)| i128::from(i64::from(weight) * value)).sum();
    sum.rem_euclid(certificate.modulus.into()) as u32
}

fn sum_at(certificate: &Certificate, positions: impl Iterator<Item = u32>) -> u32 {
    weighted_sum(certificate, certificate.weights.iter().copied().zip(positions.map(i64::from)))
}

/// A certificate's sum, once it is known that no press changes it.
pub(crate) struct Invariant {
    modulus: u32,
    /// The clocks that it weighs, with their weights.
    terms: Vec<(usize, u32)>,
    at_target: u32,
}

impl Invariant {
    pub fn new(puzzle: &Puzzle, certificate: &Certificate, target: &Target) -> Result<Self, &'static str> {
        let terms = certificate.weights.iter().copied().enumerate().filter(|term| term.1 != 0).collect();
        Ok(Invariant { modulus: certificate.modulus, terms, at_target: invariant_sum(puzzle, certificate, target)? })
    }

    /// The sums at the start and at the target, if they prove that there is no solution.
    #[inline]
    pub fn refute(&self, start: &[u32]) -> Result<(u32, u32), &'static str> {
        let add = |sum, &(clock, weight): &(usize, u32)| {
            residue(i64::from(sum) + i64::from(weight) * i64::from(start[clock]), self.modulus)
        };
        match self.terms.iter().fold(0, add) {
            at_start if at_start == self.at_target => Err("the certificate's sum is the same at start and target"),
            at_start => Ok((at_start, self.at_target)),
        }
    }
}

/// The sum at the target, if no press changes it.
fn invariant_sum(puzzle: &Puzzle, certificate: &Certificate, target: &Target) -> Result<u32, &'static str> {
    let Certificate { modulus, weights } = certificate;
    if weights.len() != puzzle.moduli().len() || *modulus < 2 {
        return Err("the certificate is malformed");
    }
    let mut wraps = weights.iter().zip(puzzle.moduli());
    if wraps.any(|(&weight, &own)| residue(i64::from(weight) * i64::from(own), *modulus) != 0) {
        return Err("the certificate's sum changes when a clock wraps");
    }
    for switch in 0..puzzle.rules().len() {
        let steps = puzzle.wires(switch).iter().map(|wire| (weights[wire.clock as usize], wire.step.into()));
        if weighted_sum(certificate, steps) != 0 {
            return Err("a switch changes the certificate's sum");
        }
    }
    let varies = match target.positions() {
        Some(wanted) => wanted.iter().zip(weights).any(|(wanted, &weight)| wanted.is_none() && weight != 0),
        None => sum_at(certificate, std::iter::repeat(1)) != 0,
    };
    if varies {
        return Err("the certificate's sum differs between states that meet the target");
    }
    Ok(sum_at(certificate, (0..weights.len()).map(|clock| target.position_or_zero(clock))))
}

impl Certificate {
    /// The proof as a sentence that a player can check by hand; `None` if it doesn't prove that
    /// `start` can't reach `target`.
    pub fn explain(&self, puzzle: &Puzzle, start: &State, target: &Target) -> Option<String> {
        puzzle.check_state(start).and(puzzle.check_target(target)).ok()?;
        let (at_start, at_target) = Invariant::new(puzzle, self, target).ok()?.refute(start.positions()).ok()?;
        let mut sentence = format!(
            "No press changes this sum of positions, modulo {}: {}. It is {at_start} at the start and {at_target} at the target.",
            self.modulus,
            self.formula(puzzle),
        );
        if let [faces] = &puzzle.clocks.faces[..]
            && faces.names.len() <= 12
        {
            let legend: Vec<_> =
                faces.names.iter().enumerate().map(|(position, face)| format!("{face} as {position}")).collect();
            sentence += &format!(" (Count {}.)", legend.join(", "));
        } else if !puzzle.clocks.faces.is_empty() {
            sentence += " (Count each clock's first face as 0, its second as 1, and so on.)";
        }
        Some(sentence)
    }

    /// The sum written out, such as `clock 8 - clock 12`. A long one is cut short.
    pub fn formula(&self, puzzle: &Puzzle) -> String {
        const MOST_TERMS: usize = 60;
        let mut terms = puzzle.clocks().zip(&self.weights).filter(|(_, weight)| **weight != 0);
        let mut formula = String::new();
        for (clock, &weight) in terms.by_ref().take(MOST_TERMS) {
            let is_negative = weight > self.modulus / 2;
            formula += match (formula.is_empty(), is_negative) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            let size = if is_negative { self.modulus - weight } else { weight };
            if size != 1 {
                formula += &format!("{size} × ");
            }
            let name = clock.name();
            if name.starts_with(|first: char| !first.is_alphabetic()) {
                formula += "clock ";
            }
            formula += &name;
        }
        match terms.count() {
            0 => formula,
            more => format!("{formula} + … ({more} more clocks)"),
        }
    }
}
