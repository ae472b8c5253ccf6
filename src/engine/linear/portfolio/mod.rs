//! What a method is, and how the methods share their turns, the best solution and the lower bound.
//!
//! None is ever ruled out: estimates only set the shares.

mod account;
mod incumbent;

use std::sync::OnceLock;

use crate::budget::{Limit, Stop};
use crate::schedule::{self, Contest};
use crate::tuning::{
    EXACT_ESTIMATE_SHARE, HEAD_START_EXTENSION, LATE_MINOR_SHARE, METHOD_FIRST_ROUND, METHOD_GROWTH, MINOR_SHARE,
    SLOW_FAVOURITE_ROUNDS, SLOW_FAVOURITE_SHARE,
};
pub(super) use account::Account;
pub(super) use incumbent::{Found, Incumbent};

pub(crate) trait Method {
    /// The name under which it is measured and switched off.
    fn name(&self) -> &'static str;

    /// About how much work it still needs to settle the incumbent, which may be beyond any integer;
    /// infinite if it can't tell.
    fn work_left(&mut self, _incumbent: &Incumbent) -> f64 {
        f64::INFINITY
    }

    /// Whether it deserves a full share while it holds the lower bound, though it can't tell how much it needs.
    fn is_promising(&self, _incumbent: &Incumbent) -> bool {
        false
    }

    /// Whether its estimate can be relied on, and it spends nothing on a step that doesn't fit.
    fn has_exact_estimate(&self) -> bool {
        false
    }

    /// Goes on while its account has work left. A step that doesn't fit is left for a later turn. After
    /// [`Stop::Memory`] it gets no further turn.
    fn take_turn(&mut self, account: &mut Account, incumbent: &Incumbent) -> Result<(), Stop>;
}

/// What `cell` holds, made now if need be. A stop is not kept, so the next start tries again.
pub(super) fn keep<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, Stop>) -> Result<&T, Stop> {
    match cell.get() {
        Some(kept) => Ok(kept),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

/// Runs until the incumbent is settled, or with [`Stop::Work`] until a round would pass `max_round`.
pub(super) fn take_turns(
    methods: Vec<Box<dyn Method + '_>>,
    max_round: f64,
    incumbent: &Incumbent,
) -> Result<(), Stop> {
    let allowed = methods.into_iter().filter(|method| incumbent.budget.allows(method.name()));
    let entrant = |method| Entrant { method, account: Account::default(), work_left: f64::INFINITY, raised_to: None };
    match schedule::take_turns(&mut Portfolio { incumbent, max_round }, allowed.map(entrant).collect())? {
        Some(limit) => Err(limit.stop()),
        None => Ok(()),
    }
}

/// A method, and how it stands.
struct Entrant<'a> {
    method: Box<dyn Method + 'a>,
    account: Account,
    work_left: f64,
    /// What it last raised the lower bound to.
    raised_to: Option<u64>,
}

struct Portfolio<'a> {
    incumbent: &'a Incumbent<'a>,
    max_round: f64,
}

impl<'a> Contest for Portfolio<'a> {
    type Entrant = Entrant<'a>;
    type Error = Stop;

    const FIRST_ROUND: u64 = METHOD_FIRST_ROUND;
    const GROWTH: u64 = METHOD_GROWTH;

    fn is_settled(&self) -> bool {
        self.incumbent.is_settled()
    }

    fn begin_round(&mut self, entrants: &mut [Entrant], round: u64) -> Result<(), Stop> {
        if round > METHOD_FIRST_ROUND {
            self.incumbent.budget.check()?;
        }
        let extension = if self.has_promising(entrants) { HEAD_START_EXTENSION } else { 1.0 };
        if round as f64 > extension * self.max_round {
            return Err(Stop::Work);
        }
        for entrant in entrants.iter_mut() {
            entrant.work_left = entrant.method.work_left(self.incumbent);
        }
        // The favourite goes first, since it may spare the others their turns.
        entrants.sort_by(|a, b| a.work_left.total_cmp(&b.work_left));
        Ok(())
    }

    fn grant(&self, entrants: &[Entrant], index: usize, round: u64) -> u64 {
        (round as f64 * self.share(entrants, index, round as f64)) as u64
    }

    fn take_turn(&mut self, entrant: &mut Entrant, work: u64) -> Result<Option<Limit>, Stop> {
        let incumbent = self.incumbent;
        let bound = incumbent.lower_bound();
        incumbent.begin_round();
        entrant.account.granted = work;
        let name = entrant.method.name();
        let ended = incumbent.budget.measure(name, || entrant.method.take_turn(&mut entrant.account, incumbent));
        if incumbent.lower_bound() > bound {
            entrant.raised_to = Some(incumbent.lower_bound());
        }
        match ended {
            Ok(()) => Ok(None),
            // The whole engine's turn is over.
            Err(Stop::Work) => Err(Stop::Work),
            Err(stop @ (Stop::Time | Stop::Memory | Stop::Interrupted)) => Ok(stop.limit()),
        }
    }
}

impl Portfolio<'_> {
    fn holds_bound(&self, entrant: &Entrant) -> bool {
        entrant.raised_to == Some(self.incumbent.lower_bound())
    }

    fn is_promising(&self, entrant: &Entrant) -> bool {
        self.holds_bound(entrant) && entrant.method.is_promising(self.incumbent)
    }

    fn has_promising(&self, entrants: &[Entrant]) -> bool {
        entrants.iter().any(|entrant| self.is_promising(entrant))
    }

    /// An entrant's share of a round. The first one is the favourite: it has the least work left.
    fn share(&self, entrants: &[Entrant], index: usize, round: f64) -> f64 {
        let entrant = &entrants[index];
        let favourite = &entrants[0];
        if self.is_promising(entrant) {
            return 1.0;
        }
        let is_exact = entrant.method.has_exact_estimate();
        let least = if is_exact { EXACT_ESTIMATE_SHARE } else { MINOR_SHARE };
        if entrant.work_left.is_infinite() {
            // A favourite whose bound has come a good part of the way often ends long before its estimate.
            let has_come_far = self.incumbent.lower_bound() > self.incumbent.ceiling(0) / 3;
            if self.holds_bound(favourite) && has_come_far && favourite.work_left.is_finite() {
                return if is_exact { EXACT_ESTIMATE_SHARE } else { LATE_MINOR_SHARE };
            }
            // Otherwise the entrant may try until that would add noticeably to what the favourite takes.
            return (MINOR_SHARE * (round + favourite.work_left) / round).clamp(least, 1.0);
        }
        let is_slow = favourite.work_left > SLOW_FAVOURITE_ROUNDS * round;
        match index {
            0 if is_slow && self.has_promising(entrants) => SLOW_FAVOURITE_SHARE,
            0 => 1.0,
            _ => least,
        }
    }
}
