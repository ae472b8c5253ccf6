//! Lattice basis reduction (LLL).
//!
//! Floats choose the steps, but each step is an exact swap or subtraction of whole vectors. So the
//! lattice stays the same, however poor the floats. Every function gives `None` on overflow.
//!
//! Lenstra, Lenstra and Lovász, "Factoring Polynomials with Rational Coefficients", Mathematische
//! Annalen 261, 1982.

/// Neighbours are swapped if that shortens the earlier one's orthogonal part to this share, squared.
const LOVASZ: f64 = 0.9;
/// Rounding errors could keep a size reduction going for ever.
const MAX_PASSES: usize = 8;

pub(super) type Vector = Vec<i64>;

/// The Gram–Schmidt orthogonalisation of the first few vectors of a basis.
pub(super) struct Orthogonal<'a> {
    /// Lengths are measured after multiplying each coordinate by its weight.
    weights: &'a [f64],
    /// Each with its squared length.
    vectors: Vec<(Vec<f64>, f64)>,
}

/// Makes the basis short and nearly orthogonal, as far as a fixed number of swaps allows.
pub(super) fn reduce<'a>(basis: &mut [Vector], weights: &'a [f64], work: &mut u64) -> Option<Orthogonal<'a>> {
    let mut orthogonal = Orthogonal { weights, vectors: Vec::new() };
    let mut swaps_left = 64 * basis.len() * basis.len();
    while orthogonal.vectors.len() < basis.len() {
        let index = orthogonal.vectors.len();
        *work += (8 + index * weights.len() / 4) as u64;
        let (earlier, later) = basis.split_at_mut(index);
        orthogonal.shorten(&mut later[0], earlier)?;
        let mut rest = orthogonal.weighted(&later[0]);
        let mut last_share = 0.0;
        for (other, length) in &orthogonal.vectors {
            last_share = dot(&rest, other) / length;
            rest.iter_mut().zip(other).for_each(|(entry, other)| *entry -= last_share * other);
        }
        let length = dot(&rest, &rest);
        let is_shorter = |&(_, before): &(Vec<f64>, f64)| length < (LOVASZ - last_share * last_share) * before;
        if swaps_left > 0 && orthogonal.vectors.last().is_some_and(is_shorter) {
            swaps_left -= 1;
            basis.swap(index - 1, index);
            orthogonal.vectors.pop();
        } else {
            orthogonal.vectors.push((rest, length));
        }
    }
    Some(orthogonal)
}

impl Orthogonal<'_> {
    fn weighted(&self, vector: &[i64]) -> Vec<f64> {
        vector.iter().zip(self.weights).map(|(&entry, weight)| entry as f64 * weight).collect()
    }

    /// Subtracts the nearest multiples of `basis`, which this is the orthogonalisation of.
    pub fn shorten(&self, vector: &mut [i64], basis: &[Vector]) -> Option<()> {
        for _ in 0..MAX_PASSES {
            let mut weighted = self.weighted(vector);
            let mut largest = 0;
            for (other, (orthogonal, length)) in basis.iter().zip(&self.vectors).rev() {
                let multiple = (dot(&weighted, orthogonal) / length).round() as i64;
                if multiple != 0 {
                    subtract_multiple(vector, other, multiple)?;
                    weighted = self.weighted(vector);
                    largest = multiple.unsigned_abs().max(largest);
                }
            }
            // Only a large multiple can have been off by more than rounding.
            if largest < 1 << 20 {
                break;
            }
        }
        Some(())
    }

    /// For each vector of `basis`, about the linear form that is 1 on it and 0 on the others.
    pub fn dual_basis(&self, basis: &[Vector]) -> Vec<Vec<f64>> {
        let weighted: Vec<Vec<f64>> = basis.iter().map(|vector| self.weighted(vector)).collect();
        let mut duals = vec![Vec::new(); basis.len()];
        for (index, (orthogonal, length)) in self.vectors.iter().enumerate().rev() {
            let mut dual: Vec<f64> = orthogonal.iter().map(|entry| entry / length).collect();
            for later in index + 1..basis.len() {
                let share = dot(&weighted[later], orthogonal) / length;
                dual.iter_mut().zip(&duals[later]).for_each(|(entry, other)| *entry -= share * other);
            }
            duals[index] = dual;
        }
        for dual in &mut duals {
            dual.iter_mut().zip(self.weights).for_each(|(entry, weight)| *entry *= weight);
        }
        duals
    }
}

pub(super) fn subtract_multiple(vector: &mut [i64], other: &[i64], multiple: i64) -> Option<()> {
    for (entry, &other) in vector.iter_mut().zip(other) {
        *entry = entry.checked_sub(other.checked_mul(multiple)?)?;
    }
    Some(())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
