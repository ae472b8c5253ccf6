//! The arithmetic by which a person can check a certificate.

use super::equations::{Sum, centred, reduced};
use crate::model::{Certificate, Puzzle, State};
use crate::wiring::only_adds_steps;

/// A certificate's sum, worked out.
pub(crate) struct Working {
    pub certificate: Certificate,
    pub sum: Sum,
    /// Each switch that only adds steps and turns a clock of the sum, with what each such clock adds.
    pub presses: Vec<(usize, Vec<(usize, i128)>)>,
    /// What each clock of the sum adds at the start, and the total.
    pub at_start: Vec<i128>,
    pub total_at_start: i128,
}

impl Working {
    pub(super) fn new(puzzle: &Puzzle, certificate: &Certificate, start: &State) -> Self {
        let modulus = i128::from(certificate.modulus());
        let weight = |clock: usize| centred(certificate.weights()[clock].into(), modulus);
        let weighed = (0..puzzle.clocks.count()).filter(|&clock| weight(clock) != 0);
        let sum = Sum { modulus, terms: weighed.map(|clock| (clock, weight(clock))).collect() };

        let mut presses = Vec::new();
        for switch in (0..puzzle.rules().len()).filter(|&switch| only_adds_steps(puzzle, switch)) {
            let wires = puzzle.wires(switch).iter();
            let changes = wires.map(|wire| (wire.clock as usize, weight(wire.clock as usize) * i128::from(wire.step)));
            let changes: Vec<_> = changes.filter(|&(_, change)| change != 0).collect();
            if !changes.is_empty() {
                presses.push((switch, changes));
            }
        }
        let position = |clock: usize| start.positions()[clock];
        Working {
            certificate: certificate.clone(),
            presses,
            at_start: sum.terms.iter().map(|&(clock, weight)| weight * i128::from(position(clock))).collect(),
            total_at_start: reduced(sum.value(position), modulus),
            sum,
        }
    }
}
