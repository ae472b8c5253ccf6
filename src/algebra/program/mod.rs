//! Exact integer programs.
