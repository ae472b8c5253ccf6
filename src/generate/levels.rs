//! What a request for levels comes to.

use crate::budget::Stop;
use crate::model::State;

/// The levels that a [`LevelRequest`](crate::LevelRequest) led to.
#[derive(Clone, Debug)]
pub struct Levels {
    pub(super) found: Vec<Level>,
    pub(super) stopped: Option<Stop>,
}

impl Levels {
    /// If there are fewer than were asked for and nothing stopped the search, no more exist.
    pub fn found(&self) -> &[Level] {
        &self.found
    }

    /// What ended the search early, if anything did.
    pub fn stopped(&self) -> Option<Stop> {
        self.stopped
    }
}

/// A solvable start.
#[derive(Clone, Debug)]
pub struct Level {
    pub(super) start: State,
    pub(super) cost: Option<u64>,
}

impl Level {
    /// Where the clocks begin.
    pub fn start(&self) -> &State {
        &self.start
    }

    /// Its least cost, if the request took finding that.
    pub fn cost(&self) -> Option<u64> {
        self.cost
    }
}
