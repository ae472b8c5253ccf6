//! Makes levels: distinct starts of a wanted cost.
//!
//! A small state graph is listed whole and drawn from. Otherwise starts are made from random
//! presses, and the graph is the last resort when that stops finding new ones.
//!
//! `pack` is the entry. It asks `unsolvable` and `solvable` for levels, and `solvable` picks among `draw`,
//! `climb` and `walk`, which propose starts for the `generator` to prove and the `filter` to admit.
//!
//! A seed gives the same levels on every platform and on any number of threads. So nothing here may depend on
//! the clock, on the order of a hash table, or on which of several equally cheap solutions an engine finds.

mod climb;
mod draw;
mod filter;
mod generator;
mod levels;
mod pack;
mod ramp;
mod request;
mod rising;
mod solvable;
mod unsolvable;
mod walk;

pub use levels::{Level, LevelKind, LevelSummary, Levels, RuledOut, Shortfall};
pub use request::LevelRequest;
