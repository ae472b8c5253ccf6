//! Methods take turns on growing budgets of work, and share the best solution and the lower bound.
//!
//! No estimate can tell which method suits a start, so none is ever ruled out: estimates only set
//! the shares. All work is counted, never timed, so the turns are the same on any machine and any
//! number of threads, and so is the answer.

use super::minimise::Incumbent;
use crate::budget::Stop;

/// The nanoseconds of the first round.
const FIRST_ROUND: f64 = 2e4;
/// The share of a method that is not expected to win.
const OUTSIDER: f64 = 1.0 / 32.0;
/// A favourite that needs more than so many times a round's work is still far from its end.
const FAR: f64 = 256.0;
/// While a method is promising, the rounds go on to so many times their limit.
const OVERTIME: f64 = 4.0;

pub(crate) trait Method {
    /// About how many nanoseconds it still needs to settle the incumbent; infinite if it can't tell.
    fn work_left(&mut self, incumbent: &Incumbent) -> f64;

    /// Whether it deserves a full share though it can't tell how much it needs.
    fn is_promising(&self, _incumbent: &Incumbent) -> bool {
        false
    }

    /// Goes on until about `work` nanoseconds are spent in all its turns together. A step that
    /// doesn't fit is left for a later turn. After [`Stop::Memory`] it gets no further turn.
    fn take_turn(&mut self, work: f64, incumbent: &Incumbent) -> Result<(), Stop>;
}

/// Runs until the incumbent is settled, or with [`Stop::Work`] until a round would pass `most_work`.
pub(super) fn take_turns(
    mut methods: Vec<Box<dyn Method + '_>>,
    most_work: f64,
    incumbent: &Incumbent,
) -> Result<(), Stop> {
    let mut round = FIRST_ROUND;
    while !incumbent.is_settled() {
        if methods.is_empty() {
            return Err(Stop::Memory);
        }
        let has_promising = methods.iter().any(|method| method.is_promising(incumbent));
        if round > if has_promising { OVERTIME * most_work } else { most_work } {
            return Err(Stop::Work);
        }
        let mut turns: Vec<_> = shares(&mut methods, round, incumbent).into_iter().zip(methods.drain(..)).collect();
        // The favourite goes first, since it may spare the others their turns.
        turns.sort_by(|a, b| a.0.work_left.total_cmp(&b.0.work_left));
        for (share, mut method) in turns {
            incumbent.begin_round();
            match method.take_turn(share.work, incumbent) {
                Ok(()) if incumbent.is_settled() => return Ok(()),
                Ok(()) => methods.push(method),
                Err(Stop::Memory) => {}
                Err(stop) => return Err(stop),
            }
        }
        incumbent.budget.check()?;
        round *= 2.0;
    }
    Ok(())
}

struct Share {
    work_left: f64,
    work: f64,
}

fn shares(methods: &mut [Box<dyn Method + '_>], round: f64, incumbent: &Incumbent) -> Vec<Share> {
    let estimates: Vec<f64> = methods.iter_mut().map(|method| method.work_left(incumbent)).collect();
    let least = estimates.iter().copied().fold(f64::INFINITY, f64::min);
    let has_promising = methods.iter().any(|method| method.is_promising(incumbent));
    let share = |(method, &work_left): (&Box<dyn Method + '_>, &f64)| {
        let work = if method.is_promising(incumbent) {
            round
        } else if work_left.is_infinite() {
            // It may try until that would add noticeably to what the favourite takes.
            round.min(OUTSIDER * (round + least))
        } else if work_left > least || (has_promising && least > FAR * round) {
            OUTSIDER * round
        } else {
            round
        };
        Share { work_left, work }
    };
    methods.iter().zip(&estimates).map(share).collect()
}
