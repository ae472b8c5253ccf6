//! The JSON output. Scripts depend on it: fields may be added, but never changed.

use std::borrow::Cow;

use serde::{Serialize, Serializer};

use super::explanation::Reasoning;
use super::stats;
use crate::diagnostic::{replace_unfit, steers_terminal};
use crate::model::{Order, Outcome, Puzzle, Solution};
use crate::solve::EngineStatus;

#[derive(Serialize)]
struct Versioned<'a, T> {
    schema: u32,
    #[serde(flatten)]
    fields: &'a T,
}

/// Appends an object as one line.
pub fn append(fields: &impl Serialize, text: &mut Vec<u8>) {
    let start = text.len();
    serde_json::to_writer(&mut *text, &Versioned { schema: 1, fields })
        .expect("these types always serialise, and memory takes any write");
    if !text[start..].is_ascii() || memchr::memchr2(b'#', 0x7f, &text[start..]).is_some() {
        let escaped = escaped(&String::from_utf8_lossy(&text[start..]));
        text.splice(start.., escaped.into_bytes());
    }
    text.push(b'\n');
}

/// One line of JSON with the same meaning, which can't steer a terminal, and has no `##[` for the GitHub
/// Actions runner to take for a command. Either can only stand in a string.
pub(super) fn escaped(json: &str) -> String {
    replace_unfit(json, steers_terminal, |code| format!("\\u{code:04x}")).replace("##[", "##\\u005b")
}

/// An object as one line.
pub fn line(fields: &impl Serialize) -> Vec<u8> {
    let mut text = Vec::new();
    append(fields, &mut text);
    text
}

/// The `status` of an answer.
pub fn outcome_name(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Solved(_) => "solved",
        Outcome::Unsolvable(_) => "unsolvable",
        Outcome::Stopped(_) => "stopped",
    }
}

pub(super) fn status_name(status: EngineStatus) -> &'static str {
    match status {
        EngineStatus::Agreed => "agreed",
        EngineStatus::Stopped(_) => "stopped",
        EngineStatus::Skipped(_) => "skipped",
    }
}

/// An object whose fields keep their order.
struct Pairs<T>(Vec<(&'static str, T)>);

impl<T: Serialize> Serialize for Pairs<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

#[derive(Serialize)]
pub(super) struct Move<'a> {
    switch: Cow<'a, str>,
    times: i64,
}

/// A solution's moves, in an order that works.
pub(super) fn sequence<'a>(puzzle: &'a Puzzle, solution: &Solution) -> Vec<Move<'a>> {
    let named =
        |step: crate::Move| Move { switch: puzzle.switches.name(&puzzle.clocks, step.switch), times: step.times };
    solution.moves().into_iter().map(named).collect()
}

#[derive(Serialize)]
pub(super) struct Certificate<'a> {
    modulus: u32,
    weights: &'a [u32],
}

impl<'a> From<&'a crate::Certificate> for Certificate<'a> {
    fn from(certificate: &'a crate::Certificate) -> Self {
        Certificate { modulus: certificate.modulus(), weights: certificate.weights() }
    }
}

/// Why tiles can't reach one pattern of the target.
#[derive(Serialize)]
struct Obstacle<'a> {
    kind: &'static str,
    text: &'a str,
}

/// The fields of `solve`.
// A field of two `Option`s is left out where it doesn't apply, and null where it has no value.
#[derive(Serialize)]
pub struct Answer<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    case: Option<&'a str>,
    status: &'static str,
    cost: Option<u64>,
    presses: Option<&'a [i64]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sequence: Option<Option<Vec<Move<'a>>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<Vec<&'a [i64]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sequences: Option<Vec<Vec<Move<'a>>>>,
    engines: Pairs<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasons: Option<Pairs<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    certificate: Option<Option<Certificate<'a>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    obstacles: Vec<Obstacle<'a>>,
    /// With `--explain`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<&'a Reasoning>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stats: Vec<stats::Json>,
}

impl<'a> Answer<'a> {
    /// `case` is the name of the case, if the start is one.
    pub fn new(puzzle: &'a Puzzle, answer: &'a crate::Answer, case: Option<&'a str>, lists_solutions: bool) -> Self {
        let best = answer.solution();
        let mut obstacles = Vec::new();
        let (lower_bound, certificate) = match answer.outcome() {
            Outcome::Solved(_) => (None, None),
            Outcome::Unsolvable(proof) => {
                let statements = proof.iter().flat_map(|proof| &proof.pieces).flat_map(|pieces| &pieces.1);
                obstacles.extend(statements.map(|statement| Obstacle { kind: statement.kind, text: &statement.text }));
                (None, Some(proof.as_ref().filter(|proof| proof.is_sum()).map(Certificate::from)))
            }
            Outcome::Stopped(unproved) => (Some(unproved.lower_bound()), None),
        };
        let sequences = || answer.solutions().iter().map(|solution| sequence(puzzle, solution)).collect();
        let (sequence, sequences) = match puzzle.order() {
            Order::Irrelevant => (None, None),
            Order::Unreduced | Order::Matters => {
                (Some(best.map(|best| sequence(puzzle, best))), lists_solutions.then(sequences))
            }
        };
        let others = answer.engines().filter(|(_, status)| *status != EngineStatus::Agreed);
        let reasons: Vec<_> = others.map(|(engine, status)| (engine.name(), status.to_string())).collect();
        Answer {
            case,
            status: outcome_name(answer.outcome()),
            cost: best.map(Solution::cost),
            presses: best.map(Solution::presses),
            lower_bound,
            sequence,
            solutions: lists_solutions.then(|| answer.solutions().iter().map(Solution::presses).collect()),
            sequences,
            engines: Pairs(answer.engines().map(|(engine, status)| (engine.name(), status_name(status))).collect()),
            reasons: (!reasons.is_empty()).then_some(Pairs(reasons)),
            certificate,
            obstacles,
            explanation: None,
            stats: stats::Json::list(answer.stats()),
        }
    }
}
