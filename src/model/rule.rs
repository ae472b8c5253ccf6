//! How a switch may be pressed, and what that costs.

/// Which presses a switch allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Turn {
    /// Each press goes forwards and is paid for.
    #[default]
    Forward,
    /// A press may also go backwards, at the same cost.
    Both,
    /// Any amount, either way, is one move.
    Any,
}

impl Turn {
    /// The signs that a press may have, forwards first.
    pub(crate) fn directions(self) -> &'static [i64] {
        match self {
            Turn::Forward => &[1],
            Turn::Both | Turn::Any => &[1, -1],
        }
    }
}

/// Everything about a switch but its name and wires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rule {
    pub turn: Turn,
    pub cost: u64,
    /// These two are [`Rule::max_presses`]. As an `Option` they would make a board's million rules a
    /// quarter larger. Without a cap, `cap` is `u64::MAX`.
    pub has_cap: bool,
    pub cap: u64,
    /// Where order is irrelevant, the number of presses that change nothing. Elsewhere it only
    /// sizes the work: one more than the longest useful run of the switch's own steps.
    pub period: u64,
}

impl Rule {
    pub fn new(turn: Turn) -> Self {
        Rule { turn, cost: 1, has_cap: false, cap: u64::MAX, period: 1 }
    }

    pub fn with_max_presses(self, cap: u64) -> Self {
        Rule { has_cap: true, cap, ..self }
    }

    #[inline]
    pub fn max_presses(&self) -> Option<u64> {
        self.has_cap.then_some(self.cap)
    }

    /// The way that a residue modulo the period is written.
    #[inline]
    pub fn count(&self, residue: u64) -> i64 {
        if self.turn != Turn::Forward && residue > self.period / 2 {
            residue as i64 - self.period as i64
        } else {
            residue as i64
        }
    }

    /// The residue of a count.
    #[inline]
    pub fn residue(&self, count: i64) -> u64 {
        u64::try_from(count)
            .ok()
            .filter(|&count| count < self.period)
            .unwrap_or_else(|| count.rem_euclid(self.period as i64) as u64)
    }

    /// The cost of a residue, or `None` if the cap forbids it.
    #[inline]
    pub fn price(&self, residue: u64) -> Option<u64> {
        let presses = self.count(residue).unsigned_abs();
        let moves = if self.turn == Turn::Any { presses.min(1) } else { presses };
        (presses <= self.cap).then(|| moves * self.cost)
    }

    /// The most presses in a written count, ignoring caps.
    fn longest_count(&self) -> u64 {
        if self.turn == Turn::Forward { self.period - 1 } else { self.period / 2 }
    }

    /// The most presses in a written count that the cap allows.
    pub fn most_presses(&self) -> u64 {
        self.longest_count().min(self.cap)
    }

    /// Whether the cap forbids some residue.
    pub fn is_capped(&self) -> bool {
        self.most_presses() < self.longest_count()
    }

    /// How many residues the cap allows.
    pub fn choice_count(&self) -> u64 {
        let ways = if self.turn == Turn::Forward { 1 } else { 2 };
        (1 + ways * self.most_presses()).min(self.period)
    }

    /// The allowed residues by rising cost, for `index` below [`Rule::choice_count`]: 0, 1, 2, … or
    /// 0, 1, −1, 2, ….
    pub fn choice(&self, index: u64) -> u64 {
        match self.turn {
            Turn::Forward => index,
            _ if index % 2 == 1 || index == 0 => index.div_ceil(2),
            _ => self.period - index / 2,
        }
    }

    /// The cost of the most expensive allowed residue, saturating.
    pub fn max_cost(&self) -> u64 {
        let max_moves = if self.turn == Turn::Any { 1 } else { u64::MAX };
        self.most_presses().min(max_moves).saturating_mul(self.cost)
    }
}
