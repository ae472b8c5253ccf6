//! Matches the switches of two puzzles, and says how they differ.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::change::{Change, ChangeKind, Detail};
use super::form::Press;
use super::frame::Frame;
use super::judge::Judge;
use super::pairing::{NEW, OLD, Pairing, SIDES};
use super::verdict::Verdict;
use super::words::{self, MAX_ITEMS};
use crate::model::{Puzzle, Quota, Turn, listed};
use crate::tuning::MAX_DETAILED_CHANGES;

/// Where a switch's name comes from.
#[derive(Clone, Copy, PartialEq)]
enum Naming {
    Given,
    /// From the clock that it sits on, in a grid or a graph.
    Home,
    /// From the name of its stamp, and a cell and a way that depend on how the stamp was drawn.
    Stamp,
    /// It has a number, or a name that an unnamed table made.
    None,
}

const NAMINGS: [Naming; 4] = [Naming::Given, Naming::Home, Naming::Stamp, Naming::None];

fn naming(puzzle: &Puzzle, switch: usize) -> Naming {
    let switches = &puzzle.switches;
    if switch < switches.homes.len() {
        Naming::Home
    } else if !switches.names.contains_key(&switch) || switches.is_of_unnamed_table(switch) {
        Naming::None
    } else if switches.stamp_of(switch).is_some() {
        Naming::Stamp
    } else {
        Naming::Given
    }
}

fn name<'a>(frame: &Frame<'a>, side: usize, switch: usize) -> Cow<'a, str> {
    frame.puzzles[side].switches.name(frame.clocks(side), switch)
}

fn stamp_name(puzzle: &Puzzle, switch: usize) -> Option<&str> {
    puzzle.switches.stamp_of(switch)?.name.as_deref()
}

/// Whether both files name or place a switch, and differ in that.
pub(super) fn is_renamed(frame: &Frame, [old, new]: [usize; 2]) -> bool {
    let [before, after] = frame.puzzles;
    match (naming(before, old), naming(after, new)) {
        (Naming::Given, Naming::Given) => name(frame, OLD, old) != name(frame, NEW, new),
        (Naming::Home, Naming::Home) => {
            frame.clock(OLD, before.switches.homes[old] as usize) != after.switches.homes[new] as usize
        }
        (Naming::Stamp, Naming::Stamp) => stamp_name(before, old) != stamp_name(after, new),
        _ => false,
    }
}

/// All about a switch but what a press does, and which others share its `uses`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Terms {
    turn: Turn,
    cost: u64,
    cap: Option<u64>,
    /// The least and the most, unless they ask nothing.
    uses: Option<(u64, Option<u64>)>,
}

fn quota(puzzle: &Puzzle, switch: usize) -> Option<&Quota> {
    Quota::index_of(puzzle.quotas(), switch).map(|index| &puzzle.quotas()[index])
}

fn terms(puzzle: &Puzzle, switch: usize) -> Terms {
    let rule = puzzle.rules()[switch];
    let (mut cap, mut uses) = (rule.max_presses(), None);
    if let Some(quota) = quota(puzzle, switch) {
        let mut max = quota.max;
        // For one switch, the most uses are a cap.
        if quota.switches.len() == 1 {
            cap = cap.into_iter().chain(max.take()).min();
        }
        uses = Some((quota.min, max)).filter(|&bounds| bounds != (0, None));
    }
    Terms { turn: rule.turn, cost: rule.cost, cap, uses }
}

pub(super) fn compare(judge: &mut Judge) -> (Pairing, Vec<Change>) {
    let counts = judge.frame.puzzles.map(|puzzle| puzzle.rules().len());
    let mut matcher =
        Matcher { frame: judge.frame, judge, pairs: Pairing::new(counts), is_alike: vec![false; counts[NEW]] };
    matcher.pair();
    let changes = matcher.changes();
    (matcher.pairs, changes)
}

struct Matcher<'j, 'a> {
    frame: &'a Frame<'a>,
    judge: &'j mut Judge<'a>,
    pairs: Pairing,
    /// By new switch: whether it was paired for doing the same as its partner.
    is_alike: Vec<bool>,
}

impl Matcher<'_, '_> {
    fn pair(&mut self) {
        let (frame, puzzles) = (self.frame, self.frame.puzzles);
        let home =
            |side: usize, switch: usize| Some(frame.clock(side, *puzzles[side].switches.homes.get(switch)? as usize));
        self.pairs.join_in_place(|switch| home(OLD, switch).is_some_and(|own| Some(own) == home(NEW, switch)));
        self.pairs.join_by(home);
        let is_named =
            |side: usize, switch: usize| matches!(naming(puzzles[side], switch), Naming::Given | Naming::Home);
        self.pairs.join_by(|side, switch| is_named(side, switch).then(|| name(frame, side, switch)));

        let unpaired = Vec::from_iter(self.pairs.singles(NEW));
        self.judge.refill();
        self.pair_by_content(|judge, side, switch| judge.written(side, switch));
        if puzzles.iter().any(|puzzle| puzzle.has_formulas()) {
            self.pair_by_content(|judge, side, switch| judge.written_out(side, switch));
        }
        self.judge.refill();
        self.pair_by_play();
        unpaired.into_iter().for_each(|new| self.is_alike[new] = self.pairs.partner(NEW, new).is_some());

        // What is left has changed. First come those with a new price, then those with new wires.
        let judge = &*self.judge;
        let is_unnamed = |side: usize, switch: usize| naming(puzzles[side], switch) == Naming::None;
        self.pairs.join_by(|side, switch| Some((name(frame, side, switch), judge.written(side, switch))));
        self.pairs.join_by(|side, switch| is_unnamed(side, switch).then(|| judge.written(side, switch)));
        self.pairs.join_by(|side, switch| Some(name(frame, side, switch)));
        self.pairs.join_by(|side, switch| Some((terms(puzzles[side], switch), judge.written(side, switch))));
        let is_numbered = |side: usize, switch: usize| {
            is_unnamed(side, switch) && !puzzles[side].switches.names.contains_key(&switch)
        };
        let left = SIDES.map(|side| self.pairs.singles(side).filter(|&switch| is_numbered(side, switch)).count());
        if left[OLD] == left[NEW] {
            self.pairs.join_by(|side, switch| is_numbered(side, switch).then_some(()));
        }
    }

    /// Pairs the switches with equal terms and forms, unless both have names and those differ.
    fn pair_by_content(&mut self, form: impl Fn(&mut Judge, usize, usize) -> Press) {
        let (frame, puzzles) = (self.frame, self.frame.puzzles);
        if SIDES.iter().any(|&side| self.pairs.singles(side).next().is_none()) {
            return;
        }
        let mut numbers = FxHashMap::default();
        let contents = SIDES.map(|side| {
            let mut contents = vec![usize::MAX; puzzles[side].rules().len()];
            for switch in self.pairs.singles(side) {
                let next = numbers.len();
                contents[switch] =
                    *numbers.entry((terms(puzzles[side], switch), form(self.judge, side, switch))).or_insert(next);
            }
            contents
        });
        // Two pieces may share a place, so switches first go with those whose whole table is alike.
        let tables = SIDES.map(|side| {
            let content = |quota: &Quota| {
                let mut members = contents[side][quota.switches()].to_vec();
                members.sort_unstable();
                FxBuildHasher.hash_one(members)
            };
            Vec::from_iter(puzzles[side].quotas().iter().map(content))
        });
        let table =
            |side: usize, switch| Quota::index_of(puzzles[side].quotas(), switch).map(|index| tables[side][index]);
        // Of equal switches, one that kept its name is the likeliest partner. Not so under `uses`, where tables must stay whole.
        self.pairs.join_by(|side, switch| {
            table(side, switch).is_none().then(|| (contents[side][switch], name(frame, side, switch)))
        });
        self.pair_unless_renamed(|side, switch| (contents[side][switch], table(side, switch)));
        self.pair_unless_renamed(|side, switch| contents[side][switch]);
    }

    fn pair_unless_renamed<Key: Hash + Eq>(&mut self, key: impl Fn(usize, usize) -> Key) {
        let puzzles = self.frame.puzzles;
        for namings in NAMINGS.into_iter().flat_map(|old| NAMINGS.map(|new| [old, new])) {
            if matches!(namings, [Naming::Given, Naming::Given] | [Naming::Home, Naming::Home]) {
                continue;
            }
            self.pairs.join_by(|side, switch| {
                let stamp = stamp_name(puzzles[side], switch).filter(|_| namings == [Naming::Stamp; 2]);
                (naming(puzzles[side], switch) == namings[side]).then(|| (key(side, switch), stamp))
            });
        }
    }

    /// Rules that depend on the state have many forms, so each that is left is tried against each.
    fn pair_by_play(&mut self) {
        let (frame, puzzles) = (self.frame, self.frame.puzzles);
        if !puzzles.iter().any(|puzzle| puzzle.order_matters()) {
            return;
        }
        let mut olds = Vec::from_iter(self.pairs.singles(OLD));
        for new in Vec::from_iter(self.pairs.singles(NEW)) {
            for (place, &old) in olds.iter().enumerate() {
                if !self.judge.spend(64) {
                    return;
                }
                if terms(puzzles[OLD], old) == terms(puzzles[NEW], new)
                    && !is_renamed(frame, [old, new])
                    && matches!(self.judge.presses([old, new]), Verdict::Same)
                {
                    self.pairs.join([olds.remove(place), new]);
                    break;
                }
            }
        }
    }

    fn changes(&mut self) -> Vec<Change> {
        let (frame, puzzles) = (self.frame, self.frame.puzzles);
        self.judge.refill();
        let is_regrouped = self.regrouped();
        let mut changes = Vec::new();
        let mut rewired = Vec::new();
        for pair @ [old, new] in Vec::from_iter(self.pairs.pairs()) {
            let verdict = if self.is_alike[new] { Verdict::Same } else { self.judge.presses(pair) };
            let does_the_same = matches!(verdict, Verdict::Same);
            let has_other_terms = terms(puzzles[OLD], old) != terms(puzzles[NEW], new) || is_regrouped[new];
            let is_renamed = is_renamed(frame, pair);
            if does_the_same && !has_other_terms && !is_renamed {
                continue;
            }
            let mut details = Vec::new();
            if changes.len() < MAX_DETAILED_CHANGES {
                if !does_the_same {
                    rewired.push((changes.len(), pair));
                    details = self.press_details(pair, verdict);
                }
                if has_other_terms {
                    details.extend(term_details(puzzles, pair, is_regrouped[new]));
                }
            }
            let kind =
                if is_renamed { ChangeKind::RenamedFrom(name(frame, OLD, old).into()) } else { ChangeKind::Changed };
            changes.push(Change::new(name(frame, NEW, new), kind, details));
        }
        self.mark_swaps(&rewired, &mut changes);
        for (side, switch, kind) in self.pairs.unpaired() {
            let is_detailed = changes.len() < MAX_DETAILED_CHANGES;
            let details = if is_detailed { lone_details(puzzles[side], switch, &kind) } else { Vec::new() };
            changes.push(Change::new(name(frame, side, switch), kind, details));
        }
        changes
    }

    /// By new switch: whether it shares its `uses` with others than before. Those that only one file has don't count.
    fn regrouped(&self) -> Vec<bool> {
        let puzzles = self.frame.puzzles;
        let group = |side: usize, switch: usize| {
            terms(puzzles[side], switch).uses.and(Quota::index_of(puzzles[side].quotas(), switch))
        };
        // For each group, the one that all its members have on the other side, or `None` if they are split.
        let mut counterparts = SIDES.map(|_| FxHashMap::default());
        for pair in self.pairs.pairs() {
            for (side, other) in [(OLD, NEW), (NEW, OLD)] {
                let Some(own) = group(side, pair[side]) else { continue };
                let theirs = Some(group(other, pair[other]));
                let known = counterparts[side].entry(own).or_insert(theirs);
                known.take_if(|known| Some(*known) != theirs);
            }
        }
        let mut is_regrouped = vec![false; puzzles[NEW].rules().len()];
        for pair in self.pairs.pairs() {
            let is_split =
                |&side: &usize| group(side, pair[side]).is_some_and(|own| counterparts[side][&own].is_none());
            is_regrouped[pair[NEW]] = SIDES.iter().any(is_split);
        }
        is_regrouped
    }

    /// `rewired` has the place among `changes` of each pair whose presses differ.
    fn mark_swaps(&self, rewired: &[(usize, [usize; 2])], changes: &mut [Change]) {
        let mut waiting: FxHashMap<[Press; 2], usize> = FxHashMap::default();
        for &(place, pair) in rewired {
            if changes[place].kind != ChangeKind::Changed {
                continue;
            }
            let [old, new] = SIDES.map(|side| self.judge.written(side, pair[side]));
            if let Some(other) = waiting.remove(&[new.clone(), old.clone()]) {
                changes[place].kind = ChangeKind::SwappedWith(changes[other].name.clone());
                changes[other].kind = ChangeKind::SwappedWith(changes[place].name.clone());
            } else {
                waiting.insert([old, new], place);
            }
        }
    }

    fn press_details(&self, pair: [usize; 2], verdict: Verdict) -> Vec<Detail> {
        let (frame, puzzles) = (self.frame, self.frame.puzzles);
        let [old, new] = SIDES.map(|side| self.judge.written(side, pair[side]));
        let behaviours = SIDES.map(|side| puzzles[side].behaviour(pair[side]));
        let mut details = Vec::new();
        if old.condition != new.condition {
            details.push(Detail::new("if", SIDES.map(|side| condition(puzzles[side], pair[side]))));
        }
        let own_steps = steps(frame, pair);
        if old.steps != new.steps {
            details.push(Detail::new("turns", own_steps));
        }
        if old.effects != new.effects || old.steps != new.steps {
            let own = SIDES.map(|side| puzzles[side].describe_effects(&behaviours[side].effects, MAX_ITEMS));
            let also = SIDES.map(|side| puzzles[side].describe_parts(&behaviours[side].also, MAX_ITEMS));
            let is_used =
                |detail: &Detail| [&detail.old, &detail.new].into_iter().flatten().any(|own| own != "nothing");
            details.extend([Detail::new("press", own), Detail::new("also", also)].into_iter().filter(is_used));
        }
        let has_formula = behaviours.iter().any(|behaviour| behaviour.has_formula());
        words::with_verdict(frame, "press", details, verdict, has_formula, ["allowed", "not allowed"])
    }
}

fn condition(puzzle: &Puzzle, switch: usize) -> String {
    let condition = puzzle.behaviour(switch).condition.as_ref();
    condition.map_or("always".into(), |condition| puzzle.clocks.describe_condition(condition))
}

/// The wires of two switches. Of many, only those that differ.
fn steps(frame: &Frame, pair: [usize; 2]) -> [String; 2] {
    let all = SIDES.map(|side| frame.puzzles[side].shortest_steps(pair[side]));
    let in_frame =
        |side: usize| FxHashMap::from_iter(all[side].iter().map(|&(clock, step)| (frame.clock(side, clock), step)));
    let by_clock = SIDES.map(in_frame);
    let is_long = all.iter().any(|steps| steps.len() > MAX_ITEMS);
    [(OLD, NEW), (NEW, OLD)].map(|(side, other)| {
        let mut shown = all[side].clone();
        shown.retain(|(clock, step)| !is_long || by_clock[other].get(&frame.clock(side, *clock)) != Some(step));
        match (all[side].len() - shown.len(), frame.puzzles[side].describe_steps(&shown, MAX_ITEMS)) {
            (0, words) => words,
            (kept, _) if shown.is_empty() => format!("just the {kept} that are unchanged"),
            (kept, words) => format!("{words}, and {kept} that are unchanged"),
        }
    })
}

fn turn(turn: Turn) -> String {
    match turn {
        Turn::Forward => "forward",
        Turn::Both => "both",
        Turn::Any => "any",
    }
    .into()
}

fn cap(cap: Option<u64>) -> String {
    cap.map_or("no limit".into(), |cap| cap.to_string())
}

fn term_details(puzzles: [&Puzzle; 2], pair: [usize; 2], is_regrouped: bool) -> Vec<Detail> {
    let rules = SIDES.map(|side| puzzles[side].rules()[pair[side]]);
    let uses = SIDES.map(|side| {
        let Some(quota) = quota(puzzles[side], pair[side]) else { return "any number".into() };
        if !is_regrouped {
            return quota.presses();
        }
        let name = |switch| puzzles[side].switches.name(&puzzles[side].clocks, switch).into_owned();
        format!("{} of {}", quota.presses(), listed(quota.switches().map(name), 4, ", ", " and "))
    });
    let details = [
        Detail::of("turn", rules.map(|rule| rule.turn), turn),
        Detail::of("cost", rules.map(|rule| rule.cost), |cost| cost.to_string()),
        Detail::of("max_presses", rules.map(|rule| rule.max_presses()), cap),
        (is_regrouped || uses[OLD] != uses[NEW]).then(|| Detail::new("uses", uses)),
    ];
    details.into_iter().flatten().collect()
}

/// Of a switch that only one file has: the keys that aren't at their defaults.
fn lone_details(puzzle: &Puzzle, switch: usize, kind: &ChangeKind) -> Vec<Detail> {
    let (behaviour, rule, steps) = (puzzle.behaviour(switch), puzzle.rules()[switch], puzzle.shortest_steps(switch));
    let values = [
        ("if", behaviour.condition.as_ref().map(|_| condition(puzzle, switch))),
        ("press", behaviour.effects.first().map(|_| puzzle.describe_effects(&behaviour.effects, MAX_ITEMS))),
        ("turns", steps.first().map(|_| puzzle.describe_steps(&steps, MAX_ITEMS))),
        ("also", behaviour.also.first().map(|_| puzzle.describe_parts(&behaviour.also, MAX_ITEMS))),
        ("turn", (rule.turn != Turn::Forward).then(|| turn(rule.turn))),
        ("cost", (rule.cost != 1).then(|| rule.cost.to_string())),
        ("max_presses", rule.max_presses().map(|cap| cap.to_string())),
        ("uses", quota(puzzle, switch).map(Quota::presses)),
    ];
    values.into_iter().filter_map(|(key, value)| Some(Detail::lone(key, value?, kind))).collect()
}
