//! Helpers that several folders of tests share.

#[cfg(feature = "cli")]
pub mod binary;

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use clocksolve::{Analysis, Effort, Engine, Limits, Outcome, Puzzle, PuzzleFile, Solver, State, Strategy, Target};

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn parse(text: &str) -> PuzzleFile {
    PuzzleFile::parse(text).unwrap_or_else(|error| panic!("{error}\nin:\n{text}"))
}

pub fn analyse(file: &PuzzleFile, effort: Effort) -> Analysis {
    Analysis::new(file.puzzle(), file.target(), effort, &Limits::default()).unwrap()
}

pub fn solve_by(engine: Engine, puzzle: &Puzzle, start: &State, target: &Target) -> Outcome {
    Solver::new(puzzle).strategy(Strategy::Only(engine)).solve(start, target).unwrap().outcome().clone()
}

/// What comes of a file's own start.
pub fn solve_within(file: &PuzzleFile, strategy: Strategy, limits: &Limits) -> Outcome {
    let mut solver = Solver::new(file.puzzle()).strategy(strategy).limits(limits);
    solver.solve(file.start().unwrap(), file.target()).unwrap().outcome().clone()
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Checks an outcome against the `least` cost, and returns its lower bound if it was stopped.
#[track_caller]
pub fn checked_bound(outcome: &Outcome, least: Option<u64>, context: &impl Debug) -> Option<u64> {
    let Outcome::Stopped(unproved) = outcome else {
        assert_eq!(outcome.cost(), least, "{context:?}");
        return None;
    };
    assert!(unproved.lower_bound() <= least.unwrap_or(u64::MAX), "{unproved:?} for {context:?}");
    Some(unproved.lower_bound())
}
