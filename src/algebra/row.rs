//! Rows of residues, packed as bits, bytes or words. The loops are written to be vectorised.

use multiversion::multiversion;

use super::ring::Ring;

/// The unit of storage of a row.
pub(super) trait Cell: Copy + Default + PartialEq + Send + Sync + 'static {
    /// Entries in one cell.
    const ENTRIES: usize;
    /// Cells in one 256-bit vector. Rows are padded to a multiple, so loops have no remainder.
    const PER_VECTOR: usize = 32 / size_of::<Self>();

    fn get(row: &[Self], column: usize) -> u32;
    fn set(row: &mut [Self], column: usize, value: u32);
    /// `row += factor × other`.
    fn add_multiple(ring: Ring, row: &mut [Self], other: &[Self], factor: u32);
    fn dot(ring: Ring, a: &[Self], b: &[Self]) -> u32;

    /// The padded length of a row.
    fn cells_for(columns: usize) -> usize {
        columns.div_ceil(Self::ENTRIES).next_multiple_of(Self::PER_VECTOR)
    }
}

/// Modulus 2.
impl Cell for u64 {
    const ENTRIES: usize = 64;

    #[inline]
    fn get(row: &[u64], column: usize) -> u32 {
        (row[column / 64] >> (column % 64)) as u32 & 1
    }

    #[inline]
    fn set(row: &mut [u64], column: usize, value: u32) {
        let cell = &mut row[column / 64];
        *cell = *cell & !(1 << (column % 64)) | u64::from(value) << (column % 64);
    }

    #[inline]
    fn add_multiple(_: Ring, row: &mut [u64], other: &[u64], factor: u32) {
        if factor != 0 {
            add_bits(row, other);
        }
    }

    fn dot(_: Ring, a: &[u64], b: &[u64]) -> u32 {
        a.iter().zip(b).fold(0, |parity, (a, b)| parity ^ (a & b)).count_ones() & 1
    }
}

/// The largest modulus at which the sum of two residues fits a byte.
pub(super) const LARGEST_BYTE_MODULUS: u32 = 128;

impl Cell for u8 {
    const ENTRIES: usize = 1;

    #[inline]
    fn get(row: &[u8], column: usize) -> u32 {
        row[column].into()
    }

    #[inline]
    fn set(row: &mut [u8], column: usize, value: u32) {
        row[column] = value as u8;
    }

    #[inline]
    fn add_multiple(ring: Ring, row: &mut [u8], other: &[u8], factor: u32) {
        match factor {
            0 => {}
            1 => add_bytes(row, other, ring.modulus as u8),
            _ => add_scaled_bytes(row, other, factor as u16, ring.modulus as u16),
        }
    }

    fn dot(ring: Ring, a: &[u8], b: &[u8]) -> u32 {
        ring.reduce(dot_bytes(a, b))
    }
}

impl Cell for u32 {
    const ENTRIES: usize = 1;

    #[inline]
    fn get(row: &[u32], column: usize) -> u32 {
        row[column]
    }

    #[inline]
    fn set(row: &mut [u32], column: usize, value: u32) {
        row[column] = value;
    }

    #[inline]
    fn add_multiple(ring: Ring, row: &mut [u32], other: &[u32], factor: u32) {
        if factor != 0 {
            add_scaled_words(row, other, factor, ring.modulus);
        }
    }

    fn dot(ring: Ring, a: &[u32], b: &[u32]) -> u32 {
        let sum: u128 = a.iter().zip(b).map(|(&a, &b)| u128::from(u64::from(a) * u64::from(b))).sum();
        (sum % u128::from(ring.modulus)) as u32
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_bits(row: &mut [u64], other: &[u64]) {
    for (cell, other) in row.iter_mut().zip(other) {
        *cell ^= other;
    }
}

/// Subtracting the modulus from a sum below it wraps to something larger, so `min` reduces.
#[multiversion(targets("x86_64+avx2"))]
fn add_bytes(row: &mut [u8], other: &[u8], modulus: u8) {
    for (cell, &other) in row.iter_mut().zip(other) {
        let sum = cell.wrapping_add(other);
        *cell = sum.min(sum.wrapping_sub(modulus));
    }
}

/// Barrett reduction: the estimated quotient is short by at most one.
#[multiversion(targets("x86_64+avx2"))]
fn add_scaled_bytes(row: &mut [u8], other: &[u8], factor: u16, modulus: u16) {
    let reciprocal = u16::MAX / modulus;
    for (cell, &other) in row.iter_mut().zip(other) {
        let sum = u16::from(*cell).wrapping_add(factor.wrapping_mul(other.into()));
        let quotient = ((u32::from(sum) * u32::from(reciprocal)) >> 16) as u16;
        let rest = sum.wrapping_sub(quotient.wrapping_mul(modulus));
        *cell = rest.min(rest.wrapping_sub(modulus)) as u8;
    }
}

/// Shoup's multiplication: `factor / modulus` is computed once, and is short by at most one.
#[multiversion(targets("x86_64+avx2"))]
fn add_scaled_words(row: &mut [u32], other: &[u32], factor: u32, modulus: u32) {
    let ratio = ((u64::from(factor) << 32) / u64::from(modulus)) as u32;
    for (cell, &other) in row.iter_mut().zip(other) {
        let quotient = ((u64::from(other) * u64::from(ratio)) >> 32) as u32;
        let product = other.wrapping_mul(factor).wrapping_sub(quotient.wrapping_mul(modulus));
        let sum = cell.wrapping_add(product.min(product.wrapping_sub(modulus)));
        *cell = sum.min(sum.wrapping_sub(modulus));
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn dot_bytes(a: &[u8], b: &[u8]) -> u64 {
    // 2^16 products of 14 bits fit 32.
    let mut total = 0;
    for (a, b) in a.chunks(1 << 16).zip(b.chunks(1 << 16)) {
        let products = a.iter().zip(b).map(|(&a, &b)| u32::from(a) * u32::from(b));
        total += u64::from(products.fold(0, u32::wrapping_add));
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algebra::prime_powers;

    fn agrees_with_division<C: Cell>(modulus: u32, values: &[u32]) {
        let ring = prime_powers(modulus)[0];
        let mut other = vec![C::default(); C::cells_for(values.len())];
        values.iter().enumerate().for_each(|(column, &value)| C::set(&mut other, column, value));
        for (&factor, first) in values.iter().flat_map(|factor| [(factor, 0), (factor, modulus - 1)]) {
            let mut row = other.clone();
            (0..values.len()).for_each(|column| C::set(&mut row, column, first));
            C::add_multiple(ring, &mut row, &other, factor);
            for (column, &value) in values.iter().enumerate() {
                let exact = (u64::from(first) + u64::from(factor) * u64::from(value)) % u64::from(modulus);
                assert_eq!(u64::from(C::get(&row, column)), exact, "modulo {modulus}");
            }
        }
    }

    #[test]
    fn every_kind_of_row_reduces_exactly() {
        agrees_with_division::<u64>(2, &[0, 1]);
        for modulus in (3..=LARGEST_BYTE_MODULUS).filter(|&modulus| prime_powers(modulus).len() == 1) {
            agrees_with_division::<u8>(modulus, &(0..modulus).collect::<Vec<_>>());
        }
        for modulus in [131, 65_537, 1 << 30, 2_147_483_647] {
            agrees_with_division::<u32>(modulus, &[0, 1, 2, modulus / 2, modulus - 2, modulus - 1]);
        }
    }
}
