//! Goes from wiring to wiring: by local search, and through all of them where they are few.

use std::cmp::Reverse;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::brief::{Brief, Demand};
use super::plant::Planter;
use super::refute::{highest_cost, impossible};
use super::space::{Wires, Wiring};
use super::trial::{self, Halt, Obstacle, Pass, Progress, Terms};
use super::{Design, DesignOutcome};
use crate::budget::{Stop, UNLIMITED};
use crate::check::Verdict;
use crate::diagnostic::{Diagnostic, Error, Severity, counted};
use crate::file::PuzzleFile;
use crate::model::Puzzle;
use crate::solve::Strategy;
use crate::tuning::{
    DESIGN_MAX_LISTED, DESIGN_MAXIMISE_TRIES, DESIGN_POLISH_TRIES, DESIGN_STALL, DESIGN_WORK, DESIGN_WORK_PER_SETUP,
    DESIGN_WORSE_ODDS,
};

/// The best design so far. It has passed `check`.
struct Best {
    text: String,
    worst_case: u64,
    blemishes: usize,
    unnoticed_swaps: Vec<[String; 2]>,
    /// The number of wirings that had been tried by then.
    tried: u64,
    /// The work up to the first design with this worst case, so that many small gains can't prolong the search.
    work: u64,
}

struct WiringSearch<'a> {
    brief: &'a Brief<'a>,
    random: Pcg64,
    planter: Option<Planter<'a>>,
    work: u64,
    tried: u64,
    best: Option<Best>,
    /// What stopped the wiring that got furthest.
    closest: Option<Obstacle>,
    /// No design has a higher worst case.
    ceiling: u64,
    /// The number of all wirings, once each has been shown to be no better than the best.
    exhausted: Option<usize>,
}

pub(super) fn run(brief: &Brief) -> Result<DesignOutcome, Error> {
    let bound = brief.file.requirements.worst_case.as_ref().map_or(u64::MAX, |(most, _)| *most);
    let mut search = WiringSearch {
        brief,
        random: Pcg64::seed_from_u64(brief.request.seed),
        planter: Planter::new(brief),
        work: 0,
        tried: 0,
        best: None,
        closest: None,
        ceiling: highest_cost(brief).min(bound),
        exhausted: None,
    };
    match search.run() {
        Ok(()) => search.conclude(Stop::Work),
        Err(Error::Stopped(stop)) => search.conclude(stop),
        Err(error) => Err(error),
    }
}

impl WiringSearch<'_> {
    fn run(&mut self) -> Result<(), Error> {
        let space = &self.brief.space;
        let all_work = if self.brief.budget.time_left().is_some() { UNLIMITED } else { DESIGN_WORK };
        let switches =
            if space.switch_count == 0 { Some(Vec::new()) } else { space.all_switches(DESIGN_MAX_LISTED / 8) };
        let count = switches.as_ref().and_then(|switches| choices(switches.len(), space.switch_count));
        if let Some((switches, count)) = switches.zip(count) {
            // Going through all is the slower way to a design, but the only way to show that there is none.
            self.wander(DESIGN_WORK / 16, count as u64)?;
            self.exhaust(&switches, all_work / 4 * 3)?;
        }
        self.wander(all_work, u64::MAX)
    }

    fn is_done(&self) -> bool {
        let Some(best) = &self.best else { return self.exhausted.is_some() };
        let seeks_higher = self.brief.request.maximises_worst_case && best.worst_case < self.ceiling;
        let (patience, work) = match (seeks_higher, best.blemishes) {
            (true, _) => (DESIGN_MAXIMISE_TRIES, DESIGN_WORK),
            (false, 0) => (0, 0),
            (false, _) => (DESIGN_POLISH_TRIES, DESIGN_WORK / 32),
        };
        self.exhausted.is_some() || self.tried - best.tried >= patience || self.work - best.work >= work
    }

    /// Hill climbing that also moves sideways, now and then down, and begins afresh where it stalls.
    fn wander(&mut self, until_work: u64, until_tried: u64) -> Result<(), Error> {
        let space = &self.brief.space;
        let max_stall = DESIGN_STALL * (1 + space.switch_count as u64);
        let mut current: Option<(Wiring, Progress)> = None;
        let (mut record, mut stall) = (Progress::default(), 0);
        while !self.is_done() && self.work < until_work && self.tried < until_tried {
            self.brief.budget.check()?;
            self.work += DESIGN_WORK_PER_SETUP / 8;
            let mut next = match &current {
                Some((wiring, _)) => Some(space.neighbour(wiring, &mut self.random)),
                None => space.draw(&mut self.random),
            };
            if let Some(planter) = self.planter.as_mut().filter(|_| self.random.random_ratio(2, 3)) {
                next = next.and_then(|wiring| planter.run(wiring, &mut self.random, &mut self.work));
            }
            let Some(next) = next else { continue };
            let (progress, _) = self.try_wiring(&next, false)?;
            stall += 1;
            if current.is_none() || progress > record {
                (record, stall) = (progress, 0);
            }
            let is_no_worse = current.as_ref().is_none_or(|&(_, before)| progress >= before);
            if stall > max_stall {
                current = None;
            } else if is_no_worse || self.random.random_ratio(1, DESIGN_WORSE_ODDS) {
                current = Some((next, progress));
            }
        }
        Ok(())
    }

    /// Tries every choice of `switches`, unless one leaves a doubt: the rest could then prove nothing.
    fn exhaust(&mut self, switches: &[Wires], until_work: u64) -> Result<(), Error> {
        if self.is_done() {
            return Ok(());
        }
        let mut switches = switches.to_vec();
        switches.shuffle(&mut self.random);
        // A `solution` tells switches apart by their order and their direction, which a choice leaves open.
        let is_pinned =
            self.brief.space.switch_count > 0 && self.brief.file.cases().iter().any(|case| case.solution.is_some());
        let mut chosen: Vec<usize> = (0..self.brief.space.switch_count).collect();
        for count in 1.. {
            let wiring: Wiring = chosen.iter().map(|&index| switches[index].clone()).collect();
            let (_, is_certain) = self.try_wiring(&wiring, true)?;
            if !is_certain || is_pinned || self.is_done() || self.work >= until_work {
                break;
            }
            if !advance(&mut chosen, switches.len()) {
                self.exhausted = Some(count);
                break;
            }
        }
        Ok(())
    }

    /// How far it gets, and whether it is certain to give no better design than the best.
    fn try_wiring(&mut self, wiring: &Wiring, is_thorough: bool) -> Result<(Progress, bool), Error> {
        let maximises = self.brief.request.maximises_worst_case;
        let to_beat = self.best.as_ref().filter(|_| maximises);
        let least_worst_case = to_beat.map_or(0, |best| best.worst_case + u64::from(best.blemishes == 0));
        let puzzle = self.brief.space.puzzle_with(wiring);
        let terms = Terms { is_thorough, least_worst_case };
        let tried = trial::run(self.brief, &puzzle, terms, &mut self.random, &mut self.work);
        self.tried += 1;
        let obstacle = match tried.and_then(|pass| self.keep(&puzzle, wiring, &pass).map(|()| pass)) {
            Ok(pass) if maximises => return Ok((pass.progress_to_beat, true)),
            Ok(pass) => return Ok((after_all(pass.blemishes), true)),
            Err(Halt::Obstacle(obstacle)) => *obstacle,
            Err(Halt::Error(error)) => return Err(error),
        };
        let result = (obstacle.progress, obstacle.is_certain);
        if self.closest.as_ref().is_none_or(|closest| closest.progress < obstacle.progress) {
            self.closest = Some(obstacle);
        }
        Ok(result)
    }

    /// If a wiring is the best so far, writes its file, and keeps that once `check` has passed it.
    fn keep(&mut self, puzzle: &Puzzle, wiring: &Wiring, pass: &Pass) -> Result<(), Halt> {
        let Brief { file, template, options, limits, .. } = self.brief;
        let worst_case = if self.brief.request.maximises_worst_case { pass.worst_case } else { 0 };
        let merit = (worst_case, Reverse(pass.blemishes));
        if self.best.as_ref().is_some_and(|best| (best.worst_case, Reverse(best.blemishes)) >= merit) {
            return Ok(());
        }
        let text = template.filled(puzzle, wiring, &pass.additions);
        self.work += 4 * DESIGN_WORK_PER_SETUP + 8 * text.len() as u64;
        let bug =
            |problem: &dyn std::fmt::Display| Error::Bug(format!("this design fails its check: {problem}\n{text}"));
        let written = match PuzzleFile::parse_with(&text, options) {
            Err(Error::Invalid(faults)) if faults[0].code() == "limit" => {
                return Err(Diagnostic::error("limit", faults[0].message()).into());
            }
            written => written.map_err(|error| bug(&error))?,
        };
        if let Some(warning) = written.warnings().first() {
            return Err(Halt::Obstacle(Box::new(Obstacle {
                demand: Demand::no_warnings(None),
                evidence: warning.message().into(),
                progress: after_all(pass.blemishes + 1),
                // A clock that nothing turns gets a warning only if some start has it wrong.
                is_certain: file.cases().iter().all(|case| case.has_start),
            })));
        }
        let report = written.check(Strategy::Auto, limits)?;
        match report.verdict() {
            Verdict::Passed => {}
            Verdict::Undecided => return Err(self.brief.budget.check().err().unwrap_or(Stop::Memory).into()),
            Verdict::Failed => {
                let faults = report.diagnostics().iter().filter(|fault| fault.severity() == Severity::Error);
                return Err(bug(&Error::Invalid(faults.cloned().collect())).into());
            }
        }
        let name = |switch: usize| puzzle.switches.name(&puzzle.clocks, switch).into_owned();
        let work = self.best.as_ref().filter(|best| best.worst_case == worst_case).map_or(self.work, |best| best.work);
        let unnoticed_swaps = pass.unnoticed_swaps.iter().map(|pair| pair.map(name)).collect();
        self.best =
            Some(Best { text, worst_case, blemishes: pass.blemishes, unnoticed_swaps, tried: self.tried, work });
        Ok(())
    }

    fn conclude(self, stop: Stop) -> Result<DesignOutcome, Error> {
        let Brief { request, file, space, .. } = self.brief;
        if let Some(Best { text, worst_case, unnoticed_swaps, .. }) = self.best {
            let is_maximal = request.maximises_worst_case && (worst_case >= self.ceiling || self.exhausted.is_some());
            let worst_case = request.maximises_worst_case.then_some(worst_case);
            return Ok(DesignOutcome::Found(Design { text, worst_case, is_maximal, unnoticed_swaps }));
        }
        let Obstacle { demand, evidence, .. } = self.closest.ok_or(stop)?;
        if let Some(count) = self.exhausted {
            let reason = format!("every wiring was tried, {count} in all; in the closest, {evidence}");
            return Ok(DesignOutcome::Impossible(file.lines.locate(impossible(self.brief, demand, &reason))));
        }
        let (why, advice) = match stop {
            Stop::Work => (String::new(), "; ask for less, or search for longer with a time limit"),
            Stop::Time | Stop::Memory | Stop::Interrupted => (format!(" ({stop})"), ""),
        };
        let message = format!("gave up{why}: no wiring was found that meets {}", demand.title);
        let tried = counted(self.tried, "wiring");
        let help = format!("tried {tried} of {}; in the closest, {evidence}{advice}", space.describe());
        let fault = Diagnostic::error("undecided", message).advise(help);
        Ok(DesignOutcome::GaveUp(file.lines.locate(demand.span.into_iter().fold(fault, Diagnostic::at))))
    }
}

/// The progress of a wiring that has passed every case and requirement.
fn after_all(blemishes: usize) -> Progress {
    Progress { passed: usize::MAX, gap: Reverse(blemishes as u64), ..Progress::default() }
}

/// The ways to choose `taken` of `all`, unless they are too many to go through.
fn choices(all: usize, taken: usize) -> Option<usize> {
    (0..taken.min(all.checked_sub(taken)?)).try_fold(1, |ways: usize, index| {
        Some(ways.checked_mul(all - index)? / (index + 1)).filter(|&ways| ways <= DESIGN_MAX_LISTED)
    })
}

/// Moves rising indices below `all` on to the next such list. Returns whether there is one.
fn advance(chosen: &mut [usize], all: usize) -> bool {
    let Some(place) = (0..chosen.len()).rfind(|&place| chosen[place] + chosen.len() - place < all) else {
        return false;
    };
    let first = chosen[place] + 1;
    chosen[place..].iter_mut().zip(first..).for_each(|(index, next)| *index = next);
    true
}
