//! For wirings with two sides that share few clocks, the cut, and where every nonzero count of a
//! switch costs the same: a table of least costs over the cut for each side, met in the middle.
//!
//! Why it is right: a solution is a set of switches from each side that sets that side's private
//! clocks right, such that the two together set the cut right. Each side goes through its sets by
//! rising size, looks up what they leave undone on the cut in the other's table, and files them in
//! its own. So a pair is met when its later half comes. A pair that has not been met has a half that
//! is still to come, and another that costs at least the least of its side. That is the bound.
//!
//! This is meet in the middle, across a separator: E. Horowitz and S. Sahni, "Computing partitions with
//! applications to the knapsack problem", Journal of the ACM 21(2), 277–292, 1974.

mod lanes;
mod side;
mod split;
mod tree;

use std::sync::OnceLock;

use super::supports::{has_flat_prices, offer_pressing_only};
use crate::budget::{Meter, Stop};
use crate::engine::linear::portfolio::{Account, Incumbent, Method};
use crate::engine::linear::system::Block;
use crate::problem::Aim;
use lanes::{Vector, is_zero_from};
use side::{Entry, Side};
use split::{MAX_SWITCHES, Split};
use tree::Node;

/// Building a node takes a few times this. That is left out, since a batch pays it only once and
/// no start may be treated differently for coming first.
const WORK_PER_NODE: f64 = 2.0 / 3.0;
const WORK_PER_ENTRY: f64 = 2.0;

/// `None` if the wiring has no small cut.
pub(super) type KeptSplit = OnceLock<Option<Split>>;

pub(super) struct Cut<'a> {
    block: &'a Block,
    offset: &'a [u64],
    split: &'a KeptSplit,
    stage: Stage<'a>,
}

enum Stage<'a> {
    Unexamined,
    Unsuited,
    Searching(Box<[Side<'a>; 2]>),
}

impl<'a> Cut<'a> {
    pub fn new(block: &'a Block, split: &'a KeptSplit, offset: &'a [u64]) -> Option<Self> {
        let has_private_clocks = match block.problem.aim() {
            Aim::Positions(_) => true,
            // The choice of the face ties all clocks together.
            Aim::Same => false,
        };
        let applies = has_private_clocks && block.rules.len() <= MAX_SWITCHES && has_flat_prices(block);
        applies.then_some(Cut { block, offset, split, stage: Stage::Unexamined })
    }

    fn examine(&self, incumbent: &Incumbent) -> Stage<'a> {
        match self.split.get_or_init(|| Split::new(self.block)) {
            // A table keeps one entry for each value, so it can't list ties.
            Some(Split { trees }) if incumbent.listed.is_none() => {
                Stage::Searching(Box::new(trees.each_ref().map(|tree| Side::new(tree, self.offset, incumbent.budget))))
            }
            Some(_) | None => Stage::Unsuited,
        }
    }
}

impl Method for Cut<'_> {
    fn name(&self) -> &'static str {
        "cut"
    }

    fn work_left(&mut self, incumbent: &Incumbent) -> f64 {
        match &self.stage {
            Stage::Unexamined => Split::work(self.block),
            Stage::Unsuited => f64::INFINITY,
            Stage::Searching(sides) => sides.iter().map(|side| work_left(side, incumbent.ceiling(usize::MAX))).sum(),
        }
    }

    fn take_turn(&mut self, account: &mut Account, incumbent: &Incumbent) -> Result<(), Stop> {
        if matches!(self.stage, Stage::Unexamined) && account.try_charge(Split::work(self.block) as u64) {
            self.stage = self.examine(incumbent);
        }
        let Stage::Searching(sides) = &mut self.stage else { return Ok(()) };
        let [left, right] = &mut **sides;
        let mut joiner = Joiner {
            block: self.block,
            offset: self.offset,
            incumbent,
            account,
            free: Vec::new(),
            meter: incumbent.budget.meter(),
        };
        loop {
            let left_bound = left.least_to_come().saturating_add(right.least());
            let right_bound = right.least_to_come().saturating_add(left.least());
            incumbent.raise(left_bound.min(right_bound));
            if incumbent.is_settled() {
                return Ok(());
            }
            // The sides keep level, so that only sets of up to half the best cost are filed.
            let ceiling = incumbent.ceiling(usize::MAX);
            let is_lefts_move = match (left.next_pending(), right.next_pending()) {
                (Some(_), _) => true,
                (None, Some(_)) => false,
                (None, None) => right_bound >= ceiling || (left_bound < ceiling && left.depth <= right.depth),
            };
            let is_finished =
                if is_lefts_move { joiner.do_level(left, right)? } else { joiner.do_level(right, left)? };
            if !is_finished {
                return Ok(());
            }
        }
    }
}

/// If every set of switches has a node, and every lane a pivot.
fn work_left(side: &Side, ceiling: u64) -> f64 {
    let tree = side.tree;
    let mut total = 0.0;
    let mut nodes = side.next_size();
    for depth in (side.depth..=tree.lanes).take_while(|&depth| tree.least_cost(depth) < ceiling) {
        total += nodes * WORK_PER_NODE;
        if let Some(freedom) = (depth + tree.cut_lanes).checked_sub(tree.lanes) {
            let is_filed = tree.least_cost(depth) < ceiling.div_ceil(2);
            total += nodes * WORK_PER_ENTRY * if is_filed { coset_size(side, freedom as u8) } else { 1.0 };
        }
        nodes *= tree.switches.len().saturating_sub(depth) as f64 / (depth + 1) as f64;
    }
    total
}

/// How many values of the cut a node reaches.
fn coset_size(side: &Side, freedom: u8) -> f64 {
    u128::from(side.tree.modulus.value).pow(freedom.into()) as f64
}

/// Pairs the two sides' entries, for the length of one turn.
struct Joiner<'t, 'a> {
    block: &'a Block,
    offset: &'a [u64],
    incumbent: &'t Incumbent<'t>,
    account: &'t mut Account,
    /// The free nodes of the node that is being joined.
    free: Vec<&'a Node>,
    meter: Meter<'t>,
}

impl<'a> Joiner<'_, 'a> {
    /// Begins or resumes a level of `side`. Returns whether there was work enough to finish it.
    fn do_level(&mut self, side: &mut Side<'a>, other: &Side) -> Result<bool, Stop> {
        if side.next_pending().is_none() {
            if !self.account.try_charge((33.0 + WORK_PER_NODE * side.next_size()) as u64) {
                return Ok(false);
            }
            side.open_level(self.incumbent.budget)?;
        }
        while let Some((node, cut)) = side.next_pending() {
            if !self.join(Entry { cut, cost: node.cost, switches: node.switches }, node, side, other)? {
                return Ok(false);
            }
            side.drop_pending();
        }
        Ok(true)
    }

    /// Pairs a node with the other side's entries. Returns whether there was work enough.
    fn join(&mut self, entry: Entry, node: &'a Node, side: &mut Side<'a>, other: &Side) -> Result<bool, Stop> {
        let slack = self.incumbent.ceiling(usize::MAX).saturating_sub(node.cost);
        if other.least() >= slack {
            return Ok(true);
        }
        let is_filed = other.least_to_come() < slack;
        let reached = coset_size(side, node.freedom);
        let partners = other.entries_below(slack);
        let asks_partners = !is_filed && (partners.len() as f64) < reached;
        let lookups = if asks_partners { partners.len() as f64 } else { reached };
        if !self.account.try_charge((WORK_PER_ENTRY * lookups) as u64) {
            return Ok(false);
        }
        self.meter.visit(lookups as usize);
        let tree = side.tree;
        tree.free_nodes(node, &mut self.free);
        if asks_partners {
            for partner in partners {
                self.meter.tick(1)?;
                let gap = tree.modulus.subtract_multiple(&entry.cut, 1, &partner.cut);
                let rest: Vector = self.free.iter().fold(gap, |gap, free| free.reduce(&gap, &tree.modulus));
                if is_zero_from(&rest, 0) {
                    self.offer(&entry, partner)?;
                }
            }
        } else {
            if is_filed {
                side.reserve(0, reached as usize)?;
            }
            self.look_up_coset(entry, 0, is_filed, side, other)?;
        }
        Ok(true)
    }

    /// Looks up `entry` plus every combination of the free nodes from `first` on.
    fn look_up_coset(
        &mut self,
        mut entry: Entry,
        first: usize,
        is_filed: bool,
        side: &mut Side,
        other: &Side,
    ) -> Result<(), Stop> {
        if let Some(&free) = self.free.get(first) {
            let modulus = &side.tree.modulus;
            for _ in 0..modulus.value {
                self.look_up_coset(entry, first + 1, is_filed, side, other)?;
                entry.cut = modulus.add_multiple(&entry.cut, 1, free.effect());
            }
            return Ok(());
        }
        self.meter.tick(1)?;
        if is_filed {
            side.insert(entry);
        }
        other.get(&entry.cut).map_or(Ok(()), |partner| self.offer(&entry, partner))
    }

    fn offer(&self, entry: &Entry, partner: &Entry) -> Result<(), Stop> {
        if entry.cost + partner.cost >= self.incumbent.ceiling(usize::MAX) {
            return Ok(());
        }
        let switches = entry.switches | partner.switches;
        let support: Vec<usize> = (0..self.offset.len()).filter(|column| switches >> column & 1 == 1).collect();
        offer_pressing_only(&support, self.block, self.offset, self.incumbent, 1)
    }
}
