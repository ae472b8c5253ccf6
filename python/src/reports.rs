//! The other commands. Each returns what the command prints: its JSON, and its text.

use std::io::Write;

use clocksolve::render::analysis::{self, Findings};
use clocksolve::render::check::{self as checks, Checked};
use clocksolve::render::verification::{Given, Verification};
use clocksolve::render::{diagnostic, diff as diffs, json, levels, words};
use clocksolve::{Analysis, Chance, DeadEnds, Diff, Effort, Error, Level, LevelRequest, Move, Solver};
use pyo3::prelude::*;

use crate::errors::{bad_input, exception, plain};
use crate::file::{Challenge, File, Source};
use crate::states::read_moves;
use crate::work::{Limits, strategy};

type Printed = (String, String);

pub fn json_text(line: Vec<u8>) -> String {
    String::from_utf8(line).expect("JSON is UTF-8")
}

fn heading(source: &Source) -> Vec<u8> {
    Vec::from(words::heading(&source.file) + "\n\n")
}

/// Also returns the limit that cut it short. Without `chosen`, the starts are all those of the file.
#[pyfunction]
pub fn analyze(
    py: Python<'_>,
    file: &File,
    chosen: Option<&Challenge>,
    target: Option<&str>,
    is_full: bool,
    random_presses: Option<u64>,
    limits: &Limits,
) -> PyResult<(Printed, Option<String>)> {
    let source = file.0.clone();
    let mut starts = chosen.map_or_else(|| source.file.challenges(), |chosen| vec![chosen.0.clone()]);
    if random_presses.is_some() && starts.is_empty() {
        return Err(bad_input("usage", format!("{} has no `start` to play from; give one", source.file.title())));
    }
    let has_target = target.is_some();
    let target = file.target(target, chosen.map_or(source.file.target(), |chosen| &chosen.0.target))?;
    if has_target {
        starts.iter_mut().for_each(|start| start.target = target.clone());
    }
    let effort = if is_full { Effort::Full } else { Effort::Quick };
    let work = move |limits: &_| -> Result<_, Error> {
        let puzzle = source.file.puzzle();
        let origins: Vec<_> = starts.iter().map(|challenge| (&challenge.start, &challenge.target)).collect();
        let play = |presses| Chance::of_random_play(puzzle, &origins, presses, effort, limits);
        let chances = random_presses.map(play).transpose()?.unwrap_or_default();
        let found = Analysis::new(puzzle, &target, effort, limits)?;
        let dead_ends = DeadEnds::find(puzzle, &target, &origins, effort, limits)?;
        let random_play = random_presses.map(|presses| (presses, &chances[..]));
        let findings =
            Findings { puzzle, effort, analysis: &found, starts: &starts, dead_ends: &dead_ends, random_play };
        let mut text = heading(&source);
        analysis::text::write(&mut text, &findings)?;
        let fields = json_text(json::line(&analysis::json::Report::new(&findings)));
        let stop = found.stopped().or(chances.iter().find_map(|chance| chance.err()));
        Ok(((fields, plain(&text)), stop.map(|stop| stop.to_string())))
    };
    limits.run(py, work)?.map_err(exception)
}

#[pyfunction]
pub fn check(py: Python<'_>, file: &File, engine: &str, denies_warnings: bool, limits: &Limits) -> PyResult<Printed> {
    let (source, strategy) = (file.0.clone(), strategy(engine)?);
    let work = move |limits: &_| -> Result<_, Error> {
        let checked = match source.file.check(strategy, limits) {
            result @ (Ok(_) | Err(Error::Stopped(_))) => Checked::new(&source.origin, result, denies_warnings),
            Err(error) => return Err(error),
        };
        let mut text = Vec::new();
        for finding in &checked.findings {
            writeln!(text, "{}", diagnostic::render(finding, Some(&source.origin), Some(&source.text)))?;
        }
        checks::text::write_summary(&mut text, &checked)?;
        Ok((json_text(json::line(&checks::json::Check::new(&checked))), plain(&text)))
    };
    limits.run(py, work)?.map_err(exception)
}

#[pyfunction]
pub fn diff(py: Python<'_>, old: &File, new: &File, is_full: bool, limits: &Limits) -> PyResult<Printed> {
    let (old, new) = (old.0.clone(), new.0.clone());
    let work = move |limits: &_| -> Result<_, Error> {
        let diff = Diff::new(&old.file, &new.file, limits);
        let impact = diff.impact(if is_full { Effort::Full } else { Effort::Quick }, limits)?;
        // Two that were made from keys, or read from one path, have the same origin.
        let old_name = if old.origin == new.origin && !diff.is_same() { "its old version" } else { &old.origin };
        let text = diffs::text(&diff, Some(&impact).filter(|_| !diff.is_same()), [old_name, &new.origin]);
        Ok((json_text(json::line(&diffs::Json::new(&diff, &impact))), plain(text.as_bytes())))
    };
    limits.run(py, work)?.map_err(exception)
}

/// The keywords of `Puzzle.generate`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct LevelOptions {
    count: usize,
    cost: Option<(u64, u64)>,
    seed: u64,
    ramp: bool,
    unique: bool,
    no_mirrors: bool,
    not_greedy: bool,
    unsolvable: usize,
}

/// Returns the levels, and why there are no more if they are too few.
#[pyfunction]
pub fn generate(
    py: Python<'_>,
    file: &File,
    options: LevelOptions,
    target: Option<&str>,
    limits: &Limits,
) -> PyResult<(Vec<Printed>, Vec<String>)> {
    let source = file.0.clone();
    let target = file.target(target, source.file.target())?;
    let mut request = LevelRequest::new(options.count)
        .unsolvable(options.unsolvable)
        .ramp(options.ramp)
        .unique(options.unique)
        .no_mirrors(options.no_mirrors)
        .not_greedy(options.not_greedy)
        .meeting(&source.file)
        .seed(options.seed);
    if let Some((least, most)) = options.cost {
        request = request.cost(least..=most);
    }
    let work = move |limits: &_| -> Result<_, Error> {
        let puzzle = source.file.puzzle();
        let made = request.generate(puzzle, &target, limits)?;
        let print = |level: &Level| {
            let fields = json_text(json::line(&levels::Json::new(puzzle, &request, level, None)));
            (fields, puzzle.format_state(level.start()))
        };
        Ok((made.found().iter().map(print).collect(), levels::notes(&request, made.summary())))
    };
    limits.run(py, work)?.map_err(exception)
}

#[pyfunction]
pub fn verify(
    py: Python<'_>,
    file: &File,
    challenge: &Challenge,
    moves: Option<Vec<(String, Option<i64>)>>,
    counts: Option<Vec<i64>>,
    engine: &str,
    limits: &Limits,
) -> PyResult<Printed> {
    let (source, challenge, strategy) = (file.0.clone(), challenge.0.clone(), strategy(engine)?);
    let puzzle = source.file.puzzle();
    let (moves, given) = match (moves, counts) {
        (Some(moves), None) => (read_moves(puzzle, &moves, "moves")?, Given::AsSequence),
        (None, Some(counts)) => {
            if let Some(reason) = words::why_order_matters(puzzle) {
                return Err(bad_input("usage", format!("{reason}; give moves, not counts")));
            }
            if counts.len() != puzzle.switches().len() {
                let (wanted, found) = (words::counted(puzzle.switches().len(), "count"), counts.len());
                return Err(bad_input("usage", format!("expected {wanted}, one for each switch, found {found}")));
            }
            ((0..).zip(counts).map(|(switch, times)| Move::new(switch, times)).collect(), Given::AsCounts)
        }
        _ => return Err(bad_input("usage", "give either moves or counts")),
    };
    let has_time_limit = limits.has_time_limit;
    let work = move |limits: &_| -> Result<_, Error> {
        let puzzle = source.file.puzzle();
        let verification = Verification::new(puzzle, &challenge, &moves, given)?;
        let mut solver = Solver::new(puzzle).strategy(strategy).limits(limits).fewest_runs(false);
        // The least cost is only a remark here, so it may hold the verdict up only if it was given time.
        let outcome = match has_time_limit {
            true => solver.solve(&challenge.start, &challenge.target)?.outcome().clone(),
            false => solver.solve_briefly(&challenge.start, &challenge.target, &|_| true)?,
        };
        let mut text = heading(&source);
        verification.write(&mut text, &outcome)?;
        Ok((json_text(json::line(&verification.json(&outcome))), plain(&text)))
    };
    limits.run(py, work)?.map_err(exception)
}
