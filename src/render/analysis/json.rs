//! An analysis as JSON.

use serde::Serialize;

use super::Findings;
use crate::Challenge;
use crate::analysis::{self as found, Count, Reach};
use crate::budget::Stop;
use crate::model::Puzzle;
use crate::render::json::{Certificate, Move, sequence};

/// The fields of `analyze`, but for those on dead ends.
#[derive(Serialize)]
pub struct Analysis<'a> {
    states: String,
    solvable_states: Option<String>,
    quiet_patterns: Option<String>,
    rank: Option<usize>,
    nullity: Option<usize>,
    always_solvable: Option<bool>,
    parts: usize,
    worst_case: Option<u64>,
    hardest_start: Option<String>,
    histogram: Option<Vec<String>>,
    quiet_basis: Option<&'a [Vec<i64>]>,
    invariants: Option<Vec<Certificate<'a>>>,
}

impl<'a> Analysis<'a> {
    /// Of an analysis of `puzzle`.
    pub fn new(puzzle: &Puzzle, analysis: &'a crate::Analysis) -> Self {
        Analysis {
            states: analysis.states().to_string(),
            solvable_states: analysis.solvable_states().map(Count::to_string),
            quiet_patterns: analysis.quiet_patterns().map(Count::to_string),
            rank: analysis.rank(),
            nullity: analysis.nullity(),
            always_solvable: analysis.always_solvable(),
            parts: analysis.parts(),
            worst_case: analysis.worst_case(),
            hardest_start: analysis.hardest_start().map(|start| puzzle.format_state(start)),
            histogram: analysis.histogram().map(|counts| counts.iter().map(Count::to_string).collect()),
            quiet_basis: analysis.quiet_basis(),
            invariants: analysis.invariants().map(|all| all.iter().map(Certificate::from).collect()),
        }
    }
}

/// An analysis with its dead ends.
#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(flatten)]
    analysis: Analysis<'a>,
    reversible: bool,
    dead_ends: Vec<DeadEnds<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    random_play: Option<Vec<Chance<'a>>>,
}

#[derive(Serialize)]
struct Chance<'a> {
    case: Option<&'a str>,
    chance: Option<f64>,
    margin: Option<f64>,
}

impl<'a> Report<'a> {
    /// All the fields of `analyze`.
    pub fn new(findings: &Findings<'a>) -> Self {
        let Findings { puzzle, analysis, starts, .. } = *findings;
        let (reversible, dead_ends) = match findings.dead_ends {
            found::DeadEnds::Reversible => (true, Vec::new()),
            found::DeadEnds::FromAnySolvable(reach) => (false, vec![DeadEnds::new(puzzle, None, reach)]),
            found::DeadEnds::FromEach(reaches) => {
                let entries =
                    starts.iter().zip(reaches).map(|(start, reach)| DeadEnds::new(puzzle, Some(start), reach));
                (false, entries.collect())
            }
        };
        let chance = |(start, found): (&'a Challenge, &Result<found::Chance, Stop>)| Chance {
            case: start.name.as_deref(),
            chance: found.ok().map(|found| found.chance),
            margin: found.ok().map(|found| found.margin),
        };
        let random_play = findings.random_play.map(|(_, chances)| starts.iter().zip(chances).map(chance).collect());
        Report { analysis: Analysis::new(puzzle, analysis), reversible, dead_ends, random_play }
    }
}

/// Those from one start, or from all solvable ones if it names no start.
#[derive(Serialize)]
struct DeadEnds<'a> {
    case: Option<&'a str>,
    start: Option<String>,
    reachable_states: Option<String>,
    count: Option<String>,
    nearest: Option<DeadEnd<'a>>,
}

#[derive(Serialize)]
struct DeadEnd<'a> {
    start: String,
    sequence: Vec<Move<'a>>,
    cost: u64,
    state: String,
}

impl<'a> DeadEnds<'a> {
    fn new(puzzle: &'a Puzzle, from: Option<&'a Challenge>, reach: &Result<Reach, Stop>) -> Self {
        let reach = reach.as_ref().ok();
        let nearest = reach.and_then(|reach| reach.nearest.as_ref()).map(|dead_end| DeadEnd {
            start: puzzle.format_state(&dead_end.start),
            sequence: sequence(puzzle, &dead_end.way),
            cost: dead_end.way.cost(),
            state: puzzle.format_state(&dead_end.state),
        });
        DeadEnds {
            case: from.and_then(|from| from.name.as_deref()),
            start: from.map(|from| puzzle.format_state(&from.start)),
            reachable_states: reach.map(|reach| reach.states.to_string()),
            count: reach.map(|reach| reach.dead_ends.to_string()),
            nearest,
        }
    }
}
