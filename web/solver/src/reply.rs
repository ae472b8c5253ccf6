//! The reply to each request, as JSON.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::time::Duration;

use clocksolve::catalogue;
use clocksolve::render::explanation::Reasoning;
use clocksolve::render::page::{Game, Level};
use clocksolve::render::{analysis, words};
use clocksolve::{Analysis, Answer, Diagnostic, Effort, Error, Limits, Outcome, Puzzle, Solver, Strategy};
use clocksolve::{Challenge, DeadEnds, PuzzleFile};
use serde::Serialize;
use serde_json::json;
use web_time::Instant;

use crate::mend::single_changes;
use crate::question::{Question, levels};

/// wasm32 has 4 GiB in all, and a phone's browser gives far less.
const MEMORY_LIMIT: u64 = 1 << 30;
/// The least time between two reports of the same best cost.
const REPORT_INTERVAL: Duration = Duration::from_millis(50);
const MAX_FINDINGS: usize = 200;

pub fn json(reply: &impl Serialize) -> String {
    serde_json::to_string(reply).expect("all keys are text")
}

/// A finding, with its place as JavaScript counts it: in UTF-16 units.
#[derive(Serialize)]
struct Marked {
    #[serde(flatten)]
    finding: Diagnostic,
    span: Option<[usize; 2]>,
}

impl Marked {
    fn all(findings: &[Diagnostic], text: &str) -> Vec<Marked> {
        let units = |bytes: usize| text[..text.floor_char_boundary(bytes)].encode_utf16().count();
        let mark = |finding: &Diagnostic| {
            let span = finding.span().map(|span| [units(span.start), units(span.end)]);
            Marked { finding: finding.clone(), span }
        };
        findings.iter().take(MAX_FINDINGS).map(mark).collect()
    }
}

#[derive(Serialize)]
pub struct Failure(Vec<Marked>);

impl Failure {
    pub fn plain(code: &'static str, message: impl Display) -> Self {
        Failure(vec![Marked { finding: Diagnostic::error(code, message.to_string()), span: None }])
    }

    pub fn in_text(error: &Error, text: &str) -> Self {
        match error {
            Error::Invalid(diagnostics) => Failure(Marked::all(diagnostics, text)),
            other => Failure::plain("failed", other),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::in_text(&error, "")
    }
}

fn limits() -> Limits {
    thread_local! {
        static LAST_REPORT: Cell<Option<(Option<u64>, Instant)>> = const { Cell::new(None) };
    }
    LAST_REPORT.set(None);
    Limits::default().memory(MEMORY_LIMIT).on_progress(|best, lower_bound| {
        if LAST_REPORT.get().is_none_or(|(reported, at)| reported != best || at.elapsed() >= REPORT_INTERVAL) {
            LAST_REPORT.set(Some((best, Instant::now())));
            crate::report_progress(best, lower_bound);
        }
    })
}

fn unsolved(levels: impl IntoIterator<Item = Challenge>) -> Vec<(Challenge, Option<Outcome>)> {
    levels.into_iter().map(|level| (level, None)).collect()
}

pub fn catalogue() -> Result<String, Failure> {
    let mut entries = Vec::new();
    for (name, toml) in catalogue::all() {
        let file = Question { toml: toml.into(), ..Question::default() }.file()?;
        let first_level = unsolved(levels(&file).into_iter().take(1));
        entries.push(json!({ "name": name, "toml": toml, "puzzle": Game::new(&file, &first_level) }));
    }
    Ok(json(&entries))
}

fn has_start(question: &Question, file: &PuzzleFile) -> bool {
    question.start.is_some() || file.start().is_some() || !file.cases().is_empty()
}

pub fn open(question: &Question) -> Result<String, Failure> {
    #[derive(Serialize)]
    struct Opened<'a> {
        puzzle: Game<'a>,
        level: Level<'a>,
        has_start: bool,
    }
    let file = &question.file()?;
    Ok(json(&Opened {
        puzzle: Game::new(file, &unsolved(levels(file))),
        level: Level::new(file.puzzle(), &question.challenge(file)?, None),
        has_start: has_start(question, file),
    }))
}

thread_local! {
    /// Kept so that asking for its reasons doesn't solve it again.
    static LAST_PROVED: RefCell<Option<(Question, Answer)>> = const { RefCell::new(None) };
}

fn answer(question: &Question, puzzle: &Puzzle, challenge: &Challenge, limits: &Limits) -> Result<Answer, Error> {
    if let Some((_, answer)) = LAST_PROVED.with_borrow(Clone::clone).filter(|(asked, _)| asked == question) {
        return Ok(answer);
    }
    let answer = Solver::new(puzzle).limits(limits).solve(&challenge.start, &challenge.target)?;
    if answer.outcome().cost().is_some() {
        LAST_PROVED.set(Some((question.clone(), answer.clone())));
    }
    Ok(answer)
}

pub fn solve(question: &Question, milliseconds: Option<u64>) -> Result<String, Failure> {
    let file = question.file()?;
    let challenge = question.challenge(&file)?;
    let puzzle = &file.puzzle().with_presses_spent(&question.spent);
    let limits = match milliseconds {
        Some(allowed) => limits().deadline(Instant::now() + Duration::from_millis(allowed)),
        None => limits(),
    };
    // Cancel ends the worker, so the library can't add this bound then, as it does at a limit. Where
    // the target offers a choice, counting may take longer than solving.
    if challenge.target.positions().is_some() {
        crate::report_progress(None, puzzle.lower_bound(&challenge.start, &challenge.target)?);
    }
    let answer = answer(question, puzzle, &challenge, &limits)?;
    let outcome = answer.outcome();
    let (verdict, rest) = words::verdict(puzzle, &challenge, outcome);
    let level = Level::new(puzzle, &challenge, Some(outcome));
    Ok(json(&json!({ "level": level, "verdict": verdict, "rest": rest })))
}

pub fn mend(question: &Question, milliseconds: u64) -> Result<String, Failure> {
    let file = question.file()?;
    let deadline = Instant::now() + Duration::from_millis(milliseconds);
    let mut solver = Solver::new(file.puzzle()).limits(&limits().deadline(deadline));
    Ok(json(&single_changes(&mut solver, &question.challenge(&file)?, deadline)?))
}

pub fn explain(question: &Question) -> Result<String, Failure> {
    let file = question.file()?;
    let challenge = question.challenge(&file)?;
    let answer = answer(question, file.puzzle(), &challenge, &limits())?;
    Ok(json(&Reasoning::new(file.puzzle(), &challenge, &answer)?.paragraphs))
}

pub fn analyze(question: &Question, is_full: bool) -> Result<String, Failure> {
    let file = question.file()?;
    let Challenge { start, target, .. } = question.challenge(&file)?;
    let effort = if is_full { Effort::Full } else { Effort::Quick };
    let found = Analysis::new(file.puzzle(), &target, effort, &limits())?;
    let starts = Vec::from_iter(has_start(question, &file).then_some((&start, &target)));
    let dead_ends = DeadEnds::find(file.puzzle(), &target, &starts, effort, &limits())?;
    Ok(json(&json!({
        "dead_ends": dead_end_facts(&dead_ends),
        "facts": analysis::json::Analysis::new(file.puzzle(), &found),
        "hardest": found.hardest_start().map(|start| start.positions()),
        "stop": found.stopped().map(|stop| stop.to_string()),
    })))
}

/// Null if they are not determined.
fn dead_end_facts(dead_ends: &DeadEnds) -> serde_json::Value {
    let reach = match dead_ends {
        DeadEnds::Reversible => return json!("reversible"),
        DeadEnds::FromEach(reaches) => reaches.first(),
        DeadEnds::FromAnySolvable(reach) => Some(reach),
        _ => None,
    };
    let Some(Ok(reach)) = reach else { return json!(null) };
    let nearest = reach.nearest.as_ref().map(|nearest| {
        let moves = nearest.way.moves().into_iter().map(|step| json!({ "switch": step.switch, "times": step.times }));
        json!({ "start": nearest.start.positions(), "moves": Vec::from_iter(moves), "state": nearest.state.positions() })
    });
    json!({ "states": reach.states.to_string(), "count": reach.dead_ends.to_string(), "nearest": nearest })
}

/// The lints, and the cases and requirements that fail.
pub fn check(question: &Question) -> Result<String, Failure> {
    let report = question.file()?.check(Strategy::Auto, &limits())?;
    Ok(json(&Marked::all(report.diagnostics(), &question.toml)))
}

pub fn lint(question: &Question) -> Result<String, Failure> {
    Ok(json(&Marked::all(&question.file()?.warnings(), &question.toml)))
}
