//! The least costs of all arrangements of some tiles, in about two bits each.
//!
//! Some faces are *hidden*. The arrangements that look alike without them form a block, and differ
//! only in their *word*: the hidden tiles, read in the block's own order. A move takes each block to
//! one block, and rearranges all its words in one way. So a rank is a block and a word, and a move is
//! two lookups in move tables.
//!
//! Blocks and words are listed from the target, so no rank is wasted on a wrong parity, a wrong sum of
//! twists, or an order of equal faces. No such rule has to be known.
//!
//! [`blocks`] and [`words`] list them, [`space`] chooses what to hide, and [`table`] finds the costs
//! for a [`histogram`] or a [`search`].

mod blocks;
mod cells;
mod histogram;
mod labels;
mod layer;
mod links;
mod ranker;
mod search;
mod space;
mod table;
mod words;

pub(super) use ranker::{METHOD, Ranker};
pub(super) use search::RankedSearch;
