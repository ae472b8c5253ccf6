//! The rotations and reflections of a board that keep its wiring and its target.
//!
//! Clocks lie on a lattice of squares or of hexagons. In the lattice's own coordinates, each of its
//! rotations and reflections is a 2×2 matrix of −1, 0 and 1. So all such matrices are tried, and one
//! is kept if it maps the clocks onto themselves, and the rules onto rules that mean the same.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::likeness::plays_alike;
use crate::budget::{Budget, Stop};
use crate::model::{
    Behaviour, Condition, Effect, Goal, Layout, Overflow, Pattern, Puzzle, Quota, State, Target, Turn, Wire,
};
use crate::sort;

/// A row and a column.
type Point = [i64; 2];

/// Where each clock goes.
#[derive(Clone, PartialEq)]
pub(crate) struct Symmetry(Vec<u32>);

/// All but the identity.
pub(crate) fn symmetries(puzzle: &Puzzle, target: &Target, budget: &Budget) -> Result<Vec<Symmetry>, Stop> {
    let has_formulas = puzzle.has_formulas() || target.formulas().is_some();
    let size = puzzle.clocks.count() + puzzle.rules().len() + puzzle.switches.wire_count();
    let _memory = budget.reserve(size.saturating_mul(256))?;
    let identity = Symmetry::identity(puzzle);
    let rules = identity.rules(puzzle, target);
    let mut tried = vec![identity];
    let mut kept = Vec::new();
    for points in arrangements(puzzle) {
        let clock_at: FxHashMap<Point, u32> = points.iter().copied().zip(0..).collect();
        for matrix in invertible_matrices() {
            budget.check()?;
            let Some(symmetry) = Symmetry::of_points(&points, &clock_at, matrix) else { continue };
            if tried.contains(&symmetry) {
                continue;
            }
            if symmetry.keeps_clocks(puzzle)
                && symmetry.rules(puzzle, target) == rules
                && (!has_formulas || plays_alike(puzzle, target, &|state| symmetry.image(state), budget)?)
            {
                kept.push(symmetry.clone());
            }
            tried.push(symmetry);
        }
    }
    Ok(kept)
}

/// The clocks' places: as states are written, and as pictures draw them.
fn arrangements(puzzle: &Puzzle) -> Vec<Vec<Point>> {
    let written = puzzle.clocks().map(|clock| clock.place()).map(|(row, column)| [row as i64, column as i64]);
    let drawn = puzzle.clocks.layout.as_ref().and_then(|layout| drawn_points(layout, puzzle.clocks.count()));
    std::iter::once(written.collect()).chain(drawn).collect()
}

/// `None` if the layout leaves a clock out.
fn drawn_points(layout: &Layout, clock_count: usize) -> Option<Vec<Point>> {
    let mut points = vec![None; clock_count];
    for (clock, row, half_places) in layout.places() {
        points[clock] = Some([row as i64, half_places as i64]);
    }
    let points: Vec<Point> = points.into_iter().collect::<Option<_>>()?;
    // Rows that line up make squares, and rows that each shift by half a place make hexagons.
    for shift in [0, 1] {
        let parity = |&[row, half_places]: &Point| (half_places + shift * row) % 2;
        if points.iter().all(|point| parity(point) == parity(&points[0])) {
            return Some(points.iter().map(|&[row, half_places]| [row, (half_places + shift * row) / 2]).collect());
        }
    }
    Some(points)
}

fn invertible_matrices() -> impl Iterator<Item = [i64; 4]> {
    let matrix = |digits: i64| [1, 3, 9, 27].map(|place| digits / place % 3 - 1);
    (0..81).map(matrix).filter(|[a, b, c, d]| (a * d - b * c).abs() == 1)
}

/// The corner of the box around some points.
fn corner(points: &[Point]) -> Point {
    [0, 1].map(|axis| points.iter().map(|point| point[axis]).min().unwrap_or(0))
}

impl Symmetry {
    pub(super) fn identity(puzzle: &Puzzle) -> Self {
        Symmetry((0..puzzle.clocks.count() as u32).collect())
    }

    /// `None` unless `matrix`, with a shift, maps the points onto themselves.
    fn of_points(points: &[Point], clock_at: &FxHashMap<Point, u32>, [a, b, c, d]: [i64; 4]) -> Option<Self> {
        let images: Vec<Point> =
            points.iter().map(|&[row, column]| [a * row + b * column, c * row + d * column]).collect();
        let (from, to) = (corner(&images), corner(points));
        let clock = |image: &Point| clock_at.get(&[0, 1].map(|axis| image[axis] - from[axis] + to[axis])).copied();
        images.iter().map(clock).collect::<Option<_>>().map(Symmetry)
    }

    pub fn image(&self, state: &State) -> State {
        let mut positions = vec![0; self.0.len()];
        for (&clock, &position) in self.0.iter().zip(state.positions()) {
            positions[clock as usize] = position;
        }
        State::new(positions)
    }

    fn keeps_clocks(&self, puzzle: &Puzzle) -> bool {
        let kind = |clock: usize| {
            let own_faces = puzzle.clocks.faces.get(clock).filter(|_| puzzle.clocks.faces.len() > 1);
            (puzzle.moduli()[clock], puzzle.overflow_of(clock), own_faces.map(|faces| &faces.names))
        };
        self.0.iter().enumerate().all(|(clock, &image)| kind(clock) == kind(image as usize))
    }

    /// The rules with every clock replaced by its image. Formulas have no image, so they are left to play.
    fn rules(&self, puzzle: &Puzzle, target: &Target) -> Rules {
        let is_free = |&switch: &usize| Quota::index_of(puzzle.quotas(), switch).is_none();
        let switches = self.switches(puzzle, &mut (0..puzzle.rules().len()).filter(is_free));
        let form = |quota: &Quota| (quota.min, quota.max, self.switches(puzzle, &mut quota.switches()));
        let mut quotas: Vec<_> = puzzle.quotas().iter().map(form).collect();
        sort::by(&mut quotas, Ord::cmp);
        Rules {
            switches,
            quotas,
            avoid: puzzle.avoid().map(|avoid| self.condition(avoid)),
            target: self.target(target),
        }
    }

    /// The image of a target that is made of patterns.
    pub(super) fn target(&self, target: &Target) -> Option<Vec<PatternForm>> {
        match target.goal() {
            Goal::Positions(wanted) => Some(vec![self.pattern(&Pattern::from_positions(wanted))]),
            Goal::Same | Goal::Formulas(_) => None,
            Goal::Patterns(patterns) => Some(self.patterns(patterns)),
        }
    }

    fn switches(&self, puzzle: &Puzzle, switches: &mut dyn Iterator<Item = usize>) -> Vec<SwitchForm> {
        let is_plain = !puzzle.switches.behaviours.values().any(Behaviour::has_formula);
        let mut forms: Vec<_> = switches.filter(|_| is_plain).map(|switch| self.switch(puzzle, switch)).collect();
        sort::by(&mut forms, Ord::cmp);
        // A second switch of a kind adds nothing, unless it has a cap of its own to spend.
        forms.dedup_by(|ours, theirs| ours == theirs && ours.max_presses.is_none());
        forms
    }

    fn switch(&self, puzzle: &Puzzle, switch: usize) -> SwitchForm {
        let rule = puzzle.rules()[switch];
        let Behaviour { condition, effects, also } = puzzle.behaviour(switch);
        let mut own = self.part(puzzle, condition.as_ref(), effects, puzzle.wires(switch));
        // A switch that goes both ways is the same as its opposite, as a mirror makes of a rotation.
        if rule.turn != Turn::Forward && (own.sources.is_empty() || own.steps.is_empty()) {
            // Without `set`, every source is a clock.
            let undone = own.sources.iter().filter_map(|(&to, source)| match *source {
                Source::Clock(from) => Some((from, Source::Clock(to))),
                Source::Position(_) => None,
            });
            let steps = self.steps(puzzle, puzzle.wires(switch), -1);
            let opposite = PartForm { condition: own.condition.clone(), sources: undone.collect(), steps };
            own = own.min(opposite);
        }
        let mut also: Vec<_> =
            also.iter().map(|part| self.part(puzzle, part.condition.as_ref(), &part.effects, &[])).collect();
        // Steps are summed, so only cycles and sets make the order of parts matter.
        if also.iter().all(|part| part.sources.is_empty()) {
            sort::by(&mut also, Ord::cmp);
        }
        SwitchForm { turn: rule.turn as u8, cost: rule.cost, max_presses: rule.max_presses(), own, also }
    }

    fn steps(&self, puzzle: &Puzzle, wires: &[Wire], direction: i64) -> Vec<(u32, i64)> {
        let mut steps = Vec::with_capacity(wires.len());
        for wire in wires {
            let clock = wire.clock as usize;
            let step = direction * i64::from(wire.step);
            let step = match puzzle.overflow_of(clock) {
                Overflow::Wrap => step.rem_euclid(puzzle.moduli()[clock].into()),
                Overflow::Block | Overflow::Clamp => step,
            };
            if step != 0 {
                steps.push((self.0[clock], step));
            }
        }
        steps.sort_unstable();
        steps
    }

    fn part(&self, puzzle: &Puzzle, condition: Option<&Condition>, effects: &[Effect], wires: &[Wire]) -> PartForm {
        let mut sources = BTreeMap::new();
        let mut wires = wires.to_vec();
        for effect in effects {
            match effect {
                Effect::Cycle(cycle) => {
                    let clocks = cycle.iter().map(|&clock| self.0[clock]);
                    let held = |clock| sources.get(&clock).copied().unwrap_or(Source::Clock(clock));
                    let passed_on: Vec<Source> = clocks.clone().map(held).collect();
                    sources.extend(clocks.cycle().skip(1).zip(passed_on));
                }
                &Effect::Set { clock, position } => {
                    sources.insert(self.0[clock], Source::Position(position));
                }
                &Effect::Step { clock, step } => wires.push(Wire { clock: clock as u32, step }),
                Effect::Formula(_) => {}
            }
        }
        let condition = condition.map(|condition| self.condition(condition));
        PartForm { condition, sources, steps: self.steps(puzzle, &wires, 1) }
    }

    fn condition(&self, condition: &Condition) -> Vec<PatternForm> {
        self.patterns(condition.patterns().unwrap_or_default())
    }

    fn patterns(&self, patterns: &[Pattern]) -> Vec<PatternForm> {
        let mut patterns: Vec<_> = patterns.iter().map(|pattern| self.pattern(pattern)).collect();
        sort::by(&mut patterns, Ord::cmp);
        patterns.dedup();
        patterns
    }

    fn pattern(&self, pattern: &Pattern) -> PatternForm {
        let mut terms = PatternForm::new();
        for term in pattern.terms() {
            let ranges = term.allowed.ranges().iter().map(|range| (*range.start(), *range.end()));
            terms.insert(self.0[term.clock as usize], ranges.collect());
        }
        terms
    }
}

/// A puzzle's rules in a canonical form, in which names and the order of writing don't show.
#[derive(PartialEq)]
struct Rules {
    /// Those that no quota counts.
    switches: Vec<SwitchForm>,
    /// The `min`, the `max` and the switches of each.
    quotas: Vec<(u64, Option<u64>, Vec<SwitchForm>)>,
    avoid: Option<Vec<PatternForm>>,
    /// `None` for "same", which every symmetry keeps.
    target: Option<Vec<PatternForm>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SwitchForm {
    turn: u8,
    cost: u64,
    max_presses: Option<u64>,
    own: PartForm,
    also: Vec<PartForm>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PartForm {
    condition: Option<Vec<PatternForm>>,
    /// For each clock that cycles and sets change.
    sources: BTreeMap<u32, Source>,
    steps: Vec<(u32, i64)>,
}

/// Where a clock's new position comes from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Clock(u32),
    Position(u32),
}

/// For each clock, the first and last position of each allowed range.
pub(super) type PatternForm = BTreeMap<u32, Vec<(u32, u32)>>;
