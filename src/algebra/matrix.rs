//! A dense matrix, row by row.

use super::row::Cell;
use crate::budget::{Budget, Reservation, Stop};

pub(super) struct Matrix<C> {
    /// Cells in each row.
    pub width: usize,
    pub cells: Vec<C>,
    _memory: Reservation,
}

impl<C: Cell> Matrix<C> {
    pub fn zeros(rows: usize, columns: usize, budget: &Budget) -> Result<Self, Stop> {
        let width = C::cells_for(columns.max(1));
        let memory = budget.reserve(rows.saturating_mul(width * size_of::<C>()))?;
        Ok(Matrix { width, cells: vec![C::default(); rows * width], _memory: memory })
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[C] {
        &self.cells[row * self.width..][..self.width]
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [C] {
        &mut self.cells[row * self.width..][..self.width]
    }

    /// Swaps `low` with a row at or after it.
    pub fn swap_rows(&mut self, low: usize, high: usize) {
        if low < high {
            let (before, after) = self.cells.split_at_mut(high * self.width);
            before[low * self.width..][..self.width].swap_with_slice(&mut after[..self.width]);
        }
    }
}
