//! Works out a switch's steps from `seen`: the states that showed while it was pressed.

use super::field::Field;
use super::reader::conflict;
use super::scope::Scope;
use super::shape;
use crate::diagnostic::Diagnostic;
use crate::model::{Overflow, State};

/// A message shows this many clocks of a state.
const MAX_SHOWN: usize = 16;

impl Scope<'_> {
    /// Each clock that moved, with its step. The first press gives the steps, and the others must fit them.
    /// `is_guarded` tells whether an `if` or `avoid` could have refused a press.
    pub fn observed_steps(&self, list: Field<Vec<shape::State>>, is_guarded: bool) -> Option<Vec<(usize, i64)>> {
        let reader = self.reader;
        let items = reader.list(list, "a list of states, such as [\"1 3 4\", \"2 4 4\"]")?;
        let count = items.clone().count();
        if count < 2 {
            let fault = Diagnostic::error("bad-value", "`seen` needs two states or more");
            return reader.refuse(fault.advise("give the state before the first press too").at(list.span()));
        }
        reader.claim(count.saturating_mul(64 + 4 * self.clocks.count()), list.span())?;
        let states = reader.all(items.clone().map(|item| self.state(item)))?;

        let mut steps = Vec::new();
        for clock in 0..self.clocks.count() {
            let position = |press: usize| i64::from(states[press].positions()[clock]);
            let last = i64::from(self.clocks.moduli[clock]) - 1;
            let step = self.movement(clock, &states[0..2]);
            let fits = |press: usize| match self.overflows.of(clock) {
                Overflow::Wrap | Overflow::Block => self.movement(clock, &states[press - 1..=press]) == step,
                Overflow::Clamp => (position(press - 1) + step).clamp(0, last) == position(press),
            };
            if let Some(press) = (2..count).find(|&press| !fits(press)) {
                return reader.refuse(self.difference(clock, &states, press, items.clone().nth(press)?));
            }
            // A step across the whole clock does the same as any longer one, so it hides nothing.
            let may_be_cut_short = match self.overflows.of(clock) {
                Overflow::Wrap | Overflow::Block => false,
                Overflow::Clamp => step.abs() < last && [0, last].contains(&position(1)),
            };
            if may_be_cut_short {
                let name = self.clocks.name(clock);
                let message = match step {
                    0 => format!("clock {name} was seen only at its end, so its step is unknown: it may be held there"),
                    _ => format!("press 1 takes clock {name} to its end, which hides its step"),
                };
                let help = "begin further from that end, or give `clocks` and `step` instead of `seen`";
                return reader.refuse(conflict(message, help, list.span()));
            }
            if step != 0 {
                steps.push((clock, step));
            }
        }
        let can_block = (0..self.clocks.count()).any(|clock| self.overflows.of(clock) == Overflow::Block);
        if steps.is_empty() && (can_block || is_guarded) {
            let message = "no clock moved, so the steps are unknown: a rule may have blocked the press";
            let help = "begin in a state where the press works, or give `clocks` and `step` instead of `seen`";
            return reader.refuse(conflict(message, help, list.span()));
        }
        Some(steps)
    }

    /// How far a clock went between two states: on one that wraps, the shorter way round.
    fn movement(&self, clock: usize, pair: &[State]) -> i64 {
        let distance = i64::from(pair[1].positions()[clock]) - i64::from(pair[0].positions()[clock]);
        let modulus = i64::from(self.clocks.moduli[clock]);
        match self.overflows.of(clock) {
            Overflow::Block | Overflow::Clamp => distance,
            Overflow::Wrap => {
                let forwards = distance.rem_euclid(modulus);
                if forwards > modulus / 2 { forwards - modulus } else { forwards }
            }
        }
    }

    /// Shows the first press and one that differs from it, side by side.
    fn difference(&self, clock: usize, states: &[State], press: usize, after: Field<shape::State>) -> Diagnostic {
        let first_shown = (clock + 1).saturating_sub(MAX_SHOWN);
        let shown = first_shown..self.clocks.count().min(first_shown + MAX_SHOWN);
        let faces = |state: &State| {
            let face = |other: usize| {
                let face = self.clocks.face(other, state.positions()[other]);
                if other == clock { format!("[{face}]") } else { face.into_owned() }
            };
            let before = (shown.start > 0).then(|| "…".to_string());
            let after = (shown.end < self.clocks.count()).then(|| "…".to_string());
            before.into_iter().chain(shown.clone().map(face)).chain(after).collect::<Vec<_>>().join(" ")
        };
        let [first, other] =
            [1, press].map(|press| format!("press {press}: {} → {}", faces(&states[press - 1]), faces(&states[press])));
        let [step, other_step] = [1, press].map(|press| self.movement(clock, &states[press - 1..=press]));
        let name = self.clocks.name(clock);
        let message = format!("presses 1 and {press} differ: they turn clock {name} by {step:+} and by {other_step:+}");
        conflict(message, format!("{first}  |  {other}"), after.span())
    }
}
