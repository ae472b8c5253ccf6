//! Levels and packs of levels, for people, scripts and games.

pub mod level;
