//! Proved cheapest solutions for puzzles in which switches turn clocks.
mod algebra;
mod analysis;
mod budget;
mod diagnostic;
mod engine;
mod generate;
mod model;
mod solve;
mod verify;
mod wiring;
pub use budget::*;
pub use diagnostic::*;
pub use model::*;
pub use verify::*;
