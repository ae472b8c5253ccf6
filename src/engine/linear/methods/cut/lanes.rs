//! Short vectors of small residues. The loops are written to be vectorised.

use num_integer::Integer;

use crate::algebra::inverse;

pub(super) const LANES: usize = 16;
/// Up to this, `a + factor × b` fits 16 bits.
pub(super) const LARGEST_MODULUS: u64 = 255;

pub(super) type Vector = [u8; LANES];

pub(super) struct Modulus {
    pub value: u8,
    reciprocal: u16,
    /// For each residue, its inverse; zero if it has none.
    inverses: Vec<u8>,
}

impl Modulus {
    pub fn new(value: u8) -> Self {
        let modulus = u64::from(value);
        let invert = |residue: u64| if residue.gcd(&modulus) == 1 { inverse(residue, modulus) as u8 } else { 0 };
        Modulus { value, reciprocal: u16::MAX / u16::from(value), inverses: (0..modulus).map(invert).collect() }
    }

    pub fn inverse(&self, residue: u8) -> Option<u8> {
        Some(self.inverses[usize::from(residue)]).filter(|&inverse| inverse != 0)
    }

    /// `vector + factor × other`, by Barrett reduction: the estimated quotient is short by at most one.
    #[inline(always)]
    pub fn add_multiple(&self, vector: &Vector, factor: u8, other: &Vector) -> Vector {
        let modulus = u16::from(self.value);
        let mut result = [0; LANES];
        for lane in 0..LANES {
            let sum = u16::from(vector[lane]).wrapping_add(u16::from(factor).wrapping_mul(other[lane].into()));
            let quotient = ((u32::from(sum) * u32::from(self.reciprocal)) >> 16) as u16;
            let rest = sum.wrapping_sub(quotient.wrapping_mul(modulus));
            result[lane] = rest.min(rest.wrapping_sub(modulus)) as u8;
        }
        result
    }

    /// `vector − factor × other`.
    #[inline(always)]
    pub fn subtract_multiple(&self, vector: &Vector, factor: u8, other: &Vector) -> Vector {
        self.add_multiple(vector, self.value - factor, other)
    }
}

/// Whether all lanes from `first` on are zero.
#[inline(always)]
pub(super) fn is_zero_from(vector: &Vector, first: usize) -> bool {
    u128::from_le_bytes(*vector) >> (8 * first) == 0
}
