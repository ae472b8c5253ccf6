//! Puzzles described in code.

use super::clocks::{Clocks, MAX_COUNT};
use super::overflow::Overflow;
use super::puzzle::Puzzle;
use super::rule::{Rule, Turn};
use super::switches::{Switches, too_many};
use crate::diagnostic::{Diagnostic, Error};

impl Puzzle {
    /// Begins a puzzle that has one clock for each modulus given.
    pub fn builder(moduli: impl IntoIterator<Item = u32>) -> PuzzleBuilder {
        let moduli = moduli.into_iter().take(MAX_COUNT + 1).collect();
        PuzzleBuilder { moduli, overflow: Overflow::Wrap, switches: Vec::new() }
    }
}

/// A [`Puzzle`] in the making.
#[derive(Clone, Debug)]
#[must_use]
pub struct PuzzleBuilder {
    moduli: Vec<u32>,
    overflow: Overflow,
    switches: Vec<SwitchBuilder>,
}

impl PuzzleBuilder {
    /// Sets what happens at the ends of the clocks. They wrap by default.
    pub fn overflow(mut self, overflow: Overflow) -> Self {
        self.overflow = overflow;
        self
    }

    /// Adds a switch.
    pub fn switch(mut self, switch: SwitchBuilder) -> Self {
        self.switches.push(switch);
        self
    }

    /// Validates the puzzle.
    ///
    /// # Errors
    /// [`Error::Invalid`], if it breaks a rule or a limit of the model.
    pub fn build(self) -> Result<Puzzle, Error> {
        match self.moduli.len() {
            0 => return Err(Diagnostic::error("bad-value", "a puzzle needs a clock").into()),
            1..=MAX_COUNT => {}
            _ => return Err(too_many("clocks", MAX_COUNT).into()),
        }
        for &modulus in &self.moduli {
            Clocks::check_modulus(modulus.into())?;
        }
        let clocks = Clocks { moduli: self.moduli, ..Clocks::default() };
        let mut switches = Switches::new(self.overflow);
        for (index, switch) in self.switches.into_iter().enumerate() {
            if let Some((clock, _)) = switch.wires.iter().find(|wire| wire.0 >= clocks.count()) {
                let message = format!("switch {index} turns clock {clock}, which doesn't exist");
                return Err(Diagnostic::error("unknown-clock", message).into());
            }
            switches.names.extend(switch.name.map(|name| (index, name)));
            switches.push(&clocks, switch.wires, switch.rule);
        }
        let faults: Vec<_> = switches.faults(&clocks).into_iter().map(|(_, fault)| fault).collect();
        if faults.is_empty() { Ok(Puzzle::new(clocks, switches)) } else { Err(Error::Invalid(faults)) }
    }
}

/// A switch for [`PuzzleBuilder::switch`]. By default it goes forwards, costs 1 and has no cap.
#[derive(Clone, Debug)]
#[must_use]
pub struct SwitchBuilder {
    name: Option<String>,
    wires: Vec<(usize, i64)>,
    rule: Rule,
}

impl SwitchBuilder {
    /// A switch that turns each of `clocks` by one position.
    pub fn new(clocks: impl IntoIterator<Item = usize>) -> Self {
        SwitchBuilder::with_steps(clocks.into_iter().map(|clock| (clock, 1)))
    }

    /// A switch given as pairs of a clock and its step.
    pub fn with_steps(wires: impl IntoIterator<Item = (usize, i64)>) -> Self {
        SwitchBuilder { name: None, wires: wires.into_iter().collect(), rule: Rule::new(Turn::Forward) }
    }

    /// Names the switch. Without a name it goes by its number.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Sets which presses it allows.
    pub fn turn(mut self, turn: Turn) -> Self {
        self.rule.turn = turn;
        self
    }

    /// Sets the cost of a move, at least 1.
    pub fn cost(mut self, cost: u64) -> Self {
        self.rule.cost = cost;
        self
    }

    /// Caps its presses, counting both directions.
    pub fn max_presses(mut self, max_presses: u64) -> Self {
        self.rule = self.rule.with_max_presses(max_presses);
        self
    }
}
