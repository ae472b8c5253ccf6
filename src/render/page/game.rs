//! A puzzle and its levels as JSON, for the page and for games that know nothing of puzzle files.
//!
//! Clocks, switches and positions are numbered from 0. `web/play/puzzle.js` declares the same shape.

use std::borrow::Cow;

use serde::Serialize;

use super::formulas::Formulas;
use super::rules::{Condition, Part, RuleWriter, any_of};
use crate::model::{Goal, Quota};
use crate::render::picture::arrangement::Arrangement;
use crate::render::picture::geometry::{Point, Size};
use crate::render::picture::goal;
use crate::render::picture::look::Look;
use crate::render::{json, words};
use crate::{Challenge, PuzzleFile};
use crate::{Outcome, Puzzle, Turn};

/// Faces that are only their positions' numbers are not listed, once all clocks have more together.
const MAX_NUMBERED_FACES: u64 = 1_000_000;

/// A puzzle and its levels, as `export --to json` writes them.
#[derive(Serialize)]
pub struct Game<'a> {
    name: String,
    description: Option<&'a str>,
    /// Whether the order of presses matters.
    ordered: bool,
    clocks: Vec<Clock<'a>>,
    switches: Vec<Switch<'a>>,
    avoid: Condition,
    uses: Vec<Uses>,
    #[serde(skip_serializing_if = "Option::is_none")]
    formulas: Option<Formulas>,
    #[serde(skip_serializing_if = "Option::is_none")]
    directions: Option<&'a [String; 2]>,
    picture: Arrangement,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    options: Vec<&'a str>,
    levels: Vec<Level<'a>>,
}

impl<'a> Game<'a> {
    /// A level without an outcome tells nothing of its solution or its cost.
    pub fn new(file: &'a PuzzleFile, levels: &'a [(Challenge, Option<Outcome>)]) -> Self {
        let puzzle = file.puzzle();
        let mut picture = Arrangement::new(puzzle);
        let mut writer = RuleWriter::new(puzzle);
        let uses = |quota: &Quota| Uses { switches: quota.switches().collect(), min: quota.min, max: quota.max };
        Game {
            name: file.title(),
            description: file.description(),
            ordered: puzzle.order_matters(),
            clocks: clocks(puzzle, &mut picture),
            switches: puzzle
                .switches()
                .enumerate()
                .map(|(index, switch)| {
                    Switch::new(switch, puzzle.switches.descriptions.get(&index), writer.press(index))
                })
                .collect(),
            avoid: puzzle.avoid().map(|avoid| writer.condition(avoid)).unwrap_or_default(),
            uses: puzzle.quotas().iter().map(uses).collect(),
            formulas: writer.finish(),
            directions: puzzle.switches.directions.as_ref(),
            picture,
            options: Vec::new(),
            levels: Level::all(puzzle, levels),
        }
    }

    /// Records which of `start`, `case` and `target` made the levels differ from the file's, so that `check`
    /// doesn't take them for stale.
    #[must_use]
    pub fn chosen_with(self, options: Vec<&'a str>) -> Self {
        Game { options, ..self }
    }
}

#[derive(Serialize)]
struct Clock<'a> {
    name: Cow<'a, str>,
    modulus: u32,
    faces: Option<Vec<Cow<'a, str>>>,
    row: usize,
    column: usize,
    overflow: &'static str,
    picture: ClockPicture,
}

#[derive(Serialize)]
struct ClockPicture {
    #[serde(flatten)]
    centre: Point,
    /// Absent for one cell.
    #[serde(flatten)]
    size: Option<Size>,
    /// The row and column, where the picture's labels tell those and the clock's name is a number that it doesn't show.
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<String>,
    #[serde(flatten)]
    look: Look,
}

fn clocks<'a>(puzzle: &'a Puzzle, picture: &mut Arrangement) -> Vec<Clock<'a>> {
    let position_count: u64 = puzzle.moduli().iter().copied().map(u64::from).sum();
    let lists_faces = !puzzle.clocks.faces.is_empty() || position_count <= MAX_NUMBERED_FACES;
    let looks = std::mem::take(&mut picture.looks);
    let is_numbered_unseen = picture.has_unseen_numbers(puzzle);
    let mut clocks = Vec::new();
    for (index, (clock, look)) in puzzle.clocks().zip(looks).enumerate() {
        let (row, column) = clock.place();
        let size = Some(picture.sizes[index]).filter(|&size| size != Size::CELL);
        let first = puzzle.clocks.first_id;
        let place = is_numbered_unseen.then(|| format!("r{}c{}", row + first, column + first));
        clocks.push(Clock {
            name: clock.name(),
            modulus: clock.modulus(),
            faces: lists_faces.then(|| (0..clock.modulus()).map(|position| clock.face(position)).collect()),
            row,
            column,
            overflow: puzzle.overflow_of(index).keyword(),
            picture: ClockPicture { centre: picture.centres[index], size, place, look },
        });
    }
    clocks
}

/// A table's `uses`.
#[derive(Serialize)]
struct Uses {
    switches: Vec<usize>,
    min: u64,
    max: Option<u64>,
}

#[derive(Serialize)]
struct Switch<'a> {
    name: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'a String>,
    turn: &'static str,
    cost: u64,
    max_presses: Option<u64>,
    period: Option<u64>,
    home: Option<usize>,
    #[serde(flatten)]
    own: Part,
    also: Vec<Part>,
}

impl<'a> Switch<'a> {
    fn new(switch: crate::Switch<'a>, description: Option<&'a String>, (own, also): (Part, Vec<Part>)) -> Self {
        Switch {
            name: switch.name(),
            description,
            turn: match switch.turn() {
                Turn::Forward => "forward",
                Turn::Both => "both",
                Turn::Any => "any",
            },
            cost: switch.cost(),
            max_presses: switch.max_presses(),
            period: switch.period(),
            home: switch.home(),
            own,
            also,
        }
    }
}

/// One level of a [`Game`].
#[derive(Serialize)]
pub struct Level<'a> {
    name: &'a str,
    description: Option<&'a str>,
    start: &'a [u32],
    #[serde(flatten)]
    aim: Aim<'a>,
    /// The target as a sentence.
    goal: String,
    #[serde(flatten)]
    answer: Option<Answer<'a>>,
}

impl<'a> Level<'a> {
    /// Without an outcome it tells nothing of its solution or its cost.
    pub fn new(puzzle: &'a Puzzle, level: &'a Challenge, outcome: Option<&Outcome>) -> Self {
        Level::with_aim(puzzle, level, outcome, Aim::new(puzzle, &level.target))
    }

    /// Levels in a row often share a target, whose formulas are then written out once.
    fn all(puzzle: &'a Puzzle, levels: &'a [(Challenge, Option<Outcome>)]) -> Vec<Self> {
        let mut all = Vec::new();
        for run in levels.chunk_by(|a, b| a.0.target == b.0.target) {
            let aim = Aim::new(puzzle, &run[0].0.target);
            all.extend(
                run.iter().map(|(level, outcome)| Level::with_aim(puzzle, level, outcome.as_ref(), aim.clone())),
            );
        }
        all
    }

    fn with_aim(puzzle: &'a Puzzle, level: &'a Challenge, outcome: Option<&Outcome>, aim: Aim<'a>) -> Self {
        Level {
            name: level.name.as_deref().unwrap_or("start"),
            description: level.description.as_deref(),
            start: level.start.positions(),
            aim,
            goal: goal::sentence(puzzle, &level.target).unwrap_or("Target: as marked in green.".into()),
            answer: outcome.map(|outcome| Answer::new(puzzle, level, outcome)),
        }
    }
}

#[derive(Clone, Serialize)]
struct Aim<'a> {
    #[serde(flatten)]
    target: Target<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    formulas: Option<Formulas>,
}

impl<'a> Aim<'a> {
    fn new(puzzle: &Puzzle, target: &'a crate::Target) -> Self {
        let mut writer = RuleWriter::new(puzzle);
        let target = match target.goal() {
            Goal::Positions(positions) => Target::Positions(positions),
            Goal::Same => Target::Keyword("same"),
            Goal::Patterns(patterns) => Target::Patterns(any_of(patterns)),
            Goal::Formulas(alternatives) => Target::Patterns(writer.target(alternatives)),
        };
        Aim { target, formulas: writer.finish() }
    }
}

#[derive(Clone, Serialize)]
enum Target<'a> {
    #[serde(rename = "target")]
    Positions(&'a [Option<u32>]),
    #[serde(rename = "target")]
    Keyword(&'static str),
    #[serde(rename = "targets")]
    Patterns(Condition),
}

#[derive(Serialize)]
struct Answer<'a> {
    status: &'static str,
    cost: Option<u64>,
    sequence: Option<Vec<json::Move<'a>>>,
    /// Why no least cost is known.
    remark: Option<String>,
}

impl<'a> Answer<'a> {
    fn new(puzzle: &'a Puzzle, level: &Challenge, outcome: &Outcome) -> Self {
        let remark = match outcome {
            Outcome::Solved(_) => None,
            Outcome::Unsolvable(_) | Outcome::Stopped(_) => Some(words::verdict(puzzle, level, outcome)),
        };
        Answer {
            status: json::outcome_name(outcome),
            cost: outcome.best().map(|best| best.cost()),
            sequence: outcome.best().map(|best| json::sequence(puzzle, best)),
            remark: remark.map(|(verdict, rest)| verdict + &rest),
        }
    }
}
