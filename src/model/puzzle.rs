//! A puzzle: clocks and the switches that turn them.

use std::sync::Arc;

use super::clocks::Clocks;
use super::effects::{Behaviour, Condition, Effect, check_alternatives};
use super::formula::{EffectFormula, Vocabulary};
use super::overflow::{Order, Overflow};
use super::pattern::{Pattern, check_patterns};
use super::quota::Quota;
use super::rule::{Rule, Turn};
use super::state::{Goal, State, Target};
use super::switches::{Switches, Wire};
use crate::diagnostic::{Diagnostic, Error, counted};

/// Clocks and the switches that turn them. Always valid, and cheap to clone.
///
/// Make one with [`Puzzle::builder`], or read a [`PuzzleFile`](crate::PuzzleFile). In this library
/// clocks, switches and positions are numbered from 0, whatever a file's `first_id` and `faces`.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) clocks: Arc<Clocks>,
    pub(crate) switches: Arc<Switches>,
    pub(crate) vocabulary: Arc<Vocabulary>,
    order: Order,
}

impl Puzzle {
    pub(crate) fn new(clocks: Clocks, switches: Switches) -> Self {
        Puzzle {
            order: switches.order(),
            clocks: Arc::new(clocks),
            switches: Arc::new(switches),
            vocabulary: Arc::default(),
        }
    }

    pub(crate) fn with_vocabulary(self, vocabulary: Vocabulary) -> Self {
        Puzzle { vocabulary: Arc::new(vocabulary), ..self }
    }

    /// The puzzle that is left once each of some switches has been pressed so many times: their caps and
    /// quotas are lower.
    #[must_use]
    pub fn with_presses_spent(&self, spent: &[(usize, u64)]) -> Puzzle {
        let mut switches = Switches::clone(&self.switches);
        for &(switch, presses) in spent {
            if let Some(Rule { has_cap: true, cap, .. }) = switches.rules.get_mut(switch) {
                *cap = cap.saturating_sub(presses);
            }
            if let Some(index) = Quota::index_of(&switches.quotas, switch) {
                let Quota { min, max, .. } = &mut switches.quotas[index];
                *min = min.saturating_sub(presses);
                *max = max.map(|max| max.saturating_sub(presses));
            }
        }
        Puzzle { switches: Arc::new(switches), ..self.clone() }
    }

    /// The same clocks with other switches.
    pub(crate) fn with_switches(&self, switches: Switches) -> Puzzle {
        Puzzle { order: switches.order(), switches: Arc::new(switches), ..self.clone() }
    }

    /// The puzzle in which one switch can't be pressed.
    pub(crate) fn without_presses_of(&self, switch: usize) -> Puzzle {
        let mut switches = Switches::clone(&self.switches);
        // `turn = "any"` allows no cap.
        switches.rules[switch] = Rule { turn: Turn::Forward, ..switches.rules[switch] }.with_max_presses(0);
        self.with_switches(switches)
    }

    #[inline]
    pub(crate) fn overflow_of(&self, clock: usize) -> Overflow {
        self.switches.overflows.of(clock)
    }

    #[inline]
    pub(crate) fn order(&self) -> Order {
        self.order
    }

    /// Whether the order of a solution's moves matters.
    pub fn order_matters(&self) -> bool {
        self.order == Order::Matters
    }

    /// The first key, as a file writes it, that makes the order of presses matter.
    pub(crate) fn order_key(&self) -> Option<String> {
        if let Some(overflow) = self.switches.overflows.first_with_order() {
            return Some(format!("overflow = \"{}\"", overflow.keyword()));
        }
        self.state_rule_key().map(String::from)
    }

    /// The first of `if`, `cycle`, `set`, `also`, a rewriting `stamp` and `avoid` that it uses.
    pub(crate) fn state_rule_key(&self) -> Option<&'static str> {
        let key = |(&switch, behaviour): (&usize, &Behaviour)| {
            self.switches.rewrite_of(switch).map(|_| "stamp").or(behaviour.first_key())
        };
        self.switches.behaviours.iter().find_map(key).or(self.avoid().map(|_| "avoid"))
    }

    /// The key that the file has for an effect: `stamp`, if only rewrites have any.
    pub(crate) fn written_key(&self, key: &'static str) -> &'static str {
        if let Some(effect) = self.effect_formulas().next().filter(|_| !key.starts_with("overflow")) {
            return effect.key();
        }
        let mut acting = self.switches.behaviours.iter().filter(|(_, behaviour)| behaviour.writes().next().is_some());
        let is_effect = ["cycle", "set", "also"].contains(&key) && !self.switches.stamps.is_empty();
        if is_effect && acting.all(|(&switch, _)| self.switches.rewrite_of(switch).is_some()) { "stamp" } else { key }
    }

    /// The effects of all switches that depend on a formula.
    pub(crate) fn effect_formulas(&self) -> impl Iterator<Item = &EffectFormula> {
        self.switches.behaviours.values().flat_map(Behaviour::all_effects).filter_map(Effect::formula)
    }

    /// Whether a switch or `avoid` has a formula that is worked out in each state.
    pub(crate) fn has_formulas(&self) -> bool {
        self.avoid().is_some_and(|avoid| avoid.patterns().is_none())
            || self.switches.behaviours.values().any(Behaviour::has_formula)
    }

    /// What `uses` asks of a solution. No switch is in two of them.
    pub fn quotas(&self) -> &[Quota] {
        &self.switches.quotas
    }

    /// The states that may never show.
    pub fn avoid(&self) -> Option<&Condition> {
        self.switches.avoid.as_ref()
    }

    pub(crate) fn behaviour(&self, switch: usize) -> &Behaviour {
        self.switches.behaviours.get(&switch).unwrap_or(Behaviour::PLAIN)
    }

    pub(crate) fn moduli(&self) -> &[u32] {
        &self.clocks.moduli
    }

    pub(crate) fn rules(&self) -> &[Rule] {
        &self.switches.rules
    }

    #[inline(always)]
    pub(crate) fn wires(&self, switch: usize) -> &[Wire] {
        self.switches.wires(switch)
    }

    /// The clocks that a switch may change, each once.
    pub(crate) fn changed_clocks(&self, switch: usize) -> Vec<usize> {
        let turning = self.wires(switch).iter().filter(|wire| wire.step != 0);
        let mut clocks: Vec<usize> = turning.map(|wire| wire.clock as usize).collect();
        if let Some(behaviour) = self.switches.behaviours.get(&switch) {
            clocks.extend(behaviour.writes());
            clocks.sort_unstable();
            clocks.dedup();
        }
        clocks
    }

    /// A wire's step as a residue modulo its clock's modulus.
    #[inline]
    pub(crate) fn residue(&self, wire: Wire) -> u32 {
        // The usual step is below every modulus, which saves reading it.
        if wire.step == 1 {
            return 1;
        }
        let modulus = self.moduli()[wire.clock as usize];
        match u32::try_from(wire.step) {
            Ok(step) if step < modulus => step,
            _ => wire.step.rem_euclid(modulus as i32) as u32,
        }
    }

    pub(crate) fn check_state(&self, state: &State) -> Result<(), Diagnostic> {
        self.check_positions(state.positions().iter().copied())
    }

    pub(crate) fn check_target(&self, target: &Target) -> Result<(), Diagnostic> {
        match target.goal() {
            Goal::Positions(positions) => self.check_positions(positions.iter().map(|position| position.unwrap_or(0))),
            Goal::Same => self.clocks.check_same(),
            Goal::Patterns(patterns) => check_patterns(self.moduli(), patterns),
            Goal::Formulas(alternatives) => check_alternatives(&self.clocks, alternatives),
        }
    }

    /// The target of reaching a state that matches any of `patterns`.
    ///
    /// # Errors
    /// [`Error::Invalid`], if one names a clock or a position that doesn't exist.
    pub fn target_any_of(&self, patterns: Vec<Pattern>) -> Result<Target, Error> {
        check_patterns(self.moduli(), &patterns)?;
        Ok(Target::any_of(patterns, self.moduli()))
    }

    fn check_positions(&self, positions: impl ExactSizeIterator<Item = u32>) -> Result<(), Diagnostic> {
        if positions.len() != self.clocks.count() {
            let expected = counted(self.clocks.count(), "position");
            let message = format!("expected {expected}, found {}", positions.len());
            return Err(Diagnostic::error("bad-state", message));
        }
        match positions.zip(self.moduli()).position(|(position, &modulus)| position >= modulus) {
            None => Ok(()),
            Some(clock) => Err(Diagnostic::error(
                "bad-state",
                format!("the position of clock {clock} must be below {}", self.moduli()[clock]),
            )),
        }
    }
}
