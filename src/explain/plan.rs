//! The order in which equations settle switches. It depends on the wiring, and not on the start.
//!
//! What is known of a count is a residue modulo some **spacing**: 1 at first, when any count is
//! possible, and 0 once it is known exactly. A step that shares a factor with its clock's modulus
//! tells only part, so one switch may take several inferences.

use std::collections::BTreeSet;

use super::elimination;
use super::equations::{Equation, System, order_of, reduced};
use crate::model::Order;

/// That of the longest period. Past it, the products in an equation might overflow.
const WIDEST_SPACING: i128 = 1 << 40;
const MAX_CHOICES: usize = 256;

/// One step of a plan. It takes the spacing of a switch from `before` to `after`.
pub(super) struct Inference {
    pub switch: usize,
    pub source: Source,
    pub before: i128,
    pub after: i128,
    /// Whether no equation can tell more of this switch.
    pub settles: bool,
}

pub(super) enum Source {
    /// The switch stands in no equation.
    Nothing,
    /// It is the last unknown of this equation.
    Equation(Equation),
    Choice,
}

#[derive(Clone)]
pub(super) struct Planner<'a> {
    system: &'a System<'a>,
    spacings: Vec<i128>,
    /// For each equation, how many switches can still change its sum.
    unknowns: Vec<usize>,
    /// The equations that have any, as pairs of that number and their index.
    open: BTreeSet<(usize, usize)>,
}

impl<'a> Planner<'a> {
    pub fn new(system: &'a System<'a>) -> Self {
        let unknowns: Vec<usize> = system.equations.iter().map(|equation| equation.steps.len()).collect();
        let open = unknowns.iter().copied().zip(0..).filter(|&(count, _)| count > 0).collect();
        Planner { system, spacings: vec![1; system.rules.len()], unknowns, open }
    }

    /// All that follows without a choice.
    pub fn force(&mut self) -> Vec<Inference> {
        let mut plan = Vec::new();
        // Where order matters, a switch that is in no equation may be needed to make another press possible.
        if self.system.order == Order::Irrelevant {
            for switch in (0..self.spacings.len()).filter(|&switch| self.system.appearances[switch].is_empty()) {
                plan.push(self.narrow(switch, 1, Source::Nothing));
            }
        }
        // A clock with one switch of its own is the easiest to see, so those come first.
        for equation in self.system.equations.iter().filter(|equation| equation.steps.len() == 1) {
            plan.extend(self.infer(equation));
        }
        loop {
            self.propagate(&mut plan);
            let open: Vec<&Equation> = self.open.iter().map(|&(_, index)| &self.system.equations[index]).collect();
            let isolated = elimination::isolate_a_switch(&open, &self.spacings);
            match isolated.and_then(|equation| self.infer(&equation)) {
                Some(inference) => plan.push(inference),
                None => return plan,
            }
        }
    }

    /// Switches whose counts decide all others, and then how those follow. Order must be irrelevant.
    /// `None` if it takes too many.
    pub fn choose(&mut self) -> Option<(Vec<Inference>, Vec<Inference>)> {
        // A trial run finds the switches, always in the equation that is nearest to giving something.
        // Then they are all chosen at the outset, which is easier to follow.
        let mut trial = self.clone();
        let mut switches = Vec::new();
        while let Some(&(_, index)) = trial.open.first() {
            if switches.len() == MAX_CHOICES {
                return None;
            }
            let (switch, _) = trial.unknown_in(&self.system.equations[index])?;
            switches.push(switch);
            trial.settle_by_choice(switch);
            trial.propagate(&mut Vec::new());
        }
        switches.sort_unstable();
        let chosen = switches.into_iter().map(|switch| self.settle_by_choice(switch)).collect();
        let mut following = Vec::new();
        self.propagate(&mut following);
        Some((chosen, following))
    }

    /// Uses equations that have one unknown, as long as there are any.
    fn propagate(&mut self, plan: &mut Vec<Inference>) {
        while let Some(&(1, index)) = self.open.first() {
            let Some(inference) = self.infer(&self.system.equations[index]) else { return };
            plan.push(inference);
        }
    }

    /// The first switch that can still change an equation's sum, with its step.
    fn unknown_in(&self, equation: &Equation) -> Option<(usize, i128)> {
        let can_change =
            |&(switch, step): &(usize, i128)| reduced(step * self.spacings[switch], equation.sum.modulus) != 0;
        equation.steps.iter().copied().find(can_change)
    }

    /// `equation` must have at most one unknown.
    fn infer(&mut self, equation: &Equation) -> Option<Inference> {
        let (switch, step) = self.unknown_in(equation)?;
        let spacing = self.spacings[switch] * order_of(step * self.spacings[switch], equation.sum.modulus);
        (spacing <= WIDEST_SPACING).then(|| self.narrow(switch, spacing, Source::Equation(equation.clone())))
    }

    fn settle_by_choice(&mut self, switch: usize) -> Inference {
        let mut spacing = self.spacings[switch];
        for &(index, step) in &self.system.appearances[switch] {
            spacing *= order_of(step * spacing, self.system.equations[index].sum.modulus);
        }
        self.narrow(switch, spacing, Source::Choice)
    }

    fn narrow(&mut self, switch: usize, after: i128, source: Source) -> Inference {
        let before = std::mem::replace(&mut self.spacings[switch], after);
        let mut settles = true;
        for &(index, step) in &self.system.appearances[switch] {
            let can_change = |spacing: i128| reduced(step * spacing, self.system.equations[index].sum.modulus) != 0;
            if can_change(after) {
                settles = false;
            } else if can_change(before) {
                self.open.remove(&(self.unknowns[index], index));
                self.unknowns[index] -= 1;
                if self.unknowns[index] > 0 {
                    self.open.insert((self.unknowns[index], index));
                }
            }
        }
        Inference { switch, source, before, after, settles }
    }
}
