//! Narrowing the variables' bounds by what each row leaves room for.

use std::collections::VecDeque;

use num_integer::Integer;

use super::model::{Interval, Program, Row, span};

/// Two rows can narrow a wide variable in turns, one value at a time. So propagation ends after
/// this many visits to each row, on average.
const MAX_VISITS: usize = 6;

/// The rows that each variable stands in.
pub(super) struct Columns(Vec<Vec<usize>>);

impl Columns {
    pub fn new(program: &Program) -> Self {
        let mut columns = vec![Vec::new(); program.costs.len()];
        for (index, row) in program.rows.iter().enumerate() {
            for &(variable, _) in &row.terms {
                columns[variable].push(index);
            }
        }
        Columns(columns)
    }

    pub fn row_count(&self, variable: usize) -> usize {
        self.0[variable].len()
    }

    /// Narrows `bounds` without losing a point. Returns false if it finds that they hold none.
    pub fn propagate(&self, program: &Program, bounds: &mut [Interval]) -> bool {
        let mut waiting: VecDeque<usize> = (0..program.rows.len()).collect();
        let mut is_waiting = vec![true; program.rows.len()];
        for _ in 0..MAX_VISITS * program.rows.len() {
            let Some(index) = waiting.pop_front() else { break };
            is_waiting[index] = false;
            let row = &program.rows[index];
            let Some((room_above, room_below)) = room(row, bounds) else { return false };
            for &(variable, coefficient) in &row.terms {
                // Both rooms were measured from the old ends, so each side is narrowed from those.
                let (mut from_least, mut from_most) = (bounds[variable], bounds[variable]);
                let is_narrowed = from_least.keep_within(coefficient.into(), room_above)
                    | from_most.keep_within(-i128::from(coefficient), room_below);
                if !is_narrowed {
                    continue;
                }
                let (low, high) = (from_least.low.max(from_most.low), from_least.high.min(from_most.high));
                if low > high {
                    return false;
                }
                bounds[variable] = Interval { low, high };
                for &other in &self.0[variable] {
                    if !std::mem::replace(&mut is_waiting[other], true) {
                        waiting.push_back(other);
                    }
                }
            }
        }
        true
    }
}

/// How far the row's sum may rise above its least, and fall below its most. `None` if it can't be kept.
fn room(row: &Row, bounds: &[Interval]) -> Option<(i128, i128)> {
    let (least, most) = span(&row.terms, bounds);
    let (mut low, mut high) = (row.low.max(least), row.high.min(most));
    // The sum moves in multiples of the open variables' common divisor.
    let mut divisor = 0;
    for &(variable, coefficient) in &row.terms {
        if !bounds[variable].is_fixed() {
            divisor = coefficient.gcd(&divisor);
        }
        if divisor == 1 {
            break;
        }
    }
    if divisor > 1 {
        low += (least - low).rem_euclid(divisor.into());
        high -= (high - least).rem_euclid(divisor.into());
    }
    (low <= high).then_some((high - least, most - low))
}
