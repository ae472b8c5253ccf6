//! Tests of the methods alone, and of the portfolio that they make.

mod forced;
mod together;
