//! Sets of states, as conditions and targets name them.

use std::ops::RangeInclusive;

use smallvec::{SmallVec, smallvec};

use crate::diagnostic::Diagnostic;

/// Some positions of one clock.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PositionSet {
    /// Rising, with a gap between any two, and none empty.
    ranges: SmallVec<[RangeInclusive<u32>; 1]>,
}

impl PositionSet {
    pub fn single(position: u32) -> Self {
        PositionSet { ranges: smallvec![position..=position] }
    }

    /// The union of `ranges`, which may overlap and come in any order.
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<u32>>) -> Self {
        let mut sorted: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        sorted.sort_unstable_by_key(|range| *range.start());
        let mut ranges: SmallVec<[RangeInclusive<u32>; 1]> = SmallVec::new();
        for range in sorted {
            match ranges.last_mut() {
                Some(last) if *range.start() <= last.end().saturating_add(1) => {
                    *last = *last.start()..=*last.end().max(range.end());
                }
                _ => ranges.push(range),
            }
        }
        PositionSet { ranges }
    }

    pub fn ranges(&self) -> &[RangeInclusive<u32>] {
        &self.ranges
    }

    pub fn positions(&self) -> impl Iterator<Item = u32> + Clone {
        self.ranges.iter().cloned().flatten()
    }

    pub fn count(&self) -> u64 {
        self.ranges.iter().map(|range| u64::from(range.end() - range.start()) + 1).sum()
    }

    #[inline]
    pub fn contains(&self, position: u32) -> bool {
        self.ranges.iter().any(|range| range.contains(&position))
    }

    /// The position that has `index` lower ones.
    pub fn nth(&self, mut index: u64) -> Option<u32> {
        for range in &self.ranges {
            match index.checked_sub(u64::from(range.end() - range.start()) + 1) {
                Some(beyond) => index = beyond,
                None => return Some(range.start() + index as u32),
            }
        }
        None
    }

    /// The position, if there is just one.
    pub fn only(&self) -> Option<u32> {
        self.positions().next().filter(|_| self.count() == 1)
    }

    pub fn intersection(&self, other: &PositionSet) -> PositionSet {
        let mut overlaps = SmallVec::new();
        for ours in &self.ranges {
            let first = other.ranges.partition_point(|theirs| theirs.end() < ours.start());
            for theirs in other.ranges[first..].iter().take_while(|theirs| theirs.start() <= ours.end()) {
                overlaps.push(*ours.start().max(theirs.start())..=*ours.end().min(theirs.end()));
            }
        }
        // Each lies within a range of both sets, so they rise and have gaps between them.
        PositionSet { ranges: overlaps }
    }
}

/// What a pattern asks of one clock.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub clock: u32,
    /// Empty where two demands on one clock contradict each other.
    pub allowed: PositionSet,
}

impl Term {
    /// A number past 32 bits stays that of a clock that doesn't exist.
    fn new(clock: usize, allowed: PositionSet) -> Self {
        Term { clock: clock.try_into().unwrap_or(u32::MAX), allowed }
    }
}

/// The states in which each of some clocks shows one of its allowed positions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// By rising clock, each once.
    terms: Vec<Term>,
}

impl Pattern {
    /// The states in which each of these clocks is on its position. The default pattern is all states.
    pub fn showing(positions: impl IntoIterator<Item = (usize, u32)>) -> Self {
        Pattern::new(positions.into_iter().map(|(clock, position)| Term::new(clock, PositionSet::single(position))))
    }

    /// Also asks that `clock` be within one of `ranges` of positions.
    #[must_use]
    pub fn and(self, clock: usize, ranges: impl IntoIterator<Item = RangeInclusive<u32>>) -> Self {
        Pattern::new(self.terms.into_iter().chain([Term::new(clock, PositionSet::new(ranges))]))
    }

    /// Each clock that it names, with the ranges of positions that it allows there.
    pub fn ranges(&self) -> impl Iterator<Item = (usize, &[RangeInclusive<u32>])> {
        self.terms.iter().map(|term| (term.clock as usize, term.allowed.ranges()))
    }

    /// A clock may be named twice, as by `self` and by its name. It must then meet both terms.
    pub(crate) fn new(terms: impl IntoIterator<Item = Term>) -> Self {
        let mut terms: Vec<Term> = terms.into_iter().collect();
        terms.sort_by_key(|term| term.clock);
        terms.dedup_by(|later, kept| {
            let is_same_clock = later.clock == kept.clock;
            if is_same_clock {
                kept.allowed = kept.allowed.intersection(&later.allowed);
            }
            is_same_clock
        });
        Pattern { terms }
    }

    /// From one position for each clock, `None` where any will do.
    pub(crate) fn from_positions(positions: &[Option<u32>]) -> Self {
        let term =
            |(clock, &position): (u32, &Option<u32>)| Some(Term { clock, allowed: PositionSet::single(position?) });
        let mut terms = Vec::with_capacity(positions.iter().flatten().count());
        terms.extend((0..).zip(positions).filter_map(term));
        Pattern { terms }
    }

    pub(crate) fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// What it allows of a clock, unless it leaves that one free.
    pub(crate) fn allowed(&self, clock: usize) -> Option<&PositionSet> {
        let index = self.terms.binary_search_by_key(&clock, |term| term.clock as usize).ok()?;
        Some(&self.terms[index].allowed)
    }

    /// The same pattern as one position for each clock, if it offers no clock a choice.
    pub(crate) fn to_positions(&self, moduli: &[u32]) -> Option<Vec<Option<u32>>> {
        let mut positions = vec![None; moduli.len()];
        for term in &self.terms {
            let clock = term.clock as usize;
            if term.allowed.count() != u64::from(moduli[clock]) {
                positions[clock] = Some(term.allowed.only()?);
            }
        }
        Some(positions)
    }

    /// The clocks that it names, rising.
    pub(crate) fn clocks(&self) -> impl Iterator<Item = usize> {
        self.terms.iter().map(|term| term.clock as usize)
    }

    #[inline]
    pub(crate) fn matches(&self, positions: &[u32]) -> bool {
        self.terms.iter().all(|term| term.allowed.contains(positions[term.clock as usize]))
    }
}

/// Patterns may have been made by hand, or for another puzzle.
pub(crate) fn check_patterns(moduli: &[u32], patterns: &[Pattern]) -> Result<(), Diagnostic> {
    for (clock, ranges) in patterns.iter().flat_map(Pattern::ranges) {
        let highest = ranges.last().map_or(0, |range| *range.end());
        if moduli.get(clock).is_none_or(|&modulus| highest >= modulus) {
            return Err(Diagnostic::error("bad-state", "a pattern names a clock or a position that doesn't exist"));
        }
    }
    Ok(())
}
