//! The wiring as a linear system: its equations, factored once, and its quiet patterns (the null space).

mod congruences;
mod equations;
mod piece;
mod quiet;

pub(super) use congruences::{Column, Congruences, KeptCongruences, Task, wire_count};
pub(crate) use equations::Equations;
pub(super) use equations::PROOFS_COMPARED;
pub(crate) use quiet::{Block, Quiet};
