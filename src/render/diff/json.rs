//! `diff` as JSON, which leaves nothing out.

use serde::Serialize;

use crate::render::json::outcome_name;
use crate::{Analysis, Change, ChangeKind, Diff, Impact, LevelImpact};

/// The fields of `diff`.
#[derive(Serialize)]
pub struct Json<'a> {
    same: bool,
    clocks: Names<'a>,
    switches: Names<'a>,
    cases: Vec<Level<'a>>,
    edited_cases: Names<'a>,
    states: Pair<String>,
    solvable_states: Pair<String>,
    worst_case: Pair<u64>,
    rules: Vec<&'static str>,
    presentation: &'a [&'static str],
}

#[derive(Default, Serialize)]
struct Names<'a> {
    added: Vec<&'a str>,
    removed: Vec<&'a str>,
    changed: Vec<&'a str>,
}

#[derive(Serialize)]
struct Level<'a> {
    name: &'a str,
    old_cost: Option<u64>,
    new_cost: Option<u64>,
    old_solution_works: Option<bool>,
    old_status: Option<&'static str>,
    new_status: Option<&'static str>,
}

#[derive(Serialize)]
struct Pair<T> {
    old: Option<T>,
    new: Option<T>,
}

impl<'a> Json<'a> {
    /// `impact` is that of `diff`.
    pub fn new(diff: &'a Diff, impact: &'a Impact) -> Self {
        let mut rules = Vec::from_iter(diff.rules().iter().map(|detail| detail.key));
        rules.dedup();
        Json {
            same: diff.is_same(),
            clocks: Names::new(diff.clocks()),
            switches: Names::new(diff.switches()),
            cases: impact.levels.iter().map(Level::new).collect(),
            edited_cases: Names::new(diff.cases()),
            states: Pair::new(impact, |analysis| Some(analysis.states().to_string())),
            solvable_states: Pair::new(impact, |analysis| Some(analysis.solvable_states()?.to_string())),
            worst_case: Pair::new(impact, Analysis::worst_case),
            rules,
            presentation: diff.presentation(),
        }
    }
}

impl<'a> Names<'a> {
    fn new(changes: &'a [Change]) -> Self {
        let mut names = Names::default();
        for Change { name, kind, .. } in changes {
            match kind {
                ChangeKind::Added => names.added.push(name),
                ChangeKind::Removed => names.removed.push(name),
                ChangeKind::Changed | ChangeKind::SwappedWith(_) => names.changed.push(name),
                ChangeKind::RenamedFrom(old) => {
                    names.removed.push(old);
                    names.added.push(name);
                }
            }
        }
        names
    }
}

impl<'a> Level<'a> {
    fn new(level: &'a LevelImpact) -> Self {
        let [old_status, new_status] = level.outcomes.each_ref().map(|outcome| outcome.as_ref().map(outcome_name));
        Level {
            name: level.name.as_deref().unwrap_or("start"),
            old_cost: level.old_cost(),
            new_cost: level.new_cost(),
            old_solution_works: level.old_solution_works,
            old_status,
            new_status,
        }
    }
}

impl<T> Pair<T> {
    fn new(impact: &Impact, figure: impl Fn(&Analysis) -> Option<T>) -> Self {
        let [old, new] = impact.analyses.each_ref().map(|analysis| analysis.as_ref().and_then(&figure));
        Pair { old, new }
    }
}
