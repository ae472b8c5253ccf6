//! The half of a search that grows from the goals. It serves every start with the same stock.

use super::backwards::Backwards;
use super::cases;
use super::forwards::Forwards;
use super::goals::{self, Lister};
use super::layout::Node;
use super::stock::Stock;
use super::sweep::Sweep;
use crate::budget::{Budget, Stop};

/// The search runs forwards alone for this much work, which is all that a small puzzle takes.
const HEAD_START: u64 = 1 << 11;
/// The work of listing one goal.
const GOAL_WORK: u64 = 16;
/// With dearer prices a sum could saturate, and costs would no longer lead the way to a goal.
const DEAREST_PRICE: u64 = 1 << 30;

enum Reach<N> {
    /// Only the goals are known, by their test. Listing them is tried again once the search has
    /// spent this much forwards.
    Goals {
        retry_at: u64,
    },
    Sparse(Backwards, Box<Sweep<N>>),
}

pub(super) struct Behind<N> {
    pub stock: Stock,
    /// The work that all starts have spent forwards. No later start gains from that, so this half
    /// may spend as much.
    pub credit: u64,
    reach: Reach<N>,
    cheapest: u64,
}

impl<N: Node> Behind<N> {
    pub fn new(forwards: &Forwards, stock: Stock) -> Self {
        let retry_at = if forwards.game.dearest() <= DEAREST_PRICE { HEAD_START } else { u64::MAX };
        Behind { stock, credit: 0, reach: Reach::Goals { retry_at }, cheapest: forwards.game.cheapest() }
    }

    /// The cost of some way from `node` to a goal. It is the least, if that is below the floor.
    #[inline]
    pub fn cost(&self, forwards: &Forwards, node: &N) -> Option<u64> {
        match &self.reach {
            Reach::Goals { .. } => forwards.is_goal(node).then_some(0),
            Reach::Sparse(_, sweep) => sweep.table.get(node),
        }
    }

    /// Prepares for calls of [`Behind::cost`].
    pub fn fetch<'n>(&self, nodes: impl Iterator<Item = &'n N>) {
        match &self.reach {
            Reach::Goals { .. } => {}
            Reach::Sparse(_, sweep) => sweep.table.fetch(nodes),
        }
    }

    /// No node whose least cost is unknown is cheaper than this. `None` if all are known.
    pub fn floor(&self) -> Option<u64> {
        match &self.reach {
            Reach::Goals { .. } => Some(self.cheapest),
            Reach::Sparse(_, sweep) => sweep.cost().map(|cost| cost + self.cheapest),
        }
    }

    /// Whether it should go on, and not the other half, whose layer will take `rival_work`.
    pub fn is_due(&self, rival_work: u64) -> bool {
        let affordable = self.credit.saturating_add(rival_work);
        match &self.reach {
            Reach::Goals { retry_at } => *retry_at < affordable,
            Reach::Sparse(_, sweep) => sweep.work.saturating_add(sweep.layer_work()) <= affordable,
        }
    }

    /// Does one round, and returns its work and the nodes whose costs it lowered.
    pub fn advance(&mut self, forwards: &Forwards, budget: &Budget) -> Result<(u64, &[(N, u64)]), Stop> {
        if let Reach::Goals { retry_at } = self.reach {
            self.reach = self.begin(forwards, retry_at, budget)?;
            return Ok((0, &[]));
        }
        match &mut self.reach {
            Reach::Goals { .. } => Ok((0, &[])),
            Reach::Sparse(backwards, sweep) => Ok((sweep.advance(backwards, budget)?, &sweep.lowered)),
        }
    }

    /// Begins a sweep, if the goals and their predecessors can be listed within `work`.
    fn begin(&self, forwards: &Forwards, work: u64, budget: &Budget) -> Result<Reach<N>, Stop> {
        let (later, never) = (Reach::Goals { retry_at: work.saturating_mul(4) }, Reach::Goals { retry_at: u64::MAX });
        let game = &forwards.game;
        let most_goals = usize::try_from(work / (GOAL_WORK + game.layout.words as u64)).unwrap_or(usize::MAX);
        let lister = Lister::new(forwards, game.layout.sizes.len(), most_goals, budget);
        let Some(goals) = lister.list(goals::patterns(forwards), &self.stock)? else { return Ok(later) };
        let Some(cases) = cases::split(game, &self.stock, &mut budget.meter())? else { return Ok(never) };
        let Some(backwards) = Backwards::new(forwards, &cases, budget)? else { return Ok(never) };
        if backwards.fan_in() > work as f64 {
            return Ok(later);
        }
        let sweep = Sweep::new(&backwards, goals, budget)?;
        Ok(Reach::Sparse(backwards, Box::new(sweep)))
    }
}
