//! One file per command.

pub mod analyze;
pub mod batch;
pub mod check;
pub mod completions;
pub mod export;
pub mod generate;
pub mod list;
pub mod new;
pub mod schema;
pub mod solve;
pub mod verify;
