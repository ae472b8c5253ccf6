//! Three ways to the same answer.
//!
//! A cross-check is worth only the engines' independence, so they share the lowered problem and the
//! budget and nothing else. Each packs states and reads the rules in its own way. What looks like
//! repetition between them is deliberate.

pub(crate) mod bfs;
pub(crate) mod exhaustive;
pub(crate) mod linear;

use crate::model::{Outcome, Solution};

/// What an engine says of a start: its outcome and, if asked, its list of cheapest solutions.
pub(crate) type Report = (Outcome, Vec<Solution>);
