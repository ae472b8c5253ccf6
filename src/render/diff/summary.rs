//! Chooses what people are shown of a difference.

use rustc_hash::FxHashMap;

use crate::model::listed;
use crate::render::analysis::screen::number;
use crate::render::analysis::text::share;
use crate::render::words::counted;
use crate::tuning::MAX_DETAILED_CHANGES;
use crate::{Analysis, Change, ChangeKind, Detail, Diff, Impact, LevelImpact, Move, Outcome, Puzzle, sort};

/// For each of clocks, switches and levels.
const MAX_ROWS: usize = 12;
const MAX_NAMES: usize = 3;
const MAX_MOVES: usize = 12;
const LONGEST_TEXT: usize = 240;
pub const UNDETERMINED: &str = "not determined";
pub const UNPROVED: &str = "it is written differently, but may mean the same";
pub const REINTERPRETED: &str = "it reads as before, but means something else";

/// Clocks or switches that changed in the same way.
pub struct Group<'a> {
    pub names: Vec<&'a str>,
    pub kind: &'a ChangeKind,
    pub details: &'a [Detail],
}

pub struct Section<'a> {
    pub title: &'static str,
    pub noun: &'static str,
    pub groups: Vec<Group<'a>>,
    /// A sentence on those that are not shown.
    pub rest: Option<String>,
}

pub struct Level<'a> {
    pub name: &'a str,
    pub change: Option<&'a Change>,
    /// In words, unless the file lacks the level.
    pub costs: [Option<String>; 2],
    /// What has become of the old solution, as the end of a sentence about it.
    pub fate: Option<String>,
    /// The old one and the new one, if they are worth showing.
    pub solutions: [Option<String>; 2],
}

pub struct Summary<'a> {
    pub sections: Vec<Section<'a>>,
    pub levels: Vec<Level<'a>>,
    /// Sentences on the levels that are not shown.
    pub other_levels: Vec<String>,
    pub figures: [(&'static str, [String; 2]); 2],
}

impl<'a> Summary<'a> {
    pub fn new(diff: &'a Diff, impact: &'a Impact) -> Self {
        let kinds = [("Clocks", "clock", diff.clocks()), ("Switches", "switch", diff.switches())];
        let sections = kinds.into_iter().filter(|(.., changes)| !changes.is_empty());
        let (levels, other_levels) = levels(diff, impact);
        let figure = |words: fn(&Analysis) -> Option<String>| {
            impact.analyses.each_ref().map(|analysis| analysis.as_ref().and_then(words).unwrap_or(UNDETERMINED.into()))
        };
        Summary {
            sections: sections.map(|(title, noun, changes)| Section::new(title, noun, changes)).collect(),
            levels,
            other_levels,
            figures: [("Solvable states", figure(solvable)), ("Worst case", figure(worst_case))],
        }
    }
}

/// The first words, given what to call the two files.
pub fn headline(diff: &Diff, [old, new]: [String; 2]) -> String {
    let changes = || diff.clocks().iter().chain(diff.switches()).chain(diff.cases());
    let is_in_doubt = |details: &[Detail]| !details.is_empty() && details.iter().all(|detail| !detail.is_proved);
    if diff.is_same() {
        format!("{new} is the same puzzle as {old}")
    } else if changes().all(|change| change.kind == ChangeKind::Changed && is_in_doubt(&change.details))
        && diff.rules().iter().all(|detail| !detail.is_proved)
    {
        format!("{new} may differ from {old}")
    } else {
        format!("{new} differs from {old}")
    }
}

/// A sentence on what differs but doesn't count.
pub fn presentation(diff: &Diff) -> Option<String> {
    let keys = diff.presentation().iter().map(|&key| key.to_owned());
    (keys.len() > 0).then(|| format!("Changed with no effect on play: {}.", listed(keys, usize::MAX, ", ", " and ")))
}

/// Users' text may be of any length.
pub fn shortened(text: &str) -> String {
    let more = if text.chars().nth(LONGEST_TEXT).is_some() { "…" } else { "" };
    crate::diagnostic::escaped(&format!("{text:.LONGEST_TEXT$}{more}"))
}

impl Group<'_> {
    /// Such as `a, b, c and 4 more`, with each as `name` writes it.
    pub fn title(&self, name: impl Fn(&str) -> String) -> String {
        listed(self.names.iter().map(|own| name(own)), MAX_NAMES, ", ", " and ")
    }
}

impl<'a> Section<'a> {
    fn new(title: &'static str, noun: &'static str, changes: &'a [Change]) -> Self {
        let mut groups: Vec<Group> = Vec::new();
        let mut left_out = [("added", 0), ("removed", 0), ("changed", 0)];
        let mut shown = [0; 3];
        let class = |change: &Change| match change.kind {
            ChangeKind::Added => 0,
            ChangeKind::Removed => 1,
            ChangeKind::Changed | ChangeKind::RenamedFrom(_) | ChangeKind::SwappedWith(_) => 2,
        };
        // Each class gets a share of the rows, so that many changes can't hide a removal.
        let classes = (0..3).filter(|&own| changes.iter().any(|change| class(change) == own)).count();
        let room = if changes.len() <= MAX_ROWS { MAX_ROWS } else { MAX_ROWS / classes };
        for (index, change @ Change { name, kind, details }) in changes.iter().enumerate() {
            if index >= MAX_DETAILED_CHANGES {
                left_out[class(change)].1 += 1;
                continue;
            }
            match groups.iter_mut().find(|group| group.kind == kind && group.details == details) {
                Some(group) => group.names.push(name),
                None if shown[class(change)] < room => {
                    shown[class(change)] += 1;
                    groups.push(Group { names: vec![name], kind, details });
                }
                None => left_out[class(change)].1 += 1,
            }
        }
        let total: usize = left_out.iter().map(|(_, count)| count).sum();
        let counts = left_out.iter().filter(|(_, count)| *count > 0).map(|(word, count)| format!("{count} {word}"));
        let counts = Vec::from_iter(counts).join(", ");
        let rest = (total > 0).then(|| format!("Not shown: {counts}. The JSON names them all."));
        Section { title, noun, groups, rest }
    }

    /// The switches that have swapped what they do, each pair once.
    pub fn swaps(&self) -> Vec<[&'a str; 2]> {
        let mut swaps = Vec::new();
        for group in &self.groups {
            if let ChangeKind::SwappedWith(other) = group.kind
                && !swaps.contains(&[&**other, group.names[0]])
            {
                swaps.push([group.names[0], &**other]);
            }
        }
        swaps
    }
}

/// How a level has fared, the worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Unsolvable,
    Edited,
    OtherCost,
    OtherSolution,
    Undetermined,
    Unchanged,
}

fn fate(level: &LevelImpact, is_edited: bool) -> Fate {
    match &level.outcomes {
        [Some(Outcome::Solved(_) | Outcome::Stopped(_)), Some(Outcome::Unsolvable(_))] => Fate::Unsolvable,
        [None, _] | [_, None] => Fate::Edited,
        _ if is_edited => Fate::Edited,
        [Some(Outcome::Stopped(_)), _] | [_, Some(Outcome::Stopped(_))] => match level.old_solution_works {
            Some(false) => Fate::OtherSolution,
            Some(true) | None => Fate::Undetermined,
        },
        _ if level.old_cost() != level.new_cost() => Fate::OtherCost,
        _ if level.old_solution_cost != level.new_cost() => Fate::OtherSolution,
        _ => Fate::Unchanged,
    }
}

fn levels<'a>(diff: &'a Diff, impact: &'a Impact) -> (Vec<Level<'a>>, Vec<String>) {
    // An unnamed case that was removed may leave its name to the next.
    let changes = diff.cases().iter().map(|change| ((&*change.name, change.kind == ChangeKind::Removed), change));
    let changes = FxHashMap::from_iter(changes);
    let with_change = |level: &'a LevelImpact| {
        let change = level.name.as_deref().and_then(|name| changes.get(&(name, level.outcomes[1].is_none()))).copied();
        (fate(level, change.is_some()), level, change)
    };
    let (mut shown, mut others): (Vec<_>, Vec<_>) =
        impact.levels.iter().map(with_change).partition(|(fate, ..)| *fate < Fate::Undetermined);
    if shown.len() > MAX_ROWS {
        sort::by_key(&mut shown, |(fate, ..)| *fate);
        others.extend(shown.drain(MAX_ROWS..));
    }
    let kinds = [
        (Fate::Unsolvable, "No longer solvable"),
        (Fate::Edited, "Added, removed or edited"),
        (Fate::OtherCost, "With another cost"),
        (Fate::OtherSolution, "With another solution"),
        (Fate::Undetermined, "Cost not determined"),
        (Fate::Unchanged, "With the same cost and solution"),
    ];
    let sentence = |(wanted, words): (Fate, &str)| {
        let count = others.iter().filter(|(fate, ..)| *fate == wanted).count();
        (count > 0)
            .then(|| format!("{words}: {}.", counted(count, if shown.is_empty() { "level" } else { "other level" })))
    };
    let sentences = kinds.into_iter().filter_map(sentence).collect();
    (shown.into_iter().map(|(_, level, change)| Level::new(diff, level, change)).collect(), sentences)
}

impl<'a> Level<'a> {
    fn new(diff: &Diff, level: &'a LevelImpact, change: Option<&'a Change>) -> Self {
        let [old, new] = diff.files().map(|file| file.puzzle());
        let best = level.outcomes[1].as_ref().and_then(Outcome::best);
        let is_beaten = level.old_solution_cost.zip(best).is_some_and(|(cost, best)| best.cost() < cost);
        let fate = level.old_solution_works.map(|_| match level.old_solution_cost {
            None => "fails".into(),
            Some(cost) if is_beaten => format!("still works, at cost {cost}"),
            Some(_) => "still works".into(),
        });
        let has_failed = level.old_solution_works == Some(false);
        let solutions = [
            level.old_solution.as_ref().filter(|_| has_failed).map(|moves| written(old, moves)),
            best.filter(|_| level.old_solution_works != Some(true) || is_beaten)
                .map(|best| written(new, &best.moves())),
        ];
        let costs = level.outcomes.each_ref().map(|outcome| outcome.as_ref().map(cost));
        Level { name: level.name.as_deref().unwrap_or("start"), change, costs, fate, solutions }
    }
}

/// As `verify --sequence` takes them.
fn written(puzzle: &Puzzle, moves: &[Move]) -> String {
    let more = if moves.len() > MAX_MOVES { " and " } else { ", " };
    let words = listed(moves.iter().map(|&step| puzzle.format_move(step)), MAX_MOVES, ", ", more);
    if moves.is_empty() { "no press".into() } else { words }
}

fn cost(outcome: &Outcome) -> String {
    match (outcome, outcome.best()) {
        (Outcome::Solved(solution), _) => solution.cost().to_string(),
        (Outcome::Unsolvable(_), _) => "unsolvable".into(),
        (Outcome::Stopped(_), Some(best)) => format!("at most {}", best.cost()),
        (Outcome::Stopped(_), None) => UNDETERMINED.into(),
    }
}

fn solvable(analysis: &Analysis) -> Option<String> {
    let (solvable, states) = (analysis.solvable_states()?, analysis.states());
    Some(format!("{} ({})", number(solvable), share(solvable, states)))
}

fn worst_case(analysis: &Analysis) -> Option<String> {
    let is_hopeless = analysis.solvable_states().is_some_and(|count| count.to_u64() == Some(0));
    if is_hopeless { Some("none".into()) } else { analysis.worst_case().map(|cost| cost.to_string()) }
}
