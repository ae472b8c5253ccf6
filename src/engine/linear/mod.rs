//! The linear engine.

mod commuting;

pub(crate) use commuting::{Block, Equations, LinearSystem, Lookup, Particular, Quiet};
