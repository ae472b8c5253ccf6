//! The linear engine's way through many starts of a small wiring: a group at a time.

use super::answer::{Answer, Engine, EngineStatus};
use super::collected::{Collected, Renderer};
use super::findings::Question;
use super::route::Route;
use crate::diagnostic::Error;
use crate::engine::linear::Lookup;
use crate::model::{Certificate, GROUP, GroupClaims, Outcome, Solution};
use crate::verify::{Checker, GroupChecker};

pub(super) struct GroupSolver<'a> {
    route: Route<'a>,
    lookup: &'a Lookup,
    checker: GroupChecker<'a>,
    /// The answer for each of the invariants, and last the one in which a solution is filled in.
    answers: Vec<Answer>,
}

impl<'a> GroupSolver<'a> {
    /// For the target that `route` was prepared for. `statuses` are those of the searches.
    pub fn new(route: Route<'a>, lookup: &'a Lookup, mut statuses: [EngineStatus; 3]) -> Option<Self> {
        let puzzle = &route.engines.puzzle;
        let checker = GroupChecker::new(puzzle, &route.engines.target, &lookup.invariants)?;
        statuses[Engine::Linear as usize] = EngineStatus::Agreed;
        let refutation = |proof: &Certificate| Outcome::Unsolvable(Some(proof.clone()));
        let solved = Outcome::Solved(Solution::from_counts(0, vec![0; puzzle.rules().len()]));
        let outcomes = lookup.invariants.iter().map(refutation).chain([solved]);
        let answers =
            outcomes.map(|outcome| Answer { outcome, statuses, solutions: Vec::new(), stats: Vec::new() }).collect();
        Some(GroupSolver { route, lookup, checker, answers })
    }

    /// Replays each answer and adds it to `collected`, in order.
    pub fn solve(&self, starts: &[u32], renderer: Renderer, collected: &mut Collected) -> Result<(), Error> {
        let (puzzle, target) = (&self.route.engines.puzzle, &self.route.engines.target);
        let clock_count = puzzle.clocks.count();
        let solvable = self.lookup.invariants.len();
        let mut found = self.lookup.workspace();
        let mut group_checker = self.checker.clone();
        let mut checker = Checker::new(puzzle, target);
        let mut solved = self.answers[solvable].clone();
        for group in starts.chunks(GROUP * clock_count) {
            self.lookup.solve(group, &mut found);
            let claims = &found.claims;
            let passes = group_checker.check(group, claims);
            let lanes = 0..group.len() / clock_count;
            let is_solvable = |lane: usize| usize::from(claims.broken[lane]) == solvable;
            if let Some(append_costs) = renderer.costs
                && passes[lanes.clone()] == [true; GROUP][lanes.clone()]
            {
                let are_solvable: [bool; GROUP] = std::array::from_fn(is_solvable);
                append_costs(&are_solvable[lanes], &claims.costs, &mut collected.text);
                continue;
            }
            for (lane, start) in lanes.zip(group.chunks_exact(clock_count)) {
                // Which of several solutions is shown must not depend on whether starts come in groups.
                let shows_tie = found.is_tied[lane] && renderer.costs.is_none();
                if is_solvable(lane) && (shows_tie || claims.costs[lane] == GroupClaims::OVER_CAPS) {
                    collected.add(&self.route.answer(Question { start, target }, &mut checker)?, renderer);
                    continue;
                }
                let answer = if is_solvable(lane) {
                    fill_in(&mut solved, claims, lane);
                    &solved
                } else {
                    &self.answers[usize::from(claims.broken[lane])]
                };
                if !passes[lane] {
                    // The full replay has the last word, and says what is wrong.
                    Question { start, target }.replay(&mut checker, Engine::Linear, &answer.outcome, &[])?;
                }
                collected.add(answer, renderer);
            }
        }
        Ok(())
    }
}

/// Puts one lane's solution in the place of an answer's, which saves allocating.
fn fill_in(answer: &mut Answer, claims: &GroupClaims, lane: usize) {
    if let Outcome::Solved(solution) = &mut answer.outcome {
        solution.cost = claims.costs[lane].into();
        for (presses, counts) in solution.presses.iter_mut().zip(&claims.counts) {
            *presses = counts[lane].into();
        }
    }
}
