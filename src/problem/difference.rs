//! Compares the conditions of two puzzles in all states at once.

use rustc_hash::FxHashMap;

use super::diagram::Diagram;
use super::forest::{Forest, GaveUp, Id};
use super::rules::Condition;
use crate::model::{Pattern, PositionSet, Term};
use crate::tuning::LOWERING_WORK;

/// Takes a clock and a position of one puzzle to those of another, one to one.
type Renumbering<'a> = dyn Fn(usize, u32) -> (usize, u32) + 'a;
/// Some clocks and their positions, and whether it is the other condition that holds there.
type Difference = (Vec<(usize, u32)>, bool);

impl Condition {
    /// Where just one of this and `other` holds, in the numbers of the other's puzzle, which has these `moduli`.
    /// `Some(None)` if they are equal, and `None` if that takes too much of `work_left` to tell.
    pub fn difference(
        &self,
        renumber: &Renumbering,
        other: &Condition,
        moduli: &[u32],
        work_left: &mut usize,
    ) -> Option<Option<Difference>> {
        let allowed = LOWERING_WORK.min(*work_left / 2);
        let mut forest = Forest::new(moduli, allowed);
        let difference = self.find_difference(renumber, other, &mut forest);
        *work_left -= allowed - forest.work_left;
        difference.ok()
    }

    fn find_difference(
        &self,
        renumber: &Renumbering,
        other: &Condition,
        forest: &mut Forest,
    ) -> Result<Option<Difference>, GaveUp> {
        let (ours, theirs) = (self.renumbered(renumber, forest)?, forest.of_condition(other)?);
        for (inside, outside, is_theirs) in [(ours, theirs, false), (theirs, ours, true)] {
            let set = forest.without(inside, outside)?;
            if let Some(path) = forest.diagram(set)?.paths().next() {
                let state = path.ranges().map(|(clock, ranges)| (clock, *ranges[0].start())).collect();
                return Ok(Some((state, is_theirs)));
            }
        }
        Ok(None)
    }

    fn renumbered(&self, renumber: &Renumbering, forest: &mut Forest) -> Result<Id, GaveUp> {
        let diagram = match self {
            Condition::AnyOf(patterns) => {
                let terms = patterns.iter().flat_map(Pattern::terms);
                let positions: u64 = terms.map(|term| term.allowed.count()).sum();
                forest.spend(positions.try_into().or(Err(GaveUp))?)?;
                let term = |term: &Term| {
                    let clock = term.clock as usize;
                    let positions = term.allowed.positions().map(|position| renumber(clock, position).1);
                    Term { clock: renumber(clock, 0).0 as u32, allowed: PositionSet::new(positions.map(|at| at..=at)) }
                };
                let renumbered = patterns.iter().map(|pattern| Pattern::new(pattern.terms().iter().map(term)));
                return forest.of_patterns(&Vec::from_iter(renumbered));
            }
            Condition::Test(test) => test.diagram().ok_or(GaveUp)?,
        };
        // The clocks may come in another order now, so each node is built by choosing among its children.
        let mut ids = FxHashMap::from_iter([(Diagram::REJECT, Id::NO), (Diagram::ACCEPT, Id::YES)]);
        for (node, clock, children) in diagram.nodes() {
            let mut id = Id::NO;
            for (position, child) in (0..).zip(children) {
                let (clock, position) = renumber(clock, position);
                let shows = forest.node(clock, |own| Id::of(own == position))?;
                id = forest.choose(shows, ids[child], id)?;
            }
            ids.insert(node, id);
        }
        Ok(ids[&diagram.root()])
    }
}
