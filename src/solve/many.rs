//! Solves a block of starts on all threads, with the same answers as one by one.

use rayon::prelude::*;

use super::cross_check::{NOT_CHOSEN, Question};
use super::groups::Groups;
use super::{Answer, Engine, EngineStatus, Role, Solver};
use crate::diagnostic::Error;
use crate::model::Target;
use crate::verify::Checker;

/// With this many starts, tables that speed up each one repay their making.
const MANY: usize = 64;

impl Solver<'_> {
    /// Appends the text that `render` makes of each answer to `out`, in order. `starts` are valid
    /// states, one after another. After an error, `out` has the answers before it.
    pub(crate) fn solve_many(
        &mut self,
        starts: &[u32],
        target: &Target,
        render: &(impl Fn(&Answer, &mut Vec<u8>) + Sync),
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        self.prepare(target)?;
        let (puzzle, clock_count) = (self.puzzle, self.puzzle.clocks.count());
        let count = starts.len() / clock_count;
        let linear = (self.leader() == Engine::Linear).then(|| self.prepared[0].linear(&self.budget).ok()).flatten();
        // BFS's starts share a table that grows as they come, so their order matters.
        let per_task = if self.leader() == Engine::Bfs {
            count.max(1)
        } else {
            count.div_ceil(8 * rayon::current_num_threads()).max(1)
        };
        let tasks = starts.par_chunks(per_task * clock_count);
        let question = |start| Question { start, target };
        let all_skipped = self.followers().try_fold(NOT_CHOSEN, |mut statuses, engine| {
            let Role::Skipped(reason) = self.role(engine) else { return None };
            statuses[engine as usize] = EngineStatus::Skipped(reason);
            Some(statuses)
        });

        if let Some(statuses) = all_skipped {
            let groups = linear.filter(|_| count >= MANY && self.listed.is_none()).and_then(|linear| {
                Some(Groups { puzzle, target, linear, lookup: linear.lookup()?, budget: &self.budget })
            });
            let solve_task = |starts: &[u32]| {
                let (mut checker, mut text) = (Checker::new(puzzle, target), Vec::new());
                let ended = match groups.as_ref().filter(|_| self.budget.check().is_ok()) {
                    Some(groups) => groups.solve(starts, statuses, |answer| render(answer, &mut text)),
                    None => starts.chunks_exact(clock_count).try_for_each(|start| {
                        let check = self.lead(Question { start, target }, &mut checker, statuses)?;
                        render(&check.answer, &mut text);
                        Ok(())
                    }),
                };
                (text, ended)
            };
            return tasks.map(solve_task).collect::<Vec<_>>().into_iter().try_for_each(|(text, ended)| {
                out.extend_from_slice(&text);
                ended
            });
        }

        // The other engines draw on allowances and tables, so they take the starts in order.
        let lead_task = |starts| {
            let mut checker = Checker::new(puzzle, target);
            <[u32]>::chunks_exact(starts, clock_count)
                .map(|start| self.lead(question(start), &mut checker, NOT_CHOSEN))
                .collect::<Vec<_>>()
        };
        let checks: Vec<_> = tasks.flat_map_iter(lead_task).collect();
        let mut checker = Checker::new(puzzle, target);
        for (check, start) in checks.into_iter().zip(starts.chunks_exact(clock_count)) {
            render(&self.follow(check?, question(start), &mut checker)?, out);
        }
        Ok(())
    }
}
