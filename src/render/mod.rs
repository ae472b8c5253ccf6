//! Every form of output of the command line, for any front end: one module for each subject or format.
//!
//! Text for terminals holds ANSI styles, which a front end strips where it has no use for them. What is
//! [`Serialize`](serde::Serialize) has the fields that the manual lists, and [`json::line`] writes it.

pub mod analysis;
pub mod answer;
mod board;
pub mod cases;
pub mod check;
pub mod diagnostic;
pub mod diff;
pub mod explanation;
pub mod json;
pub mod levels;
pub mod lp;
pub mod page;
pub mod picture;
pub mod sheet;
pub mod spreadsheet;
mod stats;
mod style;
pub mod verification;
pub mod words;
