//! The crossed wires that `check` would miss. Swapping two new switches only renames them, so nothing but a case's
//! `solution` can show it, and that only if it treats the two differently.

use super::Trial;
use crate::design::write::Addition;
use crate::diagnostic::Error;
use crate::model::{Move, Solution};
use crate::verify::Replay;

/// Among more new switches, the pairs would be too many to replay, or to tell of.
pub(super) const MAX_SWITCHES: usize = 16;

impl Trial<'_> {
    /// The pairs of new switches that can change places in every solution.
    pub(super) fn unnoticed_swaps(&mut self, additions: &[Addition]) -> Result<Vec<[usize; 2]>, Error> {
        let puzzle = self.puzzle;
        let mut pins = Vec::new();
        for (case, addition) in self.brief.file.cases().iter().zip(additions) {
            let own = case.solution().map(|moves| puzzle.parse_moves(moves)).transpose()?;
            let moves = own.or_else(|| addition.solution.as_ref().map(Solution::moves));
            pins.extend(moves.map(|moves| (addition.start.as_ref().unwrap_or(&case.start), &case.target, moves)));
        }
        let new = self.brief.file.puzzle().rules().len()..puzzle.rules().len();
        if pins.is_empty() || new.len() > MAX_SWITCHES {
            return Ok(Vec::new());
        }
        let pairs = new.clone().flat_map(|first| (first + 1..new.end).map(move |second| [first, second]));
        let is_unnoticed = |&[first, second]: &[usize; 2]| {
            let swapped = |step: &Move| match step.switch {
                switch if switch == first || switch == second => Move::new(first + second - switch, step.times),
                _ => *step,
            };
            pins.iter().all(|(start, target, moves)| {
                *self.work += (puzzle.clocks.count() + 2 * moves.len()) as u64;
                let mut replay = Replay::unchecked(puzzle, start.positions());
                moves.iter().all(|step| replay.try_press(swapped(step), u64::MAX).is_ok()) && replay.has_reached(target)
            })
        };
        Ok(pairs.filter(is_unnoticed).collect())
    }
}
