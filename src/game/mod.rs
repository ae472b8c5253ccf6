//! Plays an ordered problem on plain rows of numbers, for those who look for an order of presses:
//! the linear engine, and the search for the fewest runs. The two searches and the replay each
//! have a reading of the rules of their own.

mod patterns;
mod play;
mod subgames;
mod table;

pub(crate) use play::Game;
pub(crate) use subgames::Subgame;
pub(crate) use table::{NUMBERS_PER_UNIT, RowTable, path_to};
