//! Validated plain data: puzzles, states and answers. Nothing here reads, searches or prints.

mod builder;
mod clocks;
mod constant;
mod descriptions;
mod effects;
mod formula;
mod group;
mod layout;
mod operators;
mod outcome;
mod overflow;
mod pattern;
mod pieces;
mod puzzle;
mod quota;
mod rule;
mod setting;
mod stamp;
mod state;
mod switches;
mod view;
mod words;

pub use builder::{PuzzleBuilder, SwitchBuilder};
pub(crate) use clocks::{Board, Clocks, FaceList, MAX_COUNT, is_separator, name_fault};
pub(crate) use constant::Constant;
pub(crate) use effects::Behaviour;
pub use effects::{Alternative, Condition, Effect, Part};
pub(crate) use formula::{Binding, Clause, Expr, Gather, Let, Node, Place, Source, Variables, Vocabulary};
pub use formula::{EffectFormula, Formula};
pub(crate) use group::{GROUP, GroupClaims};
pub(crate) use layout::Layout;
pub(crate) use operators::{Binary, Comparison, Function, Unary};
pub use outcome::{Certificate, Move, Outcome, Solution, Unproved};
pub use overflow::Overflow;
pub(crate) use overflow::{Order, Overflows};
pub use pattern::Pattern;
pub(crate) use pattern::{PositionSet, Term, check_patterns};
pub(crate) use pieces::{
    GapLabel, Measure, Obstacle, PieceMove, PieceOrbit, PieceProof, PieceSum, Pieces, Reading, Statement,
    StrongGenerators,
};
pub use puzzle::Puzzle;
pub use quota::Quota;
pub(crate) use rule::Rule;
pub use rule::Turn;
pub(crate) use setting::{Face, Setting, SettingDetails};
pub(crate) use stamp::Stamp;
pub(crate) use state::Goal;
pub use state::{State, Target};
pub(crate) use switches::{MAX_WIRES, SwitchFault, Switches, Wire, repeated_clock, too_many};
pub use view::{Clock, Switch};
#[cfg(feature = "render")]
pub(crate) use words::signed_sum;
pub(crate) use words::{listed, weighted_names};
