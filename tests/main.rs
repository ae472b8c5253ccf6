//! All tests that use the library or the binary from outside. They are one program, since each
//! further one would be compiled and linked on its own.

mod analyze;
#[cfg(feature = "cli")]
mod cli;
mod diff;
mod everyday;
mod files;
mod formulas;
mod groups;
mod ida;
mod library;
mod oracle;
#[cfg(feature = "cli")]
mod packs;
mod pieces;
#[cfg(feature = "cli")]
mod released;
mod rules;
mod scheduler;
mod stamps;
mod support;
mod wirings;
