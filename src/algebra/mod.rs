//! Linear algebra over the integers modulo a prime power, and groups of permutations. It knows nothing of puzzles.

mod bits;
mod chase;
mod compact;
mod dense;
mod factored;
mod forest;
mod lighten;
mod markowitz;
mod matrix;
pub(crate) mod permutations;
pub(crate) mod program;
mod rest;
mod ring;
mod row;
mod shared_sums;
mod subgroup;
mod system;
pub(crate) mod t_join;

pub(crate) use bits::{BitBasis, ones, parity};
pub(crate) use compact::CompactList;
pub(crate) use factored::{Condition, Factored};
pub(crate) use lighten::lighten;
pub(crate) use ring::{Ring, add_mod, inverse, mul_mod, prime_powers};
pub(crate) use subgroup::{Generator, Subgroup, add_multiple};
pub(crate) use system::System;
