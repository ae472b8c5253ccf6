//! Tests of the public API.

mod analysis;
mod batch;
mod check;
mod engines;
mod files;
mod generate;
mod large;
mod limits;
mod mutation;
mod ordered;
mod published;
mod values;

use clocksolve::{Engine, Error, Outcome, Puzzle, PuzzleFile, Solver, State, Strategy, Target};

fn parse(text: &str) -> PuzzleFile {
    PuzzleFile::parse(text).unwrap_or_else(|error| panic!("{error}\nin:\n{text}"))
}

fn bundled_text(name: &str) -> String {
    std::fs::read_to_string(format!("{}/puzzles/{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn bundled(name: &str) -> PuzzleFile {
    parse(&bundled_text(name))
}

/// Lights Out with every lamp at 1.
fn lit_board(side: usize, modulus: u32) -> PuzzleFile {
    parse(&format!("modulus = {modulus}\nstart = 1\n[grid]\nrows = {side}\ncolumns = {side}"))
}

fn solve_by(engine: Engine, puzzle: &Puzzle, start: &State, target: &Target) -> Outcome {
    Solver::new(puzzle).strategy(Strategy::Only(engine)).solve(start, target).unwrap().outcome().clone()
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// The codes of a result's faults.
fn codes<T>(result: Result<T, Error>) -> Vec<String> {
    match result {
        Ok(_) => Vec::new(),
        Err(Error::Invalid(faults)) => faults.iter().map(|fault| fault.code().into()).collect(),
        Err(other) => panic!("{other}"),
    }
}
