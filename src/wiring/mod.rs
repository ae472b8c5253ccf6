//! The graph of switches and the clocks they turn.

mod dot;
mod lints;
mod parts;

pub(crate) use dot::label;
pub(crate) use lints::{Lint, lints};
pub(crate) use parts::{Parts, group_by_root};
