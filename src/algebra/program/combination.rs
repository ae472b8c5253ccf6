//! Sparse Gaussian elimination modulo a small number, which shows every row that it comes across.

use num_integer::Integer;

/// A sum of multiples of some rows, as a congruence.
#[derive(Clone, Default)]
pub(super) struct Combination {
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

/// Eliminates the columns in order, downwards and then upwards, until about `most_work` is spent.
/// Returns the work.
pub(super) fn eliminate(
    rows: Vec<Combination>,
    column_count: usize,
    modulus: u32,
    most_work: u64,
    mut visit: impl FnMut(&Combination),
) -> u64 {
    let mut work = 0;
    let mut led_by = vec![Vec::new(); column_count];
    let mut file = |row: Combination, led_by: &mut Vec<Vec<Combination>>| {
        visit(&row);
        if let Some(&(column, _)) = row.terms.first() {
            led_by[column].push(row);
        }
    };
    rows.into_iter().for_each(|row| file(row, &mut led_by));
    let mut pivots: Vec<Option<Combination>> = vec![None; column_count];
    for column in 0..column_count {
        let mut rows = std::mem::take(&mut led_by[column]);
        rows.sort_by_key(|row| std::cmp::Reverse((row.terms[0].1.gcd(&modulus), row.size())));
        let Some(mut pivot) = rows.pop().filter(|_| work < most_work) else { continue };
        for mut row in rows {
            // Euclid's algorithm, since the pivot may have no inverse.
            while let Some(lead) = row.leads_in(column) {
                if lead < pivot.terms[0].1 {
                    std::mem::swap(&mut row, &mut pivot);
                }
                work += 8 + (row.size() + pivot.size()) as u64 / 2;
                row = row.plus(&pivot, modulus - row.terms[0].1 / pivot.terms[0].1, modulus);
            }
            file(row, &mut led_by);
        }
        // If so, some multiple of it is rid of this column without being nothing.
        let common = pivot.terms[0].1.gcd(&modulus);
        if common > 1 {
            file(Combination::default().plus(&pivot, modulus / common, modulus), &mut led_by);
        }
        pivots[column] = Some(pivot);
    }

    for column in (0..column_count).rev() {
        let Some(mut row) = pivots[column].take().filter(|_| work < most_work) else { continue };
        let mut place = 1;
        while let Some(&(later, value)) = row.terms.get(place) {
            match pivots[later].as_ref().and_then(|pivot| Some((pivot, cancelling(value, pivot.terms[0].1, modulus)?)))
            {
                Some((pivot, times)) => {
                    work += 8 + (row.size() + pivot.size()) as u64 / 2;
                    row = row.plus(pivot, times, modulus);
                }
                None => place += 1,
            }
        }
        visit(&row);
        pivots[column] = Some(row);
    }
    work
}

/// The multiple of `lead` that brings `value` to 0, if there is one.
fn cancelling(value: u32, lead: u32, modulus: u32) -> Option<u32> {
    let bezout = i64::from(lead).extended_gcd(&modulus.into());
    let (times, rest) = i64::from(value).div_rem(&bezout.gcd);
    (rest == 0).then(|| (-times * bezout.x).rem_euclid(modulus.into()) as u32)
}
