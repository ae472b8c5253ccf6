//! Wirings with `uses`, as in Shapeshifter, where each piece must be placed exactly once.
//!
//! `plan` makes the wiring a kit of pieces, and `bounds` finds its budget of wraps. Two methods then take turns.
//! The `beam` guesses well, and `backtracking` leaves nothing out. Where all solutions cost the same, the bound
//! is that cost, so the first that either finds is proved cheapest.

mod backtracking;
mod beam;
mod bounds;
mod endings;
mod found;
mod kit;
mod parities;
mod plan;
mod state;
mod tree;

use std::sync::Arc;

use super::ordered::NetCounts;
use super::ordered::find_certificate;
use crate::budget::{Budget, Limit, Reservation, Stop};
use crate::engine::Report;
use crate::model::{Outcome, Solution};
use crate::problem::Ordered;
use crate::schedule::{self, Contest};
use crate::tuning::{PIECE_BEAM_SHARES, PIECE_FIRST_ROUND, PIECE_RELAXATION_WORK, PIECE_WORK_TO_LIST_IN_ORDER};
use backtracking::Backtracking;
use beam::Beam;
use bounds::{Distances, LeastCosts, NO_SOLUTION};
use found::Found;
use kit::Kit;
use plan::{Plan, Targets};
use tree::Tree;

pub(crate) struct Pieces {
    problem: Arc<Ordered>,
    targets: Targets,
    kit: Kit,
    distances: Distances,
    /// For each depth of the kit's own order.
    least_costs: Vec<LeastCosts>,
    /// The same wiring without quotas, where all are maxima.
    unlimited: Option<NetCounts>,
    _memory: Reservation,
}

impl Pieces {
    pub fn takes(problem: &Ordered) -> bool {
        Plan::new(problem).is_some()
    }

    /// `None` unless it [`Pieces::takes`] the problem.
    pub fn new(problem: &Arc<Ordered>, budget: &Budget) -> Result<Option<Self>, Stop> {
        let Some(plan) = Plan::new(problem) else { return Ok(None) };
        let mut memory = budget.reserve(plan.bytes)?;
        let mut meter = budget.meter();
        let kit = plan.kit();
        memory.grow(8 * kit.moduli.len() * kit.moduli.iter().copied().max().map_or(0, usize::from))?;
        let distances = Distances::new(&kit, &mut meter)?;
        let order: Vec<usize> = (0..kit.pieces.len()).collect();
        let least_costs = LeastCosts::by_depth(&kit, &order, &distances, &mut memory, &mut meter)?;
        let are_maxima = problem.quotas.iter().all(|quota| quota.min == 0);
        let without_quotas =
            || NetCounts::new(&Arc::new(Ordered { quotas: Vec::new(), ..Ordered::clone(problem) }), budget);
        let (unlimited, problem) = (are_maxima.then(without_quotas).transpose()?, Arc::clone(problem));
        Ok(Some(Pieces { problem, targets: plan.targets, kit, distances, least_costs, unlimited, _memory: memory }))
    }

    pub fn solve(&self, start: &[u32], listed: Option<usize>, budget: &Budget) -> Report {
        if let Some(outcome) = listed.is_none().then(|| self.solve_without_quotas(start, budget)).flatten() {
            return (outcome, Vec::new());
        }
        let least_cost = |needs: &[u8]| self.least_costs[0].get(self.distances.total(needs));
        let mut all_needs: Vec<Vec<u8>> = self.targets.positions.iter().map(|to| self.needs(start, to)).collect();
        all_needs.retain(|needs| least_cost(needs) != NO_SOLUTION);
        let floor = all_needs.iter().map(|needs| least_cost(needs)).min().unwrap_or(NO_SOLUTION);

        let mut found = Found::new(&self.kit, listed, floor, budget);
        let ended = self.search(start, &all_needs, &mut found, budget);
        let best = found.solutions().next();
        match (ended, best) {
            (Err(stop), best) if found.is_listing() || !found.has_enough() => {
                (Outcome::stopped(stop, best, floor), Vec::new())
            }
            (_, Some(best)) => (Outcome::Solved(best), found.solutions().take(listed.unwrap_or(0)).collect()),
            (_, None) => (Outcome::Unsolvable(find_certificate(&self.problem, start, budget)), Vec::new()),
        }
    }

    /// Quotas only take solutions away. So the answer without them stands, if it keeps within them.
    fn solve_without_quotas(&self, start: &[u32], budget: &Budget) -> Option<Outcome> {
        let counts = self.unlimited.as_ref().filter(|_| budget.allows("piece-relaxation"))?;
        let work = PIECE_RELAXATION_WORK.min(budget.work_left() / 2);
        let outcome = budget.measure("piece-relaxation", || budget.take_turn(work, |turn| counts.solve(start, turn)));
        let keeps_within = |solution: &Solution| {
            self.problem.quotas.iter().all(|quota| {
                let presses: u64 = solution.presses()[quota.switches()].iter().map(|count| count.unsigned_abs()).sum();
                quota.max.is_none_or(|max| presses <= max)
            })
        };
        (outcome.stop().is_none() && outcome.best().is_none_or(keeps_within)).then_some(outcome)
    }

    /// What must be added to each clock that the target fixes.
    fn needs(&self, start: &[u32], positions: &[u32]) -> Vec<u8> {
        let need = |(&clock, &position): (&usize, &u32)| {
            let modulus = self.problem.moduli[clock];
            ((position + modulus - start[clock]) % modulus) as u8
        };
        self.targets.clocks.iter().zip(positions).map(need).collect()
    }

    /// If nothing stops it, `found` has the answer.
    fn search(&self, start: &[u32], all_needs: &[Vec<u8>], found: &mut Found, budget: &Budget) -> Result<(), Stop> {
        if all_needs.is_empty() {
            return Ok(());
        }
        let Pieces { kit, distances, least_costs, .. } = self;
        let tree = Tree::new(kit, distances, least_costs, found.is_listing(), budget)?;
        let mut search = PieceSearch {
            pieces: self,
            start,
            budget,
            found,
            open: all_needs.to_vec(),
            backtracking: Backtracking::new(tree, all_needs, budget),
            beam: Some(Beam::new(kit, distances)).filter(|_| budget.allows("piece-beam")),
            may_try_parities: budget.allows("piece-parities"),
        };
        match schedule::take_turns(&mut search, vec![Method::Backtracking, Method::Parities, Method::Beam])? {
            Some(limit) => Err(limit.stop()),
            None => Ok(()),
        }
    }

    fn is_refuted_by_parities(&self, start: &[u32], needs: &[u8], budget: &Budget) -> bool {
        let position =
            |(&clock, &need): (&usize, &u8)| (clock, (start[clock] + u32::from(need)) % self.problem.moduli[clock]);
        parities::refute(&self.problem, start, self.targets.clocks.iter().zip(needs).map(position).collect(), budget)
    }
}

#[derive(Clone, Copy)]
enum Method {
    Backtracking,
    Parities,
    Beam,
}

struct PieceSearch<'a, 'k> {
    pieces: &'a Pieces,
    start: &'a [u32],
    budget: &'a Budget,
    found: &'a mut Found<'k>,
    /// The needs of each target that may still be within reach.
    open: Vec<Vec<u8>>,
    backtracking: Backtracking<'a>,
    /// `None` once it has given up, or has nothing left to find.
    beam: Option<Beam<'a>>,
    may_try_parities: bool,
}

impl PieceSearch<'_, '_> {
    fn backtrack(&mut self, work: u64) -> Result<(), Stop> {
        // Nothing else can prove a start unsolvable, so switching it off only makes it wait for the beam.
        if self.beam.is_some() && !self.budget.allows("piece-backtracking") {
            return Ok(());
        }
        let end = self.backtracking.spent.saturating_add(work);
        while self.backtracking.spent < end && !self.is_settled() {
            let (left, budget) = (end - self.backtracking.spent, self.budget);
            budget.measure("piece-backtracking", || self.backtracking.take_round(left, self.found, budget))?;
        }
        Ok(())
    }

    fn try_parities(&mut self) {
        let PieceSearch { pieces, start, budget, .. } = *self;
        if std::mem::take(&mut self.may_try_parities) {
            let is_open = |needs: &Vec<u8>| !pieces.is_refuted_by_parities(start, needs, budget);
            budget.measure("piece-parities", || self.open.retain(is_open));
            self.backtracking.keep_only(&self.open);
        }
    }

    fn run_beam(&mut self, work: u64) -> Result<(), Stop> {
        self.beam.take_if(|_| self.found.has_enough());
        let (Some(beam), budget) = (&mut self.beam, self.budget) else { return Ok(()) };
        if !beam.can_afford_pass(work, self.open.len()) {
            return Ok(());
        }
        match budget.measure("piece-beam", || beam.take_pass(&self.open, self.found, budget)) {
            Ok(()) if !beam.is_done() => {}
            Ok(()) | Err(Stop::Memory) => self.beam = None,
            Err(stop) => return Err(stop),
        }
        Ok(())
    }
}

impl Contest for PieceSearch<'_, '_> {
    type Entrant = Method;
    type Error = Stop;

    const FIRST_ROUND: u64 = PIECE_FIRST_ROUND;
    const GROWTH: u64 = 2;

    fn is_settled(&self) -> bool {
        // Only a search to the end shows which solutions come first. Where that takes long, any will do.
        let has_waited = !self.found.is_listing() || self.backtracking.spent >= PIECE_WORK_TO_LIST_IN_ORDER;
        self.backtracking.is_done() || (self.found.has_enough() && has_waited)
    }

    fn grant(&self, methods: &[Method], index: usize, round: u64) -> u64 {
        // Longer rounds would gain nothing, as both methods go on where they left off.
        let round = round.min(PIECE_FIRST_ROUND << 6);
        match methods[index] {
            Method::Beam if !self.found.has_any() => round * PIECE_BEAM_SHARES,
            Method::Beam | Method::Backtracking | Method::Parities => round,
        }
    }

    fn take_turn(&mut self, method: &mut Method, work: u64) -> Result<Option<Limit>, Stop> {
        match method {
            Method::Backtracking => self.backtrack(work)?,
            Method::Parities => self.try_parities(),
            Method::Beam => self.run_beam(work)?,
        }
        Ok(None)
    }
}
