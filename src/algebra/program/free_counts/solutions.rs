//! The whole solutions of a program's equations: one of them, plus any multiples of a few short vectors.

use smallvec::{SmallVec, smallvec};

use super::whole::Whole;
use crate::algebra::program::model::{Program, Row};

/// Small programs come by the thousand, and would spend a good part of their time on allocating these.
type Vector<N> = SmallVec<[N; 16]>;

pub(super) struct Solutions<N> {
    pub origin: Vector<N>,
    pub basis: Vec<Vector<N>>,
    /// Operations so far.
    pub steps: usize,
}

/// The sum of a row's terms at `vector`.
pub(super) fn sum<N: Whole>(terms: &[(usize, i64)], vector: &[N]) -> Option<N> {
    let mut sum = N::zero();
    for &(variable, coefficient) in terms {
        sum = sum.plus_product(&vector[variable], &coefficient.into())?;
    }
    Some(sum)
}

fn subtract_multiple<N: Whole>(vector: &mut [N], other: &[N], multiple: &N) -> Option<()> {
    for (entry, other) in vector.iter_mut().zip(other).filter(|(_, other)| !other.is_zero()) {
        *entry = entry.clone().minus_product(other, multiple)?;
    }
    Some(())
}

impl<N: Whole> Solutions<N> {
    /// All points in which the fixed variables have their values.
    pub fn unconstrained(program: &Program) -> Self {
        let count = program.bounds.len();
        let mut basis = Vec::with_capacity(count);
        for variable in (0..count).filter(|&variable| !program.bounds[variable].is_fixed()) {
            let mut unit: Vector<N> = smallvec![N::zero(); count];
            unit[variable] = N::one();
            basis.push(unit);
        }
        Solutions {
            origin: program.bounds.iter().map(|interval| interval.low.max(interval.high.min(0)).into()).collect(),
            basis,
            steps: count * count,
        }
    }

    /// Keeps those that solve the equation. Returns whether there are any.
    pub fn impose(&mut self, equation: &Row, effects: &mut Vec<N>) -> Option<bool> {
        let excess = sum(&equation.terms, &self.origin)?.minus_product(&N::of(equation.low)?, &N::one())?;
        effects.clear();
        for vector in &self.basis {
            effects.push(sum(&equation.terms, vector)?);
        }
        self.steps += equation.terms.len() * (1 + effects.len());
        // Euclid's algorithm on the vectors, until only one of them changes the equation's sum.
        loop {
            let moving = (0..effects.len()).filter(|&index| !effects[index].is_zero());
            let Some(pivot) = moving.min_by_key(|&index| effects[index].abs()) else { return Some(excess.is_zero()) };
            let (vector, effect) = (self.basis.swap_remove(pivot), effects.swap_remove(pivot));
            let mut is_alone = true;
            for (other, other_effect) in self.basis.iter_mut().zip(&mut *effects).filter(|(_, own)| !own.is_zero()) {
                let multiple = other_effect.nearest_quotient(&effect);
                subtract_multiple(other, &vector, &multiple)?;
                *other_effect = other_effect.clone().minus_product(&multiple, &effect)?;
                is_alone &= other_effect.is_zero();
                self.steps += vector.len();
            }
            if is_alone {
                let (multiple, remainder) = excess.div_rem(&effect);
                subtract_multiple(&mut self.origin, &vector, &multiple)?;
                return Some(remainder.is_zero());
            }
            self.basis.push(vector);
            effects.push(effect);
        }
    }

    /// Makes the basis short and nearly orthogonal, with each coordinate multiplied by its weight. This is
    /// LLL reduction in integers alone, so no range of the weights is too wide for it.
    pub fn reduce(&mut self, weights: &[N]) -> Option<()> {
        let mut gram = Gram::new(&self.basis, weights)?;
        self.steps += self.basis.len().pow(2) * weights.len();
        let mut index = 1;
        while index < self.basis.len() {
            self.shorten(&mut gram, index, index - 1)?;
            self.steps += 6 * self.basis.len();
            if gram.swap_if_shorter(index)? {
                self.basis.swap(index - 1, index);
                index = (index - 1).max(1);
                continue;
            }
            for earlier in (0..index - 1).rev() {
                self.shorten(&mut gram, index, earlier)?;
            }
            index += 1;
        }
        Some(())
    }

    /// Subtracts the nearest multiple of an earlier vector.
    fn shorten(&mut self, gram: &mut Gram<N>, index: usize, earlier: usize) -> Option<()> {
        let multiple = gram.shares[index][earlier].nearest_quotient(&gram.determinants[earlier + 1]);
        if multiple.is_zero() {
            return Some(());
        }
        self.steps += self.origin.len() + earlier;
        let (before, from_index) = self.basis.split_at_mut(index);
        subtract_multiple(&mut from_index[0], &before[earlier], &multiple)?;
        let (before, from_index) = gram.shares.split_at_mut(index);
        subtract_multiple(&mut from_index[0], &before[earlier], &multiple)?;
        subtract_multiple(&mut from_index[0][earlier..], &gram.determinants[earlier + 1..=earlier + 1], &multiple)
    }
}

/// The Gram–Schmidt orthogonalisation of a basis, without fractions.
struct Gram<N> {
    /// Entry `n` is the squared volume of the first `n` vectors.
    determinants: Vec<N>,
    /// For each vector, its share of each earlier one's orthogonal part, times the determinant that ends with that.
    shares: Vec<Vec<N>>,
}

impl<N: Whole> Gram<N> {
    fn new(basis: &[Vector<N>], weights: &[N]) -> Option<Self> {
        let mut gram = Gram { determinants: vec![N::one()], shares: Vec::with_capacity(basis.len()) };
        for (index, vector) in basis.iter().enumerate() {
            gram.shares.push(Vec::with_capacity(index + 1));
            for (earlier, other) in basis[..=index].iter().enumerate() {
                let mut product = N::zero();
                for ((own, other), weight) in vector.iter().zip(other).zip(weights) {
                    product = product.plus_product(&own.times(weight)?, &other.times(weight)?)?;
                }
                for step in 0..earlier {
                    let scaled = product.times(&gram.determinants[step + 1])?;
                    let rest = scaled.minus_product(&gram.shares[index][step], &gram.shares[earlier][step])?;
                    product = rest.divided(&gram.determinants[step]);
                }
                gram.shares[index].push(product);
            }
            gram.determinants.push(gram.shares[index].pop()?);
        }
        Some(gram)
    }

    /// Follows a swap of a vector with the one before it, if that makes the earlier one's orthogonal part
    /// shorter by a tenth, squared. Returns whether it does.
    fn swap_if_shorter(&mut self, index: usize) -> Option<bool> {
        let share = self.shares[index][index - 1].clone();
        let [before, between, after] = [index - 1, index, index + 1].map(|at| &self.determinants[at]);
        let swapped = before.times(after)?.plus_product(&share, &share)?.divided(between);
        if swapped.times(&10.into())? >= between.times(&9.into())? {
            return Some(false);
        }
        for later in &mut self.shares[index + 1..] {
            let old = later[index].clone();
            later[index] = after.times(&later[index - 1])?.minus_product(&share, &old)?.divided(between);
            later[index - 1] = swapped.times(&old)?.plus_product(&share, &later[index])?.divided(after);
        }
        self.shares.swap(index - 1, index);
        self.shares[index - 1].pop();
        self.shares[index].push(share);
        self.determinants[index] = swapped;
        Some(true)
    }
}
