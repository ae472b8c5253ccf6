//! How far from its target a state looks to a greedy player.

use crate::budget::{Meter, Stop};
use crate::model::{Effect, Goal, Overflow, Pattern, Puzzle, Target, Term, Turn, Wire};
use crate::verify::met_alternative;

/// What a greedy player tries to lower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    /// The number of clocks that are off target.
    ClocksOff,
    /// The sum of their distances from it, in presses of one step.
    Distance,
}

/// The ways round in which some press turns a clock.
#[derive(Clone, Copy, Default)]
struct Ways {
    forwards: bool,
    backwards: bool,
}

pub(super) struct Gauge<'a> {
    pub measure: Measure,
    puzzle: &'a Puzzle,
    target: &'a Target,
    ways: Vec<Ways>,
}

impl<'a> Gauge<'a> {
    pub fn new(puzzle: &'a Puzzle, target: &'a Target, measure: Measure) -> Self {
        let ways = match measure {
            Measure::ClocksOff => Vec::new(),
            Measure::Distance => ways(puzzle),
        };
        Gauge { measure, puzzle, target, ways }
    }

    /// The share of one clock.
    pub fn between(&self, clock: usize, from: u32, to: u32) -> u64 {
        match (self.measure, self.puzzle.overflow_of(clock)) {
            (Measure::ClocksOff, _) => u64::from(from != to),
            (Measure::Distance, Overflow::Block | Overflow::Clamp) => from.abs_diff(to).into(),
            (Measure::Distance, Overflow::Wrap) => {
                let modulus = self.puzzle.moduli()[clock];
                let ahead = |from: u32, to: u32| u64::from(if to >= from { to - from } else { to + modulus - from });
                match self.ways[clock] {
                    Ways { forwards: true, backwards: false } => ahead(from, to),
                    Ways { forwards: false, backwards: true } => ahead(to, from),
                    Ways { .. } => ahead(from, to).min(ahead(to, from)),
                }
            }
        }
    }

    /// The measure to the nearest state that meets the target.
    pub fn of(&self, positions: &[u32], meter: &mut Meter) -> Result<u64, Stop> {
        meter.tick(positions.len())?;
        let to_state = |wanted: &dyn Fn(usize) -> Option<u32>| -> u64 {
            positions.iter().enumerate().filter_map(|(clock, &at)| Some(self.between(clock, at, wanted(clock)?))).sum()
        };
        Ok(match self.target.goal() {
            Goal::Positions(wanted) => to_state(&|clock| wanted[clock]),
            // Between two faces that show, the sum is concave. So it is least on one that shows.
            Goal::Same => {
                let mut shown = positions.to_vec();
                shown.sort_unstable();
                shown.dedup();
                let mut least = u64::MAX;
                for face in shown {
                    meter.tick(positions.len())?;
                    least = least.min(to_state(&|_| Some(face)));
                }
                least
            }
            Goal::Patterns(patterns) => {
                meter.tick(patterns.len() * positions.len())?;
                let to_pattern = |pattern: &Pattern| -> Option<u64> {
                    pattern.terms().iter().map(|term| self.to_term(term, positions[term.clock as usize])).sum()
                };
                patterns.iter().filter_map(to_pattern).min().unwrap_or(u64::MAX)
            }
            // A formula tells only whether it holds.
            Goal::Formulas(alternatives) => u64::from(!matches!(met_alternative(alternatives, positions), Ok(Some(_)))),
        })
    }

    /// `None` if it allows no position.
    fn to_term(&self, term: &Term, at: u32) -> Option<u64> {
        if term.allowed.contains(at) {
            return Some(0);
        }
        let ends = term.allowed.ranges().iter().flat_map(|range| [*range.start(), *range.end()]);
        ends.map(|end| self.between(term.clock as usize, at, end)).min()
    }
}

/// A step of over half a turn counts as one backwards, so that it doesn't matter how it is written.
fn ways(puzzle: &Puzzle) -> Vec<Ways> {
    let mut ways = vec![Ways::default(); puzzle.clocks.count()];
    for (switch, rule) in puzzle.rules().iter().enumerate() {
        let of_parts = puzzle.behaviour(switch).all_effects().filter_map(|effect| match *effect {
            Effect::Step { clock, step } => Some(Wire { clock: clock as u32, step }),
            Effect::Cycle(_) | Effect::Set { .. } | Effect::Formula(_) => None,
        });
        for wire in puzzle.wires(switch).iter().copied().chain(of_parts).filter(|&wire| puzzle.residue(wire) != 0) {
            let clock = wire.clock as usize;
            let is_forwards = puzzle.residue(wire) <= puzzle.moduli()[clock] / 2;
            ways[clock].forwards |= is_forwards || rule.turn != Turn::Forward;
            ways[clock].backwards |= !is_forwards || rule.turn != Turn::Forward;
        }
    }
    ways
}
