//! The linear engine's way through many starts of a small wiring: a group at a time.

use super::answer::{Answer, Engine, EngineStatus};
use super::cross_check::{CrossCheck, Question};
use crate::budget::Budget;
use crate::diagnostic::Error;
use crate::engine::linear::{LinearSystem, Lookup, Particular};
use crate::model::{Certificate, GROUP, Outcome, Puzzle, Solution, Target, set_side_by_side};
use crate::problem::Commuting;
use crate::verify::{Checker, Invariant};

pub(super) struct Groups<'a> {
    pub puzzle: &'a Puzzle,
    pub target: &'a Target,
    pub problem: &'a Commuting,
    pub linear: &'a LinearSystem,
    pub lookup: &'a Lookup,
    pub budget: &'a Budget,
}

impl Groups<'_> {
    /// Replays each answer and hands it to `emit`, in order. `statuses` are those of the searches.
    pub fn solve(
        &self,
        starts: &[u32],
        mut statuses: [EngineStatus; 3],
        mut emit: impl FnMut(&Answer),
    ) -> Result<(), Error> {
        let &Groups { puzzle, target, problem, linear, lookup, budget } = self;
        statuses[Engine::Linear as usize] = EngineStatus::Agreed;
        let answer = |outcome| Answer { outcome, statuses, solutions: Vec::new() };
        let refutation = |proof: &Certificate| {
            (Invariant::new(puzzle, proof, target).ok(), answer(Outcome::Unsolvable(Some(proof.clone()))))
        };
        let refutations: Vec<_> = lookup.invariants.iter().map(refutation).collect();
        let mut solved = answer(Outcome::Solved(Solution::from_counts(0, vec![0; puzzle.rules().len()])));
        let (mut checker, mut found) = (Checker::new(puzzle, target), Particular::default());
        let (clock_count, is_unique) = (puzzle.clocks.count(), linear.has_no_quiet_pattern(budget));
        let mut side_by_side = vec![[0; GROUP]; clock_count];
        for group in starts.chunks(GROUP * clock_count) {
            set_side_by_side(group, &mut side_by_side);
            lookup.solve(problem, &side_by_side, &mut found);
            let is_final =
                if is_unique { checker.check_group(&side_by_side, &found.solutions) } else { [false; GROUP] };
            for (lane, start) in (0..GROUP).zip(group.chunks_exact(clock_count)) {
                let question = Question { start, target };
                let counts = found.solutions.counts.iter().map(|counts| i64::from(counts[lane]));
                if let Some((invariant, answer)) = refutations.get(found.broken[lane] as usize) {
                    // The full replay fails just the same, and says why.
                    if invariant.as_ref().is_none_or(|invariant| invariant.refute(start).is_err()) {
                        question.replay(&mut checker, Engine::Linear, &answer.outcome, &[])?;
                    }
                    emit(answer);
                } else if let (true, Outcome::Solved(solution)) = (is_final[lane], &mut solved.outcome) {
                    solution.cost = found.solutions.costs[lane];
                    solution.presses.iter_mut().zip(counts).for_each(|(presses, count)| *presses = count);
                    emit(&solved);
                } else {
                    let residues = counts.zip(puzzle.rules()).map(|(count, rule)| rule.residue(count));
                    let report = linear.cheapest(residues.collect(), None, budget);
                    emit(&CrossCheck::new(question, &mut checker, Engine::Linear, report, statuses)?.answer);
                }
            }
        }
        Ok(())
    }
}
