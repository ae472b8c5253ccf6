//! Three ways to the same answer.
//!
//! A cross-check is worth only the engines' independence, so they share the model and the budget
//! and nothing else. Each packs states and handles `?` and `"same"` in its own way. What looks
//! like repetition between them is deliberate.

pub(crate) mod bfs;
pub(crate) mod exhaustive;
pub(crate) mod linear;
