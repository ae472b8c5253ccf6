//! Methods take turns on growing budgets of work, and share the best solution and the lower bound.

use super::minimise::Incumbent;
use crate::budget::Stop;

pub(crate) trait Method {
    /// About how many nanoseconds it still needs to settle the incumbent; infinite if it can't tell.
    fn work_left(&mut self, incumbent: &Incumbent) -> f64;

    /// Goes on until about `work` nanoseconds are spent in all its turns together. A step that
    /// doesn't fit is left for a later turn.
    fn take_turn(&mut self, work: f64, incumbent: &Incumbent) -> Result<(), Stop>;
}

pub(super) fn take_turns(mut methods: Vec<Box<dyn Method + '_>>, incumbent: &Incumbent) -> Result<(), Stop> {
    let mut work = 1e4;
    while !methods.is_empty() {
        let estimates: Vec<f64> = methods.iter_mut().map(|method| method.work_left(incumbent)).collect();
        let least = estimates.iter().copied().fold(f64::INFINITY, f64::min);
        for index in (0..methods.len()).rev() {
            if incumbent.is_settled() {
                return Ok(());
            }
            incumbent.begin_round();
            let share = if estimates[index] == least { work } else { work / 32.0 };
            match methods[index].take_turn(share, incumbent) {
                Err(Stop::Memory) => drop(methods.remove(index)),
                ended => ended?,
            }
        }
        incumbent.budget.check()?;
        work *= 2.0;
    }
    Err(Stop::Memory)
}
