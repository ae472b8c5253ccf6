//! What changed for a player between two versions of a puzzle.
//!
//! `frame` matches the clocks, and `form` writes the rules of both versions in its terms, so that most ways of
//! writing one rule become equal. `judge` decides on the rest. `switches`, `cases` and `rules` list what differs,
//! and `impact` works out what that does to costs.

mod cases;
mod change;
mod differences;
mod form;
mod formulas;
mod frame;
mod impact;
mod judge;
mod pairing;
mod rules;
mod switches;
mod verdict;
mod words;

pub use change::{Change, ChangeKind, Detail};
pub use differences::Diff;
pub use impact::{Impact, LevelImpact};
