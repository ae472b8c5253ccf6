//! All that differs on wasm32: the clock, threads and large tables.

mod pages;
pub(crate) mod threads;

pub(crate) use pages::Pages;
/// The standard library's own type, except in a browser, where that one panics.
pub(crate) use web_time::Instant;
