//! Methods take turns on growing budgets of work, and share the best solution and the lower bound.
//!
//! No estimate can tell which method suits a start, so none is ever ruled out: estimates only set
//! the shares. All work is counted, never timed, so the turns are the same on any machine and any
//! number of threads, and so is the answer.

mod account;
mod incumbent;

use std::sync::OnceLock;

use crate::budget::Stop;
pub(super) use account::Account;
pub(super) use incumbent::{Found, Incumbent};

/// The nanoseconds of the first round.
const FIRST_ROUND: f64 = 2e4;
/// The share of a method that is not expected to win.
const OUTSIDER: f64 = 1.0 / 32.0;
/// The share of such a method once the favourite is well on its way. It runs on one thread, while
/// the favourite has them all.
const LONG_SHOT: f64 = 1.0 / 128.0;
/// The least share of a method that is sure of its work. The favourite's estimate may be far too low.
const SURE: f64 = 1.0 / 4.0;
/// A favourite that needs more than so many times a round's work is still far from its end.
const FAR: f64 = 256.0;
/// The share of such a favourite while another method is promising.
const RUNNER_UP: f64 = 1.0 / 4.0;
/// While a method is promising, the rounds go on to so many times their limit.
const OVERTIME: f64 = 4.0;

pub(crate) trait Method {
    /// About how many nanoseconds it still needs to settle the incumbent; infinite if it can't tell.
    fn work_left(&mut self, incumbent: &Incumbent) -> f64;

    /// Whether it deserves a full share while it holds the lower bound, though it can't tell how much it needs.
    fn is_promising(&self, _incumbent: &Incumbent) -> bool {
        false
    }

    /// Whether its estimate can be relied on, and it spends nothing on a step that doesn't fit.
    fn is_sure(&self) -> bool {
        false
    }

    /// Goes on until about `work` nanoseconds are spent in all its turns together. A step that
    /// doesn't fit is left for a later turn. After [`Stop::Memory`] it gets no further turn.
    fn take_turn(&mut self, work: f64, incumbent: &Incumbent) -> Result<(), Stop>;
}

/// What `cell` holds, made now if need be. One start's being stopped is not held against the next.
pub(super) fn keep<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, Stop>) -> Result<&T, Stop> {
    match cell.get() {
        Some(kept) => Ok(kept),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

/// A method, and how it stands.
struct Entrant<'a> {
    method: Box<dyn Method + 'a>,
    work_left: f64,
    /// What it last raised the lower bound to.
    raised_to: Option<u64>,
}

impl Entrant<'_> {
    fn holds_bound(&self, incumbent: &Incumbent) -> bool {
        self.raised_to == Some(incumbent.lower_bound())
    }

    fn is_promising(&self, incumbent: &Incumbent) -> bool {
        self.holds_bound(incumbent) && self.method.is_promising(incumbent)
    }
}

/// Runs until the incumbent is settled, or with [`Stop::Work`] until a round would pass `most_work`.
pub(super) fn take_turns(
    methods: Vec<Box<dyn Method + '_>>,
    most_work: f64,
    incumbent: &Incumbent,
) -> Result<(), Stop> {
    let mut entrants: Vec<_> =
        methods.into_iter().map(|method| Entrant { method, work_left: f64::INFINITY, raised_to: None }).collect();
    let mut round = FIRST_ROUND;
    while !incumbent.is_settled() {
        if entrants.is_empty() {
            return Err(Stop::Memory);
        }
        let has_promising = entrants.iter().any(|entrant| entrant.is_promising(incumbent));
        if round > if has_promising { OVERTIME * most_work } else { most_work } {
            return Err(Stop::Work);
        }
        for entrant in &mut entrants {
            entrant.work_left = entrant.method.work_left(incumbent);
        }
        // The favourite goes first, since it may spare the others their turns.
        entrants.sort_by(|a, b| a.work_left.total_cmp(&b.work_left));
        let mut index = 0;
        while index < entrants.len() && !incumbent.is_settled() {
            let work = round * share(&entrants, index, round, incumbent);
            let bound = incumbent.lower_bound();
            incumbent.begin_round();
            match entrants[index].method.take_turn(work, incumbent) {
                Ok(()) => {
                    if incumbent.lower_bound() > bound {
                        entrants[index].raised_to = Some(incumbent.lower_bound());
                    }
                    index += 1;
                }
                Err(Stop::Memory) => drop(entrants.remove(index)),
                Err(stop) => return Err(stop),
            }
        }
        if !incumbent.is_settled() {
            incumbent.budget.check()?;
        }
        round *= 2.0;
    }
    Ok(())
}

/// An entrant's share of a round. The first one is the favourite: it has the least work left.
fn share(entrants: &[Entrant], index: usize, round: f64, incumbent: &Incumbent) -> f64 {
    let entrant = &entrants[index];
    let favourite = &entrants[0];
    if entrant.is_promising(incumbent) {
        return 1.0;
    }
    let least = if entrant.method.is_sure() { SURE } else { OUTSIDER };
    if entrant.work_left.is_infinite() {
        // A favourite whose bound has come a good part of the way often ends long before its estimate.
        let is_under_way = favourite.holds_bound(incumbent) && incumbent.lower_bound() > incumbent.ceiling(0) / 3;
        if is_under_way && favourite.work_left.is_finite() {
            return if entrant.method.is_sure() { SURE } else { LONG_SHOT };
        }
        // Otherwise the entrant may try until that would add noticeably to what the favourite takes.
        return (OUTSIDER * (round + favourite.work_left) / round).clamp(least, 1.0);
    }
    let has_promising = entrants.iter().any(|other| other.is_promising(incumbent));
    match index {
        0 if has_promising && favourite.work_left > FAR * round => RUNNER_UP,
        0 => 1.0,
        _ => least,
    }
}
