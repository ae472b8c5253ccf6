//! All that a switch does beyond adding its own steps.

use super::pattern::Condition;
use super::switches::Wire;

/// Changes of position that are not steps. The cycles come first, in order, and then the sets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shuffle {
    /// In each list a clock's position goes to the next clock, and the last one's to the first.
    pub cycles: Vec<Vec<u32>>,
    /// Clocks, and the positions that they are put on.
    pub sets: Vec<(u32, u32)>,
}

impl Shuffle {
    pub fn is_empty(&self) -> bool {
        self.cycles.is_empty() && self.sets.is_empty()
    }

    /// The clocks that it changes, some perhaps more than once.
    pub fn clocks(&self) -> impl Iterator<Item = usize> {
        let cycled = self.cycles.iter().flatten().copied();
        cycled.chain(self.sets.iter().map(|&(clock, _)| clock)).map(|clock| clock as usize)
    }
}

/// A further part of a press: one entry of `also`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Part {
    /// It applies only if this holds before the press.
    pub condition: Option<Condition>,
    pub shuffle: Shuffle,
    pub wires: Vec<Wire>,
}

/// A switch's `if`, `cycle`, `set` and `also`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects {
    /// The switch can be pressed only while this holds.
    pub condition: Option<Condition>,
    pub shuffle: Shuffle,
    pub also: Vec<Part>,
}

impl Effects {
    /// Its own `if`, and those of its parts.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.condition.iter().chain(self.also.iter().flat_map(|part| &part.condition))
    }

    /// The clocks that they may change, some perhaps more than once.
    pub fn changed_clocks(&self) -> impl Iterator<Item = usize> {
        let of_parts = self.also.iter().flat_map(|part| {
            let turned = part.wires.iter().filter(|wire| wire.step != 0).map(|wire| wire.clock as usize);
            turned.chain(part.shuffle.clocks())
        });
        self.shuffle.clocks().chain(of_parts)
    }

    /// The first of those keys that it uses.
    pub fn first_key(&self) -> Option<&'static str> {
        let keys = [
            ("if", self.condition.is_some()),
            ("cycle", !self.shuffle.cycles.is_empty()),
            ("set", !self.shuffle.sets.is_empty()),
            ("also", !self.also.is_empty()),
        ];
        keys.into_iter().find_map(|(key, is_used)| is_used.then_some(key))
    }
}
