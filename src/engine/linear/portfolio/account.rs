//! The work that a method has done in all its turns.

#[derive(Default)]
pub(crate) struct Account {
    spent: f64,
}

impl Account {
    /// What is left of the `granted` work.
    pub fn left(&self, granted: f64) -> f64 {
        granted - self.spent
    }

    pub fn charge(&mut self, work: f64) {
        self.spent += work;
    }

    /// Charges for a step, unless it has to wait until more is granted.
    pub fn try_charge(&mut self, step: f64, granted: f64) -> bool {
        let fits = step.is_finite() && step <= self.left(granted);
        if fits {
            self.charge(step);
        }
        fits
    }
}
