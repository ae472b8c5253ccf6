//! What a request for levels comes to.

use crate::budget::Stop;
use crate::model::State;

/// A start that is proved solvable, or proved unsolvable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    pub(super) start: State,
    pub(super) is_solvable: bool,
    pub(super) cost: Option<u64>,
}

impl Level {
    /// Where the clocks begin.
    pub fn start(&self) -> &State {
        &self.start
    }

    /// False only for those that [`LevelRequest::unsolvable`](crate::LevelRequest::unsolvable) asked for.
    pub fn is_solvable(&self) -> bool {
        self.is_solvable
    }

    /// Its least cost, if it is solvable and the request took finding that.
    pub fn cost(&self) -> Option<u64> {
        self.cost
    }
}

/// The levels that a [`LevelRequest`](crate::LevelRequest) led to.
#[derive(Clone, Debug)]
pub struct Levels {
    pub(super) found: Vec<Level>,
    pub(super) summary: LevelSummary,
}

impl Levels {
    /// If there are fewer than were asked for and nothing stopped the search, no more exist.
    pub fn found(&self) -> &[Level] {
        &self.found
    }

    /// What ended the search early, if anything did.
    pub fn stopped(&self) -> Option<Stop> {
        self.summary.stopped
    }

    /// Why there are no more.
    pub fn summary(&self) -> &LevelSummary {
        &self.summary
    }
}

/// How a request for levels ended.
#[derive(Clone, Debug, Default)]
pub struct LevelSummary {
    pub(super) made: usize,
    pub(super) stopped: Option<Stop>,
    pub(super) shortfalls: Vec<Shortfall>,
    pub(super) abandoned: Vec<LevelKind>,
}

impl LevelSummary {
    /// The number of levels.
    pub fn made(&self) -> usize {
        self.made
    }

    /// What made the search give up on some levels, which may or may not exist.
    pub fn stopped(&self) -> Option<Stop> {
        self.stopped
    }

    /// The first few kinds of level of which too few exist.
    pub fn shortfalls(&self) -> &[Shortfall] {
        &self.shortfalls
    }

    /// The first few kinds of level that were too rare to find, if they exist at all.
    pub fn abandoned(&self) -> &[LevelKind] {
        &self.abandoned
    }
}

/// Proof that fewer levels of one kind exist than were wanted.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Shortfall {
    /// The kind.
    pub kind: LevelKind,
    /// How many there are.
    pub found: usize,
    /// How many were asked for.
    pub wanted: usize,
    /// The other starts of that kind, by the option that excluded them.
    pub ruled_out: RuledOut,
}

/// A kind of level that a request asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LevelKind {
    /// Solvable, at any of the request's costs.
    Solvable,
    /// Solvable, at this cost of a ramp.
    OfCost(u64),
    /// Unsolvable.
    Unsolvable,
}

/// How many starts each option of a [`LevelRequest`](crate::LevelRequest) excluded. The counts saturate.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct RuledOut {
    /// By `existing`.
    pub existing: u64,
    /// By `no_mirrors`.
    pub mirrors: u64,
    /// By `not_greedy`.
    pub greedy: u64,
    /// By `unique`.
    pub not_unique: u64,
}
