//! Every form of output, for the command line and the browser alike. One file or folder per format.
//!
//! Text for terminals holds ANSI styles, which a front end strips where it has no use for them.

#![allow(missing_docs, reason = "these items serve the project's own front ends, and are no part of the API")]

pub mod analysis;
pub mod answer;
mod board;
pub mod cases;
pub mod check;
pub mod diagnostic;
pub mod explanation;
pub mod json;
pub mod levels;
pub mod lp;
pub mod page;
pub mod picture;
mod stats;
pub mod style;
mod subject;
pub mod verification;
pub mod words;

use subject::shown_solution;
pub use subject::{Challenge, OutcomeKind, Titled};
