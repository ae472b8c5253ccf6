//! The presses against the play: from a node to all the nodes that a press leads there from.
//!
//! Within one case, values move back and steps are subtracted. A value that `set` overwrote may have
//! been any that the case allows, and one that a clamp holds at an end may have been any near it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::cases::{Case, allowed};
use super::change::Change;
use super::forwards::Forwards;
use super::game::{Game, Push, Source, Stage};
use super::layout::{Field, Layout, Node};
use super::matcher::{Cube, Matcher};
use super::way::{TaskMeter, Way};
use crate::budget::{Budget, Reservation, Stop};
use crate::model::{Overflow, Pattern, PositionSet, Term};

/// A case that leaves more fields in doubt has too many predecessors to list.
const MAX_DOUBTS: usize = 64;

/// A field whose earlier value can't be told from the later node.
enum Doubt {
    Overwritten(Field, PositionSet),
    /// The field holds the value after the push.
    Clamped {
        field: Field,
        size: u32,
        step: i64,
    },
}

/// The values that a clamping push takes to `after`.
fn before_clamp(after: u32, size: u32, step: i64) -> RangeInclusive<i64> {
    let (unpushed, highest) = (i64::from(after) - step, i64::from(size) - 1);
    let least = if after == 0 { 0 } else { unpushed.max(0) };
    let most = if after == size - 1 { highest } else { unpushed.min(highest) };
    least..=most
}

/// The inverse of one case.
struct Undo {
    /// What the case says of the node after the press.
    after: Cube,
    change: Change,
    doubts: Vec<Doubt>,
    before: Cube,
}

impl Undo {
    /// `None` if the case can never be played.
    fn new(Case { guard, effect }: &Case, layout: &Layout) -> Option<Self> {
        let mut back = effect.reversed();
        let mut doubts = Vec::new();
        back.pushes.retain(|&field, push| match push.overflow {
            Overflow::Wrap | Overflow::Block => true,
            Overflow::Clamp => {
                doubts.push(Doubt::Clamped {
                    field: layout.fields[field],
                    size: layout.sizes[field],
                    step: -push.step,
                });
                false
            }
        });
        for &field in effect.sources.keys() {
            if back.sources.contains_key(&field) {
                continue;
            }
            let values = allowed(guard, field, layout.sizes[field]);
            if let Some(value) = values.only() {
                back.sources.insert(field, Source::Value(value));
            } else {
                doubts.push(Doubt::Overwritten(layout.fields[field], values));
            }
        }

        let mut fields: Vec<usize> = guard.terms().iter().map(|term| term.clock as usize).collect();
        fields.extend(effect.sources.keys());
        let mut known = Vec::new();
        for field in fields {
            let size = layout.sizes[field];
            let moved_in = match effect.source(field) {
                Source::Field(from) => allowed(guard, from, size).only(),
                Source::Value(value) => Some(value),
            };
            let Some(value) = moved_in else { continue };
            let value = effect.pushes.get(&field).map_or(Some(value), |&push| Push::apply(push, value, size))?;
            known.push(Term { clock: field as u32, allowed: PositionSet::single(value) });
        }
        Some(Undo {
            after: Cube::new(&Pattern::new(known), layout),
            change: Change::new(&[Stage { condition: None, effect: back }], layout),
            doubts,
            before: Cube::new(guard, layout),
        })
    }

    /// How many predecessors a node can have through overwritten fields.
    fn fan_in(&self) -> f64 {
        let choices = self.doubts.iter().map(|doubt| match doubt {
            Doubt::Overwritten(_, values) => values.count() as f64,
            Doubt::Clamped { .. } => 1.0,
        });
        choices.product()
    }
}

pub(super) struct Backwards {
    game: Arc<Game>,
    /// For each press, its cases.
    presses: Vec<Vec<Undo>>,
    avoid: Arc<Matcher>,
    _memory: Reservation,
}

impl Backwards {
    /// `None` if predecessors are too many to list.
    pub fn new(forwards: &Forwards, cases: &[Vec<Case>], budget: &Budget) -> Result<Option<Self>, Stop> {
        let (mut meter, mut memory) = (budget.meter(), budget.empty_reservation());
        let mut presses = Vec::with_capacity(cases.len());
        for cases in cases {
            let mut undos = Vec::with_capacity(cases.len());
            for case in cases {
                let size = 2 + case.guard.terms().len() + case.effect.sources.len() + case.effect.pushes.len();
                meter.tick(32 * size)?;
                memory.grow(100 * size)?;
                undos.extend(Undo::new(case, &forwards.game.layout));
            }
            if undos.iter().any(|undo| undo.doubts.len() > MAX_DOUBTS) {
                return Ok(None);
            }
            presses.push(undos);
        }
        let (game, avoid) = (Arc::clone(&forwards.game), Arc::clone(&forwards.avoid));
        Ok(Some(Backwards { game, presses, avoid, _memory: memory }))
    }

    /// About how many predecessors are tried for one node.
    pub fn fan_in(&self) -> f64 {
        self.presses.iter().flatten().map(Undo::fan_in).sum()
    }

    /// Tries every value for each of `doubts`.
    fn resolve<N: Node>(
        &self,
        undo: &Undo,
        doubts: &[Doubt],
        node: &N,
        reached: &mut Vec<N>,
        task_meter: &mut TaskMeter,
    ) -> Result<(), Stop> {
        let Some((doubt, later)) = doubts.split_first() else {
            let is_allowed = self.allows(undo, node);
            reached.extend(is_allowed.then(|| node.clone()));
            return task_meter.count(8, usize::from(is_allowed));
        };
        let mut earlier = node.clone();
        let mut resolve_with = |field: &Field, value: u32| {
            field.set(earlier.as_mut(), value);
            task_meter.count(2, 0)?;
            self.resolve(undo, later, &earlier, reached, task_meter)
        };
        match doubt {
            Doubt::Overwritten(field, values) => values.positions().try_for_each(|value| resolve_with(field, value)),
            Doubt::Clamped { field, size, step } => before_clamp(field.get(node.as_ref()), *size, *step)
                .try_for_each(|value| resolve_with(field, value as u32)),
        }
    }

    #[inline(always)]
    fn allows<N: Node>(&self, undo: &Undo, earlier: &N) -> bool {
        undo.before.holds(earlier.as_ref()) && !self.avoid.holds(earlier.as_ref())
    }
}

impl Way for Backwards {
    fn game(&self) -> &Game {
        &self.game
    }

    #[inline]
    fn may_apply<N: Node>(&self, press: usize, node: &N) -> bool {
        self.presses[press].iter().any(|undo| undo.after.holds(node.as_ref()))
    }

    #[inline(never)]
    fn step<N: Node>(
        &self,
        press: usize,
        nodes: &[N],
        reached: &mut Vec<N>,
        task_meter: &mut TaskMeter,
    ) -> Result<(), Stop> {
        for undo in &self.presses[press] {
            let fitting = nodes.iter().filter(|node| undo.after.holds(node.as_ref()));
            let undone = fitting.filter_map(|node| undo.change.apply(node));
            let before = reached.len();
            if undo.doubts.is_empty() {
                reached.extend(undone.filter(|earlier| self.allows(undo, earlier)));
                let made = reached.len() - before;
                task_meter.count(made * undo.change.length(), made)?;
            } else {
                for node in undone {
                    self.resolve(undo, &undo.doubts, &node, reached, task_meter)?;
                }
            }
            task_meter.count(4 + nodes.len() * (2 + self.game.layout.words / 4), 0)?;
        }
        Ok(())
    }
}
