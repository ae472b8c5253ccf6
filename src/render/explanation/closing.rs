//! The last paragraph of an explanation: what was left to search, and why the answer is cheapest.

use super::Teller;
use super::phrases::some_of;
use crate::explain::{Comparison, Counting, Remainder, Setting};
use crate::model::Outcome;
use crate::render::words::counted;

impl Teller<'_> {
    fn cost(&self) -> u64 {
        self.answer.solution().map_or(0, |solution| solution.cost())
    }

    pub(super) fn all_forced(&self) -> String {
        let settled = self.explanation.forced.iter().filter(|deduction| deduction.count.is_settled).count();
        match (self.cost(), self.explanation.setting) {
            (0, _) => "The start meets the target already, and nothing costs less than no press.".into(),
            (cost, Setting::Counts) if settled == self.puzzle.rules().len() => format!(
                "That settles every count, and leaves nothing to search. Every solution needs these presses, so none \
                 costs less than their {cost}."
            ),
            (cost, Setting::Counts | Setting::NetCounts | Setting::States(_) | Setting::TooLarge) => format!(
                "The counts that are forced cost {cost} on their own, and this solution costs no more. So it is cheapest."
            ),
        }
    }

    pub(super) fn compared(&self, Comparison { ways, costs }: &Comparison) -> String {
        let opening = format!("There are {}, and each was followed through.", self.ways(*ways));
        match &costs[..] {
            [only] => format!("{opening} Only this one meets the target, so its cost of {only} is the least."),
            _ => format!(
                "{opening} Of those, {} meet the target, at costs of {}. So the least cost is {}.",
                costs.len(),
                some_of(costs.iter().map(u64::to_string)),
                self.cost()
            ),
        }
    }

    pub(super) fn searched(&self, remainder: &Remainder) -> String {
        let (bound, argument) = self.bound_by_hand(remainder);
        let field = match (remainder.ways, self.explanation.setting) {
            (Some(ways), _) => format!("the {}", self.ways(ways)),
            (None, Setting::Counts) => "the choices".into(),
            (None, Setting::NetCounts | Setting::States(_)) => "the sequences that the rules allow".into(),
            (None, Setting::TooLarge) => "the ways of pressing".into(),
        };
        match self.answer.outcome() {
            Outcome::Stopped(unproved) => format!(
                "{argument}The search through {field} was stopped: {}. Its own lower bound on the cost was {} by then.",
                unproved.reason(),
                unproved.lower_bound()
            ),
            Outcome::Solved(_) if bound == self.cost() => {
                format!("{argument}A search through {field} found this solution. It costs {bound}, so it is cheapest.")
            }
            Outcome::Solved(_) | Outcome::Unsolvable(_) => format!(
                "{argument}A search through {field}, which passed over only what it could prove no cheaper, shows that \
                 nothing reaches the target for less than {}.",
                self.cost()
            ),
        }
    }

    fn ways(&self, ways: u64) -> String {
        let subject = match (&self.explanation.ending, self.explanation.chosen.is_empty()) {
            (Some(_), true) => "the face",
            (Some(_), false) => "the face and the counts that are tried",
            (None, _) => "the counts that are tried",
        };
        format!("{} to choose {subject}", counted(ways, "way"))
    }

    /// The better of the bounds that need no search, and a sentence on it with a space after.
    fn bound_by_hand(&self, &Remainder { bound, .. }: &Remainder) -> (u64, String) {
        match self.explanation.counting {
            Some(Counting { off_target, max_per_move, moves, cost }) if cost > bound => {
                let argument = format!(
                    "The start has {} off target, and no move changes more than {max_per_move} of them. So it takes {} or \
                     more, which cost {cost} or more. ",
                    counted(off_target, "clock"),
                    counted(moves, "move")
                );
                (cost, argument)
            }
            _ if bound > 0 => (bound, format!("The counts that are forced cost {bound} on their own. ")),
            _ => (0, String::new()),
        }
    }
}
