//! The one list of switches that every form of wiring lowers to.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::clocks::{Clocks, MAX_COUNT, name_fault};
use super::effects::{Behaviour, Condition};
use super::overflow::{Order, Overflow, Overflows};
use super::quota::Quota;
use super::rule::{Rule, Turn};
use super::stamp::Stamp;
use crate::diagnostic::{Diagnostic, MAX_FAULTS};

/// The most wires in a puzzle.
pub(crate) const MAX_WIRES: usize = 50_000_000;
const MAX_PERIOD: u64 = 1 << 40;

/// The error for a puzzle with more of something than `limit`.
pub(crate) fn too_many(things: &str, limit: usize) -> Diagnostic {
    let message = format!("a puzzle can have at most {} million {things}", limit / 1_000_000);
    Diagnostic::error("limit", message)
}

pub(crate) fn repeated_clock(clocks: &Clocks, clock: usize) -> Diagnostic {
    Diagnostic::error("repeated-clock", format!("clock {} is listed twice in one switch", clocks.name(clock)))
        .advise("list it once; `step = 2` in a [[switch]] turns a clock twice")
}

/// What one press does to one clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wire {
    pub clock: u32,
    pub step: i32,
}

impl Wire {
    /// A step past 31 bits acts as its residue does on a clock that wraps, and elsewhere like any
    /// other step that doesn't fit the clock.
    #[inline]
    pub fn new(clocks: &Clocks, overflows: &Overflows, clock: usize, step: i64) -> Self {
        let step = i32::try_from(step).unwrap_or_else(|_| match overflows.of(clock) {
            Overflow::Wrap => (step % i64::from(clocks.moduli[clock])) as i32,
            Overflow::Block | Overflow::Clamp => i32::MAX * step.signum() as i32,
        });
        Wire { clock: clock as u32, step }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Switches {
    pub overflows: Overflows,
    /// The states that no press may lead to, and from which none may be made.
    pub avoid: Option<Condition>,
    /// By switch, for those that use any of its keys.
    pub behaviours: BTreeMap<usize, Behaviour>,
    pub rules: Vec<Rule>,
    wires: Vec<Wire>,
    wire_ends: Vec<u32>,
    /// For each generated switch, the clock that it sits on. Generated switches come first.
    pub homes: Vec<u32>,
    pub names: FxHashMap<usize, String>,
    /// How to work a switch on the real thing, for those that say.
    pub descriptions: FxHashMap<usize, String>,
    /// What forwards and backwards are called.
    pub directions: Option<[String; 2]>,
    /// The switches whose `if` is false whatever the state, each with that `if`. They do nothing and have a cap
    /// of 0, and so don't make order matter.
    pub disabled: FxHashMap<usize, Condition>,
    /// The switches of each `[[switch]]` that has `for` or a formula, and its keys as they were written.
    pub formula_tables: Vec<(Range<usize>, String)>,
    /// The switches of each table that has no `name`, and makes names for them. They rise.
    pub unnamed_tables: Vec<Range<usize>>,
    /// Both rise by their switches, and don't overlap.
    pub quotas: Vec<Quota>,
    pub stamps: Vec<Stamp>,
}

/// The part of [`Switches`] that a diagnostic is about.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SwitchFault {
    Whole(usize),
    Name(usize),
}

impl Switches {
    pub fn new(overflows: Overflows) -> Self {
        Switches { overflows, ..Switches::default() }
    }

    pub fn order(&self) -> Order {
        let has_rules_of_state = self.avoid.is_some() || !self.behaviours.is_empty();
        if has_rules_of_state || self.overflows.first_with_order().is_some() {
            Order::Matters
        } else if self.quotas.is_empty() {
            Order::Irrelevant
        } else {
            Order::Unreduced
        }
    }

    pub fn is_of_unnamed_table(&self, switch: usize) -> bool {
        let index = self.unnamed_tables.partition_point(|made| made.end <= switch);
        self.unnamed_tables.get(index).is_some_and(|made| made.contains(&switch))
    }

    /// The stamp that made a switch.
    pub fn stamp_of(&self, switch: usize) -> Option<&Stamp> {
        let index = self.stamps.partition_point(|stamp| stamp.switches.end <= switch);
        self.stamps.get(index).filter(|stamp| stamp.switches.contains(&switch))
    }

    /// The same, if it is a rewrite.
    pub fn rewrite_of(&self, switch: usize) -> Option<&Stamp> {
        self.stamp_of(switch).filter(|stamp| stamp.is_rewrite)
    }

    /// What a quota counts, as the subject of a sentence.
    pub fn quota_title(&self, clocks: &Clocks, quota: &Quota) -> String {
        if let Some(stamp) = self.stamps.iter().find(|stamp| stamp.switches == quota.switches) {
            return stamp.title();
        }
        let name = |switch| self.name(clocks, switch);
        match quota.switches.len() {
            0 => "a table with no switch".into(),
            1 => format!("switch {}", name(quota.switches.start)),
            _ => format!("the group of switches {} to {}", name(quota.switches.start), name(quota.switches.end - 1)),
        }
    }

    pub fn count(&self) -> usize {
        self.rules.len()
    }

    pub fn wire_count(&self) -> usize {
        self.wires.len()
    }

    #[inline(always)]
    pub fn wires(&self, switch: usize) -> &[Wire] {
        let start = if switch == 0 { 0 } else { self.wire_ends[switch - 1] };
        &self.wires[start as usize..self.wire_ends[switch] as usize]
    }

    pub fn reserve(&mut self, switches: usize, wires: usize) {
        self.rules.reserve_exact(switches);
        self.wire_ends.reserve_exact(switches);
        self.wires.reserve_exact(wires);
    }

    /// Adds a switch, given as clocks that exist and their steps.
    pub fn push(&mut self, clocks: &Clocks, wires: impl IntoIterator<Item = (usize, i64)>, rule: Rule) {
        let overflows = &self.overflows;
        self.wires.extend(wires.into_iter().map(|(clock, step)| Wire::new(clocks, overflows, clock, step)));
        self.wire_ends.push(self.wires.len() as u32);
        let period = self.period(clocks, self.rules.len());
        self.rules.push(Rule { period, ..rule });
    }

    /// Saturates just past the limit.
    fn period(&self, clocks: &Clocks, switch: usize) -> u64 {
        let mut full_circle: u64 = 1;
        let mut until_blocked: Option<u64> = None;
        let mut until_clamped = 0;
        for wire in self.wires(switch).iter().filter(|wire| wire.step != 0) {
            let modulus = u64::from(clocks.moduli[wire.clock as usize]);
            let step = u64::from(wire.step.unsigned_abs());
            match self.overflows.of(wire.clock as usize) {
                Overflow::Wrap if full_circle == modulus || full_circle > MAX_PERIOD => {}
                Overflow::Wrap if full_circle == 1 && step == 1 => full_circle = modulus,
                Overflow::Wrap => {
                    let own = modulus / modulus.gcd(&step);
                    full_circle = (full_circle / full_circle.gcd(&own)).saturating_mul(own).min(MAX_PERIOD + 1);
                }
                Overflow::Block => {
                    let own = if step == 1 { modulus } else { (modulus - 1) / step + 1 };
                    until_blocked = Some(until_blocked.map_or(own, |least| least.min(own)));
                }
                Overflow::Clamp => until_clamped = until_clamped.max((modulus - 1).div_ceil(step)),
            }
        }
        until_blocked.unwrap_or(full_circle + until_clamped)
    }

    /// The name of a switch that was given none.
    fn implied_name<'a>(&self, clocks: &'a Clocks, switch: usize) -> Cow<'a, str> {
        match self.homes.get(switch).map(|&home| home as usize) {
            Some(home) => clocks.cell_name(home).map_or_else(|| clocks.name(home), Cow::Owned),
            None => (switch + clocks.first_id).to_string().into(),
        }
    }

    pub fn name<'a>(&'a self, clocks: &'a Clocks, switch: usize) -> Cow<'a, str> {
        self.names.get(&switch).map_or_else(|| self.implied_name(clocks, switch), Cow::from)
    }

    pub fn faults(&self, clocks: &Clocks) -> Vec<(SwitchFault, Diagnostic)> {
        for (count, things, limit) in [(self.count(), "switches", MAX_COUNT), (self.wire_count(), "wires", MAX_WIRES)] {
            if count > limit {
                return vec![(SwitchFault::Whole(self.count() - 1), too_many(things, limit))];
            }
        }
        let mut faults = self.name_faults(clocks);
        let mut last_switch_of = vec![u32::MAX; clocks.count()];
        let mut highest_total: u64 = 0;
        for (switch, rule) in self.rules.iter().enumerate() {
            if faults.len() >= MAX_FAULTS {
                break;
            }
            // A grid or a graph can't make a switch that lists a clock twice.
            let listed = if switch < self.homes.len() { &[] } else { self.wires(switch) };
            for wire in listed {
                if std::mem::replace(&mut last_switch_of[wire.clock as usize], switch as u32) == switch as u32 {
                    faults.push((SwitchFault::Whole(switch), repeated_clock(clocks, wire.clock as usize)));
                }
            }
            let fitted = i64::try_from(highest_total).is_ok();
            highest_total = highest_total.saturating_add(rule.max_cost());
            let (code, problem) = if rule.cost == 0 {
                ("bad-value", "must cost at least 1")
            } else if rule.turn == Turn::Any && rule.has_cap {
                (
                    "conflict",
                    "can't have `max_presses` with turn \"any\", where any amount is one move; drop one of them",
                )
            } else if rule.turn == Turn::Any && Quota::index_of(&self.quotas, switch).is_some() {
                ("conflict", "can't have `uses` with turn \"any\", where any amount is one move; drop one of them")
            } else if rule.period > MAX_PERIOD {
                ("limit", "has a period over 2^40: it takes more presses than that to come full circle")
            } else if fitted && i64::try_from(highest_total).is_err() {
                ("limit", "costs too much: the most expensive solution must cost less than 2^63")
            } else {
                continue;
            };
            let message = format!("switch {} {problem}", self.name(clocks, switch));
            faults.push((SwitchFault::Whole(switch), Diagnostic::error(code, message)));
        }
        faults
    }

    /// Generated switches can't clash among themselves, so only listed ones are suspects.
    fn name_faults(&self, clocks: &Clocks) -> Vec<(SwitchFault, Diagnostic)> {
        let all_numbered = self.names.is_empty() && self.homes.is_empty();
        if all_numbered || self.homes.len() == self.count() {
            return Vec::new();
        }
        let mut seen = rustc_hash::FxHashSet::default();
        let unnamed_first = [false, true]
            .into_iter()
            .flat_map(|named| (0..self.count()).filter(move |switch| self.names.contains_key(switch) == named));
        unnamed_first
            .filter_map(|switch| {
                let name = self.name(clocks, switch);
                let fault = name_fault(&name, "switch", !seen.insert(name.clone()))?;
                (switch >= self.homes.len()).then_some((SwitchFault::Name(switch), fault))
            })
            .take(MAX_FAULTS)
            .collect()
    }
}
