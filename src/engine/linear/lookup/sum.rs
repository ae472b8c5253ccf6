//! Weighted sums of the inputs of a group of starts.

use super::lanes::{Lanes, below, lanes};
use crate::model::GROUP;

/// Inputs with their weights, and a modulus.
pub(super) struct Sum {
    terms: Vec<(usize, u16)>,
    modulus: u16,
    /// So many terms can be added to a residue within 16 bits.
    terms_per_round: usize,
}

impl Sum {
    pub fn new(weights: &[u32], modulus: u32, input_moduli: &[u32]) -> Self {
        let largest_term = weights.iter().zip(input_moduli).map(|(weight, own)| weight * (own - 1)).fold(1, u32::max);
        Sum {
            terms: weights.iter().map(|&weight| weight as u16).enumerate().filter(|term| term.1 != 0).collect(),
            modulus: modulus as u16,
            terms_per_round: ((u32::from(u16::MAX) - modulus) / largest_term) as usize,
        }
    }

    #[inline(always)]
    pub fn of(&self, inputs: &[Lanes<u16>]) -> Lanes<u16> {
        let mut totals = [0_u16; GROUP];
        for round in self.terms.chunks(self.terms_per_round) {
            for &(input, weight) in round {
                let values = &inputs[input];
                totals = lanes(|lane| totals[lane].wrapping_add(weight.wrapping_mul(values[lane])));
            }
            // Barrett reduction: the estimate of the quotient is too small by at most one.
            let reciprocal = u16::MAX / self.modulus;
            let quotient = |total: u16| ((u32::from(total) * u32::from(reciprocal)) >> 16) as u16;
            totals = lanes(|lane| below(totals[lane] - quotient(totals[lane]) * self.modulus, self.modulus));
        }
        totals
    }
}
