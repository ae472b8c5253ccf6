//! Why work ended early.

use std::fmt;

/// Why work ended before its answer was proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The deadline passed.
    Time,
    /// Going on would have passed the memory limit.
    Memory,
    /// [`Watch::interrupt`](crate::Watch::interrupt) was called.
    Interrupted,
    /// A fixed allowance of work ran out, as for a cross-check or a search for rare levels. It never
    /// stops an [`Answer`](crate::Answer).
    Work,
}

/// A stop that the user can name, and lift.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Time,
    Memory,
    Interrupted,
}

impl Stop {
    /// `None` for the end of a turn or of an allowance.
    pub(crate) fn limit(self) -> Option<Limit> {
        match self {
            Stop::Time => Some(Limit::Time),
            Stop::Memory => Some(Limit::Memory),
            Stop::Interrupted => Some(Limit::Interrupted),
            Stop::Work => None,
        }
    }
}

impl Limit {
    pub fn stop(self) -> Stop {
        match self {
            Limit::Time => Stop::Time,
            Limit::Memory => Stop::Memory,
            Limit::Interrupted => Stop::Interrupted,
        }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Stop::Time => "the time limit was reached",
            Stop::Memory => "the memory limit was reached",
            Stop::Interrupted => "interrupted",
            Stop::Work => "the work budget ran out",
        })
    }
}
