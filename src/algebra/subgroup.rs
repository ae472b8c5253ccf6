//! Subgroups of a product of cyclic groups, in an echelon form that lists each element once.

use multiversion::multiversion;
use num_integer::Integer;

use super::ring::{add_mod, inverse, mul_mod};
use crate::budget::{Meter, Stop};

/// One row of the echelon form.
#[derive(Clone, Debug)]
pub(crate) struct Generator {
    pub values: Vec<u64>,
    /// The pivot. Every later generator is zero here.
    pub column: usize,
    /// The value at the pivot, which divides that column's modulus.
    pub stride: u64,
    /// The multiples from 0 up to this one differ at the pivot.
    pub order: u64,
}

/// Every element is a sum of multiples of the generators, each below its order, in exactly one
/// way. The elements that vanish on the first few pivots are those of the later generators
/// (Howell's property).
#[derive(Clone, Debug)]
pub(crate) struct Subgroup {
    pub moduli: Vec<u64>,
    pub generators: Vec<Generator>,
}

/// `row += factor × other`, each column modulo its own modulus.
#[inline]
pub(crate) fn add_multiple(row: &mut [u64], other: &[u64], factor: u64, moduli: &[u64]) {
    match factor {
        0 => {}
        1 => add(row, other, moduli),
        _ => {
            for ((value, &other), &modulus) in row.iter_mut().zip(other).zip(moduli) {
                *value = add_mod(*value, mul_mod(factor, other, modulus), modulus);
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add(row: &mut [u64], other: &[u64], moduli: &[u64]) {
    for ((value, &other), &modulus) in row.iter_mut().zip(other).zip(moduli) {
        let over = value.wrapping_add(other).wrapping_sub(modulus);
        *value = if (over as i64) < 0 { over.wrapping_add(modulus) } else { over };
    }
}

impl Subgroup {
    /// The group that `rows` generate, with pivots taken in the order of `columns`, which lists
    /// them all.
    pub fn new(
        moduli: Vec<u64>,
        mut rows: Vec<Vec<u64>>,
        columns: impl IntoIterator<Item = usize>,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut group = Subgroup { moduli, generators: Vec::new() };
        for column in columns {
            if rows.is_empty() {
                break;
            }
            group.take_pivot(&mut rows, column, meter)?;
        }
        Ok(group)
    }

    /// Moves one generator out of `rows`, and leaves them generating the elements that are zero in
    /// `column`.
    pub fn take_pivot(&mut self, rows: &mut Vec<Vec<u64>>, column: usize, meter: &mut Meter) -> Result<(), Stop> {
        let (moduli, modulus) = (&self.moduli[..], self.moduli[column]);
        meter.tick(rows.len())?;
        let candidates = (0..rows.len()).filter(|&row| rows[row][column] != 0);
        let Some(chosen) = candidates.min_by_key(|&row| rows[row][column].gcd(&modulus)) else { return Ok(()) };
        let mut pivot = rows.swap_remove(chosen);
        // Some `a + k × b` has the greatest common divisor of `a` and `b` with the modulus, and `k`
        // is small, for it only has to dodge one residue per prime.
        let mut stride = pivot[column].gcd(&modulus);
        for row in rows.iter() {
            stride = stride.gcd(&row[column]);
            while pivot[column].gcd(&modulus) != stride {
                add(&mut pivot, row, moduli);
            }
        }
        let order = modulus / stride;
        let mut values = vec![0; moduli.len()];
        add_multiple(&mut values, &pivot, inverse(pivot[column] / stride, order), moduli);
        // The scaling above need not be invertible in other columns, so the pivot row stays too.
        rows.push(pivot);
        let mut wrapped = vec![0; moduli.len()];
        if moduli.iter().any(|&other| other != order) {
            add_multiple(&mut wrapped, &values, order, moduli);
        }
        for row in rows.iter_mut().filter(|row| row[column] != 0) {
            let factor = order - row[column] / stride;
            add_multiple(row, &values, factor, moduli);
            meter.tick(moduli.len() / 8)?;
        }
        rows.push(wrapped);
        // The two rows that were added have often come to zero.
        for _ in 0..2 {
            let mut last_two = rows.len().saturating_sub(2)..rows.len();
            if let Some(zero) = last_two.find(|&row| rows[row].iter().all(|&value| value == 0)) {
                rows.remove(zero);
            }
        }
        self.generators.push(Generator { values, column, stride, order });
        Ok(())
    }

    /// Reduces each generator by the later ones, so that a pivot of stride 1 is alone in its column.
    pub fn clear_above_pivots(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        for index in 1..self.generators.len() {
            let (earlier, later) = self.generators.split_at_mut(index);
            for generator in earlier {
                later[0].reduce(&mut generator.values, &self.moduli);
                meter.tick(self.moduli.len() / 8)?;
            }
        }
        Ok(())
    }

    pub fn rows(&self) -> Vec<Vec<u64>> {
        self.generators.iter().map(|generator| generator.values.clone()).collect()
    }

    /// The number of elements, roughly.
    pub fn size(&self) -> f64 {
        self.generators.iter().map(|generator| generator.order as f64).product()
    }

    /// Every element, zero first.
    pub fn elements(&self) -> Vec<Vec<u64>> {
        let mut elements = vec![vec![0; self.moduli.len()]];
        for generator in &self.generators {
            for index in 0..elements.len() * (generator.order as usize - 1) {
                let mut next = elements[index].clone();
                add(&mut next, &generator.values, &self.moduli);
                elements.push(next);
            }
        }
        elements
    }
}

impl Generator {
    /// Adds the multiple that brings `row` below the stride at the pivot.
    pub fn reduce(&self, row: &mut [u64], moduli: &[u64]) {
        let excess = row[self.column] / self.stride;
        add_multiple(row, &self.values, (self.order - excess) % self.order, moduli);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::budget::{Budget, Limits};

    #[test]
    fn the_echelon_form_lists_the_closure_of_its_rows_exactly_once() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(2);
        let budget = Budget::new(&Limits::default());
        for _ in 0..500 {
            let moduli: Vec<u64> = (0..4).map(|_| [2, 3, 4, 6, 8, 9, 12, 30][random.random_range(0..8)]).collect();
            let mut row = || moduli.iter().map(|&modulus| random.random_range(0..modulus)).collect::<Vec<_>>();
            let rows = vec![row(), row()];
            let (mut closure, mut pending) = (BTreeSet::new(), vec![vec![0; 4]]);
            while let Some(element) = pending.pop() {
                if closure.insert(element.clone()) {
                    let plus = |row: &Vec<u64>| (0..4).map(|at| (element[at] + row[at]) % moduli[at]).collect();
                    pending.extend(rows.iter().map(plus));
                }
            }
            let mut group = Subgroup::new(moduli, rows, [2, 0, 3, 1], &mut budget.meter()).unwrap();
            group.clear_above_pivots(&mut budget.meter()).unwrap();
            let mut elements = group.elements();
            elements.sort();
            assert_eq!(elements, Vec::from_iter(closure));
        }
    }
}
