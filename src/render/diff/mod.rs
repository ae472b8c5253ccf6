//! What `diff` prints. Text and Markdown lay out the same `summary`, which keeps a huge change short.

mod json;
mod markdown;
mod summary;
mod text;

pub use json::Json;
pub use markdown::markdown;
pub use text::text;
