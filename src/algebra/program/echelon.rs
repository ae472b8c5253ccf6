//! Sparse Gaussian elimination modulo a small number, in a given order of the columns.

use num_integer::Integer;

use crate::sort;

/// A sum of multiples of some rows, as a congruence.
#[derive(Clone, Default)]
pub(crate) struct Combination {
    /// By rising column, none of them zero.
    pub terms: Vec<(usize, u32)>,
    /// The rows with their multiples, likewise.
    pub rows: Vec<(usize, u32)>,
    pub residue: u32,
}

impl Combination {
    fn size(&self) -> usize {
        self.terms.len() + self.rows.len()
    }

    fn work_with(&self, other: &Combination) -> u64 {
        8 + (self.size() + other.size()) as u64 / 2
    }

    fn plus(&self, other: &Combination, times: u32, modulus: u32) -> Combination {
        Combination {
            terms: merged(&self.terms, &other.terms, times, modulus),
            rows: merged(&self.rows, &other.rows, times, modulus),
            residue: (self.residue + times * other.residue) % modulus,
        }
    }

    fn leads_in(&self, column: usize) -> Option<u32> {
        self.terms.first().filter(|term| term.0 == column).map(|term| term.1)
    }
}

/// `own + times · other`.
fn merged(own: &[(usize, u32)], other: &[(usize, u32)], times: u32, modulus: u32) -> Vec<(usize, u32)> {
    let mut sum = Vec::with_capacity(own.len() + other.len());
    let mut own = own.iter().copied().peekable();
    for &(index, value) in other {
        while let Some(earlier) = own.next_if(|term| term.0 < index) {
            sum.push(earlier);
        }
        let value = (own.next_if(|term| term.0 == index).map_or(0, |term| term.1) + times * value) % modulus;
        if value != 0 {
            sum.push((index, value));
        }
    }
    sum.extend(own);
    sum
}

/// Rows in Howell form: whatever values the later columns take that solve the rows of those columns,
/// the earlier ones can follow.
pub(crate) struct Echelon {
    modulus: u32,
    /// The row that each column leads, if there is one.
    pivots: Vec<Option<Combination>>,
    pub work: u64,
}

impl Echelon {
    /// Products of two residues must fit in 32 bits.
    pub const LARGEST_MODULUS: u32 = 1 << 15;

    /// Eliminates the columns in order, and shows every row on the way to `visit`. It is left
    /// unfinished once the work reaches `max_work`.
    pub fn new(
        rows: Vec<Combination>,
        column_count: usize,
        modulus: u32,
        max_work: u64,
        mut visit: impl FnMut(&Combination),
    ) -> Self {
        let mut echelon = Echelon { modulus, pivots: vec![None; column_count], work: 0 };
        let mut led_by = vec![Vec::new(); column_count];
        let mut file = |row: Combination, led_by: &mut Vec<Vec<Combination>>| {
            visit(&row);
            if let Some(&(column, _)) = row.terms.first() {
                led_by[column].push(row);
            }
        };
        rows.into_iter().for_each(|row| file(row, &mut led_by));
        for column in 0..column_count {
            if echelon.work >= max_work {
                break;
            }
            let mut rows = std::mem::take(&mut led_by[column]);
            sort::by_key(&mut rows, |row| std::cmp::Reverse((row.terms[0].1.gcd(&modulus), row.size())));
            let Some(mut pivot) = rows.pop() else { continue };
            for mut row in rows {
                // Euclid's algorithm, since the pivot may have no inverse.
                while let Some(lead) = row.leads_in(column) {
                    if lead < pivot.terms[0].1 {
                        std::mem::swap(&mut row, &mut pivot);
                    }
                    echelon.work += row.work_with(&pivot);
                    row = row.plus(&pivot, modulus - row.terms[0].1 / pivot.terms[0].1, modulus);
                }
                file(row, &mut led_by);
            }
            // Without an inverse, some multiple of the pivot is rid of this column but not of all.
            let common = pivot.terms[0].1.gcd(&modulus);
            if common > 1 {
                file(Combination::default().plus(&pivot, modulus / common, modulus), &mut led_by);
            }
            echelon.pivots[column] = Some(pivot);
        }
        echelon
    }

    /// Clears the pivots' columns from the rows above them, and shows each such row to `visit`.
    pub(super) fn reduce(&mut self, max_work: u64, mut visit: impl FnMut(&Combination)) {
        for column in (0..self.pivots.len()).rev() {
            if self.work >= max_work {
                break;
            }
            let Some(mut row) = self.pivots[column].take() else { continue };
            let mut place = 1;
            while let Some(&(later, value)) = row.terms.get(place) {
                let pivot = self.pivots[later].as_ref();
                match pivot.and_then(|pivot| Some((pivot, self.cancelling(value.into(), pivot)?))) {
                    Some((pivot, times)) => {
                        self.work += row.work_with(pivot);
                        row = row.plus(pivot, times.rem_euclid(self.modulus.into()) as u32, self.modulus);
                    }
                    None => place += 1,
                }
            }
            visit(&row);
            self.pivots[column] = Some(row);
        }
    }

    /// What the rows say that a row's terms add up to, beyond its own residue, if they are found to fix that.
    pub(super) fn residue_of(&mut self, mut row: Combination, max_work: u64) -> Option<u32> {
        while let Some(&(column, value)) = row.terms.first() {
            let pivot = self.pivots[column].as_ref().filter(|_| self.work < max_work)?;
            let times = self.cancelling(value.into(), pivot)?.rem_euclid(self.modulus.into()) as u32;
            self.work += row.work_with(pivot) / 4;
            row = row.plus(pivot, times, self.modulus);
        }
        Some((self.modulus - row.residue) % self.modulus)
    }

    /// Moves the values of the pivots' columns by as little as solves the rows, if they have a solution.
    pub fn solve_near(&self, values: &mut [i64]) -> Option<()> {
        let modulus = i64::from(self.modulus);
        for pivot in self.pivots.iter().flatten().rev() {
            let products = pivot.terms.iter().map(|&(column, times)| values[column] % modulus * i64::from(times));
            values[pivot.terms[0].0] += self.cancelling(products.sum::<i64>() - i64::from(pivot.residue), pivot)?;
        }
        Some(())
    }

    /// The multiple of the pivot's leading term that brings `value` to 0 and is nearest to 0, if there is one.
    fn cancelling(&self, value: i64, pivot: &Combination) -> Option<i64> {
        let bezout = i64::from(pivot.terms[0].1).extended_gcd(&self.modulus.into());
        let order = i64::from(self.modulus) / bezout.gcd;
        let (times, rest) = value.div_rem(&bezout.gcd);
        let forwards = (-(times % order) * bezout.x).rem_euclid(order);
        (rest == 0).then_some(if 2 * forwards > order { forwards - order } else { forwards })
    }
}
