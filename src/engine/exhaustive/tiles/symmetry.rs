//! Permutations of the locations that turn the moves into one another.
//!
//! They keep the least cost of taking tiles from any locations to any others. So a table for one set
//! of tiles serves each of its images too.

use super::board::{Board, Layout, Locations, Steps, identity};
use super::heuristic::build;
use crate::budget::{Budget, Stop};
use crate::tuning::{MAX_SYMMETRIES, SYMMETRY_WORK};

/// Those symmetries that `max_work` suffices to find, the identity first, and whether more work would find no more.
pub(super) fn find(board: &Board, max_work: u64, budget: &Budget) -> Result<(Vec<Layout>, bool), Stop> {
    let found = build("symmetric-lookups", budget, |budget| {
        let (found, work) = backtrack(board, max_work.min(SYMMETRY_WORK));
        budget.spend(work).map(|()| (found, work <= max_work || work > SYMMETRY_WORK))
    })?;
    Ok(found.unwrap_or_else(|| (vec![identity()], true)))
}

/// Returns its work too.
fn backtrack(board: &Board, max_work: u64) -> (Vec<Layout>, u64) {
    let count = board.sites.len();
    let mut senders = vec![Steps::EMPTY; count * count];
    for (index, step) in board.steps.iter().enumerate() {
        (0..count).for_each(|from| senders[from * count + step.apply(from)].insert(index));
    }
    let priced_at = |price| (0..board.steps.len()).filter(|&other| board.steps[other].price == price).collect();
    let partners: Vec<Steps> = board.steps.iter().map(|step| priced_at(step.price)).collect();
    let mut search = Backtracking {
        board,
        senders,
        order: connected_order(board),
        images: vec![None; count],
        found: vec![identity()],
        work: 0,
        max_work,
    };
    search.extend(0, &partners);
    (search.found, search.work)
}

/// The locations, each as soon as a move leads to it, so that earlier choices narrow its own.
fn connected_order(board: &Board) -> Vec<usize> {
    let mut order = Vec::new();
    let mut is_listed = vec![false; board.sites.len()];
    for seed in 0..board.sites.len() {
        let mut waiting = std::collections::VecDeque::from([seed]);
        while let Some(location) = waiting.pop_front() {
            if !std::mem::replace(&mut is_listed[location], true) {
                order.push(location);
                waiting.extend(board.steps.iter().map(|step| step.apply(location)));
            }
        }
    }
    order
}

struct Backtracking<'a> {
    board: &'a Board,
    /// For each pair of locations, the moves that take the first to the second.
    senders: Vec<Steps>,
    order: Vec<usize>,
    images: Vec<Option<usize>>,
    found: Vec<Layout>,
    work: u64,
    max_work: u64,
}

impl Backtracking<'_> {
    /// `partners` has, for each move, those that it may still turn into.
    fn extend(&mut self, depth: usize, partners: &[Steps]) {
        let Some(&location) = self.order.get(depth) else {
            let symmetry = std::array::from_fn(|from| self.images.get(from).copied().flatten().unwrap_or(from) as u8);
            self.found.extend(Some(symmetry).filter(|symmetry| *symmetry != identity()));
            return;
        };
        let mut narrowed = Vec::new();
        for image in self.candidates(location, partners).iter() {
            if self.work > self.max_work || self.found.len() >= MAX_SYMMETRIES {
                return;
            }
            self.work += 1;
            if self.may_map(location, image) {
                self.images[location] = Some(image);
                if self.narrow(location, image, partners, &mut narrowed) {
                    self.extend(depth + 1, &narrowed);
                }
                self.images[location] = None;
            }
        }
    }

    /// If a move leads here from a location with an image, one of its partners leads from that to this one's.
    fn candidates(&self, location: usize, partners: &[Steps]) -> Locations {
        let steps = &self.board.steps;
        let mut known = steps
            .iter()
            .zip(partners)
            .filter_map(|(step, partners)| Some((self.images[step.undo(location)]?, partners)));
        match known.next() {
            Some((from, partners)) => partners.iter().map(|partner| steps[partner].apply(from)).collect(),
            None => (0..self.images.len()).collect(),
        }
    }

    fn senders(&self, from: usize, to: usize) -> &Steps {
        &self.senders[from * self.images.len() + to]
    }

    /// Places must go to places, and orbits to orbits of their size.
    fn may_map(&self, location: usize, image: usize) -> bool {
        let (from, to) = (&self.board.sites[location], &self.board.sites[image]);
        from.place.len() == to.place.len()
            && from.orbit.len() == to.orbit.len()
            && self.senders(location, location).len() == self.senders(image, image).len()
            && self.images[from.place.clone()].iter().flatten().all(|sibling| to.place.contains(sibling))
            && !self.images.contains(&Some(image))
    }

    /// Keeps the partners that agree with the latest choice. Returns whether every move has one left.
    fn narrow(&mut self, location: usize, image: usize, partners: &[Steps], narrowed: &mut Vec<Steps>) -> bool {
        narrowed.clear();
        for (step, &(mut left)) in self.board.steps.iter().zip(partners) {
            self.work += 1;
            if let Some(to) = self.images[step.apply(location)] {
                left = left.intersection(self.senders(image, to));
            }
            if let Some(from) = self.images[step.undo(location)] {
                left = left.intersection(self.senders(from, image));
            }
            if left.is_empty() {
                return false;
            }
            narrowed.push(left);
        }
        true
    }
}
