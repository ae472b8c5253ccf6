//! A sparse system of linear equations, without its right-hand side.

use super::ring::Ring;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub unknown: u32,
    pub coefficient: u32,
}

/// Equations that each hold modulo their own power of the ring's prime.
#[derive(Debug)]
pub(crate) struct System {
    pub(super) ring: Ring,
    /// For each unknown, a power of the prime that can be added to it without effect.
    pub(super) orders: Vec<u32>,
    pub(super) moduli: Vec<u32>,
    terms: Vec<Term>,
    starts: Vec<u32>,
}

/// An equation that gives one of its unknowns in terms of the others.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pivot {
    pub equation: u32,
    pub unknown: u32,
    /// Of the unknown's coefficient.
    pub inverse: u32,
}

impl System {
    /// `entries` lists `(equation, unknown, coefficient)`, with each equation's unknowns rising. It
    /// is walked twice.
    pub fn new(
        ring: Ring,
        orders: Vec<u32>,
        moduli: Vec<u32>,
        entries: impl Iterator<Item = (u32, u32, u32)> + Clone,
    ) -> Self {
        let entries = entries.filter(|entry| entry.2 != 0);
        let mut starts = vec![0; moduli.len() + 1];
        entries.clone().for_each(|(equation, ..)| starts[equation as usize + 1] += 1);
        for equation in 0..moduli.len() {
            starts[equation + 1] += starts[equation];
        }
        let mut terms = vec![Term { unknown: 0, coefficient: 0 }; starts[moduli.len()] as usize];
        let mut next = starts.clone();
        entries.for_each(|(equation, unknown, coefficient)| {
            let slot = &mut next[equation as usize];
            terms[*slot as usize] = Term { unknown, coefficient };
            *slot += 1;
        });
        System { ring, orders, moduli, terms, starts }
    }

    #[inline]
    pub(super) fn terms(&self, equation: usize) -> &[Term] {
        &self.terms[self.starts[equation] as usize..self.starts[equation + 1] as usize]
    }

    pub(super) fn term_count(&self) -> usize {
        self.terms.len()
    }

    /// `term` as a pivot of `equation`, if it can be one.
    ///
    /// With a unit coefficient, the equation fixes the unknown modulo the equation's modulus. That
    /// is all that matters about the unknown only if its order is no larger.
    #[inline]
    pub(super) fn pivot(&self, equation: usize, term: Term) -> Option<Pivot> {
        let Term { unknown, coefficient } = term;
        let fixes = self.ring.is_unit(coefficient) && self.orders[unknown as usize] == self.moduli[equation];
        fixes.then(|| Pivot { equation: equation as u32, unknown, inverse: self.ring.inverse(coefficient) })
    }

    /// The factor that turns an equation into one modulo the ring's modulus.
    #[inline]
    pub(super) fn scale(&self, equation: usize) -> u32 {
        self.ring.modulus / self.moduli[equation]
    }

    /// `right` less the left-hand side of `equation`.
    #[inline]
    pub(super) fn shortfall(&self, equation: usize, values: &[u32], right: u32) -> u32 {
        let mut sum = u64::from(self.ring.neg(right));
        for term in self.terms(equation) {
            sum += u64::from(term.coefficient) * u64::from(values[term.unknown as usize]);
            if sum >= 1 << 63 {
                sum = self.ring.reduce(sum).into();
            }
        }
        self.ring.neg(self.ring.reduce(sum))
    }

    /// Gives each pivot's unknown, in turn, the value that meets its equation.
    pub(super) fn substitute(&self, pivots: &[Pivot], values: &mut [u32], right: impl Fn(usize) -> u32) {
        for pivot in pivots {
            let (equation, unknown) = (pivot.equation as usize, pivot.unknown as usize);
            let shortfall = self.shortfall(equation, values, right(equation));
            values[unknown] = self.ring.mul_add(values[unknown], shortfall, pivot.inverse);
        }
    }
}
