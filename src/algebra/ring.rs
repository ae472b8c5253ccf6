//! Arithmetic on single residues.

use num_integer::Integer;

/// The integers modulo a power of a prime, below 2^31.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ring {
    pub prime: u32,
    pub modulus: u32,
}

impl Ring {
    #[inline]
    pub fn reduce(self, value: u64) -> u32 {
        if self.prime == 2 { value as u32 & (self.modulus - 1) } else { (value % u64::from(self.modulus)) as u32 }
    }

    #[inline]
    pub fn mul(self, a: u32, b: u32) -> u32 {
        self.reduce(u64::from(a) * u64::from(b))
    }

    /// `sum + a × b`.
    #[inline]
    pub fn mul_add(self, sum: u32, a: u32, b: u32) -> u32 {
        self.reduce(u64::from(sum) + u64::from(a) * u64::from(b))
    }

    #[inline]
    pub fn neg(self, a: u32) -> u32 {
        if a == 0 { 0 } else { self.modulus - a }
    }

    #[inline]
    pub fn is_unit(self, a: u32) -> bool {
        a == 1 || !a.is_multiple_of(self.prime)
    }

    #[inline]
    pub fn inverse(self, unit: u32) -> u32 {
        if unit == 1 { 1 } else { inverse(unit.into(), self.modulus.into()) as u32 }
    }

    /// How many multiples of `residue` there are.
    #[inline]
    pub fn order_of(self, residue: u32) -> u32 {
        if residue == 1 { self.modulus } else { self.modulus / self.power_in(residue.into()) }
    }

    /// The highest power of the prime that divides both `value` and the modulus.
    #[inline]
    pub fn power_in(self, value: u64) -> u32 {
        if self.reduce(value) == 0 {
            return self.modulus;
        }
        let mut power = 1;
        while value.is_multiple_of(u64::from(power * self.prime)) {
            power *= self.prime;
        }
        power
    }
}

/// The prime powers whose product is `number`, by rising prime.
pub(crate) fn prime_powers(mut number: u32) -> Vec<Ring> {
    let mut rings = Vec::new();
    let mut prime = 2;
    while number > 1 {
        if prime > number / prime {
            prime = number;
        }
        let mut modulus = 1;
        while number.is_multiple_of(prime) {
            number /= prime;
            modulus *= prime;
        }
        if modulus > 1 {
            rings.push(Ring { prime, modulus });
        }
        prime += 1 + prime % 2;
    }
    rings
}

/// The inverse of a unit, for a modulus below 2^63.
pub(crate) fn inverse(unit: u64, modulus: u64) -> u64 {
    (unit as i64).extended_gcd(&(modulus as i64)).x.rem_euclid(modulus as i64) as u64
}

/// The sum of two residues.
#[inline]
pub(crate) fn add_mod(a: u64, b: u64, modulus: u64) -> u64 {
    if a + b >= modulus { a + b - modulus } else { a + b }
}

#[inline]
pub(crate) fn mul_mod(a: u64, b: u64, modulus: u64) -> u64 {
    match a.checked_mul(b) {
        Some(product) if product < modulus => product,
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_split_into_their_prime_powers() {
        let split = |number| prime_powers(number).iter().map(|ring| ring.modulus).collect::<Vec<_>>();
        assert_eq!(split(360_360), [8, 9, 5, 7, 11, 13]);
        assert_eq!(split(2_147_483_647), [2_147_483_647]);
        assert_eq!(split(46_337 * 46_337), [46_337 * 46_337]);
    }
}
