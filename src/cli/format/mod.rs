//! One file per form of output.

pub mod analysis;
pub mod answer;
pub mod board;
pub mod checked;
pub mod diagnostic;
pub mod github;
pub mod json;
pub mod junit;
pub mod style;
pub mod words;
