//! The stages of a press, compiled to masks and rotations on packed nodes.

use std::collections::BTreeMap;

use super::game::{Push, Source, Stage, Update};
use super::layout::{Field, Layout, Node};
use super::matcher::Matcher;
use crate::model::Overflow;

/// All the fields that travel equally far from one word to one word.
struct Transfer {
    from: usize,
    to: usize,
    /// Their bits where they arrive.
    mask: u64,
    rotation: u32,
}

/// The bits of one word that lose their values, and the fixed values among the new ones.
#[derive(Default)]
struct Overwrite {
    word: usize,
    mask: u64,
    values: u64,
}

/// The moves between fields of one stage.
struct Rearrangement {
    overwrites: Vec<Overwrite>,
    transfers: Vec<Transfer>,
}

impl Rearrangement {
    fn new(effect: &Update, layout: &Layout) -> Self {
        let mut overwrites: BTreeMap<usize, Overwrite> = BTreeMap::new();
        let mut masks: BTreeMap<(usize, usize, u32), u64> = BTreeMap::new();
        for (&field, &source) in &effect.sources {
            let to = layout.fields[field];
            let overwrite = overwrites.entry(to.word).or_insert(Overwrite { word: to.word, ..Overwrite::default() });
            overwrite.mask |= to.mask;
            match source {
                Source::Value(value) => overwrite.values |= to.place(value),
                Source::Field(from) => {
                    let from = layout.fields[from];
                    let rotation = to.shift.wrapping_sub(from.shift) % u64::BITS;
                    *masks.entry((from.word, to.word, rotation)).or_default() |= to.mask;
                }
            }
        }
        let transfers = masks.into_iter().map(|((from, to, rotation), mask)| Transfer { from, to, mask, rotation });
        Rearrangement { overwrites: overwrites.into_values().collect(), transfers: transfers.collect() }
    }

    #[inline(always)]
    fn apply<N: Node>(&self, node: &N) -> N {
        let mut next = node.clone();
        let words = next.as_mut();
        for Overwrite { word, mask, values } in &self.overwrites {
            words[*word] = words[*word] & !mask | values;
        }
        for transfer in &self.transfers {
            words[transfer.to] |= node.as_ref()[transfer.from].rotate_left(transfer.rotation) & transfer.mask;
        }
        next
    }
}

/// Steps on the fields of one word that wrap at a power of two, all added at once.
struct Sum {
    stage: Option<usize>,
    word: usize,
    addend: u64,
    /// The top bit of each of those fields. It is added by xor, so no carry leaves a field.
    tops: u64,
}

/// The steps on any other field. They are summed before the field's ends have their say.
struct FieldPush {
    field: Field,
    size: u32,
    push: Push,
    /// The steps of stages with a condition.
    extras: Vec<(usize, i64)>,
}

/// A fixed step on a field that blocks. It never carries, so it is added in place.
struct Slide {
    field: Field,
    addend: u64,
    /// The least value that it allows, and how far above that the others reach, both in place.
    least: u64,
    span: u64,
}

impl FieldPush {
    fn as_slide(&self) -> Option<Slide> {
        let Push { step, overflow } = self.push;
        let room = match overflow {
            Overflow::Block if self.extras.is_empty() => u64::from(self.size - 1).checked_sub(step.unsigned_abs())?,
            Overflow::Wrap | Overflow::Block | Overflow::Clamp => return None,
        };
        let (field, shift) = (self.field, self.field.shift);
        Some(Slide {
            field,
            addend: (step as u64) << shift,
            least: step.min(0).unsigned_abs() << shift,
            span: room << shift,
        })
    }
}

/// What a press does to a node. A `stage` in here indexes `conditions`.
#[derive(Default)]
pub(super) struct Change {
    conditions: Vec<Matcher>,
    rearrangements: Vec<(Option<usize>, Rearrangement)>,
    sums: Vec<Sum>,
    slides: Vec<Slide>,
    pushes: Vec<FieldPush>,
}

impl Change {
    pub fn new(stages: &[Stage], layout: &Layout) -> Self {
        let mut change = Change::default();
        let mut pushes: BTreeMap<usize, FieldPush> = BTreeMap::new();
        for Stage { condition, effect } in stages {
            let stage = condition.as_ref().map(|condition| {
                change.conditions.push(Matcher::new(condition, layout));
                change.conditions.len() - 1
            });
            if !effect.sources.is_empty() {
                change.rearrangements.push((stage, Rearrangement::new(effect, layout)));
            }
            for (&index, &push) in &effect.pushes {
                let (field, size) = (layout.fields[index], layout.sizes[index]);
                let step = match push.overflow {
                    Overflow::Wrap if size.is_power_of_two() => {
                        change.add_to_sums(stage, field, push.step.rem_euclid(size.into()) as u32);
                        continue;
                    }
                    Overflow::Wrap => push.step.rem_euclid(size.into()),
                    Overflow::Block | Overflow::Clamp => push.step,
                };
                let unmoved = FieldPush { field, size, push: Push { step: 0, ..push }, extras: Vec::new() };
                let field_push = pushes.entry(index).or_insert(unmoved);
                match stage {
                    Some(stage) => field_push.extras.push((stage, step)),
                    None => field_push.push.step += step,
                }
            }
        }
        for field_push in pushes.into_values() {
            match field_push.as_slide() {
                Some(slide) => change.slides.push(slide),
                None => change.pushes.push(field_push),
            }
        }
        change
    }

    fn add_to_sums(&mut self, stage: Option<usize>, field: Field, step: u32) {
        let (addend, top) = (field.place(step), 1 << field.mask.ilog2());
        match self.sums.last_mut() {
            Some(sum) if sum.stage == stage && sum.word == field.word && sum.tops & top == 0 => {
                sum.addend |= addend;
                sum.tops |= top;
            }
            _ => self.sums.push(Sum { stage, word: field.word, addend, tops: top }),
        }
    }

    /// Where it leads from `node`, unless a field blocks.
    #[inline(always)]
    pub fn apply<N: Node>(&self, node: &N) -> Option<N> {
        let holds = |stage: usize| self.conditions[stage].holds(node.as_ref());
        let mut next = node.clone();
        for (stage, rearrangement) in &self.rearrangements {
            if stage.is_none_or(holds) {
                next = rearrangement.apply(&next);
            }
        }
        let words = next.as_mut();
        for sum in &self.sums {
            let addend = if sum.stage.is_none_or(holds) { sum.addend } else { 0 };
            let word = words[sum.word];
            words[sum.word] = ((word & !sum.tops) + (addend & !sum.tops)) ^ ((word ^ addend) & sum.tops);
        }
        // Once a slide has blocked, it doesn't matter what its carry does to the next.
        let mut fits = true;
        for slide in &self.slides {
            let word = &mut words[slide.field.word];
            fits &= (*word & slide.field.mask).wrapping_sub(slide.least) <= slide.span;
            *word = word.wrapping_add(slide.addend);
        }
        if !fits {
            return None;
        }
        for field_push in &self.pushes {
            let mut push = field_push.push;
            for &(stage, step) in &field_push.extras {
                push.step += if holds(stage) { step } else { 0 };
            }
            field_push.field.set(words, push.apply(field_push.field.get(words), field_push.size)?);
        }
        Some(next)
    }

    /// The number of operations in [`Change::apply`].
    pub fn length(&self) -> usize {
        let transfers: usize = self.rearrangements.iter().map(|(_, rearrangement)| rearrangement.transfers.len()).sum();
        2 * self.conditions.len() + transfers + self.sums.len() + self.slides.len() + 2 * self.pushes.len()
    }
}
