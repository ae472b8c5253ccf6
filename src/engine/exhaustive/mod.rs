//! Bounded exhaustive search: over press counts where clocks wrap, over sequences where they block.

mod counts;
mod fields;
mod plan;
mod sequences;

pub(crate) use counts::CountSearch;
pub(crate) use sequences::SequenceSearch;
