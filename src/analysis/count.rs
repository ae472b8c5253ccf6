//! Exact numbers of states.

use std::collections::BTreeMap;
use std::fmt;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A whole number of any size. It displays in decimal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Count(pub(crate) BigUint);

impl Count {
    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.0.to_u64()
    }

    /// This number divided by `whole`, roughly.
    pub fn share_of(&self, whole: &Count) -> f64 {
        let shift = whole.0.bits().saturating_sub(64);
        let leading = |count: &Count| (&count.0 >> shift).to_f64().unwrap_or(f64::INFINITY);
        leading(self) / leading(whole)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Takes equal factors together, since there may be millions.
pub(crate) fn product<F: Into<u64>>(factors: impl IntoIterator<Item = F>) -> BigUint {
    let mut exponents: BTreeMap<u64, u32> = BTreeMap::new();
    for factor in factors {
        *exponents.entry(factor.into()).or_default() += 1;
    }
    exponents.into_iter().map(|(base, exponent)| BigUint::from(base).pow(exponent)).product()
}
