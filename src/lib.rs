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
//! # Rules that depend on the state
//!
//! A switch may have a [`Condition`], and [`Effect`]s beyond its steps. [`Switch`] reads them back.
//!
//! ```
//! use clocksolve::{Effect, Pattern, Puzzle, Solver, State, SwitchBuilder, Target};
//!
//! // A gap, 0, and two tiles in a row. A tile slides left into the gap.
//! let slide = |gap: usize| {
//!     let swap = Effect::Cycle(vec![gap, gap + 1]);
//!     SwitchBuilder::new([]).only_if(Pattern::showing([(gap, 0)])).effects([swap])
//! };
//! let puzzle = Puzzle::builder([3, 3, 3]).switch(slide(0)).switch(slide(1)).build()?;
//! assert_eq!(puzzle.switch(1).unwrap().effects(), [Effect::Cycle(vec![1, 2])]);
//!
//! let answer = Solver::new(&puzzle).solve(&State::new([0, 1, 2]), &Target::new([1, 2, 0]))?;
//! assert_eq!(answer.outcome().cost(), Some(2));
//! # Ok::<(), clocksolve::Error>(())
//! ```
//!
//! # The commands
//!
//! The command-line tool, the browser app and the Python package use nothing but this API.
//!
//! | Command | Asks | And prints with `render::` |
//! |---|---|---|
//! | `solve` | [`Solver`] | `answer`, `json`, `explanation` |
//! | `batch` | [`Batch`], [`PuzzleBatch`] | `json` |
//! | `check` | [`PuzzleFile::check`], [`Check`], [`LevelData`] | `check`, `diagnostic` |
//! | `analyze` | [`Analysis`], [`DeadEnds`], [`Chance`] | `analysis` |
//! | `diff` | [`Diff`] | `diff` |
//! | `generate` | [`LevelRequest`] | `levels`, `cases`, `spreadsheet` |
//! | `design` | [`DesignRequest`] | `diagnostic` |
//! | `verify` | [`Replay`] | `verification` |
//! | `export` | [`Puzzle::wiring_dot`], [`Puzzle::states_dot`] | `picture`, `page`, `sheet`, `lp` |
//!
//! The library never prints, and uses the current rayon thread pool. Turn off the default `cli`
//! feature to leave out all that only the command-line tool needs. The features `render` and
//! `catalogue` then bring back those two modules.

#![cfg_attr(not(feature = "render"), allow(dead_code, reason = "parts of the model serve the renderers alone"))]

// Lets unit tests share the integration tests' naive oracle.
#[cfg(test)]
extern crate self as clocksolve;

mod algebra;
mod analysis;
mod batch;
mod budget;
#[cfg(feature = "catalogue")]
pub mod catalogue;
mod check;
mod design;
mod diagnostic;
mod diff;
mod engine;
#[cfg(feature = "render")]
mod explain;
mod file;
mod formula;
mod game;
mod generate;
mod group;
mod model;
mod platform;
mod problem;
#[cfg(feature = "render")]
pub mod render;
mod schedule;
mod scout;
mod solve;
mod sort;
mod stats;
mod table;
mod text;
mod tuning;
mod verify;
mod wiring;

pub use analysis::{Analysis, Chance, Count, DeadEnd, DeadEnds, Effort, Reach};
pub use batch::{Batch, PuzzleBatch};
pub use budget::{Limits, Stop, Watch};
pub use check::{CaseReport, Check, DataFormat, FieldNames, LevelData, Report, Verdict};
pub use design::{Design, DesignOutcome, DesignRequest};
pub use diagnostic::{Diagnostic, Error, Severity};
pub use diff::{Change, ChangeKind, Detail, Diff, Impact, LevelImpact};
pub use file::{Case, Challenge, PuzzleFile, ReadOptions, schema};
pub use generate::{Level, LevelKind, LevelRequest, LevelSummary, Levels, RuledOut, Shortfall};
pub use model::{
    Alternative, Certificate, Clock, Condition, Effect, EffectFormula, Formula, Move, Outcome, Overflow, Part, Pattern,
    Puzzle, PuzzleBuilder, Quota, Solution, State, Switch, SwitchBuilder, Target, Turn, Unproved,
};
pub use solve::{Answer, Engine, EngineStatus, Skip, Solver, Strategy};
pub use stats::Stats;
pub use text::as_utf8;
pub use verify::Replay;
