//! One value for each start of a group. The loops are written to be vectorised.

use crate::model::GROUP;

pub(super) type Lanes<T> = [T; GROUP];

#[inline(always)]
pub(super) fn lanes<T: Copy + Default>(value: impl Fn(usize) -> T) -> Lanes<T> {
    let mut lanes = [T::default(); GROUP];
    for (lane, slot) in lanes.iter_mut().enumerate() {
        *slot = value(lane);
    }
    lanes
}

/// The residue of a value that is less than twice the modulus.
#[inline(always)]
pub(super) fn below(value: u16, modulus: u16) -> u16 {
    value.min(value.wrapping_sub(modulus))
}

/// Turns [`GROUP`] rows into rows of [`GROUP`].
///
/// A perfect shuffle doubles each index, modulo the last. So log₂ [`GROUP`] of them multiply it by
/// [`GROUP`], which is just where it belongs, and each is a run of interleaving instructions.
#[inline(always)]
pub(super) fn transpose(table: &mut Vec<u8>, spare: &mut Vec<u8>) {
    const HALF: usize = GROUP / 2;
    for _ in 0..GROUP.ilog2() {
        let (first, second) = table.split_at(table.len() / 2);
        let halves = first.as_chunks::<HALF>().0.iter().zip(second.as_chunks::<HALF>().0);
        for (mixed, (first, second)) in spare.as_chunks_mut::<GROUP>().0.iter_mut().zip(halves) {
            let mut pairs = [0; HALF];
            for index in 0..HALF {
                pairs[index] = u16::from_ne_bytes([first[index], second[index]]);
            }
            *mixed = bytemuck::cast(pairs);
        }
        std::mem::swap(table, spare);
    }
}
