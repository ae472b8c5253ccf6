//! Checks a file against its own assertions: lints, cases and requirements.

mod case;
mod data;
mod evidence;
mod lints;
mod pinned;
mod report;
mod require;
mod series;

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::budget::{Budget, Limits};
use crate::diagnostic::{Diagnostic, Error, Severity, quoted};
use crate::file::{Case, Lines, PuzzleFile};
use crate::model::Outcome;
use crate::solve::{Solver, Strategy};
use crate::sort;
pub(crate) use case::{faults as case_faults, solve as solve_case};
use data::Levels;
pub use data::{DataFormat, FieldNames, LevelData};
use report::Correction;
pub use report::{CaseReport, Report, Verdict};
pub(crate) use require::check_requirements_apply;
use series::Series;
pub(crate) use series::greedy;

const MAX_NOTES: usize = 100;
/// About what a case and a diagnostic take, in the report and in what is printed of it.
const BYTES_PER_CASE: usize = 512;
const BYTES_PER_DIAGNOSTIC: usize = 3 << 10;
/// No limit refuses a report of this size.
const SMALL_REPORT: u64 = 64 << 20;

impl PuzzleFile {
    /// Lints the wiring, solves the start and every case, and decides the requirements.
    ///
    /// # Errors
    /// [`Error::Invalid`] if `strategy` names an engine that doesn't apply, [`Error::Stopped`] if
    /// the report itself would pass the memory limit, or [`Error::Bug`]. An assertion that fails is
    /// no error.
    pub fn check(&self, strategy: Strategy, limits: &Limits) -> Result<Report, Error> {
        Check::new(strategy, limits).whole_file(self)
    }
}

/// [`PuzzleFile::check`] with more options, and for [`LevelData`] too.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Check<'a> {
    /// Which engines run.
    pub strategy: Strategy,
    /// For all the work together.
    pub limits: &'a Limits,
    /// Whether a wrong whole-number `expect` gets a correction and a note, instead of failing.
    pub corrects: bool,
    /// Whether a warning fails. It then prevents corrections too: costs in a slipped wiring would replace right ones.
    pub denies_warnings: bool,
}

impl<'a> Check<'a> {
    /// A check that corrects nothing, and in which a warning doesn't fail.
    pub fn new(strategy: Strategy, limits: &'a Limits) -> Self {
        Check { strategy, limits, corrects: false, denies_warnings: false }
    }

    /// As [`PuzzleFile::check`].
    pub fn whole_file(&self, file: &PuzzleFile) -> Result<Report, Error> {
        self.file_with(file, file.cases(), &[])
    }

    /// The same, with the file's own cases set aside. The lints take its levels in `data` into account.
    pub fn all_but_cases(&self, file: &PuzzleFile, data: Option<&LevelData>) -> Result<Report, Error> {
        let own = data.and_then(|data| data.puzzles.iter().find(|levels| std::ptr::eq(levels.file, file)));
        self.file_with(file, &[], own.map_or(&[], |levels| &levels.cases))
    }

    /// Just these cases, with places in their own text.
    pub fn levels(&self, data: &LevelData) -> Result<Report, Error> {
        let mut report = Report { diagnostics: data.findings.clone(), skipped: data.skipped, ..Report::empty() };
        let has_warnings = || {
            data.findings.iter().any(|finding| finding.severity() == Severity::Warning)
                || data.puzzles.iter().any(|levels| !levels.file.warnings_with(&levels.cases).is_empty())
        };
        let check = self.in_view_of_warnings(has_warnings, &mut report);
        for Levels { file, cases, begins_with_start } in &data.puzzles {
            let mut solver = self.solver(file)?;
            // Apart from the cases, as in its own file, so that the requirements on those leave it alone.
            let (start, cases) = cases.split_at(usize::from(*begins_with_start));
            check.add_cases(file, &mut solver, start, false, &data.lines, &mut report)?;
            check.add_cases(file, &mut solver, cases, true, &data.lines, &mut report)?;
        }
        Ok(report.in_file_order())
    }

    /// These options, but without corrections if a warning forbids them, which `report` is then told.
    fn in_view_of_warnings(&self, has_warnings: impl FnOnce() -> bool, report: &mut Report) -> Self {
        if !(self.corrects && self.denies_warnings && has_warnings()) {
            return *self;
        }
        let note = Diagnostic::note("not-updated", "no cost is updated, since there is a warning");
        report.diagnostics.push(note.advise("mend its cause first, or leave out --deny-warnings"));
        Check { corrects: false, ..*self }
    }

    fn solver(&self, file: &PuzzleFile) -> Result<Solver, Error> {
        let mut solver = Solver::new(file.puzzle()).strategy(self.strategy).limits(self.limits);
        solver.prepare(file.target())?;
        Ok(solver)
    }

    fn file_with(&self, file: &PuzzleFile, cases: &[Case], levels: &[Case]) -> Result<Report, Error> {
        let mut solver = self.solver(file)?;
        let mut diagnostics = file.warnings_with(levels);
        let has_warnings = !diagnostics.is_empty();
        diagnostics.extend(lints::notes(file));
        if let Some((start, span)) = &file.start {
            let case = Case::new(String::new(), start.clone(), file.target().clone(), span.clone());
            let answer = case::solve(&mut solver, &case, false)?;
            diagnostics.extend(file.lines.locate_all(case::judge(file.puzzle(), "the start", &case, &answer)));
        }
        let mut report = Report { diagnostics, ..Report::empty() };
        let check = self.in_view_of_warnings(|| has_warnings && !cases.is_empty(), &mut report);
        check.add_cases(file, &mut solver, cases, true, &file.lines, &mut report)?;
        // The requirements may need the memory of its tables.
        drop(solver);
        report.diagnostics.extend(file.lines.locate_all(require::decide(file, self.limits)?));
        Ok(report.in_file_order())
    }

    fn add_cases(
        &self,
        file: &PuzzleFile,
        solver: &mut Solver,
        cases: &[Case],
        are_series: bool,
        lines: &Lines,
        report: &mut Report,
    ) -> Result<(), Error> {
        let puzzle = file.puzzle();
        // The report has a pool of its own, so that a tight limit still gets a verdict on each case.
        let pool = Limits::default().memory(self.limits.memory_limit().max(SMALL_REPORT));
        let mut memory = Budget::new(&pool).reserve(cases.len().saturating_mul(BYTES_PER_CASE))?;
        report.cases.reserve_exact(cases.len());
        let mut first_with = FxHashMap::default();
        let mut repeats = 0;
        let budget = Budget::new(self.limits);
        let mut series = Series::new(file, &budget);
        for case in cases {
            let reported = report.diagnostics.len();
            let subject = format!("case {}", quoted(&case.name));
            let answer = case::solve(solver, case, are_series && file.requirements.rising.is_some())?;
            let corrected = self.correct(&subject, case, answer.outcome(), report);
            let judged = corrected.as_ref().unwrap_or(case);
            report.diagnostics.extend(case::faults(puzzle, &subject, judged, &answer, self.limits)?);
            if are_series {
                report.diagnostics.extend(series.add(&subject, case, answer.outcome())?);
            }
            match first_with.entry((&case.start, case.target.goal())) {
                Entry::Vacant(entry) => _ = entry.insert(case),
                Entry::Occupied(first) => {
                    repeats += 1;
                    report.diagnostics.extend(repeat(file, &subject, case, first.get(), repeats));
                }
            }

            let own = lines.locate_all(report.diagnostics.drain(reported..));
            let mut faults: Vec<_> = own.iter().filter(|own| Verdict::of(own) != Verdict::Passed).cloned().collect();
            sort::by_key(&mut faults, |fault| Verdict::of(fault) != Verdict::Failed);
            memory.grow(own.len() * BYTES_PER_DIAGNOSTIC + 2 * size_of::<i64>() * puzzle.rules().len())?;
            report.diagnostics.extend(own);
            report.cases.push(CaseReport { name: case.name.clone(), outcome: answer.into_outcome(), faults });
        }
        Ok(())
    }

    /// The case as it will be written, if it needs a correction, which `report` then gets.
    fn correct(&self, subject: &str, case: &Case, outcome: &Outcome, report: &mut Report) -> Option<Case> {
        let written = *case.expect.as_ref().filter(|_| self.corrects && case.is_cost_written)?.start();
        let cost = outcome.cost().filter(|&cost| cost != written)?;
        let note = Diagnostic::note("updated", format!("{subject} costs {cost}, which replaces {written}"));
        report.diagnostics.push(note.at(case.span.clone()));
        report.corrections.push(Correction { span: case.span.clone(), cost });
        let mut corrected = case.clone();
        corrected.expect = Some(cost..=cost);
        Some(corrected)
    }
}

/// What to say of a case that is the `number`th repeat in its file.
fn repeat(file: &PuzzleFile, subject: &str, case: &Case, first: &Case, number: usize) -> Option<Diagnostic> {
    let message = || format!("{subject} has the same start and target as case {}", quoted(&first.name));
    let diagnostic = match file.requirements.distinct_cases {
        Some(_) => Diagnostic::error("repeated-case", message()).advise("`distinct_cases` forbids that"),
        None if number <= MAX_NOTES => Diagnostic::note("repeated-case", message())
            .advise("to make this fail, put `distinct_cases = true` under [require]"),
        None => return None,
    };
    Some(diagnostic.at(case.span.clone()))
}
