//! Tries one wiring against the brief, up to the first thing that it fails: the given starts, the requirements on the
//! wiring as a whole, and then a start for each other case.

mod blemishes;
mod choose;
mod level;
mod swaps;
mod whole;

use std::cmp::Reverse;
use std::rc::Rc;

use rand_pcg::Pcg64;
use rustc_hash::{FxHashMap, FxHashSet};

use super::brief::{Brief, Demand, subject};
use super::write::Addition;
use crate::analysis::Mirrors;
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Error};
use crate::engine::bfs::Census;
use crate::model::{Goal, Puzzle, Solution, State};
use crate::solve::Solver;
use crate::tuning::DESIGN_WORK_PER_SETUP;

/// How far a wiring got. Further is greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Progress {
    /// The cases and requirements that it passed.
    pub passed: usize,
    /// Within the next one.
    pub stage: Stage,
    /// How much it lacks there.
    pub gap: Reverse<u64>,
}

/// What is asked of a start, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    #[default]
    Solvable,
    Cost,
    Solution,
    Unique,
    EverySwitch,
    Greed,
    Distinct,
}

/// What a wiring failed.
#[derive(Clone)]
pub(super) struct Obstacle {
    pub demand: Demand,
    /// What happened instead.
    pub evidence: String,
    pub progress: Progress,
    /// Whether that shows that no design has this wiring.
    pub is_certain: bool,
}

/// Why a trial ends early.
pub(super) enum Halt {
    Obstacle(Box<Obstacle>),
    Error(Error),
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Halt::Error(error.into())
    }
}

impl Halt {
    fn uncertain(mut self) -> Self {
        if let Halt::Obstacle(obstacle) = &mut self {
            obstacle.is_certain = false;
        }
        self
    }
}

/// A wiring that has met the brief.
pub(super) struct Pass {
    /// For each case.
    pub additions: Vec<Addition>,
    /// 0 unless the brief asks about it.
    pub worst_case: u64,
    /// Those of the wiring, and starts that repeat or are solved already. Each outweighs all `unnoticed_swaps`, which
    /// count too.
    pub blemishes: usize,
    /// As in [`Design`](super::Design).
    pub unnoticed_swaps: Vec<[usize; 2]>,
    /// What it would count as if a higher worst case were wanted.
    pub progress_to_beat: Progress,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Terms {
    /// Whether to try every start where they are few, so that a failure is certain.
    pub is_thorough: bool,
    pub least_worst_case: u64,
}

struct Trial<'a> {
    brief: &'a Brief<'a>,
    puzzle: &'a Puzzle,
    terms: Terms,
    random: &'a mut Pcg64,
    work: &'a mut u64,
    solver: Solver,
    /// As in [`Progress`].
    passed: usize,
    /// A cheapest solution of each case so far that has any.
    solutions: Vec<Option<Solution>>,
    /// The cases so far.
    levels: FxHashSet<(State, &'a Goal)>,
    mirrors: Mirrors<'a, ()>,
    censuses: FxHashMap<&'a Goal, Option<Rc<Census>>>,
    /// The chosen starts that repeat or are solved already.
    poor_starts: usize,
}

/// Tries `puzzle`, which is the brief's with a wiring, and adds to `work`.
pub(super) fn run(
    brief: &Brief,
    puzzle: &Puzzle,
    terms: Terms,
    random: &mut Pcg64,
    work: &mut u64,
) -> Result<Pass, Halt> {
    brief.budget.check()?;
    let mut solver = Solver::new(puzzle).limits(brief.limits);
    // The design that is printed gets its cross-checks from `check`.
    solver.set_cross_check_work(0);
    let mut trial = Trial {
        brief,
        puzzle,
        terms,
        random,
        work,
        solver,
        passed: 0,
        solutions: vec![None; brief.file.cases().len()],
        levels: FxHashSet::default(),
        mirrors: Mirrors::new(puzzle, &brief.budget),
        censuses: FxHashMap::default(),
        poor_starts: 0,
    };
    trial.charge_setup();
    let pass = trial.run();
    *trial.work = trial.work.saturating_add(trial.solver.work());
    pass
}

impl Trial<'_> {
    fn run(&mut self) -> Result<Pass, Halt> {
        if let Some((_, fault)) = self.puzzle.switches.faults(&self.puzzle.clocks).first() {
            return Err(self.fail(Demand::new("the limits of a puzzle", None), Stage::Solvable, 0, fault.message()));
        }
        self.given_starts()?;
        let (worst_case, progress_to_beat) = self.whole_wiring()?;
        let mut additions = Vec::new();
        for (index, case) in self.brief.file.cases().iter().enumerate() {
            let start = if case.has_start { None } else { Some(self.choose_start(index)?) };
            let solution = self.solutions[index].clone().filter(|_| case.solution.is_none());
            additions.push(Addition { start, solution });
        }
        let unnoticed_swaps = self.unnoticed_swaps(&additions)?;
        let blemishes =
            (self.blemishes_of_wiring()? + self.poor_starts) * swaps::MAX_SWITCHES.pow(2) + unnoticed_swaps.len();
        Ok(Pass { additions, worst_case, blemishes, unnoticed_swaps, progress_to_beat })
    }

    fn given_starts(&mut self) -> Result<(), Halt> {
        let Brief { start, file, .. } = self.brief;
        if let Some(start) = start {
            self.assess(start, start.expect.clone())?;
            self.passed += 1;
        }
        let mut before = 0;
        for (index, case) in file.cases().iter().enumerate().filter(|(_, case)| case.has_start) {
            let solution = self.assess(case, case.expect.clone())?;
            if let Some((span, solution)) = file.requirements.rising.clone().zip(solution.as_ref()) {
                let cost = solution.cost();
                if cost < before {
                    let evidence = format!("{} costs {cost}, after one that costs {before}", subject(case));
                    return Err(self.fail(
                        Demand::for_case("rising", case, span),
                        Stage::Distinct,
                        before - cost,
                        evidence,
                    ));
                }
                before = cost;
            }
            self.check_distinct(case, &case.start)?;
            self.keep(index, &case.start, solution)?;
        }
        Ok(())
    }

    fn fail(&self, demand: Demand, stage: Stage, gap: u64, evidence: impl Into<String>) -> Halt {
        let progress = Progress { passed: self.passed, stage, gap: Reverse(gap) };
        Halt::Obstacle(Box::new(Obstacle { demand, evidence: evidence.into(), progress, is_certain: true }))
    }

    /// The same for what `check` says.
    fn fail_with(&self, demand: Demand, stage: Stage, fault: &Diagnostic) -> Halt {
        self.fail(demand, stage, 0, fault.message())
    }

    /// Setting up a solve or an analysis is not metered, and on a small puzzle takes longer than the rest.
    fn charge_setup(&mut self) {
        let size = self.puzzle.clocks.count() + self.puzzle.switches.wire_count();
        *self.work = self.work.saturating_add(DESIGN_WORK_PER_SETUP + 16 * size as u64);
    }

    /// Runs `task` on an allowance, and charges for what it spends.
    fn within<T>(&mut self, allowance: u64, task: impl FnOnce(&Budget) -> T) -> T {
        let budget = self.brief.budget.allowing(allowance);
        let result = task(&budget);
        *self.work = self.work.saturating_add(budget.spent().min(allowance));
        result
    }
}
