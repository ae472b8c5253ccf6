//! The graph of switches and the clocks they turn.

mod dot;
pub(crate) mod lints;
mod parts;
mod states_dot;

pub(crate) use parts::{Parts, group_by_root};
