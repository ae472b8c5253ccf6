//! The work that a method has been granted, and what it has done in all its turns.

use crate::budget::UNLIMITED;

/// A method charges for each step what it foresees, whatever the threads do and whatever an earlier start
/// has left it. So its turns always end at the same point, and the answer is always the same.
#[derive(Default)]
pub(crate) struct Account {
    pub granted: u64,
    spent: u64,
}

impl Account {
    pub fn granting(granted: u64) -> Self {
        Account { granted, spent: 0 }
    }

    pub fn left(&self) -> u64 {
        self.granted.saturating_sub(self.spent)
    }

    pub fn charge(&mut self, work: u64) {
        self.spent = self.spent.saturating_add(work);
    }

    /// Charges for a step, unless it has to wait until more is granted.
    pub fn try_charge(&mut self, step: u64) -> bool {
        let fits = step < UNLIMITED && step <= self.left();
        if fits {
            self.charge(step);
        }
        fits
    }
}
