//! Each method, forced in turn, against the naive oracle and against the others.

mod on_patterns;
mod on_wiring;
