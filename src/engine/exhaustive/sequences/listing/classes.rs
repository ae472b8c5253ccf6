//! Classes of paths from the root, under swaps of neighbouring moves. Each is made when it is first
//! asked for, and no path is ever listed.
//!
//! A class is known by its arrivals: the pairs of a shorter class and a last edge that make it up. A
//! swap before the last move stays within one arrival. A swap of the last two moves leads from one
//! arrival to another. So following those swaps from any arrival finds them all.

use std::ops::Range;

use super::graph::Graph;
use crate::budget::{Budget, Meter, Reservation, Stop};
use crate::model::Move;

/// The class of the empty path.
pub(super) const ROOT: usize = 0;
/// No edge leads to the root, so its number can stand for a class that is not yet made.
const UNMADE: u32 = ROOT as u32;

struct Class {
    /// Where its paths end.
    node: usize,
    /// Its part of [`Classes::arrivals`].
    arrivals: Range<usize>,
    /// Where its part of [`Classes::successors`] begins.
    first_successor: usize,
}

#[derive(Clone, Copy)]
struct Arrival {
    from: u32,
    edge: u32,
    /// The fewest runs of a path that ends this way.
    runs: u32,
}

/// A class whose arrivals are still being found.
struct Draft {
    class: usize,
    arrivals: Vec<Arrival>,
    /// How many of them have had their swaps followed.
    followed: usize,
}

pub(super) struct Classes<'a> {
    graph: &'a Graph,
    classes: Vec<Class>,
    arrivals: Vec<Arrival>,
    /// For each class, the class that each edge of its node leads to.
    successors: Vec<u32>,
    meter: Meter<'a>,
    memory: Reservation,
}

impl<'a> Classes<'a> {
    pub fn new(graph: &'a Graph, budget: &'a Budget) -> Result<Self, Stop> {
        u32::try_from(graph.edges.len()).or(Err(Stop::Memory))?;
        let mut classes = Classes {
            graph,
            classes: Vec::new(),
            arrivals: Vec::new(),
            successors: Vec::new(),
            meter: budget.meter(),
            memory: budget.empty_reservation(),
        };
        classes.add(graph.root())?;
        Ok(classes)
    }

    pub fn count(&self) -> usize {
        self.classes.len()
    }

    pub fn node(&self, class: usize) -> usize {
        self.classes[class].node
    }

    /// The class of the paths of `class` followed by `edge`.
    pub fn extend(&mut self, class: usize, edge: usize) -> Result<usize, Stop> {
        // A draft may need a cheaper class first. Paths can be too long to do that by recursion.
        let mut drafts = Vec::new();
        if self.successor(class, edge) == UNMADE {
            drafts.push(self.draft(class, edge)?);
        }
        while let Some(draft) = drafts.last_mut() {
            if let Some((from, edge)) = self.follow_swaps(draft)? {
                drafts.push(self.draft(from, edge)?);
                continue;
            }
            let first = self.arrivals.len();
            self.arrivals.append(&mut draft.arrivals);
            self.classes[draft.class].arrivals = first..self.arrivals.len();
            drafts.pop();
        }
        Ok(self.successor(class, edge) as usize)
    }

    /// A path of the class with the fewest runs.
    pub fn path(&self, mut class: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        while let Some((arrival, _)) = self.best_arrival(class, moves.last().copied()) {
            moves.push(self.graph.edges[arrival.edge as usize].played);
            class = arrival.from as usize;
        }
        moves.reverse();
        moves
    }

    /// The arrival that makes the fewest runs if `next` is played after it, and how many they are.
    fn best_arrival(&self, class: usize, next: Option<Move>) -> Option<(Arrival, u32)> {
        let with_runs = |&arrival: &Arrival| {
            let continues = next == Some(self.graph.edges[arrival.edge as usize].played);
            (arrival, arrival.runs + u32::from(!continues))
        };
        self.arrivals[self.classes[class].arrivals.clone()].iter().map(with_runs).min_by_key(|&(_, runs)| runs)
    }

    /// Completes a draft, unless it first needs the successor of some class by some edge.
    fn follow_swaps(&mut self, draft: &mut Draft) -> Result<Option<(usize, usize)>, Stop> {
        while let Some(&last) = draft.arrivals.get(draft.followed) {
            let earlier = self.classes[last.from as usize].arrivals.clone();
            self.meter.tick(1 + earlier.len())?;
            for index in earlier {
                let Arrival { from, edge, .. } = self.arrivals[index];
                let from = from as usize;
                let swapped = self.graph.swapped(self.node(from), edge as usize, last.edge as usize);
                let Some((early, late)) = swapped else { continue };
                match self.successor(from, early) {
                    UNMADE => return Ok(Some((from, early))),
                    between if self.successor(between as usize, late) == UNMADE => {
                        self.arrive(between as usize, late, draft);
                    }
                    _ => {}
                }
            }
            draft.followed += 1;
        }
        Ok(None)
    }

    fn draft(&mut self, from: usize, edge: usize) -> Result<Draft, Stop> {
        let mut draft = Draft { class: self.add(self.graph.edges[edge].to)?, arrivals: Vec::new(), followed: 0 };
        self.arrive(from, edge, &mut draft);
        Ok(draft)
    }

    fn arrive(&mut self, from: usize, edge: usize, draft: &mut Draft) {
        let slot = self.slot(from, edge);
        self.successors[slot] = draft.class as u32;
        let runs = self.best_arrival(from, Some(self.graph.edges[edge].played)).map_or(1, |(_, runs)| runs);
        draft.arrivals.push(Arrival { from: from as u32, edge: edge as u32, runs });
    }

    fn add(&mut self, node: usize) -> Result<usize, Stop> {
        u32::try_from(self.count()).or(Err(Stop::Memory))?;
        // Each edge that leaves it may become an arrival. Growing lists have up to twice the room.
        let edge_count = self.graph.edges_from(node).len();
        self.memory.grow(2 * (size_of::<Class>() + edge_count * (size_of::<u32>() + size_of::<Arrival>())))?;
        self.classes.push(Class { node, arrivals: 0..0, first_successor: self.successors.len() });
        self.successors.resize(self.successors.len() + edge_count, UNMADE);
        Ok(self.count() - 1)
    }

    fn successor(&self, class: usize, edge: usize) -> u32 {
        self.successors[self.slot(class, edge)]
    }

    fn slot(&self, class: usize, edge: usize) -> usize {
        let class = &self.classes[class];
        class.first_successor + (edge - self.graph.edges_from(class.node).start)
    }
}
