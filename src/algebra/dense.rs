//! Dense elimination modulo a prime power.
//!
//! Pivots are taken by least valuation: first all units, then all entries that the prime divides
//! once, and so on. So a pivot divides every entry that is left. It clears its column exactly, and
//! its equation can be met, whatever the later unknowns are, precisely when it divides the
//! right-hand side. A pivot of 2 modulo 4 stalls nothing.

use super::matrix::Matrix;
use super::ring::Ring;
use super::row::Cell;
use crate::budget::{Budget, Stop};
use crate::platform::threads;

/// A factored matrix, whatever its rows are packed in.
pub(super) trait Elimination: Send + Sync {
    /// A solution, or else a row whose condition `right` breaks.
    fn solve(&self, right: &[u32]) -> Result<Vec<u32>, usize>;
    /// What the unit pivots make of `right`, and the right-hand sides that this leaves for the other
    /// pivots. Both are linear in `right`.
    fn solve_units(&self, right: &[u32]) -> (Vec<u32>, Vec<u32>);
    /// Each pivot that is no unit: its power of the prime, and unknowns that add just that to its row.
    fn non_units(&self) -> Vec<(u32, Vec<u32>)>;
    /// The rows that put a condition on the right-hand side.
    fn conditions(&self) -> Vec<usize>;
    /// Weights of the rows that sum to zero, and that `right` must sum to zero under too.
    fn condition_weights(&self, row: usize) -> Vec<u32>;
    /// Solutions of the homogeneous system that generate all of them.
    fn kernel(&self) -> Box<dyn Iterator<Item = Vec<u32>> + '_>;
    /// For each pivot, how many values its row can take.
    fn image_orders(&self) -> Vec<u32>;
}

struct Pivot {
    column: usize,
    /// The entry is this power of the prime times a unit.
    power: u32,
    unit_inverse: u32,
}

pub(super) struct Dense<C> {
    ring: Ring,
    columns: usize,
    /// Pivot `t` is in row `t`.
    upper: Matrix<C>,
    /// Row `t` has the multiples of pivot row `t` that were added, by original row.
    lower: Matrix<C>,
    /// The original index of each row of `upper`.
    origins: Vec<usize>,
    pivots: Vec<Pivot>,
}

impl<C: Cell> Dense<C> {
    pub fn new(ring: Ring, matrix: Matrix<C>, columns: usize, budget: &Budget) -> Result<Self, Stop> {
        let rows = matrix.cells.len() / matrix.width;
        let lower = Matrix::zeros(rows.min(columns), rows, budget)?;
        let origins = (0..rows).collect();
        let mut dense = Dense { ring, columns, upper: matrix, lower, origins, pivots: Vec::new() };
        let mut meter = budget.meter();
        let mut power = 1;
        while power < ring.modulus {
            // One sweep is enough: a column that is passed over only gains multiples of its own
            // entries, so it can't come to hold this valuation later.
            for column in 0..columns {
                let done = dense.pivots.len();
                let is_pivot = |entry: u32| entry != 0 && ring.is_unit(entry / power);
                let found = (done..rows).find(|&row| is_pivot(C::get(dense.upper.row(row), column)));
                meter.tick((rows - done) * (1 + dense.upper.width / 256))?;
                if let Some(row) = found {
                    dense.upper.swap_rows(done, row);
                    dense.origins.swap(done, row);
                    dense.clear_column(column, power, budget);
                }
            }
            power *= ring.prime;
        }
        Ok(dense)
    }

    fn clear_column(&mut self, column: usize, power: u32, budget: &Budget) {
        const FEW_MULTIPLES: u32 = 32;
        const BYTES_WORTH_THREADS: usize = 1 << 20;
        const ROWS_PER_TASK: usize = 64;
        let (ring, index, width) = (self.ring, self.pivots.len(), self.upper.width);
        let (pivot_row, below) = self.upper.cells[index * width..].split_at_mut(width);
        let unit_inverse = ring.inverse(C::get(pivot_row, column) / power);
        self.pivots.push(Pivot { column, power, unit_inverse });

        let multipliers = self.lower.row_mut(index);
        let origins = &self.origins[index + 1..];
        for (row, &origin) in below.chunks_exact(width).zip(origins) {
            let entry = C::get(row, column);
            let quotient = if power == 1 { entry } else { entry / power };
            C::set(multipliers, origin, ring.mul(quotient, ring.modulus - unit_inverse));
        }

        let leading_zeros = pivot_row.iter().take_while(|&&cell| cell == C::default()).count();
        let from = leading_zeros - leading_zeros % C::PER_VECTOR;
        let source = &pivot_row[from..];
        // Where there are few multiples of the pivot row, making each once leaves only additions.
        let mut multiples = Vec::new();
        if (3..=FEW_MULTIPLES).contains(&ring.modulus) && origins.len() > 2 * ring.modulus as usize {
            multiples = vec![C::default(); ring.modulus as usize * source.len()];
            for (factor, multiple) in (0..).zip(multiples.chunks_exact_mut(source.len())) {
                C::add_multiple(ring, multiple, source, factor);
            }
        }
        let update = |(row, &origin): (&mut [C], &usize)| match C::get(multipliers, origin) {
            0 => {}
            factor if multiples.is_empty() => C::add_multiple(ring, &mut row[from..], source, factor),
            factor => {
                let multiple = &multiples[factor as usize * source.len()..][..source.len()];
                C::add_multiple(ring, &mut row[from..], multiple, 1);
            }
        };
        let in_parallel = origins.len() * size_of_val(source) >= BYTES_WORTH_THREADS && budget.may_use_threads();
        let tasks = below.chunks_mut(ROWS_PER_TASK * width).zip(origins.chunks(ROWS_PER_TASK));
        threads::map(in_parallel, tasks, |(rows, origins)| rows.chunks_exact_mut(width).zip(origins).for_each(&update));
    }

    /// Repeats the row operations on a right-hand side.
    fn forward(&self, right: &[u32]) -> Vec<C> {
        let mut values = vec![C::default(); self.lower.width];
        right.iter().enumerate().for_each(|(row, &value)| C::set(&mut values, row, value));
        for (index, &origin) in self.origins[..self.pivots.len()].iter().enumerate() {
            let factor = C::get(&values, origin);
            C::add_multiple(self.ring, &mut values, self.lower.row(index), factor);
        }
        values
    }

    /// Fills in the unknowns of the first `count` pivots, given the others.
    fn backward(&self, mut unknowns: Vec<C>, count: usize, right: impl Fn(usize) -> u32) -> Vec<u32> {
        let ring = self.ring;
        for (index, pivot) in self.pivots[..count].iter().enumerate().rev() {
            let known = C::dot(ring, self.upper.row(index), &unknowns);
            let rest = ring.mul_add(right(self.origins[index]), known, ring.modulus - 1);
            C::set(&mut unknowns, pivot.column, ring.mul(rest / pivot.power, pivot.unit_inverse));
        }
        (0..self.columns).map(|column| C::get(&unknowns, column)).collect()
    }

    /// The same where the others are zero.
    fn substitute(&self, count: usize, right: impl Fn(usize) -> u32) -> Vec<u32> {
        self.backward(vec![C::default(); self.upper.width], count, right)
    }

    fn unit_count(&self) -> usize {
        self.pivots.partition_point(|pivot| pivot.power == 1)
    }

    /// What must divide the right-hand side of a row of `upper`.
    fn divisor(&self, row: usize) -> u32 {
        self.pivots.get(row).map_or(self.ring.modulus, |pivot| pivot.power)
    }
}

impl<C: Cell> Elimination for Dense<C> {
    fn solve(&self, right: &[u32]) -> Result<Vec<u32>, usize> {
        let values = self.forward(right);
        let breaks = |&row: &usize| !C::get(&values, self.origins[row]).is_multiple_of(self.divisor(row));
        match (0..self.origins.len()).find(breaks) {
            Some(row) => Err(row),
            None => Ok(self.substitute(self.pivots.len(), |row| C::get(&values, row))),
        }
    }

    fn solve_units(&self, right: &[u32]) -> (Vec<u32>, Vec<u32>) {
        let values = self.forward(right);
        let left = self.origins[self.unit_count()..self.pivots.len()].iter().map(|&row| C::get(&values, row));
        (self.substitute(self.unit_count(), |row| C::get(&values, row)), left.collect())
    }

    fn non_units(&self) -> Vec<(u32, Vec<u32>)> {
        let non_unit = |index: usize| {
            let power = self.pivots[index].power;
            (power, self.substitute(index + 1, |row| if row == self.origins[index] { power } else { 0 }))
        };
        (self.unit_count()..self.pivots.len()).map(non_unit).collect()
    }

    fn conditions(&self) -> Vec<usize> {
        (0..self.origins.len()).filter(|&row| self.divisor(row) > 1).collect()
    }

    fn condition_weights(&self, row: usize) -> Vec<u32> {
        let mut weights = vec![C::default(); self.lower.width];
        C::set(&mut weights, self.origins[row], self.ring.modulus / self.divisor(row));
        for index in (0..row.min(self.pivots.len())).rev() {
            let weight = C::dot(self.ring, self.lower.row(index), &weights);
            C::set(&mut weights, self.origins[index], weight);
        }
        (0..self.origins.len()).map(|row| C::get(&weights, row)).collect()
    }

    fn kernel(&self) -> Box<dyn Iterator<Item = Vec<u32>> + '_> {
        // A column without a pivot takes any value; one with a pivot, any that the pivot kills.
        let mut seeds = vec![(1, self.pivots.len()); self.columns];
        for (index, pivot) in self.pivots.iter().enumerate() {
            seeds[pivot.column] = (self.ring.modulus / pivot.power, index);
        }
        let nonzero = seeds.into_iter().enumerate().filter(|(_, seed)| seed.0 < self.ring.modulus);
        Box::new(nonzero.map(|(column, (value, earlier_pivots))| {
            let mut unknowns = vec![C::default(); self.upper.width];
            C::set(&mut unknowns, column, value);
            self.backward(unknowns, earlier_pivots, |_| 0)
        }))
    }

    fn image_orders(&self) -> Vec<u32> {
        self.pivots.iter().map(|pivot| self.ring.modulus / pivot.power).collect()
    }
}
