//! What a change does to the levels, and to all starts together.

use rustc_hash::FxHashSet;

use super::differences::Diff;
use super::pairing::{NEW, OLD, SIDES};
use crate::analysis::{Analysis, Effort};
use crate::budget::{Limits, Stop};
use crate::diagnostic::Error;
use crate::file::PuzzleFile;
use crate::model::{Move, Outcome, Solution, State, Target};
use crate::solve::Solver;
use crate::tuning::DIFF_SOLVING_WORK;
use crate::verify::Replay;

/// What a [`Diff`] means for costs and solutions. Each pair of values has the old one first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Impact {
    /// The top-level `start`, the cases in the order of the new file, and then those that it lacks.
    pub levels: Vec<LevelImpact>,
    /// For each file's own target. `None` where the puzzle is too large, or a formula fails in some state.
    pub analyses: [Option<Analysis>; 2],
    /// The limit that left something undetermined, if any did. The budget of [`Effort::Quick`] is not a limit.
    pub stopped: Option<Stop>,
}

/// One level before and after.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LevelImpact {
    /// The case's name, in the new file if that has it. `None` for the top-level `start`.
    pub name: Option<String>,
    /// `None` for a file that lacks the level.
    pub outcomes: [Option<Outcome>; 2],
    /// The case's `solution` in the old file if that solves it, or else the best one found. It names old switches.
    pub old_solution: Option<Vec<Move>>,
    /// Whether those moves are allowed in the new level and solve it, at any cost. `None` without either.
    pub old_solution_works: Option<bool>,
    /// What they cost there, if they do.
    pub old_solution_cost: Option<u64>,
}

impl LevelImpact {
    /// The least cost in the old file, if it was proved.
    pub fn old_cost(&self) -> Option<u64> {
        self.outcomes[OLD].as_ref()?.cost()
    }

    /// The same in the new file.
    pub fn new_cost(&self) -> Option<u64> {
        self.outcomes[NEW].as_ref()?.cost()
    }
}

/// A level in one file.
#[derive(Clone, Copy)]
struct Level<'a> {
    name: Option<&'a str>,
    start: &'a State,
    target: &'a Target,
    solution: Option<&'a str>,
}

impl<'a> Level<'a> {
    fn start(file: &'a PuzzleFile) -> Option<Self> {
        Some(Level { name: None, start: file.start()?, target: file.target(), solution: None })
    }

    fn case(file: &'a PuzzleFile, index: usize) -> Self {
        let case = &file.cases()[index];
        Level { name: Some(case.name()), start: case.start(), target: case.target(), solution: case.solution() }
    }

    /// What `moves` cost, if they solve it.
    fn replay(self, file: &PuzzleFile, moves: impl Iterator<Item = Option<Move>>) -> Option<u64> {
        let mut replay = Replay::new(file.puzzle(), self.start).ok()?;
        for step in moves {
            replay.press(step?).ok()?;
        }
        replay.has_reached(self.target).then(|| replay.cost())
    }
}

impl<'a> Diff<'a> {
    /// Solves every level in both files, and analyses both puzzles. With [`Effort::Quick`] a hard level, or one that
    /// comes after very many, is left as [`Outcome::Stopped`].
    ///
    /// # Errors
    /// As [`Solver::solve`].
    pub fn impact(&self, effort: Effort, limits: &Limits) -> Result<Impact, Error> {
        let levels = self.levels();
        let mut outcomes = vec![[None, None]; levels.len()];
        // The levels that were edited come first, in case the work runs out.
        let edited = FxHashSet::from_iter(self.cases.iter().map(|change| &*change.name));
        let is_edited = |&index: &usize| {
            levels[index].iter().flatten().any(|level| level.name.is_none_or(|name| edited.contains(name)))
        };
        let (first, rest): (Vec<usize>, Vec<usize>) = (0..levels.len()).partition(is_edited);
        for side in SIDES {
            let mut solver = Solver::new(self.files[side].puzzle()).limits(limits);
            for &index in first.iter().chain(&rest) {
                if let Some(level) = levels[index][side] {
                    outcomes[index][side] = Some(solve(&mut solver, level, effort)?);
                }
            }
        }
        let levels =
            Vec::from_iter(levels.into_iter().zip(outcomes).map(|(level, outcomes)| self.judge(level, outcomes)));

        let old = analyse(self.files[OLD], effort, limits)?;
        let has_same_rules = self.clocks.is_empty()
            && self.switches.is_empty()
            && !self.rules.iter().any(|detail| ["target", "avoid", "uses"].contains(&detail.key));
        let new = if has_same_rules { old.clone() } else { analyse(self.files[NEW], effort, limits)? };
        let analyses = [old, new];

        let of_levels = levels.iter().flat_map(|level| &level.outcomes).flatten().filter_map(Outcome::stop);
        let stopped =
            of_levels.chain(analyses.iter().flatten().filter_map(Analysis::stopped)).find(|&stop| stop != Stop::Work);
        Ok(Impact { levels, analyses, stopped })
    }

    fn levels(&self) -> Vec<[Option<Level<'a>>; 2]> {
        let [old, new] = self.files;
        let mut levels =
            Vec::from_iter(Some(self.files.map(Level::start)).filter(|own| own.iter().any(Option::is_some)));
        let with_partner =
            |case| [self.case_pairs.partner(NEW, case).map(|own| Level::case(old, own)), Some(Level::case(new, case))];
        levels.extend((0..new.cases().len()).map(with_partner));
        levels.extend(self.case_pairs.singles(OLD).map(|case| [Some(Level::case(old, case)), None]));
        levels
    }

    fn judge(&self, [old, new]: [Option<Level>; 2], outcomes: [Option<Outcome>; 2]) -> LevelImpact {
        let pinned = old.and_then(|level| {
            let moves = self.files[OLD].puzzle().parse_moves(level.solution?).ok()?;
            level.replay(self.files[OLD], moves.iter().copied().map(Some)).map(|_| moves)
        });
        let found = || outcomes[OLD].as_ref()?.best().map(Solution::moves);
        let old_solution = pinned.or_else(found);
        let in_new = |step: &Move| Some(Move::new(self.switch_pairs.partner(OLD, step.switch)?, step.times));
        let cost = new
            .zip(old_solution.as_ref())
            .map(|(level, moves)| level.replay(self.files[NEW], moves.iter().map(in_new)));
        LevelImpact {
            name: new.or(old).and_then(|level| level.name).map(String::from),
            outcomes,
            old_solution,
            old_solution_works: cost.map(|cost| cost.is_some()),
            old_solution_cost: cost.flatten(),
        }
    }
}

fn solve(solver: &mut Solver, Level { start, target, .. }: Level, effort: Effort) -> Result<Outcome, Error> {
    match effort {
        Effort::Full => Ok(solver.solve(start, target)?.outcome().clone()),
        Effort::Quick if solver.work() > DIFF_SOLVING_WORK => Ok(Outcome::stopped(Stop::Work, None, 0)),
        Effort::Quick => solver.solve_briefly(start, target, &|_| true),
    }
}

/// A formula that fails out of the levels' reach does them no harm, so it is no error here.
fn analyse(file: &PuzzleFile, effort: Effort, limits: &Limits) -> Result<Option<Analysis>, Error> {
    match Analysis::new(file.puzzle(), file.target(), effort, limits) {
        Err(Error::Invalid(_) | Error::Stopped(_)) => Ok(None),
        analysis => analysis.map(Some),
    }
}
