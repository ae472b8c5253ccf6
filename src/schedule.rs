//! The scheduler, which gives turns to engines and to methods alike.
//!
//! No estimate can tell which way suits a start. So all that might win take turns, in rounds of growing
//! length, as in an algorithm portfolio (Gomes and Selman, "Algorithm portfolios", Artificial
//! Intelligence 126, 43–62, 2001). Turns are measured in work and never in seconds, so they end at the same
//! point on every machine.

use crate::budget::{Limit, UNLIMITED};

/// One question, and the rules by which several entrants share the work on it.
pub(crate) trait Contest {
    type Entrant;
    /// What may call the contest off.
    type Error;

    /// The work of the first round.
    const FIRST_ROUND: u64;
    /// Each round is so many times as long as the last.
    const GROWTH: u64;

    fn is_settled(&self) -> bool;

    /// May put the entrants in another order.
    fn begin_round(&mut self, _entrants: &mut [Self::Entrant], _round: u64) -> Result<(), Self::Error> {
        Ok(())
    }

    /// The work that one entrant gets in a round of this length. It may be [`UNLIMITED`].
    fn grant(&self, entrants: &[Self::Entrant], index: usize, round: u64) -> u64;

    /// Returns the limit that cut the turn short, if any did.
    fn take_turn(&mut self, entrant: &mut Self::Entrant, work: u64) -> Result<Option<Limit>, Self::Error>;
}

/// Gives turns until the contest is settled, or else returns the limit that stopped it. The end of a
/// turn is no [`Limit`], so it only ever leads to another turn.
pub(crate) fn take_turns<C: Contest>(
    contest: &mut C,
    mut entrants: Vec<C::Entrant>,
) -> Result<Option<Limit>, C::Error> {
    let mut round = C::FIRST_ROUND;
    while !contest.is_settled() {
        if entrants.is_empty() {
            return Ok(Some(Limit::Memory));
        }
        contest.begin_round(&mut entrants, round)?;
        let mut index = 0;
        while index < entrants.len() {
            let work = contest.grant(&entrants, index, round);
            match contest.take_turn(&mut entrants[index], work)? {
                _ if contest.is_settled() => return Ok(None),
                None if work < UNLIMITED => index += 1,
                // One that lacks memory leaves the field to the others. So does one that gives up with
                // work to spare: its table has as many entries as it can number.
                None | Some(Limit::Memory) => drop(entrants.remove(index)),
                Some(limit @ (Limit::Time | Limit::Interrupted)) => return Ok(Some(limit)),
            }
        }
        round = round.saturating_mul(C::GROWTH);
    }
    Ok(None)
}
