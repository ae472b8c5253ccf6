//! Parity checks: weighted sums of counts that come to the same value in every solution.

use multiversion::multiversion;

use crate::algebra::{CompactList, Factored, Ring, Subgroup, System, lighten, prime_powers};
use crate::budget::{Budget, Stop};
use crate::sort;

const LANES: usize = 16;

/// Storage for a residue in which `a + factor × b` can be reduced without division.
pub(super) trait Entry: Copy + Default + PartialEq + Into<u32> + Send + Sync {
    fn from_residue(residue: u32) -> Self;
    fn add_multiple(row: &mut [Self; LANES], other: &[Self; LANES], factor: u32, arithmetic: &BarrettRing);
}

/// For moduli below 256.
impl Entry for u16 {
    fn from_residue(residue: u32) -> u16 {
        residue as u16
    }

    #[inline(always)]
    fn add_multiple(row: &mut [u16; LANES], other: &[u16; LANES], factor: u32, arithmetic: &BarrettRing) {
        let (modulus, reciprocal) = (arithmetic.ring.modulus as u16, (arithmetic.reciprocal >> 48) as u16);
        for (entry, other) in row.iter_mut().zip(other) {
            let sum = entry.wrapping_add(other.wrapping_mul(factor as u16));
            let rest = sum.wrapping_sub(modulus.wrapping_mul(((u32::from(sum) * u32::from(reciprocal)) >> 16) as u16));
            *entry = rest.min(rest.wrapping_sub(modulus));
        }
    }
}

impl Entry for u32 {
    fn from_residue(residue: u32) -> u32 {
        residue
    }

    #[inline(always)]
    fn add_multiple(row: &mut [u32; LANES], other: &[u32; LANES], factor: u32, arithmetic: &BarrettRing) {
        row.iter_mut().zip(other).for_each(|(entry, &other)| *entry = arithmetic.mul_add(*entry, factor, other));
    }
}

/// A ring, with what makes its arithmetic quick.
pub(super) struct BarrettRing {
    pub ring: Ring,
    reciprocal: u64,
    /// For each residue, if they are few: what [`BarrettRing::split`] gives.
    splits: Vec<(u32, u32)>,
}

impl BarrettRing {
    pub fn new(ring: Ring) -> Self {
        let mut arithmetic = BarrettRing { ring, reciprocal: u64::MAX / u64::from(ring.modulus), splits: Vec::new() };
        arithmetic.splits = (0..ring.modulus.min(1 << 12)).map(|residue| arithmetic.split(residue)).collect();
        arithmetic
    }

    /// Barrett reduction: the estimated quotient is short by at most one.
    #[inline(always)]
    fn mul_add(&self, sum: u32, a: u32, b: u32) -> u32 {
        let value = u64::from(sum) + u64::from(a) * u64::from(b);
        let quotient = ((u128::from(value) * u128::from(self.reciprocal)) >> 64) as u64;
        let rest = (value - quotient * u64::from(self.ring.modulus)) as u32;
        rest.min(rest.wrapping_sub(self.ring.modulus))
    }

    /// The prime's power in a residue, and minus the inverse of the unit that is left.
    #[inline(always)]
    fn split(&self, residue: u32) -> (u32, u32) {
        self.splits.get(residue as usize).copied().unwrap_or_else(|| {
            let power = self.ring.power_in(residue.into());
            (power, self.ring.neg(self.ring.inverse((residue / power).max(1))))
        })
    }
}

/// The weightings under which every quiet pattern sums to zero, which serve all starts.
pub(crate) struct CheckMatrix {
    /// One for each prime in the switches' periods.
    pub(super) arithmetics: Vec<BarrettRing>,
    /// For each of those, its checks.
    rows: Vec<Vec<Vec<u32>>>,
}

impl CheckMatrix {
    pub(super) fn new(group: &Subgroup, budget: &Budget) -> Result<Self, Stop> {
        let mut rings: Vec<Ring> = group.moduli.iter().flat_map(|&period| prime_powers(period as u32)).collect();
        sort::by_key(&mut rings, |ring| (ring.prime, std::cmp::Reverse(ring.modulus)));
        rings.dedup_by_key(|ring| ring.prime);
        let rows = rings.iter().map(|&ring| checks_modulo(ring, group, budget)).collect::<Result<_, _>>()?;
        Ok(CheckMatrix { arithmetics: rings.into_iter().map(BarrettRing::new).collect(), rows })
    }

    /// Whether `u16` can be the [`Entry`].
    pub(super) fn has_small_moduli(&self) -> bool {
        self.arithmetics.iter().all(|arithmetic| arithmetic.ring.modulus < 256)
    }

    /// The checks, each asking for the value that it has at the solution `offset`.
    pub(super) fn met_by<E: Entry>(&self, offset: &[u64]) -> Checks<E> {
        let mut checks = Checks { width: offset.len().div_ceil(LANES), ..Checks::default() };
        let padded = |chunk: &[u32]| std::array::from_fn(|lane| E::from_residue(chunk.get(lane).copied().unwrap_or(0)));
        for (&BarrettRing { ring, .. }, rows) in self.arithmetics.iter().zip(&self.rows) {
            for row in rows {
                let terms = row.iter().zip(offset);
                let value = terms.fold(0, |sum, (&weight, &count)| ring.mul_add(sum, weight, ring.reduce(count)));
                checks.values.push(value);
                checks.weights.extend(row.chunks(LANES).map(padded));
            }
            checks.ends.push(checks.values.len());
        }
        checks
    }
}

fn checks_modulo(ring: Ring, group: &Subgroup, budget: &Budget) -> Result<Vec<Vec<u32>>, Stop> {
    let orders: CompactList<u32> = group.moduli.iter().map(|&period| ring.power_in(period)).collect();
    // A whole period of a switch must weigh zero.
    let scaled = |column: usize, value: u64| ring.mul(ring.reduce(value), ring.modulus / orders[column]);
    let entries = (0..).zip(&group.generators).flat_map(|(equation, generator)| {
        let values = generator.values.iter().enumerate();
        values.map(move |(column, &value)| (equation, column as u32, scaled(column, value)))
    });
    let system = System::new(ring, orders.clone(), CompactList::filled(ring.modulus, group.generators.len()), entries);
    let factored = Factored::new(system, budget)?;
    let weights = |row: Vec<u32>| row.into_iter().enumerate().map(|(column, weight)| scaled(column, weight.into()));
    Ok(lighten(ring, factored.kernel().map(|row| weights(row).collect()).collect()))
}

/// The checks that are left once some switches are chosen.
#[derive(Clone, Default)]
pub(super) struct Checks<E> {
    /// A weight per switch, `width` chunks to a check. Switches that are ruled out weigh zero.
    weights: Vec<[E; LANES]>,
    width: usize,
    /// The value that each check asks for.
    values: Vec<u32>,
    /// Where each ring's checks end.
    ends: Vec<usize>,
}

impl<E: Entry> Checks<E> {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.weights[..])
    }

    #[inline(always)]
    pub fn weight(&self, check: usize, column: usize) -> u32 {
        self.weights[check * self.width + column / LANES][column % LANES].into()
    }

    #[inline]
    pub fn rule_out(&mut self, column: usize) {
        for check in self.weights.chunks_exact_mut(self.width) {
            check[column / LANES][column % LANES] = E::default();
        }
    }

    /// A last switch must meet all checks with one count, so its weights are in proportion to their
    /// values. This tests that against the `unmet` check.
    #[inline]
    pub fn may_finish_with(&self, arithmetics: &[BarrettRing], unmet: usize, column: usize) -> bool {
        let index = self.ends.iter().take_while(|&&end| end <= unmet).count();
        let arithmetic = &arithmetics[index];
        let first = if index == 0 { 0 } else { self.ends[index - 1] };
        let weight = self.weight(unmet, column);
        let negated_value = arithmetic.ring.modulus - self.values[unmet];
        (first..self.ends[index]).all(|check| {
            let product = arithmetic.mul_add(0, weight, self.values[check]);
            arithmetic.mul_add(product, negated_value, self.weight(check, column)) == 0
        })
    }
}

/// Among the checks that ask for something other than zero, one that weighs the fewest switches.
#[multiversion(targets("x86_64+avx2+popcnt"))]
pub(super) fn shortest_unmet<E: Entry>(checks: &Checks<E>) -> Option<usize> {
    let mut shortest = u64::MAX;
    for (check, (weights, &value)) in checks.weights.chunks_exact(checks.width).zip(&checks.values).enumerate() {
        let mut counts = [0_u16; LANES];
        for chunk in weights {
            for lane in 0..LANES {
                counts[lane] = counts[lane].wrapping_add(u16::from(chunk[lane] != E::default()));
            }
        }
        let length = counts.into_iter().fold(0, u16::wrapping_add);
        shortest = shortest.min(if value == 0 { u64::MAX } else { u64::from(length) << 32 | check as u64 });
    }
    (shortest < u64::MAX).then_some(shortest as u32 as usize)
}

/// Writes to `child` the combinations of checks in which `column` weighs zero.
#[multiversion(targets("x86_64+avx2+popcnt"))]
pub(super) fn eliminate<E: Entry>(
    checks: &Checks<E>,
    arithmetics: &[BarrettRing],
    column: usize,
    child: &mut Checks<E>,
) {
    let width = checks.width;
    child.width = width;
    child.weights.clear();
    child.values.clear();
    child.ends.clear();
    let mut first = 0;
    for (arithmetic, &end) in arithmetics.iter().zip(&checks.ends) {
        let (modulus, row) = (arithmetic.ring.modulus, |check: usize| &checks.weights[check * width..][..width]);
        let (mut pivot, mut power, mut scale) = (first, modulus, 0);
        for check in first..end {
            let split = arithmetic.split(checks.weight(check, column));
            if split.0 < power {
                (pivot, power, scale) = (check, split.0, split.1);
            }
            if power == 1 {
                break;
            }
        }
        for check in (first..end).filter(|&check| check != pivot || power > 1) {
            let weight = checks.weight(check, column);
            // The pivot's own check lives on as the multiple in which its weight vanishes.
            let factor = match power {
                1 => arithmetic.mul_add(0, weight, scale),
                _ if check == pivot => modulus / power - 1,
                _ => arithmetic.mul_add(0, weight / power, scale),
            };
            for (own, other) in row(check).iter().zip(row(pivot)) {
                let mut chunk = *own;
                E::add_multiple(&mut chunk, other, factor, arithmetic);
                child.weights.push(chunk);
            }
            child.values.push(arithmetic.mul_add(checks.values[check], factor, checks.values[pivot]));
        }
        child.ends.push(child.values.len());
        first = end;
    }
}
