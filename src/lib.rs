//! Proved cheapest solutions for puzzles in which switches turn clocks: CLOCKSYNC, Lights Out,
//! Rubik's Clock, dial locks.
//!
//! A **clock** has positions 0 to modulus − 1. One **press** of a **switch** adds its **step** to
//! each clock that it is wired to. A **solution** takes a **start** to a **target** at the least
//! total **cost**.
//!
//! # Solving
//!
//! Build a [`Puzzle`], and ask a [`Solver`]. It answers with one engine, cross-checks with the
//! others, and replays the answer before it returns.
//!
//! ```
//! use clocksolve::{Outcome, Puzzle, Solver, State, SwitchBuilder, Target};
//!
//! // Three clocks of four positions. Each switch turns two of them.
//! let puzzle = Puzzle::builder([4, 4, 4])
//!     .switch(SwitchBuilder::new([0, 1]))
//!     .switch(SwitchBuilder::new([1, 2]).cost(5))
//!     .build()?;
//! let target = Target::new([0, 0, 0]);
//! let mut solver = Solver::new(&puzzle);
//!
//! let answer = solver.solve(&State::new([2, 1, 3]), &target)?;
//! let Outcome::Solved(solution) = answer.outcome() else { panic!("it has a solution") };
//! assert_eq!((solution.presses(), solution.cost()), (&[2, 1][..], 7));
//!
//! // An unsolvable start is no error. It comes with a proof.
//! let start = State::new([1, 0, 0]);
//! let answer = solver.solve(&start, &target)?;
//! let Outcome::Unsolvable(Some(proof)) = answer.outcome() else { panic!("it has none") };
//! println!("{}", proof.explain(&puzzle, &start, &target).unwrap());
//! # Ok::<(), clocksolve::Error>(())
//! ```
//!
//! # Files, limits and analysis
//!
//! A [`PuzzleFile`] describes a puzzle in TOML. Work that reaches its [`Limits`] ends as
//! [`Outcome::Stopped`], with the best solution so far and a lower bound. An [`Analysis`] describes
//! all starts at once.
//!
//! ```
//! use std::time::{Duration, Instant};
//!
//! use clocksolve::{Analysis, Effort, Limits, PuzzleFile, Solver};
//!
//! let file = PuzzleFile::parse("modulus = 2\n[grid]\nrows = 5\ncolumns = 5")?;
//! let (lights_out, all_off) = (file.puzzle(), file.target());
//! let limits = Limits::default().deadline(Instant::now() + Duration::from_secs(60));
//!
//! let all_lit = lights_out.parse_state("1")?;
//! let answer = Solver::new(lights_out).limits(&limits).solve(&all_lit, all_off)?;
//! assert_eq!(answer.outcome().cost(), Some(15));
//!
//! let analysis = Analysis::new(lights_out, all_off, Effort::Quick, &limits)?;
//! assert_eq!(analysis.solvable_states().unwrap().to_u64(), Some(1 << 23));
//! # Ok::<(), clocksolve::Error>(())
//! ```
//!
//! [`PuzzleFile::check`] holds a file to its assertions, [`LevelRequest`] makes levels, [`Batch`]
//! streams states from text, and [`Replay`] plays somebody's moves.
//!
//! The library never prints, and uses the current rayon thread pool. Turn off the default `cli`
//! feature to leave out all that only the command-line tool needs.

#![cfg_attr(not(feature = "render"), allow(dead_code, reason = "parts of the model serve the renderers alone"))]

// Lets unit tests share the integration tests' naive oracle.
#[cfg(test)]
extern crate self as clocksolve;

mod algebra;
mod analysis;
mod batch;
mod budget;
#[cfg(feature = "catalogue")]
mod catalogue;
mod check;
mod diagnostic;
mod engine;
#[cfg(feature = "render")]
mod explain;
mod file;
mod game;
mod generate;
mod model;
mod platform;
mod problem;
#[cfg(feature = "render")]
mod render;
mod schedule;
mod solve;
mod stats;
mod table;
mod text;
mod tuning;
mod verify;
mod wiring;

pub use analysis::{Analysis, Count, Effort};
pub use batch::Batch;
pub use budget::{Limits, Stop, Watch};
pub use check::{CaseReport, Report, Verdict};
pub use diagnostic::{Diagnostic, Error, Severity};
pub use file::{Case, PuzzleFile};
pub use generate::{Level, LevelKind, LevelRequest, LevelSummary, Levels, RuledOut, Shortfall};
pub use model::{
    Certificate, Clock, Condition, Effect, Move, Outcome, Overflow, Part, Pattern, Puzzle, PuzzleBuilder, Solution,
    State, Switch, SwitchBuilder, Target, Turn, Unproved,
};
pub use solve::{Answer, Engine, EngineStatus, Skip, Solver, Strategy};
pub use stats::Stats;
pub use verify::Replay;

/// What the project's own front ends need. It is outside the API that is kept, and may change in
/// any release.
#[doc(hidden)]
pub mod unstable {
    pub use crate::analysis::{DeadEnd, DeadEnds, Reach, enough_memory};
    pub use crate::batch::{PuzzleBatch, reads_as_faces, write_costs};
    pub use crate::budget::on_progress;
    pub use crate::check::{Check, DataFormat, FieldNames, LevelData, corrected};
    #[cfg(feature = "render")]
    pub use crate::file::schema;
    pub use crate::file::{Options, parse};
    pub use crate::model::with_presses_spent;
    pub use crate::solve::{costs_only, counting_bound};
    pub use crate::text::as_utf8;

    #[cfg(feature = "catalogue")]
    pub mod catalogue {
        pub use crate::catalogue::*;
    }

    #[cfg(feature = "render")]
    pub mod render {
        pub use crate::render::*;
    }
}
