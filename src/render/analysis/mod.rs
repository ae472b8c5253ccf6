//! What `analyze` prints.

pub mod json;
pub mod text;
